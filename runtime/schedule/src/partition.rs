//! PARTITION, the paper's Algorithm 4.

use crate::graph::{Graph, Holds, TaskId};

/// Splits the transfers into groups, earliest first, so that a long one cannot hold up many short ones.
///
/// A set's potential is 3 × its latest LP time + 2 × its largest load on one port. Each round keeps, in LP `order`,
/// the transfers that fit within half of the potential. The rest form a group, which runs after all that were kept.
pub(crate) fn partition(graph: &Graph, order: &[TaskId], lp_times: &[f64]) -> Vec<Vec<TaskId>> {
    let is_transfer = |&task: &TaskId| matches!(graph.tasks[task].holds, Holds::Ports(_));
    let mut transfers: Vec<TaskId> = order.iter().copied().filter(is_transfer).collect();
    let mut groups = Vec::new();
    let mut limit = f64::INFINITY;
    while !transfers.is_empty() {
        let mut loads = vec![0.0; graph.resources()];
        let (mut largest_load, mut potential) = (0.0, 0.0);
        let (kept, group): (Vec<_>, Vec<_>) = transfers.iter().partition(|&&transfer| {
            let task = &graph.tasks[transfer];
            let load = task.holds.resources().map(|port| loads[port] + task.time).fold(largest_load, f64::max);
            let potential_with = 3.0 * lp_times[transfer].max(0.0) + 2.0 * load;
            if potential_with > limit {
                return false;
            }
            task.holds.resources().for_each(|port| loads[port] += task.time);
            (largest_load, potential) = (load, potential_with);
            true
        });
        groups.extend((!group.is_empty()).then_some(group));
        (transfers, limit) = (kept, potential / 2.0);
    }
    groups.reverse();
    groups
}
