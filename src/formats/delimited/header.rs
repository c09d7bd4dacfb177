//! Where the titles and the header of an edge list or a table end, and its rows begin.

use super::rows::{BLANKS, Row};
use super::sample::{Sample, distinct, is_numeric};
use crate::formats::columns::{self, are_placeholders};
use crate::formats::error::Result;
use crate::formats::numbers::{is_digits, is_missing, is_number, is_whole, truth_value};

/// A header is looked for among this many rows.
const MOST_TITLES: usize = 12;

pub struct Header<'s, 'a> {
    pub names: Option<Vec<&'s str>>,
    /// How many rows above the header, or above the first row, were skipped.
    pub titles: usize,
    /// The sampled rows below it.
    pub body: &'s [Row<'a>],
    /// The offset from which every line is a row or a comment.
    pub body_start: usize,
}

impl<'s, 'a> Header<'s, 'a> {
    /// A row is the header if `is_named` knows its names, or if it cannot be a row like the others.
    pub fn find(
        sample: &'s Sample<'a>,
        has_header: Option<bool>,
        is_named: impl Fn(&[&str]) -> bool,
    ) -> Result<Self> {
        let rows = &sample.rows;
        let titles = if sample.is_rewritten && has_header.is_some() { 0 } else { count_titles(sample) };
        let headless = Self::none(sample, titles)?;
        if has_header == Some(false) || rows.is_empty() {
            return Ok(headless);
        }
        for (index, row) in rows.iter().enumerate().take(MOST_TITLES) {
            let names: Vec<_> = row.cells.iter().take(256).map(|cell| &**cell).collect();
            // Further down, an edge may have such names by chance.
            let tops_table = || {
                rows[titles.min(index)..index].iter().all(|above| above.cells.len() != row.cells.len())
                    || columns::find(&names, "source from src").is_some()
                    || stands_out(row, &rows[index + 1..])
            };
            if row.cells.len() > 1 && is_named(&names) && tops_table() {
                return Self::at(sample, index);
            }
        }
        if let Some(names) = sample.marked.last().map(|row| unmarked(row, sample.separator))
            && rows[0].check_width(names.len()).is_ok()
            && is_named(&names)
        {
            return Ok(Self { names: Some(names), titles: 0, body: rows, body_start: rows[0].start });
        }
        match has_header.is_some() || stands_out(&rows[titles], &rows[titles + 1..]) {
            true => Self::at(sample, titles),
            false => Ok(headless),
        }
    }

    /// No header, below so many titles.
    pub fn none(sample: &'s Sample<'a>, titles: usize) -> Result<Self> {
        let body_start =
            titles.checked_sub(1).map_or(Ok(sample.start()), |last| sample.after(&sample.rows[last]))?;
        Ok(Self { names: None, titles, body: &sample.rows[titles..], body_start })
    }

    pub fn at(sample: &'s Sample<'a>, index: usize) -> Result<Self> {
        let last = index + usize::from(sample.rows.get(index + 1).is_some_and(is_underline));
        let (row, body) = (&sample.rows[index], &sample.rows[last + 1..]);
        let mut names: Vec<&str> = row.cells.iter().map(|cell| cell.trim()).collect();
        // R leaves out the cell above its row names. Decimal commas in a CSV file also add a cell.
        let is_quoted = |row: &Row| sample.text[row.start..].starts_with('"');
        let has_row_names = sample.separator != b',' || counts_rows(body, 0) || body.iter().all(is_quoted);
        if !body.is_empty()
            && body.iter().all(|other| other.width == row.width + 1)
            && has_row_names
            && distinct(body, 0) == body.len()
        {
            names.insert(0, "");
        }
        Ok(Self { names: Some(names), titles: index, body, body_start: sample.after(&sample.rows[last])? })
    }

    /// How many leading columns are named as pandas and R name an index. Saving a frame that was read
    /// from such a file adds another.
    pub fn index_columns(&self) -> usize {
        // R reads an empty name as X, which is also a coordinate.
        let is_index = |&(name, column): &(&&str, usize)| {
            is_index_name(name) || (["X", "X.1"].contains(name) && counts_rows(self.body, column))
        };
        self.names.iter().flatten().zip(0..).take_while(is_index).count()
    }
}

fn is_index_name(name: &str) -> bool {
    ["", "index", "level_0", "level_1", "...1"].contains(&name) || name.starts_with("Unnamed: ")
}

/// The dashes that Markdown and SQL shells put below a header.
fn is_underline(row: &Row) -> bool {
    row.cells.iter().all(|cell| cell.bytes().all(|byte| b"-=+:|".contains(&byte)))
        && row.cells.iter().any(|cell| cell.len() > 2)
}

