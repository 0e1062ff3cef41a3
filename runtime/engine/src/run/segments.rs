//! Loads each segment of a job once for all the splits of it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use boa_fuse_dataset::{Dataset, Needs, ProjectBrief, Segment};
use boa_fuse_job::abi::{Mapper, Portion, Quiet};
use boa_fuse_job::forest::Columns;

use super::cuts::{Cuts, Scale};
use crate::{Job, MapTask, Options, lock};

pub struct Segments<'a> {
    pub dataset: &'a Dataset<ProjectBrief>,
    needs: Needs,
    scale: Scale,
    workers: usize,
    /// The least that load a segment: several, if there are fewer tasks than workers.
    threads: usize,
    slots: Vec<Mutex<Slot>>,
    /// For segments that are kept for later splits. One that does not fit is loaded again.
    room: AtomicIsize,
}

#[derive(Default)]
struct Slot {
    splits_left: usize,
    kept: Option<Arc<Loaded>>,
}

/// A segment, with what each set of programs has learnt of it.
pub struct Loaded {
    pub segment: Segment,
    quiet: Mutex<Vec<(Vec<u32>, Quiet)>>,
    /// By the node of each project that is cut.
    cuts: Mutex<BTreeMap<u32, Cuts>>,
}

impl<'a> Segments<'a> {
    pub fn new(dataset: &'a Dataset<ProjectBrief>, job: &Job, tasks: &[MapTask], options: &Options) -> Self {
        let slots: Vec<Mutex<Slot>> = dataset.segments().iter().map(|_| Mutex::default()).collect();
        tasks.iter().flat_map(|task| &task.splits).for_each(|split| lock(&slots[split.segment]).splits_left += 1);
        let room = AtomicIsize::new(options.quarter_of_memory() as isize);
        let workers = if options.is_distributed { 1 } else { options.workers() };
        let (needs, scale) = (job.needs, Scale::of(job));
        Segments { dataset, needs, scale, workers, threads: workers.div_ceil(tasks.len().max(1)), slots, room }
    }

    /// Call this or [`pass`](Self::pass) once for each split. A load uses the memory of `spare`. With `keep`, all
    /// splits get the same copy whatever the room.
    pub fn take(&self, position: usize, spare: &mut Option<Segment>, keep: bool) -> Result<Arc<Loaded>> {
        let mut slot = lock(&self.slots[position]);
        let kept = slot.kept.clone();
        self.count(&mut slot);
        if let Some(loaded) = kept {
            return Ok(loaded);
        }
        // The workers that take the segment's next splits will wait for this load.
        let threads = (slot.splits_left + 1).clamp(self.threads, self.workers);
        let mut segment = spare.take().unwrap_or_default();
        self.dataset.load_into(&self.dataset.segments()[position], self.needs, threads, &mut segment)?;
        let loaded = Arc::new(Loaded { segment, quiet: Mutex::default(), cuts: Mutex::default() });
        let take_room = |room: isize| (keep || room > 0).then(|| room - loaded.bytes());
        if slot.splits_left > 0 && self.room.try_update(Relaxed, Relaxed, take_room).is_ok() {
            slot.kept = Some(loaded.clone());
        }
        Ok(loaded)
    }

    pub fn pass(&self, position: usize) {
        self.count(&mut lock(&self.slots[position]));
    }

    /// The positions of the revisions in a portion of the project at a node.
    pub fn revisions(&self, loaded: &Loaded, project: u32, portion: Portion) -> Range<u32> {
        let cut = || self.scale.cut(loaded.segment.history.forest().node(project));
        lock(&loaded.cuts).entry(project).or_insert_with(cut).revisions(portion)
    }

    fn count(&self, slot: &mut Slot) {
        slot.splits_left -= 1;
        if let Some(loaded) = slot.kept.take_if(|_| slot.splits_left == 0) {
            self.room.fetch_add(loaded.bytes(), Relaxed);
        }
    }
}

impl Loaded {
    /// What all mappers of these programs share.
    pub fn quiet(&self, programs: &[u32], mapper: &Mapper<'_>) -> Quiet {
        let mut all = lock(&self.quiet);
        match all.iter().find(|(known, _)| known == programs) {
            Some((_, quiet)) => quiet.clone(),
            None => all.push_mut((programs.to_vec(), mapper.new_quiet(self.segment.trees.tags.len()))).1.clone(),
        }
    }

    /// With one word of [`Quiet`] for each node.
    fn bytes(&self) -> isize {
        let bytes = |columns: &Columns| 14 * columns.tags.len() + 5 * columns.targets.len() + columns.text.len();
        (bytes(&self.segment.history) + bytes(&self.segment.trees)) as isize
    }
}
