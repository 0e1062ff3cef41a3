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
        let mut spans: Vec<Span> = Vec::new();
        for (start, _) in text.bytes().enumerate().filter(|(_, byte)| self.is_member[usize::from(byte & 0x7f)]) {
            let is_full = spans.len() == limit;
            match spans.last_mut() {
                Some(last) if self.repeats && last.end == start => last.end += 1,
                _ if is_full => break,
                _ => spans.push(Span { start, end: start + 1 }),
            }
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
