//! Unicode escapes, which Java translates before it looks for tokens (3.3) but Boa keeps in literals.

use std::borrow::Cow;
use std::ops::Range;

use crate::Failure;
use crate::front_end::{Rejected, Result, failure_at, require};

pub(super) struct Source<'a> {
    written: &'a str,
    translated: Cow<'a, str>,
    /// Where each escape ends: in the translated text, and in the written one.
    escape_ends: Vec<(usize, usize)>,
}

impl<'a> Source<'a> {
    pub(super) fn new(written: &'a str) -> Result<Self, Failure> {
        let (mut translated, mut escape_ends, mut copied) = (String::new(), Vec::new(), 0);
        for start in memchr::memmem::find_iter(written.as_bytes(), br"\u") {
            let backslashes_before = written[..start].bytes().rev().take_while(|byte| *byte == b'\\').count();
            if start >= copied && backslashes_before % 2 == 0 {
                let (character, rest) = character(&written[start..]).map_err(|_| failure_at(written, start))?;
                translated.push_str(&written[copied..start]);
                translated.push(character);
                copied = written.len() - rest.len();
                escape_ends.push((translated.len(), copied));
            }
        }
        let translated = if copied == 0 { written.into() } else { (translated + &written[copied..]).into() };
        Ok(Source { written, translated, escape_ends })
    }

    pub(super) fn translated(&self) -> &str {
        &self.translated
    }

    /// A part of the translated text, as it was written.
    pub(super) fn written(&self, part: Range<usize>) -> &'a str {
        &self.written[self.written_offset(part.start)..self.written_offset(part.end)]
    }

    pub(super) fn written_offset(&self, offset: usize) -> usize {
        let before = &self.escape_ends[..self.escape_ends.partition_point(|(end, _)| *end <= offset)];
        before.last().map_or(offset, |(translated, written)| offset - translated + written)
    }
}

/// Reads one escape, or the two of a surrogate pair.
fn character(text: &str) -> Result<(char, &str)> {
    let (first, rest) = code_unit(text)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Ok((character, rest));
    }
    let pair =
        code_unit(rest).ok().and_then(|(second, rest)| Some((char::decode_utf16([first, second]).next()?.ok()?, rest)));
    Ok(pair.unwrap_or((char::REPLACEMENT_CHARACTER, rest)))
}

fn code_unit(text: &str) -> Result<(u16, &str)> {
    let after_marker = text.strip_prefix(r"\u").ok_or(Rejected)?.trim_start_matches('u');
    let (digits, rest) = after_marker.split_at_checked(4).ok_or(Rejected)?;
    require(!digits.starts_with('+'))?;
    Ok((u16::from_str_radix(digits, 16).map_err(|_| Rejected)?, rest))
}
