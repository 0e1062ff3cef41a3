//! Normal forms of Java expressions, so that conditions which are spelled differently can be compared.
//!
//! Each built-in works in a scratch forest, [`terms::Terms`], and keeps only its result.

mod algebra;
pub mod arithmetic;
pub mod logic;
mod number;
pub mod substitute;
mod terms;
