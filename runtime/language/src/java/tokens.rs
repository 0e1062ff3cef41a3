//! A cursor over tokens, which are made only when they are looked at.

use std::collections::{HashMap, VecDeque};

use super::lexer::{self, Class, Token};
use crate::front_end::{Result, require};

pub(super) struct Tokens<'a> {
    text: &'a str,
    pub current: Token<'a>,
    /// The tokens after the current one that have been looked at.
    ahead: VecDeque<Token<'a>>,
    /// Where the last token that was consumed ends.
    pub consumed: usize,
    /// For the opening brackets that lookahead has passed, by offset: how many tokens on they close, if they do.
    pub bracket_lengths: HashMap<usize, Option<usize>>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (ahead, bracket_lengths) = Default::default();
        Tokens { text, current: lexer::token(text, 0), ahead, consumed: 0, bracket_lengths }
    }

    /// The token some way ahead. The current one is at 0.
    pub(super) fn peek(&mut self, distance: usize) -> Token<'a> {
        while self.ahead.len() < distance {
            let last = self.ahead.back().unwrap_or(&self.current);
            let next = if last.text.is_empty() { *last } else { lexer::token(self.text, last.end()) };
            self.ahead.push_back(next);
        }
        distance.checked_sub(1).map_or(self.current, |index| self.ahead[index])
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        self.consumed = self.current.end();
        let next = self.ahead.pop_front().unwrap_or_else(|| lexer::token(self.text, self.consumed));
        std::mem::replace(&mut self.current, next)
    }

    /// Consumes all the text up to an offset where a token ends.
    pub(super) fn skip_to(&mut self, offset: usize) {
        self.ahead.clear();
        self.consumed = offset;
        self.current = lexer::token(self.text, offset);
    }

    pub(super) fn text(&self) -> &'a str {
        self.current.text
    }

    #[inline]
    pub(super) fn at(&self, text: &str) -> bool {
        self.current.text == text
    }

    pub(super) fn at_end(&self) -> bool {
        self.current.class == Class::End
    }

    #[inline]
    pub(super) fn is(&mut self, distance: usize, text: &str) -> bool {
        self.peek(distance).text == text
    }

    pub(super) fn is_name(&mut self, distance: usize) -> bool {
        self.peek(distance).class == Class::Name
    }

    #[inline]
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, text: &str) -> Result {
        require(self.eat(text))
    }

    pub(super) fn name(&mut self) -> Result<&'a str> {
        require(self.current.class == Class::Name)?;
        Ok(self.advance().text)
    }

    /// Names with dots between them. A dot before anything else is left.
    pub(super) fn dotted_name(&mut self) -> Result<String> {
        let mut name = self.name()?.to_owned();
        while self.at(".") && self.is_name(1) {
            name.extend([self.advance().text, self.advance().text]);
        }
        Ok(name)
    }
}
