//! The engine from outside, with programs written by hand and linked into the test.

mod aggregators;
mod failures;
mod formats;
mod one_answer;
mod planning;
mod support;
