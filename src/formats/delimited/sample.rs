//! The first rows of a delimited file, under the separator that fits them.

use std::collections::HashSet;

use super::rows::{BLANKS, Row, Rows};
use crate::formats::columns::find_ends;
use crate::formats::error::{ReadError, Result, malformed};
use crate::formats::input::{after_keyword, lines};
use crate::formats::numbers::{Decimals, is_digits, is_missing, is_number};
use crate::formats::sheet::Sheet;

/// Where several would do, the rarer character is the likelier separator.
pub const SEPARATORS: [u8; 5] = [b'\t', b';', b',', BLANKS, b'|'];

/// Fewer rows than this show no pattern.
pub const TELLING_ROWS: usize = 8;

const MOST_ROWS: usize = 100;
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Sample<'a> {
    pub text: &'a str,
    pub separator: u8,
    /// Neither empty rows nor lines that start with a comment mark.
    pub rows: Vec<Row<'a>>,
    /// The last lines before `rows` that start with a comment mark, as cells, with the mark.
    pub marked: Vec<Row<'a>>,
    /// Whether `rows` are all that the file has.
    pub complete: bool,
    /// Whether the text was rewritten from a format that has no comments.
    pub is_rewritten: bool,
    /// What cut the sample short.
    error: Option<ReadError>,
}

impl<'a> Sample<'a> {
    pub fn take(sheet: &'a Sheet) -> Result<Self> {
        let text = &*sheet.text;
        if sheet.origin.is_some() {
            return Ok(Self { is_rewritten: true, ..Self::under(text, b',') });
        }
        let samples: Vec<_> = SEPARATORS.iter().map(|&separator| Self::under(text, separator)).collect();
        let stated = stated_separator(text)
            .or(sheet.separator.filter(|_| samples[0].rows.iter().all(|row| row.width > 1)));
        let fits = |sample: &Self| sample.splits_most_rows() && !sample.cuts_across_blanks();
        let chosen = (samples.iter().position(|sample| Some(sample.separator) == stated))
            .or_else(|| samples.iter().position(|sample| fits(sample) && sample.has_known_header()))
            .or_else(|| samples.iter().position(fits));
        // With one column, or none, commas give the likeliest error.
        let sample =
            samples.into_iter().nth(chosen.unwrap_or(2)).ok_or_else(|| malformed("no separator fits"))?;
        match &sample.error {
            Some(error) if sample.rows.len() < 2 => Err(error.clone()),
            _ => Ok(sample),
        }
    }

    pub fn under(text: &'a str, separator: u8) -> Self {
        let mut sample = Self { text, separator, ..Self::default() };
        let mut reader = Rows::new(text, separator, 0);
        if stated_separator(text).is_some() {
            reader.skip_line();
        }
        let (mut bytes, mut marks) = (0, std::collections::VecDeque::new());
        let mut row = Row::default();
        while !reader.is_done()
            && sample.rows.len() < MOST_ROWS
            && (bytes < MOST_BYTES || sample.rows.len() < 4)
        {
            if reader.comment().is_some() {
                let start = reader.position;
                reader.skip_line();
                marks.extend(sample.rows.is_empty().then_some(start..reader.position - 1));
                marks.drain(..marks.len().saturating_sub(8));
            } else if let Err(error) = reader.read(&mut row) {
                sample.error = Some(error);
                break;
            } else if !row.cells.is_empty() {
                bytes += reader.position - row.start;
                sample.rows.push(std::mem::take(&mut row));
            }
        }
        sample.complete = text.get(reader.position..).is_none_or(|rest| rest.trim_ascii_start().is_empty());
        let only_marks = sample.rows.is_empty();
        for line in marks {
            if Rows::new(&text[..line.end], separator, line.start).read(&mut row).is_ok() {
                sample.marked.push(row.clone());
            }
        }
        // With nothing else in the file, lines such as `#rust,#go` are its rows.
        let is_row = |row: &Row| row.cells.len() > 1 && is_marked_name(row.cell(0));
        if only_marks && sample.marked.iter().all(is_row) {
            sample.rows = std::mem::take(&mut sample.marked);
        }
        sample
    }

    /// Adds the row at this offset, if it is unlike all that were sampled, and returns whether it was.
    pub fn include(&mut self, offset: usize) -> bool {
        let mut row = Row::default();
        let is_new = self.text.is_char_boundary(offset)
            && self.rows.last().is_some_and(|last| last.start < offset)
            && self.reader(offset).read(&mut row).is_ok()
            && self.rows.iter().all(|other| other.cells.len() != row.cells.len());
        self.rows.extend(is_new.then_some(row));
        is_new
    }

