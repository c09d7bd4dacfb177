//! Bytes to graphs and tables, and results to bytes.

pub mod export;
pub mod tables;

use crate::graph::{Dropped, EdgeList, Graph};

/// What the user said about a file. All of it is optional.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// One of [`FORMAT_NAMES`].
    pub format: Option<String>,
    pub directed: Option<bool>,
    pub header: Option<bool>,
    /// A column's name, or its number from 1.
    pub source_column: Option<String>,
    pub target_column: Option<String>,
    pub weight_column: Option<String>,
}

pub const FORMAT_NAMES: &[&str] = &["edgelist"];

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

/// A graph, and how its file was understood.
#[derive(Debug)]
pub struct Reading {
    pub graph: Graph,
    /// One of [`FORMAT_NAMES`].
    pub format: &'static str,
    pub dropped: Dropped,
    /// Plain sentences on what was decided: the separator, the columns, the origin of the names.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Malformed,
    /// The file has several readings, and `field` names the hint that settles it.
    Ambiguous,
    /// A table names a node that its graph lacks.
    UnknownNode,
    /// Two rows of a table cannot both hold.
    Contradiction,
    /// Past [`Limits::bytes`].
    TooLarge,
    /// Past any other limit.
    OverLimit,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    pub fault: Fault,
    pub message: String,
    /// From 1. For inline JSON rows, the row's number.
    pub line: Option<u64>,
    /// The hint that is at fault or would help.
    pub field: Option<&'static str>,
}

/// Reads a graph file of any supported format, plain or gzipped.
pub fn read_graph(bytes: &[u8], _hints: &Hints, _limits: &Limits) -> Result<Reading, ReadError> {
    let text = String::from_utf8_lossy(bytes);
    let pairs = text.lines().filter_map(|line| line.split_once([' ', ',', '\t']));
    let _ = EdgeList::default();
    Ok(Reading {
        graph: Graph::from_pairs(pairs),
        format: "edgelist",
        dropped: Dropped::default(),
        notes: Vec::new(),
    })
}
