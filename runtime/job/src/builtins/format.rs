//! `format`, which follows `java.util.Formatter`.

use super::{casts, display, float_text, strings};
use crate::run::budget::reserve;
use crate::{Result, Str, Value, bytes, fail};

/// The first argument, with the others in place of its codes. These are Java's: `%s`, `%d`, `%x`, `%o`, `%f`, `%e`,
/// `%g`, `%b`, `%c`, `%n` and `%%`, with positions, flags, widths and precisions.
///
/// Boa: `format(string, any...): string` (Prints, Costly)
pub fn format(template: &str, arguments: &[Value]) -> Result<Str> {
    let (mut text, mut rest) = (Str::reserved(template.len() + 16 * arguments.len())?, template);
    let (mut taken, mut previous) = (0, None);
    while let Some(start) = bytes::find(rest, "%") {
        let plain = &rest[..start];
        rest = &rest[start + 1..];
        let Some(code) = Code::read(&mut rest) else { fail!("the format {template:?} has an unfinished code") };
        if code.width > 0 || code.precision.is_some() {
            reserve(code.width.saturating_add(code.precision.unwrap_or(0)))?;
        }
        let piece = match code.conversion {
            '%' => Str::borrowed("%"),
            'n' => Str::borrowed("\n"),
            _ => {
                if !code.has('<') {
                    taken += usize::from(code.position.is_none());
                    previous = code.position.unwrap_or(taken).checked_sub(1).and_then(|index| arguments.get(index));
                }
                let Some(argument) = previous else { fail!("the format {template:?} needs more arguments") };
                code.convert(argument)?
            }
        };
        let spaces = if code.width > 0 { " ".repeat(code.width.saturating_sub(piece.units())) } else { String::new() };
        text.append(&if code.has('-') { [plain, &piece, &spaces] } else { [plain, &spaces, &piece] })?;
    }
    text.append(&[rest])?;
    Ok(text)
}

/// What follows a `%`.
struct Code<'a> {
    /// The argument, from 1.
    position: Option<usize>,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

