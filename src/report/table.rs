//! The first rows of an output, as text.

use boa_fuse_engine::{Cell, Output, Sample, Scalar};
use boa_fuse_job::builtins::float_text;
use serde::{Deserialize, Serialize};

/// How many rows of an output a report shows.
pub const SAMPLE_ROWS: usize = 1000;
/// How many characters of a value it shows.
const CELL_CHARACTERS: usize = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub output: Output,
    /// The output's indices come first.
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    pub total_rows: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub ty: Scalar,
}

impl Table {
    pub fn new(sample: &Sample) -> Table {
        Table {
            output: sample.output.clone(),
            columns: sample.headings.iter().map(|it| Column { name: it.name.clone(), ty: it.ty }).collect(),
            rows: sample.rows.iter().map(|row| row.iter().map(text).collect()).collect(),
            total_rows: sample.total_rows,
        }
    }

    pub fn is_cut(&self) -> bool {
        self.total_rows > self.rows.len() as u64
    }
}

fn text(cell: &Cell<'_>) -> String {
    match cell {
        Cell::Int(number) => number.to_string(),
        Cell::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string(),
        Cell::Float(number) => float_text::java(*number),
        Cell::Bool(flag) => flag.to_string(),
        Cell::Time(micros) => {
            jiff::Timestamp::from_microsecond(*micros).map_or_else(|_| micros.to_string(), |time| time.to_string())
        }
        Cell::Text(text) => match text.char_indices().nth(CELL_CHARACTERS) {
            Some((end, _)) => format!("{}… [cut, of {} characters]", &text[..end], text.chars().count()),
            None => text.to_string(),
        },
    }
}
