//! Which of a table's columns hold its nodes and its values. The graphs' names are the evidence.

use super::by_place;
use super::header::{self, named_nodes};
use super::lookup::Lookup;
use crate::formats::columns;
use crate::formats::delimited::header::{Header, counts_rows, may_number_rows};
use crate::formats::delimited::rows::{BLANKS, Row};
use crate::formats::delimited::sample::{SEPARATORS, Sample, TELLING_ROWS, distinct};
use crate::formats::error::Result;
use crate::formats::numbers::Decimals;
use crate::formats::sheet::Sheet;
use crate::formats::{Fault, ReadError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Seeds,
    Pairs,
    Scores,
    Labels,
    Features,
}

impl Kind {
    /// What the column of the one value is usually called.
    pub fn value_names(self) -> &'static str {
        match self {
            Self::Scores => "score bitscore similarity prior weight confidence value",
            Self::Labels => "label class type group category",
            Self::Seeds | Self::Pairs | Self::Features => "-",
        }
    }

    pub fn has_values(self) -> bool {
        !matches!(self, Self::Seeds | Self::Pairs)
    }

    pub fn header_advice(self) -> &'static str {
        match self {
            Self::Labels | Self::Features => "give the table a header that calls the nodes' column \"node\"",
            _ => "give the table a header that calls the nodes' columns \"source\" and \"target\"",
        }
    }
}

/// BLAST's and DIAMOND's tabular output has twelve columns, of which the last is the bit score.
pub const BLAST_WIDTH: usize = 12;
/// What Cytoscape and Gephi keep in every table of nodes, beside the user's own columns.
const BOOKKEEPING: [&str; 4] = ["SUID", "selected", "shared name", "timeset"];

#[derive(Default)]
pub struct Layout {
    pub separator: u8,
    pub body_start: usize,
    pub width: usize,
    /// If no column holds the first graph's nodes: the number of the node that the first row stands for.
    pub first_node: Option<usize>,
    /// The columns of the other nodes.
    pub nodes: Vec<usize>,
    pub values: Vec<usize>,
    /// The names of `values`, which are empty without a header. In a matrix of scores, they name the targets.
    pub titles: Vec<String>,
    pub is_matrix: bool,
    pub decimals: Decimals,
    /// Whether the header is that of a job's matches.
    pub exported: bool,
}

impl Layout {
    pub fn of(sheet: &Sheet, kind: Kind, graphs: &[Lookup], warnings: &mut Vec<String>) -> Result<Self> {
        let sample = best_sample(sheet, graphs)?;
        let header = header::find(&sample, sheet.header, kind, graphs, warnings)?;
        let (names, body) = (header.names.as_deref().unwrap_or_default(), header.body);
        let longest = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let width =
            if names.is_empty() { longest.min(body.first().map_or(0, |row| row.width)) } else { names.len() };
        let mut layout = Self {
            separator: sample.separator,
            body_start: header.body_start,
            width,
            exported: !sample.is_rewritten && names.starts_with(&["source", "target"]),
            ..Self::default()
        };
        let (named, is_array) = (named_nodes(names, graphs), sheet.origin == Some("npy"));
        let chosen = match named.is_none() && by_place::applies(&header, width, is_array, kind, graphs) {
            true => by_place::choose(&mut layout, &sample, &header, kind, graphs),
            false => layout.choose(&header, named, sheet.header == Some(false), kind, graphs),
        };
        let start = sample.rows.get(header.titles).map_or(0, |row| row.start);
        chosen.map_err(|error| error.at(sample.text, start))?;
        if let Some(first) = layout.first_node.filter(|&first| !is_array || first == 1) {
            warnings
                .push(format!("No column holds nodes, so the rows are taken as the nodes from {first} on."));
        }
        if !layout.is_matrix {
            let title = |&column: &usize| names.get(column).copied().unwrap_or_default().into();
            layout.titles = layout.values.iter().map(title).collect();
        }
        let cells =
            body.iter().flat_map(|row| layout.values.iter().take(1000).map(|&column| row.cell(column)));
        Ok(Self { decimals: sample.decimals(cells), ..layout })
    }

    fn choose(
        &mut self,
        header: &Header,
        named: Option<Vec<usize>>,
        has_no_index: bool,
        kind: Kind,
        graphs: &[Lookup],
    ) -> Result<()> {
        let names = header.names.as_deref().unwrap_or_default();
        self.width = self.width.max(graphs.len() + usize::from(kind.has_values()));
        // Gephi's `Label` is a node's name, which a graph from its files goes by.
        let is_gephi = graphs.len() == 1
            && names.starts_with(&["Id", "Label"])
            && names[2..].iter().any(|name| !BOOKKEEPING.contains(name));
        let start;
        (self.nodes, start) = match named {
            _ if is_gephi => (vec![usize::from(holds_nodes(header.body, 1, &graphs[0]))], 2),
            // Of `id` and `name`, the graph may go by either.
            Some(named) if graphs.len() == 1 && !holds_nodes(header.body, named[0], &graphs[0]) => {
                let other = (0..names.len().min(64)).find(|&column| {
                    holds_nodes(header.body, column, &graphs[0])
                        && distinct(header.body, column) == header.body.len()
                });
                (other.map_or(named, |column| vec![column]), header.index_columns())
            }
            Some(named) => (named, header.index_columns()),
            None => {
                let start =
                    if has_no_index { 0 } else { first_node_column(kind, header, self.width, graphs)? };
                ((start..start + graphs.len()).collect(), start)
            }
        };
        // Elsewhere, a column called `selected` is the user's own.
        let is_from_tool =
            is_gephi || names.iter().any(|name| ["SUID", "shared name", "timeset"].contains(name));
        let is_own =
            |column: usize| is_from_tool && names.get(column).is_some_and(|name| BOOKKEEPING.contains(name));
        let is_value = |column: &usize| !self.nodes.contains(column) && !is_own(*column);
        self.values =
            value_columns(kind, header, self.width, (start..self.width).filter(is_value).collect())?;
        Ok(())
    }
}

