//! Arrays, maps, sets, stacks and queues.

use std::cmp::Ordering;

use crate::run::budget::reserve;
use crate::{Key, List, Map, Result, Set, Str, Value, fail};

/// The number of items.
///
/// Boa: `len(array of V|stack of V|queue of V): int`
#[inline]
pub fn list_len(list: &List) -> i64 {
    list.count()
}

/// The number of keys.
///
/// Boa: `len(map[K] of V): int`
pub fn map_len(map: &Map) -> i64 {
    map.count()
}

/// The number of items.
///
/// Boa: `len(set of V): int`
pub fn set_len(set: &Set) -> i64 {
    set.0.count()
}

/// A new array of a length, filled with one value. The first argument gives only its type.
///
/// Boa: `new(array of V, int, V): array of V`
pub fn new(_: &Value, len: i64, item: &Value) -> Result<List> {
    let Ok(len) = usize::try_from(len) else { fail!("an array cannot have the length {len}") };
    reserve(len.saturating_mul(size_of::<Value>()))?;
    Ok(std::iter::repeat_n(item.clone(), len).collect())
}

/// A sorted copy.
///
/// Boa: `sort(array of int): array of int`
/// Boa: `sort(array of float): array of float`
/// Boa: `sort(array of string): array of string`
/// Boa: `sort(array of time): array of time`
pub fn sort(list: &List) -> List {
    let sorted = copy_list(list);
    if !sorted.items().iter().all(Value::is_affordable) {
        return sorted;
    }
    sorted.items_mut().make_contiguous().sort_unstable_by(|left, right| match (left, right) {
        (Value::Int(left), Value::Int(right)) => left.cmp(right),
        (Value::Float(left), Value::Float(right)) if left.is_nan() || right.is_nan() => {
            left.is_nan().cmp(&right.is_nan())
        }
        (Value::Float(left), Value::Float(right)) => left.total_cmp(right),
        (Value::Str(left), Value::Str(right)) => Str::order(left, right),
        _ if left.is_defined() != right.is_defined() => left.is_defined().cmp(&right.is_defined()),
        _ => Ordering::Equal,
    });
    sorted
}

/// A sorted copy. Older programs name a comparison, which Boa never used.
///
/// Boa: `sort(array of int, string): array of int`
/// Boa: `sort(array of float, string): array of float`
/// Boa: `sort(array of string, string): array of string`
/// Boa: `sort(array of time, string): array of time`
pub fn sort_with_comparison(list: &List, _: &str) -> List {
    sort(list)
}

/// Whether the map has the key.
///
/// Boa: `haskey(map[K] of V, K): bool`
#[inline]
pub fn haskey(map: &Map, key: Key<'_>) -> bool {
    map.contains(key)
}

/// The value at a key, or a default.
///
/// Boa: `lookup(map[K] of V, K, V): V`
#[inline]
pub fn lookup(map: &Map, key: Key<'_>, mut default: Value) -> Value {
    if let Some(value) = map.find(key) {
        default.assign(value);
    }
    default
}

/// The keys, in order of insertion.
///
/// Boa: `keys(map[K] of V): array of K`
pub fn keys(map: &Map) -> List {
    map.keys()
}

/// The values, in the order of their keys.
///
/// Boa: `values(map[K] of V): array of V`
pub fn map_values(map: &Map) -> List {
    map.values()
}

/// The items, in order of insertion.
///
/// Boa: `values(set of V): array of V`
pub fn set_values(set: &Set) -> List {
    set.0.keys()
}

/// A new container with the same items, the oldest first.
///
/// Boa: `values(stack of V|queue of V): array of V`
/// Boa: `clone(array of V): array of V`
/// Boa: `clone(stack of V): stack of V`
/// Boa: `clone(queue of V): queue of V`
pub fn copy_list(list: &List) -> List {
    let mut copy = Vec::new();
    list.copy_into(&mut copy);
    copy.into()
}

/// A new map with the same keys and values.
///
/// Boa: `clone(map[K] of V): map[K] of V`
pub fn copy_map(map: &Map) -> Map {
    map.copy()
}

/// A new set with the same items.
///
/// Boa: `clone(set of V): set of V`
pub fn copy_set(set: &Set) -> Set {
    Set(set.0.copy())
}

/// Removes a key, if it is there.
///
/// Boa: `remove(map[K] of V, K)` (Mutates)
pub fn remove_key(map: &Map, key: Key<'_>) {
    map.remove(key);
}

/// Removes an item, if it is there.
///
/// Boa: `remove(set of V, V)` (Mutates)
pub fn remove_item(set: &Set, item: Key<'_>) {
    set.0.remove(item);
}

/// Removes all keys.
///
/// Boa: `clear(map[K] of V)` (Mutates, Empties)
pub fn clear_map(map: &Map) {
    map.clear();
}

/// Removes all items.
///
/// Boa: `clear(set of V)` (Mutates, Empties)
pub fn clear_set(set: &Set) {
    set.0.clear();
}

/// Removes all items.
///
/// Boa: `clear(stack of V|queue of V)` (Mutates, Empties)
pub fn clear_list(list: &List) {
    list.items_mut().clear();
}

/// Adds an item to the top of a stack, or the back of a queue.
///
/// Boa: `push(stack of V, V)` (Mutates)
/// Boa: `offer(queue of V, V)` (Mutates)
pub fn push(list: &List, item: Value) {
    list.items_mut().push_back(item);
}

/// Removes the top item. It is undefined if the stack is empty.
///
/// Boa: `pop(stack of V): V` (Mutates)
pub fn pop(stack: &List) -> Value {
    stack.items_mut().pop_back().unwrap_or_default()
}

/// Removes the front item. It is undefined if the queue is empty.
///
/// Boa: `poll(queue of V): V` (Mutates)
pub fn poll(queue: &List) -> Value {
    queue.items_mut().pop_front().unwrap_or_default()
}

/// The top item. It is undefined if the stack is empty.
///
/// Boa: `peek(stack of V): V`
pub fn top(stack: &List) -> Value {
    stack.items().back().cloned().unwrap_or_default()
}

/// The front item. It is undefined if the queue is empty.
///
/// Boa: `peek(queue of V): V`
pub fn front(queue: &List) -> Value {
    queue.items().front().cloned().unwrap_or_default()
}

/// Adds an item, unless it is there.
///
/// Boa: `add(set of V, V)` (Mutates)
#[inline]
pub fn add(set: &Set, item: Key<'_>) {
    set.insert(item);
}

/// Whether the set has the item.
///
/// Boa: `contains(set of V, V): bool`
#[inline]
pub fn contains(set: &Set, item: Key<'_>) -> bool {
    set.0.contains(item)
}

/// Whether the first set has every item of the second.
///
/// Boa: `containsall(set of V, set of V): bool`
pub fn containsall(set: &Set, items: &Set) -> bool {
    items.is_subset(set)
}

/// The items of either set.
///
/// Boa: `union(set of V, set of V): set of V`
pub fn union(left: &Set, right: &Set) -> Set {
    left.union(right)
}

/// The items of both sets.
///
/// Boa: `intersect(set of V, set of V): set of V`
pub fn intersect(left: &Set, right: &Set) -> Set {
    left.select(right, true)
}

/// The items of the first set that are not in the second.
///
/// Boa: `difference(set of V, set of V): set of V`
pub fn difference(left: &Set, right: &Set) -> Set {
    left.select(right, false)
}

/// The items of exactly one of the sets.
///
/// Boa: `symdiff(set of V, set of V): set of V`
pub fn symdiff(left: &Set, right: &Set) -> Set {
    union(&difference(left, right), &difference(right, left))
}
