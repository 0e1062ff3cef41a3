//! Runs jobs and ingests on a Spark cluster, through the user's `spark-submit`.
//!
//! ```text
//! here:       tasks --submit--> driver.py                                parts --join or commit--> results
//! executors:                    map --> a blob for each partition --shuffle--> reduce --> a part
//! ```
//!
//! Spark ships this binary, places the tasks, shuffles their bytes and retries them. Each task is a process of
//! `boa-fuse spark-task`. The driver knows only that a map task leaves files named after partitions, and that
//! partition 0, the notes, is not reduced. The notes hold what programs print, and all that an ingest reports.

mod ingest;
mod run;
mod submit;
pub mod task;

use std::ffi::OsString;
use std::path::PathBuf;

/// How to reach the user's Spark.
#[derive(Default, PartialEq, Eq)]
pub struct Cluster {
    /// Without one, Spark's own configuration decides.
    pub master: Option<String>,
    /// Further words for `spark-submit`.
    pub options: Vec<OsString>,
    /// Where executors leave large results.
    pub exchange: Option<PathBuf>,
    /// Where to keep all that Spark prints.
    pub log: Option<PathBuf>,
}
