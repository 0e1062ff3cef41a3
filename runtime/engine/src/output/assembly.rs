//! Joins numbered parts that several workers write at once. The part whose turn it is goes straight to the target;
//! the others are put by, so that no worker waits.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use super::Staged;
use crate::lock;
use crate::shuffle::{Blob, Store};

pub enum Target {
    File(Staged),
    /// For standard output, which must wait for earlier programs.
    Held(Vec<Blob>),
}

pub struct Assembly {
    target: Mutex<Target>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    turn: usize,
    early: BTreeMap<usize, Vec<Blob>>,
}

pub struct Part<'a> {
    assembly: &'a Assembly,
    number: usize,
    store: &'a Store,
    put_by: Vec<Blob>,
}

impl Assembly {
    pub fn new(target: Target) -> Assembly {
        Assembly { target: Mutex::new(target), progress: Mutex::default() }
    }

    pub fn part<'a>(&'a self, number: usize, store: &'a Store) -> Part<'a> {
        Part { assembly: self, number, store, put_by: Vec::new() }
    }

    pub fn into_target(self) -> Target {
        self.target.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Longer writes would be given larger pages, which a virtual machine may first have to get back from its host.
    fn append(&self, blobs: Vec<Blob>) -> io::Result<()> {
        match &mut *lock(&self.target) {
            Target::File(file) => blobs.iter().try_for_each(|blob| file.write_all(&blob.read()?))?,
            Target::Held(held) => held.extend(blobs),
        }
        Ok(())
    }
}

impl Part<'_> {
    /// Calls `appended` for each part that goes to the target now: none, or this one and any that waited for it.
    pub fn finish(self, appended: impl Fn()) -> io::Result<()> {
        let mut progress = lock(&self.assembly.progress);
        progress.early.insert(self.number, self.put_by);
        while let Progress { turn, early } = &mut *progress
            && let Some(blobs) = early.remove(turn)
        {
            drop(progress);
            self.assembly.append(blobs)?;
            appended();
            progress = lock(&self.assembly.progress);
            progress.turn += 1;
        }
        Ok(())
    }
}

impl Write for Part<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if lock(&self.assembly.progress).turn == self.number {
            self.assembly.append(std::mem::take(&mut self.put_by))?;
            if let Target::File(file) = &mut *lock(&self.assembly.target) {
                return file.write(bytes);
            }
        }
        self.put_by.push(self.store.keep(bytes)?);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
