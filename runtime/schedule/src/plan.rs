//! Planning for a real run, within a time budget.

use std::borrow::Cow;
use std::time::Duration;

use anyhow::Result;

use crate::deadline::Deadline;
use crate::graph::Graph;
use crate::{Algorithm, Instance, Options, Schedule};

/// What it costs to order, dispatch and lay out one task. The LP gets the rest of the budget.
const TIME_PER_TASK: Duration = Duration::from_nanos(200);
const TIME_PER_TRANSFER: Duration = Duration::from_nanos(600);

#[derive(Clone, Debug)]
pub struct Plan {
    /// Its `algorithm` is the one asked for, or [`Algorithm::PrimalDual`] if that did not fit the budget.
    pub schedule: Schedule,
    /// There were too many transfers to plan one by one, so this is a plan of [`Instance::with_transfers_folded`].
    pub transfers_folded: bool,
}

/// Schedules `instance` in about `budget`, or in the time of one dispatch if that is longer. It fails only on an
/// invalid instance.
pub fn plan(instance: &Instance, algorithm: Algorithm, budget: Duration) -> Result<Plan> {
    let tasks = instance.jobs.iter().map(|job| job.maps.len() + job.reduces.len()).sum();
    let transfers = instance.jobs.iter().map(|job| job.transfer_rows().len() * job.reduces.len()).sum();
    let cost = |each: Duration, count: usize| each.mul_f64(count as f64);
    let spare = budget.saturating_sub(cost(TIME_PER_TASK, tasks));
    let after_transfers = spare.checked_sub(cost(TIME_PER_TRANSFER, transfers));
    let deadline = Deadline::after(after_transfers.unwrap_or(spare));

    instance.validate()?;
    let transfers_folded = after_transfers.is_none();
    let instance =
        if transfers_folded { Cow::Owned(instance.with_transfers_folded()) } else { Cow::Borrowed(instance) };
    let graph = Graph::new(&instance);
    let run = |algorithm: Algorithm| Ok((algorithm, algorithm.run(&graph, &Options::default(), deadline)?));
    // A late LP, one that the solver gives up on, and an instance too large for `exact` have the same remedy.
    let (algorithm, outcome) = run(algorithm).or_else(|_: anyhow::Error| run(Algorithm::PrimalDual))?;
    let schedule = Schedule::assemble(algorithm, &instance, &graph, &outcome.starts, &|_| None);
    Ok(Plan { schedule: Schedule { proven: outcome.proven, ..schedule }, transfers_folded })
}
