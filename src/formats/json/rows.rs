//! Tables in JSON: arrays or objects for rows, a mapping, or a frame from pandas in any orientation.

use std::borrow::Cow;

use super::{Document, Json, Values};
use crate::formats::Limits;
use crate::formats::columns::{find_ends, find_node};
use crate::formats::error::{Result, malformed};
use crate::formats::interner::Interner;
use crate::formats::limits::at_most;
use crate::formats::numbers::is_digits;
use crate::formats::sheet::{MOST_CELLS, Sheet, SheetWriter};

/// `spread` makes each item of a list a cell, as features need. A list is otherwise a name.
/// An object of objects has a key for each row if `is_node` knows its first, and else one for each column.
pub fn sheet(
    document: &Document,
    spread: bool,
    is_node: impl Fn(&str) -> bool,
    limits: &Limits,
) -> Result<Sheet<'static>> {
    let mut table = Table { writer: SheetWriter::new("json", limits), spread, limits };
    let header = match document.only.filter(|only| only.is_object()) {
        Some(object) => table.write_object(object, document.rows(), is_node)?,
        None => table.write_rows(document.rows())?,
    };
    Ok(table.writer.finish(header))
}

/// Whether an object is a table and not, say, each node's neighbours.
pub fn is_table(object: Json) -> bool {
    let keys: Vec<_> = object.members().take(64).map(|(key, _)| key).collect();
    let holds_cells =
        |(_, column): (_, Json)| column.members().next().is_some_and(|(_, cell)| !cell.is_object());
    let is_weighted_adjacency = || {
        let labels =
            |column: Json| column.members().map(|(label, _)| label.into_owned()).take(64).collect::<Vec<_>>();
        let mut columns = object.members().take(64).map(|(_, column)| labels(column));
        columns.next().is_some_and(|first| columns.any(|other| other != first))
    };
    keys.iter().any(|key| ["items", "columns", "schema"].contains(&&**key))
        || (keys.len() < 64 && find_ends(&keys).is_some_and(|ends| !names_itself(object, &keys[ends[1]])))
        || (object.members().next().is_some_and(holds_cells) && !is_weighted_adjacency())
}

/// Whether the object's first value has a source and a target of its own.
fn holds_edges(object: Json) -> bool {
    let keys =
        |(_, row): (_, Json<'_>)| row.members().take(64).map(|(key, _)| key.into_owned()).collect::<Vec<_>>();
    object.members().next().map(keys).is_some_and(|keys| keys.len() < 64 && find_ends(&keys).is_some())
}

/// Whether the keys are a frame's row numbers: they outnumber the keys within, which are few or are words.
fn numbers_rows(object: Json, keys: &[Cow<str>]) -> bool {
    let Some((_, first)) = object.members().next() else { return false };
    let titles: Vec<_> = first.members().take(keys.len()).map(|(title, _)| title).collect();
    titles.len() < keys.len()
        && keys.iter().all(|key| is_digits(key))
        && (titles.len() <= 3 || !titles.iter().any(|title| is_digits(title)))
}

/// Whether a key is also among the values, as a node is among its neighbours' neighbours.
fn names_itself(object: Json, key: &str) -> bool {
    object
        .members()
        .any(|(_, list)| list.items().is_ok_and(|items| items.take(64).any(|item| item.cell() == key)))
}

struct Table<'l> {
    writer: SheetWriter,
    spread: bool,
    limits: &'l Limits,
}

