//! All that is decided about an edge list before its edges are read.

use super::edge_columns::{EdgeColumns, title};
use super::header::Header;
use super::rows::{BLANKS, Row};
use super::sample::{Sample, distinct, is_marked_name, is_numeric};
use crate::formats::Hints;
use crate::formats::builder::Builder;
use crate::formats::columns::{are_placeholders, find_ends, has_role_name};
use crate::formats::error::{Result, ambiguous, malformed, quote};
use crate::formats::input::{after_keyword, lines};
use crate::formats::numbers::{Decimals, is_number};

#[derive(Clone)]
pub struct Layout {
    pub separator: u8,
    pub body_start: usize,
    pub width: usize,
    /// A header of words, which comes again where files were joined. Empty if there is none.
    pub header: Vec<String>,
    pub columns: EdgeColumns,
    pub decimals: Decimals,
    /// Whether the third column holds networkx's dictionaries.
    pub has_dictionaries: bool,
    pub preamble: Preamble,
    /// Whether names such as `#rust` occur, so that a line may start with one.
    pub marked_names: bool,
    /// From this offset on, a line such as `#rust,ann` is an edge even so.
    pub marked_rows_from: usize,
}

impl Layout {
    pub fn of(sample: &Sample, header: &Header, hints: &Hints) -> Result<Self> {
        let (preamble, body, named) = (Preamble::of(sample.text), header.body, header.names.is_some());
        let mut titles = match &header.names {
            Some(names) => names.clone(),
            None => usual_row(sample, body)?.texts(),
        };
        let (width, start) = (titles.len(), body.first().map_or(0, |row| row.start));
        if width < 2 {
            let message = "an edge needs two cells, separated by a comma, a semicolon, a tab or spaces";
            return Err(malformed(message).at(sample.text, start));
        }
        let is_cut = |row: &Row| row.cell(0).starts_with(['(', '[']) && !row.cell(0).contains([')', ']']);
        if !body.is_empty() && body.iter().all(is_cut) {
            let message = "the separator cuts through brackets, as in (0, 1); put such names in quotes, \
                or remove the brackets if they enclose an edge";
            return Err(malformed(message).at(sample.text, start));
        }

        let has_dictionaries = width == 3 && body.iter().any(|row| row.cell(2).starts_with('{'));
        let mut hints = hints.clone();
        if has_dictionaries {
            (hints.weight_column, hints.type_column) = (None, None);
            titles.truncate(2);
        } else if preamble.konect && !named && hints.columns() == [None; 4] {
            // KONECT's third column is a weight, and its fourth a time.
            (hints.source_column, hints.target_column) = (Some("1".into()), Some("2".into()));
            titles.truncate(3);
        }
        let columns =
            EdgeColumns::choose(header, &titles, &hints).map_err(|error| error.at(sample.text, start))?;
        let weights = body.iter().filter_map(|row| columns.weight.map(|column| row.cell(column)));
        let words = header.names.iter().filter(|names| !is_number(names[columns.ends[0]])).flatten();
        let is_marked_pair = |row: &Row| !named && is_marked_name(row.cell(0)) && is_marked_name(row.cell(1));
        let is_marked =
            |row: &Row| is_marked_name(row.cell(1)) || sample.text[row.start..].starts_with(['#', '%']);
        Ok(Self {
            separator: sample.separator,
            body_start: header.body_start,
            width,
            header: words.map(|&name| name.into()).collect(),
            decimals: sample.decimals(weights),
            has_dictionaries,
            preamble,
            marked_names: body.iter().any(is_marked) || sample.marked.last().is_some_and(is_marked_pair),
            marked_rows_from: match named {
                _ if sample.separator == BLANKS || is_numeric(body, columns.ends[0]) => usize::MAX,
                true => 0,
                false => first_marked_row(sample, body),
            },
            columns,
        })
    }

