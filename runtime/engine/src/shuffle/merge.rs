//! Reads several runs as one, and cuts them into ranges for several reducers.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::io;

use boa_fuse_job::bytes::compare;

use super::bytes::{damaged, take_bytes, take_number};
use super::{Block, Record, Run, RunWriter, Store};

/// The least number of blocks that is worth a reducer of its own.
const BLOCKS_PER_RANGE: usize = 24;

/// The indices from `start` up to, but without, `end`.
#[derive(Clone, Default)]
pub struct Range {
    start: Box<[u8]>,
    end: Option<Box<[u8]>>,
}

/// Cuts all indices into ranges of about equal bytes, in order.
pub fn cut(runs: &[Run]) -> Vec<Range> {
    let mut firsts: Vec<&[u8]> = runs.iter().flat_map(|run| &run.blocks).map(|block| &*block.first).collect();
    firsts.sort_unstable();
    // Each range may read a block of every run in vain.
    let step = BLOCKS_PER_RANGE.max(2 * runs.len());
    let mut cuts: Vec<&[u8]> = firsts.into_iter().step_by(step).collect();
    cuts.dedup();
    let ends = cuts.iter().skip(1).map(|&end| Some(Box::from(end))).chain([None]);
    let mut start = Box::default();
    ends.map(|end| Range { start: std::mem::replace(&mut start, end.clone().unwrap_or_default()), end }).collect()
}

/// Merges neighbours until at most `most` runs are left, since a merge holds a block of each.
pub fn narrow(mut runs: Vec<Run>, most: usize, store: &Store) -> io::Result<Vec<Run>> {
    while runs.len() > most {
        let width = runs.len().div_ceil(most).min(most);
        let mut rest = std::mem::take(&mut runs).into_iter();
        while rest.len() > 0 {
            let (neighbours, all): (Vec<Run>, _) = (rest.by_ref().take(width).collect(), Range::default());
            let (mut merge, mut writer) = (Merge::new(&neighbours, &all)?, RunWriter::new(store));
            while let Some(record) = merge.peek() {
                writer.push(record)?;
                merge.advance()?;
            }
            runs.push(writer.finish()?);
        }
    }
    Ok(runs)
}

/// The records of some runs in order. Equal ones come in the order of their runs.
pub struct Merge<'a> {
    cursors: BinaryHeap<Box<Cursor<'a>>>,
    end: Option<&'a [u8]>,
}

impl<'a> Merge<'a> {
    pub fn new(runs: &'a [Run], range: &'a Range) -> io::Result<Self> {
        let mut merge = Merge { cursors: BinaryHeap::new(), end: range.end.as_deref() };
        for (position, run) in runs.iter().enumerate() {
            let first = run.blocks.partition_point(|block| block.first < range.start).saturating_sub(1);
            let mut cursor = Cursor { run: position, blocks: &run.blocks[first..], ..Cursor::default() };
            while cursor.advance(merge.end)? {
                if *cursor.index >= *range.start {
                    merge.cursors.push(Box::new(cursor));
                    break;
                }
            }
        }
        Ok(merge)
    }

    #[inline]
    pub fn peek(&self) -> Option<Record<'_>> {
        self.cursors.peek().map(|cursor| cursor.record())
    }

    pub fn advance(&mut self) -> io::Result<()> {
        if let Some(mut cursor) = self.cursors.peek_mut()
            && !cursor.advance(self.end)?
        {
            PeekMut::pop(cursor);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Cursor<'a> {
    run: usize,
    blocks: &'a [Block],
    records: Cow<'a, [u8]>,
    index: Vec<u8>,
    member: std::ops::Range<usize>,
    state: std::ops::Range<usize>,
}

impl Cursor<'_> {
    #[inline]
    fn record(&self) -> Record<'_> {
        let (member, state) = (&self.records[self.member.clone()], &self.records[self.state.clone()]);
        Record { index: &self.index, member, state }
    }

    /// Gives whether there is another record before `end`.
    fn advance(&mut self, end: Option<&[u8]>) -> io::Result<bool> {
        if self.state.end == self.records.len() {
            let Some(block) = self.blocks.split_off_first() else { return Ok(false) };
            (self.records, self.state) = (block.records.read()?, 0..0);
        }
        let mut rest = &self.records[self.state.end..];
        let shared = take_number(&mut rest)? as usize;
        if shared > self.index.len() {
            return Err(damaged());
        }
        self.index.truncate(shared);
        self.index.extend_from_slice(take_bytes(&mut rest)?);
        for part in [&mut self.member, &mut self.state] {
            let length = take_bytes(&mut rest)?.len();
            let end = self.records.len() - rest.len();
            *part = end - length..end;
        }
        Ok(end.is_none_or(|end| compare(&self.index, end).is_lt()))
    }
}

/// Reversed, so that the heap has the first record on top.
impl Ord for Cursor<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_member = || compare(other.record().member, self.record().member);
        compare(&other.index, &self.index).then_with(by_member).then(other.run.cmp(&self.run))
    }
}

impl PartialOrd for Cursor<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cursor<'_> {}
