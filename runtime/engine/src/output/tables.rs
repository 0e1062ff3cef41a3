//! CSV and JSON Lines.

use std::io::{self, Write};

use serde::Serializer;
use serde::ser::SerializeMap;

use super::typed::{Cell, Heading, Table};

pub struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    pub fn new(headings: &[Heading], has_header: bool, bytes: W) -> io::Result<Self> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(bytes);
        if has_header {
            writer.write_record(headings.iter().map(|heading| &heading.name))?;
        }
        Ok(Csv(writer))
    }
}

impl<W: Write> Table for Csv<W> {
    fn row<'a>(&mut self, cells: impl Iterator<Item = io::Result<Cell<'a>>>) -> io::Result<()> {
        let cells: Vec<Cell<'_>> = cells.map(|cell| cell.map(defuse)).collect::<Result<_, _>>()?;
        Ok(self.0.serialize(cells)?)
    }

    fn close(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn defuse(cell: Cell<'_>) -> Cell<'_> {
    let is_formula =
        |text: &str| text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite);
    match cell {
        Cell::Text(text) if is_formula(&text) => Cell::Text(format!("'{text}").into()),
        cell => cell,
    }
}

pub struct JsonLines<'a, W> {
    headings: &'a [Heading],
    bytes: W,
}

impl<'a, W> JsonLines<'a, W> {
    pub fn new(headings: &'a [Heading], bytes: W) -> Self {
        JsonLines { headings, bytes }
    }
}

impl<W: Write> Table for JsonLines<'_, W> {
    fn row<'a>(&mut self, cells: impl Iterator<Item = io::Result<Cell<'a>>>) -> io::Result<()> {
        let mut json = serde_json::Serializer::new(&mut self.bytes);
        let mut object = json.serialize_map(None)?;
        for (heading, cell) in self.headings.iter().zip(cells) {
            object.serialize_entry(&heading.name, &cell?)?;
        }
        object.end()?;
        self.bytes.write_all(b"\n")
    }

    fn close(self) -> io::Result<()> {
        Ok(())
    }
}
