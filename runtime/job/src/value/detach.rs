//! Copying the strings that point into a segment, so that values can outlive it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::table::Table;
use super::{LONG_TEXT, Map, Set, Str, Value};

/// No limit can stop it, so what is shared is met once and stays shared. All is known by its address.
#[derive(Default)]
pub struct Detacher {
    containers: BTreeSet<usize>,
    tables: BTreeMap<usize, Rc<Table>>,
    texts: BTreeMap<(usize, usize), Str>,
}

impl Detacher {
    pub fn detach(&mut self, value: &mut Value) {
        match value {
            Value::Str(text) => self.text(text),
            Value::List(list) if self.is_new(&list.0) => list.items_mut().iter_mut().for_each(|item| self.detach(item)),
            Value::Map(map) | Value::Set(Set(map)) if self.is_new(&map.0) => self.map(map),
            _ => {}
        }
    }

    fn is_new<T>(&mut self, container: &Rc<T>) -> bool {
        Rc::strong_count(container) == 1 || self.containers.insert(Rc::as_ptr(container).addr())
    }

    fn text(&mut self, text: &mut Str) {
        let copy = || Str::from(text.as_str());
        *text = match text.len() {
            _ if !text.is_borrowed() => return,
            ..=LONG_TEXT => copy(),
            len => self.texts.entry((text.as_ptr().addr(), len)).or_insert_with(copy).clone(),
        };
    }

    fn map(&mut self, map: &Map) {
        let Some(table) = &mut *map.0.table.borrow_mut() else { return };
        let (address, is_shared) = (Rc::as_ptr(table).addr(), Rc::strong_count(table) > 1);
        if let Some(detached) = self.tables.get(&address) {
            *table = detached.clone();
            return;
        }
        Rc::make_mut(table).settle(|value| self.detach(value));
        if is_shared {
            self.tables.insert(address, table.clone());
        }
    }
}

impl Value {
    /// Whether it points into a segment, or can come to through another holder.
    #[inline]
    pub(super) fn may_borrow(&self) -> bool {
        match self {
            Value::Str(text) => text.is_borrowed(),
            other => matches!(other, Value::List(_) | Value::Map(_) | Value::Set(_)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Key, List};

    #[test]
    fn copies_of_a_set_go_on_sharing_a_table_that_owns_its_strings() {
        let set: Set = [Str::borrowed("text")].into_iter().collect();
        let copies = [set.0.copy(), set.0.copy()];
        drop(set);
        Detacher::default().detach(&mut List::of(copies.clone().map(|copy| Set(copy).into()).into()));
        let [first, second] = copies.map(|copy| copy.0.table.take().unwrap());
        assert!(Rc::ptr_eq(&first, &second));
        let key = first.entries().next().unwrap().key.clone().into_str();
        assert_eq!((key.as_str(), key.is_borrowed()), ("text", false));
    }

    #[test]
    fn what_a_map_gains_between_two_segments_is_detached_too() {
        let (map, text) = (Map::default(), || Value::Str(Str::borrowed("text")));
        for round in 0..40 {
            map.insert(Key::Int(round), text());
            map.insert(Key::Int(round / 3), text());
            map.remove(Key::Int(round - 2));
            Detacher::default().detach(&mut map.clone().into());
            assert!(!map.values().items().iter().any(Value::may_borrow));
        }
    }
}
