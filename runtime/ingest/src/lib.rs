//! Turns git repositories and source folders into a dataset, and keeps it up to date.
//!
//! ```text
//! sources --list--> repositories --git | folder--> History --parse--> trees --project--> forests --store--> segments
//! ```
//!
//! [`ingest`] does it all. A cluster calls [`list`], then [`ingest_one`] anywhere, then [`commit`].
//!
//! Nothing in a mined repository or its configuration is executed, and nothing is fetched into one.

mod crew;
mod earlier;
mod folder;
mod git;
mod history;
mod identity;
mod metadata;
mod mine;
mod parse;
mod pin;
mod project;
mod remote;
mod selection;
mod source;
mod store;
mod summary;
mod text;

use std::path::{Path, PathBuf};

use anyhow::Result;
use boa_fuse_dataset::{Needs, SegmentInfo, Writer};

use crew::Crew;
use earlier::{Loaded, Shelf};
use identity::Namesake;
use mine::Miner;
pub use pin::{Pin, Pins, pins};
pub use remote::clone_name;
pub use selection::{Selection, last_second};
pub use source::{Listing, Repository, Source, list};
use store::Store;
pub use summary::{Failure, Gap, Progress, Summary};

pub struct Options {
    pub selection: Selection,
    /// What must be parsed. A project that the dataset holds more deeply stays so.
    pub needs: Needs,
    pub workers: usize,
    /// Where the clones of URLs are kept.
    pub clones: PathBuf,
    /// The very commits to mine, by project id. They take the place of `rev`, `until` and `all_branches`.
    pub pins: Pins,
    /// Whether to remove the projects that are not among the sources, or cannot be read, and to let a repository
    /// replace an unrelated project that has its id.
    pub prune: bool,
    /// Called often, from any thread.
    pub progress: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Options {
    /// Options for a full ingest on all cores.
    pub fn new(clones: impl Into<PathBuf>) -> Self {
        Options {
            selection: Selection::default(),
            needs: Needs::ALL,
            workers: std::thread::available_parallelism().map_or(1, usize::from),
            clones: clones.into(),
            pins: Pins::new(),
            prune: false,
            progress: Box::new(|_| ()),
        }
    }
}

/// Repositories are read this many at a time, which bounds the small ones that wait in memory to be packed.
const WAVE: usize = 512;

/// Brings the dataset at `out` up to date with these sources.
///
/// A repository that cannot be read, or has the id of an unrelated project, is left out and named in the summary.
/// If all are, the dataset stays as it was.
pub fn ingest(sources: &[Source], out: &Path, options: &Options) -> Result<Summary> {
    ingest_listed(list(sources, &options.selection)?, out, options)
}

/// Like [`ingest`], for a listing from which the caller may have taken repositories out.
pub fn ingest_listed(Listing { repositories, mut notes }: Listing, out: &Path, options: &Options) -> Result<Summary> {
    let writer = Writer::open(out)?;
    let summary = Crew::run(options.workers, |crew| {
        let miner = Miner::new(options, crew, out, repositories.len())?;
        let shelf = Shelf::open(&writer)?;
        let (mut store, mut failures) = (Store::new(&writer, &shelf), Vec::new());
        let mine = |repository: &Repository, loaded: &mut Loaded| {
            let mined = miner.mine(repository, shelf.find(&repository.id), loaded)?;
            if let Some(part) = mined.as_ref().filter(|_| !options.prune)
                && let Some(namesake) = Namesake::find(repository, &shelf, loaded)?
            {
                namesake.admit(part.history.forest().node(part.projects[0].0))?;
            }
            Ok(mined)
        };
        for wave in repositories.chunks(WAVE) {
            let outcomes = crew.map(wave, Default::default, |loaded, repository| match mine(repository, loaded) {
                Ok(mined) => store.write_if_large(mined).map(Ok),
                Err(error) => Ok(Err(Failure::new(&repository.name, &error))),
            })?;
            for (repository, outcome) in wave.iter().zip(outcomes.into_results()) {
                match outcome {
                    Ok(outcome) => store.add(&repository.id, repository.origin(), outcome)?,
                    Err(failure) => failures.push(failure),
                }
            }
        }
        if failures.len() == repositories.len() {
            return Err(Failure::of_all(&failures));
        }
        let mut summary = store.commit(options.prune)?;
        notes.append(&mut summary.notes);
        let Progress { commits_read, files_parsed, .. } = miner.progress();
        Ok(Summary { commits_read, files_parsed, failures, notes, ..summary })
    })?;
    writer.finish().map(|()| summary)
}

/// Mines one repository of a [`Listing`] into a segment file in `folder`, and gives its record for [`commit`].
pub fn ingest_one(repository: &Repository, folder: &Path, options: &Options) -> Result<SegmentInfo> {
    Crew::run(options.workers, |crew| {
        let mined = Miner::new(options, crew, folder, 1)?.mine(repository, None, &mut Default::default())?;
        store::write(folder, mined.as_slice())
    })
}

/// Puts what [`ingest_one`] gave for each repository into the writer's dataset. The files must be in its folder.
pub fn commit(writer: Writer, mined: Vec<(&Repository, Result<SegmentInfo, Failure>)>, prune: bool) -> Result<Summary> {
    let summary = Crew::run(1, |_| {
        let (mut added, mut records, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        let (committed, mut loaded) = (Shelf::with(&writer, Vec::new())?, Loaded::default());
        let mut admit = |repository: &Repository, record: SegmentInfo| {
            if !prune && let Some(namesake) = Namesake::find(repository, &committed, &mut loaded)? {
                let segment = writer.load(&record, Needs::ALL)?;
                namesake.admit(segment.history.forest().node(segment.projects[0]))?;
            }
            Ok(record)
        };
        for (repository, record) in mined {
            match record.and_then(|it| admit(repository, it).map_err(|error| Failure::new(&repository.name, &error))) {
                Ok(record) => {
                    added.push(repository);
                    records.push(record);
                }
                Err(failure) => failures.push(failure),
            }
        }
        if records.is_empty() {
            return Err(Failure::of_all(&failures));
        }
        drop(committed);
        let shelf = Shelf::with(&writer, records)?;
        let mut store = Store::new(&writer, &shelf);
        added.iter().try_for_each(|it| store.add(&it.id, it.origin(), store::Outcome::Unchanged))?;
        Ok(Summary { failures, ..store.commit(prune)? })
    })?;
    writer.finish().map(|()| summary)
}
