//! What the host lends a job, which has only the standard library: searches, patterns, calendars, parsers and digests.
//!
//! The job sends a [`Request`], and the host calls back with an [`Answer`] that borrows the host's memory. The job
//! copies what it needs, so that nothing is freed by another allocator than its own.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::OnceLock;

use crate::abi::{RawForest, Slice, Text};
use crate::{Fault, Result, Str};

#[repr(C)]
pub struct Services {
    /// An answer that is a number is returned, and needs no call back.
    pub serve: extern "C" fn(&Request<'_>, &mut Reply<'_>) -> i64,
}

/// Times are microseconds since 1970, and zones and patterns are spelled as in Java.
#[repr(C)]
pub enum Request<'a> {
    /// A number: the offset at which the needle first stands, or -1.
    Find { needle: Text<'a>, text: Text<'a> },
    /// A number: 1 if the pattern matches anywhere, or else 0.
    IsMatch { pattern: Text<'a>, text: Text<'a> },
    /// Spans: the groups of the first match, or none.
    Groups { pattern: Text<'a>, text: Text<'a> },
    /// Spans: the first matches, up to a limit.
    Matches { pattern: Text<'a>, text: Text<'a>, limit: usize },
    /// A number. Months, days and weekdays count from 1, and the week starts on Sunday.
    TimePart { time: i64, part: TimePart, zone: Text<'a> },
    /// A number: the time so many units later on the wall clock.
    AddTime { time: i64, amount: i64, unit: TimeUnit, zone: Text<'a> },
    /// A number: the time at which the unit began.
    TruncateTime { time: i64, unit: TimeUnit, zone: Text<'a> },
    /// Text, by a format with `strftime`'s codes.
    FormatTime { time: i64, format: Text<'a>, zone: Text<'a> },
    /// A number. The zone applies if the text names none.
    ParseTime { text: Text<'a>, zone: Text<'a> },
    /// A tree, whose root is blank if the source is not valid.
    Parse { source: Text<'a>, syntax: Syntax },
    /// Text: the node as Python source.
    PrintPython { forest: RawForest<'a>, root: u32 },
    /// Text: the digest in hexadecimal.
    Digest { algorithm: Text<'a>, text: Text<'a> },
}

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Answer<'a> {
    Text(Text<'a>),
    Spans(Slice<'a, Span>),
    Tree { forest: RawForest<'a>, root: u32 },
    Error(Text<'a>),
}

/// A range of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// A group that took no part in a match.
    pub const NONE: Span = Span { start: usize::MAX, end: usize::MAX };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub enum TimePart {
    Year,
    Month,
    DayOfYear,
    DayOfMonth,
    DayOfWeek,
    Hour,
    Minute,
    Second,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum TimeUnit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Syntax {
    JavaFile,
    JavaExpression,
    PythonFile,
    PythonExpression,
}

/// The way back to the job that asked.
#[repr(C)]
pub struct Reply<'a> {
    receiver: *mut c_void,
    deliver: unsafe extern "C" fn(*mut c_void, &Answer<'_>),
    borrow: PhantomData<&'a mut ()>,
}

type Receiver<'a> = &'a mut dyn FnMut(&Answer<'_>);

impl<'a> Reply<'a> {
    fn new(receiver: &'a mut Receiver<'_>) -> Self {
        unsafe extern "C" fn deliver(receiver: *mut c_void, answer: &Answer<'_>) {
            // SAFETY: The pointer is the one that `new` made, on this side of the interface, and is still borrowed.
            unsafe { (*receiver.cast::<Receiver<'_>>())(answer) }
        }
        Reply { receiver: std::ptr::from_mut(receiver).cast(), deliver, borrow: PhantomData }
    }

    pub fn send(&mut self, answer: Answer<'_>) {
        // SAFETY: The function and the pointer come from the same call of `new`.
        unsafe { (self.deliver)(self.receiver, &answer) }
    }
}

static HOST: OnceLock<&'static Services> = OnceLock::new();

pub fn install(services: &'static Services) {
    HOST.get_or_init(|| services);
}

/// Asks the host. `read` takes what it needs from the answer, and gives `None` for an answer of the wrong form.
pub(crate) fn ask<T>(request: &Request<'_>, mut read: impl FnMut(Answer<'_>) -> Option<T>) -> Result<T> {
    let mut result = None;
    exchange(request, |answer| result = read(*answer))?;
    result.ok_or_else(unanswered)
}

#[inline]
pub(crate) fn number(request: &Request<'_>) -> Result<i64> {
    exchange(request, |_| {})
}

#[inline]
fn exchange(request: &Request<'_>, mut read: impl FnMut(&Answer<'_>)) -> Result<i64> {
    let mut fault = None;
    let mut receiver: Receiver<'_> = &mut |answer| match answer {
        Answer::Error(message) => fault = Some(Fault::new(message.get())),
        _ => read(answer),
    };
    let number = (HOST.get().ok_or_else(unanswered)?.serve)(request, &mut Reply::new(&mut receiver));
    fault.map_or(Ok(number), Err)
}

fn unanswered() -> Fault {
    Fault::new("the host did not answer a built-in")
}

pub(crate) fn text(request: &Request<'_>) -> Result<Str> {
    ask(request, |answer| if let Answer::Text(text) = answer { Some(text.get().into()) } else { None })
}

/// The digest of a text's UTF-8 bytes, in hexadecimal. The algorithm is `MD5`, `SHA-1`, `SHA-256` or another of
/// Java's SHA-2 names.
pub fn digest(algorithm: &str, content: &str) -> Result<Str> {
    text(&Request::Digest { algorithm: Text::new(algorithm), text: Text::new(content) })
}
