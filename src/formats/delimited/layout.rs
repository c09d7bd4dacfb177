//! All that is decided about an edge list before its edges are read.

use std::collections::HashSet;

use super::frame;
use super::header::Header;
use super::rows::{BLANKS, Row};
use super::sample::{Sample, TELLING_ROWS, is_numeric};
use crate::formats::builder::{Builder, Way};
use crate::formats::columns::{self, EdgeColumns};
use crate::formats::error::{Result, ambiguous, malformed};
use crate::formats::input::{after_keyword, lines};
use crate::formats::numbers::{Decimals, is_digits, is_number};

pub struct Layout {
    pub separator: u8,
    pub body_start: usize,
    pub width: usize,
    pub columns: EdgeColumns,
    pub decimals: Decimals,
    /// Gephi's column of `Directed` and `Undirected`.
    pub way_column: Option<usize>,
    /// networkx's column of dictionaries.
    pub attribute_column: Option<usize>,
    pub preamble: Preamble,
    /// Whether names such as `#rust` occur, so that a line may start with one.
    pub marked_names: bool,
    /// From this offset on, a line such as `#rust,ann` is an edge even so.
    pub marked_rows_from: usize,
}

impl Layout {
    pub fn of(sample: &Sample, header: &Header, builder: &mut Builder) -> Result<Self> {
        let preamble = Preamble::of(sample.text);
        let marked =
            |row: &Row| row.cells.len() > 1 && row.cells[..2].iter().all(|cell| is_marked_name(cell));
        let marked_names = header.body.iter().any(|row| is_marked_name(row.cell(1)))
            || sample.marked.last().is_some_and(|row| marked(row) && header.names.is_none());
        let body = if header.body.is_empty() && marked_names { &sample.marked } else { header.body };
        let cells = body.first().map(|row| row.cells.iter().map(|cell| &**cell).collect());
        let (Some(mut titles), named) = (header.names.clone().or(cells), header.names.is_some()) else {
            return Err(malformed("the file holds only comments").at_end(sample.text));
        };
        let width = titles.len();
        if width < 2 {
            let message = "an edge needs two cells, separated by a comma, a semicolon, a tab or spaces";
            return Err(malformed(message).at(sample.text, body.first().map_or(0, |row| row.start)));
        }

        // Without this, the complaint would be of unclear columns or of one row's width.
        let widths: HashSet<_> = body.iter().map(|row| row.cells.len()).collect();
        if !named && widths.len() > 2 && frame::distinct(body, 0) == body.len() {
            let message =
                "the rows differ in length; if each is a node and its neighbours, set format=adjlist";
            let odd = body.iter().find(|row| row.cells.len() != width).map_or(0, |row| row.start);
            return Err(ambiguous("format", message).at(sample.text, odd));
        }

        let is_cut = |row: &Row| row.cell(0).starts_with(['(', '[']) && !row.cell(0).contains([')', ']']);
        if let Some(first) = body.first().filter(|_| body.iter().all(is_cut)) {
            let message = "the separator cuts through brackets, as in (0, 1); put such names in quotes, \
                or remove the brackets if they enclose an edge";
            return Err(malformed(message).at(sample.text, first.start));
        }

        let attribute_column =
            (width == 3 && body.iter().any(|row| row.cell(2).starts_with('{'))).then_some(2);
        let mut hints = builder.hints.clone();
        if attribute_column.is_some() {
            hints.weight_column = None;
        }
        if !named && hints.source_column.is_none() && hints.target_column.is_none() {
            match width {
                3 if attribute_column.is_some() || third_is_a_kind(body) => titles.truncate(2),
                // KONECT's fourth column is a time.
                4 if preamble.konect && hints.weight_column.is_none() => titles.truncate(3),
                3 if sample.marked.is_empty() && may_start_with_row_numbers(body) => {
                    let message = "the first column counts the rows, as pandas's and R's row numbers do; if it is those, \
                        set source_column=2 and target_column=3, and if not, set source_column=1 and target_column=2";
                    return Err(ambiguous("source_column", message).at(sample.text, body[0].start));
                }
                _ => {}
            }
        }
        let names = header.names.as_deref().unwrap_or_default();
        let index = row_number_columns(names, body);
        let columns = EdgeColumns::choose(&titles, named, index, |column| is_numeric(body, column), &hints)
            .map_err(|error| error.at(sample.text, body.first().map_or(0, |row| row.start)))?;
        let weights = body.iter().filter_map(|row| columns.weight.map(|column| row.cell(column)));
        let states_way = |&column: &usize| body.iter().any(|row| Way::from_word(row.cell(column)).is_some());
        let layout = Self {
            separator: sample.separator,
            body_start: header.body_start,
            width,
            columns,
            decimals: sample.decimals(weights),
            way_column: columns::find(names, &["type"]).filter(states_way),
            attribute_column,
            preamble,
            marked_names,
            marked_rows_from: match (sample.separator, named) {
                (BLANKS, _) => usize::MAX,
                _ if is_numeric(body, columns.ends[0]) => usize::MAX,
                (_, true) => 0,
                (_, false) => first_marked_row(sample, body),
            },
        };
        layout.describe(sample, header, builder);
        Ok(layout)
    }

