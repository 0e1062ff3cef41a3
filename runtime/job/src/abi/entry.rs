//! The one symbol that a job exports, and the host's safe handle to it.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::{Portion, RawForest, RawSink, Settings, Sink, Slice};
use crate::forest::Forest;
use crate::run::{ProgramCode, Task, budget};
use crate::services::{self, Services};

/// The name of the job's `static` [`Entry`].
pub const ENTRY_SYMBOL: &str = "BOA_FUSE_JOB";

#[repr(C)]
pub struct Entry {
    /// A `Job`, which only the job's own functions look into.
    job: *const c_void,
    start: unsafe extern "C" fn(*const c_void, Slice<'_, u32>, &Settings, &'static Services) -> Started,
    map: unsafe extern "C" fn(*mut c_void, &Split<'_>, RawSink),
    end: unsafe extern "C" fn(*mut c_void),
}

#[repr(C)]
struct Started {
    task: *mut c_void,
    /// The words of [`Quiet`] that it needs for each node.
    banks: usize,
}

#[repr(C)]
struct Split<'a> {
    history: RawForest<'a>,
    trees: Option<&'a RawForest<'a>>,
    projects: Slice<'a, u32>,
    portion: Portion,
    revisions: [u32; 2],
    quiet: Slice<'a, AtomicU64>,
}

type Job = &'static [&'static ProgramCode];

// SAFETY: `job` points to immutable statics.
unsafe impl Sync for Entry {}

impl Entry {
    pub const fn new(job: &'static Job) -> Entry {
        Entry { job: std::ptr::from_ref(job).cast(), start, map, end }
    }

    /// Starts a map task of some of the job's programs. Use it on a thread with [`Settings::stack_bytes`] of stack.
    pub fn start(&self, programs: &[u32], settings: &Settings, services: &'static Services) -> Mapper<'_> {
        // SAFETY: The pointer and the function come from one call of `new`.
        let Started { task, banks } = unsafe { (self.start)(self.job, Slice::new(programs), settings, services) };
        Mapper { entry: self, task, banks, portion: Portion::WHOLE, revisions: 0..u32::MAX, quiet: None }
    }
}

/// A map task. The statics of its programs last from one call of [`map`](Self::map) to the next.
pub struct Mapper<'a> {
    entry: &'a Entry,
    task: *mut c_void,
    banks: usize,
    /// The part of a project that walks visit, and the positions of its revisions.
    pub portion: Portion,
    pub revisions: Range<u32>,
    /// For the next call of `map`, which without it skips no subtree.
    pub quiet: Option<Quiet>,
}

/// The subtrees of one segment in which visitors are known to do nothing. Mappers of the same programs may share it.
#[derive(Clone)]
pub struct Quiet(Arc<[AtomicU64]>);

impl Mapper<'_> {
    /// One that knows nothing yet, for a forest of trees with that many nodes.
    pub fn new_quiet(&self, nodes: usize) -> Quiet {
        // SAFETY: Zero is a valid word. Unlike writing each, this leaves new memory for all workers to touch.
        Quiet(unsafe { Arc::new_zeroed_slice(self.banks * nodes).assume_init() })
    }

    /// Runs the programs on `Project` nodes of one segment, in order.
    ///
    /// # Safety
    /// If a program [retains](ProgramCode::retains) nodes, the forests' columns must outlive this mapper.
    pub unsafe fn map(&mut self, history: &Forest<'_>, projects: &[u32], sink: &mut impl Sink) {
        let (trees, quiet) = (history.trees.map(RawForest::new), self.quiet.take());
        let split = Split {
            history: RawForest::new(history),
            trees: trees.as_ref(),
            projects: Slice::new(projects),
            portion: self.portion,
            revisions: [self.revisions.start, self.revisions.end],
            quiet: Slice::new(quiet.as_ref().map_or(&[], |quiet| &quiet.0)),
        };
        // SAFETY: The task came from this entry's `start`, and the sink is lent for the whole call.
        unsafe { (self.entry.map)(self.task, &split, RawSink::new(sink)) }
    }
}

impl Drop for Mapper<'_> {
    fn drop(&mut self) {
        // SAFETY: The task came from this entry's `start`, and is not used again.
        unsafe { (self.entry.end)(self.task) }
    }
}

/// A task, with the views of the segments that it has seen. Nodes point to those, so they must stay put.
struct Running {
    task: Task,
    views: Vec<std::rc::Rc<Forest<'static>>>,
}

impl Running {
    /// # Safety
    /// The forest's columns must outlive every value that is read from them.
    unsafe fn pin(&mut self, forest: Forest<'_>) -> &'static Forest<'static> {
        // SAFETY: The caller vouches for the columns.
        let view = std::rc::Rc::new(unsafe { std::mem::transmute::<Forest<'_>, Forest<'static>>(forest) });
        // SAFETY: `views` is dropped after the task, and so after all of its values.
        let pinned = unsafe { &*std::rc::Rc::as_ptr(&view) };
        self.views.push(view);
        pinned
    }
}

unsafe extern "C" fn start(
    job: *const c_void,
    programs: Slice<'_, u32>,
    settings: &Settings,
    host: &'static Services,
) -> Started {
    services::install(host);
    // SAFETY: `Entry::new` made the pointer from a `&'static Job`.
    let task = Task::new(unsafe { *job.cast::<Job>() }, programs.get(), *settings);
    Started { banks: task.banks(), task: Box::into_raw(Box::new(Running { task, views: Vec::new() })).cast() }
}

unsafe extern "C" fn map(running: *mut c_void, split: &Split<'_>, sink: RawSink) {
    // SAFETY: `start` made the pointer, and a `Mapper` is borrowed mutably for this call. `Task::map` drops or
    // detaches every value before it returns, but for retained ones, which the caller of `Mapper::map` answers for.
    unsafe {
        let running = &mut *running.cast::<Running>();
        let trees = split.trees.map(|trees| running.pin(trees.get()));
        let history = running.pin(Forest { trees, ..split.history.get() });
        let quiet = &*std::ptr::from_ref(split.quiet.get());
        running.task.map((history, quiet), split.projects.get(), (split.portion, split.revisions), sink);
    }
}

unsafe extern "C" fn end(running: *mut c_void) {
    // SAFETY: `start` made the pointer from a box.
    drop(unsafe { Box::from_raw(running.cast::<Running>()) });
    budget::release();
}
