//! A fast hash and an index over items that live elsewhere. The standard library offers neither.

use crate::bytes::{SHORT, ends, packed};

const PI: u64 = 0x243f_6a88_85a3_08d3;
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Folds one word into a hash.
#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    multiply(hash ^ word ^ PI, GOLDEN)
}

#[inline]
fn multiply(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// Two texts of the same length, up to this many bytes, are equal if their [`quick`] hashes are.
pub const MOST_EXACT: usize = 8;

/// For tables in memory. It takes twice as much in a step as [`bytes()`], and has no loop for a short text.
#[inline(always)]
pub fn quick(text: &[u8]) -> u64 {
    if text.len() <= MOST_EXACT {
        // Each step can be undone.
        let word = packed(text);
        let product = (word ^ word >> 29 ^ text.len() as u64).wrapping_mul(GOLDEN);
        return product ^ product >> 32;
    }
    let step = |hash: u64, [low, high]: [u64; 2]| multiply(low ^ PI, high ^ hash);
    let start = GOLDEN.wrapping_mul(text.len() as u64 + 1);
    let Some((_, last)) = text.split_last_chunk::<SHORT>() else { return step(start, ends(text)) };
    let words = |chunk: &[u8; SHORT]| [u128::from_le_bytes(*chunk) as u64, (u128::from_le_bytes(*chunk) >> 64) as u64];
    mix(0, step(text[..text.len() - 1].as_chunks().0.iter().map(words).fold(start, step), words(last)))
}

/// Datasets store this hash and programs can print it, so it never changes.
#[inline]
pub fn bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(mix(0, bytes.len() as u64), |hash, word| mix(hash, u64::from_le_bytes(*word)));
    let last = match bytes.last_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => rest.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    mix(hash, last)
}

/// Finds the ids of items by their hashes, with linear probing.
#[derive(Clone, Default)]
pub struct Index {
    slots: Vec<Slot>,
    len: usize,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// The id plus one, or zero in an empty slot.
    entry: u32,
}

impl Index {
    pub const EMPTY: Index = Index { slots: Vec::new(), len: 0 };

    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl FnMut(u32) -> bool) -> Option<u32> {
        self.position(hash, is_wanted).map(|(_, id)| id)
    }

    /// Adds an id that is not there yet.
    #[inline]
    pub fn insert(&mut self, hash: u64, id: u32) {
        self.reserve(1);
        self.place(Slot { hash: hash as u32, entry: id + 1 });
        self.len += 1;
    }

    #[inline]
    pub fn reserve(&mut self, more: usize) {
        if (self.len + more) * 2 > self.slots.len() {
            self.grow(((self.len + more) * 2).next_power_of_two().max(8));
        }
    }

    pub fn remove(&mut self, hash: u64, is_wanted: impl FnMut(u32) -> bool) -> Option<u32> {
        let ((mut hole, id), mask) = (self.position(hash, is_wanted)?, self.slots.len() - 1);
        // Later slots of the run move back, so that no search ends early at the hole.
        let mut next = (hole + 1) & mask;
        while self.slots[next].entry != 0 {
            if next.wrapping_sub(self.slots[next].hash as usize) & mask >= next.wrapping_sub(hole) & mask {
                self.slots[hole] = self.slots[next];
                hole = next;
            }
            next = (next + 1) & mask;
        }
        self.slots[hole] = Slot::default();
        self.len -= 1;
        Some(id)
    }

    #[inline(always)]
    fn position(&self, hash: u64, mut is_wanted: impl FnMut(u32) -> bool) -> Option<(usize, u32)> {
        let mask = self.slots.len().wrapping_sub(1);
        let mut position = hash as u32 as usize & mask;
        loop {
            let slot = self.slots.get(position).filter(|slot| slot.entry != 0)?;
            if slot.hash == hash as u32 && is_wanted(slot.entry - 1) {
                return Some((position, slot.entry - 1));
            }
            position = (position + 1) & mask;
        }
    }

    #[inline]
    fn place(&mut self, slot: Slot) {
        let mask = self.slots.len() - 1;
        let mut position = slot.hash as usize & mask;
        while self.slots[position].entry != 0 {
            position = (position + 1) & mask;
        }
        self.slots[position] = slot;
    }

    fn grow(&mut self, slots: usize) {
        for slot in std::mem::replace(&mut self.slots, vec![Slot::default(); slots]) {
            if slot.entry != 0 {
                self.place(slot);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn short_texts_of_one_length_never_share_a_quick_hash() {
        for len in 0..=MOST_EXACT {
            let text = |number: usize| (0..len).map(move |at| [0, 1, 0x80, 0xff][number >> (2 * at) & 3]);
            let hashes: BTreeSet<_> = (0..1 << (2 * len)).map(|number| quick(&Vec::from_iter(text(number)))).collect();
            assert_eq!(hashes.len(), 1 << (2 * len));
        }
    }
}
