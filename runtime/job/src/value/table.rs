//! The hash table behind maps and sets, which keeps the order of insertion.

use super::{Key, Value};
use crate::hash::Index;

/// Most tables are small, and comparing this many hashes is quicker than building and copying an index.
const MOST_UNINDEXED: usize = 12;

#[derive(Clone, Default)]
pub struct Table {
    /// A removal leaves a gap until half of the entries are gaps.
    entries: Vec<Option<Entry>>,
    index: Index,
    len: usize,
    /// No entry before this position holds anything that can point into a segment.
    settled: usize,
}

#[derive(Clone)]
pub struct Entry {
    pub hash: u64,
    pub key: Value,
    pub value: Value,
}

impl Table {
    pub const EMPTY: &Table = &Table { entries: Vec::new(), index: Index::EMPTY, len: 0, settled: 0 };

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().flatten()
    }

    /// Has `detach` go over the entries that may point into a segment. For a static that gathers names, those are the
    /// new ones.
    pub fn settle(&mut self, mut detach: impl FnMut(&mut Value)) {
        let unsettled = &mut self.entries[self.settled..];
        unsettled.iter_mut().flatten().flat_map(|entry| [&mut entry.key, &mut entry.value]).for_each(&mut detach);
        let is_settled = |entry: &Entry| !entry.key.may_borrow() && !entry.value.may_borrow();
        self.settled += unsettled.iter().take_while(|entry| entry.as_ref().is_none_or(is_settled)).count();
    }

    /// The key's position.
    #[inline(always)]
    pub fn find(&self, hash: u64, key: Key<'_>) -> Option<usize> {
        if !self.is_indexed() {
            return self.entries.iter().position(
                #[inline(always)]
                |entry| Entry::holds(entry, hash, key),
            );
        }
        let found = self.index.find(
            hash,
            #[inline(always)]
            |id| Entry::holds(&self.entries[id as usize], hash, key),
        );
        found.map(|id| id as usize)
    }

    #[inline]
    pub fn at(&self, position: usize) -> Option<&Entry> {
        self.entries.get(position)?.as_ref()
    }

    /// The value at a position, to be replaced by one that may or may not point into a segment.
    #[inline]
    pub fn place(&mut self, position: usize, may_borrow: bool) -> &mut Value {
        if may_borrow {
            self.settled = self.settled.min(position);
        }
        &mut self.entries[position].as_mut().expect("the position is that of an entry").value
    }

    /// Adds an entry whose key is not there yet, and gives its position.
    pub fn push(&mut self, entry: Entry) -> usize {
        let first_unindexed = if self.is_indexed() { self.entries.len() } else { 0 };
        self.entries.push(Some(entry));
        self.len += 1;
        self.index_from(first_unindexed);
        self.entries.len() - 1
    }

    pub fn remove(&mut self, position: usize) {
        let Some(entry) = self.entries[position].take() else { return };
        self.index.remove(entry.hash, |id| id as usize == position);
        self.len -= 1;
        if self.entries.len() > 2 * self.len + 2 {
            self.entries.retain(Option::is_some);
            (self.index, self.settled) = (Index::EMPTY, 0);
            self.index_from(0);
        }
    }

    /// A table of entries whose keys differ, with room for `capacity` of them.
    pub fn of_distinct(capacity: usize, distinct: impl Iterator<Item = Entry>) -> Table {
        let mut entries = Vec::with_capacity(capacity);
        entries.extend(distinct.map(Some));
        let mut table = Table { len: entries.len(), entries, ..Table::default() };
        table.index_from(0);
        table
    }

    /// A copy with room to grow, since a table is copied only to be changed.
    pub fn roomy_copy(&self) -> Table {
        let mut entries = Vec::with_capacity(self.entries.len() + 4);
        entries.extend_from_slice(&self.entries);
        Table { entries, index: self.index.clone(), ..*self }
    }

    #[inline]
    fn is_indexed(&self) -> bool {
        self.entries.len() > MOST_UNINDEXED
    }

    #[inline]
    fn index_from(&mut self, first: usize) {
        if !self.is_indexed() {
            return;
        }
        self.index.reserve(self.entries.len() - first);
        for (entry, position) in self.entries[first..].iter().zip(first as u32..) {
            entry.iter().for_each(|entry| self.index.insert(entry.hash, position));
        }
    }
}

impl Entry {
    #[inline(always)]
    fn holds(entry: &Option<Entry>, hash: u64, key: Key<'_>) -> bool {
        matches!(entry, Some(entry) if entry.hash == hash && key.is(&entry.key))
    }

    /// The key's hash as it is now, which differs if the key is a container that has changed since.
    pub fn current_hash(&self) -> u64 {
        let may_change = matches!(self.key, Value::List(_) | Value::Map(_) | Value::Set(_) | Value::Object(_));
        if may_change { self.key.content_hash() } else { self.hash }
    }
}
