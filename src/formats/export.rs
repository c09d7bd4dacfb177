//! Results to bytes, a row at a time.
//!
//! A spreadsheet runs a cell that starts with `=`, `+`, `-` or `@`, so in CSV such text gets an
//! apostrophe in front, unless it is only a number or a word and so can call nothing. Text that
//! already looks guarded gets one more, so the step can be undone.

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
        let cells: Vec<_> = columns.iter().map(|name| Cell::Text(name)).collect();
        write_row(format, columns, &cells, out);
    }
}

/// Appends one row, with a cell for each column.
pub fn write_row(format: RowFormat, columns: &[&str], cells: &[Cell], out: &mut Vec<u8>) {
    let json = format == RowFormat::Ndjson;
    if json {
        out.push(b'{');
    }
    for (index, (column, cell)) in columns.iter().zip(cells).enumerate() {
        if index > 0 {
            out.push(b',');
        }
        if json {
            write_json(column, out);
            out.push(b':');
        }
        match *cell {
            Cell::Text(text) if json => write_json(text, out),
            Cell::Text(text) => write_csv_text(text, out),
            Cell::Integer(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            // The shortest digits that read back as the same `f32`.
            Cell::Number(value) if value.is_finite() => write_json(&value, out),
            Cell::Number(_) | Cell::Null if json => out.extend_from_slice(b"null"),
            Cell::Number(_) | Cell::Null => {}
        }
    }
    out.extend_from_slice(if json { b"}\n" } else { b"\n" });
}

/// The text that a CSV cell stands for, if the cell looks guarded. Release 0.1 guarded `-4` too.
pub(super) fn unguarded(cell: &str) -> Option<&str> {
    cell.strip_prefix('\'').filter(|text| starts_like_formula(text))
}

/// Whether CSV gives this text with an apostrophe in front.
#[inline]
pub fn needs_guard(text: &str) -> bool {
    let plain_start = text.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric);
    !plain_start && starts_like_formula(text) && !is_number_or_word(text)
}

/// After one sign or `@`. No function can be called, and no other file named, without further marks.
fn is_number_or_word(text: &str) -> bool {
    let is_word = |rest: &str| rest.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
    text.strip_prefix(['+', '-', '@']).is_some_and(is_word) || text.parse::<f64>().is_ok()
}

fn starts_like_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

fn write_csv_text(text: &str, out: &mut Vec<u8>) {
    // Besides what CSV demands: other readers' separators, comment marks, and spaces that would be trimmed.
    const SPECIAL: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            table[byte] = matches!(byte as u8, b',' | b'"' | b';' | ..b' ');
            byte += 1;
        }
        table
    };
    let bytes = text.as_bytes();
    let quoted = bytes.iter().fold(false, |found, &byte| found | SPECIAL[usize::from(byte)])
        || matches!(bytes, [b' ' | b'#' | b'%' | b'{', ..] | [.., b' ']);
    out.extend(quoted.then_some(b'"'));
    out.extend(needs_guard(text).then_some(b'\''));
    if quoted {
        out.extend_from_slice(text.replace('"', "\"\"").as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(text.as_bytes());
    }
}

fn write_json(value: &(impl serde::Serialize + ?Sized), out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("text and finite numbers serialise, and a Vec takes any write");
}
