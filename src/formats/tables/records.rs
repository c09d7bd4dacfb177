//! A table's rows as nodes and cells, whatever kind of file it is.

use super::layout::{Kind, Layout};
use super::lookup::Lookup;
use crate::formats::delimited::rows::{Row, Rows};
use crate::formats::error::{Result, malformed, offset_in};
use crate::formats::limits::at_most;
use crate::formats::numbers::is_missing;
use crate::formats::sheet::Sheet;
use crate::formats::{Fault, Limits, ReadError, detect, input, json, numpy, parquet, workbook};
use crate::graph::{Names, NodeId};

pub struct Records<'a> {
    sheet: &'a Sheet<'a>,
    kind: Kind,
    limits: &'a Limits,
    pub graphs: Vec<Lookup<'a>>,
    pub layout: Layout,
    pub warnings: Vec<String>,
}

/// Opens a table about these graphs, and lets `read` go through it.
pub fn open<T>(
    bytes: &[u8],
    name: Option<&str>,
    kind: Kind,
    names: &[&Names],
    limits: &Limits,
    read: impl FnOnce(&mut Records) -> Result<T>,
) -> Result<super::Table<T>> {
    let (bytes, extension) = (input::inflate(bytes, limits)?, detect::extension(name));
    let text;
    let sheet = match detect::binary(&bytes) {
        Some("parquet") => parquet::sheet(&bytes, limits, |names| vec![true; names.len()])?,
        Some("xlsx") => workbook::sheet(&bytes, None, limits)?,
        Some(_) => numpy::sheet(&bytes, !kind.has_values(), limits)?,
        None => {
            text = input::decode(&bytes)?;
            if text.trim_ascii_start().is_empty() {
                return Err(malformed("the table is empty"));
            }
            let is_list = !json::starts_document(&text)
                && text.trim_ascii_start().starts_with('[')
                && (extension == "json" || json::Document::parse(&text).is_ok());
            match is_list || json::starts_document(&text) {
                true => json_sheet(&json::mended(&text, limits)?, kind, names, limits)?,
                false => Sheet::of_text(&text, &extension),
            }
        }
    };
    let titles: &[_] =
        if names.len() == 1 { &["the graph"] } else { &["the source graph", "the target graph"] };
    let graphs: Vec<_> =
        names.iter().zip(titles).map(|(names, title)| Lookup::new(names, title, sheet.text.len())).collect();
    let mut warnings = sheet.warnings.clone();
    let layout = Layout::of(&sheet, kind, &graphs, &mut warnings).map_err(|error| sheet.blame(error))?;
    let mut records = Records { sheet: &sheet, kind, limits, graphs, layout, warnings };
    let rows = read(&mut records).map_err(|error| sheet.blame(error))?;
    Ok(super::Table { rows, warnings: records.warnings })
}

fn json_sheet(text: &str, kind: Kind, names: &[&Names], limits: &Limits) -> Result<Sheet<'static>> {
    let document = json::Document::parse(text)?;
    if let Some((key, _)) =
        document.members.first().filter(|(_, row)| kind == Kind::Scores && row.is_object())
        && names.iter().all(|names| names.find(key).is_some())
    {
        let message = "the outer keys may be sources or, as pandas writes them, targets; \
            give rows of [source, target, score]";
        return Err(ReadError::new(Fault::Ambiguous, message));
    }
    json::rows::sheet(&document, kind == Kind::Features, |key| names[0].find(key).is_some(), limits)
}

impl Records<'_> {
    pub fn text(&self) -> &str {
        &self.sheet.text
    }

    /// Calls `visit` with each row and its nodes, and blames its errors on that row. Rows for nodes that a
    /// graph lacks are skipped, unless they are seeds or are most of the table.
    pub fn for_each(
        &mut self,
        mut visit: impl FnMut([NodeId; 2], &Row, &Layout) -> Result<()>,
    ) -> Result<()> {
        let (text, layout) = (&*self.sheet.text, &self.layout);
        let (mut rows, mut row) = (Rows::new(text, layout.separator, layout.body_start), Row::default());
        let (mut count, mut skipped, mut unknown) = (0, 0, None::<(ReadError, bool)>);
        while self.next_row(&mut rows, &mut row)? {
            let blame = |error: ReadError| error.at(text, row.start);
            at_most(count + 1, self.limits.edges, "rows")
                .and_then(|()| row.check_width(layout.width))
                .map_err(blame)?;
            let mut buffer = itoa::Buffer::new();
            let numbered = layout.first_node.map(|first| buffer.format(first + count));
            let cells = numbered.into_iter().chain(layout.nodes.iter().map(|&column| row.cell(column)));
            let mut nodes = [0; 2];
            let lacking = cells.zip(&self.graphs).zip(&mut nodes).enumerate().find_map(
                |(side, ((cell, graph), node))| {
                    graph
                        .find(cell, layout.exported)
                        .map(|found| *node = found)
                        .is_none()
                        .then_some((side, cell))
                },
            );
            count += 1;
            match lacking {
                None => visit(nodes, &row, layout).map_err(blame)?,
                // A list of partners has a gap for a node that has none.
                Some((1, cell))
                    if (is_missing(cell) || cell == "-1")
                        && (numbered.is_some() || self.kind != Kind::Seeds) => {}
                Some((side, cell)) if self.kind == Kind::Seeds => {
                    return Err(blame(self.graphs[side].lacks(cell)));
                }
                Some((side, cell)) => {
                    skipped += 1;
                    unknown.get_or_insert_with(|| (blame(self.graphs[side].lacks(cell)), cell == "0"));
                }
            }
        }
        let Some((error, is_zero)) = unknown else { return Ok(()) };
        // A table that numbers all the nodes from 0, for a graph that numbers them from 1, is wrong in every row.
        if 2 * skipped > count
            || (is_zero
                && count == self.graphs[0].node_count()
                && self.graphs[0].first_number(count) == Some(1))
        {
            return Err(error);
        }
        let warning = format!(
            "Rows for unknown nodes are skipped: {skipped} of {count}. The first is {}.",
            self.sheet.blame(error)
        );
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        Ok(())
    }

    /// Reads the next row that holds anything. A line that starts with a comment mark is a row only if it
    /// starts with a node.
    fn next_row<'t>(&self, rows: &mut Rows<'t>, row: &mut Row<'t>) -> Result<bool> {
        while !rows.is_done() {
            if let Some(rest) = rows.comment() {
                let (text, mut cells) = (&*self.sheet.text, Row::default());
                let line = &text[rows.position..offset_in(text, rest) + rest.len()];
                if Rows::new(line, self.layout.separator, 0).read(&mut cells).is_err()
                    || !self.graphs[0].knows(cells.cell(0))
                {
                    rows.skip_line();
                    continue;
                }
            }
            rows.read(row)?;
            if !row.cells.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
