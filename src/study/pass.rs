//! What came of one pass over a study.

use std::path::PathBuf;

use boa_fuse_engine::{Failure, ProgramReport};
use serde::{Deserialize, Serialize};

use super::{Program, Record, Study};
use crate::driver::{Compiled, Outcome};
use crate::report::{self, Report, Table};

#[derive(Default)]
pub struct Pass {
    /// The programs that ran, and how that went if there were any.
    pub ran: Vec<Compiled>,
    pub outcome: Option<Outcome>,
    /// The programs that did not have to. Each has its report and its tables at the same position.
    pub kept: Vec<Compiled>,
    pub(super) kept_reports: Vec<ProgramReport>,
    kept_tables: Vec<Vec<Table>>,
    /// How many programs have no result.
    pub failed: usize,
    pub record: Record,
    /// Whether programs failed on damaged data in the cache, which another pass will make again.
    pub was_repaired: bool,
}

/// What is kept beside a program's files.
#[derive(Serialize, Deserialize)]
pub(super) struct Notes {
    skipped: Vec<Failure>,
    tables: Vec<Table>,
}

impl Notes {
    pub fn of(report: &ProgramReport) -> Notes {
        Notes { skipped: report.skipped.clone(), tables: report.samples.iter().map(Table::new).collect() }
    }
}

impl Pass {
    /// Adds a program that was complete from the start.
    pub(super) fn keep(&mut self, program: Compiled, files: Vec<PathBuf>, Notes { skipped, tables }: Notes) {
        self.kept_reports.push(ProgramReport {
            id: self.kept.len() as u32,
            name: program.entry.name.clone(),
            result: Ok(files),
            skipped,
            weight: program.entry.weight.unwrap_or(1.0),
            completion: 0.0,
            seconds: 0.0,
            is_estimated: false,
            samples: Vec::new(),
        });
        self.kept_tables.push(tables);
        self.kept.push(program);
    }

    /// The programs that have results, kept or new, with their files.
    pub(super) fn results(&self) -> impl Iterator<Item = (&Compiled, &Vec<PathBuf>)> {
        let reports = self.outcome.iter().flat_map(|outcome| &outcome.report.programs);
        let ran = reports.map(|report| (&self.ran[report.id as usize], report));
        let all = ran.chain(self.kept.iter().zip(&self.kept_reports));
        all.filter_map(|(program, report)| Some((program, report.result.as_ref().ok()?)))
    }

    /// A page with every program of the study, and the schedule of those that ran.
    pub fn report(&self, study: &Study) -> Report {
        let programs =
            study.programs.iter().map(|it| report::Program { data: Some(it.dataset.clone()), ..self.section(it) });
        Report { programs: programs.collect(), ..Report::new("Study", &[], &[], self.outcome.as_ref()) }
    }

    fn section(&self, program: &Program) -> report::Program {
        let is_it = |compiled: &Compiled| compiled.entry.name == program.name;
        if let Some(position) = self.kept.iter().position(is_it) {
            let section = report::Program::new(&self.kept[position], Some(&self.kept_reports[position]));
            return report::Program {
                tables: self.kept_tables[position].clone(),
                seconds: None,
                is_kept: true,
                ..section
            };
        }
        if let Some(compiled) = self.ran.iter().find(|compiled| is_it(compiled)) {
            let mut reports = self.outcome.iter().flat_map(|outcome| &outcome.report.programs);
            return report::Program::new(compiled, reports.find(|report| report.name == program.name));
        }
        let section = report::Program::rejected(&program.entry());
        let failure = match (&program.text, section.failure.as_deref()) {
            (Err(error), _) => format!("{error:#}"),
            (_, None | Some("")) => "Its data could not be read.".to_owned(),
            (_, Some(errors)) => errors.to_owned(),
        };
        report::Program { failure: Some(failure), ..section }
    }
}
