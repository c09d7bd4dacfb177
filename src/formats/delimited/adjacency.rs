//! Adjacency matrices as text, with or without labels. Zero or an empty cell is no edge.

use std::borrow::Cow;
use std::collections::HashSet;

use super::rows::Row;
use super::sample::{Sample, TELLING_ROWS};
use crate::formats::builder::{Builder, Way};
use crate::formats::columns::find_ends;
use crate::formats::error::{Result, malformed, quote};
use crate::formats::numbers::{is_digits, is_number};
use crate::graph::NodeId;

/// What spreadsheets, R and pandas call a last row or column of sums.
const TOTALS: [&str; 5] = ["Total", "TOTAL", "Grand Total", "Sum", "All"];

#[derive(Clone, Copy, PartialEq)]
enum Labels {
    None,
    Columns,
    /// `corner` is false where the header lacks a cell above the row labels, as R writes it.
    Both {
        corner: bool,
    },
}

pub fn recognise(sample: &Sample) -> bool {
    let [first, rest @ ..] = below_titles(sample) else { return false };
    let labels = labels(first, rest);
    let values = |row: &Row| {
        let cells = row.cells.iter().skip(usize::from(matches!(labels, Labels::Both { .. })));
        cells.take(1000).all(|cell| cell.is_empty() || is_number(cell))
    };
    if rest.is_empty()
        || first.cells.len() < 2
        || 4 * rest.iter().filter(|row| values(row)).count() < 3 * rest.len()
    {
        return false;
    }
    let (width, rows) = (first.cells.len(), rest.len() + usize::from(labels == Labels::None));
    let square = if sample.complete { rows == width } else { rows <= width };
    let zero_diagonal =
        |rows: &[Row]| rows.iter().enumerate().all(|(index, row)| row.cell(index).parse() == Ok(0.0));
    match labels {
        Labels::Both { .. } => {
            let names = column_labels(first, labels);
            let is_square = rest.len() == names.len() || (!sample.complete && rest.len() < names.len());
            let is_own = |(row, column): (&Row, &Cow<str>)| is_from_r(column, row.cell(0));
            if is_square && rest.len() > 3 && rest.iter().zip(names).all(is_own) {
                return true;
            }
            let columns: HashSet<&str> = first.cells.iter().map(|cell| &**cell).collect();
            let shared = rest.iter().filter(|row| columns.contains(row.cell(0))).count();
            shared > 1
                && 4 * shared >= 3 * rest.len()
                && find_ends(&first.cells).is_none_or(|_| shared == rest.len())
        }
        Labels::Columns => square && width > 2 && zero_diagonal(rest),
        // Three columns are `u v weight`, and four may be KONECT's, unless they start with no self loops.
        Labels::None if width <= 4 => square && width > 2 && zero_diagonal(below_titles(sample)),
        Labels::None => square,
    }
}

pub fn read(sample: &Sample, builder: &mut Builder) -> Result<()> {
    let [first, rest @ ..] = below_titles(sample) else { return Err(malformed("the matrix has no rows")) };
    let labels = match (builder.hints.header, labels(first, rest)) {
        (Some(false), _) => Labels::None,
        (Some(true), Labels::None) => Labels::Columns,
        (_, labels) => labels,
    };
    builder.note(sample.describe());
    builder.undirected_if_symmetric = true;
    let start = if labels == Labels::None { first.start } else { sample.after(first)? };
    let mut names = column_labels(first, labels).to_vec();
    let is_renamed =
        |(row, column): (&Row, &Cow<str>)| column != row.cell(0) && is_from_r(column, row.cell(0));
    if matches!(labels, Labels::Both { .. }) && rest.iter().zip(&names).any(is_renamed) {
        restore_labels(&mut names, sample, start).map_err(|error| error.at(sample.text, first.start))?;
    }
    let columns =
        column_nodes(&names, labels, builder).map_err(|error| error.at(sample.text, first.start))?;
    let skip = usize::from(matches!(labels, Labels::Both { .. }));
    let values = rest.iter().flat_map(|row| &row.cells[skip..]).take(100_000);
    let decimals = sample.decimals(values.map(|cell| &**cell).filter(|cell| cell.len() > 2));

    let (mut seen, mut last_row) = (HashSet::new(), None);
    sample.reader(start).for_each(|row| {
        row.check_width(skip + columns.len())?;
        let from = match (skip, columns.get(seen.len())) {
            (0, Some(&node)) => node,
            (0, None) => return Err(malformed("the matrix has more rows than columns, and no row labels")),
            _ => builder.node(row.cell(0))?,
        };
        last_row = Some((from, row.start));
        if !seen.insert(from) {
            return Err(malformed(format!("two rows have the label {}", quote(row.cell(0)))));
        }
        for (cell, &to) in
            row.cells[skip..].iter().zip(&columns).filter(|(cell, _)| !matches!(&***cell, "" | "0"))
        {
            let weight = decimals.parse(cell)?;
            if weight != 0.0 {
                builder.edge([from, to], Some(weight), Way::Directed)?;
            }
        }
        Ok(())
    })?;
    let names = builder.nodes.names();
    let total = |&(node, _): &(NodeId, usize)| TOTALS.contains(&names.get(node));
    let mut last_labels = [columns.last().map(|&node| (node, first.start)), last_row].into_iter().flatten();
    if let Some((node, offset)) = last_labels.find(|last| skip == 1 && total(last)) {
        let message = format!(
            "{} looks like a margin of totals; remove it, or rename that node",
            quote(names.get(node))
        );
        return Err(malformed(message).at(sample.text, offset));
    }
    let (rows, width) = (seen.len(), columns.len());
    if rows < width && skip == 0 {
        return Err(
            malformed(format!("the matrix ends after {rows} of its {width} rows")).at_end(sample.text)
        );
    }
    if rows != width {
        builder.note(format!("The matrix has {rows} rows and {width} columns; equal labels are one node."));
    }
    Ok(())
}

