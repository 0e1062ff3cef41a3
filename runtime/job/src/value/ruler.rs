//! Programs count positions in UTF-16 units, as Java does, and strings are UTF-8. A ruler remembers how the two line
//! up in one text, so that a loop over its characters does not count from the start in each pass.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ops::Range;

use crate::bytes::is_ascii;
use crate::run::budget::unmetered;

/// Units between two marks. A text of no more bytes than this is simply counted.
pub const SPACING: usize = 64;

/// The text may grow at its end between two uses.
#[derive(Default)]
pub struct Ruler {
    /// The bytes that have been counted, and their units.
    counted: Cell<(usize, usize)>,
    /// The offsets of the multiples of [`SPACING`], as far as they were needed. ASCII text needs none.
    marks: Cell<Vec<usize>>,
    /// From where the last range began.
    run: Cell<Run>,
}

/// Units of a text that are all ASCII.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub first: usize,
    pub len: usize,
    /// Of the first.
    pub offset: usize,
}

impl Run {
    /// The bytes of a range of units, if it lies within the run.
    #[inline(always)]
    pub fn bytes(self, range: Range<usize>) -> Option<Range<usize>> {
        let (skipped, len) = (range.start.wrapping_sub(self.first), range.end.wrapping_sub(range.start));
        if skipped < self.len && len <= self.len - skipped {
            return Some(self.offset + skipped..self.offset + skipped + len);
        }
        None
    }
}

impl Ruler {
    #[inline]
    pub fn units(&self, text: &str) -> usize {
        let (bytes, counted) = self.counted.get();
        let all = if bytes == text.len() { counted } else { counted + units(&text[bytes..]) };
        self.counted.set((text.len(), all));
        all
    }

    /// Nothing for ASCII text, so that its string is marked as such by the slow way.
    #[inline(always)]
    pub fn known_units(&self, text: &str) -> Option<usize> {
        let (bytes, units) = self.counted.get();
        (bytes == text.len() && units != bytes).then_some(units)
    }

    #[inline(always)]
    pub fn run(&self) -> Run {
        self.run.get()
    }

    /// The bytes of a range of units, if it lies within the text. The middle of a surrogate pair is one byte into it.
    #[inline]
    pub fn bytes(&self, text: &str, range: Range<usize>) -> Option<Range<usize>> {
        let units = Some(self.units(text)).filter(|units| range.start <= range.end && range.end <= *units)?;
        Some(if units == text.len() { range } else { self.bytes_by_marks(text, range) })
    }

    fn bytes_by_marks(&self, text: &str, range: Range<usize>) -> Range<usize> {
        let (text, mut marks) = (text.as_bytes(), self.marks.take());
        while marks.len() < range.end / SPACING {
            marks.push(advance(text, marks.last().copied().unwrap_or(0), SPACING));
        }
        let offset = |unit: usize| advance(text, marks[..unit / SPACING].last().copied().unwrap_or(0), unit % SPACING);
        let start = offset(range.start);
        let end = if range.len() < SPACING { advance(text, start, range.len()) } else { offset(range.end) };
        self.marks.set(marks);
        let plain = text[start..].iter().take(SPACING).take_while(|byte| byte.is_ascii()).count();
        self.run.set(Run { first: range.start, len: plain, offset: start });
        start..end
    }
}

/// The length in UTF-16 units.
pub fn units(text: &str) -> usize {
    if is_ascii(text.as_bytes()) {
        return text.len();
    }
    // Each character has one leading byte, and those of four bytes take two units.
    let of_byte = |byte: &u8| u8::from(byte & 0xc0 != 0x80) + u8::from(*byte >= 0xf0);
    // A sum that fits in a byte is made of many bytes at once.
    text.as_bytes().chunks(96).map(|chunk| usize::from(chunk.iter().map(of_byte).sum::<u8>())).sum()
}

/// The offset so many units further on.
fn advance(text: &[u8], offset: usize, units: usize) -> usize {
    if is_ascii(&text[offset..offset + units]) {
        return offset + units;
    }
    (0..units).fold(offset, |offset, _| match text[offset] {
        ..0x80 | 0xf0.. => offset + 1,
        0xc0..0xe0 => offset + 2,
        0x80..0xc0 | 0xe0..0xf0 => offset + 3,
    })
}

/// The rulers of the last few long texts that have no room for their own, the latest first.
type Recent = [(*const str, Ruler); 4];

thread_local! {
    /// Without a destructor, the job can be unloaded.
    static RECENT: RefCell<ManuallyDrop<Option<Recent>>> = const { RefCell::new(ManuallyDrop::new(None)) };
}

/// Lends the ruler of a literal, or of text in a forest.
pub fn with_ruler_of<T>(text: &str, measure: impl FnOnce(&Ruler) -> T) -> T {
    RECENT.with_borrow_mut(|recent| {
        let recent = recent.get_or_insert_with(|| std::array::from_fn(|_| (std::ptr::from_ref(""), Ruler::default())));
        unmetered(|| {
            if !std::ptr::eq(recent[0].0, text) {
                let known = recent.iter().position(|(known, _)| std::ptr::eq(*known, text));
                recent[..=known.unwrap_or(3)].rotate_right(1);
                if known.is_none() {
                    recent[0] = (text, Ruler::default());
                }
            }
            measure(&recent[0].1)
        })
    })
}

/// Asks the latest ruler, if it is the text's. `ask` must not allocate.
#[inline(always)]
pub fn ask_latest_ruler<T>(text: &str, ask: impl FnOnce(&Ruler) -> Option<T>) -> Option<T> {
    RECENT.with_borrow(|recent| {
        let [(known, ruler), ..] = recent.as_ref()?;
        std::ptr::eq(*known, text).then(|| ask(ruler))?
    })
}

/// Call this before a forest is freed, since other text may then take the place of its own.
pub fn forget_rulers() {
    unmetered(|| RECENT.with_borrow_mut(|recent| **recent = None));
}
