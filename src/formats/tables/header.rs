//! Whether a delimited table has a header. The graphs' names are the evidence.

use super::layout::Kind;
use super::lookup::Lookup;
use crate::formats::columns::{self, find_ends, find_node};
use crate::formats::delimited::frame;
use crate::formats::delimited::rows::Row;
use crate::formats::delimited::sample::{Sample, TELLING_ROWS, is_numeric};
use crate::formats::error::Result;
use crate::formats::numbers::is_number;
use crate::formats::{Fault, ReadError};

/// The header's place among `rows`. A first row whose nodes are unknown is an error, so a header
/// needs more evidence than that.
pub fn find(sample: &Sample, rows: &[Row], kind: Kind, graphs: &[Lookup]) -> Result<Option<usize>> {
    let Some(first) = rows.first() else { return Ok(None) };
    if first.counts_from_zero() {
        return Ok(is_from_pandas(sample, rows, kind, graphs)?.then_some(0));
    }
    let is_export = first.cell(0) == "source" && first.cell(1) == "target" && !is_number(first.cell(2));
    if (graphs.len() == 2 && is_export) || frame::heads_an_index(first) {
        return Ok(Some(0));
    }
    let has_node = |row: &Row| graphs.iter().enumerate().any(|(column, graph)| graph.knows(row.cell(column)));
    let above = rows.iter().take(12).take_while(|row| !has_node(row)).count();
    let is_named = |row: &Row| row.cells.len() > 1 && named_nodes(row, graphs).is_some();
    let fits_next =
        |index: &usize| rows.get(index + 1).is_none_or(|next| next.cells.len() <= rows[*index].width + 1);
    if let Some(index) = (0..above).filter(|&index| is_named(&rows[index])).find(fits_next) {
        return Ok(Some(index));
    }
    let index = rows.iter().take(above).position(|row| row.cells.len() > 1);
    Ok(index.filter(|&index| stands_out(&rows[index], &rows[index + 1..], graphs)))
}

pub fn named_nodes(row: &Row, graphs: &[Lookup]) -> Option<Vec<usize>> {
    match graphs.len() {
        1 => find_node(&row.cells).map(|column| vec![column]),
        _ => find_ends(&row.cells).map(Vec::from),
    }
}

/// Whether a row that names no node is unlike those below it.
fn stands_out(row: &Row, below: &[Row], graphs: &[Lookup]) -> bool {
    let words = row.cells.iter().all(|cell| !is_number(cell));
    let recurs = below.iter().any(|other| other.cell(1) == row.cell(1));
    let over_numbers = (0..row.cells.len().min(64)).any(|column| is_numeric(below, column));
    let over_nodes = below.len() >= TELLING_ROWS && below.iter().all(|other| has_nodes(other, graphs));
    let value_named = [Kind::Labels, Kind::Scores]
        .iter()
        .any(|kind| columns::find(&row.cells, kind.value_names()).is_some());
    row.cell(0).is_empty()
        || columns::are_placeholders(&row.cells)
        || (words && !recurs && (over_numbers || over_nodes || value_named))
}

/// Whether a first row of `0,1` or `0,1,2` is pandas's default header. Taken for a seed or a label,
/// it would bind the node 0 for good.
fn is_from_pandas(sample: &Sample, rows: &[Row], kind: Kind, graphs: &[Lookup]) -> Result<bool> {
    let [first, rest @ ..] = rows else { return Ok(false) };
    if rest.is_empty() {
        return Ok(false);
    }
    let (mut count, mut recurs) = (0, false);
    sample.reader(sample.after(first)?).for_each(|row| {
        let same = [row.cell(0) == "0", row.cell(1) == "1"];
        count += 1;
        recurs |= match kind {
            Kind::Pairs => same[0] || same[1],
            Kind::Scores => same[0] && same[1],
            Kind::Labels | Kind::Features => same[0],
        };
        Ok(())
    })?;
    if recurs || first.cells.len() > 3 || frame::has_column_of_another_kind(first, rest) {
        return Ok(true);
    }
    let lists_nodes_in_order = frame::counts_rows(&rows[..rows.len().min(TELLING_ROWS)], 0);
    let is_row = match has_nodes(first, graphs) {
        // A table that numbers the nodes from 0, for a graph that numbers them from 1, must stay an error.
        false => return Ok(!lists_nodes_in_order || count >= graphs[0].node_count()),
        true => lists_nodes_in_order || (kind != Kind::Scores && count + 1 == graphs[0].node_count()),
    };
    // One graph may number its nodes from 0 and the other from 1.
    let is_shifted =
        |row: &Row| row.cell(0).parse().is_ok_and(|n: u32| row.cell(1).parse() == Ok(u64::from(n) + 1));
    if is_row || !sample.may_be_from_pandas() || (graphs.len() == 2 && rest.iter().all(is_shifted)) {
        return Ok(false);
    }
    let message =
        format!("this row may be data or the header that pandas writes by default; {}", kind.header_advice());
    Err(ReadError::new(Fault::Ambiguous, message).at(sample.text, first.start))
}

fn has_nodes(row: &Row, graphs: &[Lookup]) -> bool {
    graphs.iter().enumerate().all(|(column, graph)| graph.knows(row.cell(column)))
}
