//! Small blocks that were freed, kept for the next allocation of their size.
//!
//! Programs that work on sets, tuples and strings make and drop a few small blocks in every statement. The meter has
//! found the thread's variables anyway, so a list there is quicker than even mimalloc.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

const STEP: usize = 16;
const CLASSES: usize = 64;
/// The most bytes that one thread keeps.
const MOST_BYTES: usize = 1 << 20;

/// A list for each class of size. A free block starts with the address of the next.
pub struct Bins {
    firsts: [Cell<*mut u8>; CLASSES],
    bytes: Cell<usize>,
}

/// The class of a small block.
#[inline]
fn classify(layout: Layout) -> Option<usize> {
    Some((layout.size() - 1) / STEP).filter(|class| *class < CLASSES && layout.align() <= STEP)
}

/// What the system is asked for.
#[inline]
fn layout_of(class: usize) -> Layout {
    // SAFETY: `STEP` is a power of two, and classes are small.
    unsafe { Layout::from_size_align_unchecked((class + 1) * STEP, STEP) }
}

impl Bins {
    pub const fn new() -> Bins {
        Bins { firsts: [const { Cell::new(std::ptr::null_mut()) }; CLASSES], bytes: Cell::new(0) }
    }

    /// Gives all blocks back to the system. The end of a thread does not.
    pub fn empty(&self) {
        for (class, first) in self.firsts.iter().enumerate() {
            while !first.get().is_null() {
                // SAFETY: This is the layout of the class, and its list is not empty.
                unsafe { System.dealloc(self.alloc(layout_of(class)), layout_of(class)) }
            }
        }
    }
}

// SAFETY: Every block comes from `System` with the layout of its class, if it has one, and is in use, in one list, or back
// with the system. A listed block is large enough, and aligned, for an address.
unsafe impl GlobalAlloc for Bins {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match classify(layout) {
            Some(class) if !self.firsts[class].get().is_null() => {
                self.bytes.set(self.bytes.get() - layout_of(class).size());
                // SAFETY: `dealloc` wrote the address.
                self.firsts[class].replace(unsafe { self.firsts[class].get().cast::<*mut u8>().read() })
            }
            // SAFETY: The caller's promises are passed on.
            class => unsafe { System.alloc(class.map_or(layout, layout_of)) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match classify(layout) {
            Some(class) if self.bytes.get() < MOST_BYTES => {
                self.bytes.set(self.bytes.get() + layout_of(class).size());
                // SAFETY: The caller is done with the block.
                unsafe { block.cast::<*mut u8>().write(self.firsts[class].replace(block)) }
            }
            // SAFETY: The caller's promises are passed on.
            class => unsafe { System.dealloc(block, class.map_or(layout, layout_of)) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller vouches for the new size, and that the block holds what its layout says.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            match (classify(layout), classify(wanted)) {
                (None, None) => System.realloc(block, layout, size),
                (old, new) if old == new => block,
                _ => {
                    let moved = self.alloc(wanted);
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, layout.size().min(size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}
