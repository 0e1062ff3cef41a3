//! The algorithms, each as a policy for the one dispatcher.

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::deadline::Deadline;
use crate::dispatch::{Policy, dispatch};
use crate::graph::Graph;
use crate::lp::{self, Bound, Method};
use crate::partition::partition;
use crate::search::search;
use crate::{Instance, Schedule, exact, order};

pub(crate) const DEFAULT_NODES: u64 = 2_000_000;

/// MARES is D-MASHERS without transfers, and H-MARES is H-MASHERS, so each takes either kind of instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    /// Tasks in LP order, each held back until its LP time; within 8x of the LP on two phases
    Mares,
    /// Tasks in LP order, none held back
    HMares,
    /// As mares, with transfers let through group by group; within 58x of the LP
    Mashers,
    /// As mashers, without the groups
    DMashers,
    /// As d-mashers, with no task held back
    #[default]
    HMashers,
    /// Jobs in order of release
    Fifo,
    /// Jobs by weight for their load on the bottleneck; needs no LP
    PrimalDual,
    /// The best of the others, improved by local search
    Search,
    /// The optimum of a small two-phase instance
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The LP whose value is reported. Schedules always come from the tight one.
    pub bound: Option<Bound>,
    pub method: Method,
    /// Seeds [`Algorithm::Search`].
    pub seed: u64,
    /// The budget of [`Algorithm::Search`]. By default it shrinks as instances grow, to take about a second at the paper's sizes.
    pub moves: Option<u64>,
    /// The budget of [`Algorithm::Exact`].
    pub nodes: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { bound: Some(Bound::Tight), method: Method::Rows, seed: 0, moves: None, nodes: DEFAULT_NODES }
    }
}

impl Options {
    /// The bound to report, given the `tight` one if that is already known.
    pub(crate) fn lower_bound(&self, graph: &Graph, tight: Option<f64>) -> Result<Option<f64>> {
        Ok(match (self.bound, tight) {
            (None, _) => None,
            (Some(Bound::Tight), Some(_)) => tight,
            (Some(bound), _) => Some(lp::solve(graph, bound, self.method, Deadline::NEVER)?.lower_bound),
        })
    }
}

/// Runs `algorithm` to its end. The same arguments give the same schedule.
pub fn solve(instance: &Instance, algorithm: Algorithm, options: &Options) -> Result<Schedule> {
    instance.validate()?;
    let graph = Graph::new(instance);
    let Outcome { starts, tight_bound, proven } = algorithm.run(&graph, options, Deadline::NEVER)?;
    let lower_bound = options.lower_bound(&graph, tight_bound)?;
    Ok(Schedule { lower_bound, proven, ..Schedule::assemble(algorithm, instance, &graph, &starts, &|_| None) })
}

pub(crate) struct Outcome {
    pub starts: Vec<f64>,
    /// The tight LP's value, if the algorithm had to solve it.
    pub tight_bound: Option<f64>,
    pub proven: Option<bool>,
}

impl Algorithm {
    /// Fails if the deadline passes before there is a schedule. One that passes later only ends the improving.
    pub(crate) fn run(self, graph: &Graph, options: &Options, deadline: Deadline) -> Result<Outcome> {
        if self == Self::Exact {
            exact::check_fit(graph)?;
        }
        if matches!(self, Self::Fifo | Self::PrimalDual) {
            return Ok(Outcome { starts: self.dispatch(graph, &[]), tight_bound: None, proven: None });
        }
        let relaxation = lp::solve(graph, Bound::Tight, options.method, deadline)?;
        let lp_times = relaxation.task_times(graph);
        let mut starts = self.dispatch(graph, &lp_times);
        if matches!(self, Self::Search | Self::Exact) {
            starts = search(graph, starts, &lp_times, options, deadline);
        }
        let proven =
            (self == Self::Exact).then(|| exact::branch_and_bound(graph, &mut starts, options.nodes, deadline));
        Ok(Outcome { starts, tight_bound: Some(relaxation.lower_bound), proven })
    }

    /// Dispatches by the algorithm's policy. The two that improve on a schedule start from that of H-MASHERS.
    pub(crate) fn dispatch(self, graph: &Graph, lp_times: &[f64]) -> Vec<f64> {
        let order = match self {
            Self::Fifo => order::job_by_job(graph, &order::arrival(graph)),
            Self::PrimalDual => order::job_by_job(graph, &order::primal_dual(graph)),
            _ => order::ascending(lp_times),
        };
        let not_before = if matches!(self, Self::Mares | Self::DMashers | Self::Mashers) { lp_times } else { &[] };
        let groups = if self == Self::Mashers { partition(graph, &order, lp_times) } else { Vec::new() };
        dispatch(graph, &Policy { order: &order, not_before, groups: &groups })
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| formatter.pad(value.get_name()))
    }
}
