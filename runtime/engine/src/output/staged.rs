//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::{explain, lock};

/// A file gets its room on the disk in steps of this many bytes, from an eighth of that on.
const STEP_BYTES: u64 = 8 << 20;

/// The files that are being written, or nothing once the process is about to exit.
static UNFINISHED: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(Some(BTreeSet::new()));

/// Removes all unfinished files, and lets no more be made. Call it before the process exits in the middle of a run,
/// from an ordinary thread: it takes a lock.
pub fn clean_up() {
    lock(&UNFINISHED).take().into_iter().flatten().for_each(|path| drop(fs::remove_file(path)));
}

/// A hidden file beside its final path.
pub struct Staged {
    file: File,
    hidden: PathBuf,
    path: PathBuf,
    written: u64,
    /// Where the room that was set aside for it ends.
    reserved: u64,
}

impl Staged {
    pub fn create(path: PathBuf) -> io::Result<Staged> {
        let (file, hidden) = create_in(path.parent().unwrap_or(&path)).map_err(explain("cannot write", &path))?;
        Ok(Staged { file, hidden, path, written: 0, reserved: 0 })
    }

    pub fn publish(self) -> io::Result<PathBuf> {
        let trimmed = if self.reserved > self.written { self.file.set_len(self.written) } else { Ok(()) };
        trimmed.and_then(|()| replace(&self.hidden, &self.path)).map_err(explain("cannot write", &self.path))?;
        Ok(self.path.clone())
    }

    /// Only one thread can write to a file at a time, and ext4 takes a quarter less if it need not account for each block.
    fn reserve(&mut self) {
        if self.written >= self.reserved.max(STEP_BYTES / 8) {
            #[cfg(target_os = "linux")]
            let _ = rustix::fs::fallocate(&self.file, rustix::fs::FallocateFlags::KEEP_SIZE, self.written, STEP_BYTES);
            self.reserved = self.written + STEP_BYTES;
        }
    }
}

fn replace(hidden: &Path, path: &Path) -> io::Result<()> {
    // A rename over a file makes ext4 start writing to the disk, which can take longer than a quick run does.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if path.is_file() && renameat_with(CWD, hidden, CWD, path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    fs::rename(hidden, path)
}

fn create_in(folder: &Path) -> io::Result<(File, PathBuf)> {
    let mut unfinished = lock(&UNFINISHED);
    let unfinished = unfinished.as_mut().ok_or_else(|| io::Error::other("the run was stopped"))?;
    fs::create_dir_all(folder)?;
    // Made like any other file, so that the user's umask decides who can read it.
    let file =
        tempfile::Builder::new().prefix(".boa-fuse-unfinished-").make_in(folder, |path| File::create_new(path))?;
    let (file, hidden) = file.into_parts();
    let hidden = hidden.keep()?;
    unfinished.insert(hidden.clone());
    Ok((file, hidden))
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.reserve();
        let written = self.file.write(bytes).map_err(explain("cannot write", &self.path))?;
        self.written += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // Once the file is published, this is the one that it replaced, or nothing.
        _ = fs::remove_file(&self.hidden);
        lock(&UNFINISHED).as_mut().map(|unfinished| unfinished.remove(&self.hidden));
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn a_published_file_keeps_no_spare_room() {
        let (folder, bytes) = (tempfile::tempdir().unwrap(), Vec::from_iter((0..10 << 20).map(|at| (at % 251) as u8)));
        let mut file = Staged::create(folder.path().join("large")).unwrap();
        bytes.chunks(300_000).for_each(|chunk| file.write_all(chunk).unwrap());
        let path = file.publish().unwrap();
        assert!(fs::read(&path).unwrap() == bytes);
        assert!(path.metadata().unwrap().blocks() * 512 < 11 << 20);
    }
}
