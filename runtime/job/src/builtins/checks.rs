//! Help in finding a program's mistakes.

use crate::{Program, Result, Value, fail};

/// Stops the program, with the message, unless the condition holds.
///
/// Boa: `assert(bool, string = "")`
pub fn assert(condition: bool, message: &str) -> Result<()> {
    match message {
        _ if condition => Ok(()),
        "" => fail!("assertion failed"),
        _ => fail!("assertion failed: {message}"),
    }
}

/// Writes a line to standard error. The result is undefined.
///
/// Boa: `debug(string): string` (Effect)
pub fn debug(program: &Program, text: &str) -> Value {
    program.debug(text);
    Value::Undefined
}