fn column_labels<'r, 'a>(first: &'r Row<'a>, labels: Labels) -> &'r [Cow<'a, str>] {
    &first.cells[usize::from(labels == Labels::Both { corner: true })..]
}

/// Whether a column's label is the row's, as R makes it a variable's name: `V7` or `X7` for `7`, and
/// `Ann.Lee` for `Ann Lee`.
fn is_from_r(column: &str, row: &str) -> bool {
    let dotted =
        || row.chars().map(|letter| if letter.is_alphanumeric() || letter == '_' { letter } else { '.' });
    let prefixed = column.strip_prefix(['V', 'X']).filter(|_| !row.starts_with(char::is_alphabetic));
    [Some(column), prefixed].into_iter().flatten().any(|name| name.chars().eq(dotted()))
}

/// Gives the columns that R has renamed the labels of their rows, which begin at `start`.
fn restore_labels<'a>(columns: &mut [Cow<'a, str>], sample: &Sample<'a>, start: usize) -> Result<()> {
    let mut rows = 0;
    sample.reader(start).for_each(|row| {
        if let Some(column) = columns.get_mut(rows).filter(|column| is_from_r(column, row.cell(0))) {
            column.clone_from(&row.cells[0]);
        }
        rows += 1;
        Ok(())
    })?;
    if rows == columns.len() {
        return Ok(());
    }
    Err(malformed(
        "the columns have R's names for the rows, but the matrix is not square; give them their nodes' names",
    ))
}

fn column_nodes(names: &[Cow<str>], labels: Labels, builder: &mut Builder) -> Result<Vec<NodeId>> {
    if labels == Labels::None {
        builder.matrix_nodes(names.len(), names.len(), 0)?;
        return Ok((0..names.len() as NodeId).collect());
    }
    builder.note("Nodes are named by the matrix's labels.");
    let node = |(name, place): (&Cow<str>, NodeId)| match builder.node(name)? {
        node if node == place => Ok(node),
        _ => Err(malformed(format!("two columns have the label {}", quote(name)))),
    };
    names.iter().zip(0..).map(node).collect()
}

fn labels(first: &Row, rest: &[Row]) -> Labels {
    let Some(second) = rest.first() else { return Labels::None };
    if second.width == first.width + 1 {
        return Labels::Both { corner: false };
    }
    let heads_a_column = |row: &Row| first.cells.iter().skip(1).any(|cell| cell == row.cell(0));
    let repeats = |row: &Row| row.cells.iter().collect::<HashSet<_>>().len() < row.cells.len();
    match first.cell(0) {
        // pandas numbers the columns of a frame that has no labels.
        _ if first.cells.len() > 3 && first.counts_from_zero() && rest.len() + 1 != first.cells.len() => {
            Labels::Columns
        }
        // Numbered nodes in any order, which unlike a row of the matrix have no repeats.
        _ if first.cells.len() >= TELLING_ROWS
            && first.cells.iter().all(|cell| is_digits(cell))
            && !repeats(first)
            && repeats(second)
            && rest.len() + 1 != first.cells.len() =>
        {
            Labels::Columns
        }
        corner if is_number(corner) => Labels::None,
        "" => Labels::Both { corner: true },
        _ if !is_number(second.cell(0)) || heads_a_column(second) => Labels::Both { corner: true },
        _ => Labels::Columns,
    }
}

fn below_titles<'s, 'a>(sample: &'s Sample<'a>) -> &'s [Row<'a>] {
    let width = sample.rows.last().map_or(0, |row| row.width);
    let is_title =
        |row: &&Row| !is_number(row.cell(0)) && (row.cells.len() == 1 || row.cells.len() + 1 < width / 2);
    &sample.rows[sample.rows.iter().take_while(is_title).count()..]
}
