//! Strings. As in Java, lengths and positions count UTF-16 units.

use std::cmp::Ordering;

use crate::run::budget::reserve;
use crate::{List, Result, Str, fail};

/// The length in UTF-16 units.
///
/// Boa: `len(string): int`
pub fn units(text: &str) -> i64 {
    if text.is_ascii() {
        return text.len() as i64;
    }
    // Each character has one leading byte, and those of four bytes take two units.
    text.bytes().map(|byte| i64::from(byte & 0xc0 != 0x80) + i64::from(byte >= 0xf0)).sum()
}

/// The first position of the first string in the second, or -1.
///
/// Boa: `strfind(string, string): int`
pub fn strfind(needle: &str, text: &str) -> i64 {
    // Most searches fail, and `contains` says so without the tables that `find` sets up.
    if text.contains(needle) { text.find(needle).map_or(-1, |start| units(&text[..start])) } else { -1 }
}

/// The last position of the first string in the second, or -1.
///
/// Boa: `strrfind(string, string): int`
pub fn strrfind(needle: &str, text: &str) -> i64 {
    text.rfind(needle).map_or(-1, |start| units(&text[..start]))
}

/// The text from a position on.
///
/// Boa: `substring(string, int): string`
pub fn suffix(text: &Str, start: i64) -> Result<Str> {
    substring(text, start, units(text))
}

/// The text from one position up to another. Half of a surrogate pair becomes `?`.
///
/// Boa: `substring(string, int, int): string`
pub fn substring(text: &Str, start: i64, end: i64) -> Result<Str> {
    if 0 <= start && start <= end && text.as_bytes().get(..end as usize).is_some_and(<[u8]>::is_ascii) {
        return Ok(text.slice(start as usize..end as usize));
    }
    let len = units(text);
    if start < 0 || start > end || end > len {
        fail!("the substring {start}:{end} is outside a string of length {len}");
    }
    let wanted = text.encode_utf16().take(end as usize).skip(start as usize);
    Ok(char::decode_utf16(wanted).map(|decoded| decoded.unwrap_or('?')).collect::<String>().into())
}

/// The text without spaces and control characters at its ends.
///
/// Boa: `trim(string): string`
pub fn trim(text: &Str) -> Str {
    let rest = text.trim_start_matches(is_blank);
    let start = text.len() - rest.len();
    text.slice(start..start + rest.trim_end_matches(is_blank).len())
}

pub(super) fn is_blank(character: char) -> bool {
    character <= ' '
}

/// The text in lower case.
///
/// Boa: `lowercase(string): string`
pub fn lowercase(text: &Str) -> Str {
    let may_change = text.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii());
    if may_change { text.to_lowercase().into() } else { text.clone() }
}

/// The text in upper case.
///
/// Boa: `uppercase(string): string`
pub fn uppercase(text: &str) -> Str {
    text.to_uppercase().into()
}

/// The first string, with the second replaced by the third: everywhere, or only where it first stands.
///
/// Boa: `strreplace(string, string, string, bool): string`
pub fn strreplace(text: &Str, old: &str, new: &str, everywhere: bool) -> Result<Str> {
    let count = text.matches(old).take(if everywhere { usize::MAX } else { 1 }).count();
    if count == 0 {
        return Ok(text.clone());
    }
    reserve(count.saturating_mul(new.len()).saturating_add(text.len()))?;
    Ok(text.replacen(old, new, count).into())
}

/// The strings, with a separator between them.
///
/// Boa: `join(string, array of string|stack of string|queue of string): string`
pub fn join(separator: &str, list: &List) -> Result<Str> {
    let items = list.items();
    let parts = items.iter().map(|item| item.text()).collect::<Result<Vec<_>>>()?;
    reserve(parts.iter().map(|part| part.len() + separator.len()).sum())?;
    Ok(parts.join(separator).into())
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
