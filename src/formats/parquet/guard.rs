//! The Parquet library allocates, and recurses, as a file's own figures tell it to. A failed
//! allocation cannot be caught, so those figures are checked before the library sees them.

use std::io::Read;

use ::parquet::basic::{Compression, Encoding};
use ::parquet::column::page::{Page, PageMetadata, PageReader};
use ::parquet::errors::{ParquetError, Result as ParquetResult};
use ::parquet::file::reader::RowGroupReader;

use super::damaged;
use super::thrift::{varint, walk};
use crate::formats::Limits;
use crate::formats::error::{Result, too_large};
use crate::formats::limits::at_most;

/// How many more bytes may come out of compressed pages.
pub struct Budget {
    limit: usize,
    left: usize,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Self { limit: limits.bytes, left: limits.bytes }
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.left = self.left.checked_sub(bytes).ok_or_else(|| too_large(self.limit))?;
        Ok(())
    }
}

/// Bounds the schema's size and depth. Its elements are listed depth first, each with its name
/// (field 4) and, for a group, its count of children (field 5).
pub fn check_footer(file: &[u8], limits: &Limits) -> Result<()> {
    let footer = file.strip_suffix(b"PAR1").and_then(|rest| {
        let (rest, length) = rest.split_last_chunk()?;
        rest.get(rest.len().checked_sub(u32::from_le_bytes(*length) as usize)?..)
    });
    let (mut elements, mut longest, mut deepest) = (0, 0, 0);
    let mut children_left: Vec<i64> = Vec::new();
    let mut visit = |path: &[i64], value: i64| match path {
        [2, 4] => {
            (elements, longest) = (elements + 1, longest.max(value as usize));
            while children_left.pop_if(|left| *left == 0).is_some() {}
            children_left.last_mut().into_iter().for_each(|left| *left -= 1);
        }
        [2, 5] if value != 0 && deepest <= limits.nesting => {
            children_left.push(value.max(1));
            deepest = deepest.max(children_left.len());
        }
        _ => {}
    };
    footer.and_then(|mut footer| walk(&mut footer, &mut visit)).ok_or_else(|| damaged("bad footer"))?;
    limits.check_nesting(deepest)?;
    at_most(elements, 4096, "columns")?;
    at_most(longest, 1024, "bytes in a column's name")
}

/// A column chunk's pages, decompressed, with no count in them larger than the data can bear out.
pub fn checked_pages(
    file: &[u8],
    group: &dyn RowGroupReader,
    column: usize,
    budget: &mut Budget,
) -> Result<Pages> {
    let chunk = group.metadata().column(column);
    let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
    let bytes = file.get(start as usize..).and_then(|rest| rest.get(..chunk.compressed_size() as usize));
    let mut bytes = bytes.ok_or_else(|| damaged("a column lies outside the file"))?;
    // Chunks may overlap, so each pays for the bytes that it covers.
    while !bytes.is_empty() {
        let before = bytes.len();
        let size =
            check_page_size(&mut bytes, matches!(chunk.compression(), Compression::GZIP(_)), budget.left);
        budget.spend(size.ok_or_else(|| damaged("bad page header"))?.max(before - bytes.len()))?;
    }
    let pages: Vec<Page> =
        group.get_column_page_reader(column).and_then(|pages| pages.collect()).map_err(damaged)?;
    let (rows, has_levels) = (group.metadata().num_rows() as u64, chunk.column_descr().max_def_level() > 0);
    // No value in a dictionary takes less than four bytes, unless it has a fixed length.
    let value_bytes =
        u64::try_from(chunk.column_descr().type_length()).map_or(4, |length| length.clamp(1, 4));
    for page in &pages {
        check_counts(page, rows, has_levels, value_bytes)
            .ok_or_else(|| damaged("a page declares too many values"))?;
    }
    Ok(Pages(pages.into_iter()))
}

/// Steps over a page, and returns its size once decompressed.
fn check_page_size(input: &mut &[u8], gzip: bool, most: usize) -> Option<usize> {
    let (mut plain, mut stored, mut levels) = (0, 0, [0, 0]);
    walk(input, &mut |path, value| match path {
        [2] => plain = value,
        [3] => stored = value,
        [8, field @ (5 | 6)] => levels[*field as usize - 5] = value,
        _ => {}
    })?;
    let (plain, body) = (usize::try_from(plain).ok()?, input.split_off(..usize::try_from(stored).ok()?)?);
    // No codec here shrinks data further; zstd comes closest, with 4 bytes for 128 KiB.
    if plain / 32_768 > body.len() {
        return None;
    }
    // The other codecs stop at the declared size, but gzip is read to its end.
    if gzip && plain <= most {
        let packed = body.get(usize::try_from(levels[0].checked_add(levels[1])?).ok()?..)?;
        let mut inflated = flate2::bufread::MultiGzDecoder::new(packed).take(plain as u64 + 1);
        if std::io::copy(&mut inflated, &mut std::io::sink()).is_ok_and(|size| size > plain as u64) {
            return None;
        }
    }
    Some(plain)
}

fn check_counts(page: &Page, rows: u64, has_levels: bool, value_bytes: u64) -> Option<()> {
    let (buffer, count) = (page.buffer(), u64::from(page.num_values()));
    if page.is_dictionary_page() {
        return (count <= buffer.len() as u64 / value_bytes).then_some(());
    }
    let runs = match page.encoding() {
        _ if count > rows => return None,
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => return Some(()),
    };
    let levels = match page {
        Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
            *def_levels_byte_len as usize + *rep_levels_byte_len as usize
        }
        _ if !has_levels => 0,
        Page::DataPage { def_level_encoding: Encoding::RLE, .. } => {
            4 + u32::from_le_bytes(*buffer.first_chunk()?) as usize
        }
        _ => return None,
    };
    let mut values = buffer.get(levels..)?;
    (0..runs).try_for_each(|_| skip_delta_run(&mut values, count))
}

/// Steps over a run of delta-packed lengths, if it has at most `most`.
fn skip_delta_run(input: &mut &[u8], most: u64) -> Option<()> {
    let [block, miniblocks, count, _first] = [varint(input)?, varint(input)?, varint(input)?, varint(input)?];
    let per_miniblock =
        block.checked_div(miniblocks).filter(|size| (1..=1 << 20).contains(size) && count <= most)?;
    let mut left = count.saturating_sub(1);
    while left > 0 {
        varint(input)?;
        for &width in input.split_off(..usize::try_from(miniblocks).ok()?)? {
            if left > 0 {
                let bytes = (per_miniblock * u64::from(width) / 8) as usize;
                *input = input.get(bytes..).unwrap_or_default();
                left = left.saturating_sub(per_miniblock);
            }
        }
    }
    Some(())
}

pub struct Pages(std::vec::IntoIter<Page>);

impl Pages {
    /// Whether each value may repeat the one before, so that many together are far larger than the page.
    pub fn share_prefixes(&self) -> bool {
        self.0.as_slice().iter().any(|page| page.encoding() == Encoding::DELTA_BYTE_ARRAY)
    }
}

impl Iterator for Pages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(Ok)
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        Ok(self.0.next())
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        let describe = |page: &Page| PageMetadata {
            num_rows: None,
            num_levels: Some(page.num_values() as usize),
            is_dict: page.is_dictionary_page(),
        };
        Ok(self.0.as_slice().first().map(describe))
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.0.next().map(drop).ok_or_else(|| ParquetError::EOF("no page is left".into()))
    }
}
