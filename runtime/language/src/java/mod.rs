//! Java 1.4 to 25, by recursive descent straight into the forest. Section numbers are those of the Java Language
//! Specification.
//!
//! A history holds each method many times over. With no tree in between, the parser can step over a member whose
//! text it has met before without even splitting it into tokens: see [`Memory`].
//!
//! A rule is a method of [`Parser`]. It starts at its construct's first token and consumes the last.

mod declarations;
mod expressions;
mod lexer;
mod lookahead;
mod members;
mod memory;
mod modifiers;
mod primaries;
mod source;
mod statements;
mod switches;
mod tokens;
mod types;
mod unit;

use boa_fuse_job::forest::Builder;
use boa_fuse_job::schema::{FileKind, Kind};

use crate::Failure;
use crate::front_end::{FrontEnd, Result, failure_at, require};
pub(crate) use memory::Memory;
use source::Source;
use tokens::Tokens;

/// The level and the `Namespace` of a file.
pub(crate) fn parse(text: &str, builder: &mut Builder, memory: &mut Memory) -> Result<(Kind, u32), Failure> {
    memory.trim();
    parse_whole(text, builder, memory, |parser| parser.compilation_unit())
}

pub(crate) fn parse_expression(text: &str, builder: &mut Builder, memory: &mut Memory) -> Result<(Kind, u32), Failure> {
    parse_whole(text, builder, memory, |parser| parser.expression())
}

fn parse_whole(
    text: &str,
    builder: &mut Builder,
    memory: &mut Memory,
    rule: impl FnOnce(&mut Parser<'_>) -> Result<u32>,
) -> Result<(Kind, u32), Failure> {
    let source = &Source::new(text)?;
    let tokens = Tokens::new(source.translated());
    let level = FileKind::SOURCE_JAVA_JLS2;
    let mut parser =
        Parser { source, tokens, builder, memory, level, depth: 0, in_switch_expression: false, in_case_label: false };
    let node = rule(&mut parser).and_then(|node| require(parser.tokens.at_end()).map(|()| node));
    let node = node.map_err(|_| failure_at(text, source.written_offset(parser.tokens.current.start)))?;
    Ok((parser.level, node))
}

struct Parser<'a> {
    source: &'a Source<'a>,
    tokens: Tokens<'a>,
    builder: &'a mut Builder,
    memory: &'a mut Memory,
    /// The `FileKind` that the constructs so far need.
    level: Kind,
    depth: usize,
    in_switch_expression: bool,
    in_case_label: bool,
}

impl FrontEnd for Parser<'_> {
    fn builder(&mut self) -> &mut Builder {
        self.builder
    }

    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl Parser<'_> {
    /// Notes that the file needs a level. The schema lists the levels in rising order.
    fn needs(&mut self, level: Kind) {
        self.level = self.level.max(level);
    }

    /// One or more items, with a separator between them.
    fn separated(&mut self, separator: &str, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        item(self)?;
        while self.tokens.eat(separator) {
            item(self)?;
        }
        Ok(())
    }

    /// Any number of items with commas between them, and the token that ends them.
    fn list(&mut self, end: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        if !self.tokens.at(end) {
            self.separated(",", item)?;
        }
        self.tokens.expect(end)
    }

    /// Any number of items in braces.
    fn braced(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        self.tokens.expect("{")?;
        while !self.tokens.eat("}") {
            item(self)?;
        }
        Ok(())
    }

    fn kind_of(&self, node: u32) -> Kind {
        self.builder.forest().node(node).kind()
    }
}
