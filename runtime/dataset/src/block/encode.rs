//! Renumbering the nodes that some roots reach, and writing them as blocks.

use std::collections::HashMap;
use std::mem;

use anyhow::{Context, Result, ensure};
use boa_fuse_job::forest::Forest;
use boa_fuse_job::schema::{Class, Role};
use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use super::bytes::{fixed, put, put_signed};
use super::{Counts, STREAMS, Stream, least_stored_length, width};

const ZSTD_LEVEL: i32 = 6;
/// A block of this many edges takes a few milliseconds to decode.
const LEAST_BLOCK_EDGES: usize = 1 << 18;
/// A block is also this share of the blocks before it in its part, since a longer one compresses better.
const BLOCK_SHARE: usize = 8;
/// So many bytes of text take as long to decode as an edge does.
const BYTES_PER_EDGE: usize = 6;
const UNSEEN: u32 = u32::MAX;

pub struct Encoder<'a> {
    source: Forest<'a>,
    /// The new indices of the nodes of the forest of trees.
    tree_indices: &'a [u32],
    nodes: Renumbering,
    texts: Renumbering,
    numbers: Renumbering,
    block: Block,
    /// The part's finished blocks, the length of their streams, and their [work](Block::work).
    part: Vec<u8>,
    length: usize,
    work: usize,
}

/// The block that is being written.
#[derive(Default)]
struct Block {
    counts: Counts,
    streams: [Vec<u8>; STREAMS],
    shapes: HashMap<Vec<u8>, u32, Xxh3DefaultBuilder>,
    old_nodes: Vec<u32>,
    old_texts: Vec<u32>,
    last_tree: u32,
    /// The runs and the shape of the latest node, kept for their memory.
    runs: Vec<(u8, bool, u64)>,
    shape: Vec<u8>,
}

struct Renumbering {
    indices: Vec<u32>,
    next: u32,
}

impl Renumbering {
    fn new(count: usize) -> Self {
        Renumbering { indices: vec![UNSEEN; count], next: 0 }
    }

    /// The new index of an item that was seen before. Any other gets the next one.
    fn see(&mut self, old: u32) -> Option<u32> {
        let index = &mut self.indices[old as usize];
        if *index != UNSEEN {
            return Some(*index);
        }
        *index = self.next;
        self.next += 1;
        None
    }
}

impl<'a> Encoder<'a> {
    pub fn new(source: Forest<'a>, tree_indices: &'a [u32]) -> Self {
        Encoder {
            source,
            tree_indices,
            nodes: Renumbering::new(source.tags.len()),
            texts: Renumbering::new(source.text_starts.len()),
            numbers: Renumbering::new(source.numbers.len()),
            block: Block::default(),
            part: Vec::new(),
            length: 0,
            work: 0,
        }
    }

    /// Adds all that the roots reach, and says how many nodes were new.
    pub fn add(&mut self, roots: impl IntoIterator<Item = u32>) -> Result<u64> {
        let before = self.nodes.next;
        // The path from the root, with the number of edges followed from each node; and which of those were fresh.
        let (mut path, mut fresh) = (Vec::new(), Vec::new());
        for root in roots {
            if *self.nodes.indices.get(root as usize).context("a root is not in its forest")? == UNSEEN {
                path.push((root, 0));
            }
            while let Some((node, followed)) = path.last_mut() {
                let (roles, targets) = self.source.edges(*node);
                if roles.get(*followed).is_some_and(|role| matches!(Role(*role).class(), Class::Child | Class::Link)) {
                    let child = targets[*followed];
                    ensure!(child < *node, "a node comes before its child");
                    *followed += 1;
                    let is_fresh = self.nodes.indices[child as usize] == UNSEEN;
                    fresh.push(is_fresh);
                    if is_fresh {
                        path.push((child, 0));
                    }
                } else {
                    if self.block.work() >= LEAST_BLOCK_EDGES.max(self.work / BLOCK_SHARE) {
                        self.finish_block()?;
                        fresh.fill(false);
                    }
                    let first = fresh.len() - *followed;
                    self.write_node(*node, &fresh[first..])?;
                    fresh.truncate(first);
                    path.pop();
                }
            }
        }
        Ok(u64::from(self.nodes.next - before))
    }

