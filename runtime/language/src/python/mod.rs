//! Python 2 and 3: tree-sitter's tree, lowered to the shapes of Boa's Python branch.

mod chains;
mod definitions;
mod expressions;
mod operators;
mod sections;
mod statements;
mod syntax;

use std::collections::HashMap;

use boa_fuse_job::forest::Builder;
use boa_fuse_job::schema::{FileKind, Kind, Namespace, NodeType, Role};
use tree_sitter::Node;

use crate::front_end::{FrontEnd, Result, with_line_feeds};

/// What is kept from one file to the next.
#[derive(Default)]
pub(crate) struct Memory {
    grammar: syntax::Grammar,
    /// The `Namespace` and the kind of each section of the latest file, by its text.
    sections: HashMap<Box<str>, (Kind, u32)>,
}

/// The kind and the `Namespace` of a file. Only the sections that the previous file lacked are parsed.
pub(crate) fn parse(text: &str, builder: &mut Builder, memory: &mut Memory) -> Result<(Kind, u32)> {
    let text = with_line_feeds(text);
    let mut previous = std::mem::take(&mut memory.sections);
    let (namespace, mut kind) = (builder.open(), FileKind::SOURCE_PY_3);
    builder.text(Namespace::name, "");
    for section in sections::split(&text) {
        let known = previous.remove_entry(section);
        let (key, (section_kind, node)) = match known {
            Some(known) => known,
            None => (section.into(), parse_section(section, builder, &mut memory.grammar)?),
        };
        memory.sections.insert(key, (section_kind, node));
        kind = kind.min(section_kind);
        let (roles, targets) = builder.forest().edges(node);
        let edges: Vec<_> = roles.iter().copied().zip(targets.iter().copied()).collect();
        edges.into_iter().for_each(|(role, target)| builder.edge(Role(role), target));
    }
    Ok((kind, builder.close(namespace, NodeType::Namespace, 0)))
}

fn parse_section(source: &str, builder: &mut Builder, grammar: &mut syntax::Grammar) -> Result<(Kind, u32)> {
    let tree = grammar.parse(source)?;
    let mut lowering = Lowering { source, builder, kind: FileKind::SOURCE_PY_3, imports: Vec::new(), depth: 0 };
    let namespace = lowering.node(NodeType::Namespace, 0, |lowering| lowering.module(tree.root_node()))?;
    Ok((lowering.kind, namespace))
}

struct Lowering<'a> {
    source: &'a str,
    builder: &'a mut Builder,
    /// Python 3, until a construct shows otherwise.
    kind: Kind,
    /// Every import so far, however deep it stands.
    imports: Vec<String>,
    depth: usize,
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
    fn text(&self, node: Node<'_>) -> &'a str {
        &self.source[node.byte_range()]
    }

    /// A dotted name, without the white space that may be inside it.
    fn name(&self, node: Node<'_>) -> String {
        self.text(node).replace(|character: char| character.is_whitespace() || character == '\\', "")
    }

    fn note_python_2(&mut self, is_needed: bool) {
        if is_needed {
            self.kind = FileKind::SOURCE_PY_2;
        }
    }
}
