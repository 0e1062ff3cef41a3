//! From whatever the user gives as data to a dataset of ours.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use boa_fuse_dataset::{Dataset, Listed, Needs, ProjectBrief, Writer, is_dataset};
use boa_fuse_import::is_boa_dataset;
use boa_fuse_ingest::{Pins, Selection, Source};

use super::Driver;
use crate::cache::Key;

/// The input of a program. Only programs with equal inputs are fused.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Data {
    pub sources: Vec<Source>,
    pub selection: Selection,
}

impl Data {
    /// Two spellings of one path give equal data.
    pub fn new(sources: impl IntoIterator<Item: Into<Source>>, selection: &Selection) -> Data {
        let resolve = |path: PathBuf| path.canonicalize().unwrap_or(path);
        let sources = sources.into_iter().map(|source| match source.into() {
            Source::Path(path) => Source::Path(resolve(path)),
            url => url,
        });
        Data {
            sources: sources.collect(),
            selection: Selection { metadata: selection.metadata.clone().map(resolve), ..selection.clone() },
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources
            .iter()
            .filter_map(|source| if let Source::Path(path) = source { Some(path.as_path()) } else { None })
    }

    /// The last part of its path.
    pub fn name(&self) -> String {
        Path::new(&self.to_string()).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A short name that holds neither a whole path nor the credentials in a URL.
    pub fn label(&self) -> String {
        match &self.sources[..] {
            [Source::Url(_)] => self.name().rsplit('@').next().unwrap_or_default().to_owned(),
            [Source::Path(_)] => self.name(),
            sources => format!("{} sources", sources.len()),
        }
    }

    /// The folder of a dataset, ours or Boa's, if that is what was given.
    fn dataset(&self) -> Result<Option<&Path>> {
        let mut folders =
            self.paths().map(|path| path.parent().filter(|_| path.ends_with("projects.seq")).unwrap_or(path));
        let Some(folder) = folders.find(|folder| is_dataset(folder) || is_boa_dataset(folder)) else { return Ok(None) };
        ensure!(
            self.sources.len() == 1,
            "{} is a dataset, which cannot be combined with other sources",
            folder.display()
        );
        if self.selection != Selection::default() {
            bail!(
                "{} is a dataset already; --metadata, --rev, --include and the like apply to repositories",
                folder.display()
            );
        }
        Ok(Some(folder))
    }
}

impl fmt::Display for Data {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sources = self.sources.iter().map(|source| match source {
            Source::Path(path) => path.display().to_string(),
            Source::Url(url) => url.clone(),
        });
        formatter.write_str(&sources.collect::<Vec<_>>().join(", "))
    }
}

impl Driver<'_> {
    /// Opens the data, converting into the cache what is new in it, as deeply as it is needed.
    pub fn open<P: Listed>(&self, data: &Data, needs: Needs) -> Result<Dataset<P>> {
        let dataset = self.open_or_convert(data, needs)?;
        self.choice.iter().try_for_each(|choice| choice.check(&dataset.in_full()?, data))?;
        Ok(dataset)
    }

    fn open_or_convert<P: Listed>(&self, data: &Data, needs: Needs) -> Result<Dataset<P>> {
        if let Some(folder) = data.dataset()?.filter(|folder| is_dataset(folder)) {
            return Dataset::open_as(folder);
        }
        self.open_copy(data, &self.converted(data)?, needs, &Pins::new())
    }

    /// Makes a folder of the cache hold just the data, and opens it. One whose manifest is damaged is made again.
    pub fn open_copy<P: Listed>(&self, data: &Data, copy: &Path, needs: Needs, pins: &Pins) -> Result<Dataset<P>> {
        let open = || self.update(data, copy, needs, pins.clone(), true).and_then(|_| Dataset::open_as(copy));
        match open() {
            Err(_) if is_dataset(copy) && Dataset::<ProjectBrief>::open_as(copy).is_err() => {
                std::fs::remove_dir_all(copy)?;
                open()
            }
            opened => opened,
        }
    }

    /// Where the cache keeps its copy of the data.
    pub(super) fn converted(&self, data: &Data) -> Result<PathBuf> {
        // Another version may read the same sources differently.
        let key = Key::default().with(env!("BOA_FUSE_READERS")).with(format!("{data:?}"));
        // Of repositories, only the chosen ones are read.
        let choice = if data.dataset()?.is_none() { self.choice.as_ref() } else { None };
        self.cache.entry("datasets", &key.with(format!("{choice:?}")))
    }

    /// Brings a dataset of the user's up to date. Its other projects stay, unless they are to be pruned.
    pub fn ingest(&self, data: &Data, out: &Path, prune: bool) -> Result<String> {
        if !prune
            && data.dataset()?.is_some()
            && let Ok(existing) = Dataset::open(out)
        {
            let is_copy = existing.segments().is_empty() || boa_fuse_import::is_import(&existing);
            ensure!(is_copy, "{} holds projects that the import would replace; allow that with --prune", out.display());
        }
        self.update(data, out, Needs::ALL, Pins::new(), prune)
    }

    fn update(&self, data: &Data, out: &Path, needs: Needs, pins: Pins, prune: bool) -> Result<String> {
        let (bar, workers) = (self.console.bar("reading the data"), self.options.workers);
        if let Some(folder) = data.dataset()? {
            ensure!(
                !is_dataset(folder),
                "{} is a boa-fuse dataset already; give it to --data, or copy it",
                folder.display()
            );
            let progress = |fraction| bar.set(fraction);
            let summary =
                boa_fuse_import::import(folder, out, &boa_fuse_import::Options { workers, progress: Some(&progress) })?;
            summary.warnings(folder).for_each(|warning| self.console.warning(warning));
            return Ok(crate::plural::count(summary.projects, "project"));
        }
        let progress = Box::new(move |it: boa_fuse_ingest::Progress| {
            let share = |done: usize, all: usize| done as f64 / all.max(1) as f64;
            bar.set(f64::midpoint(
                share(it.repositories_done, it.repositories),
                share(it.files_parsed + it.commits_read, it.files + it.commits),
            ));
        });
        let (selection, clones) = (data.selection.clone(), self.cache.shelf("clones")?);
        let options = boa_fuse_ingest::Options { selection, needs, workers, clones, pins, prune, progress };
        let mut listing = boa_fuse_ingest::list(&data.sources, &data.selection)?;
        self.choice.iter().try_for_each(|choice| choice.narrow(&mut listing, data))?;
        for source in &data.sources {
            if let Source::Url(url) = source {
                self.cache.named_entry("clones", &boa_fuse_ingest::clone_name(url))?;
            }
        }
        let mut summary = boa_fuse_ingest::ingest_listed(listing, out, &options)?;
        if summary.commits_read + summary.files_parsed > 0 {
            self.cache.note_growth();
        }
        summary.failures.drain(..).for_each(|failure| self.console.error(failure));
        summary.warnings().for_each(|warning| self.console.warning(warning));
        Ok(summary.to_string())
    }
}

/// Removes the damaged segments of a copy in the cache, so that they are made again. Says whether there were any.
pub fn repair_copy(copy: &Path) -> bool {
    Writer::open(copy).and_then(|writer| writer.remove_damaged_segments()).is_ok_and(|removed| removed > 0)
}
