//! Strings, which mostly point straight into the dataset.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::run::budget::reserve;
use crate::{Fault, Result};

/// A Boa string. It may be undefined, and then dereferences as empty.
#[derive(Clone)]
pub struct Str(Storage);

#[derive(Clone)]
enum Storage {
    /// A literal, or text in a forest.
    Borrowed(&'static str),
    Shared(Option<Rc<String>>),
}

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
    pub fn joined(&self) -> &str {
        if self.is_defined() { self } else { "null" }
    }

    /// A range of the bytes, without a copy where the text is borrowed.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Str {
        match &self.0 {
            Storage::Borrowed(text) => Str::borrowed(&text[range]),
            Storage::Shared(_) if range.len() == self.len() => self.clone(),
            Storage::Shared(_) => Str::from(self[range].to_owned()),
        }
    }

    pub fn as_str(&self) -> &str {
        self
    }

    pub fn concat(parts: &[&str]) -> Result<Str> {
        reserve(parts.iter().map(|part| part.len()).sum())?;
        Ok(Str::from(parts.concat()))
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

    pub(super) fn as_borrowed(&self) -> Option<&'static str> {
        if let Storage::Borrowed(text) = self.0 { Some(text) } else { None }
    }
}

impl std::ops::Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Storage::Borrowed(text) => text,
            Storage::Shared(Some(text)) => text,
            Storage::Shared(None) => "",
        }
    }
}

impl From<String> for Str {
    fn from(text: String) -> Str {
        Str(Storage::Shared(Some(Rc::new(text))))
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
