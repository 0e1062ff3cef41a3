//! The `schedule` and `simulate` commands. All of the crate's input and output is here.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum, value_parser};

use crate::algorithm::DEFAULT_NODES;
use crate::experiments::{Experiment, Settings};
use crate::{Algorithm, Bound, Instance, Method, Options, gantt, online, solve};

/// Schedule an instance, and print the schedule as JSON
#[derive(Args, Debug)]
pub struct Schedule {
    /// The instance, as JSON
    instance: PathBuf,
    /// How to order the tasks
    #[arg(long, value_enum, default_value_t)]
    algorithm: Algorithm,
    /// The LP whose value is reported as lower_bound
    #[arg(long, value_enum, default_value_t = Bound::Tight)]
    bound: Bound,
    /// Report no lower bound, which spares fifo and primal-dual the LP
    #[arg(long, conflicts_with = "bound")]
    no_bound: bool,
    /// How to solve the LP
    #[arg(long, value_enum, default_value_t = Lp::Rows)]
    lp: Lp,
    /// Stop `--lp columns` within 1 + EPSILON of the LP's value [default: 0]
    #[arg(long, value_parser = parse_epsilon, allow_negative_numbers = true)]
    epsilon: Option<f64>,
    /// Learn of each job only at its release, and plan again whenever one arrives or ends
    #[arg(long)]
    online: bool,
    /// The seed of search
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The budget of search [default: by the instance's size, about a second's worth]
    #[arg(long)]
    moves: Option<u64>,
    /// The budget of exact
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    /// Also draw the schedule as an SVG Gantt chart
    #[arg(long, value_name = "FILE")]
    gantt: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Lp {
    /// One variable a job, adding inequalities as they are violated
    Rows,
    /// The paper's column generation, which is slower
    Columns,
}

impl Schedule {
    pub fn run(self) -> Result<()> {
        self.run_to(&mut io::stdout().lock())
    }

    /// As [`Self::run`], with `output` in place of standard output.
    pub fn run_to(self, output: &mut dyn Write) -> Result<()> {
        let method = match (self.lp, self.epsilon) {
            (Lp::Rows, None) => Method::Rows,
            (Lp::Rows, Some(_)) => bail!("--epsilon needs --lp columns"),
            (Lp::Columns, epsilon) => Method::Columns { epsilon: epsilon.unwrap_or(0.0) },
        };
        let bound = (!self.no_bound).then_some(self.bound);
        let options = Options { bound, method, seed: self.seed, moves: self.moves, nodes: self.nodes };

        let path = self.instance.display();
        let text = fs::read_to_string(&self.instance).with_context(|| format!("cannot read {path}"))?;
        let instance = Instance::from_json(&text).with_context(|| format!("{path} is not a valid instance"))?;
        let schedule = if self.online { online } else { solve }(&instance, self.algorithm, &options)?;

        if schedule.proven == Some(false) {
            let nodes = self.nodes;
            writeln!(
                io::stderr(),
                "warning: no proof within {nodes} nodes (--nodes); this is the best schedule found"
            )?;
        }
        if let Some(chart) = &self.gantt {
            let title = format!("{}: weighted completion time {:.1}", schedule.algorithm, schedule.objective);
            write_file(chart, &gantt::svg(&title, "time", &gantt::bars(&instance, &schedule)))?;
        }
        writeln!(output, "{}", serde_json::to_string(&schedule)?)?;
        Ok(output.flush()?)
    }
}

fn parse_epsilon(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|epsilon: &f64| epsilon.is_finite() && *epsilon >= 0.0)
        .ok_or("expected a number, 0 or more")
}

/// Rerun the scheduling paper's experiments, and print a table for each
#[derive(Args, Debug)]
pub struct Simulate {
    /// The experiments to run [default: all]
    #[arg(value_enum)]
    experiments: Vec<Experiment>,
    /// Picks the instances. The same seed gives the same figures
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The instances behind each figure; the paper has 20, and 10 for the thresholds
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u32).range(1..))]
    trials: u32,
    /// The budget of search, for each instance
    #[arg(long, default_value_t = 2_000)]
    moves: u64,
    /// The budget of exact, for each instance
    #[arg(long, default_value_t = 50_000)]
    nodes: u64,
    /// Also write each table to this folder, as CSV and as an SVG plot
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Simulate {
    pub fn run(self) -> Result<()> {
        self.run_to(&mut io::stdout().lock())
    }

    /// As [`Self::run`], with `output` in place of standard output.
    pub fn run_to(self, output: &mut dyn Write) -> Result<()> {
        let options = Options { seed: self.seed, moves: Some(self.moves), nodes: self.nodes, ..Options::default() };
        let settings = Settings { trials: self.trials, options };
        if let Some(folder) = &self.out {
            fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let experiments = if self.experiments.is_empty() { Experiment::value_variants() } else { &self.experiments };
        for experiment in experiments {
            let table = experiment.run(&settings)?;
            if let (Some(folder), Some(name)) = (&self.out, experiment.to_possible_value()) {
                let path = folder.join(name.get_name());
                write_file(&path.with_extension("csv"), &table.csv())?;
                write_file(&path.with_extension("svg"), &table.plot())?;
            }
            writeln!(output, "{table}")?;
            output.flush()?;
        }
        Ok(())
    }
}

fn write_file(path: &Path, content: &str) -> Result<()> {
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}