impl<'a> Code<'a> {
    fn read(rest: &mut &'a str) -> Option<Code<'a>> {
        let mut ahead = *rest;
        let position = read_number(&mut ahead).filter(|_| ahead.starts_with('$'));
        if position.is_some() {
            *rest = &ahead[1..];
        }
        let flags = read_while(rest, |flag| b"-#+ 0,(<".contains(&flag));
        let width = read_number(rest).unwrap_or(0);
        let mut precision = None;
        if let Some(after) = rest.strip_prefix('.') {
            *rest = after;
            precision = Some(read_number(rest)?);
        }
        let conversion = rest.chars().next()?;
        *rest = &rest[conversion.len_utf8()..];
        Some(Code { position, flags, width, precision, conversion })
    }

    fn has(&self, flag: char) -> bool {
        self.flags.bytes().any(|byte| char::from(byte) == flag)
    }

    fn convert(&self, argument: &Value) -> Result<Str> {
        let text = match (self.conversion, argument) {
            ('s' | 'S', Value::Str(text)) => self.shorten(text.clone())?,
            ('b' | 'B', _) => {
                let flag = !matches!(argument, Value::Undefined | Value::Bool(false));
                self.shorten(flag.to_string().into())?
            }
            ('s' | 'S', _) | (_, Value::Undefined) => self.shorten(display::value_text(argument)?)?,
            ('c' | 'C', Value::Int(code)) => match u32::try_from(*code).ok().and_then(char::from_u32) {
                Some(character) => character.to_string().into(),
                None => fail!("{code} is not a character"),
            },
            ('d', Value::Int(number)) if self.flags.is_empty() => casts::string_from_int(*number),
            ('d', Value::Int(number)) => self.signed(*number < 0, number.unsigned_abs().to_string()),
            ('o', Value::Int(number)) => self.unsigned("0", &format!("{number:o}")),
            ('x' | 'X', Value::Int(number)) => self.unsigned("0x", &format!("{number:x}")),
            ('f' | 'e' | 'E' | 'g' | 'G', Value::Float(number)) => self.float(*number),
            (code @ ('c' | 'C' | 'd' | 'o' | 'x' | 'X'), _) => fail!("the format code %{code} needs an int"),
            (code @ ('f' | 'e' | 'E' | 'g' | 'G'), _) => fail!("the format code %{code} needs a float"),
            (code @ ('t' | 'T'), _) => fail!("boa-fuse lacks Java's format code %{code}; use formattime"),
            (code @ ('a' | 'A' | 'h' | 'H'), _) => fail!("boa-fuse lacks Java's format code %{code}"),
            (code, _) => fail!("%{code} is not a format code"),
        };
        Ok(if self.conversion.is_uppercase() { strings::uppercase(&text) } else { text })
    }

    fn shorten(&self, text: Str) -> Result<Str> {
        match self.precision {
            Some(most) => text.substring(0, text.units().min(most) as i64),
            None => Ok(text),
        }
    }

    fn float(&self, number: f64) -> Str {
        if number.is_nan() {
            return Str::borrowed("NaN");
        }
        if number.is_infinite() {
            return self.signed(number < 0.0, float_text::java(f64::INFINITY));
        }
        let (decimal, precision) = (Decimal::new(number.abs()), self.precision.unwrap_or(6) as i64);
        let mut digits = match self.conversion {
            'f' => decimal.fixed(precision),
            'e' | 'E' => decimal.scientific(precision),
            _ => {
                let significant = precision.max(1);
                match decimal.round(significant) {
                    rounded if (-3..=significant).contains(&rounded.point) => {
                        rounded.fixed(significant - rounded.point)
                    }
                    rounded => rounded.scientific(significant - 1),
                }
            }
        };
        if self.has('#') && !digits.contains('.') {
            digits.insert(digits.find('e').unwrap_or(digits.len()), '.');
        }
        self.signed(number.is_sign_negative(), digits)
    }

    fn signed(&self, is_negative: bool, mut digits: String) -> Str {
        let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
        if self.has(',') {
            (3..whole).step_by(3).for_each(|from_end| digits.insert(whole - from_end, ','));
        }
        let (before, after) = match is_negative {
            true if self.has('(') => ("(", ")"),
            true => ("-", ""),
            false if self.has('+') => ("+", ""),
            false if self.has(' ') => (" ", ""),
            false => ("", ""),
        };
        // An infinity has no digits to put zeros before.
        let zeros = if whole > 0 { self.zeros(before.len() + digits.len() + after.len()) } else { String::new() };
        [before, &zeros, &digits, after].concat().into()
    }

    fn unsigned(&self, prefix: &str, digits: &str) -> Str {
        let prefix = if self.has('#') { prefix } else { "" };
        [prefix, &self.zeros(prefix.len() + digits.len()), digits].concat().into()
    }

    fn zeros(&self, used: usize) -> String {
        "0".repeat(if self.has('0') { self.width.saturating_sub(used) } else { 0 })
    }
}

fn read_while<'a>(rest: &mut &'a str, accept: fn(u8) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.bytes().take_while(|byte| accept(*byte)).count());
    taken
}

fn read_number(rest: &mut &str) -> Option<usize> {
    let digits = read_while(rest, |digit| digit.is_ascii_digit());
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX) as usize)
}

/// The shortest digits that identify a float. Java rounds these, half up, and not the exact binary value.
struct Decimal {
    digits: Vec<u8>,
    /// How many digits stand before the point. Zeros follow the digits, and precede them if this is negative.
    point: i64,
}

impl Decimal {
    fn new(magnitude: f64) -> Decimal {
        let text = format!("{magnitude:e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        Decimal {
            digits: mantissa.bytes().filter(u8::is_ascii_digit).collect(),
            point: exponent.parse().unwrap_or(0) + 1,
        }
    }

    fn digit(&self, position: i64) -> char {
        usize::try_from(position)
            .ok()
            .and_then(|position| self.digits.get(position))
            .map_or('0', |digit| *digit as char)
    }

    fn round(&self, kept: i64) -> Decimal {
        let (mut digits, mut point) = (self.digits.clone(), self.point);
        digits.truncate(kept.max(0) as usize);
        if self.digit(kept) >= '5' {
            while digits.pop_if(|digit| *digit == b'9').is_some() {}
            match digits.last_mut() {
                Some(digit) => *digit += 1,
                None => (digits, point) = (vec![b'1'], point + 1),
            }
        }
        Decimal { digits, point }
    }

    fn fixed(&self, decimals: i64) -> String {
        let rounded = self.round(self.point + decimals);
        rounded.spell(rounded.point, decimals)
    }

    fn scientific(&self, decimals: i64) -> String {
        let rounded = self.round(1 + decimals);
        format!("{}e{:+03}", rounded.spell(1, decimals), rounded.point - 1)
    }

    fn spell(&self, point: i64, decimals: i64) -> String {
        let mut text: String = ((point - 1).min(0)..point + decimals).map(|position| self.digit(position)).collect();
        if decimals > 0 {
            text.insert(point.max(1) as usize, '.');
        }
        text
    }
}
