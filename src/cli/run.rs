//! `boa-fuse PROGRAM...`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boa_fuse_engine::{Destination, Format};
use clap::Args;

use super::Usage;
use super::options::{Programs, Running, protect_inputs};
use super::spark::Placement;
use crate::console::Console;
use crate::driver::{self, Compiled, Driver};
use crate::plural::count;
use crate::report::{self, Report};

#[derive(Args)]
pub struct Run {
    /// Write DIR/NAME.txt for each program, instead of standard output
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The form of the results; a table is DIR/NAME/OUTPUT.csv and the like
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write one page with the results, charts and schedule
    #[arg(long, value_name = "FILE.html", value_parser = report::html_file)]
    report: Option<PathBuf>,
    /// Write the planned and actual times of the tasks, for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the task graph, for `boa-fuse schedule`
    #[arg(long, value_name = "FILE")]
    task_graph: Option<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    placement: Placement,
}

impl Run {
    pub fn run(self, console: &Console) -> Result<()> {
        let (entries, mut driver) = (self.programs.entries(console)?, self.running.driver(console)?);
        let has_data = entries.iter().all(|entry| entry.data.is_some());
        if !has_data && (self.out.is_some() || self.report.is_some()) {
            let option = if self.out.is_some() { "--out" } else { "--report" };
            bail!(Usage(format!("{option} needs --data, since nothing runs without it")));
        }
        let files = [&self.trace, &self.task_graph, &self.placement.spark_log];
        protect_inputs(files.into_iter().flatten(), entries.iter().flat_map(driver::inputs))?;
        let cluster = self.placement.cluster()?;
        if cluster.is_some() && self.trace.is_some() {
            bail!(Usage("--trace is for local runs; Spark's own web page shows its tasks".to_owned()));
        }
        if cluster.is_some() && self.report.is_some() {
            bail!(Usage("--report is for local runs".to_owned()));
        }
        driver.options.destination = self.out.clone().map_or(Destination::StandardOutput, Destination::Folder);
        driver.options.format = self.format;
        if let Some(path) = &self.report {
            report::protect_inputs(path, &entries)?;
            driver.options.sample_rows = report::SAMPLE_ROWS;
        }
        let programs = driver.compile(entries.clone());
        let report = |outcome| {
            self.report.iter().try_for_each(|path| Report::new("Report", &entries, &programs, outcome).write(path))
        };
        if programs.is_empty() {
            return report(None);
        }
        if !has_data {
            return build(&driver, &programs);
        }
        let outcome = cluster.map_or_else(|| driver.run(&programs), |cluster| cluster.run(&driver, &programs));
        if let (Err(_), Some(path)) = (&outcome, &self.report) {
            console.warning(format_args!("the run did not finish, so {} was not written", path.display()));
        }
        let outcome = outcome?;
        report(Some(&outcome))?;
        if let Some(path) = &self.trace {
            write(path, serde_json::to_string(&outcome.report.trace())?)?;
        }
        if let Some(path) = &self.task_graph {
            write(path, serde_json::to_string_pretty(&outcome.plan.instance)?)?;
        }
        if let Some(out) = &self.out {
            let done = outcome.report.programs.iter().filter(|program| program.result.is_ok()).count();
            let failed =
                Some(entries.len() - done).filter(|failed| *failed > 0).map(|failed| format!(", and {failed} failed"));
            let (done, jobs) = (count(done, "program"), count(outcome.plan.jobs.len(), "job"));
            let (seconds, failed, out) = (outcome.report.seconds, failed.unwrap_or_default(), out.display());
            console.status(format_args!("ran {done} as {jobs} in {seconds:.2} s{failed}; the results are in {out}"));
        }
        Ok(())
    }
}

fn build(driver: &Driver<'_>, programs: &[Compiled]) -> Result<()> {
    let library = driver.build(programs)?;
    for group in driver::fusion_groups(programs, &(0..programs.len()).collect::<Vec<_>>()) {
        let names: Vec<_> = group.iter().map(|position| programs[*position].entry.name.as_str()).collect();
        super::print(format_args!("{}: {}", if names.len() > 1 { "fused" } else { "alone" }, names.join(", ")))?;
    }
    super::print(format_args!("job: {}", library.display()))
}

fn write(path: &Path, text: String) -> Result<()> {
    std::fs::write(path, text + "\n").with_context(|| format!("cannot write {}", path.display()))
}
