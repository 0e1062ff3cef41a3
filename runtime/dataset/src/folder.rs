//! A dataset's folder, which processes share.
//!
//! Writers take turns, and change a dataset only by renaming whole files into it. Readers never wait for a writer's
//! work: they hold a shared lock, and old segments are removed only when nobody holds that.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use boa_fuse_job::forest::Forest;

use crate::{Listed, Manifest, Needs, ProjectInfo, Segment, SegmentInfo, segment};

const MANIFEST: &str = "boa-fuse-dataset.json";
/// The first file of a new dataset, and so the sign that a folder is ours.
const WRITE_LOCK: &str = "boa-fuse-write.lock";
const READ_LOCK: &str = "boa-fuse-read.lock";
const UNFINISHED: &str = ".boa-fuse-unfinished-";

pub fn is_dataset(path: impl AsRef<Path>) -> bool {
    path.as_ref().join(MANIFEST).is_file()
}

/// A dataset as it was when it was opened, whatever writers do later. `P` is what is kept of each project.
#[derive(Debug)]
pub struct Dataset<P = ProjectInfo> {
    path: PathBuf,
    manifest: Manifest<P>,
    files: Arc<OpenFiles>,
}

#[derive(Debug)]
struct OpenFiles {
    manifest: Mutex<File>,
    _read_lock: Option<File>,
}

impl Dataset {
    pub fn open(path: impl AsRef<Path>) -> Result<Dataset> {
        Dataset::open_as(path)
    }
}

impl<P: Listed> Dataset<P> {
    pub fn open_as(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        ensure!(is_dataset(path), "{} is not a boa-fuse dataset: it has no {MANIFEST}", path.display());
        // A published copy may have no lock file, or lie where nothing can lock it. Then nothing writes to it either.
        let read_lock = File::open(path.join(READ_LOCK)).ok().filter(|file| file.lock_shared().is_ok());
        let manifest = Mutex::new(File::open(path.join(MANIFEST)).with_context(|| cannot_read(path, MANIFEST))?);
        Dataset::read(path, Arc::new(OpenFiles { manifest, _read_lock: read_lock }))
    }

    /// The same state of the dataset, with all that its manifest says of each project.
    pub fn in_full(&self) -> Result<Dataset> {
        Dataset::read(&self.path, self.files.clone())
    }

