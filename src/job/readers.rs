//! The readers of tables, each giving its rows and its warnings.

use crate::formats::{Limits, ReadError, tables};
use crate::graph::{Attribute, Attributes, Names, NodeId, Values};

pub use read_pairs as read_seeds;

pub struct Table<T> {
    pub rows: T,
    pub warnings: Vec<String>,
}

type Read<T> = Result<Table<T>, ReadError>;

fn table<T>(rows: T) -> Table<T> {
    Table { rows, warnings: Vec::new() }
}

pub fn read_pairs(
    bytes: &[u8],
    _: Option<&str>,
    source: &Names,
    target: &Names,
    limits: &Limits,
) -> Read<Vec<(NodeId, NodeId)>> {
    tables::read_pairs(bytes, source, target, limits).map(table)
}

pub fn read_scores(
    bytes: &[u8],
    _: Option<&str>,
    source: &Names,
    target: &Names,
    limits: &Limits,
) -> Read<Vec<(NodeId, NodeId, f32)>> {
    tables::read_scores(bytes, source, target, limits).map(table)
}

pub fn read_labels(
    bytes: &[u8],
    _: Option<&str>,
    names: &Names,
    limits: &Limits,
) -> Read<Vec<(NodeId, String)>> {
    tables::read_labels(bytes, names, limits).map(table)
}

pub fn read_features(bytes: &[u8], _: Option<&str>, names: &Names, limits: &Limits) -> Read<Attributes> {
    let tables::NamedFeatures { features, columns } = tables::read_features(bytes, names, limits)?;
    let column = |at: usize| {
        let mut numbers = vec![f64::NAN; names.len()];
        for (&node, row) in features.nodes.iter().zip(features.values.chunks(features.width)) {
            numbers[node as usize] = row[at].into();
        }
        Attribute::new(columns.get(at).cloned().unwrap_or_default(), Values::Numbers(numbers))
    };
    Ok(table((0..features.width).map(column).collect()))
}
