//! A run as one self-contained HTML page.
//!
//! ```text
//! Outcome --Report::new--> Report --page, chart--> figures and labels --page.hbs--> HTML
//! ```

mod chart;
mod comparison;
mod page;
mod table;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boa_fuse_engine::{Failure, ProgramReport, Slot, Staged, TaskKind};
pub use comparison::{Alone, Comparison, Times};
pub use table::{SAMPLE_ROWS, Table};

use crate::diagnostic::Severity;
use crate::driver::{self, Compiled, Data, Entry, Outcome};
use crate::fuse::Rules;

/// How every page starts.
const SIGNATURE: &str = "<!doctype html><!-- A report by boa-fuse. -->";

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub title: String,
    pub programs: Vec<Program>,
    pub jobs: Vec<Job>,
    pub tasks: Vec<Task>,
    pub seconds: f64,
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub data: Option<String>,
    pub text: String,
    /// The preconditions of fusion that it fails.
    pub obstacles: Vec<String>,
    /// Why it has no results.
    pub failure: Option<String>,
    /// Why each skipped project was skipped.
    pub skipped: Vec<String>,
    pub tables: Vec<Table>,
    /// The workers' time, if it ran.
    pub seconds: Option<f64>,
    /// Whether `seconds` is its estimated share of fused tasks.
    pub is_estimated: bool,
    /// Whether its results are those of an earlier run.
    pub is_kept: bool,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub programs: Vec<String>,
    /// Why it has just these.
    pub reason: String,
    pub projects: usize,
}

#[derive(Clone, Debug)]
pub struct Task {
    /// A position in the jobs.
    pub job: usize,
    pub is_map: bool,
    pub label: String,
    pub planned: Option<Slot>,
    pub actual: Slot,
}

impl Report {
    /// Has a program for each entry, in order. `compiled` is what the run was given, with `sample_rows` set to
    /// [`SAMPLE_ROWS`] in its options. There is no outcome if nothing ran.
    pub fn new(title: &str, entries: &[Entry], compiled: &[Compiled], outcome: Option<&Outcome>) -> Report {
        let reports = outcome.map_or(&[][..], |outcome| &outcome.report.programs);
        let program = |entry: &Entry| match compiled.iter().find(|program| program.entry.name == entry.name) {
            Some(program) => Program::new(program, reports.iter().find(|report| report.name == entry.name)),
            None => Program::rejected(entry),
        };
        let jobs = outcome.iter().flat_map(|outcome| &outcome.plan.jobs).map(|job| {
            let first_program = job.maps.iter().filter(|map| map.programs.contains(&0));
            // A large project is dealt out in portions, and counts once.
            let splits = first_program.flat_map(|map| &map.splits).filter(|split| split.portion.start == 0);
            Job {
                programs: job.programs.iter().map(|program| program.name.clone()).collect(),
                reason: job.reason.to_string(),
                projects: splits.map(|split| split.projects.len()).sum(),
            }
        });
        let tasks = outcome.iter().flat_map(|outcome| &outcome.report.tasks);
        Report {
            title: title.to_owned(),
            programs: entries.iter().map(program).collect(),
            jobs: jobs.collect(),
            tasks: tasks
                .map(|it| Task {
                    job: it.job,
                    is_map: it.kind == TaskKind::Map,
                    label: it.label.clone(),
                    planned: it.planned,
                    actual: it.actual,
                })
                .collect(),
            seconds: outcome.map_or(0.0, |outcome| outcome.report.seconds),
            comparison: None,
        }
    }

    /// The file appears whole or not at all. Call [`protect_inputs`] before the run.
    pub fn write(&self, path: &Path) -> Result<()> {
        let (html, mut file) = (page::render(self)?, Staged::create(path.to_owned())?);
        file.write_all(format!("{SIGNATURE}\n{html}").as_bytes())?;
        Ok(file.publish().map(drop)?)
    }
}

impl Program {
    /// A program without errors. It has no report if its data could not be read.
    pub fn new(Compiled { entry, prepared }: &Compiled, report: Option<&ProgramReport>) -> Program {
        let obstacles = prepared.obstacles.iter().map(|obstacle| {
            let place = entry.source.place(obstacle.span);
            format!("{place}: {}; fusion needs {}", obstacle.reason, obstacle.precondition)
        });
        let program = Program { obstacles: obstacles.collect(), ..Program::of(entry) };
        let Some(report) = report else {
            return Program { failure: Some("Its data could not be read.".to_owned()), ..program };
        };
        Program {
            failure: report.result.as_ref().err().map(|failure| describe(failure, entry)),
            skipped: report.skipped.iter().map(|failure| describe(failure, entry)).collect(),
            tables: report.samples.iter().map(Table::new).collect(),
            seconds: Some(report.seconds),
            is_estimated: report.is_estimated,
            ..program
        }
    }

    /// A program with errors.
    pub fn rejected(entry: &Entry) -> Program {
        let (_, diagnostics) = driver::prepare(&entry.source, Rules::default());
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        let errors: Vec<_> = errors.map(|error| error.render(&entry.source, false)).collect();
        Program { failure: Some(errors.join("\n\n")), ..Program::of(entry) }
    }

    fn of(entry: &Entry) -> Program {
        Program {
            name: entry.name.clone(),
            data: entry.data.as_ref().map(Data::label),
            text: entry.source.text.clone(),
            ..Program::default()
        }
    }
}

fn describe(failure: &Failure, Entry { source, .. }: &Entry) -> String {
    let place = failure.position.map(|(line, column)| source.place(source.span_at(line, column)));
    let details = [("at", &place), ("in project", &failure.project), ("in file", &failure.file)];
    let details = details.into_iter().filter_map(|(label, detail)| Some(format!("\n  {label} {}", detail.as_ref()?)));
    failure.message.clone() + &details.collect::<String>()
}

/// Parses the value of `--report`. A program that follows the option by mistake is thus never replaced.
pub fn html_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_html = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
    is_html.then_some(path).ok_or("the name of a report must end in .html")
}

/// Refuses a path that names an input, or a file within the data, unless it is an earlier report.
pub fn protect_inputs(path: &Path, entries: &[Entry]) -> Result<()> {
    let Ok(existing) = path.canonicalize() else { return Ok(()) };
    ensure!(existing.is_file(), "cannot write a report to {}, which is not a file", path.display());
    let mut start = [0; SIGNATURE.len()];
    let read = std::fs::File::open(&existing).and_then(|mut file| file.read_exact(&mut start));
    let is_report = read.is_ok() && start == SIGNATURE.as_bytes();
    let mut inputs = entries.iter().flat_map(driver::inputs).filter_map(|input| input.canonicalize().ok());
    let is_input = inputs.any(|input| existing == input || (existing.starts_with(input) && !is_report));
    ensure!(!is_input, "{} is an input, and will not be replaced", path.display());
    Ok(())
}
