//! Reading a node's fields. As in Boa, a field that is not set reads as empty, zero or false.

use std::cell::Cell;

use super::{Forest, tag};
use crate::schema::{ChangedFile, Class, Kind, NodeType, Role};
use crate::{bytes, hash};

/// A handle to a node. Nodes compare by content.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub forest: &'a Forest<'a>,
    pub index: u32,
}

/// What an edge leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target<'a> {
    Node(Node<'a>),
    Text(&'a str),
    Number(i64),
    /// A bool, a kind, or the index of a file's tree.
    Inline(u32),
}

const TYPES: usize = NodeType::ALL.len();

/// A node of each type with no field set, and then the undefined node.
static BLANKS: Forest<'static> = Forest {
    tags: &{
        let (mut tags, mut ty) = ([0; TYPES + 1], 0);
        while ty < TYPES {
            tags[ty] = tag(NodeType::ALL[ty], 0);
            ty += 1;
        }
        tags
    },
    starts: &[0; TYPES + 2],
    roles: &[],
    targets: &[],
    text_starts: &[0],
    text: "",
    numbers: &[],
    trees: None,
};

impl<'a> Node<'a> {
    /// The value of a node variable that was never given one.
    #[inline]
    pub fn undefined() -> Self {
        BLANKS.node(TYPES as u32)
    }

    /// A node with no field set.
    #[inline]
    pub fn blank(ty: NodeType) -> Self {
        BLANKS.node(ty as u32)
    }

    #[inline]
    pub fn is_defined(self) -> bool {
        !self.is(Node::undefined())
    }

    /// Whether the two handles are the same, which is quicker than comparing content.
    #[inline]
    pub fn is(self, other: Node<'_>) -> bool {
        self.index == other.index && std::ptr::addr_eq(self.forest, other.forest)
    }

    #[inline]
    pub fn tag(self) -> u16 {
        self.forest.tags[self.index as usize]
    }

    #[inline]
    pub fn ty(self) -> NodeType {
        NodeType::ALL[usize::from(self.tag() >> 8)]
    }

    /// The `kind` field.
    pub fn kind(self) -> Kind {
        Kind::from(self.tag() & 0xff)
    }

