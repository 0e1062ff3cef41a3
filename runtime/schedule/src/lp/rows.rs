//! Solves the LP by adding each resource's most violated inequality until there is none.

use anyhow::{Result, ensure};
use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem, Variable};

use super::{Bundle, Delays, Model, OUT_OF_TIME, optimum};
use crate::deadline::Deadline;
use crate::graph::Graph;
use crate::order;

/// A violation below this is rounding. It is above the solver's own tolerance, so that no row is added twice.
const TOLERANCE: f64 = 1e-6;

/// How far from the solver's point towards a feasible one to look for violations, in turn. The solver's point swings
/// widely, and rows that cut off a point near the feasible set are the lasting ones: this halves their number.
const PULLS: [f64; 6] = [0.85, 0.85, 0.85, 0.7, 0.5, 0.0];

pub(super) fn solve(model: &Model, graph: &Graph, deadline: Deadline) -> Result<Delays> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let variables: Vec<Variable> =
        model.weights.iter().map(|&weight| problem.add_var(weight, (0.0, f64::INFINITY))).collect();
    let (rows, mut feasible) = warm_start(model, &order::primal_dual(graph));
    for row in rows {
        problem.add_constraint(row.terms(&variables), ComparisonOp::Ge, row.least);
    }
    if let Some(remaining) = deadline.remaining() {
        problem.set_time_limit(remaining);
    }
    let mut solution = optimum(problem.solve())?;
    'round: loop {
        let delays: Vec<f64> = variables.iter().map(|&variable| solution.var_value(variable)).collect();
        for pull in PULLS {
            let probe: Vec<f64> = feasible.iter().zip(&delays).map(|(to, from)| from + pull * (to - from)).collect();
            let mut rows: Vec<_> =
                model.resources.iter().filter_map(|bundles| most_violated(bundles, &probe)).collect();
            rows.sort_by(|(a, _), (b, _)| b.total_cmp(a));
            let mut added = false;
            for (_, row) in rows {
                // The rows before it have often mended it.
                if row.violation(|job| solution.var_value(variables[job])) > TOLERANCE {
                    ensure!(!deadline.has_passed(), OUT_OF_TIME);
                    let outcome = solution.add_constraint(row.terms(&variables), ComparisonOp::Ge, row.least);
                    solution = optimum(outcome.map(|(outcome, _)| outcome))?;
                    added = true;
                }
            }
            if added {
                continue 'round;
            }
            feasible = probe;
        }
        return Ok(Delays { delays, cost: solution.objective() });
    }
}

/// From a good order of jobs: a row for each prefix, on the busiest resource that its last job uses, and the delays
/// that come of running each resource in that order, which satisfy every row.
fn warm_start(model: &Model, jobs: &[usize]) -> (Vec<Row>, Vec<f64>) {
    let mut bundles_of = vec![Vec::new(); jobs.len()];
    for (resource, bundles) in model.resources.iter().enumerate() {
        bundles.iter().for_each(|bundle| bundles_of[bundle.job].push((resource, bundle)));
    }
    let mut prefixes = vec![(0.0_f64, Vec::new()); model.resources.len()];
    let (mut rows, mut delays) = (Vec::new(), vec![0.0_f64; jobs.len()]);
    for &job in jobs {
        for &(resource, bundle) in &bundles_of[job] {
            let (end, set) = &mut prefixes[resource];
            *end = end.max(bundle.head) + bundle.time;
            set.push(bundle);
            delays[job] = delays[job].max(*end - bundle.time / 2.0 - bundle.midpoint);
        }
        let used = bundles_of[job].iter().map(|&(resource, _)| &prefixes[resource]);
        rows.extend(used.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, set)| Row::new(set.clone())));
    }
    (rows, delays)
}

/// The most violated set is a prefix, in order of midpoint, of the bundles that have at least some head.
fn most_violated(bundles: &[Bundle], delays: &[f64]) -> Option<(f64, Row)> {
    let mut sorted: Vec<(f64, &Bundle)> =
        bundles.iter().map(|bundle| (bundle.midpoint + delays[bundle.job], bundle)).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut heads: Vec<f64> = bundles.iter().map(|bundle| bundle.head).collect();
    heads.sort_by(f64::total_cmp);
    heads.dedup();

    let from = |head: f64| sorted.iter().filter(move |(_, bundle)| bundle.head >= head);
    let (mut worst, mut worst_set) = (0.0, None);
    for head in heads {
        let (mut time, mut moment) = (0.0, 0.0);
        for (index, (midpoint, bundle)) in from(head).enumerate() {
            time += bundle.time;
            moment += bundle.time * (midpoint - head);
            let violation = time * time / 2.0 - moment;
            if violation > worst && violation > TOLERANCE * time {
                (worst, worst_set) = (violation, Some((head, index + 1)));
            }
        }
    }
    let (head, length) = worst_set?;
    Some((worst, Row::new(from(head).take(length).map(|&(_, bundle)| bundle).collect())))
}

/// A set's inequality over its total time: a weighted mean of delays is at least `least`.
struct Row {
    shares: Vec<(usize, f64)>,
    least: f64,
}

impl Row {
    fn new(mut set: Vec<&Bundle>) -> Self {
        set.sort_by_key(|bundle| bundle.job);
        let time: f64 = set.iter().map(|bundle| bundle.time).sum();
        let head = set.iter().map(|bundle| bundle.head).fold(f64::INFINITY, f64::min);
        let mean_midpoint: f64 = set.iter().map(|bundle| (bundle.midpoint - head) * bundle.time / time).sum();
        let share = |job: &[&Bundle]| (job[0].job, job.iter().map(|bundle| bundle.time / time).sum());
        Self { shares: set.chunk_by(|a, b| a.job == b.job).map(share).collect(), least: time / 2.0 - mean_midpoint }
    }

    fn violation(&self, delay: impl Fn(usize) -> f64) -> f64 {
        self.least - self.shares.iter().map(|&(job, share)| share * delay(job)).sum::<f64>()
    }

    fn terms(&self, variables: &[Variable]) -> LinearExpr {
        self.shares.iter().map(|&(job, share)| (variables[job], share)).collect()
    }
}
