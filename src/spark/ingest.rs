//! An ingest as a Spark application: a task writes each repository's segment into the dataset, and one commit follows.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use boa_fuse_dataset::{SegmentInfo, Writer};
use boa_fuse_ingest::{Failure, Listing, Options, Progress, Repository, Selection, Summary};
use serde::{Deserialize, Serialize};

use super::Cluster;
use super::submit::Application;
use super::task::{self, NOTES};
use crate::driver::{Data, Driver};

#[derive(Serialize, Deserialize)]
pub struct Work {
    /// The sources that are not URLs.
    folders: Vec<PathBuf>,
    selection: Selection,
    out: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Note {
    id: String,
    segment: Result<SegmentInfo, Failure>,
    commits_read: usize,
    files_parsed: usize,
}

impl Cluster {
    /// Like [`boa_fuse_ingest::ingest`], but it reads every repository anew.
    pub fn ingest(&self, driver: &Driver<'_>, data: &Data, out: &Path, prune: bool) -> Result<Summary> {
        let Listing { repositories, notes } = boa_fuse_ingest::list(&data.sources, &data.selection)?;
        let (writer, out) = (Writer::open(out)?, out.canonicalize()?);
        let folders = data.paths().map(Path::to_owned).collect();
        let application = Application {
            name: format!("ingest {}", out.display()),
            work: task::Work::Ingest(Work { folders, selection: data.selection.clone(), out: out.clone() }),
            library: None,
            tasks: &repositories,
            partitions: NOTES + 1,
            exchange: Some(&out),
        };
        let bar = driver.console.bar("reading the data");
        let parts = self.submit(driver, &application, &|share| bar.set(share))?;
        let mut mined = task::read_lines(parts.open(NOTES)?).collect::<Result<Vec<Note>>>()?;
        mined.sort_by(|left, right| left.id.cmp(&right.id));
        let is_complete = mined.iter().map(|note| &note.id).eq(repositories.iter().map(|repository| &repository.id));
        ensure!(is_complete, "the tasks' notes do not match the repositories");

        let commits_read = mined.iter().map(|note| note.commits_read).sum();
        let files_parsed = mined.iter().map(|note| note.files_parsed).sum();
        let mined = repositories.iter().zip(mined.into_iter().map(|note| note.segment));
        let summary = boa_fuse_ingest::commit(writer, mined.collect(), prune)?;
        let notes = [notes, summary.notes].concat();
        Ok(Summary { unchanged: 0, commits_read, files_parsed, notes, ..summary })
    }
}

impl Work {
    pub fn mine(&self, repository: &Repository) -> Result<()> {
        let progress = Arc::new(Mutex::new(Progress::default()));
        let latest = progress.clone();
        let options = Options {
            selection: self.selection.clone(),
            workers: 1,
            progress: Box::new(move |progress| *latest.lock().unwrap_or_else(PoisonError::into_inner) = progress),
            ..Options::new("clones")
        };
        let segment = boa_fuse_ingest::ingest_one(repository, &self.out, &options);
        if segment.is_err() {
            self.check_node()?;
        }
        let progress = *progress.lock().unwrap_or_else(PoisonError::into_inner);
        let note = Note {
            id: repository.id.clone(),
            segment: segment.map_err(|error| Failure::new(&repository.name, &error)),
            commits_read: progress.commits_read,
            files_parsed: progress.files_parsed,
        };
        let mut notes = task::create(NOTES)?;
        task::write_line(&note, &mut notes)?;
        Ok(notes.flush()?)
    }

    /// A node's own fault must not pass for the repository's, which would drop it from the dataset.
    fn check_node(&self) -> Result<()> {
        for folder in &self.folders {
            std::fs::read_dir(folder)
                .with_context(|| format!("cannot read {}, which every node needs at this path", folder.display()))?;
        }
        let written = tempfile::tempfile_in(&self.out).and_then(|mut file| file.write_all(b"\n").and(file.sync_data()));
        written.with_context(|| format!("cannot write to {}, as every node must", self.out.display()))
    }
}
