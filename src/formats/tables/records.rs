//! A table's rows as nodes and values, whether it is delimited or JSON.

use std::borrow::Cow;

use super::layout::{Kind, Layout};
use super::lookup::Lookup;
use crate::formats::builder::at_most;
use crate::formats::delimited::rows::{Row, Rows};
use crate::formats::error::{Result, malformed};
use crate::formats::json::{self, Json};
use crate::formats::numbers::Decimals;
use crate::formats::{Limits, detect, input};
use crate::graph::{Names, NodeId};

#[derive(Default)]
pub struct Record<'a> {
    /// One for each graph.
    pub nodes: [NodeId; 2],
    pub values: Vec<Cow<'a, str>>,
    /// What the header, if any, calls them.
    pub value_names: Vec<String>,
    pub decimals: Decimals,
}

impl Record<'_> {
    pub fn only_value(&self, what: &str) -> Result<&str> {
        match &self.values[..] {
            [value] if !value.is_empty() => Ok(value),
            [] | [_] => Err(malformed(format!("this row lacks {what}"))),
            _ => Err(malformed(format!("this row has more than its nodes and {what}"))),
        }
    }
}

/// Calls `visit` with each row, and blames its errors on that row.
pub fn for_each_record(
    bytes: &[u8],
    kind: Kind,
    names: &[&Names],
    limits: &Limits,
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<()> {
    let bytes = input::inflate(bytes, limits)?;
    if detect::binary(&bytes).is_some() {
        return Err(malformed("a table cannot be Parquet, a workbook or an archive; save it as CSV"));
    }
    let text = input::decode(&bytes)?;
    if text.trim_ascii_start().is_empty() {
        return Err(malformed("the table is empty"));
    }
    let titles: &[_] =
        if names.len() == 1 { &["the graph"] } else { &["the source graph", "the target graph"] };
    let graphs: Vec<_> =
        names.iter().zip(titles).map(|(names, title)| Lookup::new(names, title, text.len())).collect();
    let mut count = 0;
    let counted = |record: &Record| {
        count += 1;
        at_most(count, limits.edges, "rows")?;
        visit(record)
    };
    match json::starts_document(&text) {
        true => read_json(&text, kind, &graphs, limits, counted),
        false => read_delimited(&text, kind, &graphs, counted),
    }
}

fn read_delimited(
    text: &str,
    kind: Kind,
    graphs: &[Lookup],
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<()> {
    let layout = Layout::of(text, kind, graphs)?;
    let mut record =
        Record { decimals: layout.decimals, value_names: layout.value_names, ..Record::default() };
    let (mut rows, mut row) = (Rows::new(text, layout.separator, layout.body_start), Row::default());
    while !rows.is_done() {
        // A line that starts with a comment mark is a row only if it starts with a node.
        if let Some(rest) = rows.comment() {
            let line = &text[rows.position..crate::formats::error::offset_in(text, rest) + rest.len()];
            if Rows::new(line, layout.separator, 0).read(&mut row).is_err() || !graphs[0].knows(row.cell(0)) {
                rows.skip_line();
                continue;
            }
        }
        rows.read(&mut row)?;
        if row.cells.is_empty() {
            continue;
        }
        let mut take = || {
            row.check_width(layout.width)?;
            for ((node, graph), &column) in record.nodes.iter_mut().zip(graphs).zip(&layout.nodes) {
                *node = graph.node(row.cell(column), layout.exported)?;
            }
            record.values.clear();
            record.values.extend(
                layout.values.iter().map(|&column| row.cells.get(column).cloned().unwrap_or_default()),
            );
            visit(&record)
        };
        take().map_err(|error| error.at(text, row.start))?;
    }
    Ok(())
}

fn read_json<'a>(
    text: &'a str,
    kind: Kind,
    graphs: &[Lookup],
    limits: &Limits,
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<()> {
    let (mut record, mut cells) = (Record::default(), Vec::new());
    let mut take = |row: Json<'a>| {
        json_cells(row, kind, &mut cells)?;
        let Some((nodes, values)) = cells.split_at_checked(graphs.len()) else {
            return Err(row.unexpected(if graphs.len() == 1 { "a node" } else { "a source and a target" }));
        };
        for ((node, graph), cell) in record.nodes.iter_mut().zip(graphs).zip(nodes) {
            *node = graph.node(&cell.name()?, false)?;
        }
        record.values.clear();
        match (kind, values) {
            (Kind::Pairs, _) => {}
            (Kind::Features, [list]) if list.is_array() => push_values(list.items()?, &mut record.values)?,
            _ => push_values(values.iter().copied(), &mut record.values)?,
        }
        visit(&record)
    };
    let rows = json::rows(json::documents(text, limits)?)?;
    rows.zip(1..).try_for_each(|(row, number)| take(row).map_err(|error| error.on_row(number)))
}

/// An array's items, or an object's values in the same order.
fn json_cells<'a>(row: Json<'a>, kind: Kind, cells: &mut Vec<Json<'a>>) -> Result<()> {
    const MOST: usize = 1 << 20;
    cells.clear();
    if !row.is_object() {
        cells.extend(row.items()?.take(MOST + 1));
        return at_most(cells.len(), MOST, "cells in a row");
    }
    let keys: &[&[&str]] = match kind {
        Kind::Pairs => &[&["source"], &["target"]],
        Kind::Scores => &[&["source"], &["target"], kind.value_names()],
        Kind::Labels => &[&["node", "id", "name"], kind.value_names()],
        Kind::Features => &[&["node", "id", "name"], &["features", "values"]],
    };
    for names in keys {
        cells.push(row.get(names).ok_or_else(|| {
            let all = keys.iter().map(|names| names[0]).collect::<Vec<_>>().join(", ");
            malformed(format!(
                "this row has no \"{}\"; each is [{all}], or an object with those keys",
                names[0]
            ))
        })?);
    }
    Ok(())
}

fn push_values<'a>(values: impl Iterator<Item = Json<'a>>, out: &mut Vec<Cow<'a, str>>) -> Result<()> {
    for value in values {
        out.push(value.name()?);
    }
    Ok(())
}
