//! What a Java literal is, and the simple name of a type.

use crate::schema::{Expression, ExpressionKind};
use crate::{Node, Str};

/// Whether it is a literal with exactly this spelling.
///
/// Boa: `isliteral(Expression, string): bool`
pub fn isliteral(expression: Node, spelling: &str) -> bool {
    literal(expression) == Some(spelling)
}

/// Whether it is an integer literal, in any base.
///
/// Boa: `isintlit(Expression): bool`
pub fn isintlit(expression: Node) -> bool {
    literal(expression).is_some_and(|text| {
        let number = text.strip_suffix(['l', 'L']).unwrap_or(text);
        match number.as_bytes() {
            [b'0', b'x' | b'X', ..] => is_digits(&number[2..], 16),
            [b'0', b'b' | b'B', ..] => is_digits(&number[2..], 2),
            [b'0', ..] => is_digits(number, 8),
            _ => is_digits(number, 10),
        }
    })
}

/// Whether it is a floating-point literal.
///
/// Boa: `isfloatlit(Expression): bool`
pub fn isfloatlit(expression: Node) -> bool {
    literal(expression).is_some_and(|text| {
        let number = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
        let (rest, base, marks) = match number.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&number[2..], 16, ['p', 'P']),
            _ => (number, 10, ['e', 'E']),
        };
        let is_mantissa = |mantissa: &str| match mantissa.split_once('.').unwrap_or((mantissa, "")) {
            (digits, "") | ("", digits) => is_digits(digits, base),
            (whole, fraction) => is_digits(whole, base) && is_digits(fraction, base),
        };
        match rest.split_once(marks) {
            Some((mantissa, power)) => is_mantissa(mantissa) && is_digits(power.trim_start_matches(['+', '-']), 10),
            None => base == 10 && is_mantissa(rest) && (rest.contains('.') || number != text),
        }
    })
}

/// Whether it is a character literal.
///
/// Boa: `ischarlit(Expression): bool`
pub fn ischarlit(expression: Node) -> bool {
    literal(expression).is_some_and(|text| text.starts_with('\''))
}

/// Whether it is a string literal.
///
/// Boa: `isstringlit(Expression): bool`
pub fn isstringlit(expression: Node) -> bool {
    literal(expression).is_some_and(|text| text.starts_with('"'))
}

/// Whether it is a class literal, as `String.class`.
///
/// Boa: `istypelit(Expression): bool`
pub fn istypelit(expression: Node) -> bool {
    literal(expression).is_some_and(|text| text.ends_with(".class"))
}

/// Whether it is `true` or `false`.
///
/// Boa: `isboollit(Expression): bool`
pub fn isboollit(expression: Node) -> bool {
    matches!(literal(expression), Some("true" | "false"))
}

/// Whether it is `null`.
///
/// Boa: `isnulllit(Expression): bool`
pub fn isnulllit(expression: Node) -> bool {
    isliteral(expression, "null")
}

fn literal(expression: Node) -> Option<&'static str> {
    (expression.kind() == ExpressionKind::LITERAL).then(|| expression.text(Expression::literal))
}

/// Whether the text is digits, with underscores only between them.
fn is_digits(text: &str, base: u32) -> bool {
    let is_digit = |digit: char| digit.is_digit(base);
    text.starts_with(is_digit) && text.ends_with(is_digit) && text.chars().all(|digit| is_digit(digit) || digit == '_')
}

/// The type without qualifiers, and evenly spaced: `java.util.List<a.B>` gives `List<B>`.
///
/// Boa: `type_name(string): string`
pub fn type_name(name: &Str) -> Str {
    if !name.contains(is_delimiter) {
        return name.slice(qualifier_len(name)..name.len());
    }
    let mut simple = String::new();
    for piece in name.split_inclusive(is_delimiter) {
        let word = piece.trim_end_matches(is_delimiter);
        simple.push_str(&word[qualifier_len(word)..]);
        let delimiter = &piece[word.len()..];
        if matches!(delimiter, ">" | "&" | "|") {
            simple.truncate(simple.trim_ascii_end().len());
        }
        match delimiter {
            "&" | "|" => simple.extend([" ", delimiter, " "]),
            "" | "<" | ">" | "," => simple.push_str(delimiter),
            _ if simple.ends_with(['<', '>', ' ']) => {}
            _ => simple.push(' '),
        }
    }
    simple.into()
}

/// Whether the character separates the names within a type.
pub(super) fn is_delimiter(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, '<' | '>' | ',' | '&' | '|')
}

/// The length of all before the last part of a name. The dots of `...` divide nothing.
fn qualifier_len(name: &str) -> usize {
    name.trim_end_matches('.').rfind('.').filter(|dot| *dot > 0).map_or(0, |dot| dot + 1)
}
