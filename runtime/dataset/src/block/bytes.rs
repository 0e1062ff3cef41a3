//! Integers in byte streams. They are LEB128, and signed ones are zigzagged first.

use anyhow::{Context, Result};

const TOO_SHORT: &str = "a stream ends too soon";

/// Appends an unsigned LEB128 integer.
#[inline]
pub fn put(stream: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        stream.push(value as u8 | 0x80);
        value >>= 7;
    }
    stream.push(value as u8);
}

pub fn put_signed(stream: &mut Vec<u8>, value: i64) {
    put(stream, (value << 1 ^ value >> 63) as u64);
}

/// Takes an unsigned LEB128 integer off the front of some bytes.
#[inline(always)]
pub fn split_integer(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for position in 0..10 {
        let byte = bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << (7 * position);
        if *byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// What is left of a stream.
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    #[inline(always)]
    pub fn unsigned(&mut self) -> Result<u64> {
        split_integer(&mut self.0).context("an integer is cut short or too long")
    }

    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        self.unsigned().map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
    }

    /// An integer that must fit the type asked for.
    #[inline(always)]
    pub fn small<T: TryFrom<u64>>(&mut self) -> Result<T> {
        T::try_from(self.unsigned()?).ok().context("an integer is too large")
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).context(TOO_SHORT)
    }

    /// A little-endian integer of one to four bytes, in a stream that ends with three spare ones.
    #[inline]
    pub fn fixed(&mut self, width: usize) -> Result<u32> {
        let word = u32::from_le_bytes(*self.0.first_chunk().context(TOO_SHORT)?);
        self.0 = &self.0[width.min(4)..];
        Ok(word & u32::MAX >> (32 - 8 * width))
    }
}

/// The stream that [`Input::fixed`] reads.
pub fn fixed(values: &[u32], width: usize) -> Vec<u8> {
    let mut stream = Vec::with_capacity(values.len() * width + 3);
    values.iter().for_each(|value| stream.extend_from_slice(&value.to_le_bytes()[..width]));
    stream.extend([0; 3]);
    stream
}
