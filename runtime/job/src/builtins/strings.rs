//! Strings. As in Java, lengths and positions count UTF-16 units.

use std::cmp::Ordering;

use crate::abi::Text;
use crate::services::{self, Request};
use crate::value::units;
use crate::{List, Result, Str, bytes};

/// A search that gets past this many bytes is worth handing to the host, which has the processor's vectors.
const NEAR: usize = 256;

/// The length in UTF-16 units.
///
/// Boa: `len(string): int`
#[inline]
pub fn length(text: &Str) -> i64 {
    text.units() as i64
}

/// The position of an offset in the text, or -1.
pub(super) fn position(text: &str, offset: Option<usize>) -> i64 {
    offset.map_or(-1, |offset| units(&text[..offset]) as i64)
}

/// The first position of the first string in the second, or -1.
///
/// Boa: `strfind(string, string): int`
pub fn strfind(needle: &str, text: &str) -> Result<i64> {
    let near = &text[..text.floor_char_boundary(NEAR)];
    let offset = match bytes::find(near, needle) {
        None if near.len() < text.len() => {
            services::number(&Request::Find { needle: Text::new(needle), text: Text::new(text) })?.try_into().ok()
        }
        found => found,
    };
    Ok(position(text, offset))
}

/// The last position of the first string in the second, or -1.
///
/// Boa: `strrfind(string, string): int`
pub fn strrfind(needle: &str, text: &str) -> i64 {
    position(text, bytes::rfind(text, needle))
}

/// The text from a position on.
///
/// Boa: `substring(string, int): string`
pub fn suffix(text: &Str, start: i64) -> Result<Str> {
    text.substring(start, length(text))
}

/// The text from one position up to another. Half of a surrogate pair becomes `?`.
///
/// Boa: `substring(string, int, int): string`
#[inline(always)]
pub fn substring(text: &Str, start: i64, end: i64) -> Result<Str> {
    text.substring(start, end)
}

/// The text without spaces and control characters at its ends.
///
/// Boa: `trim(string): string`
pub fn trim(text: &Str) -> Str {
    let is_kept = |byte: u8| !is_blank(byte.into());
    let end = text.bytes().rposition(is_kept).map_or(0, |last| last + 1);
    text.slice(text.bytes().position(is_kept).unwrap_or(0)..end)
}

pub(super) fn is_blank(character: char) -> bool {
    character <= ' '
}

/// The text in lower case.
///
/// Boa: `lowercase(string): string`
pub fn lowercase(text: &Str) -> Str {
    text.recased(str::make_ascii_lowercase, str::to_lowercase)
}

/// The text in upper case.
///
/// Boa: `uppercase(string): string`
pub fn uppercase(text: &Str) -> Str {
    text.recased(str::make_ascii_uppercase, str::to_uppercase)
}

/// The first string, with the second replaced by the third: everywhere, or only where it first stands.
///
/// Boa: `strreplace(string, string, string, bool): string` (Costly)
pub fn strreplace(text: &Str, old: &str, new: &str, everywhere: bool) -> Result<Str> {
    let Some(first) = bytes::find(text, old) else { return Ok(text.clone()) };
    let next = |start: &usize| {
        // The empty string stands before each character, and at the end.
        let from = (everywhere && *start < text.len()).then(|| text.ceil_char_boundary(start + old.len().max(1)))?;
        Some(from + bytes::find(&text[from..], old)?)
    };
    let starts = std::iter::successors(Some(first), next);
    let growth = if new.len() > old.len() { starts.clone().count().saturating_mul(new.len() - old.len()) } else { 0 };
    let (mut result, mut end) = (Str::reserved(growth.saturating_add(text.len()))?, 0);
    for start in starts {
        result.push(&text[end..start]);
        result.push(new);
        end = start + old.len();
    }
    result.push(&text[end..]);
    Ok(result)
}

/// The strings, with a separator between them.
///
/// Boa: `join(string, array of string|stack of string|queue of string): string`
pub fn join(separator: &str, list: &List) -> Result<Str> {
    let items = list.items();
    let parts = items.iter().map(|item| item.text()).collect::<Result<Vec<_>>>()?;
    let mut text = Str::reserved(parts.iter().map(|part| part.len() + separator.len()).sum())?;
    parts.iter().flat_map(|part| [separator, part]).skip(1).for_each(|piece| text.push(piece));
    Ok(text)
}

/// The string that sorts last.
///
/// Boa: `max(string, string): string`
pub fn max(left: &Str, right: &Str) -> Str {
    if Str::order(left, right) == Ordering::Greater { left } else { right }.clone()
}

/// The string that sorts first.
///
/// Boa: `min(string, string): string`
pub fn min(left: &Str, right: &Str) -> Str {
    if Str::order(left, right) == Ordering::Less { left } else { right }.clone()
}

/// Java's hash code of the text.
///
/// Boa: `hash(string): int`
pub fn hash(text: &str) -> i64 {
    text.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit))).into()
}
