//! Matrices in arrays: dense, or CSR, CSC, COO, BSR and DIA as SciPy's `save_npz` writes them.

use super::Archive;
use super::array::Array;
use crate::formats::builder::Builder;
use crate::formats::edges::Way;
use crate::formats::error::{ReadError, Result, malformed, quote};
use crate::formats::numbers::narrow;
use crate::graph::NodeId;

pub fn read_dense(data: &Array, builder: &mut Builder) -> Result<()> {
    let [rows, columns] = data.rows_and_columns()?;
    let first_column = builder.matrix_nodes(rows, columns, 0)?;
    let mut matrix = Matrix { rows, columns, first_column, data, builder };
    (0..rows).try_for_each(|row| {
        (0..columns).try_for_each(|column| matrix.add(row, column, data.position(row, column)))
    })
}

pub fn read(archive: &mut Archive, builder: &mut Builder) -> Result<()> {
    let format = archive.array("format")?.text(0);
    let shape = archive.array("shape")?;
    if shape.len() != 2 {
        return Err(malformed("the array is not two-dimensional"));
    }
    let [rows, columns] = [shape.index(0, usize::MAX)?, shape.index(1, usize::MAX)?];
    let first_column = builder.matrix_nodes(rows, columns, 0)?;
    let data = &archive.array("data")?;
    if data.shape.len() > 1 && data.by_columns {
        return Err(malformed("the matrix's data is in Fortran order; save it as CSR"));
    }
    let mut matrix = Matrix { rows, columns, first_column, data, builder };
    match format.as_str() {
        "csr" | "csc" | "bsr" => {
            matrix.read_compressed(&format, &archive.array("indptr")?, &archive.array("indices")?)
        }
        "coo" => matrix.read_coordinates(&archive.array("row")?, &archive.array("col")?),
        "dia" => matrix.read_diagonals(&archive.array("offsets")?),
        _ => Err(malformed(format!("unknown sparse format {}", quote(&format)))),
    }?;
    builder.edges.sum_repeats();
    Ok(())
}

struct Matrix<'b, 'h> {
    rows: usize,
    columns: usize,
    first_column: NodeId,
    data: &'b Array<'b>,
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
        let number = self.data.number(entry)?;
        let is_loop = self.rows == self.columns && row == column;
        if number == 0.0 || number.is_nan() || (is_loop && number.is_infinite()) {
            return Ok(());
        }
        let weight = narrow(number)
            .ok_or_else(|| malformed(format!("the entry ({row}, {column}) is not a finite number")))?;
        let way = if self.rows == self.columns { Way::Directed } else { Way::Unstated };
        self.builder.edge(
            [row as NodeId, self.first_column + column as NodeId],
            Some(weight).filter(|_| !self.data.is_boolean()),
            way,
        )
    }
}

fn misfit() -> ReadError {
    malformed("the matrix's arrays do not fit together")
}
