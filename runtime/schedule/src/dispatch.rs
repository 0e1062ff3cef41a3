//! The event-driven dispatcher under all of the paper's algorithms, which differ only in their [`Policy`].
//!
//! At each instant it ends what finishes, then starts every ready task whose processor or ports are free, in order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::graph::{Graph, Holds, Phase, Resource, TaskId};

pub(crate) struct Policy<'a> {
    /// Every task, the most urgent first.
    pub order: &'a [TaskId],
    /// For each task, a time before which it is held back. Empty if none is.
    pub not_before: &'a [f64],
    /// Groups of transfers, none empty. Each is held back until all of the previous one has started.
    pub groups: &'a [Vec<TaskId>],
}

/// The start of each task.
pub(crate) fn dispatch(graph: &Graph, policy: &Policy) -> Vec<f64> {
    let mut dispatcher = Dispatcher::new(graph, policy);
    while let Some(&Reverse((instant, _))) = dispatcher.events.peek() {
        dispatcher.now = f64::from_bits(instant);
        while let Some(event) = dispatcher.next_event_at(instant) {
            dispatcher.handle(event);
        }
        dispatcher.start_what_fits();
    }
    dispatcher.starts
}

struct Dispatcher<'a> {
    graph: &'a Graph,
    policy: &'a Policy<'a>,
    now: f64,
    /// Keyed by the bits of the time, which order as the time does since it is never negative.
    events: BinaryHeap<Reverse<(u64, Event)>>,
    starts: Vec<f64>,
    /// Each task's place in the policy's order.
    ranks: Vec<u32>,
    /// For each task, how many things it still waits for: a release, a map, a phase, transfers, its group.
    blockers: Vec<u32>,
    maps_left: Vec<usize>,
    /// The group that opened last, and how many of its transfers have yet to start.
    open_group: (usize, usize),
    busy: Vec<bool>,
    /// One for each processor, then one for each pair of ports in use.
    queues: Vec<Queue>,
    queue_of_ports: HashMap<[Resource; 2], usize>,
    queues_of_resource: Vec<Vec<usize>>,
    /// The queues whose first task may have become able to start at this instant.
    stirred: Vec<usize>,
    candidates: Vec<(u32, usize)>,
}

/// Ready tasks that need the same resources, so that only the first of them can be next.
struct Queue {
    needs: Holds,
    ranks: BinaryHeap<Reverse<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Released { job: u32 },
    Available { task: u32 },
    Ended { task: u32 },
    Freed { resource: Resource },
}

impl<'a> Dispatcher<'a> {
    fn new(graph: &'a Graph, policy: &'a Policy) -> Self {
        let processors = 0..graph.processors;
        let mut dispatcher = Self {
            graph,
            policy,
            now: 0.0,
            events: BinaryHeap::new(),
            starts: vec![0.0; graph.tasks.len()],
            ranks: vec![0; graph.tasks.len()],
            blockers: vec![1; graph.tasks.len()],
            maps_left: graph.jobs.iter().map(|job| job.maps.len()).collect(),
            open_group: (0, policy.groups.first().map_or(0, Vec::len)),
            busy: graph.free_from.iter().map(|&time| time > 0.0).collect(),
            queues: processors.clone().map(|processor| Queue::new(Holds::Processor(processor as Resource))).collect(),
            queue_of_ports: HashMap::new(),
            queues_of_resource: processors.map(|processor| vec![processor]).collect(),
            stirred: Vec::new(),
            candidates: Vec::new(),
        };
        dispatcher.queues_of_resource.resize(graph.resources(), Vec::new());
        for (rank, &task) in policy.order.iter().enumerate() {
            dispatcher.ranks[task] = rank as u32;
        }
        for &transfer in policy.groups.iter().skip(1).flatten() {
            dispatcher.blockers[transfer] += 1;
        }
        for (index, job) in graph.jobs.iter().enumerate() {
            for (_, reduce) in graph.tasks[job.transfers()].iter().filter_map(|task| job.ends_of(task)) {
                dispatcher.blockers[reduce] += 1;
            }
            dispatcher.at(job.release, Event::Released { job: index as u32 });
        }
        for (resource, &time) in graph.free_from.iter().enumerate().filter(|&(_, &time)| time > 0.0) {
            dispatcher.at(time, Event::Freed { resource: resource as Resource });
        }
        dispatcher
    }

    fn at(&mut self, time: f64, event: Event) {
        // `abs` turns -0 into 0.
        self.events.push(Reverse((time.abs().to_bits(), event)));
    }

