//! Tables as NumPy users keep them, where a value's place says which nodes it is about: a row for each
//! numbered node, or a matrix of scores.

use super::layout::{BLAST_WIDTH, Kind, Layout, holds_nodes};
use super::lookup::Lookup;
use crate::formats::delimited::header::Header;
use crate::formats::delimited::sample::{Sample, distinct, is_numeric};
use crate::formats::error::{Result, malformed};
use crate::formats::numbers::{is_missing, is_number, is_whole};

/// Whether the table lacks the columns of nodes that its kind has. An `is_array` has no names in it.
pub fn applies(header: &Header, width: usize, is_array: bool, kind: Kind, graphs: &[Lookup]) -> bool {
    let (names, body) = (header.names.as_deref().unwrap_or_default(), header.body);
    let lists = |column: usize, graph: usize| holds_nodes(body, column, &graphs[graph]);
    let has_fractions =
        |column| body.iter().map(|row| row.cell(column)).any(|cell| is_number(cell) && !is_whole(cell));
    // Whole numbers may be nodes that the graph lacks. Only fractions and repeats show that they are values.
    let holds_values = |column| {
        let repeats = 10 * distinct(body, column) <= 9 * body.len();
        is_numeric(body, column) && (repeats || (has_fractions(column) && !lists(column, 0)))
    };
    match kind {
        _ if body.is_empty() => false,
        Kind::Scores => {
            let first = header.index_columns();
            let is_list = [first + 3, BLAST_WIDTH].contains(&width) && lists(first, 0) && lists(first + 1, 1);
            let has_targets = match names {
                [] => width > 1 && graphs[1].first_number(width).is_some() && is_numeric(body, 0),
                _ => 2 * names.iter().filter(|name| graphs[1].knows(name)).count() > names.len(),
            };
            has_targets && (!is_list || has_fractions(first) || has_fractions(first + 1))
        }
        Kind::Features => {
            let has_nodes_later = width > 2 && lists(1, 0) && !holds_values(1);
            width == 1 || is_array || (header.index_columns() == 0 && holds_values(0) && !has_nodes_later)
        }
        Kind::Seeds | Kind::Pairs | Kind::Labels => width == 1,
    }
}

/// Fills in the layout's columns, and the node of its first row unless the rows are labelled.
pub fn choose(
    layout: &mut Layout,
    sample: &Sample,
    header: &Header,
    kind: Kind,
    graphs: &[Lookup],
) -> Result<()> {
    let (names, width, top) = (header.names.as_deref().unwrap_or_default(), layout.width, &header.body[0]);
    let skip =
        usize::from(kind == Kind::Scores && names.first().is_some_and(|corner| !graphs[1].knows(corner)));
    (layout.nodes, layout.values) = match kind.has_values() {
        true => ((0..skip).collect(), (skip..width).collect()),
        false => (vec![0], Vec::new()),
    };
    if kind == Kind::Scores {
        let first = graphs[1].first_number(width).unwrap_or(0);
        let title =
            |column: usize| names.get(column).map_or((first + column).to_string(), |&name| name.into());
        (layout.is_matrix, layout.titles) = (true, (skip..width).map(title).collect());
    }
    if skip == 1 {
        return Ok(());
    }
    let mut rows = sample.count_rows(top)?;
    // One row too many at the top of a single column is its header.
    let may_be_header = top.cell(0) == "0" || !(is_number(top.cell(0)) || is_missing(top.cell(0)));
    let has_spare_row = rows == graphs[0].node_count() + 1 && graphs[0].first_number(rows - 1).is_some();
    if width == 1 && names.is_empty() && !sample.is_rewritten && may_be_header && has_spare_row {
        (rows, layout.body_start) = (rows - 1, sample.after(top)?);
    }
    layout.first_node = graphs[0].first_number(rows);
    layout.first_node.map(drop).ok_or_else(|| {
        let advice = kind.header_advice();
        malformed(format!(
            "no column holds nodes, and the {rows} rows do not fit nodes that are numbered; {advice}"
        ))
    })
}
