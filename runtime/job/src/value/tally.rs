//! Tallies as bytes, so that the portions of a project can be added up on another thread.
//!
//! A tally is an int, a set or a map of tallies, with ints or strings as keys. Adding the portions in their order leaves
//! each key where a single walk would have put it.

use super::{Map, Set, Slot, Str, Value};
use crate::prelude::{new_map, new_set};
use crate::{Fault, Result};

// Each value starts with one of these, or with a string's length. Then comes an int, or the number of a container's keys.
const INT: i64 = -1;
const UNDEFINED: i64 = -2;
const MAP: i64 = -3;
const SET: i64 = -4;

impl Value {
    /// Writes a tally, or one of its keys.
    pub(crate) fn write_tally(&self, bytes: &mut Vec<u8>) {
        let mut put = |number: i64| bytes.extend(number.to_le_bytes());
        match self {
            Value::Int(number) => [INT, *number].into_iter().for_each(put),
            Value::Str(text) => {
                put(text.len() as i64);
                bytes.extend_from_slice(text.as_bytes());
            }
            Value::Set(Set(set)) => {
                [SET, set.count()].into_iter().for_each(put);
                set.table().entries().for_each(|entry| entry.key.write_tally(bytes));
            }
            Value::Map(map) => {
                [MAP, map.count()].into_iter().for_each(put);
                map.table().entries().flat_map(|it| [&it.key, &it.value]).for_each(|part| part.write_tally(bytes));
            }
            _ => put(UNDEFINED),
        }
    }
}

impl Slot {
    /// Takes what a tally of the same type wrote from the front of the bytes.
    pub(crate) fn add_tally(&self, bytes: &mut &[u8]) -> Result<()> {
        match (take_number(bytes)?, take_number(bytes)?) {
            (INT, more) => self.set_int(self.int().wrapping_add(more)),
            (_, keys) => add_keys(&self.get(), keys, bytes)?,
        }
        Ok(())
    }
}

fn add_keys(container: &Value, keys: i64, bytes: &mut &[u8]) -> Result<()> {
    (0..keys).try_for_each(|_| match container {
        Value::Set(set) => take_key(bytes).map(|item| set.insert(item.key())),
        map => add_entry(map.map()?, bytes),
    })
}

fn add_entry(map: &Map, bytes: &mut &[u8]) -> Result<()> {
    match (take_key(bytes)?, take_number(bytes)?, take_number(bytes)?) {
        (key, INT, more) => map.add(key.key(), more),
        (key, kind, keys) => add_keys(&map.open(key.key(), if kind == MAP { new_map } else { new_set }), keys, bytes),
    }
}

fn take_key(bytes: &mut &[u8]) -> Result<Value> {
    Ok(match take_number(bytes)? {
        INT => Value::Int(take_number(bytes)?),
        UNDEFINED => Value::Undefined,
        len => {
            let text = bytes.split_off(..len as usize).and_then(|text| str::from_utf8(text).ok());
            Value::Str(Str::from(text.ok_or_else(damaged)?))
        }
    })
}

fn take_number(bytes: &mut &[u8]) -> Result<i64> {
    bytes.split_off(..8).and_then(<[u8]>::first_chunk).copied().map(i64::from_le_bytes).ok_or_else(damaged)
}

fn damaged() -> Fault {
    Fault::new("the counts of a part of the project are damaged")
}