/// Each method returns whether the first row that it wrote is a header, if it knows.
impl Table<'_> {
    fn write_object(
        &mut self,
        object: Json,
        as_row: Values,
        is_node: impl Fn(&str) -> bool,
    ) -> Result<Option<bool>> {
        let list = |key| object.get(&[key]).and_then(|list| list.items().ok());
        if let (Some(columns), Some(rows)) = (list("columns"), list("data")) {
            return self.write_split(columns, list("index"), rows);
        }
        if let Some(rows) = list("items").or_else(|| object.get(&["schema"]).and(list("data"))) {
            return self.write_rows(rows);
        }
        let keys: Vec<_> = object.members().take(256).map(|(key, _)| key).collect();
        let has_titles = keys.len() < 256 && (find_ends(&keys).is_some() || find_node(&keys).is_some());
        if object.members().all(|(_, value)| value.is_object()) {
            let is_square = || object.members().next().is_some_and(|(key, row)| row.get(&[&key]).is_some());
            let is_by_node = || holds_edges(object) || keys.first().is_some_and(|key| is_node(key));
            match !has_titles
                && ((!self.spread && numbers_rows(object, &keys)) || (!is_square() && is_by_node()))
            {
                true => self.write_records(object.members().map(|(key, row)| (Some(key), row))),
                false => self.write_columns(object, true),
            }
        } else if has_titles && object.members().all(|(_, value)| value.is_array()) {
            self.write_columns(object, false)
        } else if has_titles {
            self.write_rows(as_row)
        } else {
            for (key, value) in object.members() {
                self.writer.text(&key)?;
                self.write_cell(value)?;
                self.writer.end_row();
            }
            Ok(Some(false))
        }
    }

    fn write_rows(&mut self, rows: Values) -> Result<Option<bool>> {
        let Some(first) = rows.clone().next() else { return Ok(Some(false)) };
        if first.is_object() {
            return self.write_records(rows.map(|row| (None, row)));
        }
        for (row, number) in rows.zip(1..) {
            self.write_array(row).map_err(|error| error.on_row(number))?;
        }
        let cells: Vec<_> = first.items().into_iter().flatten().take(64).map(Json::cell).collect();
        Ok((find_ends(&cells).is_none() && find_node(&cells).is_none()).then_some(false))
    }

    /// A value that is no array is a row of one cell.
    fn write_array(&mut self, row: Json) -> Result<()> {
        match row.items() {
            Ok(mut cells) => {
                self.writer.text(&cells.next().map(Json::cell).unwrap_or_default())?;
                cells.try_for_each(|cell| self.write_cell(cell))?;
            }
            Err(error) if row.is_object() => return Err(error),
            Err(_) => self.writer.text(&row.cell())?,
        }
        self.writer.end_row();
        Ok(())
    }

    fn write_cell(&mut self, cell: Json) -> Result<()> {
        match self.spread && cell.is_array() {
            true => cell.items()?.try_for_each(|item| self.writer.text(&item.cell())),
            false => self.writer.text(&cell.cell()),
        }
    }

    /// The columns are the keys of all rows. Most files have them all in the first, and are written once.
    /// A row's label comes first, as a frame's index does.
    fn write_records<'a>(
        &mut self,
        rows: impl Iterator<Item = (Option<Cow<'a, str>>, Json<'a>)> + Clone,
    ) -> Result<Option<bool>> {
        let (mut keys, mut cells) = (Interner::default(), Vec::new());
        rows.clone().take(1).try_for_each(|(_, first)| self.place(first, &mut keys, &mut cells))?;
        loop {
            let width = keys.names().len();
            self.writer = SheetWriter::new("json", self.limits);
            rows.clone().next().and_then(|(label, _)| label).map_or(Ok(()), |_| self.writer.text(""))?;
            keys.names().iter().try_for_each(|key| self.writer.text(key))?;
            self.writer.end_row();
            for ((label, row), number) in rows.clone().zip(1..) {
                let mut write = || {
                    label.iter().try_for_each(|label| self.writer.text(label))?;
                    self.place(row, &mut keys, &mut cells)?;
                    cells.iter_mut().try_for_each(|cell| {
                        self.writer.text(&cell.take().map(Json::cell).unwrap_or_default())
                    })
                };
                write().map_err(|error| error.on_row(number))?;
                self.writer.end_row();
            }
            if keys.names().len() == width {
                return Ok(Some(true));
            }
        }
    }

    fn place<'a>(&self, row: Json<'a>, keys: &mut Interner, cells: &mut Vec<Option<Json<'a>>>) -> Result<()> {
        if !row.is_object() {
            return Err(row.unexpected("an object, like the first row"));
        }
        let mut next = 0;
        let mut place = |key: &str, value| {
            // Rows mostly have their keys in one order.
            let column =
                if !key.is_empty() && keys.names().get(next) == key { next } else { keys.intern(key) };
            next = column + 1;
            cells.resize(keys.names().len(), None);
            cells[column as usize] = Some(value);
            at_most(cells.len(), MOST_CELLS, "cells in a row")
        };
        row.members().try_for_each(|(key, value)| {
            match self.spread && value.is_array() && key.len() < 256 && find_node(&[&key]).is_none() {
                true => value
                    .items()?
                    .zip(0..)
                    .try_for_each(|(item, index)| place(&format!("{key}[{index}]"), item)),
                false => place(&key, value),
            }
        })
    }

    /// A list for each column or, as pandas writes by default, an object whose keys are the frame's index.
    fn write_columns(&mut self, object: Json, indexed: bool) -> Result<Option<bool>> {
        let mut columns = Vec::new();
        if indexed {
            self.writer.text("")?;
        }
        for (key, column) in object.members() {
            self.writer.text(&key)?;
            columns.push(Values(&column.0[1..]));
        }
        self.writer.end_row();
        let uneven = || malformed("the columns of this table differ in their rows; write a list of rows");
        while columns.first().is_some_and(|first| first.clone().next().is_some()) {
            if indexed {
                let label = columns[0].clone().next().ok_or_else(uneven)?;
                self.writer.text(&label.cell())?;
                if !columns.iter_mut().all(|column| column.next().is_some_and(|own| own.0 == label.0)) {
                    return Err(uneven());
                }
            }
            for column in &mut columns {
                self.writer.text(&column.next().ok_or_else(uneven)?.cell())?;
            }
            self.writer.end_row();
        }
        if columns.iter_mut().any(|column| column.next().is_some()) { Err(uneven()) } else { Ok(Some(true)) }
    }

    fn write_split(
        &mut self,
        mut titles: Values,
        mut index: Option<Values>,
        rows: Values,
    ) -> Result<Option<bool>> {
        index.iter().try_for_each(|_| self.writer.text(""))?;
        titles.try_for_each(|title| self.writer.text(&title.cell()))?;
        self.writer.end_row();
        for row in rows {
            index
                .iter_mut()
                .try_for_each(|index| self.writer.text(&index.next().map(Json::cell).unwrap_or_default()))?;
            self.write_array(row)?;
        }
        Ok(Some(true))
    }
}