    pub fn describe(&self, header: &Header, builder: &mut Builder) {
        let (names, columns) = (header.names.as_deref().unwrap_or_default(), &self.columns);
        if header.titles > 0 {
            builder.note(format!("Rows skipped above the table as its title: {}.", header.titles));
        }
        builder.note(if names.is_empty() { "The table has no header." } else { "The table has a header." });
        let name = |column: usize| names.get(column).map_or((column + 1).to_string(), |name| quote(name));
        let weight = columns.weight.map(|column| format!(", with weights from column {}", name(column)));
        let [source, target] = columns.ends.map(name);
        let joins = format!("Edges join columns {source} and {target}{}.", weight.unwrap_or_default());
        builder.note(&joins);
        let has_other_names = !are_placeholders(names)
            && find_ends(names).is_none()
            && names.len() > header.index_columns() + 2;
        let weighs_unknown = columns.guessed_from.is_some() && columns.weight.is_some();
        let joins_role =
            columns.ends.iter().any(|&end| names.get(end).is_some_and(|name| has_role_name(name)));
        if has_other_names && builder.hints.columns() == [None; 4] && (weighs_unknown || joins_role) {
            builder.warn(format!(
                "{joins} If that is wrong, set source_column, target_column or weight_column."
            ));
        }
        if !self.has_dictionaries && !self.preamble.konect && builder.hints.weight_column.is_none() {
            let types = columns.types.iter().map(|kind| kind.0);
            let used: Vec<_> = types.chain(columns.ends).chain(columns.weight).collect();
            for column in (header.index_columns()..self.width).filter(|column| !used.contains(column)) {
                builder.edges.types.leave_unused(&title(names, column));
            }
        }
        if self.decimals.has_comma() {
            builder.note("Numbers have decimal commas.");
        }
        if self.preamble.bipartite {
            builder.note(
                "The graph is bipartite, so the columns are separate nodes, named left:ID and right:ID.",
            );
        }
    }
}

/// A row of the commonest length, or one with a weight where most have none.
fn usual_row<'s, 'a>(sample: &Sample, body: &'s [Row<'a>]) -> Result<&'s Row<'a>> {
    let mut rows: Vec<_> = body.iter().collect();
    rows.sort_by_key(|row| row.cells.len());
    let lengths: Vec<_> = rows.chunk_by(|left, right| left.cells.len() == right.cells.len()).collect();
    let usual =
        lengths.iter().max_by_key(|rows| rows.len()).ok_or_else(|| malformed("the file holds no edges"))?[0];
    if let Some(odd) = body.iter().find(|row| row.cells.len() != body[0].cells.len())
        && lengths.len() > 2
        && distinct(body, 0) == body.len()
    {
        let message = "the rows differ in length; if each is a node and its neighbours, set format=adjlist";
        return Err(ambiguous("format", message).at(sample.text, odd.start));
    }
    let has_weight = |row: &&Row| {
        row.cells.len() == 3 && (is_number(row.cell(2)) || row.cell(2).starts_with('{') || usual.width == 3)
    };
    Ok(body.iter().find(has_weight).filter(|_| usual.cells.len() == 2).unwrap_or(usual))
}

/// A marked line above the first plain row is an edge if it ends at a node of the rows below.
fn first_marked_row(sample: &Sample, body: &[Row]) -> usize {
    let is_node = |name| body.iter().any(|row| row.cell(0) == name || row.cell(1) == name);
    let first_edge = sample.marked.iter().find(|row| is_node(row.cell(1)));
    first_edge.or(body.first()).map_or(0, |row| row.start)
}

/// What the comments at the top of a SNAP or KONECT file state.
#[derive(Clone, Copy, Default)]
pub struct Preamble {
    pub directed: bool,
    pub bipartite: bool,
    pub edges: Option<usize>,
    pub konect: bool,
}

impl Preamble {
    pub fn of(text: &str) -> Self {
        let mut preamble = Self::default();
        for (index, line) in lines(text).take_while(|line| line.starts_with(['#', '%'])).take(8).enumerate() {
            let words: Vec<_> = line[1..].split_ascii_whitespace().take(5).collect();
            match words[..] {
                [kind @ ("sym" | "asym" | "bip"), ..] if index == 0 => {
                    (preamble.konect, preamble.bipartite, preamble.directed) =
                        (true, kind == "bip", kind == "asym");
                }
                [edges, _, _] if index == 1 && preamble.konect => preamble.edges = edges.parse().ok(),
                ["Nodes:", _, "Edges:", edges] => preamble.edges = edges.parse().ok(),
                ["Directed", graph, ..] if after_keyword(graph, "graph").is_some() => {
                    preamble.directed = true
                }
                _ => {}
            }
        }
        preamble
    }
}
