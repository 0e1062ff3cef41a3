//! Appending a block to a forest, and checking on the way all that walks take for granted.

use std::mem;

use anyhow::{Context, Result, ensure};
use boa_fuse_job::forest::{Columns, MAX_DEPTH};
use boa_fuse_job::schema::NodeType;

use super::unpack::{Run, Source, Unpacked};
use super::{Stream, width};

/// What decoding knows of a forest beyond its columns.
#[derive(Default)]
pub struct Decoder {
    /// The depth of the tree under each node of the forest.
    depths: Vec<u16>,
    /// The nodes that wait for their fresh edge.
    orphans: Vec<u32>,
}

impl Decoder {
    /// Empties a forest, for blocks to be appended to it.
    pub fn begin(&mut self, columns: &mut Columns) {
        let Columns { tags, starts, roles, targets, text_starts, text, numbers } = columns;
        tags.clear();
        starts.truncate(1);
        roles.clear();
        targets.clear();
        text_starts.truncate(1);
        text.clear();
        numbers.clear();
        self.depths.clear();
    }

    /// Gives the block's roots, unchecked.
    pub fn append(&mut self, block: &mut Unpacked, columns: &mut Columns) -> Result<Vec<u32>> {
        if columns.text.is_empty() {
            mem::swap(&mut columns.text, &mut block.text);
        } else {
            columns.text.push_str(&block.text);
        }
        let longest = (columns.tags.len() + block.counts.nodes).max(columns.roles.len() + block.counts.edges);
        ensure!(longest.max(columns.text.len()) < u32::MAX as usize, "a forest is too large");

        let (first_text, first_number) = (columns.text_starts.len() - 1, columns.numbers.len());
        append_texts_and_numbers(block, columns)?;
        self.append_nodes(block, first_text as u32, first_number as u32, columns)?;

        let mut roots = block.stream(Stream::Roots);
        std::iter::from_fn(|| (!roots.0.is_empty()).then(|| roots.small())).collect()
    }

    fn append_nodes(&mut self, block: &Unpacked, mut text: u32, mut number: u32, columns: &mut Columns) -> Result<()> {
        let (Decoder { depths, orphans }, Unpacked { counts, shapes, runs, .. }) = (self, block);
        let Columns { tags, starts, roles, targets, text_starts, numbers, .. } = columns;
        let [mut nodes, mut old_nodes, mut old_texts, mut values] =
            [Stream::Nodes, Stream::OldNodes, Stream::OldTexts, Stream::Values].map(|id| block.stream(id));
        let (first_node, mut edge, mut tree) = (tags.len(), roles.len(), 0i64);
        let (node_count, edge_count, text_count) =
            (first_node + counts.nodes, edge + counts.edges, text_starts.len() - 1);
        let (node_width, text_width) = (width(node_count), width(text_count));
        let (tags, depths, starts) = (grow(tags, node_count), grow(depths, node_count), grow(starts, node_count + 1));
        let (roles, targets) = (grow(roles, edge_count), grow(targets, edge_count));
        orphans.clear();

        for node in first_node..node_count {
            let shape = shapes.get(nodes.small::<usize>()?).context("a node has an unknown shape")?;
            let adopted = orphans.len().checked_sub(shape.fresh_children as usize).context("a child is missing")?;
            let (mut orphan, mut depth) = (adopted, 0);
            let mut child = |index: u32, ty: NodeType| {
                let is_sound = (index as usize) < node && tags[index as usize] >> 8 == ty as u16;
                ensure!(is_sound, "a node has a child that it cannot have");
                depth = depth.max(depths[index as usize]);
                Ok(index)
            };
            for &Run { role, source, count } in &runs[shape.runs.start as usize..shape.runs.end as usize] {
                ensure!(count as usize <= edge_count - edge, "a block has more edges than it counts");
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
                            u32::try_from(tree)?
                        }
                    };
                    edge += 1;
                }
            }
            ensure!(usize::from(depth) < MAX_DEPTH, "a tree is more than {MAX_DEPTH} deep");
            (tags[node], depths[node], starts[node + 1]) = (shape.tag, depth + 1, edge as u32);
            orphans.truncate(adopted);
            orphans.push(node as u32);
        }
        let is_whole = (edge, text as usize, number as usize) == (edge_count, text_count, numbers.len());
        ensure!(is_whole, "a block does not hold what it counts");
        Ok(())
    }
}

fn append_texts_and_numbers(block: &Unpacked, columns: &mut Columns) -> Result<()> {
    let mut lengths = block.stream(Stream::TextLengths);
    let mut end = columns.text_starts.last().map_or(0, |end| *end as usize);
    columns.text_starts.reserve_exact(block.counts.texts);
    for _ in 0..block.counts.texts {
        end = end.saturating_add(lengths.small()?);
        ensure!(columns.text.is_char_boundary(end), "a text ends in the wrong place");
        columns.text_starts.push(end as u32);
    }
    let mut numbers = block.stream(Stream::Numbers);
    columns.numbers.reserve_exact(block.counts.numbers);
    for _ in 0..block.counts.numbers {
        columns.numbers.push(numbers.signed()?);
    }
    Ok(())
}

fn grow<T: Copy + Default>(column: &mut Vec<T>, length: usize) -> &mut [T] {
    column.reserve_exact(length - column.len());
    column.resize(length, T::default());
    column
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
