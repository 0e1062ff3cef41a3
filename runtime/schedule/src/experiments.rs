//! The experiments of the paper's section V, with our algorithms added.

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;

use crate::Algorithm::{self, DMashers, Fifo, HMares, HMashers, Mares, Mashers, PrimalDual, Search};
use crate::deadline::Deadline;
use crate::exact::branch_and_bound;
use crate::graph::Graph;
use crate::table::{Column, Table};
use crate::{Bound, Instance, Method, Options, Workload, lower_bound, lp, online, solve};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Experiment {
    /// Figure 3a: what stopping column generation early costs on two phases
    ThresholdTwoPhase,
    /// Figure 3b: the same on three phases
    ThresholdThreePhase,
    /// Figure 4a: two phases against the optimum
    Optimum,
    /// Figure 4b: two phases at scale
    TwoPhase,
    /// Figure 5: three phases
    ThreePhase,
}

pub(crate) struct Settings {
    pub trials: u32,
    pub options: Options,
}

/// One trial's value for each column.
type Sample = Vec<(Column, f64)>;

impl Experiment {
    pub fn run(self, settings: &Settings) -> Result<Table> {
        let two_phase =
            |processors, jobs, maps, reduces| Workload { processors, jobs, maps, reduces, transfers: false };
        let three_phase = |jobs| Workload { processors: 30, jobs, maps: 8, reduces: 3, transfers: true };
        let epsilons = [0.0, 0.1, 0.2, 0.3, 0.5];
        let options = &settings.options;
        match self {
            Self::ThresholdTwoPhase => settings.tabulate(
                "Stopping threshold, two phases, 50 processors, 30 jobs: ratio to the LP's optimum",
                ("epsilon", &epsilons),
                |_| two_phase(50, 30, 20, 10),
                |instance, epsilon| threshold(instance, epsilon, [Mares, HMares]),
            ),
            Self::ThresholdThreePhase => settings.tabulate(
                "Stopping threshold, three phases, 30 processors, 20 jobs: ratio to the LP's optimum",
                ("epsilon", &epsilons),
                |_| three_phase(20),
                |instance, epsilon| threshold(instance, epsilon, [DMashers, HMashers]),
            ),
            Self::Optimum => settings.tabulate(
                "Two phases, 30 processors: ratio to the best schedule found by exact",
                ("jobs", &[5.0, 6.0, 8.0, 12.0, 16.0]),
                |jobs| two_phase(30, jobs as usize, 10, 3),
                |instance, _| against_optimum(instance, options),
            ),
            Self::TwoPhase => settings.tabulate(
                "Two phases, 100 processors: ratio to the LP",
                ("jobs", &[5.0, 10.0, 20.0, 35.0, 50.0]),
                |jobs| two_phase(100, jobs as usize, 30, 10),
                |instance, _| against_lp(instance, &[Mares, HMares], options),
            ),
            Self::ThreePhase => settings.tabulate(
                "Three phases, 30 processors: ratio to the tight LP",
                ("jobs", &[5.0, 10.0, 20.0, 30.0, 40.0]),
                |jobs| three_phase(jobs as usize),
                |instance, _| three_phase_against_lp(instance, options),
            ),
        }
    }
}

impl Settings {
    /// A row for each value of the parameter, of means over the trials. Every row draws the same seeds.
    fn tabulate(
        &self,
        title: &'static str,
        (parameter, values): (&'static str, &[f64]),
        workload: impl Fn(f64) -> Workload,
        measure: impl Fn(&Instance, f64) -> Result<Sample>,
    ) -> Result<Table> {
        let mut table = Table { title, parameter, columns: Vec::new(), rows: Vec::new() };
        for &value in values {
            let mut seeds = Rng::with_seed(self.options.seed);
            let mut means = Vec::new();
            for _ in 0..self.trials {
                let figures: Vec<f64>;
                (table.columns, figures) =
                    measure(&workload(value).generate(seeds.u64(..)), value)?.into_iter().unzip();
                means.resize(figures.len(), 0.0);
                means.iter_mut().zip(figures).for_each(|(mean, figure)| *mean += figure / f64::from(self.trials));
            }
            table.rows.push((value, means));
        }
        Ok(table)
    }
}

fn threshold(instance: &Instance, epsilon: f64, algorithms: [Algorithm; 2]) -> Result<Sample> {
    let graph = Graph::new(instance);
    let optimal = lp::solve(&graph, Bound::Tight, Method::Rows, Deadline::NEVER)?;
    let optimum = optimal.lower_bound;
    // With no threshold the columns reach the same optimum, only slowly.
    let stopped = if epsilon > 0.0 {
        lp::solve(&graph, Bound::Tight, Method::Columns { epsilon }, Deadline::NEVER)?
    } else {
        optimal
    };
    let lp_times = stopped.task_times(&graph);
    let mut sample = vec![(Column::ratio("bound"), stopped.lower_bound / optimum)];
    for algorithm in algorithms {
        sample.push((Column::ratio(algorithm), graph.objective(&algorithm.dispatch(&graph, &lp_times)) / optimum));
    }
    Ok(sample)
}

fn against_optimum(instance: &Instance, options: &Options) -> Result<Sample> {
    let graph = Graph::new(instance);
    let mut best = Search.run(&graph, options, Deadline::NEVER)?.starts;
    let searched = graph.objective(&best);
    let proven = branch_and_bound(&graph, &mut best, options.nodes, Deadline::NEVER);
    let best = graph.objective(&best);

    let mut sample = vec![(Column::ratio("lp"), lower_bound(instance, Bound::Tight, Method::Rows)? / best)];
    sample.extend(ratios(instance, &[Mares, HMares, Fifo], best, options)?);
    sample.extend([(Column::ratio(Search), searched / best), (Column::share("proven"), f64::from(proven))]);
    Ok(sample)
}

fn against_lp(instance: &Instance, of_the_paper: &[Algorithm], options: &Options) -> Result<Sample> {
    let bound = lower_bound(instance, Bound::Tight, Method::Rows)?;
    let mut sample = ratios(instance, &[of_the_paper, &[Fifo, PrimalDual, Search]].concat(), bound, options)?;
    let replanned = online(instance, HMashers, &Options { bound: None, ..*options })?;
    sample.push((Column::ratio("online"), replanned.objective / bound));
    Ok(sample)
}

fn three_phase_against_lp(instance: &Instance, options: &Options) -> Result<Sample> {
    let mut sample = against_lp(instance, &[DMashers, HMashers, Mashers], options)?;
    let holding_back_wins = sample[0].1 < sample[1].1;
    let bound = |bound| lower_bound(instance, bound, Method::Rows);
    sample.push((Column::ratio("paper's lp"), bound(Bound::Paper)? / bound(Bound::Tight)?));
    sample.push((Column::share("d beats h"), f64::from(holding_back_wins)));
    Ok(sample)
}

fn ratios(instance: &Instance, algorithms: &[Algorithm], base: f64, options: &Options) -> Result<Sample> {
    let options = Options { bound: None, ..*options };
    let ratio = |&algorithm| Ok((Column::ratio(algorithm), solve(instance, algorithm, &options)?.objective / base));
    algorithms.iter().map(ratio).collect()
}
