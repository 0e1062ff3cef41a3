//! What generated code does with strings.

use std::cmp::Ordering;
use std::ops::Range;

use super::Str;
use super::ruler::{Ruler, Run, SPACING, ask_latest_ruler, with_ruler_of};
use crate::run::budget::{self, reserve};
use crate::{Fault, Result, bytes, fail};

/// Making a string of no more bytes is noticed soon enough as the program takes steps.
const UNRESERVED: usize = 256;

impl Str {
    #[inline(always)]
    pub fn text(&self) -> Result<&str> {
        if self.is_defined() { Ok(self) } else { Err(Fault::undefined()) }
    }

    #[inline(always)]
    pub fn defined(&self) -> Result<&Str> {
        if self.is_defined() { Ok(self) } else { Err(Fault::undefined()) }
    }

    /// The text as `+` joins it. As in Boa, an undefined string joins as `null`.
    #[inline(always)]
    pub fn joined(&self) -> &str {
        if self.is_defined() { self } else { "null" }
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        self
    }

    /// The length in UTF-16 units.
    #[inline(always)]
    pub fn units(&self) -> usize {
        if self.is_known_ascii() { self.len() } else { self.count_units() }
    }

    /// Whether it is known to be ASCII, or short and found to be. An item of an array is found so at each use.
    #[inline(always)]
    fn is_plainly_ascii(&self) -> bool {
        self.note_ascii(!self.is_known_ascii() && self.len() <= SPACING && bytes::is_ascii(self.as_bytes()));
        self.is_known_ascii()
    }

    fn count_units(&self) -> usize {
        if self.is_plainly_ascii() {
            return self.len();
        }
        self.ask_ruler(|ruler| ruler.known_units(self)).unwrap_or_else(|| self.with_ruler(|ruler| ruler.units(self)))
    }

    /// A range of the UTF-16 units. Half of a surrogate pair becomes `?`.
    #[inline(always)]
    pub fn substring(&self, start: i64, end: i64) -> Result<Str> {
        let range = start as usize..end as usize;
        if let Some(part) = self.plain_slice(range.clone()) { Ok(part) } else { self.measure_off(range) }
    }

    /// The one character of the substring from a position to the next.
    pub fn character(&self, position: i64) -> Result<i64> {
        Ok(self.substring(position, position.wrapping_add(1))?.chars().next().map_or(0, |it| it as i64))
    }

    pub(super) fn measure_off(&self, wanted: Range<usize>) -> Result<Str> {
        match self.latest_run().bytes(wanted.clone()) {
            Some(range) => Ok(self.ascii_slice(range)),
            None => self.measure_off_by_ruler(wanted),
        }
    }

    /// What is found to be ASCII without counting.
    pub(super) fn latest_run(&self) -> Run {
        match self.is_plainly_ascii() {
            true => Run { len: self.len(), ..Run::default() },
            false => self.ask_ruler(|ruler| Some(ruler.run())).unwrap_or_default(),
        }
    }

    /// A range of bytes that are ASCII. A single one holds on to no block.
    #[inline(always)]
    pub(super) fn ascii_slice(&self, range: Range<usize>) -> Str {
        match self.as_bytes().get(range.clone()) {
            Some(&[byte]) => Str::letter(byte),
            _ => self.slice(range).known_ascii(true),
        }
    }

    #[inline(never)]
    fn measure_off_by_ruler(&self, wanted: Range<usize>) -> Result<Str> {
        let Some(range) = self.with_ruler(|ruler| ruler.bytes(self, wanted.clone())) else {
            let (start, end) = (wanted.start as i64, wanted.end as i64);
            fail!("the substring {start}:{end} is outside a string of length {}", self.units())
        };
        if self.get(range.clone()).is_some() {
            return Ok(self.slice(range.clone()).known_ascii(range.len() == wanted.len()));
        }
        let whole = self.ceil_char_boundary(range.start)..self.floor_char_boundary(range.end);
        let half = |is_there| if is_there { "?" } else { "" };
        match self.get(whole.clone()) {
            Some(text) => Str::concat(&[half(whole.start > range.start), text, half(whole.end < range.end)]),
            None => Ok(Str::borrowed("")),
        }
    }

    /// Counts the text if need be, and notes whether it is ASCII.
    #[inline(never)]
    fn with_ruler<T>(&self, measure: impl Fn(&Ruler) -> T) -> T {
        let measure = |ruler: &Ruler| {
            self.note_ascii(ruler.units(self) == self.len());
            measure(ruler)
        };
        match self.ruler() {
            Some(ruler) => measure(ruler),
            None if self.len() > SPACING => with_ruler_of(self, measure),
            None => measure(&Ruler::default()),
        }
    }

