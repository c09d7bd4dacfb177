//! One column of one row group, a value at a time.

use ::parquet::basic::{Compression, ConvertedType, Type};
use ::parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use ::parquet::data_type::{ByteArray, DataType};
use ::parquet::file::reader::RowGroupReader;
use ::parquet::schema::types::ColumnDescriptor;

use super::damaged;
use super::guard::{self, Budget};
use crate::formats::error::{Result, malformed};
use crate::formats::sheet::SheetWriter;

enum Value {
    Integer(i128),
    Real(f64),
    Text(ByteArray),
    Uuid(u128),
    Null,
}

pub struct Column {
    reader: ColumnReader,
    /// The definition level of a value that is not null.
    defined: i16,
    unsigned: bool,
    /// If it holds decimals, how many of their digits follow the point.
    scale: Option<i32>,
    batch_size: usize,
    batch: std::vec::IntoIter<Value>,
}

impl Column {
    pub fn is_readable(schema: &ColumnDescriptor) -> bool {
        let length = schema.type_length();
        schema.max_rep_level() == 0
            && match schema.physical_type() {
                Type::INT96 => false,
                Type::FIXED_LEN_BYTE_ARRAY if schema.converted_type() == ConvertedType::DECIMAL => {
                    (1..=16).contains(&length)
                }
                Type::FIXED_LEN_BYTE_ARRAY => length == 16,
                _ => true,
            }
    }

    pub fn open(file: &[u8], group: &dyn RowGroupReader, column: usize, budget: &mut Budget) -> Result<Self> {
        use ConvertedType::*;
        let chunk = group.metadata().column(column);
        let schema = chunk.column_descr_ptr();
        if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
            return Err(malformed(
                "Brotli and LZO are not supported; compress with Snappy, gzip, zstd or LZ4",
            ));
        }
        let pages = guard::checked_pages(file, group, column, budget)?;
        Ok(Self {
            defined: schema.max_def_level(),
            unsigned: matches!(schema.converted_type(), UINT_8 | UINT_16 | UINT_32 | UINT_64),
            scale: (schema.converted_type() == DECIMAL).then(|| schema.type_scale()),
            batch_size: if pages.share_prefixes() { 1 } else { 1024 },
            batch: Vec::new().into_iter(),
            reader: get_column_reader(schema, Box::new(pages)),
        })
    }

    pub fn write_next(&mut self, writer: &mut SheetWriter) -> Result<()> {
        if self.batch.len() == 0 {
            self.batch = self.read_batch()?.into_iter();
        }
        match (self.batch.next().ok_or_else(|| damaged("a column has too few values"))?, self.scale) {
            (Value::Integer(number), Some(scale @ 1..)) => writer.number(number as f64 / 10f64.powi(scale)),
            (Value::Integer(number), _) => match i64::try_from(number) {
                Ok(number) => writer.integer(number),
                Err(_) => writer.integer(number),
            },
            (Value::Real(number), _) => writer.number(number),
            (Value::Text(bytes), _) => {
                writer.text(bytes.as_utf8().map_err(|_| malformed("this row holds text that is not UTF-8"))?)
            }
            (Value::Uuid(bits), _) => {
                let hex = format!("{bits:032x}");
                writer.text(&[&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
            }
            (Value::Null, _) => writer.text(""),
        }
    }

    fn read_batch(&mut self) -> Result<Vec<Value>> {
        let (size, defined, unsigned, is_decimal) =
            (self.batch_size, self.defined, self.unsigned, self.scale.is_some());
        // Two's complement, with the high byte first.
        let big_endian = |bytes: &[u8]| {
            let sign = bytes.first().map_or(0, |&high| i128::from(high as i8 >> 7));
            bytes.iter().fold(sign, |high, &byte| high << 8 | i128::from(byte))
        };
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => {
                batch(reader, size, defined, |value| Value::Integer(value.into()))
            }
            ColumnReader::Int32ColumnReader(reader) => batch(reader, size, defined, |number| {
                Value::Integer(if unsigned { (number as u32).into() } else { number.into() })
            }),
            ColumnReader::Int64ColumnReader(reader) => batch(reader, size, defined, |number| {
                Value::Integer(if unsigned { (number as u64).into() } else { number.into() })
            }),
            ColumnReader::FloatColumnReader(reader) => {
                batch(reader, size, defined, |number| Value::Real(number.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => batch(reader, size, defined, Value::Real),
            ColumnReader::ByteArrayColumnReader(reader) => batch(reader, size, defined, |bytes| {
                if is_decimal { Value::Integer(big_endian(bytes.data())) } else { Value::Text(bytes) }
            }),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => batch(reader, size, defined, |bytes| {
                let number = big_endian(bytes.data());
                if is_decimal { Value::Integer(number) } else { Value::Uuid(number as u128) }
            }),
            ColumnReader::Int96ColumnReader(_) => unreachable!("such a column is not readable"),
        }
    }
}

fn batch<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    size: usize,
    defined: i16,
    convert: impl Fn(T::T) -> Value,
) -> Result<Vec<Value>> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    reader.read_records(size, Some(&mut levels), None, &mut values).map_err(damaged)?;
    let mut values = values.into_iter().map(convert);
    if levels.is_empty() {
        return Ok(values.collect());
    }
    Ok(levels
        .iter()
        .map_while(|&level| if level == defined { values.next() } else { Some(Value::Null) })
        .collect())
}
