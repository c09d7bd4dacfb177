//! Adjacency matrices as text, with or without labels. Zero or an empty cell is no edge.

use std::collections::HashSet;

use super::rows::Row;
use super::sample::Sample;
use crate::formats::builder::{Builder, Way};
use crate::formats::columns::find_ends;
use crate::formats::error::{Result, malformed, quote};
use crate::formats::numbers::is_number;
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
    let columns = column_nodes(first, labels, builder).map_err(|error| error.at(sample.text, first.start))?;
    let skip = usize::from(matches!(labels, Labels::Both { .. }));
    let values = rest.iter().flat_map(|row| &row.cells[skip..]).take(100_000);
    let decimals = sample.decimals(values.map(|cell| &**cell).filter(|cell| cell.len() > 2));

    let (mut seen, mut last_row) = (HashSet::new(), None);
    let start = if labels == Labels::None { first.start } else { sample.after(first)? };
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

fn column_nodes(first: &Row, labels: Labels, builder: &mut Builder) -> Result<Vec<NodeId>> {
    if labels == Labels::None {
        builder.matrix_nodes(first.cells.len(), first.cells.len(), 0)?;
        return Ok((0..first.cells.len() as NodeId).collect());
    }
    builder.note("Nodes are named by the matrix's labels.");
    let names = &first.cells[usize::from(labels == Labels::Both { corner: true })..];
    let node = |(name, place): (&std::borrow::Cow<str>, NodeId)| match builder.node(name)? {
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
    match first.cell(0) {
        // pandas numbers the columns of a frame that has no labels.
        _ if first.cells.len() > 3 && first.counts_from_zero() && rest.len() + 1 != first.cells.len() => {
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
