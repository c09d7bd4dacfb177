//! Where a delimited table's rows begin, and which columns count. The graphs' names are the evidence.

use std::collections::HashSet;

use super::lookup::Lookup;
use crate::formats::columns::{self, find_ends, find_node};
use crate::formats::delimited::rows::{BLANKS, Row};
use crate::formats::delimited::sample::{SEPARATORS, Sample, is_numeric};
use crate::formats::error::Result;
use crate::formats::numbers::{Decimals, is_number};
use crate::formats::{Fault, ReadError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pairs,
    Scores,
    Labels,
    Features,
}

impl Kind {
    /// What the column or key of the one value is usually called.
    pub fn value_names(self) -> &'static [&'static str] {
        match self {
            Self::Scores => &["score", "bitscore", "similarity", "prior", "weight", "confidence", "value"],
            Self::Labels => &["label", "class", "type", "group", "category"],
            Self::Pairs | Self::Features => &[],
        }
    }
}

/// BLAST's and DIAMOND's tabular output has twelve columns, of which the last is the bit score.
const BLAST_WIDTH: usize = 12;

pub struct Layout {
    pub separator: u8,
    pub body_start: usize,
    pub width: usize,
    pub nodes: Vec<usize>,
    pub values: Vec<usize>,
    /// The header's names for `values`, in lower case. Empty without a header.
    pub value_names: Vec<String>,
    pub decimals: Decimals,
    /// Whether the header is that of a job's matches.
    pub exported: bool,
}

impl Layout {
    pub fn of(text: &str, kind: Kind, graphs: &[Lookup]) -> Result<Self> {
        let sample = best_sample(text, graphs)?;
        let rows = if sample.rows.is_empty() { &sample.marked } else { &sample.rows };
        let (header, body, body_start) = match find_header(rows, graphs) {
            Some(index) => (Some(&rows[index]), &rows[index + 1..], sample.after(&rows[index])?),
            None => {
                let is_title = |row: &&Row| row.cells.len() == 1 && !graphs[0].knows(row.cell(0));
                let titles = rows.iter().take(rows.len().saturating_sub(1)).take_while(is_title).count();
                let start = titles.checked_sub(1).map_or(Ok(0), |last| sample.after(&rows[last]))?;
                let marked = sample.marked.last().filter(|row| {
                    named_nodes(row, graphs).is_some()
                        && row.cell(0).len() > 1
                        && rows.get(titles).is_some_and(|first| first.cells.len() == row.cells.len())
                });
                (marked, &rows[titles..], if text.starts_with("sep=") { start.max(5) } else { start })
            }
        };
        if kind == Kind::Pairs && header.is_none() && sample.separator != BLANKS {
            check_first_pair(body, graphs).map_err(|error| error.at(text, body[0].start))?;
        }
        let first = header.or(body.first());
        let mut titles: Vec<&str> = first.iter().flat_map(|row| &row.cells).map(|cell| &**cell).collect();
        // R leaves out the header's cell above its row names.
        let shift = usize::from(
            header.is_some()
                && !body.is_empty()
                && body.iter().all(|row| row.cells.len() == titles.len() + 1 && sample.separator != b','),
        );
        titles.splice(..0, std::iter::repeat_n("", shift));
        let width = titles.len().max(graphs.len() + usize::from(kind != Kind::Pairs));

        let index = usize::from(titles.first() == Some(&"") && header.is_some());
        let nodes = match header.and_then(|row| named_nodes(row, graphs)) {
            Some(named) => named.iter().map(|column| column + shift).collect(),
            None if graphs.len() == 2 => vec![index, index + 1],
            None if index == 1 && has_nodes_after_index(body, width, &graphs[0])? => vec![1],
            None => vec![0],
        };
        let others: Vec<_> = (index..width).filter(|column| !nodes.contains(column)).collect();
        let values = value_columns(kind, &titles, header.is_some(), others)
            .map_err(|error| error.at(text, first.map_or(0, |row| row.start)))?;
        let cells = body.iter().flat_map(|row| values.iter().take(1000).map(|&column| row.cell(column)));
        let (decimals, exported) = (sample.decimals(cells), titles.starts_with(&["source", "target"]));
        let name = |&column: &usize| header.and(titles.get(column)).map(|name| name.trim().to_lowercase());
        let value_names = values.iter().filter_map(name).collect();
        Ok(Self {
            separator: sample.separator,
            body_start,
            width,
            nodes,
            values,
            value_names,
            decimals,
            exported,
        })
    }
}

/// The usual choice of separator, unless another makes more rows start with a node.
fn best_sample<'a>(text: &'a str, graphs: &[Lookup]) -> Result<Sample<'a>> {
    let known = |sample: &Sample| {
        sample.rows.iter().filter(|row| row.cells.len() > 1 && graphs[0].knows(row.cell(0))).count()
    };
    let usual = Sample::take(text)?;
    let named = usual.rows.iter().any(|row| row.cells.len() > 1 && named_nodes(row, graphs).is_some());
    if known(&usual) > 0 || (named && usual.separator != BLANKS) {
        return Ok(usual);
    }
    let mut others = SEPARATORS.iter().map(|&separator| Sample::under(text, separator));
    Ok(others.find(|sample| known(sample) > 0).unwrap_or(usual))
}

