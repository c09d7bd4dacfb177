//! Graphs in rows and cells: edge lists, triples, adjacency matrices and SIF.
//!
//! The first rows settle the separator and whatever names can settle. What rests on the cells' values
//! (whether the first row is an edge, and what three unnamed columns hold) is judged from the whole file
//! once it is read, and the file is read again in the rare case that the first reading was wrong.

mod adjacency;
mod dictionary;
mod edge_columns;
mod edge_list;
pub mod first_row;
pub mod header;
mod layout;
mod matrix;
mod odd_names;
pub mod rows;
pub mod sample;
pub mod sif;
mod three_columns;
mod tokens;

use super::builder::Builder;
use super::columns::find_ends;
use super::error::{Result, malformed};
use super::numbers::{is_number, is_whole};
use super::sheet::{Sheet, SheetWriter};
use header::Header;
use layout::Layout;
use matrix::Matrix;
use sample::Sample;

/// `meaning` is `edgelist` or `adjacency`, if that is known. Returns the format that it found.
pub fn read(sheet: &Sheet, meaning: Option<&'static str>, builder: &mut Builder) -> Result<&'static str> {
    let mut sample = Sample::take(sheet)?;
    let has_header = builder.hints.header.or(sheet.header).map(|has| has || sheet.header == Some(true));
    let format = read_as(&sample, has_header, meaning, builder).or_else(|error| {
        // A row of another length changes the reading, wherever in the file it stands.
        if !error.offset.is_some_and(|offset| sample.include(offset)) {
            return Err(error);
        }
        builder.warnings.clear();
        builder.restart();
        read_as(&sample, has_header, meaning, builder).map_err(|_| error)
    });
    builder.warnings.extend_from_slice(&sheet.warnings);
    format.map(|format| sheet.origin.unwrap_or(format)).map_err(|error| sheet.blame(error))
}

fn read_as(
    sample: &Sample,
    has_header: Option<bool>,
    meaning: Option<&str>,
    builder: &mut Builder,
) -> Result<&'static str> {
    if sample.rows.is_empty() {
        let message =
            if sample.marked.is_empty() { "the file is empty" } else { "the file holds only comments" };
        return Err(malformed(message).at_end(sample.text));
    }
    let hinted = builder.hints.columns();
    let guesses = meaning.is_none() && hinted == [None; 4];
    let start = |builder: &mut Builder| {
        builder.restart();
        sample.describe().into_iter().for_each(|note| builder.note(note));
    };
    let read_edges = |layout: &Layout, builder: &mut Builder| {
        start(builder);
        edge_list::read(sample.text, layout, builder)
    };
    if guesses && has_header != Some(true) && is_edge_index(sample) {
        start(builder);
        return read_edge_index(sample, builder);
    }
    if (guesses || meaning == Some("adjacency"))
        && let Some(matrix) = Matrix::find(sample, has_header, guesses)?
    {
        start(builder);
        return adjacency::read(sample, &matrix, builder).map(|()| "adjacency");
    }
    let is_hinted =
        |name: &&str| !is_number(name) && hinted.iter().flatten().any(|hint| hint.eq_ignore_ascii_case(name));
    let mut header =
        Header::find(sample, has_header, |names| find_ends(names).is_some() || names.iter().any(is_hinted))?;
    if guesses && !sample.is_rewritten && header.names.is_none() && sif::recognise(sample) {
        return sif::read(sample.text, builder).map(|()| "sif");
    }

    let mut layout = Layout::of(sample, &header, builder.hints)?;
    read_edges(&layout, builder)?;
    let is_open = has_header.is_none() && !header.names.iter().flatten().any(is_hinted);
    if is_open && let Some(better) = first_row::reconsider(sample, &header, layout.columns.ends, builder)? {
        header = better;
        layout = Layout::of(sample, &header, builder.hints)?;
        read_edges(&layout, builder)?;
    }
    if let Some(columns) = three_columns::reconsider(sample, &header, &layout.columns, builder)? {
        layout.columns = columns;
        read_edges(&layout, builder)?;
    }
    layout.describe(&header, builder);
    odd_names::warn(builder);
    Ok("edgelist")
}

/// Whether the file is a row of sources above a row of targets, as PyTorch Geometric keeps edges.
fn is_edge_index(sample: &Sample) -> bool {
    let [sources, targets] = &sample.rows[..] else { return false };
    let cells = || sources.cells.iter().chain(&targets.cells);
    sample.complete
        && sample.marked.is_empty()
        && sources.cells.len() > 3
        && sources.cells.len() == targets.cells.len()
        && cells().all(|cell| is_whole(cell))
        && cells().any(|cell| cell.parse().is_ok_and(|node: f64| node > 1.0))
}

fn read_edge_index(sample: &Sample, builder: &mut Builder) -> Result<&'static str> {
    let mut writer = SheetWriter::new("edgelist", builder.limits);
    for (source, target) in sample.rows[0].cells.iter().zip(&sample.rows[1].cells) {
        writer.text(source)?;
        writer.text(target)?;
        writer.end_row();
    }
    let format = read(&writer.finish(Some(false)), Some("edgelist"), builder)?;
    builder.warn(
        "The two rows are taken as the sources and the targets. \
        If each is an edge, set source_column and target_column.",
    );
    Ok(format)
}