/// Whether a column holds 0, 1, 2 and so on, or the same from 1.
pub fn counts_rows(body: &[Row], column: usize) -> bool {
    (0..2).any(|first| body.iter().zip(first..).all(|(row, number)| row.cell(column) == number.to_string()))
}

/// Sorting and filtering a frame leave its row numbers out of order.
pub fn may_number_rows(body: &[Row], column: usize) -> bool {
    body.iter().all(|row| is_digits(row.cell(column))) && distinct(body, column) == body.len()
}

/// The cells of a line such as `#node1 node2` or `# FromNodeId ToNodeId`.
fn unmarked<'s>(row: &'s Row, separator: u8) -> Vec<&'s str> {
    let names = row.cells.iter().map(|cell| cell.trim_start_matches(['#', '%', ' ']));
    names.skip_while(|name| separator == BLANKS && name.is_empty()).collect()
}

/// Words above a column of numbers, or the numbers that pandas calls columns by above cells of another kind.
fn stands_out(row: &Row, below: &[Row]) -> bool {
    let index = row.cells.iter().take_while(|cell| is_index_name(cell)).count();
    // pandas calls a series that has no name 0.
    if index > 0 && (are_placeholders(&row.cells[index..]) || row.cells[index..] == ["0"]) {
        return true;
    }
    if below.is_empty() || row.cells.len() < 2 {
        return false;
    }
    if is_underline(&below[0]) {
        return true;
    }
    if row.counts_from(0) {
        let has_words =
            |column| below.iter().all(|row| !is_number(row.cell(column)) && !is_missing(row.cell(column)));
        let words = (0..row.cells.len()).filter(|&column| has_words(column)).count();
        let has_fractions =
            below.iter().any(|row| is_number(row.cell(0)) && !is_whole(row.cell(0).trim_start_matches('-')));
        return row.cells.len() > 3 || has_fractions || words > usize::from(below.len() < 4);
    }
    let is_word = |cell: &str| !is_number(cell) && truth_value(cell).is_none();
    let heads_numbers = |column| {
        is_word(row.cell(column))
            && (column < index || !is_missing(row.cell(column)))
            && is_numeric(below, column)
    };
    row.cells.iter().enumerate().all(|(column, cell)| is_word(cell) || (column > 1 && cell == "0"))
        && ((0..row.cells.len().min(64)).any(heads_numbers) || are_placeholders(&row.cells))
}

/// Leading rows that cannot belong to the table: those above an empty line that have another length or are
/// followed by a header, and those far shorter than rows of numbers.
pub fn count_titles(sample: &Sample) -> usize {
    let Some(usual) = sample.rows.get(sample.rows.len() * 3 / 4) else { return 0 };
    let gap_below = |index: usize| {
        let end = sample.after(&sample.rows[index]).unwrap_or_default().saturating_sub(1);
        let gap = sample.text.get(end..sample.rows[index + 1].start).unwrap_or_default();
        gap.matches('\n').count().max(gap.matches('\r').count()) > 1
    };
    let is_short =
        |row: &Row| (row.cells.len() == 1 && usual.cells.len() > 1) || row.cells.len() + 1 < usual.width / 2;
    let is_odd = |row: &Row| is_short(row) || (!is_number(row.cell(0)) && row.width != usual.width);
    let odd =
        sample.rows.iter().take(MOST_TITLES).take_while(|row| row.start < usual.start && is_odd(row)).count();
    let has_numbers = usual.cells.iter().any(|cell| is_number(cell));
    let is_prose = |row: &Row| match row.width {
        1 => has_numbers || row.cell(0).contains(' ') || is_number(row.cell(0)),
        // A matrix may leave its zeros empty.
        _ if row.cells.iter().all(|cell| is_missing(cell) || is_number(cell)) => row.width != usual.width,
        width => is_short(row) || (is_number(usual.cell(0)) && width > usual.width + 1),
    };
    let tops_header = |&count: &usize| {
        let (row, below) = (&sample.rows[count], &sample.rows[count + 1..]);
        gap_below(count - 1)
            && sample.rows[..=count].iter().all(|row| !is_number(row.cell(0)))
            && !row.cells.iter().any(|cell| is_number(cell))
            && (stands_out(row, below) || columns::find_ends(&row.cells).is_some())
    };
    let by_header = (1..sample.rows.len().min(MOST_TITLES)).find(tops_header);
    let by_length =
        (1..=odd).rev().find(|&count| gap_below(count - 1) || sample.rows[..count].iter().all(is_prose));
    by_header.max(by_length).unwrap_or(0)
}
