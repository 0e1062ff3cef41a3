//! Results in the cache, each under a key of all that it depends on.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::{self, Digests};
use crate::cache::{Cache, Key};
use crate::console::Console;

const SHELF: &str = "results";
/// The file of an entry that holds the digests of its other files, and its notes.
const INDEX: &str = "index.json";

pub struct Shelf<'a> {
    pub cache: &'a Cache,
    pub console: &'a Console,
    pub digests: &'a Digests,
}

impl Shelf<'_> {
    /// Puts an entry's files in place and gives its notes, unless it is missing or damaged.
    pub fn restore<Notes: DeserializeOwned>(&self, key: &Key, files: &[PathBuf]) -> Result<Option<Notes>> {
        let entry = self.cache.entry(SHELF, key)?;
        if !entry.exists() {
            return Ok(None);
        }
        let index = self.cache.artifact(SHELF, key, INDEX)?.and_then(|index| fs::read(index).ok());
        let index = index.and_then(|index| serde_json::from_slice::<(Vec<String>, Notes)>(&index).ok());
        let Some((digests, notes)) = index else { return Ok(self.discard(entry)) };
        for (position, (file, digest)) in files.iter().zip(&digests).enumerate() {
            if !self.digests.matches(file, digest) {
                let kept = entry.join(position.to_string());
                if !self.digests.matches(&kept, digest) {
                    return Ok(self.discard(entry));
                }
                files::replace(file, |copy| Ok(fs::copy(&kept, copy).map(drop)?))?;
            }
        }
        Ok(Some(notes))
    }

    fn discard<Notes>(&self, entry: PathBuf) -> Option<Notes> {
        self.console.warning("a result in the cache is damaged, and is worked out again");
        // If it stays, it is only found to be damaged once more.
        _ = fs::remove_dir_all(entry);
        None
    }

    /// What cannot be kept only costs time, so that is no error.
    pub fn keep(&self, key: &Key, files: &[PathBuf], notes: impl Serialize) {
        let stored = self.cache.store(SHELF, key, INDEX, |folder| {
            let mut digests = Vec::new();
            for (position, file) in files.iter().enumerate() {
                digests.push(self.digests.of(file)?);
                fs::copy(file, folder.join(position.to_string()))?;
            }
            Ok(fs::write(folder.join(INDEX), serde_json::to_vec(&(digests, notes))?)?)
        });
        if let Err(error) = stored {
            self.console.warning(format_args!("cannot keep a result in the cache: {error:#}"));
        }
    }
}
