//! boa-fuse compiles Boa programs into one native job that reads the data once.
//!
//! ```text
//! Source --syntax::parse--> ast --check::check--> ir::Program --fuse::prepare--> Prepared
//!        --codegen--> Rust --build--> a library --boa_fuse_engine--> outputs
//! ```
//!
//! The stages up to `codegen` turn values into values. Files, `rustc` and the terminal belong to [`build`],
//! [`driver`] and [`cli`].

pub mod build;
pub mod cache;
pub mod check;
pub mod cli;
pub mod codegen;
pub mod console;
pub mod diagnostic;
pub mod driver;
pub mod fuse;
pub mod interrupt;
pub mod ir;
mod plural;
pub mod report;
pub mod source;
pub mod spark;
pub mod study;
pub mod syntax;
