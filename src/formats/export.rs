//! Results to bytes, a row at a time.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFormat {
    Csv,
    Ndjson,
}

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Text(&'a str),
    Integer(u64),
    Number(f32),
    Null,
}

/// Appends what precedes the rows: for CSV, the header.
pub fn write_header(format: RowFormat, columns: &[&str], out: &mut Vec<u8>) {
    if format == RowFormat::Csv {
        out.extend(columns.join(",").bytes().chain([b'\n']));
    }
}

/// Appends one row, with a cell for each column.
pub fn write_row(_format: RowFormat, _columns: &[&str], cells: &[Cell], out: &mut Vec<u8>) {
    let text = |cell: &Cell| match cell {
        Cell::Text(text) => text.to_string(),
        Cell::Integer(value) => value.to_string(),
        Cell::Number(value) => value.to_string(),
        Cell::Null => String::new(),
    };
    out.extend(cells.iter().map(text).collect::<Vec<_>>().join(",").bytes().chain([b'\n']));
}
