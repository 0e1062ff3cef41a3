//! Running tree-sitter, and reading its nodes.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::masks::masked;
use crate::front_end::{Rejected, Result};

/// tree-sitter can take a hundred bytes of memory for one of source.
const MAX_PIECE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Grammar(Parser);

impl Grammar {
    /// Fails with the offset of an error.
    pub(super) fn parse(&mut self, source: &str) -> Result<Tree, usize> {
        if source.len() > MAX_PIECE_BYTES {
            return Err(0);
        }
        let (source, mut reached) = (masked(source), 0);
        // Recovery from an error is slow, so only the text up to a little past the first is parsed to its end.
        let mut until_error = |state: &ParseState| {
            reached = state.current_byte_offset().min(source.len());
            if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        match self.run(&source, Some(ParseOptions::new().progress_callback(&mut until_error))) {
            Some(tree) if !tree.root_node().has_error() => Ok(tree),
            tree => Err(tree.or_else(|| self.run(&source[..reached], None)).and_then(first_error).unwrap_or(reached)),
        }
    }

    fn run(&mut self, source: &[u8], options: Option<ParseOptions<'_>>) -> Option<Tree> {
        // This also discards what an abandoned parse has left.
        self.0.set_language(&tree_sitter_python::LANGUAGE.into()).ok()?;
        self.0.parse_with_options(&mut |offset: usize, _| source.get(offset..).unwrap_or_default(), None, options)
    }
}

/// The offset of the innermost of a tree's first errors.
fn first_error(tree: Tree) -> Option<usize> {
    let root = Some(tree.root_node()).filter(Node::has_error);
    let path = std::iter::successors(root, |node| children(*node).into_iter().find(Node::has_error));
    path.last().map(|node| node.start_byte())
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// The children that are not keywords or punctuation.
pub(super) fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    let mut parts = children(node);
    parts.retain(Node::is_named);
    parts
}

/// The parts of a node that has a fixed number of them.
pub(super) fn exactly<const N: usize>(node: Node<'_>) -> Result<[Node<'_>; N]> {
    parts(node).try_into().map_err(|_| Rejected)
}

pub(super) fn field<'t>(node: Node<'t>, name: &str) -> Result<Node<'t>> {
    node.child_by_field_name(name).ok_or(Rejected)
}

pub(super) fn has_token(node: Node<'_>, token: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == token)
}

/// What is inside any wrappers that leave no node: parentheses, stars, and the grammar's own.
pub(super) fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    loop {
        let is_wrapper = match node.kind() {
            "parenthesized_expression" | "parenthesized_list_splat" | "type" | "as_pattern_target" | "chevron" => true,
            "list_splat" | "list_splat_pattern" | "dictionary_splat" | "dictionary_splat_pattern" => true,
            "splat_type" | "splat_pattern" | "case_pattern" | "if_clause" | "with_item" => true,
            "tuple_pattern" | "tuple" => !has_token(node, ","),
            _ => false,
        };
        match is_wrapper.then(|| exactly(node)) {
            Some(Ok([inside])) => node = inside,
            _ => return node,
        }
    }
}

/// The items of a list without brackets, or else the node alone.
pub(super) fn items(node: Node<'_>) -> Vec<Node<'_>> {
    if matches!(node.kind(), "expression_list" | "pattern_list") { parts(node) } else { vec![node] }
}
