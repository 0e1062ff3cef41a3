//! `boa-fuse study`

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use boa_fuse_engine::Format;
use clap::Args;

use super::Usage;
use super::options::Running;
use crate::console::Console;
use crate::plural::count;
use crate::report;
use crate::study::{self, Inputs, Origin, Pass, Record, Runner};

const EXAMPLES: &str = "\
Examples:
  boa-fuse study                     Run what has changed in the study of ./study.toml
  boa-fuse study --watch             The same, after every save
  boa-fuse study --verify            Run all of it again on the recorded commits, and compare
  boa-fuse study paper/ --data java=clones/ --metadata java=projects.json      Run a study-template folder";

/// Run a whole study, and again only what has changed
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Study {
    /// A study.toml, a study-template's study-config.json, or a folder with one of them
    #[arg(value_name = "FILE", default_value = ".")]
    file: PathBuf,
    /// What stands for one of the study's datasets (repeatable)
    #[arg(long, value_name = "NAME=PATH", value_parser = named_path)]
    data: Vec<(String, PathBuf)>,
    /// GitHub's JSON for the repositories of one dataset (repeatable)
    #[arg(long, value_name = "NAME=FILE", value_parser = named_path)]
    metadata: Vec<(String, PathBuf)>,
    /// The folder of the results, instead of the study's own
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The form of the results, instead of the study's own
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write one page with all results, kept or new, and the schedule
    #[arg(long, value_name = "FILE.html", value_parser = report::html_file)]
    report: Option<PathBuf>,
    /// Stay, and run again whenever one of the study's files is saved
    #[arg(long, conflicts_with_all = ["fresh", "verify"])]
    watch: bool,
    /// Run every program, even if its result is kept
    #[arg(long)]
    fresh: bool,
    /// Use the projects, the commits, the seed and the time of the record
    #[arg(long, group = "replay", conflicts_with_all = ["seed", "now", "project", "sample"], help_heading = "Replication")]
    pinned: bool,
    /// Run everything as --pinned --fresh would, and compare with the record; nothing is written without --out
    #[arg(long, group = "replay", conflicts_with_all = ["seed", "now", "project", "sample", "format"], help_heading = "Replication")]
    verify: bool,
    /// The record to go by [default: study-record.json in the study's own folder of results]
    #[arg(long, value_name = "FILE", requires = "replay", help_heading = "Replication")]
    record: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Study {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut runner = Runner::new(self.fresh || self.verify);
        // One time serves all passes, so that a save does not rerun every program that reads it.
        let start = self.running.driver(console)?.options.settings.now;
        loop {
            let mut inputs = Inputs::default();
            match self.pass(&mut runner, &mut inputs, start, console) {
                Ok(pass) if pass.was_repaired => {
                    console.take_failure();
                    console.line("the cache's copy of the data was damaged; making it again");
                    continue;
                }
                Ok(_) => {}
                Err(error) if error.is::<Usage>() && !self.watch => return Err(error),
                Err(error) => study::tell(console, &error),
            }
            if !self.watch {
                return Ok(());
            }
            console.status("waiting for a change; Ctrl-C ends");
            inputs.wait_for_change();
        }
    }

    fn pass(&self, runner: &mut Runner, inputs: &mut Inputs, start: i64, console: &Console) -> Result<Pass> {
        let (began, mut driver) = (Instant::now(), self.running.driver(console)?);
        let mut study = study::Study::load(&self.file, inputs)?;
        self.replace_data(&mut study)?;
        study.datasets.values().flat_map(|origin| &origin.selection.metadata).for_each(|file| inputs.note(file));
        driver.options.settings.now = self.running.now.or(study.now).unwrap_or(start);
        if self.pinned || self.verify {
            let record = Record::read(&self.record.clone().unwrap_or_else(|| study.record_path()))?;
            driver.options.settings.seed = record.seed;
            driver.options.settings.now = record.now.unwrap_or(driver.options.settings.now);
            driver.options.skip_failed_projects |= record.skip_failed_projects;
            study.format = if self.verify { record.format } else { study.format };
            runner.pinned = Some(record);
        }
        study.format = self.format.unwrap_or(study.format);
        if study.is_template && study.format != Format::Text {
            bail!(Usage(
                "a study-template's own configuration says which tables it has; leave out --format".to_owned()
            ));
        }
        let scratch = self.verify.then(|| driver.cache.scratch()).transpose()?;
        study.out = self.out.clone().or(scratch.as_ref().map(|it| it.path().join("results"))).unwrap_or(study.out);

        let pass = runner.run(&study, inputs, self.report.as_deref(), &mut driver)?;
        match runner.pinned.as_ref().filter(|_| self.verify) {
            Some(record) => record.verify(&pass.record, console),
            None => {
                runner.record(&study, inputs, pass.record.clone())?;
                summarize(&study, &pass, began, console);
            }
        }
        self.report.iter().try_for_each(|file| pass.report(&study).write(file))?;
        Ok(pass)
    }

    fn replace_data(&self, study: &mut study::Study) -> Result<()> {
        for (name, _) in &self.data {
            origin(study, name)?.sources.clear();
        }
        for (name, path) in &self.data {
            origin(study, name)?.sources.push(path.into());
        }
        for (name, file) in &self.metadata {
            origin(study, name)?.selection.metadata = Some(file.clone());
        }
        Ok(())
    }
}

fn origin<'s>(study: &'s mut study::Study, name: &str) -> Result<&'s mut Origin> {
    let known = study.datasets.keys().cloned().collect::<Vec<_>>().join(", ");
    study
        .datasets
        .get_mut(name)
        .ok_or_else(|| Usage(format!("the study has no dataset `{name}`; it has {known}")).into())
}

fn summarize(study: &study::Study, pass: &Pass, began: Instant, console: &Console) {
    let jobs = pass.outcome.as_ref().map(|outcome| format!(" as {}", count(outcome.plan.jobs.len(), "job")));
    let failed = if pass.failed > 0 { format!("{} failed, and ", pass.failed) } else { String::new() };
    console.status(format_args!(
        "ran {}{} and kept {} in {:.2} s; {failed}the results are in {}",
        count(pass.ran.len(), "program"),
        jobs.unwrap_or_default(),
        pass.kept.len(),
        began.elapsed().as_secs_f64(),
        study.out.display()
    ));
}

fn named_path(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("write the dataset's name, `=` and a path")?;
    // A shell leaves a `~` after the `=` as it is.
    let at_home = path.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    Ok((name.to_owned(), at_home.unwrap_or_else(|| path.into())))
}
