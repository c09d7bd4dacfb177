//! Whether an edge list's first row is an edge, as the names in all its other rows show.

use super::header::Header;
use super::layout::Layout;
use super::rows::Row;
use super::sample::{Sample, is_numeric};
use crate::formats::builder::Builder;
use crate::formats::columns::{are_placeholders, find_ends};
use crate::formats::error::{Result, ambiguous, quote};
use crate::formats::numbers::{is_digits, is_number};

/// The better reading, if the edges that `builder` holds show that `header` was wrong.
pub fn reconsider<'s, 'a>(
    sample: &'s Sample<'a>,
    header: &Header<'s, 'a>,
    layout: &Layout,
    builder: &mut Builder,
) -> Result<Option<Header<'s, 'a>>> {
    let (row, ends) = (&sample.rows[header.titles], layout.columns.ends);
    let cells = ends.map(|column| row.cell(column));
    let unclear = |reason: &str| {
        let message =
            format!("this row may be a header or an edge, as {reason}; set header=true or header=false");
        Err(ambiguous("header", message).at(sample.text, row.start))
    };
    let (names, edges) = (builder.names(), &builder.edges.ends);
    if let Some(titles) = &header.names {
        // A header that could be a row is one if the list has such nodes.
        let heads_numbers = |column| {
            !ends.contains(&column) && !is_number(row.cell(column)) && is_numeric(header.body, column)
        };
        let is_row = titles.len() == row.cells.len()
            && header.body_start > row.start
            && !cells.iter().any(|cell| is_number(cell));
        let is_node = |name: &str| {
            cells.contains(&name)
                || (titles.len() == 2 && cells.iter().any(|cell| are_of_one_series(cell, name)))
        };
        if !is_row || (0..titles.len().min(64)).any(heads_numbers) || !names.iter().any(is_node) {
            return Ok(None);
        }
        return match titles.len() > 2 || ["source", "from", "src"].contains(&&*cells[0].to_lowercase()) {
            true if find_ends(titles).is_some() => {
                unclear("its cells look like names of columns, but also occur as nodes")
            }
            _ => Header::none(sample, 0).map(Some),
        };
    }

    let shown = quote(&row.cells[..row.cells.len().min(3)].join(","));
    let [first, others @ ..] = &edges[..] else { return Ok(None) };
    if row.cells.iter().all(|cell| is_digits(cell)) {
        let (nodes, is_counts) = (row.cell(0).parse().unwrap_or(0), holds_counts(row, builder));
        if is_counts && others.len() > nodes {
            builder.warn(format!("The first row, {shown}, is taken as the counts of nodes and edges. If it is an edge, set header=false."));
            return Header::none(sample, header.titles + 1).map(Some);
        }
        if !others.is_empty() && sample.marked.is_empty() && (is_counts || row.counts_from(0)) {
            let what = if is_counts {
                "the counts of nodes and edges"
            } else {
                "the header that pandas writes by default"
            };
            builder.warn(format!(
                "The first row, {shown}, is taken as an edge. If it is {what}, set header=true."
            ));
        }
        return Ok(None);
    }
    if others.is_empty()
        || row.cells.iter().any(|cell| is_number(cell) || cell.starts_with('{'))
        || first[0] == first[1]
        || others.as_flattened().iter().any(|node| first.contains(node))
    {
        return Ok(None);
    }
    let other_names = names.iter().filter(|name| !cells.contains(name));
    match judge(cells, other_names) {
        Verdict::Header => {
            if !are_placeholders(&row.cells) {
                builder.warn(format!(
                    "The first row, {shown}, is taken as a header. If it is an edge, set header=false."
                ));
            }
            Header::at(sample, header.titles).map(Some)
        }
        // Where no name occurs twice, the first row is like every other.
        Verdict::Unclear if names.len() < 2 * edges.len() => unclear("its cells occur nowhere else"),
        Verdict::Unclear | Verdict::Row => Ok(None),
        Verdict::LikelyRow => {
            builder.warn(format!(
                "The first row, {shown}, is taken as an edge. If it is a header, set header=true."
            ));
            Ok(None)
        }
    }
}

pub enum Verdict {
    Header,
    Row,
    LikelyRow,
    Unclear,
}

/// Judges two cells that are not among the other names by their form.
pub fn judge<'n>(cells: [&str; 2], names: impl Iterator<Item = &'n str>) -> Verdict {
    let is_numbered = cells[0].strip_suffix('1').is_some_and(|stem| cells[1].strip_suffix('2') == Some(stem))
        || are_placeholders(&cells);
    if !is_numbered && cells.iter().any(|cell| cell.contains(|letter: char| letter.is_ascii_digit())) {
        return Verdict::Row;
    }
    if cells
        .iter()
        .all(|cell| ["_id", " id", "_name", " name"].iter().any(|end| cell.to_lowercase().ends_with(end)))
    {
        return Verdict::Header;
    }
    let form = |name: &str| {
        let has = |test: fn(char) -> bool| name.contains(test);
        [
            has(char::is_numeric),
            has(char::is_uppercase),
            has(char::is_lowercase),
            name.chars().nth(1).is_some(),
        ]
    };
    let (forms, mut alike, mut count) = (cells.map(form), 0, 0);
    for name in names {
        alike += usize::from(if is_numbered {
            are_of_one_series(cells[0], name)
        } else {
            forms.contains(&form(name))
        });
        count += 1;
    }
    match 20 * alike > count {
        false => Verdict::Header,
        true if is_numbered || are_of_one_series(cells[0], cells[1]) => Verdict::LikelyRow,
        true => Verdict::Unclear,
    }
}

/// As `n1` and `n27` are, or two single letters.
fn are_of_one_series(left: &str, right: &str) -> bool {
    let stem = |name: &str| name.trim_end_matches(|last: char| last.is_ascii_digit()).len();
    (left.len() == 1 && right.len() == 1 && !is_digits(right))
        || (stem(left) < left.len()
            && right.starts_with(&left[..stem(left)])
            && is_digits(&right[stem(left)..]))
}

/// Whether a row such as `20 45` or `20 20 45` says how many nodes and edges follow.
fn holds_counts(row: &Row, builder: &Builder) -> bool {
    let number = |cell: &str| cell.parse::<usize>().ok();
    let (Some(nodes), Some(edges)) = (number(row.cell(0)), row.cells.last().and_then(|last| number(last)))
    else {
        return false;
    };
    let is_node = |name: &str| name == row.cell(1) || number(name).is_none_or(|node| node <= nodes);
    edges == builder.edges.ends.len() - 1
        && (row.cells.len() == 2 || row.cell(0) == row.cell(1))
        && builder.names().len() <= nodes.saturating_add(2)
        && builder.names().iter().all(is_node)
}
