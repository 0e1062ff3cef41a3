//! Making a forest of its blocks, on several threads.

use std::panic::resume_unwind;
use std::sync::atomic::AtomicU32;
use std::sync::{Mutex, PoisonError};
use std::{iter, mem, thread};

use anyhow::{Context, Result, ensure};
use boa_fuse_job::forest::{Columns, MAX_DEPTH};

use super::Counts;
use super::decode::{Decoded, Fact, References, Share, WRONG_CHILD};
use super::stored::{self, Stored};
use super::unpack::Unpacked;

/// Fills each forest from the blocks of its parts.
pub fn load<const N: usize>(mut forests: [(&[Vec<u8>], &mut Columns); N], threads: usize) -> Result<[References; N]> {
    let mut loads = Vec::new();
    for (parts, columns) in &mut forests {
        loads.push(Load::new(parts, columns)?);
    }
    let work = loads.iter_mut().flat_map(Load::work).collect();
    share_out(work, threads, |(share, stored, decoded), block: &mut Unpacked| {
        share.decode(stored, block).map(|result| *decoded = result)
    })?;

    let depths = loads.iter().map(Load::settle_doubts).collect::<Result<Vec<_>>>()?;
    if depths.iter().any(|depth| *depth > MAX_DEPTH) {
        // One thread has no doubts, so it measures exactly.
        drop(loads);
        return load(forests, 1);
    }
    let mut all = std::array::from_fn(|_| References::default());
    for (load, all) in loads.into_iter().zip(&mut all) {
        // SAFETY: The blocks' shares make up the whole text, and each was found to be UTF-8.
        load.columns.text = unsafe { String::from_utf8_unchecked(load.text) };
        for Decoded { references, .. } in load.decoded {
            all.roots.extend(references.roots);
            all.trees.extend(references.trees);
        }
    }
    Ok(all)
}

/// A forest whose columns have their full length.
struct Load<'a> {
    blocks: Vec<Stored<'a>>,
    decoded: Vec<Decoded>,
    facts: Vec<u32>,
    columns: &'a mut Columns,
    text: Vec<u8>,
}

impl<'a> Load<'a> {
    fn new(parts: &'a [Vec<u8>], columns: &'a mut Columns) -> Result<Self> {
        let mut blocks = Vec::new();
        for part in parts {
            blocks.extend(stored::blocks(part)?);
        }
        let all = blocks.iter().fold(Counts::default(), |all, block| all + block.counts);
        ensure!(all.nodes.max(all.edges).max(all.text_bytes) < u32::MAX as usize, "a forest is too large");
        let mut text = mem::take(&mut columns.text).into_bytes();
        fit(&mut text, all.text_bytes);
        fit(&mut columns.tags, all.nodes);
        fit(&mut columns.starts, all.nodes + 1);
        fit(&mut columns.roles, all.edges);
        fit(&mut columns.targets, all.edges);
        fit(&mut columns.text_starts, all.texts + 1);
        fit(&mut columns.numbers, all.numbers);
        let decoded = blocks.iter().map(|_| Decoded::default()).collect();
        Ok(Load { blocks, decoded, facts: vec![0; all.nodes], columns, text })
    }

    fn work(&mut self) -> impl Iterator<Item = (Share<'_>, &Stored<'a>, &mut Decoded)> {
        let Columns { tags, starts, roles, targets, text_starts, numbers, .. } = &mut *self.columns;
        let (before, facts, text) = (Counts::default(), &*AtomicU32::from_mut_slice(&mut self.facts), &mut self.text);
        let (ends, text_ends) = (&mut starts[1..], &mut text_starts[1..]);
        let mut rest = Share { before, facts, tags, ends, roles, targets, text_ends, text, numbers };
        let blocks = self.blocks.iter().zip(&mut self.decoded);
        blocks.map_while(move |(stored, decoded)| Some((rest.split_off(stored.counts)?, stored, decoded)))
    }

    /// Gives a depth that no tree exceeds: a path down can take a doubted edge only once from each block.
    fn settle_doubts(&self) -> Result<usize> {
        let deepest = self.decoded.iter().map(|block| block.depth).max().unwrap_or(0);
        self.decoded.iter().try_fold(deepest as usize, |sum, block| {
            let mut depths = block.doubts.iter().map(|&(child, ty)| Fact(self.facts[child as usize]).depth_as(ty));
            Ok(sum + depths.try_fold(0, |most, depth| Some(depth?.max(most))).context(WRONG_CHILD)? as usize)
        })
    }
}

/// Gives a column a length, with any content. New memory is left for the threads to touch first.
fn fit<T: Copy + Default>(column: &mut Vec<T>, length: usize) {
    if column.capacity() < length {
        drop(mem::take(column));
        *column = vec![T::default(); length];
    }
    column.resize(length, T::default());
}

/// Takes the items in order, on this thread and as many others as the system gives. Each has an `S` of its own.
fn share_out<T: Send, S: Default>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T, &mut S) -> Result<()> + Sync,
) -> Result<()> {
    let (helpers, items) = (1..threads.min(items.len()), Mutex::new(items.into_iter()));
    let take_part = || {
        let mut state = S::default();
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        iter::from_fn(next).try_for_each(|item| work(item, &mut state))
    };
    thread::scope(|scope| {
        let helpers: Vec<_> = helpers.flat_map(|_| thread::Builder::new().spawn_scoped(scope, take_part)).collect();
        let helped = helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        helped.fold(take_part(), Result::and)
    })
}
