//! Conversions between the basic types. A typed declaration calls the one that is named after its type.

use super::{float_text, strings, time};
use crate::abi::Text;
use crate::services::{self, Request};
use crate::{Result, Str, fail};

/// The same count. A time counts microseconds since 1970.
///
/// Boa: `int(int|time): int`
/// Boa: `time(int|time): time`
#[inline]
pub fn same_int(number: i64) -> i64 {
    number
}

/// The same number.
///
/// Boa: `float(float): float`
#[inline]
pub fn same_float(number: f64) -> f64 {
    number
}

/// The same truth value.
///
/// Boa: `bool(bool): bool`
#[inline]
pub fn same_bool(flag: bool) -> bool {
    flag
}

/// The same text.
///
/// Boa: `string(string): string`
/// Boa: `clone(string): string`
pub fn same_string(text: &Str) -> Str {
    text.clone()
}

/// Whether the text starts with `t` or `T`.
///
/// Boa: `bool(string): bool`
pub fn bool_from_string(text: &str) -> bool {
    text.starts_with(['t', 'T'])
}

/// 1 or 0.
///
/// Boa: `int(bool): int`
#[inline]
pub fn int_from_bool(flag: bool) -> i64 {
    i64::from(flag)
}

/// The number without its fraction. NaN gives 0, and a number that is too large gives the nearest int.
///
/// Boa: `int(float): int`
#[inline]
pub fn int_from_float(number: f64) -> i64 {
    number as i64
}

/// The int that the text spells: in hexadecimal after `0x` or `#`, in octal after `0`, or else in decimal.
///
/// Boa: `int(string): int`
pub fn int_from_string(text: &str) -> Result<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, base) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'#', ..] => (&unsigned[1..], 16),
        [b'0', _, ..] => (&unsigned[1..], 8),
        _ => (unsigned, 10),
    };
    let magnitude = u64::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with('+'));
    let sign = if text.starts_with('-') { -1 } else { 1 };
    match magnitude.and_then(|magnitude| i64::try_from(sign * i128::from(magnitude)).ok()) {
        Some(number) => Ok(number),
        None => fail!("{text:?} is not an int"),
    }
}

/// The int that the text spells in a base from 2 to 36.
///
/// Boa: `int(string, int): int`
pub fn int_in_base(text: &str, base: i64) -> Result<i64> {
    if !(2..=36).contains(&base) {
        fail!("a base must be from 2 to 36, not {base}");
    }
    i64::from_str_radix(text, base as u32).or_else(|_| fail!("{text:?} is not an int in base {base}"))
}

/// The nearest float.
///
/// Boa: `float(int): float`
#[inline]
pub fn float_from_int(number: i64) -> f64 {
    number as f64
}

/// The float that the text spells in decimal, as Java would: `1.5e3`, `2f`, `NaN`, `-Infinity`.
///
/// Boa: `float(string): float`
pub fn float_from_string(text: &str) -> Result<f64> {
    let trimmed = text.trim_matches(strings::is_blank);
    let is_named = matches!(trimmed.trim_start_matches(['+', '-']), "NaN" | "Infinity");
    let number = trimmed.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(trimmed);
    match number.parse() {
        Ok(value) if is_named || number.contains(|digit: char| digit.is_ascii_digit()) => Ok(value),
        _ => fail!("{text:?} is not a float"),
    }
}

/// The time that the text spells, as in `Sat Mar 7 2015 14:05:09 PST`. The zone applies if the text names none.
///
/// Boa: `time(string, string = "UTC"): time` (Costly)
pub fn time_from_string(text: &str, zone: &str) -> Result<i64> {
    services::number(&Request::ParseTime { text: Text::new(text), zone: Text::new(zone) })
}

/// `true` or `false`.
///
/// Boa: `string(bool): string`
pub fn string_from_bool(flag: bool) -> Str {
    Str::borrowed(if flag { "true" } else { "false" })
}

/// The number in decimal.
///
/// Boa: `string(int): string`
pub fn string_from_int(number: i64) -> Str {
    string_in_base(number, 10)
}

/// The number in a base from 2 to 36. Any other base means 10.
///
/// Boa: `string(int, int): string`
#[inline]
pub fn string_in_base(number: i64, base: i64) -> Str {
    let base = if (2..=36).contains(&base) { base as u64 } else { 10 };
    let (mut text, mut start, mut rest) = ([b'-'; 65], 65, number.unsigned_abs());
    while start == text.len() || rest > 0 {
        start -= 1;
        (text[start], rest) = (b"0123456789abcdefghijklmnopqrstuvwxyz"[(rest % base) as usize], rest / base);
    }
    str::from_utf8(&text[start - usize::from(number < 0)..]).unwrap_or_default().into()
}

/// The number in decimal, without an exponent.
///
/// Boa: `string(float): string`
pub fn string_from_float(number: f64) -> Str {
    float_text::plain(number).into()
}

/// The date and time in UTC, as in `Sat Mar 7 2015 14:05:09 UTC`.
///
/// Boa: `string(time): string` (Costly)
pub fn string_from_time(time: i64) -> Result<Str> {
    time::formattime("%a %b %-d %Y %H:%M:%S %Z", time, "UTC")
}
