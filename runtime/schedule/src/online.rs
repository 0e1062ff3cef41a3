//! The online case: a job is unknown until its release.

use anyhow::Result;

use crate::deadline::Deadline;
use crate::graph::Graph;
use crate::order::arrival;
use crate::{Algorithm, Instance, Options, Schedule, TaskRef};

/// What happens if `algorithm` knows only of the jobs released so far, and plans again whenever one arrives or ends.
pub fn online(instance: &Instance, algorithm: Algorithm, options: &Options) -> Result<Schedule> {
    instance.validate()?;
    let whole = Graph::new(instance);
    let lower_bound = options.lower_bound(&whole, None)?;
    let arrivals = arrival(&whole);
    let mut to_come = arrivals.iter().map(|&job| &instance.jobs[job]).peekable();
    let mut known = Instance { processors: instance.processors, jobs: Vec::new() };
    let mut schedule = Schedule { algorithm, objective: 0.0, lower_bound: None, proven: None, jobs: Vec::new() };
    let mut now = f64::NEG_INFINITY;
    loop {
        let ends = schedule.jobs.iter().map(|job| job.completion).filter(|&end| end > now);
        let Some(next) = ends.chain(to_come.peek().map(|job| job.release)).reduce(f64::min) else { break };
        now = next;
        while let Some(job) = to_come.next_if(|job| job.release <= now) {
            known.jobs.push(job.clone());
        }
        let started = |task: TaskRef| schedule.span(task).filter(|span| span.start < now || span.end <= now);
        let graph = Graph::remaining(&known, now, &started);
        let starts = algorithm.run(&graph, options, Deadline::NEVER)?.starts;
        schedule = Schedule::assemble(algorithm, &known, &graph, &starts, &started);
    }
    let mut jobs: Vec<_> = arrivals.into_iter().zip(schedule.jobs).collect();
    jobs.sort_by_key(|&(index, _)| index);
    Ok(Schedule { lower_bound, jobs: jobs.into_iter().map(|(_, job)| job).collect(), ..schedule })
}
