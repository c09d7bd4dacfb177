//! Text to rows of cells.
//!
//! Quoting follows RFC 4180. Unlike a general CSV reader this one borrows its cells, trims only the
//! unquoted ones, splits on runs of blanks, refuses an open quote, and can start at any line.

use std::borrow::Cow;

use crate::formats::error::{Result, malformed, over_limit};
use crate::formats::sheet::MOST_CELLS;

/// The separator that stands for any run of spaces and tabs.
pub const BLANKS: u8 = b' ';

#[derive(Clone, Debug, Default)]
pub struct Row<'a> {
    /// The offset of its first byte.
    pub start: usize,
    /// Without the empty cells at the end, so an empty row has none.
    pub cells: Vec<Cow<'a, str>>,
    /// With the empty cells at the end.
    pub width: usize,
}

impl Row<'_> {
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.cells.iter().map(|cell| &**cell).collect()
    }

    /// Whether the cells from this column on are 0, 1 and so on, as pandas calls columns that have no names.
    pub fn counts_from(&self, column: usize) -> bool {
        let cells = self.cells.get(column..).unwrap_or_default();
        cells.len() > 1 && cells.iter().zip(0..).all(|(cell, place)| *cell == place.to_string())
    }

    /// Refuses a row that is cut short, or whose cells have shifted.
    #[inline]
    pub fn check_width(&self, width: usize) -> Result<()> {
        if self.width >= width && self.cells.len() <= width {
            return Ok(());
        }
        let found = self.cells.len();
        let cells = if found == 1 { "cell" } else { "cells" };
        Err(malformed(format!("this row has {found} {cells}, but the table has {width} columns")))
    }
}

pub struct Rows<'a> {
    text: &'a str,
    separator: u8,
    /// Where the next row starts.
    pub position: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8, position: usize) -> Self {
        Self { text, separator, position }
    }

    /// Calls `visit` with each row that holds anything, and blames its errors on the row's line.
    pub fn for_each(mut self, mut visit: impl FnMut(&Row<'a>) -> Result<()>) -> Result<()> {
        let mut row = Row::default();
        while !self.is_done() {
            if self.comment().is_some() {
                self.skip_line();
                continue;
            }
            self.read(&mut row)?;
            if !row.cells.is_empty() {
                visit(&row).map_err(|error| error.at(self.text, row.start))?;
            }
        }
        Ok(())
    }

    pub fn is_done(&self) -> bool {
        self.position >= self.text.len()
    }

    /// If the next line starts with `#` or `%`, the text after that mark.
    #[inline]
    pub fn comment(&self) -> Option<&'a str> {
        let start = self.skip_blanks(self.position);
        matches!(self.byte(start), b'#' | b'%').then(|| &self.text[start + 1..self.line_end(start)])
    }

    pub fn skip_line(&mut self) {
        self.position = self.line_end(self.position) + 1;
    }

    /// Reads one line, or more where quotes hold line ends. CR and LF each end a line.
    #[inline]
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<()> {
        row.start = self.position;
        row.cells.clear();
        let mut at = self.skip_blanks(self.position);
        loop {
            let (cell, end) = match self.byte(at) {
                b'"' => self.quoted(at).map_err(|error| error.at(self.text, at))?,
                b'{' | b'#' if row.cells.len() >= 2 => self.tail(at, row.cells.len()),
                _ => self.bare(at),
            };
            row.cells.push(cell);
            at = end;
            if matches!(self.byte(at), b'\n' | b'\r') {
                break;
            }
            if row.cells.len() == MOST_CELLS {
                return Err(over_limit(MOST_CELLS, "cells in a row").at(self.text, at));
            }
            at = self.skip_blanks(at + 1);
        }
        self.position = at + 1;
        row.width = row.cells.len();
        while row.cells.last().is_some_and(|cell| cell.is_empty()) {
            row.cells.pop();
        }
        if self.separator == BLANKS {
            row.width = row.cells.len();
        }
        Ok(())
    }

    #[inline(always)]
    fn bare(&self, start: usize) -> (Cow<'a, str>, usize) {
        let mut end = self.skip_plain(start);
        while !self.ends_cell(end) {
            end = self.skip_plain(end + 1);
        }
        (Cow::Borrowed(self.text[start..end].trim_ascii_end()), end)
    }

    /// After an edge's ends, networkx's `{'weight': 2}` and a remark each run to the end of the line.
    fn tail(&self, start: usize, cells: usize) -> (Cow<'a, str>, usize) {
        let rest = || (&self.text[start..self.line_end(start)], self.line_end(start));
        match (self.byte(start), self.byte(start + 1)) {
            (b'{', b'\'' | b'"') if cells == 2 && rest().0.trim_ascii_end().ends_with('}') => {
                (Cow::Borrowed(rest().0.trim_ascii_end()), rest().1)
            }
            (b'#', b' ') if self.separator == BLANKS => (Cow::Borrowed(""), rest().1),
            _ => self.bare(start),
        }
    }

    fn quoted(&self, open: usize) -> Result<(Cow<'a, str>, usize)> {
        let (mut close, mut doubled) = (open + 1, false);
        loop {
            let rest = &self.text.as_bytes()[close..];
            close += memchr::memchr(b'"', rest).ok_or_else(|| malformed("a quote opens and never closes"))?;
            if self.byte(close + 1) != b'"' {
                break;
            }
            (close, doubled) = (close + 2, true);
        }
        let cell = &self.text[open + 1..close];
        let end = if self.separator == BLANKS { close + 1 } else { self.skip_blanks(close + 1) };
        if self.ends_cell(end) {
            return Ok((if doubled { cell.replace("\"\"", "\"").into() } else { cell.into() }, end));
        }
        // Tab-separated files seldom quote, and their free text may start with a quotation.
        if self.separator == b'\t' && !cell.contains(['\t', '\n', '\r']) {
            return Ok(self.bare(open));
        }
        Err(malformed("a quoted cell goes on after its closing quote"))
    }

    /// Steps, eight bytes at a time, to the next separator or control character.
    #[inline]
    fn skip_plain(&self, mut at: usize) -> usize {
        const ONES: u64 = u64::from_ne_bytes([1; 8]);
        while let Some(word) = self.text.as_bytes().get(at..).and_then(|rest| rest.first_chunk()) {
            let word = u64::from_le_bytes(*word);
            let other = word ^ (ONES * u64::from(self.separator));
            let stops =
                (word.wrapping_sub(ONES * 0x20) & !word | other.wrapping_sub(ONES) & !other) & (ONES << 7);
            if stops != 0 {
                return at + stops.trailing_zeros() as usize / 8;
            }
            at += 8;
        }
        at
    }

    #[inline]
    fn ends_cell(&self, at: usize) -> bool {
        let byte = self.byte(at);
        byte == self.separator || matches!(byte, b'\n' | b'\r') || (byte == b'\t' && self.separator == BLANKS)
    }

    #[inline]
    fn skip_blanks(&self, mut at: usize) -> usize {
        while self.byte(at) == b' ' || (self.byte(at) == b'\t' && self.separator != b'\t') {
            at += 1;
        }
        at
    }

    fn line_end(&self, from: usize) -> usize {
        memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[from..]).map_or(self.text.len(), |end| from + end)
    }

    /// The end of the text reads as a line end.
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }
}
