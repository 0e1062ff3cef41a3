//! Taking the programs of a job through the projects of a split.
//!
//! A compiled program is a list of stages. A stage may end by asking for a visit, and the [`Task`] serves the
//! requests of all programs with one [`scan`] for each set of roots.

pub mod budget;
mod dispatch;
mod portion;
mod program;
mod recycle;
mod scan;
mod task;
mod visitor;

pub use program::{Program, ProgramCode, Stage};
pub use task::Task;
pub use visitor::{Clause, ClauseCode, Flow, Phase, Site, Visitor};
