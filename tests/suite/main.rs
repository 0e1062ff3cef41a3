//! End-to-end tests of the `boa-fuse` binary. They are one crate, so that they link once.

mod answers;
mod cache;
mod diagnostics;
mod docs;
mod fusion;
mod generated;
mod habits;
mod report;
mod spark;
mod study;
mod support;
