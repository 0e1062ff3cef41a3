//! An output as a table: a named and typed column for each index, and for each of the aggregator's fields.

use std::borrow::Cow;
use std::io;

use serde::{Serialize, Serializer};

use crate::aggregator::{Field, Rows};
use crate::shuffle::bytes::damaged;
use crate::text::split_index;
use crate::{Aggregator, Column, Output, Scalar};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Heading {
    pub name: String,
    pub ty: Scalar,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Int(i64),
    Float(f64),
    Bool(bool),
    /// Microseconds since 1970.
    Time(i64),
    Text(Cow<'a, str>),
}

/// The first rows of an output.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sample {
    pub output: Output,
    pub headings: Vec<Heading>,
    pub rows: Vec<Vec<Cell<'static>>>,
    pub total_rows: u64,
}

pub fn headings(output: &Output, aggregator: &Aggregator) -> Vec<Heading> {
    let named =
        |column: &Column, usual: &str, ty| Heading { name: column.name.as_deref().unwrap_or(usual).to_owned(), ty };
    let indices = output.indices.iter().zip(1..).map(|(index, position)| match output.indices.len() {
        1 => named(index, "index", index.ty),
        _ => named(index, &format!("index{position}"), index.ty),
    });
    let fields = aggregator.fields.iter().filter_map(|field| match *field {
        Field::Value => Some(named(&output.value, "value", output.value.ty)),
        Field::ValueAs(ty) => Some(named(&output.value, "value", ty)),
        Field::Weight => output.weight.as_ref().map(|weight| named(weight, "weight", weight.ty)),
        Field::WeightAs(ty) => output.weight.as_ref().map(|weight| named(weight, "weight", ty)),
        Field::Fixed(name, ty) => Some(Heading { name: name.to_owned(), ty }),
    });
    let mut headings = Vec::<Heading>::new();
    for mut heading in indices.chain(fields) {
        while headings.iter().any(|earlier| earlier.name == heading.name) {
            heading.name.push('_');
        }
        headings.push(heading);
    }
    headings
}

pub trait Table {
    fn row<'a>(&mut self, cells: impl Iterator<Item = io::Result<Cell<'a>>>) -> io::Result<()>;

    fn close(self) -> io::Result<()>;
}

/// Reads the text of rows back into cells, which loses nothing.
pub struct Typed<'a, T> {
    headings: &'a [Heading],
    index: Vec<Vec<u8>>,
    table: T,
}

impl<'a, T: Table> Typed<'a, T> {
    pub fn new(headings: &'a [Heading], indices: usize, table: T) -> Self {
        Typed { headings, index: vec![Vec::new(); indices], table }
    }

    pub fn fill(mut self, produce: impl FnOnce(&mut dyn Rows) -> io::Result<()>) -> io::Result<()> {
        produce(&mut self)?;
        self.table.close()
    }
}

impl<T: Table> Rows for Typed<'_, T> {
    fn begin(&mut self, index: &[u8]) -> io::Result<()> {
        split_index(index, &mut self.index);
        Ok(())
    }

    fn row(&mut self, cells: &[&[u8]]) -> io::Result<()> {
        let texts = self.index.iter().map(Vec::as_slice).chain(cells.iter().copied());
        self.table
            .row(texts.zip(self.headings).map(|(text, heading)| Cell::parse(text, heading.ty).ok_or_else(damaged)))
    }
}

/// Passes rows on, counts them, and keeps the first ones.
pub struct Sampler<'a> {
    kept: Typed<'a, Vec<Vec<Cell<'static>>>>,
    most: usize,
    count: u64,
    next: &'a mut dyn Rows,
}

impl<'a> Sampler<'a> {
    pub fn new(headings: &'a [Heading], indices: usize, most: usize, next: &'a mut dyn Rows) -> Self {
        Sampler { kept: Typed::new(headings, indices, Vec::new()), most, count: 0, next }
    }

    pub fn into_rows(self) -> (Vec<Vec<Cell<'static>>>, u64) {
        (self.kept.table, self.count)
    }
}

impl Rows for Sampler<'_> {
    fn begin(&mut self, index: &[u8]) -> io::Result<()> {
        if self.kept.table.len() < self.most {
            self.kept.begin(index)?;
        }
        self.next.begin(index)
    }

    fn row(&mut self, cells: &[&[u8]]) -> io::Result<()> {
        if self.kept.table.len() < self.most {
            self.kept.row(cells)?;
        }
        self.count += 1;
        self.next.row(cells)
    }

    fn end(&mut self) -> io::Result<()> {
        self.next.end()
    }
}

impl Table for Vec<Vec<Cell<'static>>> {
    fn row<'a>(&mut self, cells: impl Iterator<Item = io::Result<Cell<'a>>>) -> io::Result<()> {
        self.push(cells.map(|cell| cell.map(Cell::into_owned)).collect::<Result<_, _>>()?);
        Ok(())
    }

    fn close(self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> Cell<'a> {
    fn parse(text: &'a [u8], ty: Scalar) -> Option<Self> {
        let text = std::str::from_utf8(text).ok()?;
        Some(match (ty, text) {
            (Scalar::Float, "∞") => Cell::Float(f64::INFINITY),
            (Scalar::Float, "-∞") => Cell::Float(f64::NEG_INFINITY),
            (Scalar::Float, _) => Cell::Float(text.parse().ok()?),
            (Scalar::Int, _) => Cell::Int(text.parse().ok()?),
            (Scalar::Time, _) => Cell::Time(text.parse().ok()?),
            (Scalar::Bool, _) => Cell::Bool(text.parse().ok()?),
            (Scalar::Text, _) => Cell::Text(text.into()),
        })
    }

    fn into_owned(self) -> Cell<'static> {
        match self {
            Cell::Int(number) => Cell::Int(number),
            Cell::Float(number) => Cell::Float(number),
            Cell::Bool(flag) => Cell::Bool(flag),
            Cell::Time(micros) => Cell::Time(micros),
            Cell::Text(text) => Cell::Text(text.into_owned().into()),
        }
    }
}

/// A time is in ISO 8601 and UTC if it has a year of four digits. A float that JSON lacks is a string.
impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Cell::Int(number) => serializer.serialize_i64(number),
            Cell::Float(number) if number.is_finite() => serializer.serialize_f64(number),
            Cell::Float(number) => serializer.serialize_str(&boa_fuse_job::builtins::float_text::java(number)),
            Cell::Bool(flag) => serializer.serialize_bool(flag),
            Cell::Time(micros) => match jiff::Timestamp::from_microsecond(micros) {
                Ok(time) => serializer.collect_str(&format_args!("{time:.6}")),
                Err(_) => serializer.serialize_i64(micros),
            },
            Cell::Text(ref text) => serializer.serialize_str(text),
        }
    }
}
