//! Where a delimited table's rows begin, and which columns count. The graphs' names are the evidence.

use super::header::{self, named_nodes};
use super::lookup::Lookup;
use crate::formats::columns;
use crate::formats::delimited::frame;
use crate::formats::delimited::rows::{BLANKS, Row};
use crate::formats::delimited::sample::{SEPARATORS, Sample, TELLING_ROWS};
use crate::formats::error::Result;
use crate::formats::numbers::Decimals;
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

    pub fn header_advice(self) -> &'static str {
        match self {
            Self::Pairs | Self::Scores => {
                "give the table a header that calls the nodes' columns \"source\" and \"target\""
            }
            Self::Labels | Self::Features => "give the table a header that calls the nodes' column \"node\"",
        }
    }
}

/// BLAST's and DIAMOND's tabular output has twelve columns, of which the last is the bit score.
const BLAST_WIDTH: usize = 12;
/// What Cytoscape and Gephi keep in every table of nodes, beside the user's own columns.
const BOOKKEEPING: [&str; 4] = ["SUID", "selected", "shared name", "timeset"];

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
        let (header, body, body_start) = match header::find(&sample, rows, kind, graphs)? {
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
        let first = header.or(body.first());
        let mut titles: Vec<&str> = first.iter().flat_map(|row| &row.cells).map(|cell| &**cell).collect();
        // R leaves out the header's cell above its row names. Decimal commas also add a cell.
        let is_wider = |row: &Row| row.cells.len() == titles.len() + 1 && sample.separator != b',';
        let shift = usize::from(header.is_some_and(|header| {
            frame::lacks_corner(text, header, body) || (!body.is_empty() && body.iter().all(is_wider))
        }));
        titles.splice(..0, std::iter::repeat_n("", shift));
        let width = titles.len().max(graphs.len() + usize::from(kind != Kind::Pairs));

        let names = if header.is_some() { &titles[..] } else { &[] };
        let at_first_row = |error: ReadError| error.at(text, first.map_or(0, |row| row.start));
        // Gephi's `Label` is a node's name, which a graph from its files goes by.
        let is_gephi = graphs.len() == 1
            && names.starts_with(&["Id", "Label"])
            && names[2..].iter().any(|name| !BOOKKEEPING.contains(name));
        let (nodes, start) = match header.and_then(|row| named_nodes(row, graphs)) {
            _ if is_gephi => (vec![usize::from(holds_nodes(body, 1, &graphs[0]))], 2),
            Some(named) => {
                (named.iter().map(|column| column + shift).collect(), frame::index_columns(names, body))
            }
            None => {
                let start = first_node_column(kind, names, body, width, graphs).map_err(at_first_row)?;
                ((start..start + graphs.len()).collect::<Vec<_>>(), start)
            }
        };
        let is_value = |column: &usize| {
            !nodes.contains(column) && names.get(*column).is_none_or(|name| !BOOKKEEPING.contains(name))
        };
        let others = (start..width).filter(is_value).collect();
        let values = value_columns(kind, &titles, header.is_some(), others).map_err(at_first_row)?;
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

/// Where the header does not say: after pandas's and R's row numbers, unless the nodes are the index.
fn first_node_column(
    kind: Kind,
    header: &[&str],
    body: &[Row],
    width: usize,
    graphs: &[Lookup],
) -> Result<usize> {
    let spare = width - graphs.len() - usize::from(kind != Kind::Pairs);
    let fits = |start: usize| {
        let fits = |(graph, column)| {
            holds_nodes(body, column, graph)
                && (kind == Kind::Scores || 10 * frame::distinct(body, column) > 9 * body.len())
        };
        graphs.iter().zip(start..).all(fits)
    };
    let index = frame::index_columns(header, body).min(spare);
    let counts = body.len() > 2 && frame::counts_rows(body, 0);
    let is_unnamed_index = index == 0
        && spare > 0
        && (counts || (header.is_empty() && body.len() >= TELLING_ROWS && frame::may_number_rows(body, 0)));
    let Some(start) = (1..=index.max(is_unnamed_index.into())).rev().find(|&start| fits(start)) else {
        // The error is then about the column that was meant for nodes.
        return Ok(if fits(0) { 0 } else { index });
    };
    // A column of nodes could be a feature, or an ignored one beside pairs, but hardly a label or a score.
    let has_other_reading = match kind {
        Kind::Features => body.iter().any(|row| row.cell(start) != row.cell(start - 1)),
        Kind::Pairs => is_unnamed_index,
        Kind::Labels | Kind::Scores => is_unnamed_index && (spare > 1 || !header.is_empty()),
    };
    if has_other_reading && fits(start - 1) {
        let message = format!("the first column may hold nodes or row numbers; {}", kind.header_advice());
        return Err(ReadError::new(Fault::Ambiguous, message));
    }
    Ok(start)
}

/// Most rows decide, so that one mistyped name is an error and does not change the columns.
fn holds_nodes(body: &[Row], column: usize, graph: &Lookup) -> bool {
    2 * body.iter().filter(|row| graph.knows(row.cell(column))).count() > body.len()
}

fn value_columns(kind: Kind, titles: &[&str], named: bool, others: Vec<usize>) -> Result<Vec<usize>> {
    let header = if named { titles } else { &[] };
    let names: Vec<_> = others.iter().map_while(|&column| header.get(column)).collect();
    let by_name = columns::find(&names, kind.value_names()).map(|place| others[place]);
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
