//! What a run tells its caller. Times are seconds from its start.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Program, Sample, Slot};

/// Is called from the workers' threads. `()` observes nothing.
pub trait Observer: Sync {
    /// The share of the estimated work that is done, from 0 to 1.
    fn progress(&self, _share: f64) {}

    /// A line from `debug` or a `log` output.
    fn debug(&self, _program: &Program, _text: &str) {}

    /// The program's files are in place, or it has failed.
    fn ended(&self, _report: &ProgramReport) {}
}

impl Observer for () {}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// In the order of their ids.
    pub programs: Vec<ProgramReport>,
    /// In the order in which they started.
    pub tasks: Vec<TaskReport>,
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct ProgramReport {
    pub id: u32,
    pub name: String,
    /// The files written, of which standard output has none, or the failure on the first project in order.
    pub result: Result<Vec<PathBuf>, Failure>,
    /// One failure for each project that was skipped, in order.
    pub skipped: Vec<Failure>,
    pub weight: f64,
    pub completion: f64,
    /// The workers' time for this program. That of a map task is shared out by estimated cost.
    pub seconds: f64,
    /// Whether it shared a map task, so that `seconds` is an estimate.
    pub is_estimated: bool,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    /// The line and column, from 1. There are none if the fault lay with the data or the disk.
    pub position: Option<(u32, u32)>,
    /// The project's name.
    pub project: Option<String>,
    /// The mined file that was being visited.
    pub file: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TaskReport {
    /// A position in the plan's jobs.
    pub job: usize,
    pub kind: TaskKind,
    pub label: String,
    /// There is none for a further piece of a large reduce.
    pub planned: Option<Slot>,
    pub actual: Slot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskKind {
    Map,
    Reduce,
}

impl Report {
    /// The sum over programs of weight × completion time.
    pub fn weighted_completion(&self) -> f64 {
        self.programs.iter().map(|program| program.weight * program.completion).sum()
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Failure { message: error.to_string(), ..Failure::default() }
    }
}
