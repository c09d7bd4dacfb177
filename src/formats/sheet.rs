//! Rows and cells, whatever kind of file they came in.
//!
//! Workbooks, Parquet, arrays and JSON rows are rewritten as CSV. The rules for headers, columns and
//! missing values then exist once, and every such file gets the parallel reader.

use std::borrow::Cow;
use std::fmt::Write;

use super::delimited::rows::{Row, Rows};
use super::error::{ReadError, Result, too_large};
use super::{Limits, limits::at_most};

pub const MOST_CELLS: usize = 1 << 20;

pub struct Sheet<'a> {
    pub text: Cow<'a, str>,
    /// The separator that the file's extension suggests.
    pub separator: Option<u8>,
    /// The format that the text was rewritten from.
    pub origin: Option<&'static str>,
    /// Whether the first row names the columns, if the format says.
    pub header: Option<bool>,
    pub warnings: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub fn of_text(text: &'a str, extension: &str) -> Self {
        let separator = ["tsv", "tab"].contains(&extension).then_some(b'\t');
        Self { text: without_margin(text), separator, origin: None, header: None, warnings: Vec::new() }
    }

    /// Makes an error name the row of the original file, and not a line of its CSV.
    pub fn blame(&self, mut error: ReadError) -> ReadError {
        if let (Some(_), Some(offset)) = (self.origin, error.offset) {
            let (mut rows, mut row, mut count) = (Rows::new(&self.text, b',', 0), Row::default(), 0u64);
            while rows.position <= offset && !rows.is_done() && rows.read(&mut row).is_ok() {
                count += 1;
            }
            error.line = Some(count.saturating_sub(u64::from(self.header == Some(true))).max(1));
        }
        error
    }
}

/// A table that does not start in a spreadsheet's first column is saved with empty cells before every row.
fn without_margin(text: &str) -> Cow<'_, str> {
    const SEPARATORS: [char; 3] = [',', ';', '\t'];
    let lines = || text.split_inclusive(['\n', '\r']);
    let Some(separator) =
        lines().take(12).find_map(|line| line.chars().next().filter(|first| SEPARATORS.contains(first)))
    else {
        return text.into();
    };
    let indent = |line: &str| line.len() - line.trim_start_matches(separator).len();
    let is_row = |line: &&str| !line.starts_with(['\n', '\r']);
    // A title may stand in the first column.
    let is_title = |line: &&str| !line.trim_ascii_end().trim_end_matches(separator).contains(separator);
    let rows = || lines().skip_while(is_title).filter(is_row);
    // The first column of a matrix may be empty, if its zeros are.
    let width = rows().next().map_or(0, |row| row.split(separator).count());
    let is_matrix = || width > 3 && lines().filter(is_row).count() == width;
    let ends_in_quotes = |line: &str| line.matches('"').count() % 2 == 1;
    if rows().any(|row| indent(row) == 0) || is_matrix() || lines().any(ends_in_quotes) {
        return text.into();
    }
    let margin = rows().map(indent).min().unwrap_or(0);
    lines().map(|line| &line[margin.min(indent(line))..]).collect()
}

pub struct SheetWriter {
    text: String,
    origin: &'static str,
    most_bytes: usize,
    row_start: usize,
    cells: usize,
}

impl SheetWriter {
    pub fn new(origin: &'static str, limits: &Limits) -> Self {
        Self { text: String::new(), origin, most_bytes: limits.bytes, row_start: 0, cells: 0 }
    }

    /// A few bytes of a packed file can stand for any amount of text, so that counts toward the limit.
    #[inline]
    fn open_cell(&mut self) -> Result<()> {
        if self.cells > 0 {
            self.text.push(',');
        }
        self.cells += 1;
        at_most(self.cells, MOST_CELLS, "cells in a row")?;
        if self.text.len() > self.most_bytes { Err(too_large(self.most_bytes)) } else { Ok(()) }
    }

    #[inline]
    pub fn text(&mut self, cell: &str) -> Result<()> {
        self.open_cell()?;
        let special = |byte| matches!(byte, b',' | b'"' | b'#' | b'%' | b'{' | ..=b' ');
        if !cell.bytes().any(special) {
            self.text.push_str(cell);
        } else if cell.contains('\0') {
            return Err(super::error::malformed("a cell holds a NUL character"));
        } else {
            self.text.extend(["\"", &cell.replace('"', "\"\""), "\""]);
        }
        Ok(())
    }

    #[inline]
    pub fn integer(&mut self, number: impl itoa::Integer) -> Result<()> {
        self.open_cell()?;
        self.text.push_str(itoa::Buffer::new().format(number));
        Ok(())
    }

    /// NaN is an empty cell, and a whole number has no decimal point.
    #[inline]
    pub fn number(&mut self, number: f64) -> Result<()> {
        if number.fract() == 0.0 && number.abs() < 1e18 {
            return self.integer(number as i64);
        }
        self.open_cell()?;
        if !number.is_nan() {
            _ = write!(self.text, "{number:?}");
        }
        Ok(())
    }

    /// Ends a row that counts even if all its values are missing.
    #[inline]
    pub fn end_row(&mut self) {
        if self.text.len() - self.row_start < self.cells {
            self.text.insert_str(self.row_start, "NaN");
        }
        self.end_line();
    }

    /// Ends a row that is skipped if it is empty.
    #[inline]
    pub fn end_line(&mut self) {
        self.text.push('\n');
        (self.row_start, self.cells) = (self.text.len(), 0);
    }

    pub fn finish(self, header: Option<bool>) -> Sheet<'static> {
        Sheet {
            text: self.text.into(),
            separator: None,
            origin: Some(self.origin),
            header,
            warnings: Vec::new(),
        }
    }
}
