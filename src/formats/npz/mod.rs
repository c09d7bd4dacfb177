//! SciPy's `save_npz`: a zip of arrays that make a CSR, CSC, COO, BSR or DIA matrix.

mod npy;

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use super::builder::{Builder, Way};
use super::error::{ReadError, Result, broken, malformed, quote, too_large};
use super::numbers::narrow;
use super::{Fault, input};
use crate::graph::NodeId;
use npy::Array;

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut archive = Archive { zip, limit: builder.limits.bytes, used: 0 };
    let format = archive.array("format")?.word();
    let shape = archive.array("shape")?;
    if shape.len() != 2 {
        return Err(malformed("the array is not two-dimensional"));
    }
    let [rows, columns] = [shape.index(0, usize::MAX)?, shape.index(1, usize::MAX)?];
    let first_column = builder.matrix_nodes(rows, columns, 0)?;
    let mut matrix = Matrix { rows, columns, first_column, data: archive.array("data")?, builder };
    match format.as_str() {
        "csr" | "csc" | "bsr" => {
            matrix.read_compressed(&format, &archive.array("indptr")?, &archive.array("indices")?)
        }
        "coo" => matrix.read_coordinates(&archive.array("row")?, &archive.array("col")?),
        "dia" => matrix.read_diagonals(&archive.array("offsets")?),
        _ => Err(malformed(format!("unknown sparse format {}", quote(&format)))),
    }
}

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// For all arrays together, once inflated.
    limit: usize,
    used: usize,
}

impl Archive<'_> {
    fn array(&mut self, name: &str) -> Result<Array> {
        let file = self.zip.by_name(&format!("{name}.npy")).map_err(|error| match error {
            ZipError::FileNotFound => malformed(format!(
                "this zip has no {name}.npy, so scipy.sparse.save_npz did not write it; \
                 unpack an archive, and save a workbook as CSV"
            )),
            error => damaged(error),
        })?;
        let bytes = input::read_bounded(file, self.limit - self.used, "zip")
            .map_err(|error| if error.fault == Fault::TooLarge { too_large(self.limit) } else { error })?;
        self.used += bytes.len();
        Array::parse(name, bytes)
    }
}

struct Matrix<'b, 'h> {
    rows: usize,
    columns: usize,
    first_column: NodeId,
    data: Array,
    builder: &'b mut Builder<'h>,
}

impl Matrix<'_, '_> {
    /// CSR is BSR with blocks of one cell, and CSC is its transpose.
    fn read_compressed(&mut self, format: &str, starts: &Array, indices: &Array) -> Result<()> {
        let (height, width) = match (format, &self.data.shape[..]) {
            ("bsr", &[_, height, width]) if height > 0 && width > 0 => (height, width),
            ("csr" | "csc", [_]) => (1, 1),
            _ => return Err(misfit()),
        };
        let (outer, inner) = match format {
            "csc" => (self.columns, self.rows),
            _ => (self.rows / height, self.columns / width),
        };
        if starts.len() != outer + 1 || starts.integer(0)? != 0 || indices.len() != self.data.shape[0] {
            return Err(misfit());
        }
        for line in 0..outer {
            let [start, end] =
                [starts.index(line, indices.len() + 1)?, starts.index(line + 1, indices.len() + 1)?];
            if end < start {
                return Err(misfit());
            }
            for block in start..end {
                let across = indices.index(block, inner)?;
                for cell in 0..height * width {
                    let (row, column) = (line * height + cell / width, across * width + cell % width);
                    let [row, column] = if format == "csc" { [column, row] } else { [row, column] };
                    self.add(row, column, block * height * width + cell)?;
                }
            }
        }
        Ok(())
    }

    fn read_coordinates(&mut self, rows: &Array, columns: &Array) -> Result<()> {
        if rows.len() != self.data.len() || columns.len() != self.data.len() {
            return Err(misfit());
        }
        (0..rows.len()).try_for_each(|entry| {
            self.add(rows.index(entry, self.rows)?, columns.index(entry, self.columns)?, entry)
        })
    }

    fn read_diagonals(&mut self, offsets: &Array) -> Result<()> {
        let length = match self.data.shape[..] {
            [diagonals, length] if diagonals == offsets.len() => length,
            _ => return Err(misfit()),
        };
        for diagonal in 0..offsets.len() {
            let offset = offsets.integer(diagonal)?;
            for column in 0..length.min(self.columns) {
                let row = usize::try_from((column as i64).saturating_sub(offset));
                if let Some(row) = row.ok().filter(|&row| row < self.rows) {
                    self.add(row, column, diagonal * length + column)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, row: usize, column: usize, entry: usize) -> Result<()> {
        let weight = narrow(self.data.number(entry)?);
        let weight =
            weight.ok_or_else(|| malformed(format!("the entry ({row}, {column}) is not a finite number")))?;
        if weight == 0.0 {
            return Ok(());
        }
        let way = if self.rows == self.columns { Way::Directed } else { Way::Unstated };
        self.builder.edge([row as NodeId, self.first_column + column as NodeId], Some(weight), way)
    }
}

fn misfit() -> ReadError {
    malformed("the matrix's arrays do not fit together")
}

fn damaged(error: ZipError) -> ReadError {
    broken("the zip is cut short or damaged", error)
}
