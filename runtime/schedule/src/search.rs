//! Local search by simulated annealing.
//!
//! The state is a schedule packed late, where each task sits as near its job's completion as it can. A move disturbs
//! the times of one job's tasks, and packing them early in the new order gives the next schedule.

use std::time::Duration;

use fastrand::Rng;

use crate::deadline::Deadline;
use crate::graph::{Graph, GraphJob, TaskId};
use crate::pack::Packer;
use crate::{Algorithm, Options, order};

/// The default budget is as many moves as book this many processors and ports in a pass, within the two caps.
const BOOKINGS: u64 = 14_000_000;
const MOVES_PER_TASK: u64 = 1_000;
const MOST_MOVES: u64 = 60_000;
/// How long a move may take for each task, so that one is not begun just before a deadline.
const MOVE_TIME_PER_TASK: Duration = Duration::from_nanos(600);

/// The least and the greatest shift, in mean task times.
const SHIFTS: (f64, f64) = (0.5, 25.0);
/// A move that misses by less than this many starting temperatures is repacked, which often saves it.
const NEAR_MISS: f64 = 6.0;

/// A schedule at least as good as `first`, and, unless the deadline passes, as that of every dispatch policy.
pub(crate) fn search(
    graph: &Graph,
    first: Vec<f64>,
    lp_times: &[f64],
    options: &Options,
    deadline: Deadline,
) -> Vec<f64> {
    let bookings = graph.tasks.iter().map(|task| task.holds.resources().count() as u64).sum::<u64>();
    if bookings == 0 {
        return first;
    }
    let default_moves = (BOOKINGS / bookings).min(MOVES_PER_TASK * bookings).min(MOST_MOVES);
    let deadline = deadline.brought_forward(MOVE_TIME_PER_TASK.mul_f64(bookings as f64));
    let mut search = Search { graph, packer: Packer::new(graph), best_cost: graph.objective(&first), best: first };
    let policies =
        [Algorithm::HMashers, Algorithm::PrimalDual, Algorithm::Fifo, Algorithm::DMashers, Algorithm::Mashers];
    for policy in policies.into_iter().take_while(|_| !deadline.has_passed()) {
        search.fill_gaps(policy.dispatch(graph, lp_times), deadline);
    }
    if !deadline.has_passed() {
        search.anneal(options.moves.unwrap_or(default_moves), Rng::with_seed(options.seed), deadline);
    }
    search.best
}

struct Search<'a> {
    graph: &'a Graph,
    packer: Packer<'a>,
    best: Vec<f64>,
    best_cost: f64,
}