    /// Where the first line after Excel's `sep=` starts.
    pub fn start(&self) -> usize {
        if stated_separator(self.text).is_some() { self.text.find('=').map_or(0, |at| at + 2) } else { 0 }
    }

    pub fn reader(&self, position: usize) -> Rows<'a> {
        Rows::new(self.text, self.separator, position)
    }

    /// Where the line after one of this sample's rows starts.
    pub fn after(&self, row: &Row) -> Result<usize> {
        let mut reader = self.reader(row.start);
        reader.read(&mut Row::default())?;
        Ok(reader.position.min(self.text.len()))
    }

    /// How many rows the file has, from this one on.
    pub fn count_rows(&self, first: &Row) -> Result<usize> {
        let mut count = 0;
        self.reader(first.start).for_each(|_| {
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    pub fn decimals<'c>(&self, cells: impl Iterator<Item = &'c str>) -> Decimals {
        Decimals::of(cells, self.separator == b';')
    }

    /// The note on the separator, unless that is our own.
    pub fn describe(&self) -> Option<String> {
        let place = SEPARATORS.iter().position(|&separator| separator == self.separator)?;
        let name = ["tabs", "semicolons", "commas", "spaces or tabs", "vertical bars"][place];
        (!self.is_rewritten).then(|| format!("Cells are separated by {name}."))
    }

    /// A broken row must not change the separator, and titles come first, so the later rows vote.
    fn splits_most_rows(&self) -> bool {
        let voters = &self.rows[self.rows.len().saturating_sub(1) / 2..];
        !voters.is_empty() && 2 * voters.iter().filter(|row| row.width > 1).count() >= voters.len()
    }

    fn has_known_header(&self) -> bool {
        let mut candidates = self.marked.last().into_iter().chain(self.rows.iter().take(8));
        candidates.any(|row| find_ends(&row.cells).is_some())
    }

    /// Whether blanks are what separates, though this separator occurs: in `1 2<tab>0.5`, in
    /// `a b 0,5`, in a dictionary, or as tabs on some lines and spaces on others.
    fn cuts_across_blanks(&self) -> bool {
        let split = || self.rows.iter().filter(|row| row.width > 1);
        let words = |row: &Row| row.cell(0).split_ascii_whitespace().take(3).count();
        let several_numbers = |cell: &str| cell.contains(' ') && cell.split_ascii_whitespace().all(is_number);
        let numbers = |row: &Row| several_numbers(row.cell(0)) || several_numbers(row.cell(1));
        let decimal = |row: &Row| {
            let last = row.cell(0).rsplit([' ', '-']).next().unwrap_or_default();
            self.separator == b','
                && words(row) > 2
                && row.width == 2
                && is_digits(last)
                && is_digits(row.cell(1))
        };
        let mixed = || {
            let width = |row: &Row| row.cells.iter().flat_map(|cell| cell.split_ascii_whitespace()).count();
            self.rows.iter().any(|row| row.width == 1)
                && self.rows.windows(2).all(|pair| width(&pair[0]) == width(&pair[1]))
        };
        match self.separator {
            BLANKS => split().next().is_some() && split().all(|row| row.cell(1) == "|"),
            b'\t' if mixed() => true,
            _ => {
                split().next().is_some()
                    && split().all(|row| numbers(row) || decimal(row) || row.cell(0).contains(" {'"))
            }
        }
    }
}

/// Whether at least half of the cells that a column has are numbers. The rest are then errors.
pub fn is_numeric(rows: &[Row], column: usize) -> bool {
    let cells = || rows.iter().map(|row| row.cell(column)).filter(|cell| !is_missing(cell));
    let numbers = cells().filter(|cell| is_number(cell)).count();
    numbers > 0 && 2 * numbers >= cells().count()
}

pub fn distinct(rows: &[Row], column: usize) -> usize {
    rows.iter().map(|row| row.cell(column)).collect::<HashSet<_>>().len()
}

pub fn is_marked_name(cell: &str) -> bool {
    cell.strip_prefix(['#', '%']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// Excel's first line, `sep=;`.
fn stated_separator(text: &str) -> Option<u8> {
    let first = lines(text.get(..text.floor_char_boundary(16))?).next()?;
    let &[separator] = after_keyword(first, "sep=")?.as_bytes() else { return None };
    SEPARATORS.contains(&separator).then_some(separator)
}
