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

/// The class of a small block, and the layout that the system is asked for.
#[inline]
fn classify(layout: Layout) -> (Option<usize>, Layout) {
    let class = (layout.size() - 1) / STEP;
    match Layout::from_size_align((class + 1) * STEP, STEP) {
        Ok(rounded) if class < CLASSES && layout.align() <= STEP => (Some(class), rounded),
        _ => (None, layout),
    }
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
                unsafe {
                    let layout = Layout::from_size_align_unchecked((class + 1) * STEP, STEP);
                    System.dealloc(self.alloc(layout), layout);
                }
            }
        }
    }
}

// SAFETY: Every block comes from `System` with the layout that `classify` gives, and is in use, in one list, or back
// with the system. A listed block is large enough, and aligned, for an address.
unsafe impl GlobalAlloc for Bins {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (class, layout) = classify(layout);
        match class.map(|class| &self.firsts[class]).filter(|first| !first.get().is_null()) {
            Some(first) => {
                self.bytes.set(self.bytes.get() - layout.size());
                // SAFETY: `dealloc` wrote the address.
                first.replace(unsafe { first.get().cast::<*mut u8>().read() })
            }
            // SAFETY: The caller's promises are passed on.
            None => unsafe { System.alloc(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match classify(layout) {
            (Some(class), layout) if self.bytes.get() < MOST_BYTES => {
                self.bytes.set(self.bytes.get() + layout.size());
                // SAFETY: The caller is done with the block.
                unsafe { block.cast::<*mut u8>().write(self.firsts[class].replace(block)) }
            }
            // SAFETY: The caller's promises are passed on.
            (_, layout) => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller vouches for the new size, and that the block holds what its layout says.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            match (classify(layout).0, classify(wanted).0) {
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
