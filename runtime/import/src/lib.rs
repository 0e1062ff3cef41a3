//! Converts a dataset of Boa's to one of ours.
//!
//! ```text
//! projects.seq, ast/, commit/, comments/, issues/ --(hadoop)--> protobuf messages --(message)--> forests --> segments
//! ```
//!
//! Reading is strict. Boa's datasets do not say which schema they follow, so whatever today's schema does not explain
//! is refused, and named if it is the mark of another generation.

mod convert;
mod generation;
pub mod hadoop;
mod history;
mod message;
mod source;
mod trees;

use std::num::NonZero;
use std::path::Path;

use anyhow::{Result, ensure};
use boa_fuse_dataset::{Dataset, Level, Manifest, NewerFormat, Writer};

use crate::source::Source;

/// The key of the importer's state among a manifest's sources.
const SOURCE_KEY: &str = "boa";

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub workers: usize,
    /// Called by the workers, after each project.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options { workers: std::thread::available_parallelism().map_or(1, NonZero::get), progress: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub projects: u64,
    /// Roughly how much of the work is done, from 0 to 1.
    pub fraction: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Whether the dataset was up to date, so that nothing was read.
    pub unchanged: bool,
    pub projects: usize,
    /// The files, each after its project's name, whose trees were too deep and which now count as not parsed.
    pub too_deep: Vec<String>,
}

pub fn is_boa_dataset(path: impl AsRef<Path>) -> bool {
    path.as_ref().join(source::PROJECTS).is_file()
}

/// Whether the dataset is a copy of one of Boa's.
pub fn is_import(dataset: &Dataset) -> bool {
    dataset.manifest().sources.contains_key(SOURCE_KEY)
}

/// Makes `out` hold the projects of `source`, in their order there. If that fails, `out` stays as it was.
pub fn import(source: impl AsRef<Path>, out: impl AsRef<Path>, options: &Options<'_>) -> Result<Summary> {
    let (source, out) = (source.as_ref(), out.as_ref());
    let stamp = source::stamp(source)?;
    if let Some(summary) = unchanged(out, &stamp)? {
        return Ok(summary);
    }
    let writer = Writer::open(out)?;
    // Another process may have done the work while this one waited.
    if let Some(summary) = unchanged(out, &stamp)? {
        return Ok(summary);
    }
    let summary = replace(source, &writer, stamp, options);
    let finished = writer.finish();
    summary.and_then(|summary| finished.map(|()| summary))
}

/// A dataset that is missing or damaged counts as changed.
fn unchanged(out: &Path, stamp: &serde_json::Value) -> Result<Option<Summary>> {
    let dataset = match Dataset::open(out) {
        Ok(dataset) => dataset,
        Err(error) if error.is::<NewerFormat>() => return Err(error),
        Err(_) => return Ok(None),
    };
    let manifest = dataset.manifest();
    let is_current = manifest.sources.get(SOURCE_KEY) == Some(stamp) && dataset.has_all_segments();
    Ok(is_current.then(|| Summary { unchanged: true, projects: manifest.projects().count(), too_deep: Vec::new() }))
}

fn replace(source: &Path, writer: &Writer, stamp: serde_json::Value, options: &Options<'_>) -> Result<Summary> {
    let source = Source::open(source)?;
    let converted = convert::convert(&source, writer, options)?;
    let is_cut_short = converted.segments.is_empty() && !source.trees.is_empty();
    ensure!(
        !is_cut_short,
        "cannot read {}: it is damaged: it has no projects, yet there are trees",
        source.projects.display()
    );
    let mut manifest = Manifest {
        parsed: Level::All,
        lacks: converted.lacking_fields(),
        segments: converted.segments,
        sources: [(SOURCE_KEY.to_owned(), stamp)].into(),
    };
    manifest.rank_as_listed();
    writer.commit(&manifest)?;
    Ok(Summary { unchanged: false, projects: manifest.projects().count(), too_deep: converted.too_deep })
}
