//! Gives each different key of an output a small number.
//!
//! Each column is interned alone, and a key is a chain of pairs: the key so far, and the next column. So a long file
//! name is stored and sorted once however many keys hold it, and a column that repeats costs one comparison.

use boa_fuse_job::abi::Datum;
use boa_fuse_job::bytes::{common_prefix, same};
use boa_fuse_job::hash::{self, Index};

use crate::Scalar;
use crate::text::{ordered_bits, put_index_part, with_value};

/// What an entry takes in a vector and an index that have just grown, and then while it is sorted.
const ENTRY_BYTES: usize = 72;
const PATIENCE: u8 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Index,
    LastIndex,
    /// A value that sorts by its text.
    TextMember,
    /// A value that sorts by its size.
    NumberMember,
}

pub struct Keys {
    columns: Vec<Column>,
    pub bytes: usize,
}

struct Column {
    ty: Scalar,
    role: Role,
    texts: Texts,
    numbers: Words,
    /// The keys up to this column. The first column needs none.
    pairs: Words,
}

impl Keys {
    pub fn new(columns: &[(Scalar, Role)]) -> Keys {
        let column = |&(ty, role)| Column {
            ty,
            role,
            texts: Texts::default(),
            numbers: Words::default(),
            pairs: Words::default(),
        };
        Keys { columns: columns.iter().map(column).collect(), bytes: 0 }
    }

    /// The number of the key that `data` starts with. Numbers count up from 0.
    #[inline]
    pub fn intern(&mut self, data: &[Datum<'_>]) -> usize {
        if self.columns.is_empty() { 0 } else { self.intern_columns(data) }
    }

    fn intern_columns(&mut self, data: &[Datum<'_>]) -> usize {
        let mut key = 0;
        for (position, (column, datum)) in self.columns.iter_mut().zip(data).enumerate() {
            let part = match column.ty {
                Scalar::Text => column.texts.intern(datum.as_text(), &mut self.bytes),
                Scalar::Float if datum.as_float().is_nan() => {
                    column.numbers.intern(f64::NAN.to_bits(), &mut self.bytes)
                }
                _ => column.numbers.intern(datum.as_int() as u64, &mut self.bytes),
            };
            key = if position == 0 { part } else { column.pairs.intern(pair(key, part), &mut self.bytes) };
        }
        key as usize
    }

    /// Fills `data` with the parts of a key.
    pub fn get<'a>(&'a self, key: usize, data: &mut Vec<Datum<'a>>) {
        data.clear();
        data.extend(self.parts_backwards(key).map(|(position, part)| self.columns[position].get(part)));
        data.reverse();
    }

    /// Calls `visit` with each key's number, index and member, in the order of a run.
    pub fn in_order<E>(&self, mut visit: impl FnMut(usize, &[u8], &[u8]) -> Result<(), E>) -> Result<(), E> {
        let printed: Vec<Printed> = self.columns.iter().map(Column::print).collect();
        let mut order = printed.first().map_or(vec![0], Printed::order);
        for (column, printed) in self.columns.iter().zip(&printed).skip(1) {
            let (key_ranks, part_ranks) = (ranks(&order), ranks(&printed.order()));
            let rank = |&both: &u64| pair(key_ranks[(both >> 32) as usize], part_ranks[both as u32 as usize]);
            order = ascending(column.pairs.words.iter().map(rank));
        }
        let indices = self.columns.iter().filter(|column| matches!(column.role, Role::Index | Role::LastIndex)).count();
        let (mut parts, mut index) = (vec![&[][..]; self.columns.len()], Vec::new());
        order.into_iter().try_for_each(|key| {
            for (position, part) in self.parts_backwards(key as usize) {
                parts[position] = printed[position].get(part);
            }
            index.clear();
            index.extend_from_slice(if indices == 0 { b"[]" } else { b"[" });
            parts[..indices].iter().for_each(|part| index.extend_from_slice(part));
            visit(key as usize, &index, parts.get(indices).copied().unwrap_or_default())
        })
    }

    /// The position and number of each part of a key.
    fn parts_backwards(&self, mut key: usize) -> impl Iterator<Item = (usize, usize)> {
        self.columns.iter().enumerate().rev().map(move |(position, column)| {
            let both = if position == 0 { key as u64 } else { column.pairs.words[key] };
            key = (both >> 32) as usize;
            (position, both as u32 as usize)
        })
    }
}

#[inline]
fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The positions of the items, from that of the least.
fn ascending<T: Ord>(items: impl Iterator<Item = T>) -> Vec<u32> {
    let mut items: Vec<(T, u32)> = items.zip(0..).collect();
    items.sort_unstable_by(|left, right| left.0.cmp(&right.0));
    items.iter().map(|item| item.1).collect()
}

fn ranks(order: &[u32]) -> Vec<u32> {
    let mut ranks = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&position, rank)| ranks[position as usize] = rank);
    ranks
}

