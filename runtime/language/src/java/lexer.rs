//! Text to tokens (3.4 to 3.12).

use memchr::{memchr_iter, memchr2};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// An identifier, or a word that is a keyword only in some places. `enum` is one, for the sake of Java 1.4.
    Name,
    /// A reserved word, separator or operator. `>>` and `>>>` come as single `>`s, since they also close types.
    Fixed,
    Primitive,
    Number,
    /// A character, string or text block.
    Quoted,
    End,
    /// No token starts here. No rule accepts this, so the parse goes no further.
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }
}

/// The first token at or after an offset.
pub(super) fn token(text: &str, offset: usize) -> Token<'_> {
    let start = skip_blanks(text.as_bytes(), offset);
    let rest = &text.as_bytes()[start..];
    let found = match rest {
        // A control-Z may end the file.
        [] | [0x1a] => Some((Class::End, 0)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(rest).map(|length| (Class::Number, length)),
        [b'"' | b'\'', ..] => quoted(rest).map(|length| (Class::Quoted, length)),
        [first, ..] if is_in_word(*first) => {
            let length = rest.iter().position(|byte| !is_in_word(*byte)).unwrap_or(rest.len());
            word(&text[start..start + length]).map(|class| (class, length))
        }
        _ => symbol(rest).map(|length| (Class::Fixed, length)),
    };
    let (class, length) = found.unwrap_or((Class::Invalid, 0));
    Token { class, text: &text[start..start + length], start }
}

/// Passes white space and comments, but stops at a comment that never ends.
fn skip_blanks(text: &[u8], mut offset: usize) -> usize {
    loop {
        offset += match &text[offset..] {
            [b' ' | b'\t' | b'\n' | b'\r' | 0x0c, ..] => 1,
            rest @ [b'/', b'/', ..] => memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            rest @ [b'/', b'*', ..] => match memchr_iter(b'/', rest).find(|at| *at > 2 && rest[at - 1] == b'*') {
                Some(last) => last + 1,
                None => return offset,
            },
            _ => return offset,
        };
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn word(word: &str) -> Option<Class> {
    match word {
        "boolean" | "byte" | "char" | "double" | "float" | "int" | "long" | "short" | "void" => Some(Class::Primitive),
        "abstract" | "assert" | "break" | "case" | "catch" | "class" | "const" | "continue" | "default" | "do"
        | "else" | "extends" | "false" | "final" | "finally" | "for" | "goto" | "if" | "implements" | "import"
        | "instanceof" | "interface" | "native" | "new" | "null" | "package" | "private" | "protected" | "public"
        | "return" | "static" | "strictfp" | "super" | "switch" | "synchronized" | "this" | "throw" | "throws"
        | "transient" | "true" | "try" | "volatile" | "while" => Some(Class::Fixed),
        // Beyond ASCII all but spaces count as letters, so that names in an unknown encoding parse.
        _ => (word.is_ascii() || !word.contains(char::is_whitespace)).then_some(Class::Name),
    }
}

fn symbol(text: &[u8]) -> Option<usize> {
    match text {
        [b'>', b'>', b'>', b'=', ..] => Some(4),
        [b'>', b'>', b'=', ..] | [b'<', b'<', b'=', ..] | [b'.', b'.', b'.', ..] => Some(3),
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => Some(2),
        [first @ (b'&' | b'|' | b'+' | b'-' | b'<' | b':'), second, ..] if first == second => Some(2),
        [b'-', b'>', ..] => Some(2),
        [b'/', b'*', ..] => None,
        [b'#' | b'\\' | b'`', ..] => None,
        _ => text.first()?.is_ascii_punctuation().then_some(1),
    }
}

fn number(text: &[u8]) -> Option<usize> {
    let (radix, exponent, whole) = match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, &b"pP"[..], rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, &b""[..], rest),
        _ => (10, &b"eE"[..], text),
    };
    let after_whole = digits(whole, radix);
    let mut rest = one_of(after_whole, b".").filter(|_| radix != 2).map_or(after_whole, |rest| digits(rest, radix));
    whole[..whole.len() - rest.len()].iter().find(|byte| **byte != b'.')?;
    if let Some(signed) = one_of(rest, exponent) {
        let unsigned = one_of(signed, b"+-").unwrap_or(signed);
        rest = Some(digits(unsigned, 10)).filter(|rest| rest.len() < unsigned.len())?;
    }
    let suffixes: &[u8] = if rest.len() == after_whole.len() { b"lLfFdD" } else { b"fFdD" };
    Some(text.len() - one_of(rest, suffixes).unwrap_or(rest).len())
}

/// What follows a run of digits, which may have underscores inside it.
fn digits(text: &[u8], radix: u32) -> &[u8] {
    let is_digit = |byte: &u8| char::from(*byte).is_digit(radix);
    let run = text.iter().take_while(|byte| is_digit(byte) || **byte == b'_' && is_digit(&text[0])).count();
    &text[text[..run].iter().rposition(is_digit).map_or(0, |last| last + 1)..]
}

fn one_of<'a>(text: &'a [u8], bytes: &[u8]) -> Option<&'a [u8]> {
    text.split_first().filter(|(first, _)| bytes.contains(first)).map(|(_, rest)| rest)
}

fn quoted(text: &[u8]) -> Option<usize> {
    let is_block = text.starts_with(br#"""""#);
    let (quote, mut rest) = text.split_at(if is_block { 3 } else { 1 });
    if is_block && !matches!(rest.iter().find(|byte| !b" \t\x0c".contains(byte))?, b'\n' | b'\r') {
        return None;
    }
    let mut characters = 0;
    while rest.first() != Some(&quote[0]) || !rest.starts_with(quote) {
        let length = match rest {
            [b'\\', b'0'..=b'3', b'0'..=b'7', b'0'..=b'7', ..] => 4,
            [b'\\', b'0'..=b'7', b'0'..=b'7', ..] => 3,
            [b'\\', b'0'..=b'7' | b'b' | b's' | b't' | b'n' | b'f' | b'r' | b'"' | b'\'' | b'\\', ..] => 2,
            [b'\\' | b'\n' | b'\r', ..] if !is_block => return None,
            [b'\\', b'\n' | b'\r', ..] => 2,
            [] | [b'\\', ..] => return None,
            // A run beyond ASCII may be one character of an unknown encoding.
            [0x80..=0xff, ..] => rest.iter().take_while(|byte| !byte.is_ascii()).count(),
            _ => 1,
        };
        rest = &rest[length..];
        characters += 1;
    }
    (quote != b"'" || characters == 1).then_some(text.len() - rest.len() + quote.len())
}
