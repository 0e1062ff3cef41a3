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
use boa_fuse_dataset::{Dataset, Level, Listed, Manifest, NewerFormat, ProjectBrief, Writer};

use crate::source::Source;

/// The key of the importer's state among a manifest's sources.
const SOURCE_KEY: &str = "boa";
/// The key that is there if [`Summary::seems_cut_short`], so that every later use says so too.
const CUT_SHORT_KEY: &str = "boa seems cut short";

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub workers: usize,
    /// Called by the workers after each project, with roughly how much of the work is done, from 0 to 1.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options { workers: std::thread::available_parallelism().map_or(1, NonZero::get), progress: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Whether the dataset was up to date, so that nothing was read.
    pub unchanged: bool,
    pub projects: usize,
    /// The files, each after its project's name, whose trees were too deep and which now count as not parsed.
    pub too_deep: Vec<String>,
    /// Whether the source has trees or revisions after those of its last project.
    pub seems_cut_short: bool,
}

impl Summary {
    fn of(manifest: &Manifest<impl Listed>) -> Summary {
        let (projects, seems_cut_short) = (manifest.projects().count(), manifest.sources.contains_key(CUT_SHORT_KEY));
        Summary { projects, seems_cut_short, ..Summary::default() }
    }

    /// What the user should know about the import of `source`.
    pub fn warnings(&self, source: &Path) -> impl Iterator<Item = String> {
        let too_deep = |file| format!("{file} is nested too deeply, and counts as a file that did not parse");
        let cut_short = self.seems_cut_short.then(|| {
            let path = source.join(source::PROJECTS);
            format!("{} may be cut short: the last trees or revisions belong to none of its projects", path.display())
        });
        self.too_deep.iter().map(too_deep).chain(cut_short)
    }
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
    let dataset = match Dataset::<ProjectBrief>::open_as(out) {
        Ok(dataset) => dataset,
        Err(error) if error.is::<NewerFormat>() => return Err(error),
        Err(_) => return Ok(None),
    };
    let manifest = dataset.manifest();
    let is_current = manifest.sources.get(SOURCE_KEY) == Some(stamp) && dataset.has_all_segments();
    Ok(is_current.then(|| Summary { unchanged: true, ..Summary::of(manifest) }))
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
    manifest.sources.extend(source.seems_cut_short().then(|| (CUT_SHORT_KEY.to_owned(), true.into())));
    manifest.rank_as_listed();
    writer.commit(&manifest)?;
    Ok(Summary { too_deep: converted.too_deep, ..Summary::of(&manifest) })
}
