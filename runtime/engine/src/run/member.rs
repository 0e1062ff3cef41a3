//! A program's part in a job, which a run and the [stages](crate::stage) of a cluster have in common.

use std::io;
use std::sync::Arc;

use super::partial::Faults;
use super::reduce::{self, Reduced};
use crate::shuffle::{Blob, Memory, Store};
use crate::{Aggregator, Failure, Job, Options, Program, ProgramReport};

/// A program of a job that is running.
pub(crate) struct Member<'a> {
    pub program: &'a Program,
    pub aggregators: Vec<&'static Aggregator>,
    pub store: Store,
}

impl<'a> Member<'a> {
    pub fn all(job: &'a Job, memory: &Arc<Memory>) -> io::Result<Vec<Self>> {
        let member = |program: &'a Program| {
            let aggregators = program.aggregators().map_err(|error| io::Error::other(format!("{error:#}")))?;
            Ok(Member { program, aggregators, store: Store::new(memory) })
        };
        job.programs.iter().map(member).collect()
    }

    /// Gives its report, without times, and what it has for standard output.
    pub fn conclude(
        &self,
        result: Result<Reduced, Failure>,
        faults: Faults,
        options: &Options,
    ) -> (ProgramReport, Vec<Blob>) {
        let (result, held, samples) = match result {
            Ok(Reduced { files, held, samples }) => (Ok(files), held, samples),
            Err(mut failure) => {
                if let Err(error) = reduce::withdraw(self, options) {
                    failure.message = format!("{}; {error}", failure.message);
                }
                (Err(failure), Vec::new(), Vec::new())
            }
        };
        let report = ProgramReport {
            id: self.program.id,
            name: self.program.name.clone(),
            result,
            skipped: faults.skipped_in_order(),
            weight: self.program.weight(),
            completion: 0.0,
            seconds: 0.0,
            is_estimated: false,
            samples,
        };
        (report, held)
    }
}
