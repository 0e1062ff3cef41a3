//! The files that a study was read from. They are watched for changes, and never written.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use boa_fuse_ingest::Source as DataSource;

use super::Study;
use super::files::{Stamp, resolve};
use crate::driver::{program_files, read_source};
use crate::source::Source;

/// Looking at a study's few files this often costs little, and works on every file system and with every editor.
const POLL: Duration = Duration::from_millis(40);
/// An editor saves in several steps, which are over when nothing has changed for this long.
const SETTLE: Duration = Duration::from_millis(15);

/// How each was just before it was read, so that no later change goes unseen.
#[derive(Default, PartialEq)]
pub struct Inputs(BTreeMap<PathBuf, State>);

#[derive(PartialEq)]
enum State {
    File(Option<Stamp>),
    Programs(Vec<PathBuf>),
}

impl State {
    fn of(path: &Path) -> State {
        match path.is_dir() {
            true => State::Programs(program_files(path).unwrap_or_default()),
            false => State::File(Stamp::of(path).ok()),
        }
    }
}

impl Inputs {
    pub fn note(&mut self, path: &Path) {
        self.0.entry(path.to_owned()).or_insert_with(|| State::of(path));
    }

    pub(super) fn read(&mut self, file: &Path) -> Result<Arc<Source>> {
        self.note(file);
        read_source(file).map(Arc::new)
    }

    pub fn wait_for_change(&self) {
        let mut latest = self.now();
        while latest == *self {
            sleep(POLL);
            latest = self.now();
        }
        loop {
            sleep(SETTLE);
            if std::mem::replace(&mut latest, self.now()) == latest {
                return;
            }
        }
    }

    fn now(&self) -> Inputs {
        Inputs(self.0.keys().map(|path| (path.clone(), State::of(path))).collect())
    }

    /// Refuses files to be written that are inputs, lie among the data, or are one another.
    pub(super) fn protect(&self, study: &Study, files: impl Iterator<Item = PathBuf>) -> Result<()> {
        let inputs: HashSet<_> = self.0.keys().map(|input| resolve(input)).collect();
        let sources = study.datasets.values().flat_map(|origin| &origin.sources);
        let data = sources.filter_map(|source| match source {
            // Of a clone only the commits are read, so a study may live in the repository that it is about.
            DataSource::Path(path) if path.join(".git").exists() => Some(resolve(&path.join(".git"))),
            DataSource::Path(path) => Some(resolve(path)),
            DataSource::Url(_) => None,
        });
        let (data, mut taken) = (data.collect::<Vec<_>>(), HashSet::new());
        for file in files {
            let (place, file) = (resolve(&file), file.display());
            ensure!(!inputs.contains(&place), "{file} is an input of the study, and will not be replaced");
            ensure!(
                !data.iter().any(|data| place.starts_with(data)),
                "{file} would be written among the study's data; choose another folder with `out` or --out"
            );
            // Letter case does not tell files apart on every file system.
            ensure!(taken.insert(place.to_string_lossy().to_lowercase()), "the study would write {file} twice");
        }
        Ok(())
    }
}
