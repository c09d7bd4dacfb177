//! What pandas and R write around a data frame's own cells: row numbers in front, and numbers for
//! the names of its columns. Among numbered nodes, both look like data.

use std::collections::HashSet;

use super::rows::Row;
use super::sample::TELLING_ROWS;
use crate::formats::numbers::is_digits;

/// How many leading columns the header calls as pandas and R call an index. Saving a frame that was
/// read from such a file adds another.
pub fn index_columns(header: &[impl AsRef<str>], body: &[Row]) -> usize {
    // R reads an empty name as X, which is also a coordinate.
    let is_index = |&(name, column): &(&str, usize)| {
        is_index_name(name) || (["X", "X.1"].contains(&name) && counts_rows(body, column))
    };
    header.iter().map(AsRef::as_ref).zip(0..).take_while(is_index).count()
}

fn is_index_name(name: &str) -> bool {
    ["", "index", "level_0", "...1"].contains(&name) || name.starts_with("Unnamed: ")
}

/// Whether a row is pandas's default header with an index in front: `,0,1`, `index,0,1` or a series's `,0`.
pub fn heads_an_index(row: &Row) -> bool {
    let index = row.cells.iter().take_while(|cell| is_index_name(cell)).count();
    (index > 0 && row.counts_from_zero_at(index)) || row.cells == ["", "0"]
}

/// Whether some column's cells are all unlike the number that pandas would call it by.
pub fn has_column_of_another_kind(first: &Row, body: &[Row]) -> bool {
    let is_unlike = |column| body.iter().all(|row| !is_digits(row.cell(column).trim_start_matches('-')));
    2 * body.len() >= TELLING_ROWS && (0..first.cells.len().min(64)).any(is_unlike)
}

/// Whether the header lacks a cell above the row names, as that of R's `write.table` does.
pub fn lacks_corner(text: &str, header: &Row, body: &[Row]) -> bool {
    let is_quoted = |row: &Row| text[row.start..].starts_with('"');
    !body.is_empty()
        && body.iter().all(|row| row.cells.len() == header.cells.len() + 1)
        && (counts_rows(body, 0) || (body.iter().all(is_quoted) && may_number_rows(body, 0)))
}

/// Whether a column holds 0, 1, 2 and so on, or the same from 1.
pub fn counts_rows(body: &[Row], column: usize) -> bool {
    (0..2).any(|first| body.iter().zip(first..).all(|(row, number)| row.cell(column) == number.to_string()))
}

/// Sorting and filtering a frame leave its row numbers out of order.
pub fn may_number_rows(body: &[Row], column: usize) -> bool {
    body.iter().all(|row| is_digits(row.cell(column))) && distinct(body, column) == body.len()
}

pub fn distinct(body: &[Row], column: usize) -> usize {
    body.iter().map(|row| row.cell(column)).collect::<HashSet<_>>().len()
}
