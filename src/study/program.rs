//! One program of a study: its text, and the files that come of it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Study;
use super::derived::{Derived, Making};
use super::document::tell;
use super::substitute::Expanded;
use crate::driver::{self, Compiled, Driver, Entry};
use crate::source::Source;

pub struct Program {
    /// The path of its results in the study's folder of them, without an extension.
    pub name: String,
    pub path: PathBuf,
    /// A program that cannot be read fails alone.
    pub text: Result<Expanded>,
    pub dataset: String,
    pub weight: Option<f64>,
    pub release: f64,
    pub derived: Vec<Derived>,
}

impl Program {
    /// Warnings wait until it is known that the program has to run. `told` keeps a shared snippet's errors from repeating.
    pub fn compile(&self, driver: &Driver<'_>, told: &mut HashSet<String>) -> Option<Compiled> {
        let text = match &self.text {
            Ok(text) => text,
            Err(error) => {
                if told.insert(error.to_string()) {
                    tell(driver.console, error);
                }
                return None;
            }
        };
        let (prepared, diagnostics) = driver::prepare(&text.source, driver.rules);
        for diagnostic in diagnostics.into_iter().filter(|_| prepared.is_none()).map(|it| text.explain(it)) {
            if told.insert(diagnostic.render(&text.source, false)) {
                driver.console.diagnostic(&diagnostic, &text.source);
            }
        }
        Some(Compiled { entry: self.entry(), prepared: prepared? })
    }

    pub fn entry(&self) -> Entry {
        Entry {
            name: self.name.clone(),
            source: self.text.as_ref().map_or_else(|_| Arc::new(Source::new("", "")), |text| text.source.clone()),
            path: Some(self.path.clone()),
            data: None,
            weight: self.weight,
            release: self.release,
        }
    }

    /// All that it would write, even if it has errors.
    pub fn files(&self, study: &Study, driver: &Driver<'_>) -> impl Iterator<Item = PathBuf> {
        let mut results = driver.result_files(&self.entry());
        // An output that is declared twice is for the compiler to report.
        results.sort();
        results.dedup();
        results.into_iter().chain(self.made(study).map(|(file, ..)| file))
    }

    pub fn made(&self, study: &Study) -> impl Iterator<Item = (PathBuf, &Making, &[String])> {
        self.derived.iter().filter_map(|derived| match derived {
            Derived::Made { file, making, caches } => Some((study.out.join(file), making, caches.as_slice())),
            Derived::ByScript { .. } => None,
        })
    }
}
