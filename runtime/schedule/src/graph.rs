//! The work that remains of an instance, as one flat list of tasks that every algorithm shares.
//!
//! Tasks are numbered job by job: maps, transfers row by row, reduces. That order is topological, and breaks all ties.
//! Edges are implicit and transfers of time 0 are left out, so a two-phase job costs nothing for its map × reduce pairs.

use std::ops::Range;

use crate::{Instance, Span, Step, TaskRef};

pub(crate) type TaskId = usize;
/// A processor or a port: processors first, then egress ports, then ingress ports.
pub(crate) type Resource = u32;

pub(crate) struct Graph {
    pub processors: usize,
    pub now: f64,
    pub jobs: Vec<GraphJob>,
    pub tasks: Vec<Node>,
    /// For each resource, when the task that is already running on it ends.
    pub free_from: Vec<f64>,
}

pub(crate) struct GraphJob {
    pub weight: f64,
    /// The release that the instance gives.
    pub arrival: f64,
    /// The arrival, or the present if that is later.
    pub release: f64,
    pub maps: Range<TaskId>,
    pub reduces: Range<TaskId>,
}

pub(crate) struct Node {
    pub job: usize,
    pub phase: Phase,
    pub holds: Holds,
    pub time: f64,
    /// The job's release plus the longest chain of times before this task.
    pub head: f64,
    /// The longest chain of times after this task.
    pub tail: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Map,
    Transfer { map: u32, reduce: u32 },
    Reduce,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// The task takes no time, or it is already running and [`Graph::free_from`] accounts for it.
    Nothing,
    Processor(Resource),
    /// Egress, then ingress.
    Ports([Resource; 2]),
}

impl Graph {
    pub fn new(instance: &Instance) -> Self {
        Self::remaining(instance, 0.0, &|_| None)
    }

    /// The work left at `now`, given the span of each task that has started.
    pub fn remaining(instance: &Instance, now: f64, started: &impl Fn(TaskRef) -> Option<Span>) -> Self {
        let processors = instance.processors;
        let mut free_from = vec![0.0_f64; 3 * processors];
        let mut tasks = Vec::with_capacity(instance.jobs.iter().map(|job| job.maps.len() + job.reduces.len()).sum());
        let mut jobs = Vec::with_capacity(instance.jobs.len());
        for (index, job) in instance.jobs.iter().enumerate() {
            let release = job.release.max(now);
            let mut node = |step, phase, time: f64, holds: Holds| {
                let (time, holds) = match started(TaskRef { job: index, step }) {
                    Some(Span { end, .. }) => {
                        for resource in holds.resources() {
                            free_from[resource] = free_from[resource].max(end);
                        }
                        ((end - now).max(0.0), Holds::Nothing)
                    }
                    None => (time, if time > 0.0 { holds } else { Holds::Nothing }),
                };
                Node { job: index, phase, holds, time, head: release, tail: 0.0 }
            };

            let maps = tasks.len()..tasks.len() + job.maps.len();
            for (map, task) in job.maps.iter().enumerate() {
                tasks.push(node(Step::Map(map), Phase::Map, task.time, Holds::Processor(task.processor as Resource)));
            }
            for (map, row) in job.transfer_rows().iter().enumerate() {
                for (reduce, &time) in row.iter().enumerate().filter(|&(_, &time)| time > 0.0) {
                    let ports = [processors + job.maps[map].processor, 2 * processors + job.reduces[reduce].processor];
                    let phase = Phase::Transfer { map: map as u32, reduce: reduce as u32 };
                    let holds = Holds::Ports(ports.map(|port| port as Resource));
                    let transfer = node(Step::Transfer { map, reduce }, phase, time, holds);
                    tasks.extend((transfer.time > 0.0).then_some(transfer));
                }
            }
            let reduces = tasks.len()..tasks.len() + job.reduces.len();
            for (reduce, task) in job.reduces.iter().enumerate() {
                let holds = Holds::Processor(task.processor as Resource);
                tasks.push(node(Step::Reduce(reduce), Phase::Reduce, task.time, holds));
            }

            let job = GraphJob { weight: job.weight, arrival: job.release, release, maps, reduces };
            measure_chains(&job, &mut tasks);
            jobs.push(job);
        }
        Self { processors, now, jobs, tasks, free_from }
    }

    pub fn resources(&self) -> usize {
        self.free_from.len()
    }

    pub fn objective(&self, starts: &[f64]) -> f64 {
        self.jobs.iter().map(|job| job.weight * self.completion(job, starts)).sum()
    }

    /// When `job` ends, given each task's start.
    pub fn completion(&self, job: &GraphJob, starts: &[f64]) -> f64 {
        let last_phase = if job.reduces.is_empty() { &job.maps } else { &job.reduces };
        last_phase.clone().map(|task| starts[task] + self.tasks[task].time).fold(job.release, f64::max)
    }
}

fn measure_chains(job: &GraphJob, tasks: &mut [Node]) {
    let longest = |phase: &Range<TaskId>| tasks[phase.clone()].iter().map(|task| task.time).fold(0.0, f64::max);
    let (longest_map, longest_reduce) = (longest(&job.maps), longest(&job.reduces));
    tasks[job.maps.clone()].iter_mut().for_each(|map| map.tail = longest_reduce);
    tasks[job.reduces.clone()].iter_mut().for_each(|reduce| reduce.head += longest_map);
    for transfer in job.transfers() {
        let Some((map, reduce)) = job.ends_of(&tasks[transfer]) else { continue };
        let (head, time, tail) = (job.release + tasks[map].time, tasks[transfer].time, tasks[reduce].time);
        (tasks[transfer].head, tasks[transfer].tail) = (head, tail);
        tasks[map].tail = tasks[map].tail.max(time + tail);
        tasks[reduce].head = tasks[reduce].head.max(head + time);
    }
}

impl GraphJob {
    pub fn tasks(&self) -> Range<TaskId> {
        self.maps.start..self.reduces.end
    }

    pub fn transfers(&self) -> Range<TaskId> {
        self.maps.end..self.reduces.start
    }

    /// The map and the reduce that `task` joins, if it is a transfer.
    pub fn ends_of(&self, task: &Node) -> Option<(TaskId, TaskId)> {
        let Phase::Transfer { map, reduce } = task.phase else { return None };
        Some((self.maps.start + map as usize, self.reduces.start + reduce as usize))
    }
}

impl Holds {
    pub fn resources(&self) -> impl Iterator<Item = usize> {
        let resources: &[Resource] = match self {
            Self::Nothing => &[],
            Self::Processor(processor) => std::slice::from_ref(processor),
            Self::Ports(ports) => ports,
        };
        resources.iter().map(|&resource| resource as usize)
    }
}
