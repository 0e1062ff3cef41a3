//! Nodes in columns, each distinct node once.
//!
//! A node is an index. It has a tag (its type and kind) and a run of edges, sorted by role, one for each value of
//! each field that is set. Equal subtrees are one node, so the many versions of a file share nearly everything,
//! and a child always comes before its parents.

mod builder;
mod node;

pub use builder::{Builder, Import, Open};
pub use node::{Node, Target};

use crate::schema::{Kind, NodeType};

/// The deepest tree that a dataset may hold. Walks recurse, and their stacks are sized by this.
pub const MAX_DEPTH: usize = 20_000;

/// A node's type in the high byte, and its kind in the low one.
#[inline]
pub const fn tag(ty: NodeType, kind: Kind) -> u16 {
    (ty as u16) << 8 | kind as u16
}

/// Columns that own their memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub tags: Vec<u16>,
    /// Node `n` has the edges `starts[n]..starts[n + 1]`.
    pub starts: Vec<u32>,
    pub roles: Vec<u8>,
    pub targets: Vec<u32>,
    /// Text `t` is `text[text_starts[t]..text_starts[t + 1]]`.
    pub text_starts: Vec<u32>,
    pub text: String,
    pub numbers: Vec<i64>,
}

impl Default for Columns {
    fn default() -> Self {
        let (tags, roles, targets, text, numbers) = Default::default();
        Columns { tags, starts: vec![0], roles, targets, text_starts: vec![0], text, numbers }
    }
}

impl Columns {
    pub fn forest(&self) -> Forest<'_> {
        let Columns { tags, starts, roles, targets, text_starts, text, numbers } = self;
        Forest { tags, starts, roles, targets, text_starts, text, numbers, trees: None }
    }
}

/// A view of [`Columns`].
#[derive(Clone, Copy)]
pub struct Forest<'a> {
    pub tags: &'a [u16],
    pub starts: &'a [u32],
    pub roles: &'a [u8],
    pub targets: &'a [u32],
    pub text_starts: &'a [u32],
    pub text: &'a str,
    pub numbers: &'a [i64],
    /// Where the syntax trees of this forest's files are, if they are loaded.
    pub trees: Option<&'a Forest<'a>>,
}

impl<'a> Forest<'a> {
    #[inline]
    pub fn node(&'a self, index: u32) -> Node<'a> {
        Node { forest: self, index }
    }

    #[inline]
    pub fn text(&self, id: u32) -> &'a str {
        &self.text[self.text_starts[id as usize] as usize..self.text_starts[id as usize + 1] as usize]
    }

    /// The roles and targets of a node's edges.
    #[inline]
    pub fn edges(&self, index: u32) -> (&'a [u8], &'a [u32]) {
        (&self.roles[self.span(index)], &self.targets[self.span(index)])
    }

    #[inline]
    fn span(&self, index: u32) -> std::ops::Range<usize> {
        self.starts[index as usize] as usize..self.starts[index as usize + 1] as usize
    }
}
