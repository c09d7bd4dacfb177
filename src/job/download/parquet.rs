//! A list as a Parquet file.

use std::io;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::{Encoder, Outbox};
use crate::formats::export::Cell;
use crate::job::rows::{Column, Kind};

/// A piece is a row group, and readers are slow on small ones.
const GROUP_BYTES: usize = 2 << 20;

pub struct Parquet {
    writer: SerializedFileWriter<Outbox>,
    outbox: Outbox,
    kinds: Vec<Kind>,
    columns: Vec<Values>,
}

/// A column's part of a row group. Only the vectors of its kind are filled.
#[derive(Default)]
struct Values {
    /// 1 for a row that has a value.
    levels: Vec<i16>,
    text: Vec<u8>,
    text_ends: Vec<usize>,
    integers: Vec<i64>,
    numbers: Vec<f64>,
}

impl Parquet {
    pub fn new(columns: &[Column]) -> Self {
        let field = |(name, kind): &Column| match kind {
            Kind::Text => format!("OPTIONAL BYTE_ARRAY {name} (STRING);"),
            Kind::Integer => format!("OPTIONAL INT64 {name};"),
            Kind::Number => format!("OPTIONAL DOUBLE {name};"),
        };
        let message = format!("message rows {{ {} }}", columns.iter().map(field).collect::<String>());
        let schema = parse_message_type(&message).expect("the columns have plain names");
        // Most names occur once, so a dictionary would only cost time.
        let properties =
            WriterProperties::builder().set_compression(Compression::SNAPPY).set_dictionary_enabled(false);
        let outbox = Outbox::default();
        let writer =
            SerializedFileWriter::new(outbox.clone(), Arc::new(schema), Arc::new(properties.build()));
        Self {
            writer: writer.expect("memory takes any write"),
            outbox,
            kinds: columns.iter().map(|column| column.1).collect(),
            columns: columns.iter().map(|_| Values::default()).collect(),
        }
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.writer.next_row_group()?;
        for (kind, values) in self.kinds.iter().zip(&mut self.columns) {
            let Values { levels, text, text_ends, integers, numbers } = std::mem::take(values);
            let mut column = group.next_column()?.expect("the schema has each column");
            let levels = Some(&levels[..]);
            match kind {
                Kind::Text => {
                    let (text, mut start) = (bytes::Bytes::from(text), 0);
                    let cut = |end| ByteArray::from(text.slice(std::mem::replace(&mut start, end)..end));
                    let texts: Vec<_> = text_ends.into_iter().map(cut).collect();
                    column.typed::<ByteArrayType>().write_batch(&texts, levels, None)?
                }
                Kind::Integer => column.typed::<Int64Type>().write_batch(&integers, levels, None)?,
                Kind::Number => column.typed::<DoubleType>().write_batch(&numbers, levels, None)?,
            };
            column.close()?;
        }
        group.close().map(drop)
    }
}

impl Encoder for Parquet {
    fn push(&mut self, cells: &[Cell]) {
        for (values, cell) in self.columns.iter_mut().zip(cells) {
            values.levels.push((!matches!(cell, Cell::Null)).into());
            match *cell {
                Cell::Text(text) => {
                    values.text.extend_from_slice(text.as_bytes());
                    values.text_ends.push(values.text.len());
                }
                Cell::Integer(value) => values.integers.push(value as i64),
                // By way of its digits, so that 0.9 is the 0.9 that the other formats give.
                Cell::Number(value) => values.numbers.push(value.to_string().parse().unwrap_or(f64::NAN)),
                Cell::Null => {}
            }
        }
    }

    fn has_room(&self) -> bool {
        self.columns.iter().map(|values| values.text.len() + 10 * values.levels.len()).sum::<usize>()
            < GROUP_BYTES
    }

    fn take(&mut self, last: bool) -> io::Result<Vec<u8>> {
        if !self.columns[0].levels.is_empty() {
            self.write_group()?;
        }
        if last {
            self.writer.finish()?;
        }
        Ok(self.outbox.take())
    }
}
