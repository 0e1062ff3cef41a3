//! What a study ran, on what, and what came of it: enough to do it again and compare. Digests are BLAKE3.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use boa_fuse_engine::Format;
use boa_fuse_ingest::Pins;
use serde::{Deserialize, Serialize};

use super::files;
use crate::console::Console;
use crate::plural::count;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Record {
    pub version: String,
    pub format: Format,
    pub seed: u64,
    /// In microseconds since 1970, if a program calls `now()`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<i64>,
    pub skip_failed_projects: bool,
    /// Only those that succeeded.
    pub programs: BTreeMap<String, ProgramRecord>,
    pub datasets: BTreeMap<String, DatasetRecord>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ProgramRecord {
    pub dataset: String,
    /// Of its text after substitution.
    pub digest: String,
    /// The digests of its files, by their paths in the folder of results.
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DatasetRecord {
    /// The digest of the metadata file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<String>,
    /// The commits of the projects that the programs saw.
    pub projects: Pins,
}

impl Record {
    pub fn read(file: &Path) -> Result<Record> {
        let read = || -> Result<Record> {
            Ok(serde_json::from_str(fs::read_to_string(file)?.trim_start_matches('\u{feff}'))?)
        };
        read().with_context(|| format!("cannot read the study's record {}", file.display()))
    }

    pub(super) fn write(&self, file: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self)? + "\n";
        if fs::read(file).is_ok_and(|earlier| earlier == text.as_bytes()) {
            return Ok(());
        }
        files::replace(file, |file| Ok(fs::write(file, text)?))
    }

    /// Reports each way in which a rerun differs as an error, and what might explain that as a warning.
    pub fn verify(&self, rerun: &Record, console: &Console) {
        if self.version != rerun.version {
            console.warning(format_args!("the record is of boa-fuse {}, and this is {}", self.version, rerun.version));
        }
        for (name, recorded, dataset) in paired(&self.datasets, &rerun.datasets) {
            if recorded.zip(dataset).is_some_and(|(recorded, dataset)| recorded.metadata != dataset.metadata) {
                console.warning(format_args!("the metadata of `{name}` is not the file that was recorded"));
            }
        }
        let mut differences = Vec::new();
        for (name, recorded, program) in paired(&self.programs, &rerun.programs) {
            match (recorded, program) {
                (Some(recorded), Some(program)) => differences.extend(recorded.differences(name, program)),
                (Some(_), None) => differences.push(format!("`{name}` is in the record, but gave no result")),
                (None, _) => differences.push(format!("`{name}` is not in the record")),
            }
        }
        differences.iter().for_each(|difference| console.error(difference));
        if differences.is_empty() {
            let files = count(self.programs.values().map(|program| program.files.len()).sum(), "file");
            console.status(format_args!("verified {files} of {}", count(self.programs.len(), "program")));
        }
    }
}

impl ProgramRecord {
    fn differences(&self, name: &str, rerun: &ProgramRecord) -> Vec<String> {
        let files = paired(&self.files, &rerun.files).filter_map(|(file, recorded, digest)| match (recorded, digest) {
            (None, _) => Some(format!("{file} is not in the record")),
            (_, None) => Some(format!("{file} is in the record, but was not written")),
            _ => (recorded != digest).then(|| format!("{file} differs from the record")),
        });
        let text = (self.digest != rerun.digest).then(|| format!("the text of `{name}` differs from the record"));
        text.into_iter().chain(files).collect()
    }
}

/// Each key of either map, with its values.
fn paired<'a, T>(
    left: &'a BTreeMap<String, T>,
    right: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (&'a String, Option<&'a T>, Option<&'a T>)> {
    let keys: BTreeSet<_> = left.keys().chain(right.keys()).collect();
    keys.into_iter().map(|key| (key, left.get(key), right.get(key)))
}