    fn next_event_at(&mut self, instant: u64) -> Option<Event> {
        self.events.peek().filter(|Reverse((time, _))| *time == instant)?;
        self.events.pop().map(|Reverse((_, event))| event)
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Released { job } => {
                let job = &self.graph.jobs[job as usize];
                let first_phase = if job.maps.is_empty() { &job.reduces } else { &job.maps };
                first_phase.clone().for_each(|task| self.unblock(task));
            }
            Event::Available { task } => self.enqueue(task as TaskId),
            Event::Ended { task } => self.end(task as TaskId),
            Event::Freed { resource } => self.free(resource as usize),
        }
    }

    fn end(&mut self, task: TaskId) {
        let graph = self.graph;
        let node = &graph.tasks[task];
        let job = &graph.jobs[node.job];
        node.holds.resources().for_each(|resource| self.free(resource));
        match node.phase {
            Phase::Map => {
                let transfers = &graph.tasks[job.transfers()];
                let row_start = |map| transfers.partition_point(|next| job.ends_of(next) < Some((map, 0)));
                (row_start(task)..row_start(task + 1)).for_each(|offset| self.unblock(job.maps.end + offset));
                self.maps_left[node.job] -= 1;
                if self.maps_left[node.job] == 0 {
                    job.reduces.clone().for_each(|reduce| self.unblock(reduce));
                }
            }
            Phase::Transfer { reduce, .. } => self.unblock(job.reduces.start + reduce as usize),
            Phase::Reduce => {}
        }
    }

    fn free(&mut self, resource: usize) {
        self.busy[resource] = false;
        self.stirred.extend(&self.queues_of_resource[resource]);
    }

    fn unblock(&mut self, task: TaskId) {
        self.blockers[task] -= 1;
        if self.blockers[task] > 0 {
            return;
        }
        match self.policy.not_before.get(task) {
            Some(&time) if time > self.now && self.graph.tasks[task].holds != Holds::Nothing => {
                self.at(time, Event::Available { task: task as u32 });
            }
            _ => self.enqueue(task),
        }
    }

    fn enqueue(&mut self, task: TaskId) {
        let needs = self.graph.tasks[task].holds;
        let queue = match needs {
            Holds::Nothing => return self.start(task),
            Holds::Processor(processor) => processor as usize,
            Holds::Ports(ports) => *self.queue_of_ports.entry(ports).or_insert_with(|| {
                needs.resources().for_each(|port| self.queues_of_resource[port].push(self.queues.len()));
                self.queues.push(Queue::new(needs));
                self.queues.len() - 1
            }),
        };
        let ranks = &mut self.queues[queue].ranks;
        // A queue that was not empty is waiting for a resource, whose freeing will stir it.
        if ranks.is_empty() {
            self.stirred.push(queue);
        }
        ranks.push(Reverse(self.ranks[task]));
    }

    fn start_what_fits(&mut self) {
        let mut candidates = std::mem::take(&mut self.candidates);
        // A start can open a group, which stirs more queues.
        while !self.stirred.is_empty() {
            let first_of = |queue: usize| Some((self.queues[queue].first_if_free(&self.busy)?, queue));
            candidates.extend(self.stirred.drain(..).filter_map(first_of));
            candidates.sort_unstable();
            for (_, queue) in candidates.drain(..) {
                if let Some(rank) = self.queues[queue].first_if_free(&self.busy) {
                    self.queues[queue].ranks.pop();
                    self.start(self.policy.order[rank as usize]);
                }
            }
        }
        self.candidates = candidates;
    }

    fn start(&mut self, task: TaskId) {
        let node = &self.graph.tasks[task];
        self.starts[task] = self.now;
        node.holds.resources().for_each(|resource| self.busy[resource] = true);
        self.at(self.now + node.time, Event::Ended { task: task as u32 });
        if matches!(node.holds, Holds::Ports(_)) && !self.policy.groups.is_empty() {
            let (group, unstarted) = self.open_group;
            self.open_group = (group, unstarted - 1);
            if let (1, Some(next)) = (unstarted, self.policy.groups.get(group + 1)) {
                self.open_group = (group + 1, next.len());
                next.iter().for_each(|&transfer| self.unblock(transfer));
            }
        }
    }
}

impl Queue {
    fn new(needs: Holds) -> Self {
        Self { needs, ranks: BinaryHeap::new() }
    }

    fn first_if_free(&self, busy: &[bool]) -> Option<u32> {
        let &Reverse(rank) = self.ranks.peek()?;
        self.needs.resources().all(|resource| !busy[resource]).then_some(rank)
    }
}
