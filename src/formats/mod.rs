//! Bytes to graphs and tables, and results to bytes.

mod adjacency_list;
mod attributes;
mod builder;
mod columns;
mod declared;
mod delimited;
mod detect;
mod edge_data;
mod edges;
mod error;
pub mod export;
mod foreign;
mod gexf;
mod gml;
mod graphml;
mod hints;
mod input;
mod interner;
mod json;
mod leda;
mod limits;
mod matrix_market;
mod ntriples;
mod numbers;
mod numpy;
mod pajek;
mod parquet;
mod sheet;
pub mod tables;
mod workbook;
mod xml;

use crate::graph::{Dropped, Graph};
use builder::Builder;
pub use error::{Fault, ReadError};
pub use hints::{FORMAT_NAMES, Hints};
pub use limits::Limits;
use sheet::Sheet;

/// A graph, and how its file was understood.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reading {
    pub graph: Graph,
    /// One of [`FORMAT_NAMES`].
    pub format: &'static str,
    pub dropped: Dropped,
    /// Plain sentences on what was decided: the separator, the columns, the origin of the names.
    pub notes: Vec<String>,
    /// What the user should check: guesses, and data that was left unused.
    pub warnings: Vec<String>,
}

/// Reads a graph file of any supported format, plain or gzipped.
pub fn read_graph(bytes: &[u8], hints: &Hints, limits: &Limits) -> Result<Reading, ReadError> {
    let wanted = hints.format.as_deref().map(detect::named).transpose()?;
    let bytes = input::inflate(bytes, limits)?;
    let mut builder = Builder::new(hints, limits, bytes.len());
    // `edgelist` and `adjacency` say what rows and cells mean, whatever kind of file holds them.
    let meaning = wanted.filter(|format| ["edgelist", "adjacency"].contains(format));
    let format = match wanted.filter(|_| meaning.is_none()).or_else(|| detect::binary(&bytes)) {
        Some("parquet") => {
            let sheet = parquet::sheet(&bytes, limits, |names| columns::of_use_to_edges(names, hints))?;
            delimited::read(&sheet, meaning, &mut builder)?
        }
        Some("xlsx") => {
            delimited::read(&workbook::sheet(&bytes, hints.sheet.as_deref(), limits)?, meaning, &mut builder)?
        }
        Some("npy") => numpy::read_npy(&bytes, meaning, &mut builder).map(|()| "npy")?,
        Some("npz") => numpy::read_npz(&bytes, meaning, &mut builder).map(|()| "npz")?,
        _ => read_text(&input::decode(&bytes)?, wanted, meaning, &mut builder)?,
    };
    drop(bytes);
    builder.finish(format)
}

fn read_text(
    text: &str,
    wanted: Option<&'static str>,
    meaning: Option<&'static str>,
    builder: &mut Builder,
) -> Result<&'static str, ReadError> {
    let extension = detect::extension(builder.hints.name.as_deref());
    let format = match wanted {
        None => detect::text(text, &extension)?,
        Some(_)
            if meaning.is_some() && json::starts_document(text) && json::Document::parse(text).is_ok() =>
        {
            Some("json")
        }
        wanted => wanted,
    };
    match format {
        Some("adjlist") => adjacency_list::read(text, builder)?,
        Some("sif") => delimited::sif::read(text, builder)?,
        Some("mtx") => matrix_market::read(text, builder)?,
        Some("graphml") => graphml::read(text, builder)?,
        Some("gml") => gml::read(text, builder)?,
        Some("gexf") => gexf::read(text, builder)?,
        Some("pajek") => pajek::read(text, builder)?,
        Some("leda") => leda::read(text, builder)?,
        Some("ntriples") => ntriples::read(text, builder)?,
        Some("json" | "cytoscape") => return json::read(text, meaning, builder),
        _ => return delimited::read(&Sheet::of_text(text, &extension), format, builder),
    }
    Ok(format.unwrap_or_default())
}
