//! One column of one row group, a value at a time.

use ::parquet::basic::{Compression, ConvertedType, Type};
use ::parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use ::parquet::data_type::{ByteArray, DataType};
use ::parquet::file::reader::RowGroupReader;

use super::damaged;
use super::guard::{self, Budget};
use crate::formats::error::{Result, malformed, quote};
use crate::formats::numbers::{narrow, real};

pub enum Value {
    Signed(i64),
    Unsigned(u64),
    Real(f64),
    Text(ByteArray),
    Null,
}

impl Value {
    pub fn with_name<T>(self, take: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        match self {
            Self::Signed(number) => take(itoa::Buffer::new().format(number)),
            Self::Unsigned(number) => take(itoa::Buffer::new().format(number)),
            Self::Real(number) if number.is_finite() => take(&number.to_string()),
            Self::Text(bytes) => {
                take(bytes.as_utf8().map_err(|_| malformed("this row holds text that is not UTF-8"))?)
            }
            Self::Real(_) | Self::Null => Err(malformed("this row has a missing value")),
        }
    }

    pub fn weight(self) -> Result<f32> {
        let number = match self {
            Self::Signed(number) => number as f64,
            Self::Unsigned(number) => number as f64,
            Self::Real(number) => number,
            other => return other.with_name(real).map_err(|error| error.about("weight_column")),
        };
        narrow(number)
            .ok_or_else(|| malformed("this row's weight is not a finite number").about("weight_column"))
    }
}

pub struct Column {
    reader: ColumnReader,
    /// The definition level of a value that is not null.
    defined: i16,
    unsigned: bool,
    batch_size: usize,
    batch: std::vec::IntoIter<Value>,
}

impl Column {
    pub fn open(file: &[u8], group: &dyn RowGroupReader, column: usize, budget: &mut Budget) -> Result<Self> {
        use ConvertedType::*;
        let chunk = group.metadata().column(column);
        let schema = chunk.column_descr_ptr();
        let is_decimal = schema.converted_type() == DECIMAL;
        let is_readable = match schema.physical_type() {
            Type::INT32 | Type::INT64 => !is_decimal || schema.type_scale() == 0,
            Type::FLOAT | Type::DOUBLE | Type::BYTE_ARRAY => !is_decimal,
            Type::BOOLEAN | Type::INT96 | Type::FIXED_LEN_BYTE_ARRAY => false,
        };
        if !is_readable || schema.max_rep_level() > 0 {
            let name = quote(schema.name());
            return Err(malformed(format!(
                "the column {name} must hold text, integers, or floats of 32 or 64 bits"
            )));
        }
        if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
            return Err(malformed(
                "Brotli and LZO are not supported; compress with Snappy, gzip, zstd or LZ4",
            ));
        }
        let pages = guard::checked_pages(file, group, column, budget)?;
        Ok(Self {
            defined: schema.max_def_level(),
            unsigned: matches!(schema.converted_type(), UINT_8 | UINT_16 | UINT_32 | UINT_64),
            batch_size: if pages.share_prefixes() { 1 } else { 1024 },
            batch: Vec::new().into_iter(),
            reader: get_column_reader(schema, Box::new(pages)),
        })
    }

    pub fn next(&mut self) -> Result<Value> {
        if self.batch.len() == 0 {
            self.batch = self.read_batch()?.into_iter();
        }
        self.batch.next().ok_or_else(|| damaged("a column has too few values"))
    }

    fn read_batch(&mut self) -> Result<Vec<Value>> {
        let (size, defined, unsigned) = (self.batch_size, self.defined, self.unsigned);
        match &mut self.reader {
            ColumnReader::Int32ColumnReader(reader) => batch(reader, size, defined, |number| {
                Value::Signed(if unsigned { (number as u32).into() } else { number.into() })
            }),
            ColumnReader::Int64ColumnReader(reader) => batch(reader, size, defined, |number| {
                if unsigned { Value::Unsigned(number as u64) } else { Value::Signed(number) }
            }),
            ColumnReader::FloatColumnReader(reader) => {
                batch(reader, size, defined, |number| Value::Real(number.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => batch(reader, size, defined, Value::Real),
            ColumnReader::ByteArrayColumnReader(reader) => batch(reader, size, defined, Value::Text),
            _ => unreachable!("`open` refuses the other types"),
        }
    }
}

/// The next values, up to and with the first null: a null is an error, so nothing after it matters.
fn batch<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    size: usize,
    defined: i16,
    convert: impl Fn(T::T) -> Value,
) -> Result<Vec<Value>> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    reader.read_records(size, Some(&mut levels), None, &mut values).map_err(damaged)?;
    let null = levels.iter().position(|&level| level != defined);
    Ok(values.into_iter().take(null.unwrap_or(size)).map(convert).chain(null.map(|_| Value::Null)).collect())
}
