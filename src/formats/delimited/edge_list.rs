//! Edge lists: a row for each edge. Threads read stretches of the text side by side.

use std::borrow::Cow;
use std::ops::Range;

use super::dictionary;
use super::layout::Layout;
use super::rows::{BLANKS, Row, Rows};
use super::sample::is_marked_name;
use super::tokens::{self, Tokens};
use crate::formats::builder::Builder;
use crate::formats::edge_data::EdgeData;
use crate::formats::edges::Way;
use crate::formats::error::{Result, malformed};
use crate::formats::{Hints, Limits};
use crate::graph::{map_shares, share_count};

const BYTES_PER_STRETCH: usize = 200_000;

pub fn read(text: &str, layout: &Layout, builder: &mut Builder) -> Result<()> {
    let reader = Reader { text, layout, hints: builder.hints, limits: builder.limits };
    let stretches = match reader.read_in(share_count(text.len() / BYTES_PER_STRETCH))? {
        Some(stretches) => stretches,
        None => vec![reader.read_stretch(layout.body_start..text.len())?],
    };
    let comments: usize = stretches.iter().map(|stretch| stretch.comments).sum();
    // A name such as `#rust` may first show itself long after the rows that the layout was judged from.
    let has_marked_name = |stretch: &Stretch| stretch.tokens.text_names().iter().any(is_marked_name);
    if comments > 0 && !layout.marked_names && stretches.iter().any(has_marked_name) {
        drop(stretches);
        return read(text, &Layout { marked_names: true, ..layout.clone() }, builder);
    }
    let headers: usize = stretches.iter().map(|stretch| stretch.headers).sum();
    if headers > 0 {
        // If other rows have nodes of those names, the copies were edges.
        let is_title = |name: &str| layout.columns.ends.iter().any(|&end| layout.header[end] == name);
        if stretches.iter().any(|stretch| stretch.tokens.text_names().iter().any(is_title)) {
            drop(stretches);
            return read(text, &Layout { header: Vec::new(), ..layout.clone() }, builder);
        }
        builder.note(format!("Rows that repeat the header and were skipped: {headers}."));
    }
    if comments > 0 {
        builder.note(format!("Lines that start with # or % and were skipped as comments: {comments}."));
    }
    tokens::join(stretches.into_iter().map(|stretch| stretch.tokens).collect(), builder)?;
    builder.merge_whole_floats();

    let found = builder.edges.ends.len();
    if let Some(declared) = layout.preamble.edges.filter(|&declared| found < declared) {
        let message = format!(
            "the file ends after {found} edges, but its opening comment declares {declared}; \
             if it was cut on purpose, remove that comment"
        );
        return Err(malformed(message).at_end(text));
    }
    if layout.preamble.directed || layout.columns.are_triples {
        builder.edges.set_way(Way::Directed);
        builder.undirected_if_symmetric = true;
    }
    Ok(())
}

struct Reader<'a> {
    text: &'a str,
    layout: &'a Layout,
    hints: &'a Hints,
    limits: &'a Limits,
}

struct Stretch<'a> {
    tokens: Tokens<'a>,
    comments: usize,
    headers: usize,
    /// Where its last row ended.
    end: usize,
}

