//! A program's text, and places in it.

use std::ops::Range;
use std::sync::Arc;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The text of a program or snippet. However it was saved, it has no byte order mark and its lines end in LF.
#[derive(Debug)]
pub struct Source {
    /// What messages call it.
    pub path: String,
    pub text: String,
    /// Why `text` is not what the file holds. It then serves only to find the program's earlier results.
    pub flaw: Option<String>,
    line_starts: Vec<u32>,
    /// For a text that was spliced together, where each piece starts and where it came from.
    pieces: Vec<(u32, Arc<Source>, Span)>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: &str) -> Source {
        Source::exact(path.into(), text.trim_start_matches('\u{feff}').replace("\r\n", "\n"), Vec::new())
    }

    /// Joins pieces of other sources. Messages about the result point into those.
    pub fn spliced(path: impl Into<String>, pieces: impl IntoIterator<Item = (Arc<Source>, Span)>) -> Source {
        let mut text = String::new();
        let pieces = pieces.into_iter().map(|(source, span)| {
            let start = text.len() as u32;
            text.push_str(&source.text[span.range()]);
            (start, source, span)
        });
        let pieces = pieces.collect();
        Source::exact(path.into(), text, pieces)
    }

    fn exact(path: String, text: String, pieces: Vec<(u32, Arc<Source>, Span)>) -> Source {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        Source { path, text, flaw: None, line_starts, pieces }
    }

    /// The line and column of a span's start, from 1. Columns count bytes, so that this is quick on any line.
    pub fn position(&self, span: Span) -> (u32, u32) {
        let line = self.line_starts.partition_point(|start| *start <= span.start);
        (line as u32, span.start - self.line_starts[line - 1] + 1)
    }

    /// The word or character at a [`position`](Self::position).
    pub fn span_at(&self, line: u32, column: u32) -> Span {
        let line_start = self.line_starts.get(line.saturating_sub(1) as usize).map_or(0, |start| *start as usize);
        let start = self.text.floor_char_boundary(line_start + column.saturating_sub(1) as usize);
        let word = self.text[start..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        Span::new(start, self.text.ceil_char_boundary(start + word.max(1)))
    }

    /// Where the user wrote a span.
    pub fn origin(&self, span: Span) -> (&Source, Span) {
        let Some((start, source, piece)) = self.pieces.iter().rfind(|(start, ..)| *start <= span.start) else {
            return (self, span);
        };
        let moved = |offset: u32| (piece.start + offset - start).min(piece.end);
        source.origin(Span { start: moved(span.start), end: moved(span.end) })
    }

    /// `file:line:column`, with the column in characters.
    pub fn place(&self, span: Span) -> String {
        let (source, span) = self.origin(span);
        let (line, bytes) = source.position(span);
        let column = source.text[(span.start + 1 - bytes) as usize..span.start as usize].chars().count() + 1;
        format!("{}:{line}:{column}", source.path)
    }
}
