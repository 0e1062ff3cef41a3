//! Making a forest in which equal nodes, texts and numbers are stored once.

use super::{Columns, Forest, Node, Target, tag};
use crate::hash::{self, Index};
use crate::schema::{Class, Kind, NodeType, Role};

/// Builds nodes from the bottom up: [`open`](Self::open) one, add its fields in any order, and
/// [`close`](Self::close) it. Other nodes may be opened and closed in between.
///
/// Offsets are 32 bits wide, so a caller with unbounded input must stop when [`is_full`](Self::is_full) says so.
#[derive(Default)]
pub struct Builder {
    columns: Columns,
    nodes: Index,
    texts: Index,
    numbers: Index,
    /// The edges of the nodes that are open.
    pending: Vec<(Role, u32)>,
}

/// A node that is being built.
#[must_use]
pub struct Open(usize);

/// Remembers what [`Builder::import`] has copied from one forest.
#[derive(Default)]
pub struct Import {
    /// For each node of the source, its new index plus one, or zero.
    nodes: Vec<u32>,
}

impl Builder {
    #[inline]
    pub fn open(&self) -> Open {
        Open(self.pending.len())
    }

    /// Adds a raw target to the innermost open node: a node, a tree, a kind, or an id from `intern`.
    #[inline]
    pub fn edge(&mut self, role: Role, target: u32) {
        self.pending.push((role, target));
    }

    pub fn text(&mut self, role: Role, text: &str) {
        let id = self.intern(text);
        self.edge(role, id);
    }

    pub fn flag(&mut self, role: Role, flag: bool) {
        self.edge(role, u32::from(flag));
    }

    pub fn number(&mut self, role: Role, number: i64) {
        let (hash, numbers) = (hash::mix(0, number as u64), &mut self.columns.numbers);
        let id = self.numbers.find(hash, |id| numbers[id as usize] == number).unwrap_or_else(|| {
            self.numbers.insert(hash, numbers.len() as u32);
            numbers.push(number);
            numbers.len() as u32 - 1
        });
        self.edge(role, id);
    }

    /// The id of a text.
    pub fn intern(&mut self, text: &str) -> u32 {
        let (hash, forest) = (hash::bytes(text.as_bytes()), self.columns.forest());
        if let Some(id) = self.texts.find(hash, |id| forest.text(id) == text) {
            return id;
        }
        let id = self.columns.text_starts.len() as u32 - 1;
        self.texts.insert(hash, id);
        self.columns.text.push_str(text);
        self.columns.text_starts.push(self.columns.text.len() as u32);
        id
    }

    /// Ends a node and gives its index. `kind` is 0 for a type without kinds.
    pub fn close(&mut self, open: Open, ty: NodeType, kind: Kind) -> u32 {
        let (tag, edges) = (tag(ty, kind), &mut self.pending[open.0..]);
        edges.sort_by_key(|(role, _)| *role);
        let word = |(role, target): &(Role, u32)| u64::from(role.0) << 48 | u64::from(*target) << 16;
        let hash = edges.iter().map(word).fold(hash::mix(0, u64::from(tag)), hash::mix);
        let forest = self.columns.forest();
        let known = self.nodes.find(hash, |index| {
            let (roles, targets) = forest.edges(index);
            let stored = roles.iter().zip(targets).map(|(role, target)| (Role(*role), *target));
            forest.tags[index as usize] == tag && stored.eq(edges.iter().copied())
        });
        let index = known.unwrap_or_else(|| {
            let Columns { tags, starts, roles, targets, .. } = &mut self.columns;
            self.nodes.insert(hash, tags.len() as u32);
            tags.push(tag);
            roles.extend(edges.iter().map(|(role, _)| role.0));
            targets.extend(edges.iter().map(|(_, target)| target));
            starts.push(roles.len() as u32);
            tags.len() as u32 - 1
        });
        self.abandon(open);
        index
    }

    /// Gives up an open node, and any that were opened inside it.
    pub fn abandon(&mut self, open: Open) {
        self.pending.truncate(open.0);
    }

    /// Copies a node of another forest, with all under it. The index of a file's tree is copied as it is.
    pub fn import(&mut self, node: Node<'_>, seen: &mut Import) -> u32 {
        if seen.nodes.len() < node.forest.tags.len() {
            seen.nodes.resize(node.forest.tags.len(), 0);
        }
        if let Some(index) = seen.nodes[node.index as usize].checked_sub(1) {
            return index;
        }
        let index = self.copy_with(node, |builder, child| builder.import(child, seen));
        seen.nodes[node.index as usize] = index + 1;
        index
    }

    /// Like [`import`](Self::import), in time that depends on the subtree alone.
    pub fn copy(&mut self, node: Node<'_>) -> u32 {
        self.copy_with(node, Self::copy)
    }

    fn copy_with<'a>(&mut self, node: Node<'a>, mut copy: impl FnMut(&mut Self, Node<'a>) -> u32) -> u32 {
        let open = self.open();
        for (role, target) in node.edges() {
            debug_assert_ne!(role.class(), Class::Tag);
            self.copy_edge(role, target, &mut copy);
        }
        self.close(open, node.ty(), node.kind())
    }

    /// Adds an edge of another forest's node to the innermost open node. `copy` brings a node into this forest.
    #[inline]
    pub fn copy_edge<'a>(&mut self, role: Role, target: Target<'a>, copy: impl FnOnce(&mut Self, Node<'a>) -> u32) {
        match target {
            Target::Node(child) => {
                let child = copy(self, child);
                self.edge(role, child);
            }
            Target::Text(text) => self.text(role, text),
            Target::Number(number) => self.number(role, number),
            Target::Inline(value) => self.edge(role, value),
        }
    }

    /// Whether a column has used three quarters of what its offsets can address.
    pub fn is_full(&self) -> bool {
        self.columns.text.len().max(self.columns.targets.len()) > 3 << 30
    }

    /// The nodes closed so far.
    pub fn forest(&self) -> Forest<'_> {
        self.columns.forest()
    }

    pub fn finish(self) -> Columns {
        self.columns
    }
}
