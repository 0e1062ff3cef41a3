//! The options that several commands share.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, bail};
use boa_fuse_engine::{Algorithm, Options};
use boa_fuse_ingest::Selection;
use boa_fuse_job::abi::Settings;
use bytesize::ByteSize;
use clap::Args;

use super::Usage;
use crate::cache::Cache;
use crate::console::Console;
use crate::driver::{self, Amount, Choice, Data, Driver, Entry, Sample};
use crate::fuse::{Rule, Rules};
use crate::source::Source;

/// Which programs, on which data.
#[derive(Args, Default)]
pub struct Programs {
    /// A .boa file or a folder of them; FILE@PATH gives it data of its own
    #[arg(value_name = "PROGRAM", required_unless_present = "text")]
    pub paths: Vec<PathBuf>,
    /// A program's text
    #[arg(short = 'e', value_name = "TEXT", allow_hyphen_values = true)]
    pub text: Vec<String>,
    /// A dataset (ours or Boa's), a git repository or URL, a folder of repositories, or a source folder
    #[arg(long, value_name = "PATH")]
    pub data: Vec<OsString>,
    /// How much it matters that a program ends early; the default is 1
    #[arg(long, value_name = "NAME=WEIGHT", value_parser = named_number, help_heading = "Running")]
    pub weight: Vec<(String, f64)>,
    /// How long after the start a program may begin
    #[arg(long, value_name = "NAME=SECONDS", value_parser = named_number, help_heading = "Running")]
    pub release: Vec<(String, f64)>,
    #[command(flatten, next_help_heading = "Reading repositories")]
    pub selection: Selection,
}

impl Programs {
    pub fn entries(&self, console: &Console) -> Result<Vec<Entry>> {
        let data = (!self.data.is_empty()).then(|| Data::new(self.data.iter().cloned(), &self.selection));
        let mut entries = driver::discover(&self.paths, data.as_ref(), &self.selection, console);
        for text in &self.text {
            let names = ["e".to_owned()].into_iter().chain((2..).map(|number| format!("e-{number}")));
            let name =
                names.into_iter().find(|name| entries.iter().all(|entry| entry.name != *name)).unwrap_or_default();
            let source = Arc::new(Source::new("-e", text));
            entries.push(Entry { name, source, path: None, data: data.clone(), weight: None, release: 0.0 });
        }
        for (name, weight) in &self.weight {
            named(&mut entries, name)?.weight = Some(*weight);
        }
        for (name, release) in &self.release {
            named(&mut entries, name)?.release = *release;
        }
        if let Some(entry) =
            entries.iter().find(|entry| entry.data.is_none()).filter(|_| entries.iter().any(|it| it.data.is_some()))
        {
            bail!(Usage(format!("`{}` has no data; give it some with --data or with @PATH", entry.name)));
        }
        Ok(entries)
    }
}

fn named<'e>(entries: &'e mut [Entry], name: &str) -> Result<&'e mut Entry> {
    let entry = entries.iter_mut().find(|entry| entry.name == name);
    entry.ok_or_else(|| Usage(format!("no program is named `{name}`; a program's name is its file's stem")).into())
}

fn named_number(text: &str) -> Result<(String, f64), String> {
    let (name, number) = text.rsplit_once('=').ok_or("write the program's name, `=` and a number")?;
    let Amount(number) = number.parse().unwrap_or(f64::NAN).try_into()?;
    Ok((name.to_owned(), number))
}

/// How programs run.
#[derive(Args, Clone)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Run only on the projects whose name or id matches (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub project: Vec<String>,
    /// Run only on this many projects, picked by --seed
    #[arg(long, value_name = "N")]
    pub sample: Option<NonZero<usize>>,
    /// The number of workers [default: the cores available]
    #[arg(long, value_name = "N")]
    pub workers: Option<NonZero<u16>>,
    /// What orders the tasks
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    pub scheduler: Algorithm,
    /// The seed of random numbers and of --sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// What now() gives, such as 2024-05-01T12:00:00Z [default: the start of the run]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub now: Option<i64>,
    /// Leave out all that a program emitted for a project on which it fails, and go on
    #[arg(long)]
    pub skip_failed_projects: bool,
    /// Turn an optimisation off; the results stay the same
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub no_rule: Vec<Rule>,
    /// Turn all optimisations off
    #[arg(long)]
    pub no_rules: bool,
    /// Keep jobs here, so that their builds can be timed
    #[arg(long, value_name = "DIR", hide = true)]
    pub job_cache: Option<PathBuf>,

    /// The memory of the run, beyond which results spill to disk
    #[arg(long, value_name = "SIZE", default_value_t = ByteSize(Options::default().memory), help_heading = "Limits")]
    pub memory: ByteSize,
    /// The memory that one program's variables may hold
    #[arg(long, value_name = "SIZE", default_value_t = ByteSize(Settings::default().max_bytes), help_heading = "Limits")]
    pub max_program_memory: ByteSize,
    /// What one program may emit for one project, after combining
    #[arg(long, value_name = "SIZE", default_value_t = ByteSize(Options::default().max_emitted_bytes), help_heading = "Limits")]
    pub max_emitted: ByteSize,
    /// Loop passes, calls and clauses of one program on one project
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_steps, help_heading = "Limits")]
    pub max_steps: u64,
    /// The CPU time of one program's long loops on one project
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_seconds, help_heading = "Limits")]
    pub max_seconds: u64,
    /// Nested calls and visits
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_depth, help_heading = "Limits")]
    pub max_depth: u64,
}

