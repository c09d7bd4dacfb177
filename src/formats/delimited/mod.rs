//! Formats made of rows and cells: edge lists, adjacency matrices and SIF.

mod adjacency;
mod edge_list;
mod first_row;
pub mod frame;
mod header;
mod layout;
pub mod rows;
pub mod sample;
mod sif;
mod tokens;

use super::builder::Builder;
use super::error::{Result, ambiguous, malformed};
use crate::formats::Hints;
use first_row::FirstRow;
use layout::Layout;
use sample::Sample;

/// Returns the format that it found.
pub fn read(text: &str, wanted: Option<&str>, builder: &mut Builder) -> Result<&'static str> {
    if wanted == Some("sif") {
        return sif::read(text, builder).map(|()| "sif");
    }
    let (sample, hints) = (Sample::take(text)?, builder.hints);
    if sample.rows.is_empty() && sample.marked.is_empty() {
        return Err(malformed("the file is empty"));
    }
    let guess = wanted.is_none() && hints.source_column.is_none() && hints.target_column.is_none();
    if wanted == Some("adjacency") || (guess && adjacency::recognise(&sample)) {
        return adjacency::read(&sample, builder).map(|()| "adjacency");
    }
    let header = header::find(&sample, hints)?;
    if guess
        && header.names.is_none()
        && (hints.weight_column.is_none() || hints.refuses_weights())
        && sif::recognise(&sample)
    {
        return sif::read(text, builder).map(|()| "sif");
    }
    let layout = Layout::of(&sample, &header, builder)?;
    edge_list::read(text, &layout, builder)?;
    if header.names.is_some() || hints.header.is_some() {
        return Ok("edgelist");
    }
    // Only the whole file shows whether the first row's cells are nodes.
    let names = builder.names.get_or_insert_default();
    match first_row::judge(&sample, header.body, layout.columns.ends, &builder.edges, names) {
        FirstRow::Edge => {}
        FirstRow::Header => {
            builder.restart();
            let header = header::find(&sample, &Hints { header: Some(true), ..hints.clone() })?;
            edge_list::read(text, &Layout::of(&sample, &header, builder)?, builder)?;
        }
        FirstRow::Unclear(reason) => {
            let message = format!(
                "this row may be a header, as {reason}; set header=true if it is one, or set header=false"
            );
            return Err(ambiguous("header", message).at(text, header.body[0].start));
        }
    }
    Ok("edgelist")
}
