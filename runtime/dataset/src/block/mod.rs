//! A run of a forest's nodes as compressed streams. A block may refer to the blocks before it in the same forest, but
//! is decoded without them, so that threads can share a forest's blocks out.
//!
//! Nodes are numbered as a depth-first walk leaves them, and texts and numbers as the nodes first use them. So the
//! first edge to anything, its *fresh* edge, needs no target: a fresh text is the next text, and a node's fresh
//! children are the block's latest nodes that have no parent yet. Only the other, *old* edges spell theirs out.
//!
//! A node's tag, with the roles and freshness of its edges, is its *shape*. There are few shapes, so a node takes
//! about a byte, and the decoder checks each against the schema only once.

mod bytes;
mod decode;
mod encode;
mod load;
mod stored;
mod unpack;

use std::ops::Add;

pub use bytes::{put as put_integer, split_integer};
pub(crate) use decode::References;
pub(crate) use encode::Encoder;
pub(crate) use load::load;

/// A block is its [`Counts`], then for each stream its length, its stored length and a zstd frame.
#[derive(Clone, Copy)]
enum Stream {
    /// The texts, end to end.
    Text,
    TextLengths,
    Numbers,
    /// For each shape: the tag, the number of runs, and for each run the role and `count << 1 | fresh`.
    Shapes,
    /// The shape of each node.
    Nodes,
    /// The targets of old edges to nodes, each of the [`width`] that the last node needs.
    OldNodes,
    /// The same for texts.
    OldTexts,
    /// Old numbers, inline values, and each tree as its difference from the one before.
    Values,
    /// The nodes that the reader is to be told of.
    Roots,
}

const STREAMS: usize = Stream::Roots as usize + 1;

/// What some blocks add to their forest.
#[derive(Clone, Copy, Default)]
struct Counts {
    nodes: usize,
    edges: usize,
    texts: usize,
    numbers: usize,
    /// Not stored with the others, since it is the length of a stream.
    text_bytes: usize,
}

impl Add for Counts {
    type Output = Counts;

    fn add(self, other: Counts) -> Counts {
        Counts {
            nodes: self.nodes + other.nodes,
            edges: self.edges + other.edges,
            texts: self.texts + other.texts,
            numbers: self.numbers + other.numbers,
            text_bytes: self.text_bytes + other.text_bytes,
        }
    }
}

/// The bytes that an index below `count` takes.
fn width(count: usize) -> usize {
    count.bit_width().div_ceil(8).clamp(1, 4) as usize
}

/// The fewest bytes that may stand for streams of this length. The encoder pads blocks that compress better, so
/// the decoder can refuse to let a small file ask for much memory.
fn least_stored_length(length: usize) -> usize {
    length.saturating_sub(1 << 16) / 256
}
