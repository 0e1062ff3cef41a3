//! Finding records by key in the `data` of a MapFile.
//!
//! Its `index` is not read. One pass over the keys makes a better one, and finds a file that is cut or out of order.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Batch, Key, OpenFile, cannot_read};

pub struct MapFile {
    path: PathBuf,
    /// The first key and the position of each batch.
    batches: Vec<(Key, u64)>,
}

impl MapFile {
    /// A file that does not exist has no records.
    pub fn open(path: PathBuf) -> Result<MapFile> {
        let batches = if path.exists() { index(&path).with_context(|| cannot_read(&path))? } else { Vec::new() };
        Ok(MapFile { path, batches })
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }
}

fn index(path: &Path) -> Result<Vec<(Key, u64)>> {
    let (mut file, mut batches, mut last) = (super::open(path)?, Vec::new(), None);
    loop {
        let position = file.position();
        let Some(mut keys) = file.next_keys()? else { return Ok(batches) };
        ensure!(last.iter().chain(&keys).is_sorted(), "it is damaged: its keys are out of order");
        batches.extend(keys.first().map(|first| (first.clone(), position)));
        last = keys.pop().or(last);
    }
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
            false => "there is no such file".to_owned(),
        });
        value.with_context(|| cannot_read(path))
    }

    pub fn get(&mut self, key: &Key) -> Result<Option<&[u8]>> {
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
