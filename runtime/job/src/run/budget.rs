//! The memory that the running program holds. Programs take turns on a thread, and each brings its own count.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

use super::recycle::Bins;
use crate::{Result, fail};

thread_local! {
    pub(super) static METER: Meter = const { Meter { room: Cell::new(i64::MAX / 2), fuel: Cell::new(std::ptr::null()), bins: Bins::new() } };
}

/// Finding a thread's own variable is a call in a library, so a scan looks this up once.
pub(super) struct Meter {
    /// The bytes that the running program may still allocate.
    pub room: Cell<i64>,
    /// The running program's fuel, or null.
    fuel: Cell<*const Cell<i64>>,
    bins: Bins,
}

impl Meter {
    #[inline]
    pub fn fuelled<T>(&self, fuel: Option<&Cell<i64>>, work: impl FnOnce() -> T) -> T {
        let outer = self.fuel.replace(fuel.map_or(std::ptr::null(), std::ptr::from_ref));
        let result = work();
        self.fuel.set(outer);
        result
    }

    #[inline]
    fn charge(&self, bytes: i64) -> &Bins {
        self.room.set(self.room.get().wrapping_sub(bytes));
        if bytes >= 4 * BYTES_PER_STEP {
            // SAFETY: `fuelled` borrows the cell for as long as it is here, and a job never unwinds.
            let fuel = unsafe { self.fuel.get().as_ref() };
            fuel.inspect(|fuel| fuel.set(fuel.get().wrapping_sub(bytes / BYTES_PER_STEP)));
        }
        &self.bins
    }
}

/// Allocating costs steps, so that a loop which copies much in each pass meets both of its limits in time.
const BYTES_PER_STEP: i64 = 32;

/// Fails if the running program cannot hold that many more bytes. Call it before an allocation that a
/// program can make as large as it likes; small ones are noticed as the program takes steps.
pub fn reserve(bytes: usize) -> Result<()> {
    if i64::try_from(bytes).is_ok_and(|bytes| bytes <= METER.with(|meter| meter.room.get())) {
        return Ok(());
    }
    fail!("the program holds more memory than its limit; raise it with --max-program-memory")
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

/// Runs work whose allocations belong to all programs, so that none pays for being the first to ask.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    METER.with(|meter| {
        let room = meter.room.replace(i64::MAX / 2);
        let result = meter.fuelled(None, work);
        meter.room.set(room);
        result
    })
}
