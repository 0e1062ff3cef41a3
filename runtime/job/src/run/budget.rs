//! The memory that the running program holds. Programs take turns on a thread, and each brings its own count.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

use super::recycle::Bins;
use crate::{Program, Result, fail};

thread_local! {
    pub(super) static METER: Meter = const { Meter { room: Cell::new(i64::MAX / 2), payer: Cell::new(std::ptr::null()), bins: Bins::new() } };
}

/// Finding a thread's own variable is a call in a library, so a scan looks this up once.
pub(super) struct Meter {
    /// The bytes that the running program may still allocate.
    pub room: Cell<i64>,
    /// The running program, or null.
    payer: Cell<*const Program>,
    bins: Bins,
}

impl Meter {
    #[inline]
    pub fn paid_by<T>(&self, payer: Option<&Program>, work: impl FnOnce() -> T) -> T {
        let outer = self.payer.replace(payer.map_or(std::ptr::null(), std::ptr::from_ref));
        let result = work();
        self.payer.set(outer);
        result
    }

    #[inline]
    fn payer(&self) -> Option<&Program> {
        // SAFETY: `paid_by` borrows the program for as long as it is here, a job never unwinds, and no caller keeps it.
        unsafe { self.payer.get().as_ref() }
    }

    #[inline]
    fn charge(&self, bytes: i64) -> &Bins {
        self.room.set(self.room.get().wrapping_sub(bytes));
        if bytes >= 4 * BYTES_PER_STEP {
            self.payer().inspect(|program| program.spend(bytes / BYTES_PER_STEP));
        }
        &self.bins
    }
}

/// Allocating costs steps, so that a loop which copies much in each pass meets both of its limits in time.
pub(crate) const BYTES_PER_STEP: i64 = 32;

/// Fails if the running program cannot hold that many more bytes. Call it before an allocation that a
/// program can make as large as it likes; small ones are noticed as the program takes steps.
pub fn reserve(bytes: usize) -> Result<()> {
    if i64::try_from(bytes).is_ok_and(|bytes| bytes <= METER.with(|meter| meter.room.get())) {
        return Ok(());
    }
    fail!("the program holds more memory than its limit; raise it with --max-program-memory")
}

/// The bytes that the running program may still allocate.
pub fn room() -> usize {
    usize::try_from(METER.with(|meter| meter.room.get())).unwrap_or(0)
}

/// [`Program::work`] for code that cannot return a fault. Once this gives false, the program is bound to fail, so the
/// caller should stop, with any answer.
pub(crate) fn afford(steps: usize) -> bool {
    METER.with(|meter| meter.payer().is_none_or(|program| program.afford(steps)))
}

/// The allocator of a job library. Its functions stay in this crate, which is optimised more than a job is.
pub struct Metered;

// SAFETY: Every call goes on to the thread's bins unchanged, which take blocks from any thread.
unsafe impl GlobalAlloc for Metered {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promises are passed on.
        METER.with(|meter| unsafe { meter.charge(layout.size() as i64).alloc(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller's promises are passed on.
        METER.with(|meter| unsafe { meter.charge(-(layout.size() as i64)).dealloc(block, layout) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller's promises are passed on.
        METER.with(|meter| unsafe { meter.charge(size as i64 - layout.size() as i64).realloc(block, layout, size) })
    }
}

/// Frees the blocks that this thread keeps for reuse.
pub(crate) fn release() {
    METER.with(|meter| meter.bins.empty());
}

/// Runs work within the program's limit, and then lends the program the bytes that the work has kept.
pub(crate) fn on_credit<T>(debt: &Cell<i64>, work: impl FnOnce() -> T) -> T {
    METER.with(|meter| {
        let (before, result) = (meter.room.get(), work());
        debt.set(debt.get() + before - meter.room.replace(before));
        result
    })
}

pub(crate) fn repay(debt: &Cell<i64>) {
    METER.with(|meter| meter.room.set(meter.room.get() - debt.take()));
}

/// Runs work whose allocations belong to all programs, so that none pays for being the first to ask.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    METER.with(|meter| {
        let room = meter.room.replace(i64::MAX / 2);
        let result = meter.paid_by(None, work);
        meter.room.set(room);
        result
    })
}
