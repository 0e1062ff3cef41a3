//! What map tasks have made for one program.

use serde::{Deserialize, Serialize};

use crate::shuffle::Run;
use crate::{Failure, Program};

#[derive(Default)]
pub struct Partial {
    /// For each output.
    pub runs: Vec<Vec<Run>>,
    pub faults: Faults,
}

/// Failures, each after the rank of its project.
#[derive(Default, Serialize, Deserialize)]
pub struct Faults {
    pub fatal: Option<(u32, Failure)>,
    pub skipped: Vec<(u32, Failure)>,
}

impl Partial {
    pub fn new(program: &Program) -> Partial {
        Partial { runs: program.outputs.iter().map(|_| Vec::new()).collect(), faults: Faults::default() }
    }

    /// Tasks may come in any order.
    pub fn absorb(&mut self, other: Partial) {
        self.runs.iter_mut().zip(other.runs).for_each(|(runs, others)| runs.extend(others));
        self.faults.skipped.extend(other.faults.skipped);
        if let Some((rank, failure)) = other.faults.fatal {
            self.fail(rank, failure);
        }
        if self.faults.fatal.is_some() {
            self.runs.iter_mut().for_each(Vec::clear);
        }
    }

    pub fn fail(&mut self, rank: u32, failure: Failure) {
        if !self.has_failed_by(rank) {
            self.faults.fatal = Some((rank, failure));
        }
    }

    pub fn has_failed_by(&self, rank: u32) -> bool {
        self.faults.fatal.as_ref().is_some_and(|(failed, _)| *failed <= rank)
    }

    pub fn bytes(&self) -> u64 {
        self.runs.iter().flatten().map(Run::bytes).sum()
    }
}

impl Faults {
    pub fn skipped_in_order(mut self) -> Vec<Failure> {
        self.skipped.sort_by_key(|(rank, _)| *rank);
        self.skipped.into_iter().map(|(_, failure)| failure).collect()
    }
}
