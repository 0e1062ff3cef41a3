//! How a string is held: in two words, and with all its `unsafe` code in this file.
//!
//! Most strings point straight into the dataset. One that a program makes lies in a counted block behind a header, and
//! its short slices point into the same block.

use std::alloc::{self, Layout};
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::ptr::NonNull;

use super::ruler::{Ruler, SPACING};

/// A Boa string. It may be undefined, and then dereferences as empty.
pub struct Str {
    start: NonNull<u8>,
    /// From the lowest bit: the length, two flags, and how far back the header is, or zero if the text is borrowed.
    facts: Cell<u64>,
}

const LENGTH: u64 = (1 << 40) - 1;
/// Set once the text is known to be ASCII. Then positions are offsets.
const ASCII: u64 = 1 << 40;
const UNDEFINED: u64 = 1 << 41;
const DISTANCE_SHIFT: u32 = 42;

struct Header {
    holders: Cell<usize>,
    capacity: usize,
    ruler: OnceCell<Box<Ruler>>,
}

const HEADER: usize = size_of::<Header>();

impl Str {
    #[expect(clippy::declare_interior_mutable_const, reason = "each use is meant to be a new value")]
    pub const UNDEFINED: Str = Str::new(NonNull::dangling(), UNDEFINED);

    #[inline(always)]
    const fn new(start: NonNull<u8>, facts: u64) -> Str {
        Str { start, facts: Cell::new(facts) }
    }

    /// A literal, or text in a forest.
    #[inline(always)]
    pub const fn borrowed(text: &'static str) -> Str {
        Str::new(NonNull::from_ref(text).cast(), text.len() as u64)
    }

    /// An ASCII character.
    #[inline(always)]
    pub(super) fn letter(byte: u8) -> Str {
        static ALL: [u8; 128] = {
            let (mut all, mut byte) = ([0; 128], 0);
            while byte < 128 {
                all[byte as usize] = byte;
                byte += 1;
            }
            all
        };
        Str::new(NonNull::from_ref(&ALL[usize::from(byte & 0x7f)]), 1 | ASCII)
    }

    /// An empty string with room for so many bytes.
    #[inline]
    pub(crate) fn with_capacity(capacity: usize) -> Str {
        let layout = layout(capacity);
        // SAFETY: The layout has room for a header, which is aligned, and for the text behind it.
        unsafe {
            let block = NonNull::new(alloc::alloc(layout)).unwrap_or_else(|| alloc::handle_alloc_error(layout));
            block.cast().write(Header { holders: Cell::new(1), capacity, ruler: OnceCell::new() });
            Str::new(block.add(HEADER), (HEADER as u64) << DISTANCE_SHIFT)
        }
    }

    /// Appends in place, unless the block is full or has other holders. Gives whether it did.
    #[inline]
    pub(crate) fn try_push(&mut self, more: &str) -> bool {
        let has_room = self.room().is_some_and(|room| more.len() <= room);
        if has_room {
            // SAFETY: The bytes are within a block that nothing else can see, so `more` is not among them.
            unsafe { self.start.add(self.len()).copy_from_nonoverlapping(NonNull::from_ref(more).cast(), more.len()) };
            self.facts.update(|facts| (facts & !ASCII) + more.len() as u64);
        }
        has_room
    }

    /// Makes room for so many more bytes, in a block that has no other holders.
    pub(super) fn grow(&mut self, more: usize) {
        let Some(old) = self.room().map(|room| layout(self.len() + room)) else {
            let mut copy = Str::with_capacity(self.joined().len() + more);
            copy.push(self.joined());
            *self = copy;
            return;
        };
        let (capacity, new) = (self.len() + more, layout(self.len() + more));
        // SAFETY: The block has the old layout and starts with its header, and nothing else points into it.
        unsafe {
            let block = alloc::realloc(self.start.sub(HEADER).as_ptr(), old, new.size());
            let block = NonNull::new(block).unwrap_or_else(|| alloc::handle_alloc_error(new));
            block.cast::<Header>().as_mut().capacity = capacity;
            self.start = block.add(HEADER);
        }
    }

    /// The text, if it can be changed in place.
    #[inline]
    pub(super) fn as_mut(&mut self) -> Option<&mut str> {
        self.room().filter(|_| self.header().is_some_and(|header| header.ruler.get().is_none()))?;
        self.facts.update(|facts| facts & !ASCII);
        // SAFETY: These are the bytes of `deref`, and nothing else can see them.
        Some(unsafe { str::from_utf8_unchecked_mut(NonNull::slice_from_raw_parts(self.start, self.len()).as_mut()) })
    }