    /// The raw targets of one field.
    pub fn targets(self, role: Role) -> &'a [u32] {
        match self.marks(role) {
            Some((_, 0)) => &[],
            Some((start, marks)) => {
                let (first, after) = (marks.trailing_zeros() as usize / 8, 8 - marks.leading_zeros() as usize / 8);
                &self.forest.targets[start + first..start + after]
            }
            None => self.search_targets(role),
        }
    }

    #[inline(never)]
    fn search_targets(self, role: Role) -> &'a [u32] {
        let (roles, targets) = self.forest.edges(self.index);
        &targets[first(roles, role.0)..first(roles, role.0 + 1)]
    }

    /// The raw target at a position in a field.
    #[inline(always)]
    pub(crate) fn target_at(self, role: Role, position: usize) -> Option<u32> {
        let Some((start, marks)) = self.marks(role) else { return self.search_target(role, position) };
        let edge = position.saturating_add(marks.trailing_zeros() as usize / 8);
        (edge < 8 && marks >> (8 * edge) & 0x80 != 0).then(|| self.forest.targets[start + edge])
    }

    #[inline(never)]
    fn search_target(self, role: Role, position: usize) -> Option<u32> {
        let (roles, targets) = self.forest.edges(self.index);
        let edge = first(roles, role.0).saturating_add(position);
        (*roles.get(edge)? == role.0).then(|| targets[edge])
    }

    /// The raw target of a field that holds one value.
    #[inline]
    fn target(self, role: Role) -> Option<u32> {
        self.target_at(role, 0)
    }

    /// Most fields lie within a node's last eight edges, whose roles are compared at once and without a branch to
    /// mispredict. It gives where those start, and a word whose byte `n` has its top bit set if edge `n` has the role.
    #[inline]
    fn marks(self, role: Role) -> Option<(usize, u64)> {
        let edges = self.forest.span(self.index);
        let start = edges.start.max(edges.end.saturating_sub(8));
        let word =
            self.forest.roles.get(start..)?.first_chunk().filter(|it| (start == edges.start) | (it[0] < role.0))?;
        Some((start, bytes::marks(*word, role.0) & !u64::MAX.unbounded_shl(8 * (edges.end - start) as u32)))
    }

    pub fn has(self, role: Role) -> bool {
        self.target(role).is_some()
    }

    /// The number of values in a field.
    pub fn count(self, role: Role) -> i64 {
        self.targets(role).len() as i64
    }

    pub fn text(self, role: Role) -> &'a str {
        self.target(role).map_or("", |id| self.forest.text(id))
    }

    /// An int or a time.
    pub fn number(self, role: Role) -> i64 {
        self.target(role).map_or(0, |id| self.forest.numbers[id as usize])
    }

    pub fn flag(self, role: Role) -> bool {
        self.target(role).is_some_and(|flag| flag != 0)
    }

    /// A field of an enumeration other than `kind`.
    pub fn member(self, role: Role) -> Kind {
        self.target(role).unwrap_or(0)
    }

    pub fn node(self, role: Role) -> Option<Node<'a>> {
        self.target(role).map(|index| self.forest.node(index))
    }

    pub fn node_or_blank(self, role: Role, ty: NodeType) -> Node<'a> {
        self.node(role).unwrap_or(Node::blank(ty))
    }

    pub fn nodes(self, role: Role) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        self.targets(role).iter().map(move |index| self.forest.node(*index))
    }

    pub fn texts(self, role: Role) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        self.targets(role).iter().map(move |id| self.forest.text(*id))
    }

    pub fn numbers(self, role: Role) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator + Clone {
        self.targets(role).iter().map(move |id| self.forest.numbers[*id as usize])
    }

    /// The nodes of this forest that a walk visits next, in order. A file's [`tree`](Self::tree) is not among them.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let (roles, targets) = self.forest.edges(self.index);
        let walked = roles.iter().zip(targets).take_while(|(role, _)| Role(**role).class() == Class::Child);
        walked.map(move |(_, index)| self.forest.node(*index))
    }

    /// A file's syntax tree, which is blank if it has none. `None` means that the tree was not loaded.
    pub fn tree(self) -> Option<Node<'a>> {
        let Some(root) = self.target(ChangedFile::tree) else { return Some(Node::blank(NodeType::ASTRoot)) };
        self.forest.trees.filter(|trees| (root as usize) < trees.tags.len()).map(|trees| trees.node(root))
    }

    /// Every edge, in the order of the roles.
    pub fn edges(self) -> impl Iterator<Item = (Role, Target<'a>)> {
        let (roles, targets) = self.forest.edges(self.index);
        roles.iter().zip(targets).map(move |(role, target)| (Role(*role), self.resolve(Role(*role), *target)))
    }

    /// What a raw target of this node means.
    #[inline]
    pub fn resolve(self, role: Role, target: u32) -> Target<'a> {
        match role.class() {
            Class::Child | Class::Link => Target::Node(self.forest.node(target)),
            Class::Text => Target::Text(self.forest.text(target)),
            Class::Number => Target::Number(self.forest.numbers[target as usize]),
            Class::Inline | Class::Tree | Class::Tag => Target::Inline(target),
        }
    }

    /// A hash that equal nodes share, whatever their forests and however the dataset was built.
    pub fn content_hash(self) -> u64 {
        self.content().fold(u64::from(self.tag()), |hash, (role, target)| {
            let word = match target {
                Target::Node(node) => node.content_hash(),
                Target::Text(text) => hash::bytes(text.as_bytes()),
                Target::Number(number) => number as u64,
                Target::Inline(value) => u64::from(value),
            };
            hash::mix(hash::mix(hash, u64::from(role.0)), word)
        })
    }

    /// The edges that are fields to a program. Where a file's tree is stored is not one.
    fn content(self) -> impl Iterator<Item = (Role, Target<'a>)> {
        self.edges().filter(|(role, _)| role.class() != Class::Tree)
    }
}

/// The position of the first role that is not below the given one. A node's longest list is mostly its first, and
/// the other fields follow it.
#[inline]
fn first(roles: &[u8], role: u8) -> usize {
    if roles.first().is_none_or(|other| *other >= role) { 0 } else { search(roles, role) }
}

/// A loop over a long list asks for its end in every pass, so the last answer is tried first.
fn search(roles: &[u8], role: u8) -> usize {
    thread_local!(static LATEST: Cell<usize> = const { Cell::new(0) });
    LATEST.with(|latest| {
        if !matches!(roles.get(latest.get().wrapping_sub(1)..), Some([before, at, ..]) if *before < role && role <= *at)
        {
            latest.set(roles.partition_point(|other| *other < role));
        }
        latest.get()
    })
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        if std::ptr::eq(self.forest, other.forest) {
            return self.index == other.index;
        }
        self.tag() == other.tag() && self.is_defined() == other.is_defined() && self.content().eq(other.content())
    }
}

impl Eq for Node<'_> {}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let info = self.ty().info();
        let mut fields = formatter.debug_struct(info.name);
        if let Some(kinds) = info.kinds() {
            fields.field("kind", &format_args!("{}", kinds.info().names[self.kind() as usize]));
        }
        for (role, target) in self.edges() {
            let name = info.fields.iter().find(|field| field.role == role).map_or("?", |field| field.name);
            match target {
                Target::Node(node) => fields.field(name, &node),
                Target::Text(text) => fields.field(name, &text),
                Target::Number(number) => fields.field(name, &number),
                Target::Inline(value) => fields.field(name, &value),
            };
        }
        fields.finish()
    }
}
