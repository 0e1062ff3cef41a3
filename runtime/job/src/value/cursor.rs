//! A loop over the characters of a string asks for its length and for a substring in every pass. A cursor keeps what
//! that takes in the loop's own variables.

use std::cell::Cell;

use super::Str;
use super::ruler::Run;
use crate::Result;

/// It must be used with one string only.
#[derive(Default)]
pub struct Cursor {
    units: Cell<Option<usize>>,
    run: Cell<Run>,
}

impl Cursor {
    /// As the built-in [`length`](crate::builtins::strings::length).
    #[inline(always)]
    pub fn length(&self, text: &Str) -> i64 {
        let units = self.units.get().unwrap_or_else(|| text.units());
        self.units.set(Some(units));
        units as i64
    }

    /// As the built-in [`substring`](crate::builtins::strings::substring).
    #[inline(always)]
    pub fn substring(&self, text: &Str, start: i64, end: i64) -> Result<Str> {
        if let Some(range) = self.run.get().bytes(start as usize..end as usize) {
            return Ok(text.ascii_slice(range));
        }
        let part = text.measure_off(start as usize..end as usize)?;
        self.run.set(text.latest_run());
        Ok(part)
    }

    /// As [`Str::character`].
    #[inline(always)]
    pub fn character(&self, text: &Str, position: i64) -> Result<i64> {
        if let Some(range) = self.run.get().bytes(position as usize..(position as usize).wrapping_add(1)) {
            return Ok(text.as_bytes()[range.start].into());
        }
        let character = text.character(position)?;
        self.run.set(text.latest_run());
        Ok(character)
    }
}