impl Column {
    fn get(&self, part: usize) -> Datum<'_> {
        match self.ty {
            Scalar::Text => Datum::text(&self.texts.text[span(&self.texts.ends, part)]),
            _ => Datum::int(self.numbers.words[part] as i64),
        }
    }

    fn print(&self) -> Printed {
        let mut bytes = Vec::with_capacity(self.texts.text.len() + 2 * self.texts.ends.len());
        let ends = (0..self.texts.ends.len() + self.numbers.words.len()).map(|part| {
            let datum = self.get(part);
            match self.role {
                Role::Index => put_index_part(&mut bytes, datum, self.ty, false),
                Role::LastIndex => put_index_part(&mut bytes, datum, self.ty, true),
                Role::TextMember => with_value(datum, self.ty, |text| bytes.extend_from_slice(text)),
                Role::NumberMember => bytes.extend(ordered_bits(datum, self.ty).to_be_bytes()),
            }
            bytes.len()
        });
        Printed { ends: ends.collect(), bytes }
    }
}

/// A column's parts as a run holds them.
struct Printed {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Printed {
    fn get(&self, part: usize) -> &[u8] {
        &self.bytes[span(&self.ends, part)]
    }

    fn order(&self) -> Vec<u32> {
        let texts = (0..self.ends.len()).map(|part| self.get(part));
        let shared = texts.clone().reduce(|shared, text| &shared[..common_prefix(shared, text)]).map_or(0, <[u8]>::len);
        // Most comparisons end at the first word that can differ, which is at hand without a cache miss.
        let word = |text: &[u8]| u64::from_be_bytes(std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)));
        ascending(texts.map(|text| (word(&text[shared..]), text)))
    }
}

#[inline]
fn span(ends: &[usize], position: usize) -> std::ops::Range<usize> {
    position.checked_sub(1).map_or(0, |before| ends[before])..ends[position]
}

#[derive(Default)]
struct Texts {
    text: String,
    ends: Vec<usize>,
    index: Index,
    last: u32,
    /// How many more times to try `last` in vain. It is tried again once a text repeats.
    patience: u8,
}

impl Texts {
    #[inline]
    fn intern(&mut self, text: &str, bytes: &mut usize) -> u32 {
        let is_it = |id: u32| same(&self.text.as_bytes()[span(&self.ends, id as usize)], text.as_bytes());
        if self.patience > 0 && is_it(self.last) {
            self.patience = PATIENCE;
            return self.last;
        }
        let hash = hash::quick(text.as_bytes());
        let id = self.index.find(hash, is_it).unwrap_or_else(|| self.add(text, hash, bytes));
        self.patience = if id == self.last { PATIENCE } else { self.patience.saturating_sub(1) };
        self.last = id;
        id
    }

    #[inline(never)]
    fn add(&mut self, text: &str, hash: u64, bytes: &mut usize) -> u32 {
        let id = self.ends.len() as u32;
        self.index.insert(hash, id);
        self.text.push_str(text);
        self.ends.push(self.text.len());
        *bytes += ENTRY_BYTES + 2 * text.len();
        id
    }
}

#[derive(Default)]
struct Words {
    words: Vec<u64>,
    index: Index,
    last: u32,
}

impl Words {
    #[inline]
    fn intern(&mut self, word: u64, bytes: &mut usize) -> u32 {
        if self.words.get(self.last as usize) != Some(&word) {
            let hash = hash::mix(0, word);
            self.last = self.index.find(hash, |id| self.words[id as usize] == word).unwrap_or_else(|| {
                let id = self.words.len() as u32;
                self.index.insert(hash, id);
                self.words.push(word);
                *bytes += ENTRY_BYTES;
                id
            });
        }
        self.last
    }
}
