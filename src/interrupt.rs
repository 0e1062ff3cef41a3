//! Ctrl-C ends the process at once, and takes its scratch folders and child processes with it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{Pid, Signal, kill_process};

/// The shell's exit status for a process that SIGINT ended.
const INTERRUPTED: i32 = 130;

pub const SCRATCH_PREFIX: &str = "boa-fuse-scratch-";

struct Leftovers {
    folders: Vec<PathBuf>,
    children: Vec<Pid>,
}

fn leftovers() -> MutexGuard<'static, Leftovers> {
    static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { folders: Vec::new(), children: Vec::new() });
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn install() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        // The lock is kept, so that no thread makes anything new.
        let leftovers = leftovers();
        boa_fuse_engine::clean_up();
        leftovers.children.iter().for_each(|child| _ = kill_process(*child, Signal::TERM));
        leftovers.folders.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
        std::process::exit(INTERRUPTED);
    })
}

/// A temporary folder.
pub struct Scratch {
    folder: tempfile::TempDir,
    /// Tells it from one that a killed process left.
    _lock: File,
}

impl Scratch {
    pub fn new(parent: &Path) -> io::Result<Scratch> {
        let mut leftovers = leftovers();
        let folder = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(parent)?;
        let lock = File::open(folder.path())?;
        // A file system without locks cannot be swept either.
        _ = lock.lock_shared();
        leftovers.folders.push(folder.path().to_owned());
        Ok(Scratch { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        leftovers().folders.retain(|folder| folder != self.path());
    }
}

/// Runs a command to its end, and gives what it wrote.
pub fn output(command: &mut Command) -> io::Result<Output> {
    let mut registry = leftovers();
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let id = Pid::from_child(&child);
    registry.children.push(id);
    drop(registry);
    let output = child.wait_with_output();
    leftovers().children.retain(|child| *child != id);
    output
}
