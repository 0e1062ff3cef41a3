//! From text to an [`ast`], by `grammar/boa.pest`.

pub mod ast;
mod error;
mod expression;
mod literal;
mod statement;
mod types;

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

/// The largest program, in bytes.
pub const MAX_BYTES: usize = 1 << 20;

/// The deepest nesting of statements, expressions and types. Each `else if` and each operator of a chain is a level.
pub const MAX_NESTING: usize = 1000;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/boa.pest"]
struct Grammar;

type Result<T> = std::result::Result<T, Diagnostic>;

pub fn parse(source: &Source) -> Result<Vec<ast::Statement<'_>>> {
    if let Some(flaw) = &source.flaw {
        return Err(Diagnostic::error(Span::default(), flaw));
    }
    let text = source.text.as_str();
    if text.len() > MAX_BYTES {
        let title = format!("the program has {} bytes, and the limit is {MAX_BYTES}", text.len());
        return Err(Diagnostic::error(Span::default(), title));
    }
    let pairs = Grammar::parse(Rule::program, text).map_err(|error| error::explain(text, &error))?;
    let statements = Parts::of(pairs).map(|pair| statement::read(pair, Depth(0))).collect::<Result<Vec<_>>>()?;
    if statements.is_empty() {
        return Err(Diagnostic::error(Span::default(), "the program is empty"));
    }
    Ok(statements)
}

/// The names of the outputs that a text declares, even if it does not parse.
pub fn output_names(text: &str) -> impl Iterator<Item = &str> {
    let tokens: Vec<_> = tokens(text).collect();
    let declarations = tokens.array_windows().filter(|[_, colon, word]| (*colon, *word) == (":", "output"));
    let names = declarations.map(|[name, ..]| *name).filter(|name| name.starts_with(char::is_alphabetic));
    names.collect::<Vec<_>>().into_iter()
}

/// The words, literals and signs of any text, without its blanks and comments.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    Grammar::parse(Rule::tokens, text).into_iter().flatten().map(|token| token.as_str())
}

/// How deep a piece of syntax lies. Every later pass recurses over the tree, and relies on this limit.
#[derive(Clone, Copy)]
struct Depth(usize);

impl Depth {
    fn deeper(self, levels: usize, span: Span) -> Result<Depth> {
        if self.0 + levels > MAX_NESTING { Err(error::too_deep(span)) } else { Ok(Depth(self.0 + levels)) }
    }
}

/// The parts of a rule's match, without punctuation.
struct Parts<'a>(std::iter::Peekable<std::iter::Filter<Pairs<'a, Rule>, Keep>>);

type Keep = fn(&Pair<'_, Rule>) -> bool;

impl<'a> Parts<'a> {
    fn of(pairs: Pairs<'a, Rule>) -> Self {
        let keep: Keep = |pair| pair.as_rule() != Rule::EOI && error::punctuation(pair.as_rule()).is_none();
        Parts(pairs.filter(keep).peekable())
    }

    fn inside(pair: Pair<'a, Rule>) -> Self {
        Parts::of(pair.into_inner())
    }

    /// A part that the grammar requires.
    fn required(&mut self) -> Pair<'a, Rule> {
        self.next().expect("the grammar requires this part")
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a, Rule>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    fn name(&mut self) -> ast::Name<'a> {
        name(&self.required())
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a, Rule>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

fn name<'a>(pair: &Pair<'a, Rule>) -> ast::Name<'a> {
    ast::Name { text: pair.as_str(), span: span(pair) }
}

/// pest includes the blanks that it skipped before an optional part that turned out to be absent.
fn span(pair: &Pair<'_, Rule>) -> Span {
    let start = pair.as_span().start();
    Span::new(start, start + pair.as_str().trim_end().len())
}
