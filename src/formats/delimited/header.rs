//! Where an edge list's titles and header end and its edges begin.

use super::frame;
use super::rows::{BLANKS, Row};
use super::sample::{Sample, is_numeric};
use crate::formats::Hints;
use crate::formats::columns::{self, find_ends};
use crate::formats::error::{Result, ambiguous};
use crate::formats::numbers::is_number;

/// A header is looked for among this many rows.
const MOST_TITLES: usize = 12;

pub struct Header<'s, 'a> {
    pub names: Option<Vec<&'s str>>,
    /// How many rows above the header were skipped.
    pub titles: usize,
    /// The sampled rows below it.
    pub body: &'s [Row<'a>],
    /// The offset from which every line is an edge or a comment.
    pub body_start: usize,
}

pub fn find<'s, 'a>(sample: &'s Sample<'a>, hints: &Hints) -> Result<Header<'s, 'a>> {
    let titles = count_titles(sample);
    let body = &sample.rows[titles..];
    let body_start = titles.checked_sub(1).map_or(Ok(0), |last| sample.after(&sample.rows[last]))?;
    let body_start = if sample.text.starts_with("sep=") { body_start.max(5) } else { body_start };
    let headless = Header { names: None, titles, body, body_start };
    if hints.header == Some(false) {
        return Ok(headless);
    }
    let at_row = |index: usize| {
        let (row, body) = (&sample.rows[index], &sample.rows[index + 1..]);
        let names = Some(names_over(sample.text, row, body));
        Ok(Header { names, titles: index, body, body_start: sample.after(row)? })
    };
    let hinted = [&hints.source_column, &hints.target_column, &hints.weight_column];
    let hinted: Vec<_> = hinted.into_iter().flatten().filter(|name| !is_number(name)).collect();
    let named_by_hint = |row: &Row| {
        let mut cells = row.cells.iter().map(|cell| cell.trim_start_matches(['#', '%', ' ']));
        cells.any(|cell| hinted.iter().any(|name| name.eq_ignore_ascii_case(cell)))
    };

    if let Some(row) = sample.marked.last().filter(|_| titles == 0) {
        let names = unmarked(row, sample.separator);
        let fits = body.first().is_some_and(|first| first.check_width(names.len()).is_ok());
        let next_is_header =
            body.first().is_some_and(|row| find_ends(&row.cells).is_some() || named_by_hint(row));
        if fits && !next_is_header && (find_ends(&names).is_some() || named_by_hint(row)) {
            let body_start = body[0].start;
            return Ok(Header { names: Some(names), titles, body, body_start });
        }
    }
    for (index, row) in sample.rows.iter().enumerate().take(MOST_TITLES) {
        if named_by_hint(row) || is_known_header(sample, index, hints)? {
            return at_row(index);
        }
    }
    match body {
        [first, rest @ ..] if hints.header == Some(true) || differs_in_kind(first, rest) => at_row(titles),
        _ => Ok(headless),
    }
}

/// The header's cells. R leaves out the one above its row names.
fn names_over<'s>(text: &str, row: &'s Row, body: &[Row]) -> Vec<&'s str> {
    let mut names: Vec<&str> = row.cells.iter().map(|cell| cell.trim()).collect();
    if frame::lacks_corner(text, row, body) {
        names.insert(0, "");
    }
    names
}

/// The cells of a line such as `#node1 node2` or `# FromNodeId ToNodeId`.
pub fn unmarked<'s>(row: &'s Row, separator: u8) -> Vec<&'s str> {
    let mut names: Vec<&str> =
        row.cells.iter().map(|cell| cell.trim_start_matches(['#', '%', ' '])).collect();
    if separator == BLANKS && names.first() == Some(&"") {
        names.remove(0);
    }
    names
}

/// `node1,node2` is a header, unless the other rows have nodes like that.
fn is_known_header(sample: &Sample, index: usize, hints: &Hints) -> Result<bool> {
    let row = &sample.rows[index];
    let Some(ends) = find_ends(&row.cells) else { return Ok(false) };
    let below = &sample.rows[index + 1..];
    let names_a_number = |column| !is_number(row.cell(column)) && is_numeric(below, column);
    if hints.header == Some(true) || (0..row.cells.len().min(64)).any(names_a_number) {
        return Ok(true);
    }
    fn stem(name: &str) -> &str {
        name[..name.floor_char_boundary(80)].trim_end_matches(|last: char| last.is_ascii_digit())
    }
    let alike = |name: &str, cell: &str| stem(name) == stem(cell) || (name.len() == 1 && cell.len() == 1);
    let has_like_node = |other: &&Row| {
        other.start != row.start
            && ends.iter().any(|&a| ends.iter().any(|&b| alike(row.cell(a), other.cell(b))))
    };
    match sample.rows.iter().find(has_like_node) {
        None => Ok(true),
        Some(_) if columns::find(&row.cells, &["source", "from", "src"]).is_none() || index > 0 => Ok(false),
        Some(_) => {
            let message = "this row looks like a header, but its cells also occur as nodes; set header=true if it is one, or set header=false";
            Err(ambiguous("header", message).at(sample.text, row.start))
        }
    }
}

/// Words over numbers are a header, and so are `user_id,friend_id` and pandas's `0,1` over words.
fn differs_in_kind(first: &Row, rest: &[Row]) -> bool {
    let recurs = |cell: &str| rest.iter().any(|row| row.cell(0) == cell || row.cell(1) == cell);
    let all = |column, numbers| rest.iter().all(|row| is_number(row.cell(column)) == numbers);
    let over_numbers = |column| all(column, true);
    let words = first.cells.iter().all(|cell| !is_number(cell));
    if rest.is_empty() || first.cells.len() < 2 {
        return false;
    }
    if frame::heads_an_index(first) {
        return true;
    }
    if first.counts_from_zero() {
        return (all(0, false) && all(1, false)) || frame::has_column_of_another_kind(first, rest);
    }
    // One column of numbers among the ends says little while there are few rows.
    let first_telling = if rest.len() < 4 { 2 } else { 0 };
    words
        && !recurs(first.cell(0))
        && !recurs(first.cell(1))
        && ((over_numbers(0) && over_numbers(1))
            || (first_telling..first.cells.len().min(64)).any(over_numbers)
            || first.cells[..2].iter().all(|cell| columns::mentions_a_node(cell)))
}

/// Leading rows that cannot be edges: words alone above numbers, or rows of another width above an empty one.
fn count_titles(sample: &Sample) -> usize {
    let Some(last) = sample.rows.get(sample.rows.len() * 3 / 4) else { return 0 };
    let gap_below = |index: usize| {
        let end = sample.after(&sample.rows[index]).unwrap_or_default().saturating_sub(1);
        let gap = sample.text.get(end..sample.rows[index + 1].start).unwrap_or_default();
        gap.matches('\n').count().max(gap.matches('\r').count()) > 1
    };
    let odd = |row: &Row| !is_number(row.cell(0)) && (row.cells.len() == 1 || row.width != last.width);
    let odd =
        sample.rows.iter().take(MOST_TITLES).take_while(|row| row.start < last.start && odd(row)).count();
    let prose = |row: &Row| row.cells.len() == 1 && is_number(last.cell(0));
    let is_block = |&count: &usize| gap_below(count - 1) || sample.rows[..count].iter().all(prose);
    (1..=odd).rev().find(is_block).unwrap_or(0)
}
