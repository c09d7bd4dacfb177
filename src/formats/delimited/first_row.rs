//! Whether an edge list's first row is an edge, as the names in all its other rows show.

use super::header::Header;
use super::rows::Row;
use super::sample::{Sample, TELLING_ROWS, is_numeric};
use crate::formats::builder::Builder;
use crate::formats::columns::{self, are_placeholders};
use crate::formats::error::{Result, ambiguous, quote};
use crate::formats::numbers::{is_digits, is_number};
use crate::graph::Names;

pub enum Verdict {
    Row,
    /// With what else it may be.
    LikelyRow(&'static str),
    Header,
    Counts,
    Unclear(&'static str),
}

const COUNTS: &str = "the counts of nodes and edges";

/// The better reading, if the edges that `builder` holds show that `header` was wrong.
pub fn reconsider<'s, 'a>(
    sample: &'s Sample<'a>,
    header: &Header<'s, 'a>,
    ends: [usize; 2],
    builder: &mut Builder,
) -> Result<Option<Header<'s, 'a>>> {
    let row = &sample.rows[header.titles];
    let verdict = match &header.names {
        Some(titles) if titles.len() != row.cells.len() || header.body_start <= row.start => return Ok(None),
        Some(_) => judge_header(row, header.body, ends, builder.names()),
        None if builder.edges.ends.len() < 2 => Verdict::Row,
        None if row.cells.iter().all(|cell| is_digits(cell)) && sample.marked.is_empty() => {
            judge_numbers(row, builder)
        }
        None => judge_words(row, ends, builder),
    };
    let mut warn = |taken: &str, other: &str, header: bool| {
        let row = quote(&row.cells[..row.cells.len().min(3)].join(","));
        builder.warn(format!(
            "The first row, {row}, is taken as {taken}. If it is {other}, set header={header}."
        ));
    };
    match (verdict, header.names.is_some()) {
        (Verdict::Unclear(other), _) => {
            let message = format!("this row may be an edge (set header=false) or {other} (set header=true)");
            Err(ambiguous("header", message).at(sample.text, row.start))
        }
        (Verdict::Header, true) | (Verdict::Row, false) => Ok(None),
        (Verdict::Row, true) => Header::none(sample, 0).map(Some),
        (Verdict::LikelyRow(other), _) => {
            warn("an edge", other, true);
            Ok(None)
        }
        (Verdict::Header, false) => {
            warn("a header", "an edge", false);
            Header::at(sample, header.titles).map(Some)
        }
        (Verdict::Counts, _) => {
            warn(COUNTS, "an edge", false);
            Header::none(sample, header.titles + 1).map(Some)
        }
    }
}

/// A header that could be a row is one if the list has such nodes, as `node1,node2` above `node2,node3`.
fn judge_header(row: &Row, body: &[Row], ends: [usize; 2], names: &Names) -> Verdict {
    let (cells, width) = (ends.map(|column| row.cell(column)), row.cells.len());
    let heads_numbers =
        |column| !ends.contains(&column) && !is_number(row.cell(column)) && is_numeric(body, column);
    if cells.iter().any(|cell| is_number(cell)) {
        return Verdict::Header;
    }
    let is_node =
        |cell: &&str| names.iter().any(|name| name == *cell || (width == 2 && are_of_one_series(cell, name)));
    match cells.iter().filter(|cell| is_node(cell)).count() {
        0 => Verdict::Header,
        nodes if (0..width.min(64)).any(heads_numbers) => {
            let is_usual = cells[0].len() == 1 || columns::find_ends(&row.cells).is_some();
            match nodes < 2 || is_usual || row.cells.iter().any(|cell| columns::has_role_name(cell)) {
                true => Verdict::Header,
                false => Verdict::Unclear("a header, as it has a word above numbers"),
            }
        }
        _ if columns::find(&cells, "source from src").is_none() && width <= 3 => Verdict::Row,
        1 if width > 2 => Verdict::Header,
        _ => Verdict::Unclear("a header whose names also occur as nodes"),
    }
}

/// Numbers are an edge, unless like `20 45` or `20 20 45` they say how many nodes and edges follow.
fn judge_numbers(row: &Row, builder: &Builder) -> Verdict {
    let number = |column| row.cell(column).parse().unwrap_or(0usize);
    let (nodes, edges) = (number(0), number(row.cells.len() - 1));
    let are_counts = edges == builder.edges.ends.len() - 1
        && (row.cells.len() == 2 || nodes == number(1))
        && builder.names().len() <= nodes.saturating_add(2);
    match are_counts {
        // No node has so high a number.
        true if edges > nodes => Verdict::Counts,
        true if edges >= TELLING_ROWS => Verdict::Unclear(COUNTS),
        true => Verdict::LikelyRow(COUNTS),
        false if row.counts_from(0) => Verdict::LikelyRow("the header that pandas writes by default"),
        false => Verdict::Row,
    }
}

/// Words are an edge if either occurs again, other than in a copy of the row, as joined files have of a header.
fn judge_words(row: &Row, ends: [usize; 2], builder: &Builder) -> Verdict {
    let (names, edges, cells) = (builder.names(), &builder.edges.ends, ends.map(|column| row.cell(column)));
    let may_be_joined = row.cells.len() == 2 && names.len() >= TELLING_ROWS;
    let mut others = edges[1..].iter().filter(|edge| !may_be_joined || **edge != edges[0]).flatten();
    if row.cells.iter().any(|cell| is_number(cell) || cell.starts_with('{'))
        || cells[0] == cells[1]
        || others.any(|node| edges[0].contains(node))
    {
        return Verdict::Row;
    }
    match judge_by_form([row.cell(0), row.cell(1)], names.iter().filter(|name| !cells.contains(name))) {
        // Where no name occurs twice, the first row is like every other.
        Verdict::Unclear(_) if names.len() == 2 * edges.len() => Verdict::Row,
        verdict => verdict,
    }
}

/// Two cells that are not among the names are a header if few of those look like them.
pub fn judge_by_form<'n>(cells: [&str; 2], names: impl Iterator<Item = &'n str>) -> Verdict {
    let has_stem = |stem| cells[1].strip_suffix('2') == Some(stem);
    let is_numbered = cells[0].strip_suffix('1').is_some_and(has_stem) || are_placeholders(&cells);
    if !is_numbered && cells.iter().any(|cell| cell.contains(char::is_numeric)) {
        return Verdict::Row;
    }
    let form = |name: &str| {
        let letters =
            [char::is_numeric, char::is_uppercase, char::is_lowercase].map(|test| name.contains(test));
        (letters, name.len() == 1, name.ends_with("_id"))
    };
    let forms = cells.map(form);
    let is_alike =
        |name| if is_numbered { are_of_one_series(cells[0], name) } else { forms.contains(&form(name)) };
    let (alike, count) =
        names.fold((0, 0), |(alike, count), name| (alike + usize::from(is_alike(name)), count + 1));
    match 20 * alike > count {
        false => Verdict::Header,
        true if are_of_one_series(cells[0], cells[1]) => Verdict::LikelyRow("a header"),
        true => Verdict::Unclear("a header, as its cells occur nowhere else"),
    }
}

/// As `n1` and `n27` are, or two single letters.
fn are_of_one_series(left: &str, right: &str) -> bool {
    let stem = left.trim_end_matches(|last: char| last.is_ascii_digit());
    (left.len() == 1 && right.len() == 1 && !is_digits(right))
        || (stem != left && right.strip_prefix(stem).is_some_and(is_digits))
}