/// The usual choice of separator, unless another makes more rows start with a node.
fn best_sample<'a>(sheet: &'a Sheet, graphs: &[Lookup]) -> Result<Sample<'a>> {
    let has_known =
        |sample: &Sample| sample.rows.iter().any(|row| row.cells.len() > 1 && graphs[0].knows(row.cell(0)));
    let usual = Sample::take(sheet)?;
    let is_named = |row: &Row| row.cells.len() > 1 && named_nodes(&row.texts(), graphs).is_some();
    if usual.is_rewritten
        || has_known(&usual)
        || (usual.separator != BLANKS && usual.rows.iter().any(is_named))
    {
        return Ok(usual);
    }
    let mut others = SEPARATORS.iter().map(|&separator| Sample::under(&sheet.text, separator));
    Ok(others.find(has_known).unwrap_or(usual))
}

/// Where the header does not say: after pandas's and R's row numbers, unless the nodes are the index.
fn first_node_column(kind: Kind, header: &Header, width: usize, graphs: &[Lookup]) -> Result<usize> {
    let (body, is_named) = (header.body, header.names.is_some());
    let spare = width - graphs.len() - usize::from(kind.has_values());
    let fits = |start: usize| {
        let fits = |(graph, column)| {
            holds_nodes(body, column, graph)
                && (kind == Kind::Scores || 10 * distinct(body, column) > 9 * body.len())
        };
        graphs.iter().zip(start..).all(fits)
    };
    let index = header.index_columns().min(spare);
    let counts = body.len() > 2 && counts_rows(body, 0);
    let is_unnamed_index = index == 0
        && spare > 0
        && (counts || (!is_named && body.len() >= TELLING_ROWS && may_number_rows(body, 0)));
    let Some(start) = (1..=index.max(is_unnamed_index.into())).rev().find(|&start| fits(start)) else {
        // The error is then about the column that was meant for nodes.
        return Ok(if fits(0) { 0 } else { index });
    };
    // A column of nodes could be a feature, or an ignored one beside pairs, but hardly a label or a score.
    let has_other_reading = match kind {
        Kind::Features => body.iter().any(|row| row.cell(start) != row.cell(start - 1)),
        Kind::Seeds | Kind::Pairs => is_unnamed_index,
        Kind::Labels | Kind::Scores => is_unnamed_index && (spare > 1 || is_named),
    };
    if has_other_reading && fits(start - 1) {
        let message = format!("the first column may hold nodes or row numbers; {}", kind.header_advice());
        return Err(ReadError::new(Fault::Ambiguous, message));
    }
    Ok(start)
}

/// Most rows decide, so that one mistyped name is an error and does not change the columns.
pub fn holds_nodes(body: &[Row], column: usize, graph: &Lookup) -> bool {
    2 * body.iter().filter(|row| graph.knows(row.cell(column))).count() > body.len()
}

fn value_columns(kind: Kind, header: &Header, width: usize, others: Vec<usize>) -> Result<Vec<usize>> {
    let (named, first) = (header.names.is_some(), header.body.first());
    let titles = header.names.clone().or_else(|| first.map(Row::texts)).unwrap_or_default();
    let header = if named { &titles[..] } else { &[] };
    let names: Vec<_> = others.iter().map_while(|&column| header.get(column)).collect();
    let by_name = columns::find(&names, kind.value_names()).map(|place| others[place]);
    let problem = match (kind, by_name) {
        (Kind::Seeds | Kind::Pairs, _) => return Ok(Vec::new()),
        (Kind::Features, _) => return Ok(others),
        (_, Some(column)) => return Ok(vec![column]),
        (Kind::Scores, _) if columns::find(header, "evalue distance cost").is_some() => {
            "a score must be higher for a likelier pair, as a bit score is"
        }
        _ if others.len() == 1 => return Ok(others),
        (Kind::Scores, _) if !named && width == BLAST_WIDTH => return Ok(vec![BLAST_WIDTH - 1]),
        _ => "cannot tell which column to use",
    };
    let (name, columns) = (kind.value_names().split(' ').next().unwrap_or_default(), columns::list(&titles));
    let message =
        format!("{problem}; give the table a header that calls one column \"{name}\". It has: {columns}");
    Err(ReadError::new(Fault::Ambiguous, message))
}
