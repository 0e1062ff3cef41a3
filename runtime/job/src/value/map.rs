//! Maps and sets, which keep the order of insertion.

use std::cell::RefCell;
use std::rc::Rc;

use super::{List, Value};
use crate::hash::{self, Index};
use crate::{Result, fail};

#[derive(Clone, Default)]
pub struct Map(Rc<RefCell<Table>>);

/// A map whose values are all undefined.
#[derive(Clone, Default, PartialEq)]
pub struct Set(pub Map);

#[derive(Clone, Default)]
struct Table {
    /// A removal leaves a gap until half of the entries are gaps.
    entries: Vec<Option<Entry>>,
    index: Index,
    len: usize,
}

#[derive(Clone)]
struct Entry {
    hash: u64,
    key: Value,
    value: Value,
}

impl Map {
    /// A map of keys and values that alternate.
    pub fn of(items: &[Value]) -> Value {
        let map = Map::default();
        for [key, value] in items.as_chunks().0 {
            map.insert(key.clone(), value.clone());
        }
        Value::Map(map)
    }

    pub fn count(&self) -> i64 {
        self.0.borrow().len as i64
    }

    pub fn contains(&self, key: &Value) -> bool {
        self.0.borrow().find(key.content_hash(), key).is_some()
    }

    pub fn find(&self, key: &Value) -> Option<Value> {
        let table = self.0.borrow();
        let entry = table.entries[table.find(key.content_hash(), key)?].as_ref()?;
        Some(entry.value.clone())
    }

    /// The key's value, which is undefined if there is none.
    pub fn get(&self, key: &Value) -> Value {
        self.find(key).unwrap_or_default()
    }

    /// The key's value, for a program that goes on to use it.
    pub fn require(&self, key: &Value) -> Result<Value> {
        match (self.find(key), key) {
            (Some(value), _) => Ok(value),
            (None, Value::Str(key)) => fail!("the map has no key {key:?}"),
            (None, Value::Int(key)) => fail!("the map has no key {key}"),
            (None, _) => fail!("the map has no such key"),
        }
    }

    pub fn insert(&self, key: Value, value: Value) {
        let (hash, table) = (key.content_hash(), &mut *self.0.borrow_mut());
        match table.find(hash, &key).and_then(|position| table.entries[position].as_mut()) {
            Some(entry) => entry.value = value,
            None => table.push(Entry { hash, key, value }),
        }
    }

    pub fn remove(&self, key: &Value) {
        let (hash, table) = (key.content_hash(), &mut *self.0.borrow_mut());
        let Some(position) = table.find(hash, key) else { return };
        table.index.remove(hash, |id| id as usize == position);
        table.entries[position] = None;
        table.len -= 1;
        if table.entries.len() > 2 * table.len + 8 {
            std::mem::take(table).entries.into_iter().flatten().for_each(|entry| table.push(entry));
        }
    }

    pub fn clear(&self) {
        self.0.take();
    }

    /// A new map with the same entries.
    pub fn copy(&self) -> Map {
        Map(Rc::new(RefCell::clone(&self.0)))
    }

    /// Calls `visit` with each key and value, in order. It must not change this map.
    pub fn for_each(&self, mut visit: impl FnMut(&Value, &Value)) {
        self.0.borrow().entries.iter().flatten().for_each(|entry| visit(&entry.key, &entry.value));
    }

    pub fn keys(&self) -> List {
        self.0.borrow().entries.iter().flatten().map(|entry| entry.key.clone()).collect()
    }

    pub fn values(&self) -> List {
        self.0.borrow().entries.iter().flatten().map(|entry| entry.value.clone()).collect()
    }

    pub(super) fn content_hash(&self) -> u64 {
        let table = self.0.borrow();
        let hashes = table.entries.iter().flatten().map(|entry| hash::mix(entry.hash, entry.value.content_hash()));
        hashes.fold(0, u64::wrapping_add)
    }

    pub(super) fn detach(&self) {
        for entry in self.0.borrow_mut().entries.iter_mut().flatten() {
            entry.key.detach();
            entry.value.detach();
        }
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        let (left, right) = (self.0.borrow(), other.0.borrow());
        let is_in_right = |entry: &Entry| {
            let twin = right.find(entry.hash, &entry.key).and_then(|position| right.entries[position].as_ref());
            twin.is_some_and(|twin| twin.value == entry.value)
        };
        left.len == right.len && left.entries.iter().flatten().all(is_in_right)
    }
}

impl Table {
    fn find(&self, hash: u64, key: &Value) -> Option<usize> {
        let is_wanted = |id: u32| self.entries[id as usize].as_ref().is_some_and(|entry| entry.key == *key);
        self.index.find(hash, is_wanted).map(|id| id as usize)
    }

    fn push(&mut self, entry: Entry) {
        self.index.insert(entry.hash, self.entries.len() as u32);
        self.entries.push(Some(entry));
        self.len += 1;
    }
}

impl Set {
    pub fn of(items: &[Value]) -> Value {
        Value::Set(items.iter().cloned().collect())
    }

    pub fn insert(&self, item: Value) {
        self.0.insert(item, Value::Undefined);
    }
}

impl<T: Into<Value>> FromIterator<T> for Set {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Set {
        let set = Set::default();
        items.into_iter().for_each(|item| set.insert(item.into()));
        set
    }
}
