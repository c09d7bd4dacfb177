//! NumPy's `.npy` and `.npz`: a matrix, dense or from SciPy, a list of edges, or a table.

mod array;
mod matrix;

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use super::builder::Builder;
use super::error::{ReadError, Result, ambiguous, broken, malformed, quote_some, too_large};
use super::sheet::{Sheet, SheetWriter};
use super::{Fault, Limits, delimited, input};
use array::Array;

pub fn read_npy(bytes: &[u8], meaning: Option<&'static str>, builder: &mut Builder) -> Result<()> {
    read_dense(&Array::parse("in the file", bytes.into())?, meaning, builder)
}

pub fn read_npz(bytes: &[u8], meaning: Option<&'static str>, builder: &mut Builder) -> Result<()> {
    let mut archive = Archive::open(bytes, builder.limits)?;
    match archive.zip.index_for_name("format.npy") {
        Some(_) => matrix::read(&mut archive, builder),
        None => read_dense(&archive.only_array()?, meaning, builder),
    }
}

/// The rows of a table. Those of `pairs` may also come as two long rows.
pub fn sheet(bytes: &[u8], pairs: bool, limits: &Limits) -> Result<Sheet<'static>> {
    let array = match bytes.starts_with(b"PK") {
        true => Archive::open(bytes, limits)?.only_array()?,
        false => Array::parse("in the file", bytes.into())?,
    };
    let [rows, columns] = array.rows_and_columns()?;
    rewrite(&array, pairs && rows == 2 && columns > 2, limits)
}

/// A large square is a matrix, and two rows of nodes are an edge index. Other shapes go by the rules for text.
fn read_dense(array: &Array, meaning: Option<&'static str>, builder: &mut Builder) -> Result<()> {
    let [rows, columns] = array.rows_and_columns()?;
    let numbers = || (0..array.len()).filter_map(|index| array.number(index).ok());
    let holds_nodes = || {
        numbers().all(|number| number >= 0.0 && number.fract() == 0.0) && numbers().any(|number| number > 1.0)
    };
    let is_index = rows == 2 && columns > 2 && meaning != Some("adjacency") && holds_nodes();
    if meaning.is_none() && [rows, columns] == [2, 2] && numbers().step_by(3).any(|corner| corner > 0.0) {
        let message = "a 2 by 2 array may be a matrix or two edges; set format=adjacency or format=edgelist";
        return Err(ambiguous("format", message));
    }
    let has_columns = builder.hints.source_column.is_some() || builder.hints.target_column.is_some();
    let is_matrix = !has_columns && array.number(0).is_ok() && (rows == columns && rows != 3 || columns > 4);
    if !is_index && meaning.map_or(is_matrix, |meaning| meaning == "adjacency") {
        return matrix::read_dense(array, builder);
    }
    delimited::read(&rewrite(array, is_index, builder.limits)?, meaning, builder).map(drop)
}

fn rewrite(array: &Array, transpose: bool, limits: &Limits) -> Result<Sheet<'static>> {
    let [rows, columns] = array.rows_and_columns()?;
    let mut writer = SheetWriter::new("npy", limits);
    for line in 0..if transpose { columns } else { rows } {
        for cell in 0..if transpose { rows } else { columns } {
            let index = if transpose { array.position(cell, line) } else { array.position(line, cell) };
            array.write(index, &mut writer)?;
        }
        writer.end_row();
    }
    Ok(writer.finish(Some(false)))
}

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// For all arrays together, once inflated.
    limit: usize,
    used: usize,
}

impl<'a> Archive<'a> {
    fn open(bytes: &'a [u8], limits: &Limits) -> Result<Self> {
        Ok(Self { zip: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, limit: limits.bytes, used: 0 })
    }

    fn array(&mut self, name: &str) -> Result<Array<'static>> {
        let file = self.zip.by_name(&format!("{name}.npy")).map_err(|error| match error {
            ZipError::FileNotFound => {
                malformed(format!("this zip has no {name}.npy, so scipy.sparse.save_npz did not write it"))
            }
            error => damaged(error),
        })?;
        let bytes = input::read_bounded(file, self.limit - self.used, "zip")
            .map_err(|error| if error.fault == Fault::TooLarge { too_large(self.limit) } else { error })?;
        self.used += bytes.len();
        Array::parse(name, bytes.into())
    }

    fn only_array(&mut self) -> Result<Array<'static>> {
        let files = (0..self.zip.len()).map(|file| Ok(self.zip.by_index_raw(file)?.name()?.into_owned()));
        let files = files.collect::<Result<Vec<String>, ZipError>>().map_err(damaged)?;
        match &files.iter().filter_map(|name| name.strip_suffix(".npy")).collect::<Vec<_>>()[..] {
            [] => Err(malformed("this zip is neither NumPy's .npz nor an .xlsx workbook; unpack it")),
            [name] => self.array(name),
            names => Err(malformed(format!(
                "this .npz holds the arrays {}; save the one that is meant alone",
                quote_some(names)
            ))),
        }
    }
}

fn damaged(error: ZipError) -> ReadError {
    broken("the zip is cut short or damaged", error)
}
