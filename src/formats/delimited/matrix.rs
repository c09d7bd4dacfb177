//! Whether rows and cells are an adjacency matrix, and what its rows and columns are called.

use std::borrow::Cow;
use std::collections::HashSet;

use super::header::{count_titles, may_number_rows};
use super::layout::Preamble;
use super::rows::Row;
use super::sample::Sample;
use crate::formats::columns::find_ends;
use crate::formats::error::{Result, ambiguous, malformed};
use crate::formats::numbers::{Decimals, is_digits, is_number};

pub struct Matrix<'s, 'a> {
    /// Empty if the columns have none, as `row_labels` is.
    pub column_labels: &'s [Cow<'a, str>],
    pub row_labels: Vec<Cow<'a, str>>,
    /// The sampled rows of values.
    pub body: &'s [Row<'a>],
    /// How many cells come before a row's values.
    pub skip: usize,
    pub rows: usize,
    pub columns: usize,
}

impl<'s, 'a> Matrix<'s, 'a> {
    /// Unless it `guesses`, any file is a matrix.
    pub fn find(sample: &'s Sample<'a>, has_header: Option<bool>, guesses: bool) -> Result<Option<Self>> {
        let rows = &sample.rows[count_titles(sample)..];
        let (first, rest) = (&rows[0], &rows[1..]);
        let holds_values = |row: &&Row| row.cells.iter().skip(1).take(1000).all(|cell| is_value(cell));
        let is_numeric =
            first.width > 1 && 4 * rest.iter().filter(holds_values).count() >= 3 * rest.len().max(1);
        if guesses && (!is_numeric || Preamble::of(sample.text).konect) {
            return Ok(None);
        }
        let width = rest.first().unwrap_or(first).width;
        // A long file is not square, and is counted only if it turns out to be a matrix.
        let is_long = rows.len() > width + 1;
        let mut matrix =
            Self::labelled(rows, has_header, if is_long { usize::MAX } else { sample.count_rows(first)? });
        if guesses && !matrix.is_likely(sample, first)? {
            return Ok(None);
        }
        let start = matrix.body.first().ok_or_else(|| malformed("the matrix has no rows"))?;
        if is_long {
            matrix.rows = sample.count_rows(start)?;
        }
        if matrix.skip == 1 {
            sample.reader(start.start).for_each(|row| {
                matrix.row_labels.push(row.cells[0].clone());
                Ok(())
            })?;
        }
        Ok(Some(matrix))
    }

