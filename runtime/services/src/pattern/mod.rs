//! Java's regular expressions, translated for `fancy_regex`. That runs an automaton, and backtracks only for
//! look-around, back-references and possessive parts.

mod classes;
mod clue;
mod compiled;
mod separator;
mod translate;

use anyhow::Result;
use boa_fuse_job::services::Span;
use fancy_regex::{Match, Regex};

use compiled::with_pattern;

/// The characters that end a line in Java.
const TERMINATORS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Says what is wrong with the pattern, if anything is.
pub fn check(pattern: &str) -> Result<()> {
    with_pattern(pattern, |pattern| pattern.search("", |_, _| Ok(())))
}

pub fn is_match(pattern: &str, text: &str) -> Result<bool> {
    with_pattern(pattern, |pattern| pattern.is_match(text))
}

/// The groups of the first match, from group 0.
pub fn groups(pattern: &str, text: &str) -> Result<Vec<Span>> {
    with_pattern(pattern, |pattern| {
        pattern.spans(text, |regex, start| {
            let found = regex.captures_from_pos(text, start)?;
            Ok(found.iter().flat_map(|groups| groups.iter()).map(|group| group.map_or(Span::NONE, span)).collect())
        })
    })
}

/// The first matches. Unlike Rust, Java allows an empty match where another has just ended.
pub fn matches(pattern: &str, text: &str, limit: usize) -> Result<Vec<Span>> {
    with_pattern(pattern, |pattern| match pattern.separator() {
        Some(separator) => Ok(separator.matches(text, limit)),
        None => pattern.spans(text, |regex, start| search_all(regex, text, start, limit)),
    })
}

fn search_all(regex: &Regex, text: &str, mut start: usize, limit: usize) -> fancy_regex::Result<Vec<Span>> {
    let mut spans = Vec::new();
    while spans.len() < limit && start <= text.len() {
        let Some(found) = regex.find_from_pos(text, start)? else { break };
        start = found.end();
        if found.range().is_empty() {
            start += text[start..].chars().next().map_or(1, char::len_utf8);
        }
        spans.push(span(found));
    }
    Ok(spans)
}

fn span(found: Match<'_>) -> Span {
    Span { start: found.start(), end: found.end() }
}

/// How a text ends. Java's `$` and `^` treat a last line break specially, which takes look-ahead. So a pattern with
/// them has a translation for each ending, and most texts get the one that needs none.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    WithinLine,
    CarriageReturnAndLineFeed,
    /// Any other line break, or no text at all.
    AfterLine,
}

impl Ending {
    fn of(text: &str) -> Ending {
        match text.chars().next_back() {
            Some(last) if !TERMINATORS.contains(&last) => Ending::WithinLine,
            _ if text.ends_with("\r\n") => Ending::CarriageReturnAndLineFeed,
            _ => Ending::AfterLine,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_finds_the_separators_that_a_search_does() {
        let every: String = (0..128u8).chain((0..128).rev()).map(char::from).collect();
        let patterns = [
            ",",
            " +",
            ".",
            ".+",
            "\\.",
            "\\+",
            "\\++",
            "\\s+",
            "\\W",
            "[^a-z]+",
            "[,;\\s]",
            "[a]|[b]",
            "$",
            "a++",
            "[\\xe9]",
            "[^\\p{L}]+",
            "[\\h]",
            "[^é]",
        ];
        for pattern in patterns {
            for (text, limit) in [
                (&*every, usize::MAX),
                ("a,, b++.\r\n", usize::MAX),
                (",a  b,,c  ", 2),
                ("é, ,ü😀\u{a0}\u{2028}a", 99),
                ("", 1),
            ] {
                assert_eq!(
                    matches(pattern, text, limit).unwrap(),
                    with_pattern(pattern, |it| it.search(text, |regex, start| search_all(regex, text, start, limit)))
                        .unwrap(),
                    "{pattern}"
                );
            }
        }
    }
}