    fn write_node(&mut self, node: u32, fresh_children: &[bool]) -> Result<()> {
        let (roles, targets) = self.source.edges(node);
        self.block.runs.clear();
        for (position, (&role, &target)) in roles.iter().zip(targets).enumerate() {
            let is_fresh = match fresh_children.get(position) {
                Some(true) => true,
                Some(false) => {
                    self.block.old_nodes.push(self.nodes.indices[target as usize]);
                    false
                }
                None => self.write_value(Role(role), target)?,
            };
            match self.block.runs.last_mut() {
                Some(run) if (run.0, run.1) == (role, is_fresh) => run.2 += 1,
                _ => self.block.runs.push((role, is_fresh, 1)),
            }
        }
        self.nodes.see(node);
        self.block.write_shape(self.source.tags[node as usize]);
        self.block.counts.nodes += 1;
        self.block.counts.edges += roles.len();
        Ok(())
    }

    /// Writes a target that is not a node, and says whether it was fresh.
    fn write_value(&mut self, role: Role, target: u32) -> Result<bool> {
        let Block { counts, streams, old_texts, last_tree, .. } = &mut self.block;
        match role.class() {
            Class::Text => match self.texts.see(target) {
                Some(index) => old_texts.push(index),
                None => {
                    let text = self.source.text(target);
                    streams[Stream::Text as usize].extend_from_slice(text.as_bytes());
                    put(&mut streams[Stream::TextLengths as usize], text.len() as u64);
                    counts.texts += 1;
                    counts.text_bytes += text.len();
                    return Ok(true);
                }
            },
            Class::Number => match self.numbers.see(target) {
                Some(index) => put(&mut streams[Stream::Values as usize], index.into()),
                None => {
                    put_signed(&mut streams[Stream::Numbers as usize], self.source.numbers[target as usize]);
                    counts.numbers += 1;
                    return Ok(true);
                }
            },
            Class::Tree => {
                let tree = *self.tree_indices.get(target as usize).context("a file's tree is not in its forest")?;
                let last = mem::replace(last_tree, tree);
                put_signed(&mut streams[Stream::Values as usize], i64::from(tree) - i64::from(last));
            }
            Class::Inline | Class::Child | Class::Link | Class::Tag => {
                put(&mut streams[Stream::Values as usize], target.into());
            }
        }
        Ok(false)
    }

    /// The blocks of the nodes added since the last part. `roots` are among those, as nodes of the source.
    pub fn finish_part(&mut self, roots: &[u32]) -> Result<Vec<u8>> {
        for root in roots {
            put(&mut self.block.streams[Stream::Roots as usize], self.nodes.indices[*root as usize].into());
        }
        if self.block.counts.nodes > 0 {
            self.finish_block()?;
        }
        let mut part = mem::take(&mut self.part);
        part.resize(part.len().max(least_stored_length(self.length)), 0);
        (self.length, self.work) = (0, 0);
        Ok(part)
    }

    fn finish_block(&mut self) -> Result<()> {
        self.work += self.block.work();
        let Block { counts, mut streams, old_nodes, old_texts, .. } = mem::take(&mut self.block);
        streams[Stream::OldNodes as usize] = fixed(&old_nodes, width(self.nodes.next as usize));
        streams[Stream::OldTexts as usize] = fixed(&old_texts, width(self.texts.next as usize));
        for count in [counts.nodes, counts.edges, counts.texts, counts.numbers] {
            put(&mut self.part, count as u64);
        }
        let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
        for stream in &streams {
            let frame = compressor.compress(stream)?;
            put(&mut self.part, stream.len() as u64);
            put(&mut self.part, frame.len() as u64);
            self.part.extend(frame);
            self.length += stream.len();
        }
        Ok(())
    }

    /// The new index of each node of the source that was added.
    pub fn into_indices(self) -> Vec<u32> {
        self.nodes.indices
    }
}

impl Block {
    /// The time to decode it, in edges.
    fn work(&self) -> usize {
        self.counts.edges + self.counts.text_bytes / BYTES_PER_EDGE
    }

    fn write_shape(&mut self, tag: u16) {
        self.shape.clear();
        put(&mut self.shape, tag.into());
        put(&mut self.shape, self.runs.len() as u64);
        for &(role, is_fresh, count) in &self.runs {
            put(&mut self.shape, role.into());
            put(&mut self.shape, count << 1 | u64::from(is_fresh));
        }
        let id = self.shapes.get(&self.shape).copied().unwrap_or_else(|| {
            let id = self.shapes.len() as u32;
            self.shapes.insert(self.shape.clone(), id);
            self.streams[Stream::Shapes as usize].extend_from_slice(&self.shape);
            id
        });
        put(&mut self.streams[Stream::Nodes as usize], id.into());
    }
}
