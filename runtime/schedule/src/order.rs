//! Orders of jobs that need no LP, and orders of tasks.

use crate::graph::{Graph, TaskId};

/// Jobs by release, then by index.
pub(crate) fn arrival(graph: &Graph) -> Vec<usize> {
    ascending(&graph.jobs.iter().map(|job| job.arrival).collect::<Vec<_>>())
}

/// The order of Mastrolilli, Queyranne, Schulz, Svensson and Uhan, built from the back: on the most loaded resource,
/// the job with the least weight for its load goes last, and the others' weights pay for it. It is within 2× of the
/// optimum when jobs have no releases or phases.
pub(crate) fn primal_dual(graph: &Graph) -> Vec<usize> {
    let mut loads_on = vec![Vec::<(usize, f64)>::new(); graph.resources()];
    for task in &graph.tasks {
        for resource in task.holds.resources() {
            match loads_on[resource].last_mut() {
                Some((job, load)) if *job == task.job => *load += task.time,
                _ => loads_on[resource].push((task.job, task.time)),
            }
        }
    }
    loads_on.retain(|loads| !loads.is_empty());
    let mut loads_of = vec![Vec::new(); graph.jobs.len()];
    for (resource, loads) in loads_on.iter().enumerate() {
        loads.iter().for_each(|&(job, load)| loads_of[job].push((resource, load)));
    }

    let mut totals: Vec<f64> = loads_on.iter().map(|loads| loads.iter().map(|(_, load)| load).sum()).collect();
    let mut weights: Vec<f64> = graph.jobs.iter().map(|job| job.weight).collect();
    let mut placed = vec![false; graph.jobs.len()];
    let mut backwards = Vec::with_capacity(graph.jobs.len());
    let loaded_jobs = loads_of.iter().filter(|loads| !loads.is_empty()).count();
    while backwards.len() < loaded_jobs
        && let Some(bottleneck) = (0..totals.len()).min_by(|&a, &b| totals[b].total_cmp(&totals[a]))
    {
        let loads = &mut loads_on[bottleneck];
        loads.retain(|&(job, _)| !placed[job]);
        let prices = loads.iter().map(|&(job, load)| (weights[job] / load, job));
        // Among equals the latest job goes last, which keeps their order.
        let Some((price, last)) = prices.rev().min_by(|a, b| a.0.total_cmp(&b.0)) else {
            totals[bottleneck] = f64::NEG_INFINITY;
            continue;
        };
        loads.iter().for_each(|&(job, load)| weights[job] -= price * load);
        loads_of[last].iter().for_each(|&(resource, load)| totals[resource] -= load);
        placed[last] = true;
        backwards.push(last);
    }
    (0..graph.jobs.len()).filter(|&job| !placed[job]).chain(backwards.into_iter().rev()).collect()
}

/// Tasks job by job, and within a job by longest tail, which is a topological order.
pub(crate) fn job_by_job(graph: &Graph, jobs: &[usize]) -> Vec<TaskId> {
    let mut order = Vec::with_capacity(graph.tasks.len());
    for &job in jobs {
        let first = order.len();
        order.extend(graph.jobs[job].tasks());
        order[first..].sort_by(|&a, &b| graph.tasks[b].tail.total_cmp(&graph.tasks[a].tail));
    }
    order
}

/// The indices of `keys`, least key first. Ties keep their order.
pub(crate) fn ascending(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    // Adding 0 turns -0 into 0, which `total_cmp` would tell apart.
    order.sort_by(|&a, &b| (keys[a] + 0.0).total_cmp(&(keys[b] + 0.0)));
    order
}
