//! Logical lines, in a plain form: without comments, breaks inside brackets or continuations, and indented by one
//! space for each level.
//!
//! This is where functions are told apart without a parse. It also spares the grammar what it gets wrong: it lets
//! uneven indentation pass, crashes on very deep indentation, and can take a line inside brackets to end a block.

use crate::Failure;
use crate::front_end::{Rejected, Result, failure_at, require};

/// CPython's own limit.
const MAX_LEVELS: usize = 100;

#[derive(Default)]
pub(super) struct Lines<'s> {
    source: &'s str,
    text: String,
    /// Where each line starts in the text, and in the source.
    starts: Vec<(usize, usize)>,
}

/// Something that is open.
#[derive(Clone, Copy, PartialEq)]
enum Inside<'a> {
    Brackets,
    String {
        quote: &'a [u8],
        has_fields: bool,
    },
    /// The expression in an f-string's braces.
    Field,
    /// What follows the colon there.
    Format,
}

impl<'s> Lines<'s> {
    pub(super) fn new(mut source: &'s str) -> Result<Self, Failure> {
        let (mut lines, mut widths) = (Lines { source, ..Lines::default() }, vec![0]);
        while !source.is_empty() {
            let code = source.trim_start_matches([' ', '\t', '\x0c']);
            if code.is_empty() || code.starts_with(['#', '\n']) {
                source = code.split_once('\n').map_or("", |(_, rest)| rest);
                continue;
            }
            let index = lines.starts.len();
            lines.starts.push((lines.text.len(), lines.source.len() - source.len()));
            let level =
                level(&mut widths, &source[..source.len() - code.len()]).map_err(|_| lines.failure(index, 0))?;
            lines.text.extend(std::iter::repeat_n(' ', level));
            source = lines.copy_line(code).map_err(|_| lines.failure(index, 0))?;
            lines.text.push('\n');
        }
        Ok(lines)
    }

    /// A line's level and its code, followed by all the later lines.
    pub(super) fn get(&self, index: usize) -> Option<(usize, &str)> {
        let rest = &self.text[self.starts.get(index)?.0..];
        let code = rest.trim_start_matches(' ');
        Some((rest.len() - code.len(), code))
    }

    /// The text of some lines.
    pub(super) fn span(&self, lines: std::ops::Range<usize>) -> &str {
        let offset = |index| self.starts.get(index).map_or(self.text.len(), |(start, _)| *start);
        &self.text[offset(lines.start)..offset(lines.end)]
    }

    /// The failure of the line that holds a byte, which is some way from the start of an earlier line.
    pub(super) fn failure(&self, index: usize, distance: usize) -> Failure {
        let offset = self.starts.get(index).map_or(self.text.len(), |(start, _)| start + distance);
        let begun = &self.starts[..self.starts.partition_point(|(start, _)| *start <= offset)];
        failure_at(self.source, begun.last().map_or(0, |(_, in_source)| *in_source))
    }

    /// Copies one logical line, and gives what follows it.
    fn copy_line<'a>(&mut self, source: &'a str) -> Result<&'a str> {
        let (mut open, mut position, mut copied) = (Vec::new(), 0, 0);
        while let Some(rest) = source.as_bytes().get(position..).filter(|rest| !rest.is_empty()) {
            let (length, replacement) = match (open.last(), rest) {
                (Some(Inside::String { .. } | Inside::Format), _) => (in_string(rest, &mut open)?, None),
                (None, [b'\n', ..]) => break,
                (_, [b'\n', ..]) => (1, Some(" ")),
                (_, [b'\\', b'\n', ..]) => (2, Some(" ")),
                (_, [b'#', ..]) => (memchr::memchr(b'\n', rest).unwrap_or(rest.len()), Some("")),
                (None, [b'e' | b't', ..]) => respelling(source.split_at(position)).unwrap_or((1, None)),
                _ => (in_code(&source.as_bytes()[..position], rest, &mut open)?, None),
            };
            if let Some(replacement) = replacement {
                self.text.extend([&source[copied..position], replacement]);
                copied = position + length;
            }
            position += length;
        }
        require(open.is_empty())?;
        self.text.push_str(source[copied..position].trim_end());
        Ok(&source[position..])
    }
}

/// The level of a line, given the widths of the levels that are open.
fn level(widths: &mut Vec<usize>, indentation: &str) -> Result<usize> {
    let width = indentation.bytes().fold(0, |width, byte| match byte {
        b' ' => width + 1,
        b'\t' => width / 8 * 8 + 8,
        _ => 0,
    });
    if widths.last().is_some_and(|last| *last < width) {
        widths.push(width);
    }
    let level = widths.binary_search(&width).map_err(|_| Rejected)?;
    widths.truncate(level + 1);
    require(level <= MAX_LEVELS).map(|()| level)
}

/// Passes a byte or a quote of code, and gives its length.
fn in_code<'a>(before: &[u8], rest: &'a [u8], open: &mut Vec<Inside<'a>>) -> Result<usize> {
    match rest[0] {
        b'(' | b'[' | b'{' => open.push(Inside::Brackets),
        b')' | b']' | b'}' => require(open.pop().is_some())?,
        b':' if open.pop_if(|inside| *inside == Inside::Field).is_some() => open.push(Inside::Format),
        first @ (b'"' | b'\'') => {
            let quote = &rest[..if rest.starts_with(&[first; 3]) { 3 } else { 1 }];
            let prefix = before.rsplit(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
            let has_fields =
                ["f", "fr", "rf", "t", "tr", "rt"].iter().any(|known| prefix.eq_ignore_ascii_case(known.as_bytes()));
            open.push(Inside::String { quote, has_fields });
            return Ok(quote.len());
        }
        _ => {}
    }
    Ok(1)
}

/// Passes a byte, an escape or a quote of a string, and gives its length.
fn in_string(rest: &[u8], open: &mut Vec<Inside<'_>>) -> Result<usize> {
    let (quote, has_fields) = match open.last() {
        Some(Inside::String { quote, has_fields }) => (*quote, *has_fields),
        _ => (&b"}"[..], true),
    };
    match rest {
        [b'\\', next, ..] if !b"{}".contains(next) => return Ok(2),
        [b'{', b'{', ..] if quote != b"}" => return Ok(2),
        [b'{', ..] if has_fields => open.push(Inside::Field),
        [b'\n', ..] => require(quote.len() == 3 || quote == b"}")?,
        [first, ..] if *first == quote[0] && rest.starts_with(quote) => {
            open.pop();
            return Ok(quote.len());
        }
        _ => {}
    }
    Ok(1)
}

/// The length of a word that the grammar would misread at the start of a statement, and what to put in its place.
fn respelling((before, rest): (&str, &str)) -> Option<(usize, Option<&'static str>)> {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    let (word, after) = rest.split_at_checked(4).filter(|(_, after)| !after.starts_with(is_name))?;
    let next = after.trim_start_matches([' ', '\t']).chars().next()?;
    let replacement = match word {
        // It allows any expression after `in`, but only a name or a string before it.
        "exec" if is_name(next) || "\"'`".contains(next) => r#"exec "" in "#,
        // It takes `type(x).y = z` for a type alias.
        "type" if "([".contains(next) => "(type)",
        _ => return None,
    };
    let starts_statement = before.trim_end().chars().next_back().is_none_or(|last| last == ':' || last == ';');
    starts_statement.then_some((word.len(), Some(replacement)))
}
