//! Running tree-sitter, and reading its nodes.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::masks::masked;
use crate::front_end::{Rejected, Result, require};

/// tree-sitter can take a hundred bytes of memory for one of source.
const MAX_PIECE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Grammar(Parser);

impl Grammar {
    pub(super) fn parse(&mut self, source: &str) -> Result<Tree> {
        require(source.len() <= MAX_PIECE_BYTES)?;
        let source = masked(source);
        // This also discards what an abandoned parse has left.
        self.0.set_language(&tree_sitter_python::LANGUAGE.into()).map_err(|_| Rejected)?;
        // Recovery from an error is slow, and its result would not be used.
        let mut until_error =
            |state: &ParseState| if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let options = ParseOptions::new().progress_callback(&mut until_error);
        let mut read = |offset: usize, _| source.get(offset..).unwrap_or_default();
        let tree = self.0.parse_with_options(&mut read, None, Some(options));
        tree.filter(|tree| !tree.root_node().has_error()).ok_or(Rejected)
    }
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
