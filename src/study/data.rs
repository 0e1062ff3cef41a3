//! Opening a study's datasets, as they are now or at the commits of a record.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use boa_fuse_dataset::{Dataset, Needs, ProjectInfo, is_dataset};
use boa_fuse_engine::ProjectFilter;
use boa_fuse_import::is_boa_dataset;
use boa_fuse_ingest::{Pins, Selection, Source, list, pins};

use super::Origin;
use super::kept::Shelf;
use super::record::DatasetRecord;
use crate::cache::{Cache, Key};
use crate::driver::{Choice, Data, Driver, repair_copy};

pub struct Opened {
    /// The dataset itself, so that running on it reads no source again.
    pub data: Data,
    pub digest: String,
    /// Of its content, and of the choice of its projects.
    pub key: Key,
    pub record: DatasetRecord,
    /// Held open, so that its segments stay.
    dataset: Dataset,
    is_copy: bool,
}

/// The copies of data with URLs in it, which a watched study fetches only once.
#[derive(Default)]
pub struct Fetched(RefCell<HashMap<String, PathBuf>>);

impl Opened {
    pub fn new(
        origin: &Origin,
        needs: Needs,
        pinned: Option<&Pins>,
        driver: &Driver<'_>,
        shelf: &Shelf<'_>,
        fetched: &Fetched,
    ) -> Result<Opened> {
        let data = Data::new(origin.sources.iter().cloned(), &origin.selection);
        let metadata = origin.selection.metadata.as_ref().map(|file| shelf.digests.of(file)).transpose()?;
        let request = Key::default().with(format!("{data:?} {needs:?} {metadata:?} {pinned:?}")).name();
        let dataset = match fetched.0.borrow().get(&request).map(Dataset::open) {
            Some(Ok(dataset)) if dataset.has_all_segments() => dataset,
            _ => open(&data, needs, pinned, driver)?,
        };
        let folder = dataset.path().canonicalize()?;
        if data.sources.iter().any(|source| matches!(source, Source::Url(_))) {
            fetched.0.borrow_mut().insert(request, folder.clone());
        }

        let (digest, is_copy) = (dataset.manifest().digest(), data.paths().all(|path| path != folder));
        let mut projects = match commits(&dataset, &digest, shelf) {
            Err(_) if is_copy && repair_copy(&folder) => {
                return Opened::new(origin, needs, pinned, driver, shelf, fetched);
            }
            projects => projects?,
        };
        if let Some((id, _)) = pinned.into_iter().flatten().find(|(id, pin)| projects.get(*id) != Some(pin)) {
            bail!("it lacks the recorded commits of the project with the id {id}");
        }
        let is_chosen = |project: &&ProjectInfo| {
            pinned.is_none_or(|pinned| pinned.contains_key(&project.id))
                && driver.options.projects.as_ref().is_none_or(|filter| filter(&dataset, project))
        };
        let chosen: HashSet<_> = dataset.manifest().projects().filter(is_chosen).map(|project| &project.id).collect();
        ensure!(!chosen.is_empty(), "it has no project");
        projects.retain(|id, _| chosen.contains(id));
        Ok(Opened {
            key: projects.keys().fold(Key::default().with(&digest), Key::with),
            digest,
            record: DatasetRecord { metadata, projects },
            is_copy,
            data: Data::new([folder], &Selection::default()),
            dataset,
        })
    }

    /// Lets through just the projects that the records of these datasets list.
    pub fn filter<'a>(all: impl Iterator<Item = &'a Opened>) -> ProjectFilter {
        let ids = |opened: &Opened| opened.record.projects.keys().cloned().collect::<HashSet<_>>();
        let chosen: HashMap<_, _> =
            all.flat_map(|opened| opened.data.paths().map(move |folder| (folder.to_owned(), ids(opened)))).collect();
        Arc::new(move |dataset, project| chosen.get(dataset.path()).is_some_and(|ids| ids.contains(&project.id)))
    }

    /// Removes the damaged segments of a copy in the cache, and says whether there were any.
    pub fn repair(&self) -> bool {
        self.is_copy && repair_copy(self.dataset.path())
    }
}

fn open(data: &Data, needs: Needs, pinned: Option<&Pins>, driver: &Driver<'_>) -> Result<Dataset> {
    let is_fixed = |path: &Path| is_dataset(path) || is_boa_dataset(path) || path.is_file();
    let Some(pins) = pinned.filter(|_| !data.paths().any(is_fixed)) else { return driver.open(data, needs) };
    let key = Key::default().with(env!("BOA_FUSE_READERS")).with(format!("{data:?} {pins:?}"));
    let folder = driver.cache.entry("datasets", &key)?;
    // Repositories that the record leaves out need not be read.
    let ids = list(&data.sources, &data.selection)?.repositories.into_iter().map(|repository| repository.id);
    let (recorded, others): (Vec<_>, Vec<_>) = ids.partition(|id| pins.contains_key(id));
    let choice = Choice::new(&recorded, None).filter(|_| !others.is_empty());
    let reader =
        Driver { cache: Cache::locate()?, job_cache: None, options: driver.options.clone(), choice, ..*driver };
    reader.open_copy(data, &folder, needs, pins)
}

/// Finding them reads every project's history, so they are kept like a result.
fn commits(dataset: &Dataset, digest: &str, shelf: &Shelf<'_>) -> Result<Pins> {
    let key = Key::default().with("commits").with(env!("BOA_FUSE_COMPILER")).with(digest);
    match shelf.restore(&key, &[])? {
        Some(commits) => Ok(commits),
        None => pins(dataset).inspect(|commits| shelf.keep(&key, &[], commits)),
    }
}
