//! Excel's `.xlsx`: the cells of one sheet.

use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::Limits;
use super::columns::{find, list};
use super::error::{ReadError, Result, broken, malformed, quote, quote_some, too_large};
use super::limits::at_most;
use super::sheet::{Sheet, SheetWriter};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The wanted sheet, or else the one called `edges` or `links`, or else the first that holds anything.
pub fn sheet(bytes: &[u8], wanted: Option<&str>, limits: &Limits) -> Result<Sheet<'static>> {
    if bytes.starts_with(&[0xd0, 0xcf]) {
        return Err(malformed(
            "this workbook is an old .xls or has a password; save it as plain .xlsx or CSV",
        ));
    }
    check_size(bytes, limits)?;
    // The library indexes by what a damaged file says.
    catch_unwind(AssertUnwindSafe(|| read(bytes, wanted, limits)))
        .unwrap_or_else(|_| Err(damaged("bad cell data")))
}

/// The library inflates without a limit, so the parts are measured first.
fn check_size(bytes: &[u8], limits: &Limits) -> Result<()> {
    let (mut zip, mut left) = (ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, limits.bytes as u64);
    for part in 0..zip.len() {
        let mut part = zip.by_index(part).map_err(damaged)?.take(left.saturating_add(1));
        let size = io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(|| too_large(limits.bytes))?;
    }
    Ok(())
}

fn read(bytes: &[u8], wanted: Option<&str>, limits: &Limits) -> Result<Sheet<'static>> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let shown = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
    let mut names: Vec<_> = shown.map(|sheet| sheet.name.clone()).collect();
    at_most(names.len(), 1000, "sheets")?;
    if let Some(wanted) = wanted {
        let by_name = names.iter().find(|name| name.eq_ignore_ascii_case(wanted));
        let name = by_name.or_else(|| names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)).ok_or_else(
            || {
                malformed(format!("there is no sheet {}; the sheets are {}", quote(wanted), list(&names)))
                    .about("sheet")
            },
        )?;
        return rewrite(&mut workbook, name, limits);
    }
    names.retain(|name| {
        !matches!(workbook.worksheet_cells_reader(name).and_then(|mut cells| cells.next_cell()), Ok(None))
    });
    if names.is_empty() {
        return Err(malformed("the workbook is empty"));
    }
    let name = names.remove(find(&names, "edges links edgelist").unwrap_or(0));
    let mut sheet = rewrite(&mut workbook, &name, limits)?;
    if !names.is_empty() {
        sheet.warnings.push(format!(
            "Only the sheet {} is read, and not {}.",
            quote(&name),
            quote_some(&names)
        ));
    }
    Ok(sheet)
}

fn rewrite(workbook: &mut Workbook, name: &str, limits: &Limits) -> Result<Sheet<'static>> {
    let (mut first, mut end) = (u32::MAX, 0);
    for_each_cell(workbook, name, |(_, column), _| {
        (first, end) = (first.min(column), end.max(column.saturating_add(1)));
        Ok(())
    })?;
    let (mut writer, mut next) = (SheetWriter::new("xlsx", limits), (0, first));
    let mut skip_to = |writer: &mut SheetWriter, (row, column): (u32, u32)| {
        if (row, column) < next || row > 1 << 24 {
            return Err(damaged("its cells are out of order"));
        }
        if row > next.0 {
            (next.1..end).try_for_each(|_| writer.text(""))?;
            (next.0..row).for_each(|_| writer.end_line());
            next.1 = first;
        }
        (next.1..column).try_for_each(|_| writer.text(""))?;
        next = (row, column.saturating_add(1));
        Ok(())
    };
    let mut last_row = 0;
    for_each_cell(workbook, name, |place, value| {
        skip_to(&mut writer, place)?;
        last_row = place.0;
        write_cell(value, &mut writer).map_err(|error| error.on_row(place.0 as usize + 1))
    })?;
    skip_to(&mut writer, (last_row + 1, first))?;
    Ok(writer.finish(None))
}

/// Visits the cells that hold anything, with their row and column, and keeps none of them.
fn for_each_cell(
    workbook: &mut Workbook,
    name: &str,
    mut visit: impl FnMut((u32, u32), &DataRef) -> Result<()>,
) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        if *cell.get_value() != DataRef::Empty {
            visit(cell.get_position(), cell.get_value())?;
        }
    }
    Ok(())
}

fn write_cell(value: &DataRef, writer: &mut SheetWriter) -> Result<()> {
    match value {
        DataRef::Int(number) => writer.integer(*number),
        DataRef::Float(number) => writer.number(*number),
        DataRef::SharedString(text) => writer.text(text.trim_ascii()),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            writer.text(text.trim_ascii())
        }
        DataRef::Bool(value) => writer.text(if *value { "TRUE" } else { "FALSE" }),
        DataRef::DateTime(time) if time.is_duration() => writer.number(time.as_f64()),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let text = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            writer.text(text.trim_end_matches(" 00:00:00"))
        }
        // `#N/A` and the like.
        DataRef::Error(_) | DataRef::Empty => writer.text(""),
    }
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    broken("the workbook is cut short or damaged", error)
}
