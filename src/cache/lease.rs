//! Each entry has a lease: a small file that marks it as ours.
//!
//! The lease's time is the entry's last use, and the processes that use the entry share a lock on it. Its text is the
//! entry's size, if that has been measured since the last use.

use std::collections::{HashMap, VecDeque};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

/// How many leases of one shelf a process holds, since open files are scarce. Its earlier ones count as recently used.
const MOST_HELD: usize = 128;

/// The leases of the entries that this process uses, by shelf, with the latest last.
#[derive(Debug, Default)]
pub struct Held(HashMap<String, VecDeque<(PathBuf, File)>>);

impl Held {
    pub fn add(&mut self, shelf: &str, path: PathBuf) -> io::Result<()> {
        let file = loop {
            let file = File::options().create(true).append(true).open(&path)?;
            file.lock_shared()?;
            // Otherwise the entry was evicted while we waited.
            if file.metadata()?.nlink() > 0 {
                break file;
            }
        };
        file.set_len(0)?;
        file.set_modified(SystemTime::now())?;
        let held = self.0.entry(shelf.to_owned()).or_default();
        held.retain(|(other, _)| *other != path);
        held.push_back((path, file));
        held.drain(..held.len().saturating_sub(MOST_HELD));
        Ok(())
    }

    /// Marks the entries as used until now, and says whether there were any.
    pub fn release(self) -> bool {
        self.0.values().flatten().for_each(|(_, file)| _ = file.set_modified(SystemTime::now()));
        !self.0.is_empty()
    }
}

/// The lease of an entry that no process uses. None can start to until this is dropped.
pub struct Idle {
    file: File,
    path: PathBuf,
}

impl Idle {
    pub fn take(path: &Path) -> Option<Idle> {
        let file = File::options().read(true).write(true).open(path).ok()?;
        let is_ours = file.try_lock().is_ok() && file.metadata().ok()?.nlink() > 0;
        is_ours.then(|| Idle { file, path: path.to_owned() })
    }

    pub fn last_use(&self) -> io::Result<SystemTime> {
        self.file.metadata()?.modified()
    }

    /// The size of the entry in `folder`, which is measured once after each use.
    pub fn bytes(&mut self, folder: &Path) -> io::Result<u64> {
        if let Ok(bytes) = io::read_to_string(&self.file)?.parse() {
            return Ok(bytes);
        }
        let (bytes, last_use) = (measure(folder), self.last_use()?);
        self.file.write_all(bytes.to_string().as_bytes())?;
        self.file.set_modified(last_use)?;
        Ok(bytes)
    }

    pub fn end(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }
}

/// The bytes of the files under a folder. Links are not followed.
pub fn measure(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).follow_root_links(false).into_iter().filter_map(|file| file.ok()?.metadata().ok());
    files.filter(|file| file.is_file()).map(|file| file.len()).sum()
}
