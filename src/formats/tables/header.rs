//! Whether a table has a header. Beyond the rules for edge lists, the graphs' names are the evidence.

use super::layout::Kind;
use super::lookup::Lookup;
use crate::formats::columns::{self, find_ends, find_node};
use crate::formats::delimited::first_row::{Verdict, judge_by_form};
use crate::formats::delimited::header::Header;
use crate::formats::delimited::rows::BLANKS;
use crate::formats::delimited::sample::{Sample, is_numeric};
use crate::formats::error::{Result, quote};
use crate::formats::numbers::is_number;
use crate::formats::{Fault, ReadError};

pub fn find<'s, 'a>(
    sample: &'s Sample<'a>,
    has_header: Option<bool>,
    kind: Kind,
    graphs: &[Lookup],
    warnings: &mut Vec<String>,
) -> Result<Header<'s, 'a>> {
    let has_nodes = |cells: &[&str]| graphs.iter().zip(cells).all(|(graph, cell)| graph.knows(cell));
    let is_export = |names: &[&str]| {
        names.starts_with(&["source", "target"]) && names.get(2).is_some_and(|name| !is_number(name))
    };
    let is_named =
        |names: &[&str]| named_nodes(names, graphs).is_some() && (!has_nodes(names) || is_export(names));
    let header = Header::find(sample, has_header, is_named)?;
    let Some(row) = sample.rows.get(header.titles).filter(|_| has_header.is_none()) else {
        return Ok(header);
    };
    let (cells, below) = (row.texts(), &sample.rows[header.titles + 1..]);
    if let Some(names) = &header.names {
        // Words above numbers are a row if they start with a node, unless the columns are the nodes of a matrix.
        let heads_values = (graphs.len()..cells.len().min(64)).any(|column| is_numeric(below, column));
        let is_header = is_named(names) || is_number(cells[0]) || (heads_values && kind != Kind::Labels);
        let is_row = has_nodes(&cells) && !is_header;
        return if is_row { Header::none(sample, header.titles) } else { Ok(header) };
    }
    let is_node = |column: usize| graphs[column.min(graphs.len() - 1)].knows(row.cell(column));
    let heads_matrix = kind == Kind::Scores
        && cells.len() > 3
        && !is_number(cells[0])
        && (1..cells.len().min(8)).all(is_node);
    let is_header = if row.counts_from(0) {
        is_from_pandas(sample, &header, kind, graphs, has_nodes(&cells), warnings)?
    } else if cells.len() < 2 || below.is_empty() || is_node(0) {
        false
    } else if heads_matrix || cells[0].is_empty() || columns::find(&cells, kind.value_names()).is_some() {
        true
    } else if cells.iter().any(|cell| is_number(cell)) {
        graphs.len() == 1 && !is_number(cells[0]) && row.counts_from(1)
    } else if (graphs.len() == 2 && is_node(1)) || below.iter().any(|other| other.cell(1) == cells[1]) {
        false
    } else {
        let names = below.iter().flat_map(|row| [row.cell(0), row.cell(graphs.len() - 1)]);
        let is_header = graphs.len() == 1
            || matches!(judge_by_form([cells[0], cells[1]], names), Verdict::Header | Verdict::Unclear(_));
        let shown = quote(&cells[..2].join(","));
        warnings.extend(
            is_header.then(|| format!("The first row, {shown}, names no node, so it is taken as a header.")),
        );
        is_header
    };
    if is_header { Header::at(sample, header.titles) } else { Ok(header) }
}

pub fn named_nodes(names: &[&str], graphs: &[Lookup]) -> Option<Vec<usize>> {
    match graphs.len() {
        1 => find_node(names).map(|column| vec![column]),
        _ => find_ends(names).map(Vec::from),
    }
}

/// A first row of `0,1` or `0,1,2` is a row if it can be one. Seeds are never revised, so there it must be sure.
fn is_from_pandas(
    sample: &Sample,
    header: &Header,
    kind: Kind,
    graphs: &[Lookup],
    has_nodes: bool,
    warnings: &mut Vec<String>,
) -> Result<bool> {
    let first = &header.body[0];
    let (mut others, mut recurs) = (0, false);
    sample.reader(sample.after(first)?).for_each(|row| {
        let same = [row.cell(0) == "0", row.cell(1) == "1"];
        others += 1;
        recurs |= match kind {
            Kind::Seeds | Kind::Pairs => same[0] || same[1],
            Kind::Scores => same[0] && same[1],
            Kind::Labels | Kind::Features => same[0],
        };
        Ok(())
    })?;
    let lists_all = kind != Kind::Scores && others + 1 == graphs[0].node_count();
    if others == 0 || recurs || !has_nodes || lists_all || !sample.marked.is_empty() {
        return Ok(recurs || (!has_nodes && !lists_all && others > 0));
    }
    if kind == Kind::Seeds && sample.separator != BLANKS {
        let message = format!(
            "this row may be a seed or the header that pandas writes by default; {}",
            kind.header_advice()
        );
        return Err(ReadError::new(Fault::Ambiguous, message).at(sample.text, first.start));
    }
    warnings.push(format!(
        "The first row is taken as data. If it is the header that pandas writes by default, {}.",
        kind.header_advice()
    ));
    Ok(false)
}
