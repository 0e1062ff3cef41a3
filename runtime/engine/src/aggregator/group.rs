//! The reduce function: the merged records of each index go to the aggregator, which gives rows.

use std::io;

use boa_fuse_job::bytes::same;

use super::Aggregator;
use crate::Output;
use crate::combine::{ExactSum, State, Terms, Total};
use crate::shuffle::{Merge, Store};

/// Takes an output's rows as text, index by index.
pub trait Rows {
    fn begin(&mut self, index: &[u8]) -> io::Result<()>;

    /// Has a cell for each of the aggregator's fields.
    fn row(&mut self, cells: &[&[u8]]) -> io::Result<()>;

    fn end(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Turns the records of one index into rows.
pub type Finish = fn(&mut Group<'_>, &mut dyn Rows) -> io::Result<()>;

/// The records of one index.
pub struct Group<'a> {
    pub arguments: &'a [f64],
    pub terms: Terms,
    pub store: &'a Store,
    /// The member whose state was taken last.
    pub member: Vec<u8>,
    index: Vec<u8>,
    /// Whether the merge is still at this index.
    is_open: bool,
    merge: Merge<'a>,
}

/// A total of either type, as a float.
pub struct Sum {
    pub float: f64,
    pub count: u64,
}

impl<'a> Group<'a> {
    pub fn new(aggregator: &Aggregator, output: &'a Output, merge: Merge<'a>, store: &'a Store) -> Self {
        let terms = aggregator.keep.terms(output);
        Group { arguments: &output.arguments, terms, store, member: vec![], index: vec![], is_open: false, merge }
    }

    /// Finishes every index in turn.
    pub fn reduce(mut self, finish: Finish, rows: &mut dyn Rows) -> io::Result<()> {
        while let Some(record) = self.merge.peek() {
            record.index.clone_into(&mut self.index);
            self.is_open = true;
            rows.begin(&self.index)?;
            finish(&mut self, rows)?;
            rows.end()?;
            while self.is_open {
                self.advance()?;
            }
        }
        Ok(())
    }

    /// The whole state of the next member.
    pub fn next<S: State>(&mut self) -> io::Result<Option<S>> {
        let Some(record) = self.merge.peek().filter(|_| self.is_open) else { return Ok(None) };
        record.member.clone_into(&mut self.member);
        let mut state = S::decode(record.state)?;
        loop {
            self.advance()?;
            match self.merge.peek() {
                Some(record) if self.is_open && same(record.member, &self.member) => {
                    state.absorb(S::decode(record.state)?, &self.terms);
                }
                _ => return Ok(Some(state)),
            }
        }
    }

    pub fn next_sum(&mut self) -> io::Result<Option<Sum>> {
        Ok(if self.terms.adds_floats() {
            self.next::<Total<ExactSum>>()?.map(|Total { sum, count }| Sum { float: sum.round(), count })
        } else {
            self.next::<Total<i128>>()?.map(|Total { sum, count }| Sum { float: sum as f64, count })
        })
    }

    /// Gives the states as they are, one by one.
    pub fn each_state(&mut self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        while let Some(record) = self.merge.peek().filter(|_| self.is_open) {
            visit(record.state)?;
            self.advance()?;
        }
        Ok(())
    }

    fn advance(&mut self) -> io::Result<()> {
        self.merge.advance()?;
        self.is_open = self.merge.peek().is_some_and(|record| same(record.index, &self.index));
        Ok(())
    }
}