impl<'a> Reader<'a> {
    /// Cuts the text at line ends. Gives `None` if a cut turns out to lie inside a quoted cell.
    fn read_in(&self, shares: usize) -> Result<Option<Vec<Stretch<'a>>>> {
        let (bytes, start) = (self.text.as_bytes(), self.layout.body_start);
        let cut = |share: usize| {
            let near = start + (bytes.len() - start) * share / shares;
            let line_end = memchr::memchr2(b'\n', b'\r', &bytes[near..]);
            if share == 0 { start } else { line_end.map_or(bytes.len(), |end| near + end + 1) }
        };
        let ranges: Vec<_> = (0..shares).map(|share| cut(share)..cut(share + 1)).collect();
        let mut stretches = Vec::new();
        for (stretch, range) in
            map_shares(ranges.clone(), |range| self.read_stretch(range)).into_iter().zip(ranges)
        {
            let stretch = stretch?;
            if stretch.end != range.end {
                return Ok(None);
            }
            stretches.push(stretch);
        }
        Ok(Some(stretches))
    }

    fn read_stretch(&self, range: Range<usize>) -> Result<Stretch<'a>> {
        let layout = self.layout;
        let mut numbers_only = layout.width <= 4
            && !layout.has_dictionaries
            && layout.columns.ends == [0, 1]
            && !layout.preamble.bipartite
            && self.limits.name_bytes >= 8;
        let (mut tokens, mut comments, mut headers) = (Tokens::new(self.text.len()), 0, 0);
        let (mut data, mut others) = (EdgeData::default(), 0);
        for (rank, (_, title)) in layout.columns.types.iter().enumerate() {
            tokens.edges.types.column(rank, title);
        }
        let (mut rows, mut row) = (Rows::new(self.text, layout.separator, range.start), Row::default());
        loop {
            if numbers_only {
                rows.position = match layout.width {
                    2 => self.read_numbers::<2>(rows.position..range.end, &mut tokens),
                    3 => self.read_numbers::<3>(rows.position..range.end, &mut tokens),
                    _ => self.read_numbers::<4>(rows.position..range.end, &mut tokens),
                };
            }
            if rows.position >= range.end {
                break;
            }
            if rows.comment().is_some_and(|rest| !self.is_marked_edge(rest, rows.position)) {
                rows.skip_line();
                comments += 1;
                continue;
            }
            rows.read(&mut row)?;
            // Where most lines are of another kind, each try would only cost time.
            others += 1;
            numbers_only &= others < 1000 || 2 * others < tokens.edges.ends.len();
            if self.repeats_header(&row) {
                headers += 1;
            } else if !row.cells.is_empty() {
                self.add(&mut row, &mut data, &mut tokens).map_err(|error| error.at(self.text, row.start))?;
            }
        }
        tokens.flush();
        Ok(Stretch { tokens, comments, headers, end: rows.position.min(self.text.len()) })
    }

    /// Reads lines of plain whole numbers, the common case, and returns where another kind starts.
    #[inline]
    fn read_numbers<const WIDTH: usize>(&self, range: Range<usize>, tokens: &mut Tokens) -> usize {
        let (bytes, separator, mut at) = (self.text.as_bytes(), self.layout.separator, range.start);
        let columns = &self.layout.columns;
        while at < range.end && tokens.edges.ends.len() < self.limits.edges {
            let Some(line) = bytes[at..].first_chunk::<36>() else { break };
            if matches!(line[0], b'\n' | b'\r') {
                at += 1;
                continue;
            }
            let (mut numbers, mut starts) = ([0; WIDTH], [0; 5]);
            for column in 0..WIDTH {
                let Some((number, digits)) = leading_number(&line[starts[column]..]) else { return at };
                let next = line[starts[column] + digits];
                let ends_cell = match column + 1 == WIDTH {
                    true => matches!(next, b'\n' | b'\r'),
                    false => next == separator || (separator == BLANKS && next == b'\t'),
                };
                if !ends_cell {
                    return at;
                }
                (numbers[column], starts[column + 1]) = (number, starts[column] + digits + 1);
            }
            if numbers[0].max(numbers[1]) >= tokens.number_bound {
                break;
            }
            if WIDTH == 2 {
                tokens.edges.ends.push([numbers[0], numbers[1]]);
            } else {
                for (place, &(column, _)) in columns.types.iter().enumerate() {
                    let name = &self.text[at + starts[column]..at + starts[column + 1] - 1];
                    tokens.edges.types.set_name(place, tokens.edges.ends.len(), name);
                }
                let weight = columns.weight.map(|column| numbers[column] as f32);
                tokens.edges.push([numbers[0], numbers[1]], weight, Way::Unstated);
            }
            at += starts[WIDTH];
        }
        at
    }

    #[inline]
    fn add(&self, row: &mut Row<'a>, data: &mut EdgeData, tokens: &mut Tokens<'a>) -> Result<()> {
        let layout = self.layout;
        // A row may lack its last cell, as networkx leaves out a missing weight.
        if row.cells.len() + 1 != layout.width || layout.columns.ends.contains(&row.cells.len()) {
            row.check_width(layout.width)?;
        }
        let weight = layout.columns.weight.map_or(Ok(None), |column| layout.decimals.parse(row.cell(column)));
        data.reset(weight.map_err(|error| error.about("weight_column"))?);
        for (place, &(column, _)) in layout.columns.types.iter().enumerate() {
            data.offer_type(place, row.cell(column), &mut tokens.edges.types);
        }
        if layout.has_dictionaries {
            for (key, value) in dictionary::entries(row.cell(2))? {
                data.offer(key, value, &mut tokens.edges.types, self.hints)?;
            }
        }
        tokens.edges.push_with([0, 0], data, Way::Unstated);
        for (end, column) in layout.columns.ends.into_iter().enumerate() {
            self.limits.check_name(row.cell(column))?;
            let mut name = std::mem::take(&mut row.cells[column]);
            if layout.preamble.bipartite {
                name = Cow::Owned([["left:", "right:"][end], &name].concat());
            }
            tokens.set_end(end, name);
        }
        self.limits.check_edges(tokens.edges.ends.len())?;
        self.limits.check_nodes(tokens.text_names().len())
    }

    /// Each of the joined files may have had a byte-order mark, which keeps quotes from being read as such.
    #[inline]
    fn repeats_header(&self, row: &Row) -> bool {
        let Some((first, others)) = self.layout.header.split_first() else { return false };
        row.cells.get(1..).is_some_and(|cells| cells == others)
            && row.cell(0).trim_matches(['\u{feff}', '"']) == first
    }

    /// Whether a line that starts with a comment mark, followed by `rest`, is an edge after all.
    fn is_marked_edge(&self, rest: &str, start: usize) -> bool {
        let layout = self.layout;
        let like_a_name = match layout.marked_names {
            true => rest.starts_with(|first: char| !first.is_whitespace()),
            false => start >= layout.marked_rows_from && rest.starts_with(char::is_alphanumeric),
        };
        let mut row = Row::default();
        like_a_name
            && Rows::new(rest, layout.separator, 0).read(&mut row).is_ok()
            && row.check_width(layout.width).is_ok()
    }
}

/// The value and length of up to eight leading digits, unless they start with a needless zero.
#[inline]
fn leading_number(bytes: &[u8]) -> Option<(u32, usize)> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let digits = u64::from_le_bytes(*bytes.first_chunk()?) ^ (ONES * 0x30);
    let others = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
    let length = others.trailing_zeros() as usize / 8;
    if length == 0 || (length > 1 && bytes[0] == b'0') {
        return None;
    }
    // Neighbouring digits join into twos, then fours, then all eight.
    let ones = digits << (64 - 8 * length);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, length))
}
