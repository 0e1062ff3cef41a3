//! Finding the blocks in some bytes, without decompressing them.

use anyhow::{Result, ensure};

use super::bytes::Input;
use super::{Counts, STREAMS, Stream, least_stored_length};

pub(super) struct Stored<'a> {
    pub counts: Counts,
    pub frames: [Frame<'a>; STREAMS],
}

/// A compressed stream.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame<'a> {
    pub bytes: &'a [u8],
    /// Of the stream.
    pub length: usize,
}

/// The blocks that stand end to end, up to any padding: a block has nodes, so it does not begin with a zero.
pub(super) fn blocks(bytes: &[u8]) -> Result<Vec<Stored<'_>>> {
    let (mut input, mut blocks, mut total) = (Input(bytes), Vec::new(), 0usize);
    while input.0.first().is_some_and(|byte| *byte != 0) {
        let [nodes, edges, texts, numbers]: [usize; 4] =
            [input.small()?, input.small()?, input.small()?, input.small()?];
        let (mut frames, before) = ([Frame::default(); STREAMS], total);
        for frame in &mut frames {
            let (length, stored_length) = (input.small()?, input.small()?);
            total = total.saturating_add(length);
            ensure!(least_stored_length(total) <= bytes.len(), "a stream is too long for its block");
            *frame = Frame { bytes: input.take(stored_length)?, length };
        }
        // Everything counted takes at least a byte of some stream.
        ensure!(nodes.max(edges).max(texts).max(numbers) <= total - before, "a block counts more than it holds");
        let text_bytes = frames[Stream::Text as usize].length;
        blocks.push(Stored { counts: Counts { nodes, edges, texts, numbers, text_bytes }, frames });
    }
    Ok(blocks)
}
