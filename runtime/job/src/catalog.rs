//! What the compiler needs to know of this crate. `build.rs` reads both tables from the source.

/// Every source file of this crate, by its path under `src/`. The user's `rustc` builds the job library from them.
pub const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// Every signature declared under [`crate::builtins`], which explains how to write one.
pub const BUILTINS: &[Builtin] = include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

/// One Boa signature and the Rust function behind it.
#[derive(Debug)]
pub struct Builtin {
    pub signature: &'static str,
    pub traits: &'static [Trait],
    /// The first paragraph of the function's documentation.
    pub summary: &'static str,
    /// The function's module, under `builtins`.
    pub module: &'static str,
    pub function: &'static str,
    /// The Rust types of the parameters and the result, without spaces.
    pub parameters: &'static [&'static str],
    pub result: &'static str,
}

impl Builtin {
    /// Whether its result depends on its arguments alone, and nothing else comes of it.
    pub fn only_computes(&self) -> bool {
        self.traits.iter().all(|it| matches!(it, Trait::Prints | Trait::Costly))
            && !self.parameters.contains(&"&Program")
    }
}

/// What a call does besides computing its result from its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// Changes one of its arguments.
    Mutates,
    /// Leaves its one argument empty.
    Empties,
    /// Acts outside the program's outputs, so the program cannot be fused.
    Effect,
    /// Reads or changes state of the program, as a random stream.
    Stateful,
    /// Reads a repository's revisions.
    Revisions,
    /// Gives, or looks into, files of revisions other than the head snapshot.
    OldFiles,
    /// Reads what only a parse can tell: a file's `kind`, `ast` or tree.
    Parses,
    /// Like `Parses`, but only when the call has variadic arguments.
    FiltersKinds,
    /// Reads a file's syntax tree.
    Trees,
    /// Writes its arguments as text, with all the fields of any node in them.
    Prints,
    /// Takes longer than looking its result up would.
    Costly,
    /// Reads the field of that name of its first argument. It is written `Field=name`.
    Field(&'static str),
}
