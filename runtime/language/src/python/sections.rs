//! Cutting a file into sections that parse alone, so that a new version needs only those that changed.

/// Cuts before each function or class at the top level, or before its decorators.
pub(super) fn split(text: &str) -> Vec<&str> {
    let (mut sections, mut start, mut is_decorated) = (Vec::new(), 0, false);
    for line in line_starts(text.as_bytes()) {
        let rest = &text[line..];
        let is_definition = ["def ", "class ", "async def "].iter().any(|keyword| rest.starts_with(keyword));
        if is_definition || rest.starts_with('@') {
            if !is_decorated && line > start {
                sections.push(&text[start..line]);
                start = line;
            }
            is_decorated = !is_definition;
        }
    }
    sections.push(&text[start..]);
    sections
}

/// Where the lines start that continue no string, bracket or backslash. The search gives up at an f-string whose
/// braces do not pair, since that may hold its own quote.
fn line_starts(text: &[u8]) -> Vec<usize> {
    let (mut starts, mut position, mut brackets) = (vec![0], 0, 0_usize);
    while let Some(byte) = text.get(position) {
        let rest = &text[position..];
        match byte {
            b'\n' if brackets == 0 => starts.push(position + 1),
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            b'\\' => position += 1,
            b'#' => position += memchr::memchr(b'\n', rest).unwrap_or(rest.len()) - 1,
            b'"' | b'\'' => {
                let Some(string) = string(rest) else { break };
                let has_fields =
                    text[position.saturating_sub(2)..position].iter().any(|letter| b"fFtT".contains(letter));
                if has_fields && !has_closed_fields(string) {
                    break;
                }
                position += string.len() - 1;
            }
            _ => {}
        }
        position += 1;
    }
    starts
}

fn string(text: &[u8]) -> Option<&[u8]> {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut position = quote.len();
    loop {
        position += memchr::memchr2(quote[0], b'\\', text.get(position..)?)?;
        if text[position..].starts_with(quote) {
            return Some(&text[..position + quote.len()]);
        }
        position += if text[position] == b'\\' { 2 } else { 1 };
    }
}

fn has_closed_fields(string: &[u8]) -> bool {
    let count = |brace| memchr::memchr_iter(brace, string).count();
    count(b'{') == count(b'}')
}
