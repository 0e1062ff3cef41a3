//! The optimum of a small two-phase instance, by branch and bound.
//!
//! A node fixes the order of some pairs of tasks that share a processor, and starts every task as early as those pairs
//! allow. That bounds the objective from below, and is a schedule if no two tasks overlap. Otherwise the node branches
//! on an overlap that costs much to resolve either way and has often led to dead ends. An order that would cost more
//! than the best schedule leaves room for is ruled out without branching.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use crate::deadline::Deadline;
use crate::graph::{Graph, Holds, Phase, TaskId};

/// Far more than can be proven. It keeps each node's work small.
const MAX_TASKS: usize = 1000;

pub(crate) fn check_fit(graph: &Graph) -> Result<()> {
    ensure!(graph.jobs.iter().all(|job| job.transfers().is_empty()), "exact takes only instances without transfers");
    let tasks = graph.tasks.len();
    ensure!(tasks <= MAX_TASKS, "exact takes at most {MAX_TASKS} tasks, and this instance has {tasks}");
    Ok(())
}

/// Improves the schedule `best`, and says whether it was proven optimal within `nodes` and the deadline.
pub(crate) fn branch_and_bound(graph: &Graph, best: &mut Vec<f64>, nodes: u64, deadline: Deadline) -> bool {
    let mut relaxed = Relaxed::new(graph);
    let mut best_cost = graph.objective(best);
    let mut fixed = Vec::new();
    let mut dead_ends = DeadEnds { tasks: graph.tasks.len(), counts: vec![0; graph.tasks.len().pow(2)] };
    // Each open node is a length to cut `fixed` back to, and the pairs to add.
    let mut open: Vec<(usize, Vec<Pair>)> = vec![(0, Vec::new())];
    let mut restart = 100;
    for node in 0..nodes {
        // Starting again puts the pairs that have proved troublesome at the top, which repays the work lost.
        if node == restart && !open.is_empty() {
            restart *= 4;
            open = vec![(0, Vec::new())];
        }
        let Some((depth, pairs)) = open.pop() else { break };
        if deadline.has_passed() {
            return false;
        }
        fixed.truncate(depth);
        fixed.extend(pairs);
        let slack = relaxed.solve(&fixed).map_or(0.0, |bound| best_cost * (1.0 - 1e-12) - bound);
        if slack <= 0.0 {
            fixed.last().into_iter().for_each(|&pair| *dead_ends.of(pair) += 1);
            continue;
        }
        let (mut forced, mut hopeless, mut branch) = (Vec::new(), false, None);
        for pair in relaxed.overlaps() {
            let [(least, cheap), (most, dear)] = relaxed.orders_by_cost(pair);
            if least >= slack {
                *dead_ends.of(pair) += 1;
                hopeless = true;
            } else if most >= slack {
                forced.push(cheap);
            }
            let score = (least + slack / 100.0) * (1.0 + *dead_ends.of(pair) as f64);
            if branch.is_none_or(|(highest, _)| score > highest) {
                branch = Some((score, [dear, cheap]));
            }
        }
        match branch {
            _ if hopeless => {}
            _ if !forced.is_empty() => open.push((fixed.len(), forced)),
            Some((_, orders)) => open.extend(orders.map(|pair| (fixed.len(), vec![pair]))),
            None => {
                relaxed.heads[..graph.tasks.len()].clone_into(best);
                best_cost = graph.objective(best);
            }
        }
    }
    open.is_empty()
}

/// The first runs before the second.
type Pair = (TaskId, TaskId);

/// How often each pair of tasks has ended a branch.
struct DeadEnds {
    tasks: usize,
    counts: Vec<u64>,
}

impl DeadEnds {
    fn of(&mut self, (a, b): Pair) -> &mut u64 {
        &mut self.counts[a.min(b) * self.tasks + a.max(b)]
    }
}

/// The precedence graph with the fixed pairs. Its vertices are the tasks, then for each job a barrier between its
/// phases and a finish.
struct Relaxed<'a> {
    graph: &'a Graph,
    times: Vec<f64>,
    processors: Vec<Option<usize>>,
    rivals: Vec<Pair>,
    /// For each job, the largest load of its reduces on one processor.
    reduce_loads: Vec<f64>,
    /// The edges that every node has.
    precedences: Vec<Pair>,
    before: Vec<Vec<usize>>,
    after: Vec<Vec<usize>>,
    floors: Vec<f64>,
    heads: Vec<f64>,
    /// `paths[vertex × jobs + job]` is the longest path from the vertex's start to the job's finish, or −∞.
    paths: Vec<f64>,
}

