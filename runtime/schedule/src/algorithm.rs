//! The algorithms, each as a policy for the one dispatcher.

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::deadline::Deadline;
use crate::dispatch::{Policy, dispatch};
use crate::graph::Graph;
use crate::lp::{self, Bound, Method, Relaxation};
use crate::partition::partition;
use crate::{Instance, Schedule, order};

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
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The LP whose value is reported. Schedules always come from the tight one.
    pub bound: Option<Bound>,
    pub method: Method,
}

impl Default for Options {
    fn default() -> Self {
        Self { bound: Some(Bound::Tight), method: Method::Rows }
    }
}

/// Runs `algorithm` to its end. The same arguments give the same schedule.
pub fn solve(instance: &Instance, algorithm: Algorithm, options: &Options) -> Result<Schedule> {
    instance.validate()?;
    let graph = Graph::new(instance);
    let Outcome { starts, tight_bound } = algorithm.run(&graph, options, Deadline::NEVER)?;
    let lower_bound = match (options.bound, tight_bound) {
        (None, _) => None,
        (Some(Bound::Tight), Some(known)) => Some(known),
        (Some(bound), _) => Some(lp::solve(&graph, bound, options.method, Deadline::NEVER)?.lower_bound),
    };
    Ok(Schedule { lower_bound, ..Schedule::assemble(algorithm, instance, &graph, &starts, &|_| None) })
}

pub(crate) struct Outcome {
    pub starts: Vec<f64>,
    /// The tight LP's value, if the algorithm had to solve it.
    pub tight_bound: Option<f64>,
}

impl Algorithm {
    pub(crate) fn run(self, graph: &Graph, options: &Options, deadline: Deadline) -> Result<Outcome> {
        let relaxation = match self {
            Self::Fifo | Self::PrimalDual => Relaxation::default(),
            _ => lp::solve(graph, Bound::Tight, options.method, deadline)?,
        };
        let tight_bound = (!relaxation.completions.is_empty()).then_some(relaxation.lower_bound);
        Ok(Outcome { starts: dispatch(graph, &self.policy(graph, &relaxation)), tight_bound })
    }

    fn policy(self, graph: &Graph, relaxation: &Relaxation) -> Policy {
        let by_job = |jobs: Vec<usize>| Policy { order: order::job_by_job(graph, &jobs), ..Policy::default() };
        match self {
            Self::Fifo => by_job(order::arrival(graph)),
            Self::PrimalDual => by_job(order::primal_dual(graph)),
            Self::HMares | Self::HMashers => {
                Policy { order: order::ascending(&relaxation.task_times(graph)), ..Policy::default() }
            }
            Self::Mares | Self::DMashers | Self::Mashers => {
                let not_before = relaxation.task_times(graph);
                let order = order::ascending(&not_before);
                let groups = if self == Self::Mashers { partition(graph, &order, &not_before) } else { Vec::new() };
                Policy { order, not_before, groups }
            }
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| formatter.pad(value.get_name()))
    }
}
