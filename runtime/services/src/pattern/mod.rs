//! Java's regular expressions, translated for `fancy_regex`. That runs an automaton, and backtracks only for
//! look-around, back-references and possessive parts.

mod classes;
mod clue;
mod separator;
mod translate;

use std::cell::RefCell;

use anyhow::{Result, anyhow};
use boa_fuse_job::services::Span;
use fancy_regex::{Match, Regex, RegexOptionsBuilder};

use crate::cache::Cache;
use clue::Clue;
use separator::Separator;

/// About a second's work, which only a pattern that explodes will need.
const MOST_BACKTRACKS: usize = 50_000_000;

/// A pattern that has searched this many bytes is worth tables for its literals, which take long to build.
const HOT_BYTES: usize = 1 << 18;
/// What a search counts as, besides its text.
const SEARCH_BYTES: usize = 128;

/// The characters that end a line in Java.
const TERMINATORS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Says what is wrong with the pattern, if anything is.
pub fn check(pattern: &str) -> Result<()> {
    with_pattern(pattern, |pattern| pattern.search("", |_| Ok(())))
}

pub fn is_match(pattern: &str, text: &str) -> Result<bool> {
    with_pattern(pattern, |pattern| pattern.is_match(text))
}

/// The groups of the first match, from group 0.
pub fn groups(pattern: &str, text: &str) -> Result<Vec<Span>> {
    with_pattern(pattern, |pattern| {
        pattern.spans(text, |regex| {
            let found = regex.captures(text)?;
            Ok(found.iter().flat_map(|groups| groups.iter()).map(|group| group.map_or(Span::NONE, span)).collect())
        })
    })
}

/// The first matches. Unlike Rust, Java allows an empty match where another has just ended.
pub fn matches(pattern: &str, text: &str, limit: usize) -> Result<Vec<Span>> {
    with_pattern(pattern, |pattern| match pattern.separator() {
        Some(separator) => Ok(separator.matches(text, limit)),
        None => pattern.spans(text, |regex| search_all(regex, text, limit)),
    })
}

fn search_all(regex: &Regex, text: &str, limit: usize) -> fancy_regex::Result<Vec<Span>> {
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

/// A pattern is compiled as late and as lightly as its use allows.
struct Pattern {
    source: Box<str>,
    clue: Clue,
    searched: usize,
    /// By [`Ending`].
    regexes: [Option<Regex>; 3],
    separator: Option<Option<Box<Separator>>>,
}

thread_local! {
    static PATTERNS: RefCell<Cache<Pattern>> = RefCell::default();
}

#[inline]
fn with_pattern<T>(source: &str, work: impl FnOnce(&mut Pattern) -> Result<T>) -> Result<T> {
    let make = || {
        let (_, clue) = translate::translate(source, Ending::WithinLine).map_err(|error| invalid(source, error))?;
        Ok(Pattern { source: source.into(), clue, searched: 0, regexes: Default::default(), separator: None })
    };
    PATTERNS.with_borrow_mut(|patterns| work(patterns.get_or_make(source, make)?))
}

fn invalid(source: &str, error: anyhow::Error) -> anyhow::Error {
    anyhow!("the pattern `{source}` is not valid: {error}")
}

impl Pattern {
    #[inline]
    fn is_match(&mut self, text: &str) -> Result<bool> {
        self.verdict(text).map_or_else(|| self.search(text, |regex| regex.is_match(text)), Ok)
    }

    fn spans(&mut self, text: &str, find: impl FnOnce(&Regex) -> fancy_regex::Result<Vec<Span>>) -> Result<Vec<Span>> {
        if self.verdict(text) == Some(false) { Ok(Vec::new()) } else { self.search(text, find) }
    }

    fn separator(&mut self) -> Option<&Separator> {
        if self.separator.is_none() {
            let separator = Separator::of(&self.source.clone(), |text| self.is_match(text).ok());
            self.separator = Some(separator.map(Box::new));
        }
        self.separator.as_ref()?.as_deref()
    }

    /// Whether it matches, if it is still cold and its clue tells.
    #[inline]
    fn verdict(&mut self, text: &str) -> Option<bool> {
        if self.searched >= HOT_BYTES {
            return None;
        }
        self.searched += SEARCH_BYTES + text.len();
        if self.searched >= HOT_BYTES {
            self.regexes = Default::default();
        }
        self.clue.verdict(text)
    }

    #[inline]
    fn search<T>(&mut self, text: &str, find: impl FnOnce(&Regex) -> fancy_regex::Result<T>) -> Result<T> {
        let ending = Ending::of(text);
        let regex = match &self.regexes[ending as usize] {
            Some(regex) => regex,
            None => {
                let regex = self.compile(ending).map_err(|error| invalid(&self.source, error))?;
                self.regexes[ending as usize].insert(regex)
            }
        };
        find(regex)
            .map_err(|_| anyhow!("the pattern `{}` backtracks too much on a text of {} bytes", self.source, text.len()))
    }

    #[cold]
    fn compile(&self, ending: Ending) -> Result<Regex> {
        let (translation, _) = translate::translate(&self.source, ending)?;
        if let Some(same) = self.regexes.iter().flatten().find(|other| other.as_str() == translation) {
            return Ok(same.clone());
        }
        let mut builder = RegexOptionsBuilder::new();
        builder.backtrack_limit(MOST_BACKTRACKS).build_delegate_prefilter(self.searched >= HOT_BYTES);
        Ok(builder.build(translation)?)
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
                    with_pattern(pattern, |it| it.search(text, |regex| search_all(regex, text, limit))).unwrap(),
                    "{pattern}"
                );
            }
        }
    }

    #[test]
    fn a_clue_never_contradicts_a_search() {
        let parts = [
            "a", "B", "ab", "é", "|", "*", "?", "(a)", "(b|c)", "(?i)", "(?-i)", "(?iu)", "\\b", ".", "\\.", "$",
            "\\QK*\\E",
        ];
        let texts = ["", "a", "ab", "AB", "aB.", "Bab", "É", "éa b", "k*", "\u{212a}*", "K*ac\n"];
        for number in 0..parts.len().pow(3) {
            let source = [1, parts.len(), parts.len().pow(2)].map(|place| parts[number / place % parts.len()]).concat();
            _ = with_pattern(&source, |pattern| {
                for text in texts {
                    let found = pattern.search(text, |regex| regex.is_match(text)).ok();
                    assert!(pattern.clue.verdict(text).is_none_or(|it| Some(it) == found), "{source} in {text:?}");
                }
                Ok(())
            });
        }
        let verdict = |source, text| with_pattern(source, |pattern| Ok(pattern.clue.verdict(text))).unwrap();
        assert_eq!(
            [verdict("(?i)name", "a Name"), verdict(r"\bnames?\b", "other"), verdict("^a", "ba")],
            [Some(true), Some(false), None]
        );
    }
}
