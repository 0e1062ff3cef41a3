//! Maps and sets. A copy shares its table until one of the two is changed, since data-flow analyses copy far more
//! sets than they change.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

use super::table::{Entry, Table};
use super::{Join, Key, List, Value, outside};
use crate::{Fault, Result, hash};

#[derive(Clone, Default)]
pub struct Map(pub(super) Rc<Holder>);

#[derive(Clone, Default)]
pub(super) struct Holder {
    /// An empty map may have none.
    pub table: RefCell<Option<Rc<Table>>>,
    /// Where the last key was found. Programs ask for a key, read its value and write it, and so hash a long one once.
    last: Cell<usize>,
}

/// A map whose values are all undefined.
#[derive(Clone, Default, PartialEq)]
pub struct Set(pub Map);

impl Map {
    /// A map of keys and values that alternate.
    pub fn of(items: Vec<Value>) -> Value {
        let map = Map::default();
        for [key, value] in items.as_chunks().0 {
            map.insert(key.key(), value.clone());
        }
        Value::Map(map)
    }

    fn of_table(table: Option<Rc<Table>>) -> Map {
        Map(Rc::new(Holder { table: RefCell::new(table), last: Cell::default() }))
    }

    pub fn count(&self) -> i64 {
        self.table().len() as i64
    }

    pub fn contains(&self, key: Key<'_>) -> bool {
        self.search(&self.table(), key).is_ok()
    }

    pub fn find(&self, key: Key<'_>) -> Option<Value> {
        let table = self.table();
        Some(table.at(self.search(&table, key).ok()?)?.value.clone())
    }

    /// The key's value, which is undefined if there is none.
    #[inline]
    pub fn get(&self, key: Key<'_>) -> Value {
        self.find(key).unwrap_or(Value::Undefined)
    }

    /// The key's value, for a program that goes on to use it.
    #[inline]
    pub fn require(&self, key: Key<'_>) -> Result<Value> {
        self.find(key).ok_or_else(|| missing(key))
    }

    pub fn insert(&self, key: Key<'_>, value: Value) {
        let mut table = self.table_mut();
        match self.search(&table, key) {
            Ok(position) => table.set(position, value),
            Err(hash) => self.0.last.set(table.push(Entry { hash, key: key.to_value(), value })),
        }
    }

    pub fn join(&self, key: Key<'_>, join: Join<'_>) -> Result<()> {
        let mut table = self.table_mut();
        let found = self.search(&table, key);
        let mut value = found.map_or(Value::Undefined, |position| table.take(position));
        let joined = value.join(join);
        match found {
            Ok(position) => table.set(position, value),
            Err(hash) if joined.is_ok() => _ = table.push(Entry { hash, key: key.to_value(), value }),
            Err(_) => {}
        }
        joined
    }

    /// Adds to the key's int, which starts at zero.
    pub fn add(&self, key: Key<'_>, amount: i64) -> Result<()> {
        let (mut table, hash) = (self.table_mut(), key.hash());
        match table.find(hash, key) {
            Some(position) => table.add(position, amount)?,
            None => _ = table.push(Entry { hash, key: key.to_value(), value: Value::Int(amount) }),
        }
        Ok(())
    }

    /// The key's value, which `start` makes if there is none.
    pub fn open(&self, key: Key<'_>, start: fn() -> Value) -> Value {
        self.find(key).unwrap_or_else(|| {
            let value = start();
            self.insert(key, value.clone());
            value
        })
    }

    pub fn remove(&self, key: Key<'_>) {
        let found = self.search(&self.table(), key);
        if let Ok(position) = found {
            self.table_mut().remove(position);
        }
    }

    pub fn clear(&self) {
        self.0.table.take();
    }

    /// A new map with the same entries.
    pub fn copy(&self) -> Map {
        Map(Rc::new(Holder::clone(&self.0)))
    }

    pub fn keys(&self) -> List {
        self.list(|entry| &entry.key)
    }

    pub fn values(&self) -> List {
        self.list(|entry| &entry.value)
    }

    /// An item of [`keys`](Self::keys), without the list.
    pub fn nth_key(&self, index: i64) -> Result<Value> {
        self.nth(index, |entry| &entry.key)
    }

    pub fn nth_value(&self, index: i64) -> Result<Value> {
        self.nth(index, |entry| &entry.value)
    }

    fn nth(&self, index: i64, part: impl Fn(&Entry) -> &Value) -> Result<Value> {
        let table = self.table();
        table.nth(index as usize).map(part).cloned().ok_or_else(|| outside(index, table.len()))
    }

    pub(super) fn content_hash(&self) -> u64 {
        let table = self.table();
        let entries = table.entries().take_while(|entry| entry.value.is_affordable());
        entries.map(|entry| hash::mix(entry.hash, entry.value.content_hash())).fold(0, u64::wrapping_add)
    }

    pub(super) fn unshare(&mut self) {
        Rc::make_mut(&mut self.0);
    }

    fn list(&self, part: impl Fn(&Entry) -> &Value) -> List {
        let (table, list) = (self.table(), List::default());
        list.items_mut().reserve_exact(table.len());
        list.items_mut().extend(table.entries().map(part).cloned());
        list
    }

