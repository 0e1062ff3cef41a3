//! Loads each segment of a job once for all the splits of it.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use boa_fuse_dataset::{Dataset, Needs, Segment};
use boa_fuse_job::forest::Columns;

use crate::{MapTask, Options, lock};

pub struct Segments<'a> {
    pub dataset: &'a Dataset,
    needs: Needs,
    slots: Vec<Mutex<Slot>>,
    /// For segments that are kept for later splits. One that does not fit is loaded again.
    room: AtomicIsize,
}

#[derive(Default)]
struct Slot {
    splits_left: usize,
    kept: Option<Arc<Segment>>,
}

impl<'a> Segments<'a> {
    pub fn new(dataset: &'a Dataset, needs: Needs, tasks: &[MapTask], options: &Options) -> Self {
        let slots: Vec<Mutex<Slot>> = dataset.segments().iter().map(|_| Mutex::default()).collect();
        tasks.iter().flat_map(|task| &task.splits).for_each(|split| lock(&slots[split.segment]).splits_left += 1);
        Segments { dataset, needs, slots, room: AtomicIsize::new(options.quarter_of_memory() as isize) }
    }

    /// Call this or [`pass`](Self::pass) once for each split. A load uses the memory of `spare`. With `keep`, all
    /// splits get the same copy whatever the room.
    pub fn take(&self, position: usize, spare: &mut Option<Segment>, keep: bool) -> Result<Arc<Segment>> {
        let mut slot = lock(&self.slots[position]);
        if let Some(segment) = slot.kept.clone() {
            self.count(&mut slot);
            return Ok(segment);
        }
        self.count(&mut slot);
        let mut segment = spare.take().unwrap_or_default();
        self.dataset.load_into(&self.dataset.segments()[position], self.needs, &mut segment)?;
        let segment = Arc::new(segment);
        let take_room = |room: isize| (keep || room > 0).then(|| room - bytes(&segment));
        if slot.splits_left > 0 && self.room.try_update(Relaxed, Relaxed, take_room).is_ok() {
            slot.kept = Some(segment.clone());
        }
        Ok(segment)
    }

    pub fn pass(&self, position: usize) {
        self.count(&mut lock(&self.slots[position]));
    }

    fn count(&self, slot: &mut Slot) {
        slot.splits_left -= 1;
        if let Some(segment) = slot.kept.take_if(|_| slot.splits_left == 0) {
            self.room.fetch_add(bytes(&segment), Relaxed);
        }
    }
}

fn bytes(segment: &Segment) -> isize {
    let bytes = |columns: &Columns| 6 * columns.tags.len() + 5 * columns.targets.len() + columns.text.len();
    (bytes(&segment.history) + bytes(&segment.trees)) as isize
}
