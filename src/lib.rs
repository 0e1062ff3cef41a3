//! boa-fuse compiles Boa programs into one native job that reads the data once.
//!
//! ```text
//! Source --syntax::parse--> ast --check::check--> ir::Program --fuse::prepare--> Prepared
//!        --codegen--> Rust --build--> a library --boa_fuse_engine--> outputs
//! ```
//!
//! The stages up to `codegen` turn values into values. Files, `rustc` and the terminal belong to [`build`],
//! [`driver`] and [`cli`].

pub mod check;
pub mod codegen;
pub mod diagnostic;
pub mod fuse;
pub mod ir;
pub mod source;
pub mod syntax;
