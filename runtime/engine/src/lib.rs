//! Runs compiled Boa jobs.

mod aggregator;
mod declaration;

pub use aggregator::{AGGREGATORS, Aggregator, Parameter, Weight};
pub use declaration::{Column, Output, Scalar};