impl Running {
    pub fn driver<'a>(&self, console: &'a Console) -> Result<Driver<'a>> {
        let rules = Rules::without(if self.no_rules { Rule::all() } else { &self.no_rule });
        let settings = Settings {
            seed: self.seed,
            now: self.now.map_or_else(|| SystemTime::UNIX_EPOCH.elapsed().map(|since| since.as_micros() as i64), Ok)?,
            max_steps: self.max_steps,
            max_seconds: self.max_seconds,
            max_depth: self.max_depth,
            max_bytes: self.max_program_memory.0,
            share_scans: rules.has(Rule::ShareScans),
            skip_quiet_subtrees: rules.has(Rule::SkipQuietSubtrees),
        };
        let choice = Choice::new(&self.project, self.sample.map(|size| Sample { size, seed: self.seed }));
        let defaults = Options::default();
        let options = Options {
            settings,
            workers: self.workers.map_or(defaults.workers, |workers| workers.get().into()),
            memory: self.memory.0,
            max_emitted_bytes: self.max_emitted.0,
            scheduler: self.scheduler,
            skip_failed_projects: self.skip_failed_projects,
            projects: choice.clone().map(Choice::filter),
            ..defaults
        };
        let job_cache = self.job_cache.as_deref().map(Cache::at).transpose()?;
        Ok(Driver { console, cache: Cache::locate()?, job_cache, rules, options, choice })
    }
}

/// Refuses the files that options name for writing, if one is an input.
pub fn protect_inputs<'a>(
    files: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    match driver::find_input(files, inputs) {
        Some(file) => bail!(Usage(format!("{} is an input, and will not be replaced", file.display()))),
        None => Ok(()),
    }
}

/// A driver for a command that runs no program.
pub fn plain_driver(console: &Console, workers: Option<NonZero<u16>>) -> Result<Driver<'_>> {
    let mut options = Options::default();
    options.workers = workers.map_or(options.workers, |workers| workers.get().into());
    Ok(Driver { console, cache: Cache::locate()?, job_cache: None, rules: Rules::default(), options, choice: None })
}

/// The options that make another process run its programs as this driver would.
pub fn arguments_of(driver: &Driver<'_>) -> Vec<String> {
    let Options { settings, workers, memory, max_emitted_bytes, scheduler, skip_failed_projects, .. } = &driver.options;
    let mut arguments = vec![
        format!("--workers={workers}"),
        format!("--scheduler={scheduler}"),
        format!("--seed={}", settings.seed),
        format!("--now={}t", settings.now),
        format!("--memory={memory}"),
        format!("--max-program-memory={}", settings.max_bytes),
        format!("--max-emitted={max_emitted_bytes}"),
        format!("--max-steps={}", settings.max_steps),
        format!("--max-seconds={}", settings.max_seconds),
        format!("--max-depth={}", settings.max_depth),
    ];
    if let Some(Choice { globs, sample }) = &driver.choice {
        arguments.extend(globs.iter().map(|glob| format!("--project={glob}")));
        arguments.extend(sample.map(|sample| format!("--sample={}", sample.size)));
    }
    arguments.extend(skip_failed_projects.then(|| "--skip-failed-projects".to_owned()));
    arguments.extend(
        Rule::all().iter().filter(|rule| !driver.rules.has(**rule)).map(|rule| format!("--no-rule={}", rule.name())),
    );
    arguments
}

/// A date, or as in Boa a count of microseconds with a `t`.
fn time(text: &str) -> Result<i64, String> {
    text.strip_suffix('t')
        .and_then(|count| count.parse().ok())
        .map_or_else(|| boa_fuse_services::parse_time(text, "UTC"), Ok)
}
