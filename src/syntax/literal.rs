//! The values of literals.

use super::ast::ExprKind;
use super::{Result, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Only a minus before it makes this an int.
pub const LEAST_MAGNITUDE: &str = "9223372036854775808";

pub fn read(rule: Rule, text: &str, span: Span) -> Result<ExprKind<'static>> {
    let inside = |open: usize, close: usize| unescape(&text[open..text.len() - close], span.start as usize + open);
    Ok(match rule {
        Rule::integer => ExprKind::Int(integer(text, span)?),
        Rule::time_count => ExprKind::Time(integer(&text[..text.len() - 1], span)?),
        Rule::float => ExprKind::Float(text.parse().map_err(|_| Diagnostic::error(span, "this is not a number"))?),
        Rule::string => ExprKind::String(inside(1, 1)?),
        Rule::long_string => ExprKind::String(inside(3, 3)?),
        Rule::raw_string => ExprKind::String(text[1..text.len() - 1].to_owned()),
        Rule::time_text => ExprKind::Time(
            boa_fuse_services::parse_time(&inside(2, 1)?, "PST8PDT").map_err(|why| Diagnostic::error(span, why))?,
        ),
        Rule::character => match inside(1, 1)?.chars().collect::<Vec<_>>()[..] {
            [character] => ExprKind::Int(i64::from(u32::from(character))),
            _ => {
                let error = Diagnostic::error(span, "single quotes hold one character");
                return Err(error.help("write a string in double quotes"));
            }
        },
        _ => unreachable!("{rule:?} is not an operand"),
    })
}

fn integer(text: &str, span: Span) -> Result<i64> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', _, ..] => (&text[1..], 8),
        _ => (text, 10),
    };
    if !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(Diagnostic::error(span, "a number that starts with 0 is octal, and has no digit 8 or 9"));
    }
    // Other bases may fill the sign bit. So may the one decimal that a minus turns into the least int.
    let bits = u64::from_str_radix(digits, radix).ok().filter(|bits| radix != 10 || *bits <= 1 << 63);
    bits.map(u64::cast_signed).ok_or_else(|| too_large(span))
}

pub fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this number does not fit in 64 bits")
}

fn unescape(text: &str, offset: usize) -> Result<String> {
    let (mut result, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let octal = |most: usize| escape.bytes().take(most).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
        let (character, len) = match escape.chars().next().unwrap_or_default() {
            'b' => ('\u{8}', 1),
            't' => ('\t', 1),
            'n' => ('\n', 1),
            'f' => ('\u{c}', 1),
            'r' => ('\r', 1),
            same @ ('"' | '\'' | '\\') => (same, 1),
            first @ '0'..='7' => {
                let len = octal(if first <= '3' { 3 } else { 2 });
                (char::from(escape.bytes().take(len).fold(0, |code, digit| code * 8 + (digit - b'0'))), len)
            }
            other => {
                let at = offset + text.len() - escape.len();
                let error = Diagnostic::error(Span::new(at - 1, at + other.len_utf8()), "unknown escape");
                return Err(error.help("double the backslash, or put a regular expression in backquotes"));
            }
        };
        result.push_str(plain);
        result.push(character);
        rest = &escape[len..];
    }
    Ok(result + rest)
}
