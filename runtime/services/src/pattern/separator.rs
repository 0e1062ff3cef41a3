//! Most patterns that split a text are one character or class, such as `,` or `\s+`. In ASCII text, a table finds
//! those several times faster than a search for each match.

use boa_fuse_job::services::Span;

pub struct Separator {
    is_member: [bool; 128],
    repeats: bool,
}

impl Separator {
    /// There is one if the pattern has that form. `is_match` says whether it matches in a text.
    pub fn of(pattern: &str, is_match: impl Fn(&str) -> bool) -> Option<Separator> {
        let repeats = pattern.strip_suffix('+').is_some_and(is_one_character);
        let is_member = |byte: usize| is_match(char::from(byte as u8).encode_utf8(&mut [0]));
        (repeats || is_one_character(pattern)).then(|| Separator { is_member: std::array::from_fn(is_member), repeats })
    }

    /// The first matches in ASCII text.
    pub fn matches(&self, text: &str, limit: usize) -> Vec<Span> {
        let (bytes, mut spans, mut end) = (text.as_bytes(), Vec::with_capacity(limit.min(text.len() / 4)), 0);
        let is_member = |byte: &u8| self.is_member[usize::from(byte & 0x7f)];
        while spans.len() < limit
            && let Some(gap) = bytes[end..].iter().position(is_member)
        {
            let start = end + gap;
            end =
                start + if self.repeats { bytes[start..].iter().take_while(|byte| is_member(byte)).count() } else { 1 };
            spans.push(Span { start, end });
        }
        spans
    }
}

/// Whether the pattern plainly matches one character, whatever stands around it.
fn is_one_character(pattern: &str) -> bool {
    match pattern.as_bytes() {
        [byte] => !b"\\^$|?*+()[{".contains(byte),
        [b'\\', byte] => byte.is_ascii_punctuation() || b"dDsSwWnrt".contains(byte),
        [b'[', inside @ .., b']'] => !inside.iter().any(|byte| b"[]Q".contains(byte)),
        _ => false,
    }
}
