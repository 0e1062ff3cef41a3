//! The one symbol that a job exports, and the host's safe handle to it.

use std::ffi::c_void;

use super::{Portion, RawForest, RawSink, Settings, Sink, Slice};
use crate::forest::Forest;
use crate::run::{ProgramCode, Task};
use crate::services::{self, Services};

/// The name of the job's `static` [`Entry`].
pub const ENTRY_SYMBOL: &str = "BOA_FUSE_JOB";

#[repr(C)]
pub struct Entry {
    /// A `Job`, which only the job's own functions look into.
    job: *const c_void,
    start: unsafe extern "C" fn(*const c_void, Slice<'_, u32>, &Settings, &'static Services) -> *mut c_void,
    map: unsafe extern "C" fn(*mut c_void, &RawForest<'_>, Option<&RawForest<'_>>, Slice<'_, u32>, Portion, RawSink),
    end: unsafe extern "C" fn(*mut c_void),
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
        let task = unsafe { (self.start)(self.job, Slice::new(programs), settings, services) };
        Mapper { entry: self, task, portion: Portion::WHOLE }
    }
}

/// A map task. The statics of its programs last from one call of [`map`](Self::map) to the next.
pub struct Mapper<'a> {
    entry: &'a Entry,
    task: *mut c_void,
    /// The revisions that walks of a project visit.
    pub portion: Portion,
}

impl Mapper<'_> {
    /// Runs the programs on `Project` nodes of one segment, in order.
    ///
    /// # Safety
    /// If a program [retains](ProgramCode::retains) nodes, the forests' columns must outlive this mapper.
    pub unsafe fn map(&mut self, history: &Forest<'_>, projects: &[u32], sink: &mut impl Sink) {
        let (trees, history) = (history.trees.map(RawForest::new), RawForest::new(history));
        // SAFETY: The task came from this entry's `start`, and the sink is lent for the whole call.
        unsafe {
            (self.entry.map)(
                self.task,
                &history,
                trees.as_ref(),
                Slice::new(projects),
                self.portion,
                RawSink::new(sink),
            )
        }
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
) -> *mut c_void {
    services::install(host);
    // SAFETY: `Entry::new` made the pointer from a `&'static Job`.
    let task = Task::new(unsafe { *job.cast::<Job>() }, programs.get(), *settings);
    Box::into_raw(Box::new(Running { task, views: Vec::new() })).cast()
}

unsafe extern "C" fn map(
    running: *mut c_void,
    history: &RawForest<'_>,
    trees: Option<&RawForest<'_>>,
    projects: Slice<'_, u32>,
    portion: Portion,
    sink: RawSink,
) {
    // SAFETY: `start` made the pointer, and a `Mapper` is borrowed mutably for this call. `Task::map` drops or
    // detaches every value before it returns, but for retained ones, which the caller of `Mapper::map` answers for.
    unsafe {
        let running = &mut *running.cast::<Running>();
        let trees = trees.map(|trees| running.pin(trees.get()));
        let history = running.pin(Forest { trees, ..history.get() });
        running.task.map(history, projects.get(), portion, sink);
    }
}

unsafe extern "C" fn end(running: *mut c_void) {
    // SAFETY: `start` made the pointer from a box.
    drop(unsafe { Box::from_raw(running.cast::<Running>()) });
}
