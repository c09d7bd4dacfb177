//! Whether rows and cells are an adjacency matrix, and what its rows and columns are called.

use std::borrow::Cow;
use std::collections::HashSet;

use super::header::count_titles;
use super::layout::Preamble;
use super::rows::Row;
use super::sample::{Sample, distinct};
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
        let is_table = |rows: &[Row]| {
            4 * rows
                .iter()
                .filter(|row| row.cells.iter().skip(1).take(1000).all(|cell| is_value(cell)))
                .count()
                >= 3 * rows.len()
        };
        if guesses
            && (rest.is_empty() || first.width < 2 || !is_table(rest) || Preamble::of(sample.text).konect)
        {
            return Ok(None);
        }
        let width = rest.first().unwrap_or(first).width;
        // A long list that starts with nodes is no matrix, and is not worth counting.
        let is_long = rows.len() > width + 1;
        let mut matrix =
            Self::labelled(rows, has_header, if is_long { usize::MAX } else { sample.count_rows(first)? });
        if guesses && !matrix.is_likely(sample, first, is_long)? {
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
        let labels = &first.cells[1..];
        let are_distinct =
            labels.len() + 1 == first.width && labels.iter().collect::<HashSet<_>>().len() == labels.len();
        let has_header = has_header.unwrap_or_else(|| {
            lacks_corner
                || labels.iter().any(|cell| !is_value(cell))
                || ((first.cell(0).is_empty() || !is_value(first.cell(0)))
                    && are_distinct
                    && labels.iter().all(|cell| is_digits(cell))
                    && labels.len() > 1)
                || (width > 3
                    && are_distinct
                    && first.cells.iter().all(|cell| is_digits(cell))
                    && (count == width + 1 || (first.counts_from(0) && count != width)))
        });
        let (body, rows) = if has_header { (rest, count - 1) } else { (rows, count) };
        let has_row_labels = body.iter().any(|row| !is_value(row.cell(0)))
            || (has_header && (lacks_corner || first.cell(0).is_empty()))
            || (has_header
                && !is_number(first.cell(0))
                && rows != width
                && distinct(body, 0) == body.len()
                && body.iter().all(|row| is_digits(row.cell(0))));
        let skip = usize::from(has_row_labels && width > 1);
        let column_labels =
            if has_header { &first.cells[if lacks_corner { 0 } else { skip }..] } else { &[] };
        let columns = if has_header { column_labels.len() } else { width - skip };
        Self { column_labels, row_labels: Vec::new(), body, skip, rows, columns }
    }

    fn is_likely(&self, sample: &Sample, first: &Row, is_long: bool) -> Result<bool> {
        let (size, has_header) = (self.columns.min(self.body.len()), !self.column_labels.is_empty());
        let cell = |row: usize, column: usize| value(self.body[row].cell(self.skip + column));
        let all = |columns: usize, test: &dyn Fn(f64) -> bool| {
            (0..self.body.len()).all(|row| (0..columns.min(1000)).all(|column| test(cell(row, column))))
        };
        let is_hollow = (0..size).all(|index| cell(index, index) == 0.0);
        let mirrored =
            || (0..size).flat_map(|row| (0..row).map(move |column| (cell(row, column), cell(column, row))));
        let is_symmetric = mirrored().all(|(below, above)| (below - above).abs() <= 1e-6 * below.abs());
        let is_even = is_symmetric && (0..size).all(|index| (cell(index, index) - cell(0, 0)).abs() < 1e-6);
        let is_binary = all(self.columns, &|value| value == 0.0 || value == 1.0);
        // A column of nodes holds whole numbers, of which few are 0 or 1.
        let holds_nodes = |column| {
            let cells = || (0..self.body.len()).map(|row| cell(row, column));
            cells().all(|value| value >= 0.0 && value.fract() == 0.0)
                && cells().any(|value| value > 1.0)
                && 4 * cells().filter(|&value| value == 0.0).count() <= self.body.len()
        };
        let (has_nodes, has_ends) =
            (holds_nodes(0) || holds_nodes(1), has_header && find_ends(&first.cells).is_some());
        let is_square = !is_long && self.rows == self.columns;

        if has_header && self.skip == 1 {
            let labels: HashSet<&str> = self.column_labels.iter().map(|label| &**label).collect();
            let is_own = |&(row, label): &(&Row, &Cow<str>)| is_from_r(label, row.cell(0));
            let shared = self.body.iter().filter(|row| labels.contains(row.cell(0))).count();
            let shared = shared.max(
                self.body.iter().zip(self.column_labels).filter(is_own).count() * usize::from(is_square),
            );
            // A frame of edges, with its index, is also numbered both ways.
            let may_be_frame = self.columns <= 3
                && is_digits(self.body[0].cell(0))
                && !(is_square && (is_hollow || is_even));
            if shared > 1
                && 4 * shared >= 3 * self.body.len()
                && !may_be_frame
                && (!has_ends || shared == self.body.len())
            {
                return Ok(true);
            }
        } else if is_square && self.columns > 2 {
            if self.columns == 3
                && !has_header
                && is_even
                && !is_hollow
                && !is_binary
                && all(2, &|value| value.fract() == 0.0)
            {
                let message = "this may be a matrix or three edges with weights; set format=adjacency or format=edgelist";
                return Err(ambiguous("format", message).at(sample.text, first.start));
            }
            let is_no_list = self.columns > 4 || is_binary || !all(2, &|value| value.fract() == 0.0);
            return Ok(is_hollow || is_even || (is_no_list && !has_ends && self.skip == 0));
        } else if self.skip == 0
            && (4..self.columns).contains(&self.rows)
            && is_even
            && mirrored().filter(|pair| pair.0 != 0.0).count() > 1
        {
            let message = format!(
                "the matrix ends after {} of its {} rows; if it has two modes, set format=adjacency",
                self.rows, self.columns
            );
            return Err(malformed(message).about("format").at_end(sample.text));
        }
        let has_corner = !first.cell(0).is_empty() && first.cells.len() > self.columns;
        let has_names = has_header && !has_corner && self.body.iter().all(|row| !is_number(row.cell(0)));
        let is_wide = self.columns > 3 || (self.columns == 3 && self.body.len() > 3 && is_binary);
        Ok(!has_ends
            && (has_header || self.skip == 0)
            && ((has_names && self.columns > 2) || (is_wide && !has_nodes)))
    }
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || Decimals::default().attribute(cell).is_ok_and(|value| value.is_some())
}

/// Zero for a cell that is missing or holds no number.
fn value(cell: &str) -> f64 {
    Decimals::default().attribute(cell).ok().flatten().filter(|value| !value.is_nan()).unwrap_or(0.0)
}

/// Whether a column's label is the row's, as R makes it a variable's name: `V7` or `X7` for `7`, and
/// `Ann.Lee` for `Ann Lee`.
pub fn is_from_r(column: &str, row: &str) -> bool {
    let dotted =
        || row.chars().map(|letter| if letter.is_alphanumeric() || letter == '_' { letter } else { '.' });
    let prefixed = column.strip_prefix(['V', 'X']).filter(|_| !row.starts_with(char::is_alphabetic));
    [Some(column), prefixed].into_iter().flatten().any(|name| name.chars().eq(dotted()))
}
