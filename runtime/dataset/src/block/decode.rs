//! Decoding one block into its share of a forest's columns, and checking on the way all that walks take for granted.

use std::mem;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use boa_fuse_job::forest::MAX_DEPTH;
use boa_fuse_job::schema::NodeType;

use super::stored::Stored;
use super::unpack::{Run, Source, Unpacked};
use super::{Counts, Stream, width};

/// What the threads tell each other of a node: its depth above its type, or zero until it is decoded.
pub(super) struct Fact(pub u32);

impl Fact {
    fn new(tag: u16, depth: u32) -> Fact {
        Fact(depth << 8 | u32::from(tag >> 8))
    }

    /// The depth of the tree under the node, if it is decoded and has this type.
    #[inline]
    pub fn depth_as(self, ty: NodeType) -> Option<u32> {
        (self.0 as u8 == ty as u8 && self.0 != 0).then_some(self.0 >> 8)
    }
}

pub(super) const WRONG_CHILD: &str = "a node has a child that it cannot have";

/// A stretch of each of a forest's columns.
pub(super) struct Share<'a> {
    /// What lies before it.
    pub before: Counts,
    /// A [`Fact`] for each node of the whole forest.
    pub facts: &'a [AtomicU32],
    pub tags: &'a mut [u16],
    /// Where the edges of each node end.
    pub ends: &'a mut [u32],
    pub roles: &'a mut [u8],
    pub targets: &'a mut [u32],
    pub text_ends: &'a mut [u32],
    pub text: &'a mut [u8],
    pub numbers: &'a mut [i64],
}

/// Nodes that are named, but not checked.
#[derive(Default)]
pub(crate) struct References {
    /// In the same forest.
    pub roots: Vec<u32>,
    /// The files' trees, in another.
    pub trees: Vec<u32>,
}

/// What is left to do for a decoded block.
#[derive(Default)]
pub(super) struct Decoded {
    pub references: References,
    /// Children in earlier blocks that were not known to have their type, since another thread may still be at them.
    pub doubts: Vec<(u32, NodeType)>,
    /// Of its deepest tree, without those children.
    pub depth: u32,
}

impl<'a> Share<'a> {
    /// Takes a block's share off the front.
    pub fn split_off(&mut self, counts: Counts) -> Option<Share<'a>> {
        let before = self.before;
        self.before = before + counts;
        Some(Share {
            before,
            facts: self.facts,
            tags: self.tags.split_off_mut(..counts.nodes)?,
            ends: self.ends.split_off_mut(..counts.nodes)?,
            roles: self.roles.split_off_mut(..counts.edges)?,
            targets: self.targets.split_off_mut(..counts.edges)?,
            text_ends: self.text_ends.split_off_mut(..counts.texts)?,
            text: self.text.split_off_mut(..counts.text_bytes)?,
            numbers: self.numbers.split_off_mut(..counts.numbers)?,
        })
    }

    pub fn decode(mut self, stored: &Stored<'_>, block: &mut Unpacked) -> Result<Decoded> {
        block.fill(stored, self.text)?;
        self.decode_texts_and_numbers(block)?;
        let (mut roots, mut decoded) = (block.stream(Stream::Roots), self.decode_nodes(block, stored.counts)?);
        while !roots.0.is_empty() {
            decoded.references.roots.push(roots.small()?);
        }
        Ok(decoded)
    }

    fn decode_texts_and_numbers(&mut self, block: &Unpacked) -> Result<()> {
        let (text, mut lengths, mut end) = (str::from_utf8(self.text)?, block.stream(Stream::TextLengths), 0usize);
        for slot in &mut *self.text_ends {
            end = end.saturating_add(lengths.small()?);
            ensure!(text.is_char_boundary(end), "a text ends in the wrong place");
            *slot = (self.before.text_bytes + end) as u32;
        }
        let mut numbers = block.stream(Stream::Numbers);
        self.numbers.iter_mut().try_for_each(|slot| numbers.signed().map(|number| *slot = number))
    }

    fn decode_nodes(self, block: &Unpacked, counts: Counts) -> Result<Decoded> {
        let Share { before, facts, tags, ends, roles, targets, .. } = self;
        let [mut nodes, mut old_nodes, mut old_texts, mut values] =
            [Stream::Nodes, Stream::OldNodes, Stream::OldTexts, Stream::Values].map(|id| block.stream(id));
        let (mut text, mut number, mut edge, mut tree) = (before.texts as u32, before.numbers as u32, 0, 0i64);
        let after = before + counts;
        let (node_width, text_width) = (width(after.nodes), width(after.texts));
        // The nodes that wait for their fresh edge.
        let (mut orphans, mut decoded) = (Vec::new(), Decoded::default());

        for ((node, tag), end) in (before.nodes..).zip(tags).zip(ends) {
            let shape = block.shapes.get(nodes.small::<usize>()?).context("a node has an unknown shape")?;
            let adopted = orphans.len().checked_sub(shape.fresh_children as usize).context("a child is missing")?;
            let (mut orphan, mut depth) = (adopted, 0);
            let mut child = |index: u32, ty: NodeType| {
                match facts[..node].get(index as usize).and_then(|fact| Fact(fact.load(Relaxed)).depth_as(ty)) {
                    Some(below) => depth = depth.max(below),
                    None => {
                        ensure!((index as usize) < before.nodes, WRONG_CHILD);
                        decoded.doubts.push((index, ty));
                    }
                }
                Ok(index)
            };
            for &Run { role, source, count } in &block.runs[shape.runs.start as usize..shape.runs.end as usize] {
                ensure!(count as usize <= counts.edges - edge, "a block has more edges than it counts");
                for _ in 0..count {
                    roles[edge] = role;
                    targets[edge] = match source {
                        Source::FreshNode(ty) => child(orphans[advance(&mut orphan)], ty)?,
                        Source::OldNode(ty) => child(old_nodes.fixed(node_width)?, ty)?,
                        Source::FreshText => advance(&mut text),
                        Source::OldText => below(old_texts.fixed(text_width)?, text)?,
                        Source::FreshNumber => advance(&mut number),
                        Source::OldNumber => below(values.small()?, number)?,
                        Source::Inline(limit) => below(values.small()?, limit.into())?,
                        Source::Tree => {
                            tree = tree.wrapping_add(values.signed()?);
                            *decoded.references.trees.push_mut(u32::try_from(tree)?)
                        }
                    };
                    edge += 1;
                }
            }
            ensure!((depth as usize) < MAX_DEPTH, "a tree is more than {MAX_DEPTH} deep");
            (*tag, *end, decoded.depth) = (shape.tag, (before.edges + edge) as u32, decoded.depth.max(depth + 1));
            facts[node].store(Fact::new(shape.tag, depth + 1).0, Relaxed);
            orphans.truncate(adopted);
            orphans.push(node as u32);
        }
        let is_whole = (edge, text as usize, number as usize) == (counts.edges, after.texts, after.numbers);
        ensure!(is_whole, "a block does not hold what it counts");
        Ok(decoded)
    }
}

/// Steps a counter, and gives what it was.
#[inline]
fn advance<T: Copy + From<u8> + std::ops::Add<Output = T>>(counter: &mut T) -> T {
    mem::replace(counter, *counter + T::from(1))
}

#[inline]
fn below(value: u32, limit: u32) -> Result<u32> {
    ensure!(value < limit, "an edge leads nowhere");
    Ok(value)
}
