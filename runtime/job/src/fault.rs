//! Run-time errors of Boa programs.

pub type Result<T> = std::result::Result<T, Fault>;

/// Why a program cannot go on. It is one pointer, so that results stay small.
#[derive(Debug)]
pub struct Fault(pub(crate) Box<Details>);

#[derive(Debug)]
pub(crate) struct Details {
    pub message: String,
    /// Line and column in the program, from 1.
    pub position: Option<(u32, u32)>,
    /// The mined file that was being visited.
    pub file: Option<String>,
}

impl Fault {
    /// The message is a lower-case clause that names the cause.
    #[cold]
    pub fn new(message: impl Into<String>) -> Fault {
        Fault(Box::new(Details { message: message.into(), position: None, file: None }))
    }

    /// Notes where the fault arose, unless an inner call has done so.
    #[cold]
    #[inline(never)]
    pub fn at(mut self, line: u32, column: u32) -> Fault {
        self.0.position.get_or_insert((line, column));
        self
    }

    #[cold]
    #[inline(never)]
    pub fn undefined() -> Fault {
        Fault::new("an undefined value was used; test it with def() first")
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }
}

/// Returns a [`Fault`] with a formatted message.
#[macro_export]
macro_rules! fail {
    ($($message:tt)*) => { return Err($crate::Fault::new(format!($($message)*))) };
}

/// `?` for generated code: it also notes the line and column in the Boa program.
#[macro_export]
macro_rules! at {
    ($line:literal, $column:literal, $result:expr) => {
        match $result {
            Ok(value) => value,
            Err(fault) => return Err(fault.at($line, $column)),
        }
    };
}

/// [`at!`] for a call of one of the program's functions, which counts against its limits.
#[macro_export]
macro_rules! call {
    ($program:ident, $line:literal, $column:literal, $result:expr) => {{
        $crate::at!($line, $column, $program.enter());
        let result = $crate::at!($line, $column, $result);
        $program.leave();
        result
    }};
}