    fn describe(&self, sample: &Sample, header: &Header, builder: &mut Builder) {
        builder.note(sample.describe());
        if header.titles > 0 {
            builder.note(format!("Rows skipped above the table as its title: {}.", header.titles));
        }
        builder.note(match (&header.names, builder.hints.header) {
            (Some(_), _) => "The table has a header.",
            (None, Some(_)) => "The table has no header.",
            (None, None) => "The table has no header; if its first row is one, set header=true.",
        });
        builder.note(self.columns.describe(header.names.as_deref().unwrap_or_default()));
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

/// What the comments at the top of a SNAP or KONECT file state.
#[derive(Clone, Copy)]
pub struct Preamble {
    pub way: Way,
    pub bipartite: bool,
    pub edges: Option<usize>,
    konect: bool,
}

impl Preamble {
    fn of(text: &str) -> Self {
        let mut preamble = Self { way: Way::Unstated, bipartite: false, edges: None, konect: false };
        for (index, line) in lines(text).take_while(|line| line.starts_with(['#', '%'])).take(8).enumerate() {
            let words: Vec<_> = line[1..].split_ascii_whitespace().take(5).collect();
            match words[..] {
                [kind @ ("sym" | "asym" | "bip"), ..] if index == 0 => {
                    preamble.konect = true;
                    preamble.bipartite = kind == "bip";
                    preamble.way = if kind == "asym" { Way::Directed } else { Way::Unstated };
                }
                [edges, _, _] if index == 1 && preamble.konect => preamble.edges = edges.parse().ok(),
                ["Nodes:", _, "Edges:", edges] => preamble.edges = edges.parse().ok(),
                ["Directed", graph, ..] if after_keyword(graph, "graph").is_some() => {
                    preamble.way = Way::Directed
                }
                _ => {}
            }
        }
        preamble
    }
}

pub fn is_marked_name(cell: &str) -> bool {
    cell.strip_prefix(['#', '%']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// A marked line above the first plain row is an edge if it ends at a node of the rows below.
fn first_marked_row(sample: &Sample, body: &[Row]) -> usize {
    let is_node = |name| body.iter().any(|row| row.cell(0) == name || row.cell(1) == name);
    let first_edge = sample.marked.iter().find(|row| is_node(row.cell(1)));
    first_edge.or(body.first()).map_or(0, |row| row.start)
}

/// Whether the third column holds words such as `inhibits`: the first two share nodes, and it shares none.
fn third_is_a_kind(body: &[Row]) -> bool {
    let [first, second, third] =
        [0, 1, 2].map(|column| body.iter().map(|row| row.cell(column)).collect::<HashSet<_>>());
    !is_numeric(body, 2)
        && third.is_disjoint(&first)
        && third.is_disjoint(&second)
        && (!first.is_disjoint(&second) || 4 * third.len() <= second.len())
}

/// A frame's index may also hold its sources, and then it has words or repeats.
fn row_number_columns(header: &[&str], body: &[Row]) -> usize {
    let index = frame::index_columns(header, body).min(header.len().saturating_sub(2));
    let is_whole_frame = header.get(index) == Some(&"0");
    (0..index).take_while(|&column| is_whole_frame || frame::may_number_rows(body, column)).count()
}

/// Whether three columns with no names may as well be a row's number and an edge, as an edge and its weight.
fn may_start_with_row_numbers(body: &[Row]) -> bool {
    let may_be_node = |row: &Row| is_digits(row.cell(2)) || !is_number(row.cell(2));
    // A path counts in both of its columns.
    let follows = |pair: &[Row]| pair[0].cell(1) == pair[1].cell(0);
    body.len() >= TELLING_ROWS
        && frame::counts_rows(body, 0)
        && body.iter().all(may_be_node)
        && frame::distinct(body, 2) > 1
        && !body.windows(2).all(follows)
}
