//! The linear relaxation, which gives a lower bound and an order of tasks.
//!
//! The paper has a variable for each task's completion time. Raising one never breaks a resource's inequalities, so
//! each may take its latest value, its job's completion minus its tail, which leaves one variable a job. In terms of
//! the midpoints M of tasks, the inequality for a set S of tasks on one resource, of total time T, is
//!
//! ```text
//! Σ time × M  ≥  T × (least head in S + T / 2)
//! ```
//!
//! where only [`Bound::Release`] counts heads. There is one for every S, so [`rows`] adds them as they are violated,
//! and [`columns`] describes the same polyhedron by its corners.

mod columns;
mod rows;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use microlp::{Solution, SolveOutcome};

use crate::Instance;
use crate::deadline::Deadline;
use crate::graph::{Graph, GraphJob, Holds};

/// The LP's time grows about as the fourth power of the jobs that share a processor.
const MAX_JOBS: usize = 500;
/// The busiest resource's load in the LP's own unit of time, which suits the solver's absolute tolerances.
const HORIZON: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Bound {
    /// As printed: a transfer counts on its egress port only
    Paper,
    /// A transfer counts on its ingress port too
    Tight,
    /// As tight, and no set of tasks starts before the first of them can
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Add violated inequalities until there are none.
    Rows,
    /// The paper's column generation, stopped once the master is within 1 + `epsilon` of its lower bound.
    Columns { epsilon: f64 },
}

/// A value that no schedule's objective is below.
pub fn lower_bound(instance: &Instance, bound: Bound, method: Method) -> Result<f64> {
    instance.validate()?;
    Ok(solve(&Graph::new(instance), bound, method, Deadline::NEVER)?.lower_bound)
}

pub(crate) struct Relaxation {
    pub lower_bound: f64,
    /// Each job's completion time in the LP.
    pub completions: Vec<f64>,
}

impl Relaxation {
    /// Each task's completion time in the LP.
    pub fn task_times(&self, graph: &Graph) -> Vec<f64> {
        graph.tasks.iter().map(|task| self.completions[task.job] - task.tail).collect()
    }
}

pub(crate) fn solve(graph: &Graph, bound: Bound, method: Method, deadline: Deadline) -> Result<Relaxation> {
    ensure!(!deadline.has_passed(), OUT_OF_TIME);
    let jobs = graph.jobs.len();
    ensure!(
        jobs <= MAX_JOBS,
        "the LP takes at most {MAX_JOBS} jobs, not {jobs}; fifo and primal-dual without a bound need no LP"
    );
    let model = Model::new(graph, bound);
    let Delays { delays, cost } = match method {
        _ if model.resources.is_empty() => Delays { delays: vec![0.0; graph.jobs.len()], cost: 0.0 },
        Method::Rows => rows::solve(&model, graph, deadline)?,
        Method::Columns { epsilon } => columns::solve(&model, epsilon)?,
    };
    Ok(Relaxation {
        lower_bound: (model.base_cost + cost) * model.time_unit * model.weight_unit,
        completions: model.floors.iter().zip(delays).map(|(floor, delay)| floor + delay * model.time_unit).collect(),
    })
}

/// The LP in its own units. A job's variable is its delay: how long after its floor it completes.
struct Model {
    time_unit: f64,
    weight_unit: f64,
    weights: Vec<f64>,
    /// Each job's release plus its longest chain, in the instance's unit.
    floors: Vec<f64>,
    /// The objective if no job is delayed.
    base_cost: f64,
    /// The bundles on each resource that has any.
    resources: Vec<Vec<Bundle>>,
}

/// Tasks of one job on one resource that have the same tail and head. The most violated set has all of them or none.
struct Bundle {
    job: usize,
    time: f64,
    /// The tasks' mean midpoint if their job is not delayed.
    midpoint: f64,
    head: f64,
}

/// A solution of a [`Model`].
struct Delays {
    delays: Vec<f64>,
    /// A lower bound on the weighted sum of delays.
    cost: f64,
}

impl Model {
    fn new(graph: &Graph, bound: Bound) -> Self {
        let floor = |job: &GraphJob| {
            graph.tasks[job.tasks()].iter().map(|task| task.head + task.time).fold(job.release, f64::max)
        };
        let floors: Vec<f64> = graph.jobs.iter().map(floor).collect();
        // The paper's resources are free from time 0. In a run under way, that is the present.
        let origin = graph.now;

        let mut resources: Vec<Vec<Bundle>> = (0..graph.resources()).map(|_| Vec::new()).collect();
        let mut last_tails = vec![0.0; graph.resources()];
        for task in &graph.tasks {
            let counted = if bound == Bound::Paper && matches!(task.holds, Holds::Ports(_)) { 1 } else { 2 };
            let head = if bound == Bound::Release { task.head - origin } else { 0.0 };
            let (job, time) = (task.job, task.time);
            let midpoint = floors[job] - origin - task.tail - time / 2.0;
            for resource in task.holds.resources().take(counted) {
                match resources[resource].last_mut() {
                    Some(last) if (last.job, last.head, last_tails[resource]) == (job, head, task.tail) => {
                        last.time += time;
                        last.midpoint += (midpoint - last.midpoint) * time / last.time;
                    }
                    _ => resources[resource].push(Bundle { job, time, midpoint, head }),
                }
                last_tails[resource] = task.tail;
            }
        }
        resources.retain(|bundles| !bundles.is_empty());

        let loads = resources.iter().map(|bundles| bundles.iter().map(|bundle| bundle.time).sum());
        let time_unit = largest_or_one(loads) / HORIZON;
        for bundle in resources.iter_mut().flatten() {
            [&mut bundle.time, &mut bundle.midpoint, &mut bundle.head].into_iter().for_each(|time| *time /= time_unit);
        }
        let weight_unit = largest_or_one(graph.jobs.iter().map(|job| job.weight)) / HORIZON;
        let weights: Vec<f64> = graph.jobs.iter().map(|job| job.weight / weight_unit).collect();
        let base_cost = weights.iter().zip(&floors).map(|(weight, floor)| weight * floor / time_unit).sum();
        Self { time_unit, weight_unit, weights, floors, base_cost, resources }
    }
}

fn largest_or_one(values: impl Iterator<Item = f64>) -> f64 {
    values.filter(|value| value.is_normal()).reduce(f64::max).unwrap_or(1.0)
}

const OUT_OF_TIME: &str = "the LP ran out of time";

fn optimum(outcome: Result<SolveOutcome, microlp::Error>) -> Result<Solution> {
    let outcome = outcome.map_err(|error| anyhow!("the LP solver failed: {error}"))?;
    ensure!(outcome.is_optimal(), OUT_OF_TIME);
    outcome.into_solution().map_err(|_| anyhow!(OUT_OF_TIME))
}
