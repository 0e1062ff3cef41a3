//! Strings, which mostly point straight into the dataset.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::run::budget::reserve;
use crate::{Fault, Result};

/// A Boa string. It may be undefined, and then dereferences as empty.
pub struct Str(Storage);

enum Storage {
    /// A literal, or text in a forest.
    Borrowed(&'static str),
    /// Most strings that programs make are short, and need no allocation. The length comes first.
    Inline(u8, [u8; INLINE]),
    Shared(Option<Rc<String>>),
}

/// The most bytes that keep a [`Value`](super::Value) at three words.
const INLINE: usize = 22;

impl Str {
    pub const UNDEFINED: Str = Str(Storage::Shared(None));

    #[inline]
    pub const fn borrowed(text: &'static str) -> Str {
        Str(Storage::Borrowed(text))
    }

    #[inline]
    pub fn is_defined(&self) -> bool {
        !matches!(self.0, Storage::Shared(None))
    }

    pub fn text(&self) -> Result<&str> {
        if self.is_defined() { Ok(self) } else { Err(Fault::undefined()) }
    }

    pub fn defined(&self) -> Result<&Str> {
        self.text().map(|_| self)
    }

    /// The text as `+` joins it. As in Boa, an undefined string joins as `null`.
    #[inline]
    pub fn joined(&self) -> &str {
        if self.is_defined() { self } else { "null" }
    }

    /// A range of the bytes, without a copy where the text is borrowed.
    #[inline]
    pub fn slice(&self, range: std::ops::Range<usize>) -> Str {
        match &self.0 {
            Storage::Borrowed(text) => Str::borrowed(&text[range]),
            _ if range.len() == self.len() => self.clone(),
            _ => Str::joined_from(&[&self[range.clone()]], range.len()),
        }
    }

    pub fn as_str(&self) -> &str {
        self
    }

    pub fn concat(parts: &[&str]) -> Result<Str> {
        let len = parts.iter().map(|part| part.len()).sum();
        if len > INLINE {
            reserve(len)?;
        }
        Ok(Str::joined_from(parts, len))
    }

    /// `len` is that of all the parts.
    #[inline]
    fn joined_from(parts: &[&str], len: usize) -> Str {
        if len > INLINE {
            return Str(Storage::Shared(Some(Rc::new(parts.concat()))));
        }
        let (mut bytes, mut end) = ([0; INLINE], 0);
        for part in parts {
            copy_short(part.as_bytes(), &mut bytes[end..end + part.len()]);
            end += part.len();
        }
        Str(Storage::Inline(end as u8, bytes))
    }

    /// `+=`, in place when nothing else holds the text, so that building a string takes linear time.
    pub fn append(&mut self, more: &str) -> Result<()> {
        if let Storage::Shared(Some(shared)) = &mut self.0
            && let Some(text) = Rc::get_mut(shared)
        {
            reserve(more.len())?;
            text.push_str(more);
        } else {
            *self = Str::concat(&[self.joined(), more])?;
        }
        Ok(())
    }

    /// Java's order, which is by UTF-16 units.
    pub fn order(left: &str, right: &str) -> Ordering {
        // UTF-8 sorts the same way, except that U+E000 to U+FFFF (lead bytes EE and EF) follow the higher planes.
        let rank = |byte: u8| if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { byte };
        match left.bytes().zip(right.bytes()).find(|(left, right)| left != right) {
            Some((left, right)) => rank(left).cmp(&rank(right)),
            None => left.len().cmp(&right.len()),
        }
    }

    /// Counts one more holder of shared text.
    #[inline]
    pub(super) fn retain(&self) {
        if let Storage::Shared(text) = &self.0 {
            std::mem::forget(text.clone());
        }
    }

    pub(super) fn as_borrowed(&self) -> Option<&'static str> {
        if let Storage::Borrowed(text) = self.0 { Some(text) } else { None }
    }
}

/// Two moves that may overlap are quicker than a call of `memcpy`. The lengths are equal, and below 32.
#[inline]
fn copy_short(from: &[u8], to: &mut [u8]) {
    fn ends<const N: usize>(from: &[u8], to: &mut [u8]) {
        let last = from.len() - N;
        to[..N].copy_from_slice(&from[..N]);
        to[last..last + N].copy_from_slice(&from[last..last + N]);
    }
    match from.len() {
        0 => {}
        1 => ends::<1>(from, to),
        2..4 => ends::<2>(from, to),
        4..8 => ends::<4>(from, to),
        8..16 => ends::<8>(from, to),
        _ => ends::<16>(from, to),
    }
}

/// Whole, for the reason that a [`Value`](super::Value)'s is.
impl Clone for Str {
    #[inline]
    fn clone(&self) -> Str {
        self.retain();
        // SAFETY: The copy takes over the count that was just added.
        unsafe { std::ptr::read(self) }
    }
}

impl std::ops::Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Storage::Borrowed(text) => text,
            // SAFETY: `joined_from` filled that many bytes with whole strings.
            Storage::Inline(len, bytes) => unsafe {
                std::str::from_utf8_unchecked(bytes.get_unchecked(..usize::from(*len)))
            },
            Storage::Shared(Some(text)) => text,
            Storage::Shared(None) => "",
        }
    }
}

impl From<String> for Str {
    fn from(text: String) -> Str {
        match text.len() {
            len @ ..=INLINE => Str::joined_from(&[&text], len),
            _ => Str(Storage::Shared(Some(Rc::new(text)))),
        }
    }
}

impl PartialEq for Str {
    fn eq(&self, other: &Str) -> bool {
        **self == **other && self.is_defined() == other.is_defined()
    }
}

impl std::fmt::Debug for Str {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}
