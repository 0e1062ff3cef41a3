//! One repository, from its source to the forests of its project.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use boa_fuse_dataset::Level;
use boa_fuse_job::forest::Node;

use crate::crew::Crew;
use crate::earlier::{Earlier, Loaded, State};
use crate::history::{Blobs, History};
use crate::metadata::Metadata;
use crate::selection::{PathFilter, last_second};
use crate::source::{Location, Repository};
use crate::store::Part;
use crate::{Options, Progress, folder, git, parse, project, remote};

/// What the repositories of one ingest share.
pub struct Miner<'a> {
    pub options: &'a Options,
    pub crew: &'a Crew,
    /// The folder that segments go to, by its canonical path.
    pub out: PathBuf,
    pub filter: PathFilter,
    /// In seconds since 1970.
    pub until: Option<i64>,
    progress: Mutex<Progress>,
}

/// A git repository or a plain folder, opened but not yet read.
pub trait Origin: Sync {
    /// Changes whenever the history would, and is quick to find. `earlier` is how the last ingest ended.
    fn stamp(&self, earlier: Option<&State>) -> Result<u64>;

    /// Reads the history, but for the revisions that an `earlier` project holds, and notes in `state` how it was read.
    fn history(&self, earlier: Option<(Node<'_>, &State)>, state: &mut State) -> Result<History>;

    fn blobs(&self) -> impl Blobs;

    /// How many objects were found to be missing so far.
    fn missing(&self) -> usize;

    fn url(&self) -> String;
}

impl<'a> Miner<'a> {
    pub fn new(options: &'a Options, crew: &'a Crew, out: &Path, repositories: usize) -> Result<Self> {
        let filter = PathFilter::new(&options.selection)?;
        let until = options.selection.until.as_deref().map(last_second).transpose()?;
        let out = out.canonicalize().with_context(|| format!("cannot write to {}", out.display()))?;
        Ok(Miner {
            options,
            crew,
            out,
            filter,
            until,
            progress: Mutex::new(Progress { repositories, ..Progress::default() }),
        })
    }

    /// The repository's project, or `None` if the earlier one is still right.
    pub fn mine(&self, repository: &Repository, earlier: Option<Earlier>, loaded: &mut Loaded) -> Result<Option<Part>> {
        let pin = self.options.pins.get(&repository.id);
        let mine = || match &repository.location {
            Location::Folder(path) => self.read(&folder::Folder::open(path, pin, self)?, repository, earlier, loaded),
            Location::Git(path) => self.read(&git::Git::open(path, pin, self)?, repository, earlier, loaded),
            Location::Url(url) => {
                let clone = remote::clone(url, &self.options.clones)?;
                self.read(&git::Git::open(&clone, pin, self)?, repository, earlier, loaded)
            }
        };
        // Whatever a damaged repository does to the code that reads it, the others are still ingested.
        let mined =
            catch_unwind(AssertUnwindSafe(mine)).unwrap_or_else(|_| bail!("an internal error stopped its ingest"));
        self.advance(|progress| progress.repositories_done += 1);
        mined
    }

    fn read(
        &self,
        origin: &impl Origin,
        repository: &Repository,
        earlier: Option<Earlier>,
        loaded: &mut Loaded,
    ) -> Result<Option<Part>> {
        let (url, pin) = (origin.url(), self.options.pins.get(&repository.id));
        let stamp = |state: Option<&State>| {
            let given = (&repository.name, &repository.metadata, &url, pin, &self.filter);
            origin.stamp(state).map(|origin| digest((origin, given)))
        };
        let before = earlier.as_ref().map(|earlier| &earlier.state);
        let needed = self.options.needs.parsed.max(self.options.needs.trees);
        if let Some(before) = before
            && before.parsed >= needed
            && before.stamp == stamp(Some(before))?
        {
            return Ok(None);
        }

        let mut state = State::new(repository.origin(), before.map_or(Level::None, |before| before.parsed).max(needed));
        // An earlier segment that no longer loads is only a lost shortcut.
        let segment = earlier.as_ref().and_then(|earlier| Some((loaded.load(earlier).ok()?, earlier)));
        let forests =
            segment.map(|(segment, earlier)| (segment.history.forest(), segment.trees.forest(), segment, earlier));
        let old = forests.as_ref().map(|(history, trees, segment, earlier)| {
            (history.node(segment.projects[earlier.position]), &earlier.state, trees)
        });

        let history = origin.history(old.map(|(project, state, _)| (project, state)), &mut state)?;
        let trees = parse::trees(&history, state.parsed, old, || origin.blobs(), self)?;
        let metadata = Metadata::complete(repository, url.clone(), &history, &mut origin.blobs())?;
        state.missing = origin.missing();
        state.stamp = stamp(Some(&state))?;
        project::build(repository, &metadata, &history, trees, state).map(Some)
    }

    pub fn advance(&self, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut progress);
        (self.options.progress)(*progress);
    }

    pub fn progress(&self) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A hash that is the same in every run of one build. If another build's differs, a repository is merely read again.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
