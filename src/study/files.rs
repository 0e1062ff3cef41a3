//! Telling files apart, and replacing them whole.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache;
use crate::interrupt::Scratch;

/// Changes whenever a file is written or replaced.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    identity: (u64, u64),
    bytes: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(file: &Path) -> io::Result<Stamp> {
        let it = fs::metadata(file)?;
        Ok(Stamp { identity: (it.dev(), it.ino()), bytes: it.len(), changed: (it.ctime(), it.ctime_nsec()) })
    }
}

/// The BLAKE3 digests of files, which are read again only once they have changed.
#[derive(Default)]
pub struct Digests(RefCell<HashMap<PathBuf, (Stamp, String)>>);

impl Digests {
    pub fn of(&self, file: &Path) -> Result<String> {
        let digest = || -> io::Result<String> {
            let stamp = Stamp::of(file)?;
            if let Some((_, digest)) = self.0.borrow().get(file).filter(|(known, _)| *known == stamp) {
                return Ok(digest.clone());
            }
            let digest = cache::digest(file)?;
            self.0.borrow_mut().insert(file.to_owned(), (stamp, digest.clone()));
            Ok(digest)
        };
        digest().with_context(|| format!("cannot read {}", file.display()))
    }

    pub fn matches(&self, file: &Path, digest: &str) -> bool {
        self.of(file).is_ok_and(|actual| actual == digest)
    }
}

/// Has `write` make a file nearby, and puts that in place in one step.
pub fn replace(file: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let replace = || -> Result<()> {
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder)?;
        let scratch = Scratch::new(folder)?;
        let unfinished = scratch.path().join("unfinished");
        write(&unfinished)?;
        Ok(fs::rename(unfinished, file)?)
    };
    replace().with_context(|| format!("cannot write {}", file.display()))
}

/// Removes a file, if it is there.
pub fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(error) if file.exists() => Err(error).with_context(|| format!("cannot remove {}", file.display())),
        _ => Ok(()),
    }
}

/// The place that a path leads to, or will once its folders are made.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |mut place, component| {
        match component {
            Component::ParentDir => _ = place.pop(),
            component => place.push(component),
        }
        place.canonicalize().unwrap_or(place)
    })
}
