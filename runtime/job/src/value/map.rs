//! Maps and sets. A copy shares its table until one of the two is changed, since data-flow analyses copy far more
//! sets than they change.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use super::table::{Entry, Table};
use super::{List, Value};
use crate::{Result, fail, hash};

/// An empty one may have no table.
#[derive(Clone, Default)]
pub struct Map(pub(super) Rc<RefCell<Option<Rc<Table>>>>);

/// A map whose values are all undefined.
#[derive(Clone, Default, PartialEq)]
pub struct Set(pub Map);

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
        self.table().len() as i64
    }

    pub fn contains(&self, key: &Value) -> bool {
        self.table().find(key.content_hash(), key).is_some()
    }

    pub fn find(&self, key: &Value) -> Option<Value> {
        self.table().find(key.content_hash(), key).map(|(_, entry)| entry.value.clone())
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
        let hash = key.content_hash();
        match self.position(hash, &key) {
            Some(position) => self.table_mut().set(position, value),
            None => self.table_mut().push(Entry { hash, key, value }),
        }
    }

    pub fn remove(&self, key: &Value) {
        if let Some(position) = self.position(key.content_hash(), key) {
            self.table_mut().remove(position);
        }
    }

    pub fn clear(&self) {
        self.0.take();
    }

    /// A new map with the same entries.
    pub fn copy(&self) -> Map {
        Map(Rc::new(RefCell::clone(&self.0)))
    }

    pub fn keys(&self) -> List {
        self.list(|entry| &entry.key)
    }

    pub fn values(&self) -> List {
        self.list(|entry| &entry.value)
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

    #[inline]
    fn position(&self, hash: u64, key: &Value) -> Option<usize> {
        self.table().find(hash, key).map(|(position, _)| position)
    }

    #[inline]
    fn table(&self) -> Ref<'_, Table> {
        Ref::map(self.0.borrow(), |table| table.as_deref().unwrap_or(Table::EMPTY))
    }

    #[inline]
    fn table_mut(&self) -> RefMut<'_, Table> {
        RefMut::map(self.0.borrow_mut(), |table| {
            let table = table.get_or_insert_default();
            if Rc::strong_count(table) > 1 {
                *table = Rc::new(table.roomy_copy());
            }
            Rc::make_mut(table)
        })
    }

    fn shares_table(&self, other: &Map) -> bool {
        std::ptr::eq(&*self.table(), &*other.table())
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        let (left, right) = (self.table(), other.table());
        let is_in_right = |it: &Entry| {
            it.key.is_affordable()
                && it.value.is_affordable()
                && right.find(it.hash, &it.key).is_some_and(|(_, twin)| twin.value == it.value)
        };
        self.shares_table(other) || left.len() == right.len() && left.entries().all(is_in_right)
    }
}

impl Set {
    pub fn of(items: &[Value]) -> Value {
        Value::Set(items.iter().cloned().collect())
    }

    pub fn insert(&self, item: Value) {
        self.insert_hashed(item.content_hash(), &item);
    }

    pub fn union(&self, other: &Set) -> Set {
        if self.0.count() == 0 || self.0.shares_table(&other.0) {
            return Set(other.0.copy());
        }
        let both = Set(self.0.copy());
        other.0.table().entries().for_each(|entry| both.insert_hashed(entry.current_hash(), &entry.key));
        both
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
        let kept = kept.peek().is_some().then(|| Rc::new(Table::of_distinct(first_lost + 4, kept)));
        Set(Map(Rc::new(RefCell::new(kept))))
    }

    #[inline]
    fn has(&self, entry: &Entry) -> bool {
        self.0.position(entry.current_hash(), &entry.key).is_some()
    }

    #[inline]
    fn insert_hashed(&self, hash: u64, item: &Value) {
        if self.0.position(hash, item).is_none() {
            self.0.table_mut().push(Entry { hash, key: item.clone(), value: Value::Undefined });
        }
    }
}

impl<T: Into<Value>> FromIterator<T> for Set {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Set {
        let set = Set::default();
        items.into_iter().for_each(|item| set.insert(item.into()));
        set
    }
}