    /// What a ruler that is at hand knows already.
    #[inline(always)]
    fn ask_ruler<T>(&self, ask: impl Fn(&Ruler) -> Option<T>) -> Option<T> {
        match self.ruler() {
            Some(ruler) => ask(ruler),
            None if self.len() > SPACING => ask_latest_ruler(self, ask),
            None => None,
        }
    }

    /// The text in lower or upper case, by a quick function for ASCII letters and a slow one for any.
    #[inline]
    pub fn recased(&self, of_ascii: impl Fn(&mut str), of_any: impl Fn(&str) -> String) -> Str {
        if let &[letter] = self.as_bytes() {
            let mut letter = [letter];
            _ = str::from_utf8_mut(&mut letter).map(&of_ascii);
            return Str::letter(letter[0]);
        }
        let is_ascii = self.is_known_ascii() || bytes::is_ascii(self.as_bytes());
        // Most text beyond ASCII has only a few quotes, dashes or letters that stay as they are.
        let changes = |others: String| of_any(&others) != others;
        if !is_ascii && changes(beyond_ascii(self)) {
            return of_any(self).into();
        }
        let mut copy = Str::from(self.as_str());
        copy.as_mut().map(of_ascii);
        copy.known_ascii(is_ascii)
    }

    pub fn concat(parts: &[&str]) -> Result<Str> {
        parts.split_first().map_or(Ok(Str::borrowed("")), |(first, rest)| Str::concat_after(first, rest))
    }

    #[inline]
    pub(super) fn concat_after(first: &str, rest: &[&str]) -> Result<Str> {
        let mut text = Str::reserved(first.len() + rest.iter().map(|part| part.len()).sum::<usize>())?;
        text.push(first);
        rest.iter().for_each(|part| text.push(part));
        Ok(text)
    }

    /// An empty string with room for a number of bytes that the program chose.
    #[inline]
    pub(crate) fn reserved(capacity: usize) -> Result<Str> {
        if capacity > UNRESERVED {
            reserve(capacity)?;
        }
        Ok(Str::with_capacity(capacity))
    }

    /// Fills the room of a new string.
    #[inline]
    pub(crate) fn push(&mut self, more: &str) {
        let is_pushed = self.try_push(more);
        debug_assert!(is_pushed);
    }

    /// `+=`, in place when nothing else holds the text, so that building a string takes linear time.
    pub fn append(&mut self, parts: &[&str]) -> Result<()> {
        for (position, part) in parts.iter().enumerate() {
            if !self.try_push(part) {
                let more: usize = parts[position..].iter().map(|part| part.len()).sum();
                let mut spare = (self.len() / 2).max(SPACING);
                if self.len() + more > UNRESERVED {
                    let copied = if self.room().is_some() { 0 } else { self.len() };
                    reserve(copied + more)?;
                    spare = spare.min(budget::room().saturating_sub(copied + more) / 2);
                }
                self.grow(more + spare);
                self.push(part);
            }
        }
        Ok(())
    }

    /// `==` on defined strings. A loop over a text compares single characters, which takes no call.
    #[inline(always)]
    pub fn same(left: &str, right: &str) -> bool {
        if let ([left], [right]) = (left.as_bytes(), right.as_bytes()) { left == right } else { left == right }
    }

    /// Java's order, which is by UTF-16 units.
    pub fn order(left: &str, right: &str) -> Ordering {
        // UTF-8 sorts the same way, except that U+E000 to U+FFFF (lead bytes EE and EF) follow the higher planes.
        let rank = |byte: &u8| if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { *byte };
        let (left, right) = (left.as_bytes(), right.as_bytes());
        let shared = bytes::common_prefix(left, right);
        left.get(shared).map(rank).cmp(&right.get(shared).map(rank))
    }
}

fn beyond_ascii(text: &str) -> String {
    let chunks = text.as_bytes().chunks(bytes::SHORT).filter(|chunk| !bytes::is_ascii(chunk));
    String::from_utf8(chunks.flatten().copied().filter(|byte| !byte.is_ascii()).collect()).unwrap_or_default()
}

impl From<&str> for Str {
    fn from(text: &str) -> Str {
        let mut copy = Str::with_capacity(text.len());
        copy.push(text);
        copy
    }
}

impl From<String> for Str {
    fn from(text: String) -> Str {
        Str::from(&*text)
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Str) -> bool {
        Str::same(self, other) && self.is_defined() == other.is_defined()
    }
}

impl std::fmt::Debug for Str {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}
