//! Parquet: the rows of a table.

mod column;
mod guard;
mod thrift;

use std::panic::{AssertUnwindSafe, catch_unwind};

use ::parquet::basic::Type;
use ::parquet::file::metadata::FileMetaData;
use ::parquet::file::reader::{FileReader, SerializedFileReader};
use bytes::Bytes;

use super::Limits;
use super::error::{ReadError, Result, broken, malformed, quote_some};
use super::sheet::{Sheet, SheetWriter};
use column::Column;
use guard::Budget;

/// `of_use` says, from the columns' names, which of them may matter. Other columns of text are left empty.
pub fn sheet(bytes: &[u8], limits: &Limits, of_use: impl Fn(&[&str]) -> Vec<bool>) -> Result<Sheet<'static>> {
    guard::check_footer(bytes, limits)?;
    // The library asserts much of what a damaged file gets wrong.
    catch_unwind(AssertUnwindSafe(|| rewrite(bytes, limits, of_use)))
        .unwrap_or_else(|_| Err(damaged("bad page data")))
}

fn rewrite(bytes: &[u8], limits: &Limits, of_use: impl Fn(&[&str]) -> Vec<bool>) -> Result<Sheet<'static>> {
    let file = SerializedFileReader::new(Bytes::copy_from_slice(bytes)).map_err(damaged)?;
    let schema = file.metadata().file_metadata().schema_descr();
    let paths: Vec<_> = schema.columns().iter().map(|column| column.path().string()).collect();
    let (mut columns, unreadable): (Vec<_>, Vec<_>) =
        (0..paths.len()).partition(|&column| Column::is_readable(&schema.column(column)));
    if columns.is_empty() {
        return Err(malformed("no column holds text or numbers"));
    }
    // pandas stores its index last, where CSV has it first. It makes up a name for one that has none.
    let name = |column: usize| if paths[column].starts_with("__index_level_") { "" } else { &*paths[column] };
    let index = index_columns(file.metadata().file_metadata());
    columns.sort_by_key(|&column| !name(column).is_empty() && !index.iter().any(|own| own == name(column)));
    let names: Vec<_> = columns.iter().map(|&column| name(column)).collect();
    let of_use = of_use(&names);

    let (mut writer, mut budget, mut row) = (SheetWriter::new("parquet", limits), Budget::new(limits), 0);
    names.iter().try_for_each(|name| writer.text(name))?;
    writer.end_row();
    for group in 0..file.num_row_groups() {
        let group = file.get_row_group(group).map_err(damaged)?;
        let rows = usize::try_from(group.metadata().num_rows()).map_err(damaged)?;
        limits.check_edges(rows.saturating_add(row))?;
        let open = |(&column, &of_use): (&usize, &bool)| {
            let is_read = rows > 0 && (of_use || schema.column(column).physical_type() != Type::BYTE_ARRAY);
            is_read.then(|| Column::open(bytes, &*group, column, &mut budget)).transpose()
        };
        let mut readers = columns.iter().zip(&of_use).map(open).collect::<Result<Vec<_>>>()?;
        for _ in 0..rows {
            row += 1;
            for reader in &mut readers {
                let written = match reader {
                    Some(reader) => reader.write_next(&mut writer),
                    None => writer.text(""),
                };
                written.map_err(|error| error.on_row(row))?;
            }
            writer.end_row();
        }
    }
    let mut sheet = writer.finish(Some(true));
    if !unreadable.is_empty() {
        let names: Vec<_> = unreadable.iter().map(|&column| &paths[column]).collect();
        sheet.warnings.push(format!(
            "Columns that hold neither text nor numbers are not used: {}.",
            quote_some(&names)
        ));
    }
    Ok(sheet)
}

/// The names of a frame's index, as pandas records them. Few frames have more than two.
fn index_columns(metadata: &FileMetaData) -> Vec<String> {
    #[derive(serde::Deserialize)]
    struct Frame {
        index_columns: Vec<String>,
    }
    let entry = metadata.key_value_metadata().into_iter().flatten().find(|entry| entry.key == "pandas");
    // An index that only counts is recorded as an object, and has no column.
    let frame = entry.and_then(|entry| serde_json::from_str::<Frame>(entry.value.as_deref()?).ok());
    frame.into_iter().flat_map(|frame| frame.index_columns).take(16).collect()
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    broken("the Parquet file is cut short or damaged", error)
}
