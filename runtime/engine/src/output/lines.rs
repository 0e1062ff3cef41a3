//! Boa's text format: `name[index][index] = value`, with nothing escaped.

use std::io::{self, Write};

use crate::aggregator::{Layout, Rows};
use crate::text::{put_index, without_brackets};

pub struct Lines<'a, W> {
    name: &'a str,
    layout: Layout,
    bytes: W,
    /// How the lines of the current index start.
    start: Vec<u8>,
    is_first: bool,
}

impl<'a, W: Write> Lines<'a, W> {
    pub fn new(name: &'a str, layout: Layout, bytes: W) -> Self {
        Lines { name, layout, bytes, start: Vec::new(), is_first: true }
    }

    #[inline]
    fn put<const N: usize>(&mut self, parts: [&[u8]; N]) -> io::Result<()> {
        parts.iter().try_for_each(|part| self.bytes.write_all(part))
    }

    /// A name that the program has quoted itself is left as it is.
    fn put_quoted(&mut self, before: &[u8], name: &[u8]) -> io::Result<()> {
        let quote: &[u8] = if name.starts_with(b"\"") { b"" } else { b"\"" };
        self.put([before, quote, name, quote])
    }
}

impl<W: Write> Rows for Lines<'_, W> {
    fn begin(&mut self, index: &[u8]) -> io::Result<()> {
        let (before, index, after) = match self.layout {
            Layout::Cells(_) | Layout::List => (self.name, index, " = "),
            Layout::Neighbours | Layout::Edges => ("\"", without_brackets(index), "\""),
        };
        self.start.clear();
        self.start.extend_from_slice(before.as_bytes());
        put_index(&mut self.start, index);
        self.start.extend_from_slice(after.as_bytes());
        self.is_first = true;
        Ok(())
    }

    fn row(&mut self, cells: &[&[u8]]) -> io::Result<()> {
        let Some((value, others)) = cells.split_first() else { return Ok(()) };
        let is_first = std::mem::take(&mut self.is_first);
        if is_first || matches!(self.layout, Layout::Cells(_) | Layout::Edges) {
            self.bytes.write_all(&self.start)?;
        }
        match self.layout {
            Layout::Cells(between) => {
                self.put([value])?;
                others.iter().try_for_each(|cell| self.put([between.as_bytes(), cell]))?;
                self.put([b"\n"])
            }
            Layout::List => self.put([if is_first { b"[" } else { b", " }, others.last().unwrap_or(value)]),
            Layout::Neighbours => self.put_quoted(b",", value),
            Layout::Edges => {
                self.put_quoted(b" -> ", value)?;
                others
                    .iter()
                    .try_for_each(|label| self.put_quoted(b" [label=", label).and_then(|()| self.put([b"]"])))?;
                self.put([b";\n"])
            }
        }
    }

    fn end(&mut self) -> io::Result<()> {
        match self.layout {
            Layout::List => self.put([b"]\n"]),
            Layout::Neighbours => self.put([b"\n"]),
            Layout::Cells(_) | Layout::Edges => Ok(()),
        }
    }
}