impl Search<'_> {
    /// Repacks `starts`, and the schedule that places whole jobs in the order in which they end there.
    fn fill_gaps(&mut self, starts: Vec<f64>, deadline: Deadline) {
        let graph = self.graph;
        let completions: Vec<f64> = graph.jobs.iter().map(|job| graph.completion(job, &starts)).collect();
        self.repack_while_it_gains(starts, deadline);
        if !deadline.has_passed() {
            let mut places = vec![0.0; graph.tasks.len()];
            for (place, task) in order::job_by_job(graph, &order::ascending(&completions)).into_iter().enumerate() {
                places[task] = place as f64;
            }
            let job_by_job = self.packer.early(&places);
            self.repack_while_it_gains(job_by_job, deadline);
        }
    }

    fn repack_while_it_gains(&mut self, mut starts: Vec<f64>, deadline: Deadline) {
        let (mut before, mut cost) = (f64::INFINITY, self.consider(&starts));
        while cost < before * 0.999 && !deadline.has_passed() {
            starts = self.repack(&starts);
            (before, cost) = (cost, self.consider(&starts));
        }
    }

    fn anneal(&mut self, moves: u64, mut random: Rng, deadline: Deadline) {
        let graph = self.graph;
        let mean_time = mean(graph.tasks.iter().map(|task| task.time));
        let heat = mean_time * mean(graph.jobs.iter().map(|job| job.weight));
        let is_movable = |job: &&GraphJob| graph.tasks[job.tasks()].iter().any(|task| task.time > 0.0);
        let jobs: Vec<&GraphJob> = graph.jobs.iter().filter(is_movable).collect();
        let time_allowed = deadline.remaining();

        let (mut state, mut state_cost) = (self.packer.late(&self.best), self.best_cost);
        for moves_left in (0..moves).rev().take_while(|_| !deadline.has_passed()) {
            let time_left =
                deadline.remaining().zip(time_allowed).map_or(1.0, |(left, all)| left.div_duration_f64(all));
            let temperature = heat * time_left.min(moves_left as f64 / moves as f64);
            let acceptable = state_cost - temperature * (1.0 - random.f64()).ln();

            let mut keys = state.clone();
            disturb(graph, jobs[random.u32(..jobs.len() as u32) as usize], &mut keys, mean_time, &mut random);
            let mut starts = self.packer.early(&keys);
            let mut cost = self.consider(&starts);
            if cost > acceptable && cost <= acceptable + NEAR_MISS * heat {
                starts = self.repack(&starts);
                cost = self.consider(&starts);
            }
            if cost <= acceptable {
                (state, state_cost) = (self.packer.late(&starts), cost);
            }
        }
    }

    fn repack(&mut self, starts: &[f64]) -> Vec<f64> {
        let late = self.packer.late(starts);
        self.packer.early(&late)
    }

    /// The objective of `starts`, which are kept if they are the best so far.
    fn consider(&mut self, starts: &[f64]) -> f64 {
        let cost = self.graph.objective(starts);
        if cost < self.best_cost {
            starts.clone_into(&mut self.best);
            self.best_cost = cost;
        }
        cost
    }
}

/// One move. The keys stay in an order that respects precedence.
fn disturb(graph: &Graph, job: &GraphJob, keys: &mut [f64], mean_time: f64, random: &mut Rng) {
    let size = mean_time * SHIFTS.0 * (SHIFTS.1 / SHIFTS.0).powf(random.f64());
    let shift = if random.bool() { size } else { -size };
    let any_task = |random: &mut Rng| job.maps.start + random.u32(..job.tasks().len() as u32) as usize;
    match random.u32(..10) {
        0 => shift_task(graph, job, any_task(random), keys, shift),
        1..3 => keys[job.tasks()].iter_mut().for_each(|key| *key += shift),
        3..5 => gather_job(graph, job, keys, shift),
        _ => {
            // Gathering always gives a job's own tasks the same order, so half of all moves also stir that.
            gather_job(graph, job, keys, shift);
            for _ in 0..job.transfers().len().div_ceil(3).clamp(3, 12) {
                shift_task(graph, job, any_task(random), keys, mean_time * (3.0 * random.f64() - 1.5));
            }
        }
    }
}

/// Moves a job's end, and draws its tasks as close to that as their tails allow.
fn gather_job(graph: &Graph, job: &GraphJob, keys: &mut [f64], shift: f64) {
    let end = keys[job.tasks()].iter().copied().fold(f64::MIN, f64::max) + shift;
    job.tasks().for_each(|task| keys[task] = end - (graph.tasks[task].time + graph.tasks[task].tail));
}

/// Moves one task. A transfer stays between its ends, and a map or a reduce pushes the other phases along.
fn shift_task(graph: &Graph, job: &GraphJob, task: TaskId, keys: &mut [f64], shift: f64) {
    let key = keys[task] + shift;
    if let Some((map, reduce)) = job.ends_of(&graph.tasks[task]) {
        keys[task] = key.min(keys[reduce]).max(keys[map]);
    } else if job.maps.contains(&task) {
        keys[task] = key;
        keys[job.maps.end..job.reduces.end].iter_mut().for_each(|later| *later = later.max(key));
    } else {
        keys[task] = key;
        keys[job.maps.start..job.reduces.start].iter_mut().for_each(|earlier| *earlier = earlier.min(key));
    }
}

/// The mean of the positive values.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.filter(|&value| value > 0.0).fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count.max(1))
}
