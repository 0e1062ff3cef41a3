//! The memory that the running program holds. Programs take turns on a thread, and each brings its own count.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::{Result, fail};

thread_local! {
    /// The bytes that the running program may still allocate.
    pub(super) static ROOM: Cell<i64> = const { Cell::new(i64::MAX / 2) };
    /// The running program's fuel, or null.
    static FUEL: Cell<*const Cell<i64>> = const { Cell::new(std::ptr::null()) };
}

/// Allocating costs steps, so that a loop which copies much in each pass meets both of its limits in time.
const BYTES_PER_STEP: i64 = 32;

/// Fails if the running program cannot hold that many more bytes. Call it before an allocation that a
/// program can make as large as it likes; small ones are noticed as the program takes steps.
pub fn reserve(bytes: usize) -> Result<()> {
    if i64::try_from(bytes).is_ok_and(|bytes| bytes <= ROOM.get()) {
        return Ok(());
    }
    fail!("the program holds more memory than its limit; raise it with --max-program-memory")
}

/// The allocator of a job library.
pub struct Metered;

#[inline]
fn charge(bytes: i64) {
    ROOM.with(|room| room.set(room.get().wrapping_sub(bytes)));
    if bytes >= 4 * BYTES_PER_STEP {
        // SAFETY: `fuelled` borrows the cell for as long as it is here, and a job never unwinds.
        let fuel = unsafe { FUEL.get().as_ref() };
        fuel.inspect(|fuel| fuel.set(fuel.get().wrapping_sub(bytes / BYTES_PER_STEP)));
    }
}

#[inline]
pub(super) fn fuelled<T>(fuel: Option<&Cell<i64>>, work: impl FnOnce() -> T) -> T {
    let outer = FUEL.replace(fuel.map_or(std::ptr::null(), std::ptr::from_ref));
    let result = work();
    FUEL.set(outer);
    result
}

// SAFETY: Every call goes on to `System` unchanged, and the counter needs no allocation.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        charge(layout.size() as i64);
        // SAFETY: The caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        charge(layout.size() as i64);
        // SAFETY: The caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        charge(-(layout.size() as i64));
        // SAFETY: The caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        charge(size as i64 - layout.size() as i64);
        // SAFETY: The caller's promises are passed on.
        unsafe { System.realloc(pointer, layout, size) }
    }
}

/// Runs work whose allocations belong to all programs, so that none pays for being the first to ask.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    let room = ROOM.replace(i64::MAX / 2);
    let result = fuelled(None, work);
    ROOM.set(room);
    result
}
