//! Builds a schedule by putting each task of a sequence in the first gap that fits it.
//!
//! Packing a schedule's tasks early, in order of their starts, moves none of them later. Packing them late is the same
//! thing with time reversed, from each job's completion. Doing one after the other takes the slack out of a schedule.

use crate::graph::{Graph, Holds, Phase, TaskId};

/// A resource forgets its oldest gaps past this many, which keeps packing linear in the tasks.
const MOST_GAPS: usize = 64;

pub(crate) struct Packer<'a> {
    graph: &'a Graph,
    timelines: Vec<Timeline>,
    /// For each job, the end of its first phase so far, in the direction of packing.
    barriers: Vec<f64>,
    /// For a task of the first phase, its end. For one of the last, the end of its transfers so far.
    marks: Vec<f64>,
    sequence: Vec<u64>,
}

impl<'a> Packer<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mut timelines = vec![Timeline { gaps: Vec::new(), shortest_task: f64::INFINITY }; graph.resources()];
        for task in &graph.tasks {
            for resource in task.holds.resources() {
                timelines[resource].shortest_task = timelines[resource].shortest_task.min(task.time);
            }
        }
        Self { graph, timelines, barriers: Vec::new(), marks: Vec::new(), sequence: Vec::new() }
    }

    /// The starts of a feasible schedule that takes tasks in order of `keys`. No key may be less than a predecessor's.
    pub fn early(&mut self, keys: &[f64]) -> Vec<f64> {
        let graph = self.graph;
        self.sort(keys.iter().copied());
        self.timelines.iter_mut().zip(&graph.free_from).for_each(|(timeline, &free)| timeline.reset(free));
        self.pack::<true>(&graph.jobs.iter().map(|job| job.release).collect::<Vec<_>>())
    }

    /// The starts of the schedule `starts` with every task as late as it can be without delaying a job. Rounding may
    /// leave them infeasible, so they serve only as keys.
    pub fn late(&mut self, starts: &[f64]) -> Vec<f64> {
        let graph = self.graph;
        self.sort(starts.iter().zip(&graph.tasks).map(|(start, task)| start + task.time));
        self.sequence.reverse();
        self.timelines.iter_mut().for_each(|timeline| timeline.reset(f64::NEG_INFINITY));
        let origins: Vec<f64> = graph.jobs.iter().map(|job| -graph.completion(job, starts)).collect();
        let mut mirrored = self.pack::<false>(&origins);
        mirrored.iter_mut().zip(&graph.tasks).for_each(|(start, task)| *start = -(*start + task.time));
        mirrored
    }

    /// A key is rounded to share one word with its task, which sorts much faster than a pair. Rounding only makes ties,
    /// and those go by task, so the sequence stays topological.
    fn sort(&mut self, keys: impl Iterator<Item = f64> + Clone) {
        let least = keys.clone().fold(f64::INFINITY, f64::min);
        let word = |(task, key): (TaskId, f64)| u64::from(((key - least).abs() as f32).to_bits()) << 32 | task as u64;
        self.sequence.clear();
        self.sequence.extend(keys.enumerate().map(word));
        self.sequence.sort_unstable();
    }

    fn pack<const FORWARDS: bool>(&mut self, origins: &[f64]) -> Vec<f64> {
        let Self { graph, timelines, barriers, marks, sequence } = self;
        origins.clone_into(barriers);
        marks.clear();
        marks.resize(graph.tasks.len(), f64::NEG_INFINITY);
        let mut starts = vec![0.0; graph.tasks.len()];
        for task in sequence.iter().map(|&word| word as u32 as TaskId) {
            let node = &graph.tasks[task];
            let mut place = |ready: f64| {
                starts[task] = book(timelines, node.holds, ready, node.time);
                starts[task] + node.time
            };
            if let Some((map, reduce)) = graph.jobs[node.job].ends_of(node) {
                let (before, after) = if FORWARDS { (map, reduce) } else { (reduce, map) };
                marks[after] = marks[after].max(place(marks[before]));
            } else if matches!(node.phase, Phase::Map) == FORWARDS {
                marks[task] = place(origins[node.job]);
                barriers[node.job] = barriers[node.job].max(marks[task]);
            } else {
                place(barriers[node.job].max(marks[task]));
            }
        }
        starts
    }
}

/// Takes the first stretch of `time` from `ready` on in which all that a task `holds` is free, and returns its start.
fn book(timelines: &mut [Timeline], holds: Holds, ready: f64, time: f64) -> f64 {
    match holds {
        Holds::Nothing => ready,
        Holds::Processor(processor) => {
            let timeline = &mut timelines[processor as usize];
            let mut gap = timeline.first_gap_after(ready);
            let start = timeline.advance_to_fit(&mut gap, ready, time);
            timeline.take(gap, start, start + time);
            start
        }
        Holds::Ports(ports) => {
            let [egress, ingress] = ports.map(|port| port as usize);
            let mut gaps = [egress, ingress].map(|port| timelines[port].first_gap_after(ready));
            let mut start = ready;
            loop {
                let offered = timelines[egress].advance_to_fit(&mut gaps[0], start, time);
                start = timelines[ingress].advance_to_fit(&mut gaps[1], offered, time);
                if start == offered {
                    break;
                }
            }
            timelines[egress].take(gaps[0], start, start + time);
            timelines[ingress].take(gaps[1], start, start + time);
            start
        }
    }
}

/// When a resource is free: disjoint gaps in order, of which the last never ends.
#[derive(Clone)]
struct Timeline {
    gaps: Vec<(f64, f64)>,
    /// A gap that is shorter is of no use, and is forgotten.
    shortest_task: f64,
}

impl Timeline {
    fn reset(&mut self, free_from: f64) {
        self.gaps.clear();
        self.gaps.push((free_from, f64::INFINITY));
    }

    fn first_gap_after(&self, time: f64) -> usize {
        // Tasks come roughly in order of time, so the gap is near the end.
        self.gaps.iter().rposition(|&(_, end)| end <= time).map_or(0, |before| before + 1)
    }

    fn advance_to_fit(&self, gap: &mut usize, ready: f64, time: f64) -> f64 {
        loop {
            let (from, to) = self.gaps[*gap];
            let start = from.max(ready);
            if start + time <= to {
                return start;
            }
            *gap += 1;
        }
    }

    fn take(&mut self, gap: usize, start: f64, end: f64) {
        let (from, to) = self.gaps[gap];
        match (from + self.shortest_task <= start, end + self.shortest_task <= to) {
            (false, true) => self.gaps[gap].0 = end,
            (true, false) => self.gaps[gap].1 = start,
            (true, true) => {
                self.gaps[gap].1 = start;
                self.gaps.insert(gap + 1, (end, to));
                if self.gaps.len() > MOST_GAPS {
                    self.gaps.remove(0);
                }
            }
            (false, false) => _ = self.gaps.remove(gap),
        }
    }
}
