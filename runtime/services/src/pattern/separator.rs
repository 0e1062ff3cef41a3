//! Most patterns that split a text are one character or class, such as `,` or `\s+`. A table finds those
//! several times faster than a search for each match.

use boa_fuse_job::bytes::ones;
use boa_fuse_job::services::Span;

pub struct Separator {
    /// By byte. All characters beyond ASCII are members, or none is.
    is_member: [bool; 256],
    repeats: bool,
}

impl Separator {
    /// There is one if the pattern has that form. `is_match` says whether it matches in a text, unless it is not valid.
    pub fn of(pattern: &str, mut is_match: impl FnMut(&str) -> Option<bool>) -> Option<Separator> {
        let repeats = pattern.strip_suffix('+').is_some_and(is_one_character);
        let mut is_member = [(repeats || is_one_character(pattern)).then(|| is_match("é"))??; 256];
        for byte in 0..128u8 {
            is_member[usize::from(byte)] = is_match(char::from(byte).encode_utf8(&mut [0]))?;
        }
        Some(Separator { is_member, repeats })
    }

    /// The first matches. Where they start and end is worked out as bits, since a branch would guess wrong at each.
    pub fn matches(&self, text: &str, limit: usize) -> Vec<Span> {
        let (mut spans, mut ended, mut carry) = (Vec::with_capacity(limit.min(text.len() / 4)), 0, 0);
        for (chunk, offset) in text.as_bytes().chunks(64).zip((0..).step_by(64)) {
            let members = chunk.iter().rfold(0, |bits, byte| bits << 1 | u64::from(self.is_member[usize::from(*byte)]));
            let after_members = members << 1 | std::mem::replace(&mut carry, members >> 63);
            let offsets = |bits| ones(bits).map(move |position| offset + position);
            if self.repeats {
                spans.extend(offsets(members & !after_members).map(|start| Span { start, end: text.len() }));
                for end in offsets(after_members & !members) {
                    spans[ended].end = end;
                    ended += 1;
                }
            } else {
                let starts = offsets(members).filter(|start| text.is_char_boundary(*start));
                spans.extend(starts.map(|start| Span { start, end: text.ceil_char_boundary(start + 1) }));
            }
            if spans.len() > limit {
                break;
            }
        }
        spans.truncate(limit);
        spans
    }
}

/// Whether the pattern plainly matches one character, whatever stands around it, and names none beyond ASCII.
fn is_one_character(pattern: &str) -> bool {
    let is_escape = |byte: &u8| byte.is_ascii_punctuation() || b"dDsSwWnrt".contains(byte);
    match pattern.as_bytes() {
        [byte] => !b"\\^$|?*+()[{.".contains(byte),
        [b'\\', byte] => is_escape(byte),
        [b'[', inside @ .., b']'] => {
            inside.iter().all(|byte| byte.is_ascii() && !b"[]".contains(byte))
                && inside.windows(2).all(|pair| pair[0] != b'\\' || is_escape(&pair[1]))
        }
        _ => false,
    }
}