    /// The bytes that [`try_push`](Self::try_push) can take. There are none behind a slice, whose block's ruler may
    /// have counted further.
    #[inline]
    pub(super) fn room(&self) -> Option<usize> {
        let header = self.header().filter(|header| header.holders.get() == 1 && self.distance() == HEADER)?;
        (self.len() > SPACING || header.ruler.get().is_none()).then(|| header.capacity - self.len())
    }

    /// A range of the bytes. Of a block, only the whole or a short part is shared, so that a long string is always the
    /// whole that its ruler measures.
    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> Str {
        let (part, mut distance) = (&self[range.clone()], self.distance());
        if let Some(header) = self.header() {
            distance += range.start;
            if part.len() > SPACING && part.len() < self.len() || distance >> (64 - DISTANCE_SHIFT) != 0 {
                return self.copy_of(part);
            }
            header.holders.set(header.holders.get() + 1);
        }
        let facts = part.len() as u64 | self.facts.get() & ASCII | (distance as u64) << DISTANCE_SHIFT;
        // SAFETY: The range is within the text.
        Str::new(unsafe { self.start.add(range.start) }, facts)
    }

    /// A range of the characters of borrowed text that is known to be ASCII.
    #[inline(always)]
    pub(super) fn plain_slice(&self, range: Range<usize>) -> Option<Str> {
        let part = (self.facts.get() & !LENGTH == ASCII).then(|| self.as_bytes().get(range))??;
        Some(Str::new(NonNull::from_ref(part).cast(), part.len() as u64 | ASCII))
    }

    /// The string as a container keeps it: a short slice is copied, so that it does not keep a large block alive.
    pub(super) fn into_kept(self) -> Str {
        let is_slice = |header: &Header| self.len() <= SPACING && header.capacity > 2 * SPACING;
        if self.header().is_some_and(is_slice) { self.copy_of(&self) } else { self }
    }

    #[inline(never)]
    fn copy_of(&self, part: &str) -> Str {
        Str::from(part).known_ascii(self.is_known_ascii())
    }

    #[inline(always)]
    pub fn is_defined(&self) -> bool {
        self.facts.get() & UNDEFINED == 0
    }

    #[inline(always)]
    pub(super) fn is_known_ascii(&self) -> bool {
        self.facts.get() & ASCII != 0
    }

    #[inline(always)]
    pub(super) fn note_ascii(&self, is_ascii: bool) {
        self.facts.update(|facts| facts | if is_ascii { ASCII } else { 0 });
    }

    #[inline(always)]
    pub(super) fn known_ascii(self, is_ascii: bool) -> Str {
        self.note_ascii(is_ascii);
        self
    }

    #[inline(always)]
    pub(super) fn is_borrowed(&self) -> bool {
        self.distance() == 0
    }

    /// The ruler of a long string that is not borrowed.
    #[inline(always)]
    pub(super) fn ruler(&self) -> Option<&Ruler> {
        Some(self.header().filter(|_| self.len() > SPACING)?.ruler.get_or_init(Box::default))
    }

    #[inline(always)]
    fn distance(&self) -> usize {
        (self.facts.get() >> DISTANCE_SHIFT) as usize
    }

    #[inline(always)]
    fn header(&self) -> Option<&Header> {
        // SAFETY: The distance leads to the header of a block that lives as long as it has holders.
        (!self.is_borrowed()).then(|| unsafe { self.start.sub(self.distance()).cast().as_ref() })
    }
}

#[inline]
fn layout(capacity: usize) -> Layout {
    let size = Some(capacity).filter(|capacity| *capacity as u64 <= LENGTH).map_or(usize::MAX, |it| it + HEADER);
    Layout::from_size_align(size, align_of::<Header>()).expect("no string has a terabyte")
}

impl std::ops::Deref for Str {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        // SAFETY: These are the bytes of a `str` that is static or held, or whole strings that were pushed.
        unsafe {
            str::from_utf8_unchecked(std::slice::from_raw_parts(
                self.start.as_ptr(),
                (self.facts.get() & LENGTH) as usize,
            ))
        }
    }
}

impl Clone for Str {
    #[inline(always)]
    fn clone(&self) -> Str {
        if let Some(header) = self.header() {
            header.holders.set(header.holders.get() + 1);
        }
        Str::new(self.start, self.facts.get())
    }
}

impl Drop for Str {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        unsafe fn free(header: NonNull<Header>) {
            // SAFETY: The caller was the last holder of a block that `with_capacity` made.
            unsafe { alloc::dealloc(header.as_ptr().cast(), layout(header.read().capacity)) }
        }
        if self.header().is_some_and(|header| header.holders.replace(header.holders.get() - 1) == 1) {
            // SAFETY: The distance leads to the start of the block.
            unsafe { free(self.start.sub(self.distance()).cast()) }
        }
    }
}
