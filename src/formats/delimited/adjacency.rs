//! The edges of an adjacency matrix in rows and cells. Zero or a missing value is no edge.

use std::borrow::Cow;
use std::collections::HashSet;

use super::matrix::{Matrix, is_from_r};
use super::sample::Sample;
use crate::formats::builder::Builder;
use crate::formats::edges::Way;
use crate::formats::error::{Result, malformed, quote};
use crate::graph::NodeId;

/// What spreadsheets, R and pandas call a last row or column of sums.
const TOTALS: [&str; 5] = ["Total", "TOTAL", "Grand Total", "Sum", "All"];

pub fn read(sample: &Sample, matrix: &Matrix, builder: &mut Builder) -> Result<()> {
    let Matrix { skip, body, .. } = *matrix;
    if let Some(label) = [matrix.column_labels.last(), matrix.row_labels.last()]
        .into_iter()
        .flatten()
        .find(|label| skip == 1 && TOTALS.contains(&&***label))
    {
        let message =
            format!("{} looks like a margin of totals; remove it, or rename that node", quote(label));
        return Err(malformed(message).within(sample.text, label));
    }
    let [rows, columns] = nodes(matrix, builder).map_err(|error| error.at(sample.text, body[0].start))?;
    let has_two_modes = rows.iter().collect::<HashSet<_>>().is_disjoint(&columns.iter().collect());
    if has_two_modes && builder.hints.format.is_none() && matrix.row_labels.is_empty() {
        builder.warn(
            "The file is taken as a two-mode matrix. \
            If each row is an edge, set source_column and target_column.",
        );
    }
    if matrix.rows == matrix.columns && !has_two_modes && builder.names().len() > matrix.rows {
        builder.warn("The matrix is square, but some labels of its rows are not those of its columns.");
    }
    (builder.undirected_if_symmetric, builder.is_matrix) = (true, true);
    let way = if has_two_modes { Way::Unstated } else { Way::Directed };
    let values = body.iter().flat_map(|row| &row.cells[skip..]).take(100_000);
    let decimals = sample.decimals(values.map(|cell| &**cell).filter(|cell| cell.len() > 2));
    let mut rows = rows.into_iter();
    sample.reader(body[0].start).for_each(|row| {
        row.check_width(skip + columns.len())?;
        let from = rows.next().ok_or_else(|| malformed("this row lies outside the matrix"))?;
        for (cell, &to) in
            row.cells[skip..].iter().zip(&columns).filter(|(cell, _)| !matches!(&***cell, "" | "0"))
        {
            // The diagonal may hold anything, such as a dash or infinity.
            let weight =
                decimals.parse(cell).or_else(|error| if from == to { Ok(None) } else { Err(error) })?;
            if weight.is_some_and(|weight| weight != 0.0) {
                builder.edge([from, to], weight, way)?;
            }
        }
        Ok(())
    })
}

/// The nodes of the rows, and those of the columns. Labels that only count are no names where the matrix
/// is not square.
fn nodes(matrix: &Matrix, builder: &mut Builder) -> Result<[Vec<NodeId>; 2]> {
    let (row_labels, column_labels, is_square) =
        (&matrix.row_labels[..], matrix.column_labels, matrix.rows == matrix.columns);
    let count_from = |first: usize, labels: &[Cow<str>]| {
        labels.iter().zip(first..).all(|(label, number)| *label == number.to_string())
    };
    let first = (0..2).find(|&first| count_from(first, row_labels) && count_from(first, column_labels));
    if let Some(first) = first {
        let first_column = builder.matrix_nodes(matrix.rows, matrix.columns, first)?;
        return Ok([(0..matrix.rows as NodeId).collect(), (first_column..).take(matrix.columns).collect()]);
    }
    builder.note("Nodes are named by the matrix's labels.");
    let is_renamed = column_labels
        .iter()
        .zip(row_labels)
        .all(|(column, row)| column.to_lowercase() == row.to_lowercase() || is_from_r(column, row));
    let numbered = |prefix, count| {
        (0..count).map(|number| format!("{prefix}:{number}").into()).collect::<Vec<Cow<str>>>()
    };
    let labels = match (row_labels, column_labels) {
        ([], labels) | (labels, []) if is_square => [labels.to_vec(), labels.to_vec()],
        _ if is_square && is_renamed => [row_labels.to_vec(), row_labels.to_vec()],
        ([], labels) => [numbered("row", matrix.rows), labels.to_vec()],
        (labels, []) => [labels.to_vec(), numbered("column", matrix.columns)],
        _ => [row_labels.to_vec(), column_labels.to_vec()],
    };
    if !is_square {
        builder.note(format!(
            "The matrix has {} rows and {} columns; equal labels are one node.",
            matrix.rows, matrix.columns
        ));
    }
    let mut side = |labels: &[Cow<str>], what: &str| {
        let mut seen = HashSet::new();
        let node = |label: &Cow<str>| match builder.node(label)? {
            node if seen.insert(node) => Ok(node),
            _ => Err(malformed(format!("two {what} have the label {}", quote(label)))),
        };
        labels.iter().map(node).collect::<Result<Vec<_>>>()
    };
    Ok([side(&labels[0], "rows")?, side(&labels[1], "columns")?])
}
