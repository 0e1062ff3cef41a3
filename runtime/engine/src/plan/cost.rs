//! How long tasks take: a rate for each thing that the dataset counts, corrected by what earlier runs measured.

use std::iter::Sum;
use std::ops::Add;

use boa_fuse_dataset::{Needs, NodeCounts, ProjectBrief};
use serde::{Deserialize, Serialize};

use super::{Program, Shape, Timings};
use crate::Aggregator;
use crate::combine::Keep;

// Seconds, from one core of a small server.
pub const TASK: f64 = 100e-6;
const LOAD_NODE: f64 = 40e-9;
const SCAN_NODE: f64 = 2e-9;
const PROJECT: f64 = 1e-6;
const HISTORY_CLAUSE: f64 = 15e-9;
const LOG_BYTE: f64 = 1e-9;
const DECLARATION_CLAUSE: f64 = 0.15e-9;
const BODY_CLAUSE: f64 = 0.5e-9;
const GRAPH_NODE: f64 = 100e-9;
const REDUCE: f64 = 120e-6;
const REDUCE_BYTE: f64 = 10e-9;
const TRANSFER_BYTE: f64 = 0.1e-9;

/// What some projects hold: the history without and with revisions, and the trees of each [`Level`](boa_fuse_dataset::Level).
#[derive(Clone, Copy, Default)]
pub struct Size {
    projects: u64,
    log_bytes: u64,
    history: [NodeCounts; 2],
    trees: [NodeCounts; 3],
}

/// A program's costs on the projects that it runs on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Estimate {
    /// What its timings are remembered under.
    pub key: String,
    /// What its rates are multiplied by.
    pub correction: f64,
    pub reduce: f64,
    /// Its own part of the map tasks.
    pub own: f64,
    bytes: f64,
    needs: Needs,
    shape: Shape,
}

/// The rates of some programs that share their map tasks.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub needs: Needs,
    programs: f64,
    corrections: f64,
    logs: f64,
    history: [f64; 2],
    trees: [f64; 3],
}

impl Estimate {
    pub fn new(program: &Program, size: Size, timings: &Timings) -> Estimate {
        // Fixed costs rule on small data, so what was measured there says little about large data.
        let magnitude = (size.history[1].logical + size.trees[2].logical).max(1).ilog(4);
        let key = format!("{}-{magnitude}", program.digest);
        let Program { needs, shape, .. } = *program;
        let mut estimate = Estimate { key, correction: 1.0, reduce: 0.0, own: 0.0, bytes: 0.0, needs, shape };
        let known = timings.get(&estimate.key);
        estimate.correction = known.map_or(1.0, |known| known.correction);
        estimate.own = Rates::default().with(&estimate).own(size);
        let lists = program.outputs.iter().filter_map(|output| Aggregator::named(&output.aggregator));
        let lists = lists.filter(|aggregator| aggregator.keep == Keep::All).count();
        let guess = 32.0 * program.outputs.len() as f64 + lists as f64 * estimate.own / (6.0 * REDUCE_BYTE);
        estimate.bytes = known.map_or(guess, |known| known.bytes as f64);
        estimate.reduce = known.map_or(REDUCE + guess * REDUCE_BYTE, |known| known.reduce);
        estimate
    }

    /// The time to hand all its partial results to another worker.
    pub fn transfer(&self) -> f64 {
        self.bytes * TRANSFER_BYTE
    }
}

impl Rates {
    pub fn of<'a>(estimates: impl IntoIterator<Item = &'a Estimate>) -> Rates {
        estimates.into_iter().fold(Rates::default(), Rates::with)
    }

    pub fn with(mut self, estimate: &Estimate) -> Rates {
        let Estimate { needs, shape, correction, .. } = *estimate;
        let tree = DECLARATION_CLAUSE * f64::from(shape.declaration_clauses.max(1))
            + BODY_CLAUSE * f64::from(shape.body_clauses)
            + GRAPH_NODE * f64::from(shape.uses_graphs);
        self.needs = self.needs.union(needs);
        self.programs += 1.0;
        self.corrections += correction;
        self.history[usize::from(needs.revisions)] +=
            correction * HISTORY_CLAUSE * f64::from(shape.history_clauses.max(1));
        self.logs += correction * LOG_BYTE * f64::from(shape.reads_logs);
        self.trees[needs.trees as usize] += correction * tree;
        self
    }

    pub fn map(&self, size: Size) -> f64 {
        self.load(size) + self.work(size)
    }

    pub fn load(&self, size: Size) -> f64 {
        LOAD_NODE * size.read(self.needs).distinct as f64
    }

    /// The scan that they share, and their own parts.
    pub fn work(&self, size: Size) -> f64 {
        SCAN_NODE * size.read(self.needs).logical as f64 * self.corrections / self.programs.max(1.0) + self.own(size)
    }

    fn own(&self, size: Size) -> f64 {
        let levels = self.history.iter().zip(size.history).chain(self.trees.iter().zip(size.trees));
        let nodes: f64 = levels.map(|(rate, nodes)| rate * nodes.logical as f64).sum();
        PROJECT * self.corrections * size.projects as f64 + self.logs * size.log_bytes as f64 + nodes
    }
}

impl Size {
    pub fn of(project: &ProjectBrief) -> Size {
        let ([history, head_trees, all_trees], outline) = (project.nodes(), project.head_files().saturating_add(2));
        let outline = NodeCounts { distinct: outline, logical: outline };
        Size {
            projects: 1,
            log_bytes: project.log_bytes(),
            history: [outline, history],
            trees: [NodeCounts::default(), head_trees, all_trees],
        }
    }

    fn read(self, needs: Needs) -> NodeCounts {
        add(self.history[usize::from(needs.revisions)], self.trees[needs.trees as usize])
    }
}

fn add(left: NodeCounts, right: NodeCounts) -> NodeCounts {
    NodeCounts {
        distinct: left.distinct.saturating_add(right.distinct),
        // Shared subtrees can make a walk longer than any sum should have to hold.
        logical: left.logical.saturating_add(right.logical).min(1 << 52),
    }
}

impl Add for Size {
    type Output = Size;

    fn add(self, other: Size) -> Size {
        Size {
            projects: self.projects + other.projects,
            log_bytes: self.log_bytes.saturating_add(other.log_bytes),
            history: std::array::from_fn(|level| add(self.history[level], other.history[level])),
            trees: std::array::from_fn(|level| add(self.trees[level], other.trees[level])),
        }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Size>>(sizes: I) -> Size {
        sizes.fold(Size::default(), Add::add)
    }
}
