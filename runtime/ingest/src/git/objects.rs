//! Reading objects, with the caches that make a walk through history cheap.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use gix::objs::{Find, FindHeader, Kind};
use gix::odb::pack::cache::{DecodeEntry, Id};
use gix::{ObjectId, oid};

use crate::history::{Blobs, MAX_BLOB_BYTES};

/// A repository's objects, for all threads.
pub struct Store {
    repository: gix::ThreadSafeRepository,
    missing: Mutex<BTreeSet<ObjectId>>,
}

impl Store {
    pub fn new(repository: &gix::Repository) -> Self {
        Store { repository: repository.clone().into_sync(), missing: Mutex::default() }
    }

    pub fn objects(&self) -> Objects<'_> {
        let mut handle = self.repository.objects.to_cache_arc();
        // Replacements are a local view of history, which other clones of the repository do not share.
        handle.ignore_replacements = true;
        handle.set_pack_cache(|| Box::new(Cache::<(Id, u64), (Kind, Box<[u8]>)>::default()));
        Objects { store: self, handle, buffer: Vec::new(), trees: Cache::default() }
    }

    pub fn count(&self) -> Result<usize> {
        Ok(self.repository.objects.iter()?.count())
    }

    /// How many objects were asked for and not found.
    pub fn missing(&self) -> usize {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner).len()
    }
}

/// One thread's access to a [`Store`].
pub struct Objects<'a> {
    store: &'a Store,
    handle: gix::odb::HandleArc,
    buffer: Vec<u8>,
    trees: Cache<ObjectId, Arc<[u8]>>,
}

impl Objects<'_> {
    /// An object of any kind. Its absence is not counted.
    pub fn find(&mut self, id: &oid) -> Result<Option<(Kind, &[u8])>> {
        let object = self.handle.try_find(id, &mut self.buffer).with_context(|| format!("cannot read object {id}"))?;
        Ok(object.map(|object| (object.kind, object.data)))
    }

    /// An object that another refers to, which is counted as missing if it is not there.
    pub fn get(&mut self, id: &oid, expected: Kind) -> Result<Option<&[u8]>> {
        let store = self.store;
        let Some((kind, data)) = self.find(id)? else {
            store.missing.lock().unwrap_or_else(PoisonError::into_inner).insert(id.to_owned());
            return Ok(None);
        };
        ensure!(kind == expected, "object {id} is a {kind}, where a {expected} is expected");
        Ok(Some(data))
    }

    /// A tree, which is empty if it is missing.
    pub fn tree(&mut self, id: Option<&oid>) -> Result<Arc<[u8]>> {
        let Some(id) = id.map(oid::to_owned).filter(|id| !id.is_empty_tree()) else { return Ok(Arc::default()) };
        if let Some(tree) = self.trees.find(&id) {
            return Ok(tree.clone());
        }
        let tree: Arc<[u8]> = self.get(&id, Kind::Tree)?.unwrap_or_default().into();
        self.trees.keep(id, tree.clone(), tree.len());
        Ok(tree)
    }
}

impl Blobs for Objects<'_> {
    fn read(&mut self, blob: &oid) -> Result<Option<&[u8]>> {
        if self.size(blob)?.is_some_and(|size| size > MAX_BLOB_BYTES) {
            return Ok(None);
        }
        self.get(blob, Kind::Blob)
    }

    fn size(&mut self, blob: &oid) -> Result<Option<u64>> {
        let header = self.handle.try_header(blob).with_context(|| format!("cannot read object {blob}"))?;
        Ok(header.map(|header| header.size))
    }
}

/// Keeps what was used lately, in two generations: when the young one is full, the old one is dropped whole.
pub struct Cache<K, V> {
    young: foldhash::HashMap<K, (V, usize)>,
    old: foldhash::HashMap<K, (V, usize)>,
    young_bytes: usize,
}

/// Room for a delta chain of git's usual depth, 50, of files of 300 kB.
const GENERATION_BYTES: usize = 16 << 20;

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache { young: Default::default(), old: Default::default(), young_bytes: 0 }
    }
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub fn find(&mut self, key: &K) -> Option<&V> {
        if let Some((value, bytes)) = self.old.remove(key) {
            self.keep(*key, value, bytes);
        }
        self.young.get(key).map(|(value, _)| value)
    }

    pub fn keep(&mut self, key: K, value: V, bytes: usize) {
        if self.young_bytes > GENERATION_BYTES {
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
            self.young_bytes = 0;
        }
        self.young_bytes += bytes + size_of::<(K, V)>();
        self.young.insert(key, (value, bytes));
    }
}

impl DecodeEntry for Cache<(Id, u64), (Kind, Box<[u8]>)> {
    fn put(&mut self, pack: Id, offset: u64, data: &[u8], kind: Kind, _compressed_size: usize) {
        self.keep((pack, offset), (kind, data.into()), data.len());
    }

    fn get(&mut self, pack: Id, offset: u64, out: &mut Vec<u8>) -> Option<(Kind, usize)> {
        let (kind, data) = self.find(&(pack, offset))?;
        out.clear();
        out.extend_from_slice(data);
        // The compressed size serves only gix's statistics.
        Some((*kind, 0))
    }
}
