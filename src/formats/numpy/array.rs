//! One array in NumPy's `.npy` format: a Python dictionary as its header, then the items.

use std::borrow::Cow;

use crate::formats::error::{Result, malformed, quote};
use crate::formats::sheet::SheetWriter;

pub struct Array<'a> {
    bytes: Cow<'a, [u8]>,
    start: usize,
    kind: u8,
    item_bytes: usize,
    big_endian: bool,
    /// Whether it is in Fortran order, as a transposed array is.
    pub by_columns: bool,
    pub shape: Vec<usize>,
}

impl<'a> Array<'a> {
    pub fn parse(name: &str, bytes: Cow<'a, [u8]>) -> Result<Self> {
        let damaged = || malformed(format!("the array {name} is cut short or damaged"));
        let (header, start) = header(&bytes).ok_or_else(damaged)?;
        let field = |key: &str| Some(header.split_once(key)?.1.split_once(':')?.1.trim_start());
        let dtype = field("descr").and_then(|rest| rest.split(['\'', '"']).nth(1)).ok_or_else(damaged)?;
        let shape =
            field("shape").and_then(|rest| rest.strip_prefix('(')?.split_once(')')).ok_or_else(damaged)?.0;
        let sizes =
            shape.split(',').map(|size| size.trim().trim_end_matches('L')).filter(|size| !size.is_empty());
        let shape: Vec<usize> =
            sizes.take(8).map(str::parse).collect::<Result<_, _>>().map_err(|_| damaged())?;
        let (order, kind, item_bytes) = match *dtype.as_bytes() {
            [order, kind @ (b'i' | b'u' | b'b'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [order, kind @ b'f', size @ (b'4' | b'8')] => (order, kind, usize::from(size - b'0')),
            [order, kind @ (b'S' | b'U'), ..] => {
                let letters =
                    dtype[2..].parse::<u16>().ok().filter(|&letters| letters > 0).ok_or_else(damaged)?;
                (order, kind, usize::from(letters) * if kind == b'U' { 4 } else { 1 })
            }
            _ => {
                let dtype = quote(dtype);
                return Err(malformed(format!(
                    "the array {name} has the type {dtype}; convert it with astype(float) or astype(str)"
                )));
            }
        };
        let by_columns = field("fortran_order").is_some_and(|rest| rest.starts_with("True"));
        if shape.iter().try_fold(item_bytes, |all, &size| all.checked_mul(size)) != Some(bytes.len() - start)
        {
            return Err(damaged());
        }
        Ok(Self { bytes, start, kind, item_bytes, big_endian: order == b'>', by_columns, shape })
    }

    pub fn len(&self) -> usize {
        (self.bytes.len() - self.start) / self.item_bytes
    }

    pub fn is_boolean(&self) -> bool {
        self.kind == b'b'
    }

    fn is_text(&self) -> bool {
        matches!(self.kind, b'S' | b'U')
    }

    /// A vector is one column.
    pub fn rows_and_columns(&self) -> Result<[usize; 2]> {
        match self.shape[..] {
            _ if self.len() == 0 => Err(malformed("the array is empty")),
            [rows] => Ok([rows, 1]),
            [rows, columns] => Ok([rows, columns]),
            _ => Err(malformed(format!("the array has {} dimensions, and not one or two", self.shape.len()))),
        }
    }

    #[inline]
    pub fn position(&self, row: usize, column: usize) -> usize {
        match self.shape[..] {
            [rows, _] if self.by_columns => column * rows + row,
            [_, columns] => row * columns + column,
            _ => row,
        }
    }

    /// An item of an array of texts, which are padded with zeros.
    pub fn text(&self, index: usize) -> String {
        let item = self.bytes[self.start..].chunks_exact(self.item_bytes).nth(index).unwrap_or_default();
        let code = if self.big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        let text: String = match self.kind {
            b'U' => item.as_chunks().0.iter().filter_map(|&letter| char::from_u32(code(letter))).collect(),
            _ => String::from_utf8_lossy(item).into(),
        };
        text.trim_end_matches('\0').into()
    }

    #[inline]
    pub fn write(&self, index: usize, writer: &mut SheetWriter) -> Result<()> {
        match self.kind {
            b'S' | b'U' => writer.text(&self.text(index)),
            b'f' => writer.number(self.number(index)?),
            b'u' => writer.integer(self.bits(index)?),
            _ => writer.integer(self.integer(index)?),
        }
    }

    #[inline]
    pub fn integer(&self, index: usize) -> Result<i64> {
        let bits = self.bits(index)?;
        let unused = 64 - 8 * self.item_bytes;
        match self.kind {
            b'i' => Ok((bits << unused) as i64 >> unused),
            b'u' | b'b' => Ok(bits.min(i64::MAX as u64) as i64),
            _ => Err(malformed("an index is not a whole number")),
        }
    }

    /// An item that must lie in `0..bound`.
    #[inline]
    pub fn index(&self, index: usize, bound: usize) -> Result<usize> {
        let value = self.integer(index)?;
        let inside = usize::try_from(value).ok().filter(|&value| value < bound);
        inside.ok_or_else(|| malformed(format!("the index {value} lies outside the matrix")))
    }

    #[inline]
    pub fn number(&self, index: usize) -> Result<f64> {
        match (self.kind, self.item_bytes) {
            (b'f', 4) => Ok(f32::from_bits(self.bits(index)? as u32).into()),
            (b'f', _) => Ok(f64::from_bits(self.bits(index)?)),
            _ => Ok(self.integer(index)? as f64),
        }
    }

    #[inline]
    fn bits(&self, index: usize) -> Result<u64> {
        let item =
            self.bytes[self.start..].chunks_exact(self.item_bytes).nth(index).filter(|_| !self.is_text());
        let item = item.ok_or_else(|| malformed("an array is too short, or holds no numbers"))?.iter();
        let push = |high: u64, &byte: &u8| high << 8 | u64::from(byte);
        Ok(if self.big_endian { item.fold(0, push) } else { item.rfold(0, push) })
    }
}

/// The header's text, and where the items start.
fn header(bytes: &[u8]) -> Option<(&str, usize)> {
    let (start, length) = match *bytes.strip_prefix(b"\x93NUMPY")? {
        [1, _, low, high, ..] => (10, u16::from_le_bytes([low, high]).into()),
        [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return None,
    };
    Some((str::from_utf8(bytes.get(start..start + length)?).ok()?, start + length))
}
