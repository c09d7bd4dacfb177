//! Whole results as files, made a piece at a time so that none is ever held in memory.

mod graphml;
mod parquet;
mod workbook;

pub use graphml::merged_graphml;

use std::io::{self, Write};
use std::sync::Arc;

use parking_lot::Mutex;

use super::rows::Rows;
use crate::formats::export::{Cell, RowFormat, write_header, write_row};

const PIECE_BYTES: usize = 64 << 10;

/// The pieces of a file, in order.
pub type Download = Box<dyn Iterator<Item = io::Result<Vec<u8>>> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum FileFormat {
    Csv,
    Ndjson,
    Parquet,
    Xlsx,
}

impl FileFormat {
    pub const ALL: [Self; 4] = [Self::Csv, Self::Ndjson, Self::Parquet, Self::Xlsx];

    pub fn extension(self) -> &'static str {
        ["csv", "ndjson", "parquet", "xlsx"][self as usize]
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Ndjson => "application/x-ndjson",
            Self::Parquet => "application/vnd.apache.parquet",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        }
    }
}

pub fn download<R: Rows>(rows: R, format: FileFormat) -> Download {
    match format {
        FileFormat::Csv => pieces(rows, Text::new(RowFormat::Csv, R::names())),
        FileFormat::Ndjson => pieces(rows, Text::new(RowFormat::Ndjson, R::names())),
        FileFormat::Parquet => pieces(rows, parquet::Parquet::new(R::COLUMNS)),
        FileFormat::Xlsx => pieces(rows, workbook::Workbook::new(R::NAME, R::names())),
    }
}

trait Encoder: Send + 'static {
    fn push(&mut self, cells: &[Cell]);

    /// False once enough rows for a piece have come.
    fn has_room(&self) -> bool;

    /// The bytes that are ready. After the `last` rows, that is all the rest of the file.
    fn take(&mut self, last: bool) -> io::Result<Vec<u8>>;
}

fn pieces(rows: impl Rows, mut encoder: impl Encoder) -> Download {
    let mut next = Some(0);
    Box::new(std::iter::from_fn(move || {
        next = rows.page(next?, |cells| {
            encoder.push(cells);
            encoder.has_room()
        });
        Some(encoder.take(next.is_none()))
    }))
}

struct Text {
    format: RowFormat,
    columns: Vec<&'static str>,
    out: Vec<u8>,
}

impl Text {
    fn new(format: RowFormat, columns: Vec<&'static str>) -> Self {
        let mut out = Vec::new();
        write_header(format, &columns, &mut out);
        Self { format, columns, out }
    }
}

impl Encoder for Text {
    fn push(&mut self, cells: &[Cell]) {
        write_row(self.format, &self.columns, cells, &mut self.out);
    }

    fn has_room(&self) -> bool {
        self.out.len() < PIECE_BYTES
    }

    fn take(&mut self, _: bool) -> io::Result<Vec<u8>> {
        let room = Vec::with_capacity(PIECE_BYTES + 1024);
        Ok(std::mem::replace(&mut self.out, room))
    }
}

/// A buffer that a library's writer fills, and that can be emptied while the writer owns it.
#[derive(Clone, Default)]
struct Outbox(Arc<Mutex<Vec<u8>>>);

impl Outbox {
    fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock())
    }
}

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Appends text as XML. `unwritable` stands in for the characters that XML 1.0 cannot hold.
fn push_xml(out: &mut String, text: &str, unwritable: impl Fn(&mut String, char)) {
    for letter in text.chars() {
        match letter {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\r' => out.push_str("&#13;"),
            '\t' | '\n' => out.push(letter),
            ..' ' | '\u{fffe}' | '\u{ffff}' => unwritable(out, letter),
            _ => out.push(letter),
        }
    }
}
