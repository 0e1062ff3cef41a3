//! Java's regular expressions, translated for `fancy_regex`. That runs an automaton, and backtracks only for
//! look-around, back-references and possessive parts.

mod classes;
mod separator;
mod translate;

use std::cell::RefCell;

use anyhow::{Result, anyhow};
use boa_fuse_job::services::Span;
use fancy_regex::{Match, Regex, RegexBuilder};

use crate::cache::Cache;
use separator::Separator;

/// About a second's work, which only a pattern that explodes will need.
const MOST_BACKTRACKS: usize = 50_000_000;

/// The characters that end a line in Java.
const TERMINATORS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

pub fn is_match(pattern: &str, text: &str) -> Result<bool> {
    with_regex(pattern, text, |regex| regex.is_match(text))
}

/// The groups of the first match, from group 0.
pub fn groups(pattern: &str, text: &str) -> Result<Vec<Span>> {
    with_regex(pattern, text, |regex| {
        let found = regex.captures(text)?;
        Ok(found.iter().flat_map(|groups| groups.iter()).map(|group| group.map_or(Span::NONE, span)).collect())
    })
}

/// The first matches. Unlike Rust, Java allows an empty match where another has just ended.
pub fn matches(pattern: &str, text: &str, limit: usize) -> Result<Vec<Span>> {
    let by_table = SEPARATORS.with_borrow_mut(|separators| {
        let make =
            || is_match(pattern, "").map(|_| Separator::of(pattern, |it| is_match(pattern, it).is_ok_and(|is| is)));
        anyhow::Ok(separators.get_or_make(pattern, make)?.as_ref().map(|separator| separator.matches(text, limit)))
    })?;
    by_table.map_or_else(|| search_all(pattern, text, limit), Ok)
}

fn search_all(pattern: &str, text: &str, limit: usize) -> Result<Vec<Span>> {
    with_regex(pattern, text, |regex| {
        let (mut spans, mut start) = (Vec::new(), 0);
        while spans.len() < limit && start <= text.len() {
            let Some(found) = regex.find_from_pos(text, start)? else { break };
            start = found.end();
            if found.range().is_empty() {
                start += text[start..].chars().next().map_or(1, char::len_utf8);
            }
            spans.push(span(found));
        }
        Ok(spans)
    })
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

/// A pattern's translations, by [`Ending`], each made when it is first needed.
type Compiled = [Option<Regex>; 3];

thread_local! {
    static PATTERNS: RefCell<Cache<Compiled>> = RefCell::default();
    static SEPARATORS: RefCell<Cache<Option<Separator>>> = RefCell::default();
}

fn with_regex<T>(pattern: &str, text: &str, search: impl FnOnce(&Regex) -> fancy_regex::Result<T>) -> Result<T> {
    let ending = Ending::of(text);
    PATTERNS.with_borrow_mut(|patterns| {
        let compiled = patterns.get_or_make(pattern, || Ok(Compiled::default()))?;
        let regex = match &compiled[ending as usize] {
            Some(regex) => regex,
            None => {
                let regex = compile(pattern, ending, compiled)
                    .map_err(|error| anyhow!("the pattern `{pattern}` is not valid: {error}"))?;
                compiled[ending as usize].insert(regex)
            }
        };
        search(regex)
            .map_err(|_| anyhow!("the pattern `{pattern}` backtracks too much on a text of {} bytes", text.len()))
    })
}

#[cold]
fn compile(pattern: &str, ending: Ending, others: &Compiled) -> Result<Regex> {
    let translation = translate::translate(pattern, ending)?;
    match others.iter().flatten().find(|other| other.as_str() == translation) {
        Some(same) => Ok(same.clone()),
        None => Ok(RegexBuilder::new(&translation).backtrack_limit(MOST_BACKTRACKS).build()?),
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
                    search_all(pattern, text, limit).unwrap(),
                    "{pattern}"
                );
            }
        }
    }
}
