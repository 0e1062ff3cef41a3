//! Column generation, the paper's Algorithm 1.
//!
//! A column is a sequence of one resource's tasks, and the restricted master mixes the known ones. The solver can add
//! a row to a solved problem but not a column, so it is given the master's dual, the paper's (6) and (7):
//!
//! ```text
//! maximise  Σ δ(resource) − Σ θ(task) × undelayed midpoint(task)
//! such that Σ θ over a job's tasks ≤ its weight,  δ(resource) ≤ Σ θ(task) × midpoint in the column, for each column
//! ```
//!
//! Tails and releases are folded into the undelayed midpoints, so the second sum stands for all the duals of
//! precedence and release in the paper's (10).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Context, Result};
use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem, Variable};

use super::{Bundle, Delays, Model, optimum};
use crate::order::ascending;

/// A column must improve on the master by this share of the objective, or the gain is rounding.
const TOLERANCE: f64 = 1e-10;
/// The solver accepts a row that is violated by less, so such a column would be offered for ever.
const LEAST_GAIN: f64 = 1e-6;

pub(super) fn solve(model: &Model, epsilon: f64) -> Result<Delays> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let resources: Vec<Duals> = model.resources.iter().map(|bundles| Duals::new(bundles, &mut problem)).collect();
    let mut job_sums = vec![LinearExpr::empty(); model.weights.len()];
    for resource in &resources {
        resource.bundles.iter().zip(&resource.thetas).for_each(|(bundle, &theta)| job_sums[bundle.job].add(theta, 1.0));
        let weights: Vec<f64> = resource.bundles.iter().map(|bundle| model.weights[bundle.job]).collect();
        problem.add_constraint(resource.row(&smith(resource.bundles, &weights)), ComparisonOp::Le, 0.0);
    }
    let job_row = |(sum, &weight)| problem.add_constraint(sum, ComparisonOp::Le, weight);
    let job_rows: Vec<_> = job_sums.into_iter().zip(&model.weights).map(job_row).collect();

    let mut solution = optimum(problem.solve())?;
    let mut lower_bound = 0.0_f64;
    loop {
        let master = solution.objective();
        let least_gain = LEAST_GAIN.max(TOLERANCE * (model.base_cost + master));
        let mut dual_value = master;
        let mut columns = Vec::new();
        for resource in &resources {
            let thetas: Vec<f64> = resource.thetas.iter().map(|&theta| solution.var_value(theta).max(0.0)).collect();
            let column = smith(resource.bundles, &thetas);
            let gain = solution.var_value(resource.delta) - resource.price(&column, &thetas);
            // Lowering every δ to its best column's price makes the duals feasible for all columns.
            dual_value -= gain;
            columns.extend((gain > least_gain).then(|| resource.row(&column)));
        }
        lower_bound = lower_bound.max(dual_value);
        if columns.is_empty() || model.base_cost + master < (1.0 + epsilon) * (model.base_cost + lower_bound) {
            let delays = job_rows.iter().map(|&row| solution.dual(row)).collect::<Option<_>>();
            return Ok(Delays { delays: delays.context("the LP solver gave no duals")?, cost: lower_bound });
        }
        for column in columns {
            solution = optimum(solution.add_constraint(column, ComparisonOp::Le, 0.0).map(|(outcome, _)| outcome))?;
        }
    }
}

/// One resource's variables.
struct Duals<'a> {
    bundles: &'a [Bundle],
    delta: Variable,
    thetas: Vec<Variable>,
}

impl<'a> Duals<'a> {
    fn new(bundles: &'a [Bundle], problem: &mut Problem) -> Self {
        let delta = problem.add_var(1.0, (0.0, f64::INFINITY));
        let thetas = bundles.iter().map(|bundle| problem.add_var(-bundle.midpoint, (0.0, f64::INFINITY))).collect();
        Self { bundles, delta, thetas }
    }

    fn price(&self, column: &[f64], thetas: &[f64]) -> f64 {
        column.iter().zip(thetas).map(|(midpoint, theta)| midpoint * theta).sum()
    }

    fn row(&self, column: &[f64]) -> LinearExpr {
        self.thetas.iter().zip(column).map(|(&theta, midpoint)| (theta, -midpoint)).chain([(self.delta, 1.0)]).collect()
    }
}

/// The midpoints that minimise their weighted sum, by Smith's rule: most weight for its time first. Where there are
/// heads, a bundle that arrives preempts a lesser one, and a midpoint is the mean time at which a bundle runs.
fn smith(bundles: &[Bundle], weights: &[f64]) -> Vec<f64> {
    let keys: Vec<f64> = bundles.iter().zip(weights).map(|(bundle, weight)| -weight / bundle.time).collect();
    let sequence = ascending(&keys);
    let heads: Vec<f64> = sequence.iter().map(|&bundle| bundles[bundle].head).collect();
    let mut arrivals = ascending(&heads).into_iter().peekable();

    let mut left: Vec<f64> = bundles.iter().map(|bundle| bundle.time).collect();
    let mut midpoints = vec![0.0; bundles.len()];
    let mut waiting = BinaryHeap::new();
    while let Some(arrived) = arrivals.next() {
        waiting.push(Reverse(arrived));
        let (mut now, next_arrival) = (heads[arrived], arrivals.peek().map_or(f64::INFINITY, |&next| heads[next]));
        while let Some(&Reverse(first)) = waiting.peek().filter(|_| now < next_arrival) {
            let bundle = sequence[first];
            let slice = left[bundle].min(next_arrival - now);
            midpoints[bundle] += (now + slice / 2.0) * slice / bundles[bundle].time;
            left[bundle] -= slice;
            if left[bundle] > 0.0 {
                break;
            }
            now += slice;
            waiting.pop();
        }
    }
    midpoints
}
