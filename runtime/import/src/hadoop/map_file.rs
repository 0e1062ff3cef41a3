//! Finding records by key in the `data` of a MapFile.
//!
//! One pass over its keys makes a better index than Hadoop's, and finds a file that is out of order or ends in the
//! middle of a record. Hadoop's `index` serves only to find a cut between two records.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};

use super::{Batch, Key, OpenFile, SequenceFile, cannot_read};

#[derive(Default)]
pub struct MapFile {
    path: PathBuf,
    /// The first key and the position of each batch.
    batches: Vec<(Key, u64)>,
    last_key: Option<Key>,
    is_last_used: AtomicBool,
}

impl MapFile {
    /// A file that does not exist has no records.
    pub fn open(path: PathBuf) -> Result<MapFile> {
        let mut map = MapFile { path, ..MapFile::default() };
        map.read_keys().with_context(|| cannot_read(&map.path))?;
        Ok(map)
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Whether there is a last record that no [`Lookup`] has asked for.
    pub fn has_unused_end(&self) -> bool {
        !self.is_empty() && !self.is_last_used.load(Ordering::Relaxed)
    }

    fn read_keys(&mut self) -> Result<()> {
        // An index that is absent or damaged says nothing about the data.
        let last_indexed = last_key_of_index(&self.path.with_file_name("index")).unwrap_or_default();
        if !self.path.exists() {
            ensure!(last_indexed.is_none(), NO_FILE);
            return Ok(());
        }
        let mut file = super::open(&self.path)?;
        let mut position = file.position();
        while let Some(mut keys) = file.next_keys()? {
            ensure!(self.last_key.iter().chain(&keys).is_sorted(), "it is damaged: its keys are out of order");
            self.batches.extend(keys.first().map(|first| (first.clone(), position)));
            (self.last_key, position) = (keys.pop().or(self.last_key.take()), file.position());
        }
        ensure!(last_indexed <= self.last_key, "it is damaged: it ends before a record that its index names");
        Ok(())
    }
}

const NO_FILE: &str = "there is no such file";

fn last_key_of_index(path: &Path) -> Result<Option<Key>> {
    let (mut index, mut last) = (SequenceFile::index(BufReader::new(File::open(path)?))?, None);
    while let Some(mut keys) = index.next_keys()? {
        last = keys.pop().or(last);
    }
    Ok(last)
}

/// One worker's way into a map. Boa writes records in the order of their use, so one batch at hand is enough.
pub struct Lookup<'a> {
    pub map: &'a MapFile,
    file: Option<OpenFile>,
    batch: Batch,
    /// Where `batch` came from.
    position: Option<u64>,
}

impl<'a> Lookup<'a> {
    pub fn new(map: &'a MapFile) -> Self {
        Lookup { map, file: None, batch: Batch::default(), position: None }
    }

    pub fn path(&self) -> &'a Path {
        &self.map.path
    }

    /// A record that the dataset refers to, so that it is damaged without it.
    pub fn require(&mut self, key: i64) -> Result<&[u8]> {
        let path = self.path();
        let value = self.get(&Key::Number(key))?.with_context(|| match path.exists() {
            true => format!("it is damaged or belongs to another dataset: it has no record {key}"),
            false => NO_FILE.to_owned(),
        });
        value.with_context(|| cannot_read(path))
    }

    pub fn get(&mut self, key: &Key) -> Result<Option<&[u8]>> {
        if self.map.last_key.as_ref() == Some(key) {
            self.map.is_last_used.store(true, Ordering::Relaxed);
        }
        let batches = &self.map.batches;
        let Some((_, position)) = batches[..batches.partition_point(|(first, _)| first <= key)].last() else {
            return Ok(None);
        };
        if self.position != Some(*position) {
            self.load(*position).with_context(|| cannot_read(&self.map.path))?;
        }
        Ok(self.batch.keys.binary_search(key).ok().map(|found| self.batch.value(found)))
    }

    fn load(&mut self, position: u64) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            unopened => unopened.insert(super::reopen(&self.map.path)?),
        };
        file.seek(position)?;
        self.batch = file.next_batch()?.context("it changed while it was read")?;
        self.position = Some(position);
        Ok(())
    }
}
