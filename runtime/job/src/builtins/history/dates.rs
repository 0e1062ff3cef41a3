//! Which revision was current at a time.

use std::collections::BinaryHeap;

use super::{Revisions, Seen};

/// A walk back from one tip that always takes the latest revision it has reached. The answer for a time is the
/// first revision of the walk that is not after it, so one walk, taken as far as needed, serves all times.
#[derive(Default)]
pub(super) struct DateWalk {
    tip: Option<usize>,
    reached: Seen,
    /// Dates and positions.
    frontier: BinaryHeap<(i64, usize)>,
    /// The revisions taken that are earlier than all taken before them.
    earliest: Vec<(i64, usize)>,
}

impl DateWalk {
    pub(super) fn find(&mut self, revisions: Revisions, tip: usize, time: i64) -> Option<usize> {
        if self.tip != Some(tip) {
            *self = DateWalk { tip: Some(tip), ..DateWalk::default() };
            self.frontier.push((revisions.date(tip), tip));
        }
        while self.earliest.last().is_none_or(|(date, _)| *date > time) {
            let (date, position) = self.frontier.pop()?;
            if self.earliest.last().is_none_or(|(earliest, _)| date < *earliest) {
                self.earliest.push((date, position));
            }
            for parent in revisions.parents(position) {
                if self.reached.insert(parent as u32) {
                    self.frontier.push((revisions.date(parent), parent));
                }
            }
        }
        Some(self.earliest[self.earliest.partition_point(|(date, _)| *date > time)].1)
    }
}
