//! Python 2 and 3: tree-sitter's tree, lowered to the shapes of Boa's Python branch.
//!
//! Each outermost function is parsed alone, unless the previous file had it too. The rest of the file is then parsed
//! with a `pass` in each one's place.

mod chains;
mod definitions;
mod expressions;
mod lines;
mod masks;
mod operators;
mod statements;
mod syntax;

use std::collections::HashMap;

use boa_fuse_job::forest::Builder;
use boa_fuse_job::schema::{FileKind, Kind};
use tree_sitter::Node;

use crate::Failure;
use crate::front_end::{FrontEnd, Result, with_line_feeds};
use lines::Lines;
use syntax::Grammar;

/// What is kept from one file to the next.
#[derive(Default)]
pub(crate) struct Memory {
    grammar: Grammar,
    /// The outermost functions of the latest file, by their text.
    functions: HashMap<String, Piece>,
}

/// A lowered function or file.
#[derive(Clone)]
struct Piece {
    node: u32,
    kind: Kind,
    imports: Vec<String>,
}

/// The kind and the `Namespace` of a file.
pub(crate) fn parse(text: &str, builder: &mut Builder, memory: &mut Memory) -> Result<(Kind, u32), Failure> {
    let text = with_line_feeds(text);
    let lines = Lines::new(&text)?;
    let mut previous = std::mem::take(&mut memory.functions);
    let (mut outline, mut functions, mut index) = (String::new(), HashMap::new(), 0);
    // Where each unit starts in the outline, and its first line.
    let mut units = Vec::new();
    while let Some((level, _)) = lines.get(index) {
        let (end, is_function) = next_unit(&lines, index, level);
        let (text, first) = (lines.span(index..end), std::mem::replace(&mut index, end));
        units.push((outline.len(), first));
        if !is_function {
            outline.push_str(text);
            continue;
        }
        let (key, function) = match previous.remove_entry(text) {
            Some(known) => known,
            None => {
                let function = Lowering::new(text, builder).run(&mut memory.grammar, Lowering::lone_function);
                (text.to_owned(), function.map_err(|offset| lines.failure(first, offset))?)
            }
        };
        outline.push_str(&text[..level]);
        functions.insert(outline.len(), function.clone());
        outline.push_str("pass\n");
        memory.functions.insert(key, function);
    }
    let file = Lowering { functions, ..Lowering::new(&outline, builder) }.run(&mut memory.grammar, Lowering::module);
    file.map(|file| (file.kind, file.node)).map_err(|offset| {
        let (start, first) = units.into_iter().rfind(|(start, _)| *start <= offset).unwrap_or_default();
        lines.failure(first, offset - start)
    })
}

/// Where a function that starts at a line ends, or else where the line and any decorators before it do.
fn next_unit(lines: &Lines<'_>, mut index: usize, level: usize) -> (usize, bool) {
    while lines.get(index).is_some_and(|(_, code)| code.starts_with('@')) {
        index += 1;
    }
    let is_function =
        lines.get(index).is_some_and(|(_, code)| code.starts_with("def ") || code.starts_with("async def "));
    index += 1;
    while is_function && lines.get(index).is_some_and(|(inner, _)| inner > level) {
        index += 1;
    }
    (index, is_function)
}

struct Lowering<'a> {
    source: &'a str,
    builder: &'a mut Builder,
    /// The functions that are already lowered, by the offset of the `pass` that stands for each.
    functions: HashMap<usize, Piece>,
    /// Python 3, until a construct shows otherwise.
    kind: Kind,
    /// Every import so far, however deep it stands.
    imports: Vec<String>,
    depth: usize,
    /// The offset of the last statement that was begun.
    latest: usize,
}

impl FrontEnd for Lowering<'_> {
    fn builder(&mut self) -> &mut Builder {
        self.builder
    }

    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl<'a> Lowering<'a> {
    fn new(source: &'a str, builder: &'a mut Builder) -> Self {
        let (functions, imports, depth, latest) = Default::default();
        Lowering { source, builder, functions, kind: FileKind::SOURCE_PY_3, imports, depth, latest }
    }

    /// Fails with an offset in the source.
    fn run(mut self, grammar: &mut Grammar, rule: fn(&mut Self, Node<'_>) -> Result<u32>) -> Result<Piece, usize> {
        let tree = grammar.parse(self.source)?;
        let node = rule(&mut self, tree.root_node()).map_err(|_| self.latest)?;
        if let Some(misplaced) = self.functions.into_keys().min() {
            return Err(misplaced);
        }
        Ok(Piece { node, kind: self.kind, imports: self.imports })
    }

    /// The function that a statement stands for, if any.
    fn take_function(&mut self, statement: Node<'_>) -> Option<u32> {
        let function = self.functions.remove(&statement.start_byte())?;
        self.note_python_2(function.kind == FileKind::SOURCE_PY_2);
        self.imports.extend(function.imports);
        Some(function.node)
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        &self.source[node.byte_range()]
    }

    /// A dotted name, without the white space that may be inside it.
    fn name(&self, node: Node<'_>) -> String {
        self.text(node).replace(char::is_whitespace, "")
    }

    fn note_python_2(&mut self, is_needed: bool) {
        if is_needed {
            self.kind = FileKind::SOURCE_PY_2;
        }
    }
}
