//! The hash table behind maps and sets, which keeps the order of insertion.

use super::{Key, Value};
use crate::bytes::marks;
use crate::hash::Index;
use crate::{Fault, Result};

/// Most tables are small. They need no index, since a byte of each of this many hashes is compared at once.
const MOST_UNINDEXED: usize = 16;
/// The index of a larger table does not stay in the processor's cache.
const MOST_CACHED: usize = 2048;

#[derive(Clone, Default)]
pub struct Table {
    /// A removal leaves a gap until half of the entries are gaps.
    entries: Vec<Option<Entry>>,
    /// The gaps before the first entry.
    start: usize,
    tags: [u8; MOST_UNINDEXED],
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
    pub const EMPTY: &Table =
        &Table { entries: Vec::new(), start: 0, tags: [0; _], index: Index::EMPTY, len: 0, settled: 0 };

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().flatten()
    }

    /// The entry after so many others.
    pub fn nth(&self, others: usize) -> Option<&Entry> {
        let entries = &self.entries[self.start..];
        if entries.len() == self.len { entries.get(others)?.as_ref() } else { entries.iter().flatten().nth(others) }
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
            let marks = |half: usize| u128::from(marks(self.tags.as_chunks().0[half], tag(hash))) << (64 * half);
            let mut candidates = marks(0) | marks(1);
            while candidates != 0 {
                let position = candidates.trailing_zeros() as usize / 8;
                if Entry::holds(self.entries.get(position)?, hash, key) {
                    return Some(position);
                }
                candidates &= candidates - 1;
            }
            return None;
        }
        let found = self.index.find(
            hash,
            #[inline(always)]
            |id| Entry::holds(&self.entries[id as usize], hash, key),
        );
        found.map(|id| id as usize)
    }

    /// [`find`](Self::find), for a key that may well be at this position.
    #[inline(always)]
    pub fn find_from(&self, guess: usize, hash: u64, key: Key<'_>) -> Option<usize> {
        let is_worth_a_look = self.len > MOST_CACHED && !matches!(key, Key::Other(_));
        let is_right = is_worth_a_look && self.entries.get(guess).is_some_and(|entry| Entry::holds(entry, hash, key));
        if is_right { Some(guess) } else { self.find(hash, key) }
    }

    #[inline]
    pub fn at(&self, position: usize) -> Option<&Entry> {
        self.entries.get(position)?.as_ref()
    }

    #[inline]
    pub fn set(&mut self, position: usize, value: Value) {
        if position < self.settled && value.may_borrow() {
            self.settled = position;
        }
        if let Some(entry) = &mut self.entries[position] {
            entry.value.assign(value);
        }
    }

    /// Leaves the entry's value undefined.
    pub fn take(&mut self, position: usize) -> Value {
        self.entries[position].as_mut().map_or_default(|entry| std::mem::take(&mut entry.value))
    }

    #[inline]
    pub fn add(&mut self, position: usize, amount: i64) -> Result<()> {
        let Some(Entry { value: Value::Int(count), .. }) = &mut self.entries[position] else {
            return Err(Fault::undefined());
        };
        *count = count.wrapping_add(amount);
        Ok(())
    }

    /// Adds an entry whose key is not there yet, and gives its position.
    pub fn push(&mut self, entry: Entry) -> usize {
        self.extend([entry].into_iter());
        self.entries.len() - 1
    }

    pub fn remove(&mut self, position: usize) {
        let Some(entry) = self.entries[position].take() else { return };
        self.index.remove(entry.hash, |id| id as usize == position);
        self.len -= 1;
        self.start += self.entries[self.start..].iter().take_while(|entry| entry.is_none()).count();
        if self.entries.len() > 2 * self.len + 2 {
            self.entries.retain(Option::is_some);
            (self.start, self.index, self.settled) = (0, Index::EMPTY, 0);
            self.index_from(0);
        }
    }

    /// A copy with room for so many more entries and a few, since a table is copied only to be changed.
    pub fn roomy_copy(&self, more: usize) -> Table {
        let mut entries = Vec::with_capacity(self.entries.len() + more + 4);
        entries.extend_from_slice(&self.entries);
        Table { entries, index: self.index.clone(), ..*self }
    }

    /// Adds entries whose keys are not there yet.
    pub fn extend(&mut self, distinct: impl Iterator<Item = Entry>) {
        let before = self.entries.len();
        self.entries.extend(distinct.map(Some));
        self.len += self.entries.len() - before;
        self.index_from(if before > MOST_UNINDEXED || !self.is_indexed() { before } else { 0 });
    }

    #[inline]
    fn is_indexed(&self) -> bool {
        self.entries.len() > MOST_UNINDEXED
    }

    #[inline]
    fn index_from(&mut self, first: usize) {
        let is_indexed = self.is_indexed();
        if is_indexed {
            self.index.reserve(self.entries.len() - first);
        }
        for (entry, position) in self.entries[first..].iter().zip(first..) {
            match entry {
                Some(entry) if is_indexed => self.index.insert(entry.hash, position as u32),
                Some(entry) => self.tags[position] = tag(entry.hash),
                None => {}
            }
        }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        for Entry { key, value, .. } in std::mem::take(&mut self.entries).into_iter().flatten() {
            key.discard();
            value.discard();
        }
    }
}

#[inline]
fn tag(hash: u64) -> u8 {
    (hash >> 56) as u8
}

impl Entry {
    #[inline(always)]
    fn holds(entry: &Option<Entry>, hash: u64, key: Key<'_>) -> bool {
        matches!(entry, Some(entry) if entry.hash == hash && key.is_hashed(&entry.key))
    }

    /// The key's hash as it is now, which differs if the key is a container that has changed since.
    pub fn current_hash(&self) -> u64 {
        let may_change = matches!(self.key, Value::List(_) | Value::Map(_) | Value::Set(_) | Value::Object(_));
        if may_change { self.key.content_hash() } else { self.hash }
    }
}