/// pandas and R write row numbers first, under no name, unless the nodes are the index.
fn has_nodes_after_index(body: &[Row], width: usize, graph: &Lookup) -> Result<bool> {
    let all_nodes = |column| body.iter().all(|row| graph.knows(row.cell(column)));
    let counts_from = |first: usize| body.iter().zip(first..).all(|(row, n)| row.cell(0) == n.to_string());
    let distinct = body.iter().map(|row| row.cell(1)).collect::<HashSet<_>>().len() == body.len();
    if width < 3 || body.is_empty() || !distinct || !all_nodes(1) {
        return Ok(false);
    }
    if all_nodes(0) && (counts_from(0) || counts_from(1)) {
        let message = "either of the first two columns may hold the nodes; call one \"node\" in the header";
        return Err(ReadError::new(Fault::Ambiguous, message));
    }
    Ok(!all_nodes(0))
}

/// pandas's default header would pass for the pair of the nodes 0 and 1, and a wrong seed stays for good.
fn check_first_pair(body: &[Row], graphs: &[Lookup]) -> Result<()> {
    let [first, rest @ ..] = body else { return Ok(()) };
    // One graph may number its nodes from 0 and the other from 1.
    let is_shifted =
        |row: &Row| row.cell(0).parse().is_ok_and(|n: u32| row.cell(1).parse() == Ok(u64::from(n) + 1));
    if !first.counts_from_zero()
        || rest.iter().all(is_shifted)
        || !graphs[0].knows("0")
        || !graphs[1].knows("1")
    {
        return Ok(());
    }
    let message = "this row may be a pair or the header that pandas writes by default; \
        give the table a header that calls its columns \"source\" and \"target\"";
    Err(ReadError::new(Fault::Ambiguous, message))
}

fn named_nodes(row: &Row, graphs: &[Lookup]) -> Option<Vec<usize>> {
    match graphs.len() {
        1 => find_node(&row.cells).map(|column| vec![column]),
        _ => find_ends(&row.cells).map(Vec::from),
    }
}

/// A first row whose nodes are unknown is an error, so a header needs more evidence than that.
fn find_header(rows: &[Row], graphs: &[Lookup]) -> Option<usize> {
    let has_node = |row: &Row| graphs.iter().enumerate().any(|(column, graph)| graph.knows(row.cell(column)));
    let is_export = |row: &Row| row.cell(0) == "source" && row.cell(1) == "target" && !is_number(row.cell(2));
    if graphs.len() == 2 && rows.first().is_some_and(is_export) {
        return Some(0);
    }
    // pandas's default header, where it cannot be a row.
    let has_nodes =
        |row: &Row| graphs.iter().enumerate().all(|(column, graph)| graph.knows(row.cell(column)));
    if matches!(rows, [first, second, ..] if first.counts_from_zero() && !has_node(first) && has_nodes(second))
    {
        return Some(0);
    }
    let above = rows.iter().take(12).take_while(|row| !has_node(row)).count();
    let is_named = |row: &Row| row.cells.len() > 1 && named_nodes(row, graphs).is_some();
    let fits_next =
        |index: &usize| rows.get(index + 1).is_none_or(|next| next.cells.len() <= rows[*index].width + 1);
    if let Some(index) = (0..above).filter(|&index| is_named(&rows[index])).find(fits_next) {
        return Some(index);
    }
    let index = rows.iter().take(above).position(|row| row.cells.len() > 1)?;
    let (row, below) = (&rows[index], &rows[index + 1..]);
    let words = row.cells.iter().all(|cell| !is_number(cell));
    let recurs = below.iter().any(|other| other.cell(1) == row.cell(1));
    let over_numbers = (0..row.cells.len().min(64)).any(|column| is_numeric(below, column));
    let value_named = [Kind::Labels, Kind::Scores]
        .iter()
        .any(|kind| columns::find(&row.cells, kind.value_names()).is_some());
    (row.cell(0).is_empty() || (words && !recurs && (over_numbers || value_named))).then_some(index)
}

fn value_columns(kind: Kind, titles: &[&str], named: bool, others: Vec<usize>) -> Result<Vec<usize>> {
    let header = if named { titles } else { &[] };
    let by_name = columns::find(header, kind.value_names()).filter(|column| others.contains(column));
    let problem = match (kind, by_name) {
        (Kind::Pairs, _) => return Ok(Vec::new()),
        (Kind::Features, _) => return Ok(others),
        (_, Some(column)) => return Ok(vec![column]),
        (Kind::Scores, _) if columns::find(header, &["evalue", "distance", "cost"]).is_some() => {
            "a score must be higher for a likelier pair, as a bit score is"
        }
        _ if others.len() == 1 => return Ok(others),
        (Kind::Scores, _) if !named && titles.len() == BLAST_WIDTH => return Ok(vec![BLAST_WIDTH - 1]),
        _ => "cannot tell which column to use",
    };
    let (name, columns) = (kind.value_names()[0], columns::list(titles));
    let message =
        format!("{problem}; give the table a header that calls one column \"{name}\". It has: {columns}");
    Err(ReadError::new(Fault::Ambiguous, message))
}