    fn read(path: &Path, files: Arc<OpenFiles>) -> Result<Self> {
        let manifest = Manifest::read(&*files.manifest.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(Dataset { path: path.to_owned(), manifest: manifest.with_context(|| cannot_read(path, MANIFEST))?, files })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn manifest(&self) -> &Manifest<P> {
        &self.manifest
    }

    pub fn segments(&self) -> &[SegmentInfo<P>] {
        &self.manifest.segments
    }

    /// Whether every segment's file is there, with the right length. Loading finds any other damage.
    pub fn has_all_segments(&self) -> bool {
        self.segments().iter().all(|info| holds(&self.path, info))
    }

    pub fn load(&self, info: &SegmentInfo<P>, needs: Needs) -> Result<Segment> {
        load(&self.path, info, needs)
    }

    /// Like [`load`](Self::load), but on up to so many threads, and in the memory of a segment that is no longer needed.
    pub fn load_into(&self, info: &SegmentInfo<P>, needs: Needs, threads: usize, segment: &mut Segment) -> Result<()> {
        load_into(&self.path, info, needs, threads, segment)
    }
}

/// The sole right to change a dataset. Threads may share it to write segments.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    _write_lock: File,
}

impl Writer {
    /// Waits for other writers. Makes the folder if need be, and refuses one that holds anything but a dataset.
    pub fn open(path: impl AsRef<Path>) -> Result<Writer> {
        let path = path.as_ref();
        let context = || format!("cannot write a dataset to {}", path.display());
        fs::create_dir_all(path).with_context(context)?;
        let is_empty = fs::read_dir(path).with_context(context)?.next().is_none();
        let is_ours = is_empty || is_dataset(path) || path.join(WRITE_LOCK).is_file();
        ensure!(is_ours, "{} is not empty and is not a boa-fuse dataset, so it is left alone", path.display());
        let write_lock = open_lock(path, WRITE_LOCK).with_context(context)?;
        write_lock.lock().with_context(context)?;
        open_lock(path, READ_LOCK).with_context(context)?;
        Ok(Writer { path: path.to_owned(), _write_lock: write_lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The manifest last committed, if any was.
    pub fn manifest(&self) -> Result<Option<Manifest>> {
        let read = || Manifest::read(File::open(self.path.join(MANIFEST))?);
        is_dataset(&self.path).then(read).transpose().with_context(|| cannot_read(&self.path, MANIFEST))
    }

    /// Loads a segment of this folder, committed or not.
    pub fn load(&self, info: &SegmentInfo, needs: Needs) -> Result<Segment> {
        load(&self.path, info, needs)
    }

    /// Whether a segment's file is there, with the right length.
    pub fn holds(&self, info: &SegmentInfo) -> bool {
        holds(&self.path, info)
    }

    /// Removes the listed segments that do not decode, so that the next ingest or import makes them again.
    /// Says how many there were.
    pub fn remove_damaged_segments(&self) -> Result<usize> {
        let mut removed = 0;
        for info in self.manifest()?.unwrap_or_default().segments {
            let path = self.path.join(&info.file);
            let Ok(bytes) = fs::read(&path) else { continue };
            if Segment::is_damaged(&bytes, &info) {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
                removed += 1;
            }
        }
        Ok(removed)
    }

    /// See [`write_segment`].
    pub fn write_segment(&self, history: Forest<'_>, projects: &[u32], trees: Forest<'_>) -> Result<SegmentInfo> {
        write_segment(&self.path, history, projects, trees)
    }

    /// Replaces the manifest, in one step. A long ingest may do so many times.
    pub fn commit(&self, manifest: &Manifest) -> Result<()> {
        write_atomically(&self.path, MANIFEST, &manifest.encode()?)
    }

    /// Removes what the committed manifest does not list. If there are readers, a later writer will.
    pub fn finish(self) -> Result<()> {
        let context = || format!("cannot remove old segments from {}", self.path.display());
        let read_lock = open_lock(&self.path, READ_LOCK).with_context(context)?;
        let segments = self.manifest()?.unwrap_or_default().segments;
        let listed: HashSet<_> = segments.iter().map(|segment| segment.file.as_str()).collect();
        let has_readers = read_lock.try_lock().is_err();
        for entry in fs::read_dir(&self.path).with_context(context)? {
            let entry = entry.with_context(context)?;
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_old = segment::is_file_name(&name) && !listed.contains(name.as_str());
            if name.starts_with(UNFINISHED) || (is_old && !has_readers) {
                fs::remove_file(entry.path()).with_context(context)?;
            }
        }
        Ok(())
    }
}

/// Writes the `projects` of `history`, and the `trees` of their files, as a segment in `folder`.
///
/// Both forests must store equal nodes once. The bytes depend only on what the projects reach, not on the order in
/// which it was built. The segment is safe from removal for as long as a [`Writer`] is open on the folder.
pub fn write_segment(folder: &Path, history: Forest<'_>, projects: &[u32], trees: Forest<'_>) -> Result<SegmentInfo> {
    let (bytes, info) = segment::encode(history, projects, trees)?;
    write_atomically(folder, &info.file, &bytes)?;
    Ok(info)
}

fn holds<P>(folder: &Path, info: &SegmentInfo<P>) -> bool {
    fs::metadata(folder.join(&info.file)).is_ok_and(|metadata| metadata.len() == info.bytes)
}

fn load<P>(folder: &Path, info: &SegmentInfo<P>, needs: Needs) -> Result<Segment> {
    let mut segment = Segment::default();
    load_into(folder, info, needs, 1, &mut segment)?;
    Ok(segment)
}

fn load_into<P>(
    folder: &Path,
    info: &SegmentInfo<P>,
    needs: Needs,
    threads: usize,
    segment: &mut Segment,
) -> Result<()> {
    let mut read = || segment.read(File::open(folder.join(&info.file))?, Some(info), needs, threads);
    read().with_context(|| cannot_read(folder, &info.file))
}

fn cannot_read(folder: &Path, file: &str) -> String {
    format!("cannot read {}", folder.join(file).display())
}

fn open_lock(folder: &Path, name: &str) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(folder.join(name))
}

fn write_atomically(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    let write = || -> io::Result<()> {
        // Made like any other file, so that the user's umask decides who can read the dataset.
        let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_data()?;
        file.persist(&path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
