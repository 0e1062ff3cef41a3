//! What a map or set is asked for. A key borrows, so a lookup copies and frees nothing.

use super::{Str, Value};
use crate::{bytes, hash};

#[derive(Clone, Copy)]
pub enum Key<'a> {
    Int(i64),
    /// It is defined.
    Text(&'a Str),
    /// It is neither of those.
    Other(&'a Value),
}

impl Value {
    #[inline]
    pub fn key(&self) -> Key<'_> {
        match self {
            Value::Int(number) => Key::Int(*number),
            Value::Str(text) => Key::Text(text),
            other => Key::Other(other),
        }
    }
}

impl Str {
    #[inline]
    pub fn key(&self) -> Key<'_> {
        if self.is_defined() { Key::Text(self) } else { Key::Other(const { &Value::Undefined }) }
    }
}

impl Key<'_> {
    /// A hash that equal keys share.
    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        match self {
            Key::Int(number) => hash::mix(0, number as u64),
            Key::Text(text) => hash::quick(text.as_bytes()),
            Key::Other(value) => value.content_hash(),
        }
    }

    #[inline(always)]
    pub(super) fn is(self, value: &Value) -> bool {
        match (self, value) {
            (Key::Int(left), Value::Int(right)) => left == *right,
            (Key::Text(left), Value::Str(right)) => bytes::same(left.as_bytes(), right.as_bytes()),
            (Key::Other(left), right) => left == right,
            _ => false,
        }
    }

    /// [`is`](Self::is) for a value with the same hash, which spares reading a short text from wherever it lies.
    #[inline(always)]
    pub(super) fn is_hashed(self, value: &Value) -> bool {
        match (self, value) {
            (Key::Text(left), Value::Str(right)) if left.len() <= hash::MOST_EXACT => left.len() == right.len(),
            _ => self.is(value),
        }
    }

    pub(super) fn to_value(self) -> Value {
        match self {
            Key::Int(number) => Value::Int(number),
            Key::Text(text) => text.clone().into(),
            Key::Other(value) => value.clone(),
        }
    }
}