impl<'a> Relaxed<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (tasks, jobs) = (graph.tasks.len(), graph.jobs.len());
        let vertices = tasks + 2 * jobs;
        let (mut times, mut processors, mut floors) = (vec![0.0; vertices], vec![None; vertices], vec![0.0; vertices]);
        let (mut precedences, mut reduce_loads) = (Vec::new(), Vec::new());
        for (index, job) in graph.jobs.iter().enumerate() {
            let (barrier, finish) = (tasks + index, tasks + jobs + index);
            floors[barrier] = job.release;
            let mut loads = HashMap::new();
            for reduce in &graph.tasks[job.reduces.clone()] {
                reduce.holds.resources().for_each(|processor| *loads.entry(processor).or_insert(0.0) += reduce.time);
            }
            reduce_loads.push(loads.into_values().fold(0.0, f64::max));
            precedences.push((barrier, finish));
            for task in job.tasks() {
                let node = &graph.tasks[task];
                (times[task], processors[task]) = (node.time, node.holds.resources().next());
                floors[task] = processors[task].map_or(0.0, |processor| graph.free_from[processor]).max(job.release);
                match node.phase {
                    Phase::Map => precedences.push((task, barrier)),
                    Phase::Transfer { .. } | Phase::Reduce => precedences.extend([(barrier, task), (task, finish)]),
                }
            }
        }
        let holds = |task: TaskId| graph.tasks[task].holds;
        let pairs = (0..tasks).flat_map(|second| (0..second).map(move |first| (first, second)));
        let rivals = pairs.filter(|&(a, b)| holds(a) == holds(b) && holds(a) != Holds::Nothing).collect();
        let (before, after) = (vec![Vec::new(); vertices], vec![Vec::new(); vertices]);
        let (heads, paths) = (floors.clone(), vec![0.0; vertices * jobs]);
        Self { graph, times, processors, rivals, reduce_loads, precedences, before, after, floors, heads, paths }
    }

    /// The lower bound with `fixed` added, or `None` if those make a cycle.
    fn solve(&mut self, fixed: &[Pair]) -> Option<f64> {
        self.before.iter_mut().chain(&mut self.after).for_each(Vec::clear);
        for &(first, second) in self.precedences.iter().chain(fixed) {
            self.before[second].push(first);
            self.after[first].push(second);
        }
        let order = self.topological_order()?;
        order.iter().for_each(|&vertex| self.measure_head(vertex));
        order.iter().rev().for_each(|&vertex| self.measure_paths(vertex));
        Some(self.graph.jobs.iter().zip(self.completions()).map(|(job, completion)| job.weight * completion).sum())
    }

    fn topological_order(&self) -> Option<Vec<usize>> {
        let mut waiting: Vec<usize> = self.before.iter().map(Vec::len).collect();
        let mut order = Vec::with_capacity(waiting.len());
        order.extend((0..waiting.len()).filter(|&vertex| waiting[vertex] == 0));
        for next in 0..waiting.len() {
            for &successor in &self.after[*order.get(next)?] {
                waiting[successor] -= 1;
                order.extend((waiting[successor] == 0).then_some(successor));
            }
        }
        Some(order)
    }

    /// Predecessors that share a processor cannot overlap, and end soonest in order of their heads (Jackson's rule).
    fn measure_head(&mut self, vertex: usize) {
        let Self { before, processors, heads, times, floors, .. } = self;
        let before = &mut before[vertex];
        before.sort_unstable_by(|&a, &b| processors[a].cmp(&processors[b]).then(heads[a].total_cmp(&heads[b])));
        let queues = before.chunk_by(|&a, &b| processors[a].is_some() && processors[a] == processors[b]);
        let end = |queue: &[usize]| queue.iter().fold(0.0_f64, |end, &task| end.max(heads[task]) + times[task]);
        heads[vertex] = queues.map(end).fold(floors[vertex], f64::max);
    }

    fn measure_paths(&mut self, vertex: usize) {
        let jobs = self.graph.jobs.len();
        let first_finish = self.heads.len() - jobs;
        for job in 0..jobs {
            let own = match vertex {
                _ if vertex == first_finish + job => 0.0,
                _ if vertex == first_finish - jobs + job => self.reduce_loads[job],
                _ => f64::NEG_INFINITY,
            };
            let longest = self.after[vertex].iter().map(|&next| self.paths[next * jobs + job]).fold(own, f64::max);
            self.paths[vertex * jobs + job] = self.times[vertex] + longest;
        }
    }

    fn completions(&self) -> &[f64] {
        &self.heads[self.heads.len() - self.graph.jobs.len()..]
    }

    fn end(&self, task: TaskId) -> f64 {
        self.heads[task] + self.times[task]
    }

    fn overlaps(&self) -> impl Iterator<Item = Pair> {
        self.rivals.iter().copied().filter(|&(a, b)| self.heads[a] < self.end(b) && self.heads[b] < self.end(a))
    }

    /// Both orders of a pair, each with the least that it adds to the bound, the cheaper first.
    fn orders_by_cost(&self, (a, b): Pair) -> [(f64, Pair); 2] {
        let jobs = &self.graph.jobs;
        let mut orders = [(a, b), (b, a)].map(|(first, second)| {
            let paths = &self.paths[second * jobs.len()..];
            let delays =
                paths.iter().zip(self.completions()).map(|(path, now)| (self.end(first) + path - now).max(0.0));
            (jobs.iter().zip(delays).map(|(job, delay)| job.weight * delay).sum::<f64>(), (first, second))
        });
        if (orders[1].0, self.heads[b]) < (orders[0].0, self.heads[a]) {
            orders.reverse();
        }
        orders
    }
}
