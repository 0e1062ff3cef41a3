//! Things that are slow to make from their names, such as compiled patterns.

use anyhow::Result;
use boa_fuse_job::bytes;
use boa_fuse_job::hash::{self, Index};

/// More than the constants of a large study. A program that builds names as it goes empties the cache now and then.
const CAPACITY: usize = 4096;

pub struct Cache<T> {
    index: Index,
    entries: Vec<(Box<str>, T)>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Cache { index: Index::default(), entries: Vec::new() }
    }
}

impl<T> Cache<T> {
    pub fn get_or_make(&mut self, name: &str, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
        let hash = hash::quick(name.as_bytes());
        if let Some(known) =
            self.index.find(hash, |id| bytes::same(self.entries[id as usize].0.as_bytes(), name.as_bytes()))
        {
            return Ok(&mut self.entries[known as usize].1);
        }
        let made = make()?;
        if self.entries.len() == CAPACITY {
            *self = Cache::default();
        }
        self.index.insert(hash, self.entries.len() as u32);
        Ok(&mut self.entries.push_mut((name.into(), made)).1)
    }
}
