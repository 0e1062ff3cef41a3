//! `boa-fuse compare`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_engine::Destination;
use clap::Args;

use super::Usage;
use super::options::{Programs, Running, arguments_of};
use crate::cache::{self, Cache};
use crate::console::Console;
use crate::driver::{Compiled, Driver};
use crate::interrupt;
use crate::report::{self, Alone, Comparison, Report, Times};

const TITLE: &str = "Fused and one by one";

/// Run programs one by one and fused, verify that the outputs are equal, and print the times
#[derive(Args)]
#[command(after_help = "Example:\n  boa-fuse compare queries/ --data clones/")]
pub struct Compare {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write one page with the results, charts and times
    #[arg(long, value_name = "FILE.html", value_parser = report::html_file)]
    report: Option<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    running: Running,
}

impl Compare {
    pub fn run(self, console: &Console) -> Result<()> {
        let (entries, mut driver) = (self.programs.entries(console)?, self.running.driver(console)?);
        if entries.iter().any(|entry| entry.data.is_none()) {
            bail!(Usage("`compare` needs --data".to_owned()));
        }
        if let Some(path) = &self.report {
            report::protect_inputs(path, &entries)?;
            driver.options.sample_rows = report::SAMPLE_ROWS;
        }
        let (programs, scratch) = (driver.compile(entries.clone()), driver.cache.scratch()?);
        if programs.is_empty() {
            return self.report.iter().try_for_each(|path| Report::new(TITLE, &entries, &[], None).write(path));
        }
        // A first run, not timed, converts the data, builds the job library and shows what fails.
        driver.job_cache = Some(Cache::at(&scratch.path().join("first"))?);
        driver.options.destination = Destination::Folder(scratch.path().join("first/results"));
        let outcome = driver.run(&programs)?;
        let mut trials = Vec::new();
        for (job, member) in
            outcome.plan.jobs.iter().flat_map(|job| job.programs.iter().map(move |member| (job, member)))
        {
            trials.push(Trial::new(member.id as usize, &programs[member.id as usize], &job.dataset, scratch.path())?);
        }
        trials.sort_by_key(|trial| trial.position);
        ensure!(!trials.is_empty(), "no program has data to run on");
        let comparison = compare(&driver, &trials, scratch.path())?;
        for program in comparison.programs.iter().filter(|program| !program.equal) {
            console.error(format_args!(
                "`{}` gives different results fused and alone, which is a bug in boa-fuse",
                program.name
            ));
        }
        if let Some(path) = &self.report {
            let report = Report::new(TITLE, &entries, &programs, Some(&outcome));
            Report { comparison: Some(comparison.clone()), ..report }.write(path)?;
        }
        super::print(if self.json { serde_json::to_string_pretty(&comparison)? } else { comparison.to_string() })
    }
}

/// A program as the timed processes get it: in a file named by its position, with its converted data.
struct Trial<'a> {
    position: usize,
    program: &'a Compiled,
    file: PathBuf,
    dataset: &'a Path,
}

impl<'a> Trial<'a> {
    fn new(position: usize, program: &'a Compiled, dataset: &'a Path, folder: &Path) -> Result<Self> {
        let file = folder.join(format!("{position}.boa"));
        std::fs::write(&file, &program.entry.source.text)?;
        Ok(Trial { position, program, file, dataset })
    }

    fn result(&self, folder: &Path) -> Option<String> {
        cache::digest(&folder.join(format!("results/{}.txt", self.position))).ok()
    }
}

fn compare(driver: &Driver<'_>, trials: &[Trial<'_>], scratch: &Path) -> Result<Comparison> {
    let (bar, together, apart) = (driver.console.bar("comparing"), scratch.join("fused"), scratch.join("alone"));
    let fused = time(driver, trials, &together)?;
    let mut programs = Vec::new();
    for trial in trials {
        let times = time(driver, std::slice::from_ref(trial), &apart)?;
        let result = trial.result(&apart);
        programs.push(Alone {
            name: trial.program.entry.name.clone(),
            times,
            equal: result == trial.result(&together),
            failed: result.is_none(),
        });
        // Twin programs must not share a build.
        std::fs::remove_dir_all(&apart)?;
        bar.set(programs.len() as f64 / trials.len() as f64);
    }
    Ok(Comparison::new(programs, fused))
}

/// Builds the programs in one process, with no job cached, and runs them in another.
fn time(driver: &Driver<'_>, trials: &[Trial<'_>], folder: &Path) -> Result<Times> {
    let process = |arguments: Vec<OsString>| -> Result<_> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(arguments).args(arguments_of(driver)).arg("--quiet").arg("--job-cache").arg(folder);
        let start = Instant::now();
        let output = interrupt::output(&mut command).context("cannot start boa-fuse")?;
        Ok((start.elapsed().as_secs_f64(), output))
    };
    let (building, built) = process(trials.iter().map(|trial| trial.file.clone().into()).collect())?;
    ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr).trim());
    let with_data =
        |trial: &Trial<'_>| [trial.file.as_os_str(), "@".as_ref(), trial.dataset.as_os_str()].into_iter().collect();
    let (running, ran) =
        process(trials.iter().map(with_data).chain(["--out".into(), folder.join("results").into()]).collect())?;
    ensure!(
        matches!(ran.status.code(), Some(0 | 1)),
        "a run ended with {}\n{}",
        ran.status,
        String::from_utf8_lossy(&ran.stderr).trim()
    );
    Ok(Times { building, running })
}
