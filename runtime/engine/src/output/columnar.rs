//! Parquet.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::typed::{Cell, Heading, Table};
use crate::Scalar;

/// What the rows of one group take in memory.
const GROUP_BYTES: usize = 32 << 20;

pub struct Parquet<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    columns: Vec<Values>,
    bytes: usize,
}

/// A column uses one of these.
#[derive(Clone, Default)]
struct Values {
    ints: Vec<i64>,
    floats: Vec<f64>,
    flags: Vec<bool>,
    texts: Vec<ByteArray>,
}

impl<W: Write + Send> Parquet<W> {
    pub fn new(headings: &[Heading], bytes: W) -> io::Result<Self> {
        let fields = headings.iter().map(|heading| field(heading).map(Arc::new)).collect::<Result<_, _>>()?;
        let schema = Type::group_type_builder("output").with_fields(fields).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer = SerializedFileWriter::new(bytes, Arc::new(schema), Arc::new(properties))?;
        Ok(Parquet { writer, columns: vec![Values::default(); headings.len()], bytes: 0 })
    }

    fn end_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.writer.next_row_group()?;
        for values in self.columns.iter_mut().map(std::mem::take) {
            let Some(mut column) = group.next_column()? else { break };
            match column.untyped() {
                ColumnWriter::Int64ColumnWriter(writer) => writer.write_batch(&values.ints, None, None),
                ColumnWriter::DoubleColumnWriter(writer) => writer.write_batch(&values.floats, None, None),
                ColumnWriter::BoolColumnWriter(writer) => writer.write_batch(&values.flags, None, None),
                ColumnWriter::ByteArrayColumnWriter(writer) => writer.write_batch(&values.texts, None, None),
                _ => Err(ParquetError::General("a column has a type that no output has".to_owned())),
            }?;
            column.close()?;
        }
        self.bytes = 0;
        group.close().map(drop)
    }
}

fn field(heading: &Heading) -> Result<Type, ParquetError> {
    let (physical, logical) = match heading.ty {
        Scalar::Int => (Physical::INT64, None),
        Scalar::Float => (Physical::DOUBLE, None),
        Scalar::Bool => (Physical::BOOLEAN, None),
        Scalar::Time => (Physical::INT64, Some(LogicalType::timestamp(true, TimeUnit::MICROS))),
        Scalar::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let field = Type::primitive_type_builder(&heading.name, physical);
    field.with_repetition(Repetition::REQUIRED).with_logical_type(logical).build()
}

impl<W: Write + Send> Table for Parquet<W> {
    fn row<'a>(&mut self, cells: impl Iterator<Item = io::Result<Cell<'a>>>) -> io::Result<()> {
        for (values, cell) in self.columns.iter_mut().zip(cells) {
            self.bytes += size_of::<u64>();
            match cell? {
                Cell::Int(number) | Cell::Time(number) => values.ints.push(number),
                Cell::Float(number) => values.floats.push(number),
                Cell::Bool(flag) => values.flags.push(flag),
                Cell::Text(text) => {
                    self.bytes += 2 * size_of::<ByteArray>() + text.len();
                    values.texts.push(ByteArray::from(&*text));
                }
            }
        }
        if self.bytes >= GROUP_BYTES { Ok(self.end_group()?) } else { Ok(()) }
    }

    fn close(mut self) -> io::Result<()> {
        if self.bytes > 0 {
            self.end_group()?;
        }
        Ok(self.writer.close().map(drop)?)
    }
}
