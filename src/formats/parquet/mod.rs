//! Parquet: a table with a row for each edge. Only the columns in use are read.

mod column;
mod guard;
mod thrift;

use std::panic::{AssertUnwindSafe, catch_unwind};

use ::parquet::basic::Type;
use ::parquet::file::reader::{FileReader, SerializedFileReader};
use bytes::Bytes;

use super::builder::{Builder, Way};
use super::columns::EdgeColumns;
use super::error::{ReadError, Result, broken, too_large};
use column::Column;
use guard::Budget;

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    guard::check_footer(bytes, builder.limits)?;
    // The library asserts much of what a damaged file gets wrong.
    catch_unwind(AssertUnwindSafe(|| read_table(bytes, builder)))
        .unwrap_or_else(|_| Err(damaged("bad page data")))
}

fn read_table(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let file = SerializedFileReader::new(Bytes::copy_from_slice(bytes)).map_err(damaged)?;
    let schema = file.metadata().file_metadata().schema_descr();
    let names: Vec<_> = schema.columns().iter().map(|column| column.path().string()).collect();
    // pandas stores its index last.
    let names: Vec<_> =
        names.iter().map(String::as_str).take_while(|name| !name.starts_with("__index_level_")).collect();
    let numeric = |column| {
        matches!(
            schema.column(column).physical_type(),
            Type::INT32 | Type::INT64 | Type::FLOAT | Type::DOUBLE
        )
    };
    let columns = EdgeColumns::choose(&names, true, 0, numeric, builder.hints)?;
    builder.note(columns.describe(&names));

    let (limits, mut row) = (builder.limits, 0);
    let mut budget = Budget::new(limits);
    // A few bytes can stand for any number of rows, so what they expand to counts as well.
    let mut name_bytes = 0;
    for group in 0..file.num_row_groups() {
        let group = file.get_row_group(group).map_err(damaged)?;
        let rows = usize::try_from(group.metadata().num_rows()).map_err(damaged)?;
        limits.check_edges(rows.saturating_add(row))?;
        if rows == 0 {
            continue;
        }
        let mut open = |column| Column::open(bytes, &*group, column, &mut budget);
        let (mut sources, mut targets) = (open(columns.ends[0])?, open(columns.ends[1])?);
        let mut weights = columns.weight.map(open).transpose()?;
        let mut add = || {
            let mut end = |column: &mut Column| {
                column.next()?.with_name(|name| {
                    name_bytes += name.len();
                    builder.node(name)
                })
            };
            let ends = [end(&mut sources)?, end(&mut targets)?];
            let weight = weights.as_mut().map(|column| column.next()?.weight()).transpose()?;
            if name_bytes > limits.bytes {
                return Err(too_large(limits.bytes));
            }
            builder.edge(ends, weight, Way::Unstated)
        };
        for _ in 0..rows {
            row += 1;
            add().map_err(|error| error.on_row(row))?;
        }
    }
    Ok(())
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    broken("the Parquet file is cut short or damaged", error)
}
