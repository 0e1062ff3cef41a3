//! Gathering projects from several forests into one segment.

use std::collections::HashMap;

use anyhow::Result;
use boa_fuse_job::forest::{Builder, Forest, Import, Node, Target};
use boa_fuse_job::schema::Class;

use crate::{SegmentInfo, Writer};

/// The forests of a segment that is being made.
#[derive(Default)]
pub struct Pack {
    pub history: Builder,
    pub trees: Builder,
    /// The `Project` nodes of `history`, in the dataset's order.
    pub projects: Vec<u32>,
}

impl Pack {
    /// A segment of this many edges loads in a few milliseconds, and its fixed costs no longer count.
    const ENOUGH_EDGES: usize = 1 << 18;

    /// Copies projects and their trees. It recurses as deep as the trees are, so it needs a walker's stack.
    pub fn add(&mut self, history: Forest<'_>, projects: &[u32], trees: Forest<'_>) {
        let mut copier =
            Copier { from: &trees, to: &mut self.trees, seen_trees: Import::default(), seen: HashMap::new() };
        self.projects.extend(projects.iter().map(|project| copier.copy(&mut self.history, history.node(*project))));
    }

    /// Whether it is time to write the pack and begin another.
    pub fn is_full(&self) -> bool {
        Self::fills_segment(self.history.forest(), self.trees.forest())
    }

    /// Whether these forests are large enough for a segment of their own.
    pub fn fills_segment(history: Forest<'_>, trees: Forest<'_>) -> bool {
        let weight = |forest: Forest<'_>| forest.targets.len() + forest.text.len() / 16;
        weight(history) + weight(trees) >= Self::ENOUGH_EDGES
    }

    pub fn write(self, writer: &Writer) -> Result<SegmentInfo> {
        let (history, trees) = (self.history.finish(), self.trees.finish());
        writer.write_segment(history.forest(), &self.projects, trees.forest())
    }
}

/// Copies history, with each file's edge to its tree following the tree to its new place.
struct Copier<'a> {
    /// The two forests of trees.
    from: &'a Forest<'a>,
    to: &'a mut Builder,
    seen_trees: Import,
    seen: HashMap<u32, u32>,
}

impl Copier<'_> {
    fn copy(&mut self, history: &mut Builder, node: Node<'_>) -> u32 {
        if let Some(index) = self.seen.get(&node.index) {
            return *index;
        }
        let open = history.open();
        for (role, target) in node.edges() {
            match target {
                Target::Inline(root) if role.class() == Class::Tree => {
                    history.edge(role, self.to.import(self.from.node(root), &mut self.seen_trees));
                }
                _ => history.copy_edge(role, target, |history, child| self.copy(history, child)),
            }
        }
        let index = history.close(open, node.ty(), node.kind());
        self.seen.insert(node.index, index);
        index
    }
}
