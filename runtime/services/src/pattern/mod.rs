//! Java's regular expressions. Most are translated for the automata of `fancy_regex`. Those that take backtracking, for
//! look-around, `\b`, back-references or possessive parts, go to PCRE2 first.

mod classes;
mod clue;
mod compiled;
mod matcher;
mod separator;
mod table;
mod translate;

use anyhow::Result;
use boa_fuse_job::services::Span;

use compiled::with_pattern;
pub use table::{Table, tabulate};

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
    with_pattern(pattern, |pattern| pattern.spans(text, |matcher, start| matcher.groups(text, start)))
}

/// The first matches.
pub fn matches(pattern: &str, text: &str, limit: usize) -> Result<Vec<Span>> {
    with_pattern(pattern, |pattern| match pattern.separator() {
        Some(separator) => Ok(separator.matches(text, limit)),
        None => pattern.spans(text, |matcher, start| matcher.matches(text, start, limit)),
    })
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
                (&"ab,, c😀 ".repeat(64), 50),
                (&",".repeat(128), 99),
            ] {
                assert_eq!(
                    matches(pattern, text, limit).unwrap(),
                    with_pattern(pattern, |it| it.search(text, |matcher, start| matcher.matches(text, start, limit)))
                        .unwrap(),
                    "{pattern}"
                );
            }
        }
    }
}
