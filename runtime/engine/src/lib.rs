//! Runs compiled Boa programs on a pool of workers, and writes their results.
//!
//! ```text
//! Groups --plan--> Plan: jobs, their map and reduce tasks, and when each should run
//!
//! map:     segment --Library--> emits --combine--> sorted runs, in memory or on disk
//! reduce:  runs --shuffle--> the records of each index --aggregator--> rows --output--> files
//! ```
//!
//! 1. Describe each [`Program`], and put those that may be fused in one [`Group`].
//! 2. [`plan`] chooses the jobs and schedules their tasks. It needs no library.
//! 3. [`Library::load`] opens the compiled programs, and [`run`] carries the plan out and gives a [`Report`].
//!    An [`Observer`] hears of things as they happen.
//!
//! [`output_paths`] says which files a run would replace, [`clean_up`] is for a signal handler, and [`stage`] offers
//! map, reduce and join one by one, for a cluster.
//!
//! The results are the same bytes for any plan, number of workers and amount of memory.

mod aggregator;
mod combine;
mod declaration;
mod library;
mod options;
mod output;
mod plan;
mod report;
mod run;
mod shuffle;
pub mod stage;
mod text;
mod trace;

use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use aggregator::{AGGREGATORS, Aggregator, Parameter, Weight};
pub use boa_fuse_schedule::Algorithm;
pub use declaration::{Column, Output, Scalar};
pub use library::Library;
pub use options::{Destination, Format, Options, ProjectFilter};
pub use output::{Cell, Heading, Sample, Staged, clean_up, output_paths};
pub use plan::{Group, Job, MapTask, Plan, Program, Reason, Shape, Slot, Split, plan};
pub use report::{Failure, Observer, ProgramReport, Report, TaskKind, TaskReport};
pub use run::run;

/// A worker that panics ends the run, so what a poisoned lock guards is only dropped.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Names the path in an error, and keeps its kind.
fn explain<'a>(action: &'a str, path: &'a Path) -> impl Fn(io::Error) -> io::Error + 'a {
    move |error| io::Error::new(error.kind(), format!("{action} {}: {error}", path.display()))
}