    /// The key's position, or else its hash.
    #[inline(always)]
    fn search(&self, table: &Table, key: Key<'_>) -> std::result::Result<usize, u64> {
        // A container may have changed since it was hashed, and whether it is found must not depend on the last search.
        let is_worth_a_look = match key {
            Key::Text(text) => text.len() > hash::MOST_EXACT,
            _ => matches!(key, Key::Other(Value::Node(_))),
        };
        let last = self.0.last.get();
        if is_worth_a_look && table.at(last).is_some_and(|entry| key.is(&entry.key)) {
            return Ok(last);
        }
        let hash = key.hash();
        // A loop over `keys` asks for each entry after the one before.
        table.find_from(last + 1, hash, key).inspect(|position| self.0.last.set(*position)).ok_or(hash)
    }

    #[inline]
    pub(super) fn table(&self) -> Ref<'_, Table> {
        Ref::map(self.0.table.borrow(), |table| table.as_deref().unwrap_or(Table::EMPTY))
    }

    #[inline(always)]
    fn table_mut(&self) -> RefMut<'_, Table> {
        RefMut::map(self.0.table.borrow_mut(), |table| {
            if table.as_mut().and_then(Rc::get_mut).is_none() {
                unshare(table);
            }
            table.as_mut().and_then(Rc::get_mut).expect("it has no other holder")
        })
    }

    fn shares_table(&self, other: &Map) -> bool {
        std::ptr::eq(&*self.table(), &*other.table())
    }
}

#[inline(never)]
fn unshare(table: &mut Option<Rc<Table>>) {
    *table = Some(Rc::new(table.as_deref().map_or_default(|shared| shared.roomy_copy(0))));
}

#[cold]
fn missing(key: Key<'_>) -> Fault {
    Fault::new(match key {
        Key::Text(key) => format!("the map has no key {key:?}"),
        Key::Int(key) => format!("the map has no key {key}"),
        Key::Other(_) => "the map has no such key".to_owned(),
    })
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        let (left, right) = (self.table(), other.table());
        let is_in_right = |it: &Entry| {
            it.key.is_affordable()
                && it.value.is_affordable()
                && right
                    .find(it.hash, it.key.key())
                    .and_then(|at| right.at(at))
                    .is_some_and(|twin| twin.value == it.value)
        };
        self.shares_table(other) || left.len() == right.len() && left.entries().all(is_in_right)
    }
}

impl Set {
    pub fn of(items: Vec<Value>) -> Value {
        Value::Set(items.into_iter().collect())
    }

    pub fn insert(&self, item: Key<'_>) {
        let hash = item.hash();
        if self.0.table().find(hash, item).is_none() {
            self.0.table_mut().push(Entry { hash, key: item.to_value(), value: Value::Undefined });
        }
    }

    pub fn union(&self, other: &Set) -> Set {
        if self.0.count() == 0 || self.0.shares_table(&other.0) {
            return Set(other.0.copy());
        }
        let (table, others) = (self.0.table(), other.0.table());
        let mut new = self.lacking(&others).peekable();
        if new.peek().is_none() {
            return Set(self.0.copy());
        }
        let mut both = table.roomy_copy(others.len().saturating_sub(table.len() / 2));
        both.extend(new);
        Set(Map::of_table(Some(Rc::new(both))))
    }

    /// Becomes the [`union`](Self::union). Nothing else may hold it.
    pub(super) fn absorb(&mut self, other: &Set) {
        if self.0.0.table.borrow().as_ref().is_some_and(|table| Rc::strong_count(table) == 1 && table.len() > 0) {
            let new: Vec<_> = self.lacking(&other.0.table()).collect();
            self.0.table_mut().extend(new.into_iter());
        } else {
            *self = self.union(other);
        }
    }

    /// Copies of the entries that this set lacks.
    fn lacking(&self, others: &Table) -> impl Iterator<Item = Entry> {
        let rehashed = |entry: &Entry| Entry { hash: entry.current_hash(), ..entry.clone() };
        others.entries().filter(|entry| !self.has(entry)).map(rehashed)
    }

    pub fn count_union(&self, other: &Set) -> i64 {
        self.0.count() + other.count_difference(self)
    }

    pub fn count_intersect(&self, other: &Set) -> i64 {
        self.0.count() - self.count_difference(other)
    }

    pub fn count_difference(&self, other: &Set) -> i64 {
        if self.0.shares_table(&other.0) {
            0
        } else {
            self.0.table().entries().filter(|it| !other.has(it)).count() as i64
        }
    }

    pub fn is_subset(&self, other: &Set) -> bool {
        self.0.shares_table(&other.0) || self.0.table().entries().all(|entry| other.has(entry))
    }

    /// The items that are in the other set, or else those that are not.
    pub fn select(&self, other: &Set, is_in_other: bool) -> Set {
        if self.0.shares_table(&other.0) {
            return if is_in_other { Set(self.0.copy()) } else { Set::default() };
        }
        let (table, is_kept) = (self.0.table(), |entry: &&Entry| other.has(entry) == is_in_other);
        let Some(first_lost) = table.entries().position(|entry| !is_kept(&entry)) else { return Set(self.0.copy()) };
        let later = table.entries().skip(first_lost + 1).filter(is_kept);
        let mut kept = table.entries().take(first_lost).chain(later).cloned().peekable();
        let kept = kept.peek().is_some().then(|| {
            let mut table = Table::EMPTY.roomy_copy(first_lost);
            table.extend(kept);
            Rc::new(table)
        });
        Set(Map::of_table(kept))
    }

    #[inline]
    fn has(&self, entry: &Entry) -> bool {
        self.0.table().find(entry.current_hash(), entry.key.key()).is_some()
    }
}

impl<T: Into<Value>> FromIterator<T> for Set {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Set {
        let set = Set::default();
        items.into_iter().for_each(|item| set.insert(item.into().key()));
        set
    }
}
