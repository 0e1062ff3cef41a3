//! The order in which free workers take the tasks that are ready.

use std::cmp::Ordering;

use boa_fuse_job::abi::Portion;

use crate::{Job, MapTask};

/// Each task is a position in the jobs, and a position among that job's maps and then its reduces.
pub fn of_tasks(jobs: &[Job]) -> Vec<(usize, usize)> {
    let keyed = jobs.iter().enumerate().flat_map(|(position, job)| {
        let starts = || job.maps.iter().map(|map| map.slot.start);
        let (first_map, last_map) = (starts().fold(f64::INFINITY, f64::min), starts().fold(job.release, f64::max));
        (0..job.maps.len() + job.reduces.len()).map(move |task| {
            let start = job.slot(task).start;
            // The plan may put other jobs' maps in the wait for a job's last map. They must not pass its reduces for that.
            let turn = if job.maps.get(task).is_some_and(leads_to_tail) { first_map } else { start.min(last_map) };
            ([turn, start], (position, task))
        })
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by(|left, right| left.0.partial_cmp(&right.0).unwrap_or(Ordering::Equal));
    keyed.into_iter().map(|(_, task)| task).collect()
}

/// A tail keeps one worker busy, so it and its portions go first, while there are still other maps for the rest.
fn leads_to_tail(map: &MapTask) -> bool {
    map.tail.is_some() || map.splits.iter().any(|split| split.portion == Portion::TAIL)
}
