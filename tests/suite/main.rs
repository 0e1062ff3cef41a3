//! End-to-end tests of the `boa-fuse` binary. They are one crate, so that they link once.

mod answers;
mod cache;
mod crashes;
mod damage;
mod diagnostics;
mod docs;
mod faults;
mod fusion;
mod generated;
mod habits;
mod isolation;
mod portions;
mod report;
mod rules;
mod safety;
mod sizes;
mod spark;
mod study;
mod support;
