//! A pattern, compiled as late and as lightly as its use allows.

use std::cell::RefCell;

use anyhow::{Result, anyhow};
use boa_fuse_job::services::Span;
use fancy_regex::{Regex, RegexInput, RegexOptionsBuilder};

use super::Ending;
use super::clue::Clue;
use super::separator::Separator;
use super::translate::{Fidelity, translate};
use crate::cache::Cache;

/// About a second's work, which only a pattern that explodes will need.
const MOST_BACKTRACKS: usize = 50_000_000;

/// A pattern that has searched this many bytes is worth tables for its literals, which take long to build.
const HOT_BYTES: usize = 1 << 18;
/// What a search counts as, besides its text.
const SEARCH_BYTES: usize = 128;

/// Backtracking through more bytes than this costs more than a loose search first.
const SHORT_TEXT: usize = 64;

#[derive(Default)]
pub struct Pattern {
    source: Box<str>,
    clue: Clue,
    searched: usize,
    /// By [`Ending`].
    exact: [Option<Regex>; 3],
    /// There is none if the exact one needs no backtracking.
    loose: [Option<Option<Box<Regex>>>; 3],
    separator: Option<Option<Box<Separator>>>,
}

/// A search from an offset.
pub trait Find<T>: FnOnce(&Regex, usize) -> fancy_regex::Result<T> {}

impl<T, F: FnOnce(&Regex, usize) -> fancy_regex::Result<T>> Find<T> for F {}

thread_local! {
    static PATTERNS: RefCell<Cache<Pattern>> = RefCell::default();
}

#[inline]
pub fn with_pattern<T>(source: &str, work: impl FnOnce(&mut Pattern) -> Result<T>) -> Result<T> {
    let make = || {
        let (_, clue) =
            translate(source, Ending::WithinLine, Fidelity::Exact).map_err(|error| invalid(source, error))?;
        Ok(Pattern { source: source.into(), clue, ..Pattern::default() })
    };
    PATTERNS.with_borrow_mut(|patterns| work(patterns.get_or_make(source, make)?))
}

fn invalid(source: &str, error: anyhow::Error) -> anyhow::Error {
    anyhow!("the pattern `{source}` is not valid: {error}")
}

impl Pattern {
    #[inline]
    pub fn is_match(&mut self, text: &str) -> Result<bool> {
        self.verdict(text).map_or_else(
            || self.search(text, |regex, start| regex.is_match_input(RegexInput::new(text).from_pos(start))),
            Ok,
        )
    }

    pub fn spans(&mut self, text: &str, find: impl Find<Vec<Span>>) -> Result<Vec<Span>> {
        if self.verdict(text) == Some(false) { Ok(Vec::new()) } else { self.search(text, find) }
    }

    pub fn separator(&mut self) -> Option<&Separator> {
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
            (self.exact, self.loose) = Default::default();
        }
        self.clue.verdict(text)
    }

    /// Gives the default if nothing can match.
    #[inline]
    pub fn search<T: Default>(&mut self, text: &str, find: impl Find<T>) -> Result<T> {
        let ending = Ending::of(text);
        let Some(start) = (if text.len() > SHORT_TEXT { self.earliest(text, ending) } else { Some(0) }) else {
            return Ok(T::default());
        };
        find(self.exact(ending)?, start)
            .map_err(|_| anyhow!("the pattern `{}` backtracks too much on a text of {} bytes", self.source, text.len()))
    }

    #[inline]
    fn exact(&mut self, ending: Ending) -> Result<&Regex> {
        let regex = match self.exact[ending as usize] {
            Some(ref regex) => regex,
            None => {
                let regex = self.compile_exact(ending).map_err(|error| invalid(&self.source, error))?;
                self.exact[ending as usize].insert(regex)
            }
        };
        Ok(regex)
    }

    /// Where the first match can start. Backtracking tries each byte in turn, many times slower than an automaton.
    fn earliest(&mut self, text: &str, ending: Ending) -> Option<usize> {
        if self.loose[ending as usize].is_none() {
            self.loose[ending as usize] = Some(self.compile_loose(ending).map(Box::new));
        }
        match &self.loose[ending as usize] {
            Some(Some(loose)) => loose.find(text).map_or(Some(0), |found| Some(found?.start())),
            _ => Some(0),
        }
    }

    #[cold]
    fn compile_exact(&self, ending: Ending) -> Result<Regex> {
        let (exact, _) = translate(&self.source, ending, Fidelity::Exact)?;
        let same = self.exact.iter().flatten().find(|other| other.as_str() == exact);
        same.cloned().map_or_else(|| self.compile(exact), Ok)
    }

    /// It must not hide that the pattern is not valid.
    #[cold]
    fn compile_loose(&mut self, ending: Ending) -> Option<Regex> {
        let (loose, _) = translate(&self.source, ending, Fidelity::Loose).ok()?;
        if self.exact(ending).ok()?.as_str() == loose { None } else { self.compile(loose).ok() }
    }

    fn compile(&self, translation: String) -> Result<Regex> {
        let mut builder = RegexOptionsBuilder::new();
        builder.backtrack_limit(MOST_BACKTRACKS).build_delegate_prefilter(self.searched >= HOT_BYTES);
        Ok(builder.build(translation)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_clue_nor_a_loose_search_loses_a_match() {
        #[rustfmt::skip]
        let parts = [
            "a", "B", "é", "|", "*", "+", "(a|b)", "(?i)", "(?iu)", r"\b", ".", "$", "(?m)^", r"\QK*\E", "(?!a)", "(?<=a)", "(?>a*)",
            r"\1",
        ];
        let texts = ["", "a", "AB", "aB.\n", "Baa", "É", "éa b\r\n", "\u{212a}*", "K*ac\nb"];
        for number in (0..parts.len().pow(3)).step_by(5) {
            let source = [1, parts.len(), parts.len().pow(2)].map(|place| parts[number / place % parts.len()]).concat();
            _ = with_pattern(&source, |pattern| {
                for text in texts {
                    let (verdict, earliest) = (pattern.clue.verdict(text), pattern.earliest(text, Ending::of(text)));
                    let start = pattern.search(text, |regex, _| Ok(regex.find(text)?.map(|found| found.start()))).ok();
                    let is_sound = match start {
                        None => verdict.is_none() && earliest.is_some(),
                        Some(None) => verdict != Some(true),
                        Some(Some(start)) => verdict != Some(false) && earliest.is_some_and(|it| it <= start),
                    };
                    assert!(is_sound, "{source} in {text:?}");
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
