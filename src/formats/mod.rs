//! Bytes to graphs and tables, and results to bytes.

mod adjacency_list;
mod builder;
mod columns;
mod declared;
mod delimited;
mod detect;
mod error;
pub mod export;
mod foreign;
mod gexf;
mod gml;
mod graphml;
mod input;
mod interner;
mod json;
mod leda;
mod matrix_market;
mod npz;
mod numbers;
mod pajek;
mod parquet;
pub mod tables;
mod weights;
mod xml;

use crate::graph::{Dropped, Graph};
use builder::Builder;
pub use error::{Fault, ReadError};

/// What the user said about a file. All of it is optional.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub name: Option<String>,
    pub type_column: Option<String>,
    pub name_attribute: Option<String>,
    pub sheet: Option<String>,
    /// One of [`FORMAT_NAMES`].
    pub format: Option<String>,
    pub directed: Option<bool>,
    pub header: Option<bool>,
    /// A column's name, or its number from 1.
    pub source_column: Option<String>,
    pub target_column: Option<String>,
    /// Also the name of an edge attribute, or `none` to leave the weights out.
    pub weight_column: Option<String>,
}

impl Hints {
    fn refuses_weights(&self) -> bool {
        self.weight_column.as_deref().is_some_and(|name| name.eq_ignore_ascii_case("none"))
    }
}

pub const FORMAT_NAMES: &[&str] = &[
    "edgelist",
    "adjacency",
    "adjlist",
    "sif",
    "mtx",
    "graphml",
    "gml",
    "gexf",
    "pajek",
    "leda",
    "json",
    "cytoscape",
    "parquet",
    "npz",
];

/// The largest input that is read.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// After decompression.
    pub bytes: usize,
    pub nodes: usize,
    pub edges: usize,
    pub name_bytes: usize,
    pub nesting: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { bytes: 2 << 30, nodes: 20_000_000, edges: 100_000_000, name_bytes: 1024, nesting: 64 }
    }
}

impl Limits {
    /// These limits, lowered so that reading a file takes about this much memory at most, besides
    /// the file as it was given.
    pub fn within_memory(self, bytes: usize) -> Self {
        Self {
            bytes: self.bytes.min(bytes / 4),
            nodes: self.nodes.min(bytes / 400),
            edges: self.edges.min(bytes / 56),
            ..self
        }
    }
}

/// A graph, and how its file was understood.
#[derive(Debug)]
pub struct Reading {
    pub graph: Graph,
    /// One of [`FORMAT_NAMES`].
    pub format: &'static str,
    pub dropped: Dropped,
    /// Plain sentences on what was decided: the separator, the columns, the origin of the names.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// Reads a graph file of any supported format, plain or gzipped.
pub fn read_graph(bytes: &[u8], hints: &Hints, limits: &Limits) -> Result<Reading, ReadError> {
    let wanted = hints.format.as_deref().map(detect::named).transpose()?;
    let bytes = input::inflate(bytes, limits)?;
    let mut builder = Builder::new(hints, limits, bytes.len());
    let format = match wanted.or_else(|| detect::binary(&bytes)) {
        Some("parquet") => parquet::read(&bytes, &mut builder).map(|()| "parquet")?,
        Some("npz") => npz::read(&bytes, &mut builder).map(|()| "npz")?,
        _ => read_text(&input::decode(&bytes)?, wanted, &mut builder)?,
    };
    drop(bytes);
    builder.finish(format)
}

fn read_text(
    text: &str,
    wanted: Option<&'static str>,
    builder: &mut Builder,
) -> Result<&'static str, ReadError> {
    let format = match wanted {
        Some(format) => format,
        None => detect::text(text)?.unwrap_or_default(),
    };
    match format {
        "adjlist" => adjacency_list::read(text, builder)?,
        "mtx" => matrix_market::read(text, builder)?,
        "graphml" => graphml::read(text, builder)?,
        "gml" => gml::read(text, builder)?,
        "gexf" => gexf::read(text, builder)?,
        "pajek" => pajek::read(text, builder)?,
        "leda" => leda::read(text, builder)?,
        "json" | "cytoscape" => return json::read(text, builder),
        _ => return delimited::read(text, wanted, builder),
    }
    Ok(format)
}