    /// `count` is that of all rows, the first among them.
    fn labelled(rows: &'s [Row<'a>], has_header: Option<bool>, count: usize) -> Self {
        let (first, rest) = (&rows[0], &rows[1..]);
        let width = rest.first().unwrap_or(first).width;
        // R leaves out the cell above the row labels.
        let lacks_corner = width == first.width + 1;
        let (corner, labels) = (first.cell(0), &first.cells[1..]);
        // Numbers are labels only if, unlike a row of the matrix, they have no repeats.
        let are_numbered = first.cells.iter().collect::<HashSet<_>>().len() == first.width
            && labels.iter().all(|cell| is_digits(cell));
        let is_extra_row = count == width + 1 || (first.counts_from(0) && count != width);
        let has_header = has_header.unwrap_or_else(|| match is_number(corner) {
            _ if lacks_corner || labels.iter().any(|cell| !is_value(cell)) => true,
            true => are_numbered && width > 3 && is_extra_row,
            false => are_numbered && width > 2 && (corner.is_empty() || !is_value(corner)),
        });
        let (body, rows) = if has_header { (rest, count - 1) } else { (rows, count) };
        let has_ids = !is_number(corner) && rows != width && may_number_rows(body, 0);
        let has_row_labels = body.iter().any(|row| !is_value(row.cell(0)))
            || (has_header && (lacks_corner || corner.is_empty() || has_ids));
        let skip = usize::from(has_row_labels && width > 1);
        let column_labels =
            if has_header { &first.cells[if lacks_corner { 0 } else { skip }..] } else { &[] };
        let columns = if has_header { column_labels.len() } else { width - skip };
        Self { column_labels, row_labels: Vec::new(), body, skip, rows, columns }
    }

    fn is_likely(&self, sample: &Sample, first: &Row) -> Result<bool> {
        let (has_header, is_square) = (!self.column_labels.is_empty(), self.rows == self.columns);
        let has_ends = has_header && find_ends(&first.cells).is_some();
        let (is_hollow, is_even) = (self.has_diagonal(0.0), self.is_even());
        let is_binary = self.all(self.columns, |value| value == 0.0 || value == 1.0);
        if has_header && self.skip == 1 {
            // A frame of edges, with its index, is also numbered both ways.
            let may_be_frame = self.columns <= 3 && is_digits(self.body[0].cell(0));
            if self.shares_labels(has_ends) && (!may_be_frame || (is_square && (is_hollow || is_even))) {
                return Ok(true);
            }
        } else if is_square && self.columns > 2 {
            let may_be_list = self.columns <= 4 && !is_binary && self.all(2, |value| value.fract() == 0.0);
            if may_be_list && self.columns == 3 && !has_header && is_even && !is_hollow {
                let message =
                    "this may be a matrix (set format=adjacency) or three edges (set format=edgelist)";
                return Err(ambiguous("format", message).at(sample.text, first.start));
            }
            return Ok(is_hollow || is_even || !(may_be_list || has_ends || self.skip == 1));
        } else if (4..self.columns).contains(&self.rows)
            && is_even
            && self.mirrored().filter(|pair| pair[0] != 0.0).count() > 1
        {
            let message = format!("the matrix ends after {} of its {} rows", self.rows, self.columns);
            return Err(ambiguous("format", message + "; if it has two modes, set format=adjacency")
                .at_end(sample.text));
        }
        // What is left can only have two modes.
        let has_corner = !first.cell(0).is_empty() && first.cells.len() > self.columns;
        let has_names = has_header && !has_corner && self.body.iter().all(|row| !is_number(row.cell(0)));
        let is_wide = self.columns > 3 || (self.columns == 3 && self.body.len() > 3 && is_binary);
        let is_no_list =
            (has_names && self.columns > 2) || (is_wide && !self.holds_nodes(0) && !self.holds_nodes(1));
        Ok(is_no_list && !has_ends && (has_header || self.skip == 0))
    }

    /// Whether most rows, or if `strictly` all of them, have the label of a column.
    fn shares_labels(&self, strictly: bool) -> bool {
        let labels: HashSet<&str> = self.column_labels.iter().map(|label| &**label).collect();
        let is_shared = |&(index, row): &(usize, &Row)| {
            labels.contains(row.cell(0))
                || (self.rows == self.columns
                    && self.column_labels.get(index).is_some_and(|label| is_from_r(label, row.cell(0))))
        };
        let shared = self.body.iter().enumerate().filter(is_shared).count();
        shared > 1 && 4 * shared >= if strictly { 4 } else { 3 } * self.body.len()
    }

    /// Zero for a cell that is missing or holds no number.
    fn value(&self, row: usize, column: usize) -> f64 {
        let value = Decimals::default().attribute(self.body[row].cell(self.skip + column));
        value.ok().flatten().filter(|value| !value.is_nan()).unwrap_or(0.0)
    }

    fn all(&self, columns: usize, test: fn(f64) -> bool) -> bool {
        (0..self.body.len()).all(|row| (0..columns.min(1000)).all(|column| test(self.value(row, column))))
    }

    fn has_diagonal(&self, value: f64) -> bool {
        (0..self.columns.min(self.body.len())).all(|index| (self.value(index, index) - value).abs() < 1e-6)
    }

    /// Each sampled value below the diagonal, with its mirror image.
    fn mirrored(&self) -> impl Iterator<Item = [f64; 2]> {
        let rows = 0..self.columns.min(self.body.len());
        rows.flat_map(move |row| {
            (0..row).map(move |column| [self.value(row, column), self.value(column, row)])
        })
    }

    /// Symmetric, with one value all along the diagonal, as correlations and distances are.
    fn is_even(&self) -> bool {
        let is_symmetric = self.mirrored().all(|[below, above]| (below - above).abs() <= 1e-6 * below.abs());
        is_symmetric && !self.body.is_empty() && self.has_diagonal(self.value(0, 0))
    }

    /// A column of nodes holds whole numbers, not all 0 or 1, and few of them 0.
    fn holds_nodes(&self, column: usize) -> bool {
        let values = || (0..self.body.len()).map(|row| self.value(row, column));
        values().all(|value| value >= 0.0 && value.fract() == 0.0)
            && values().any(|value| value > 1.0)
            && 4 * values().filter(|&value| value == 0.0).count() <= self.body.len()
    }
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || Decimals::default().attribute(cell).is_ok_and(|value| value.is_some())
}

/// Whether a column's label is the row's, as R makes it a variable's name: `V7` or `X7` for `7`, and
/// `Ann.Lee` for `Ann Lee`.
pub fn is_from_r(column: &str, row: &str) -> bool {
    let dotted =
        || row.chars().map(|letter| if letter.is_alphanumeric() || letter == '_' { letter } else { '.' });
    let prefixed = column.strip_prefix(['V', 'X']).filter(|_| !row.starts_with(char::is_alphabetic));
    [Some(column), prefixed].into_iter().flatten().any(|name| name.chars().eq(dotted()))
}
