//! Rows as bytes, in Boa's text format or as tables, and the files that they go to.

mod assembly;
mod columnar;
mod lines;
mod staged;
mod tables;
mod typed;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use assembly::{Assembly, Target};
pub use staged::{Staged, clean_up};
pub use typed::{Cell, Heading, Sample};
pub(crate) use typed::{Sampler, headings};

use crate::aggregator::Rows;
use crate::{Aggregator, Format, Output};
use typed::Typed;

const BUFFER_BYTES: usize = 256 << 10;

/// The files that a program writes in `folder`: `NAME.txt`, or `NAME/OUTPUT.csv` and the like for each output.
pub fn output_paths(folder: &Path, name: &str, outputs: &[Output], format: Format) -> Vec<PathBuf> {
    let path = |folder: &Path, stem: &str| folder.join(format!("{stem}.{}", format.extension()));
    match format {
        Format::Text => vec![path(folder, name)],
        _ => printed(outputs).into_iter().map(|output| path(&folder.join(name), &outputs[output].name)).collect(),
    }
}

/// The positions of the outputs that have results, in the order of their names.
pub(crate) fn printed(outputs: &[Output]) -> Vec<usize> {
    let has_result = |output: &Output| Aggregator::named(&output.aggregator).is_some_and(|it| !it.side_effect);
    let mut positions: Vec<usize> = (0..outputs.len()).filter(|&position| has_result(&outputs[position])).collect();
    positions.sort_by_key(|&position| &outputs[position].name);
    positions
}

/// Writes the rows that `produce` gives. The bytes of several calls join up, except for Parquet.
pub(crate) fn write(
    format: Format,
    (output, aggregator): (&Output, &Aggregator),
    is_start: bool,
    bytes: impl Write + Send,
    produce: impl FnOnce(&mut dyn Rows) -> io::Result<()>,
) -> io::Result<()> {
    let mut bytes = BufWriter::with_capacity(BUFFER_BYTES, bytes);
    let (headings, indices) = (&headings(output, aggregator), output.indices.len());
    match format {
        Format::Text => produce(&mut lines::Lines::new(&output.name, aggregator.layout, &mut bytes))?,
        Format::Csv => {
            Typed::new(headings, indices, tables::Csv::new(headings, is_start, &mut bytes)?).fill(produce)?
        }
        Format::Jsonl => Typed::new(headings, indices, tables::JsonLines::new(headings, &mut bytes)).fill(produce)?,
        Format::Parquet => {
            Typed::new(headings, indices, columnar::Parquet::new(headings, &mut bytes)?).fill(produce)?
        }
    }
    bytes.flush()
}
