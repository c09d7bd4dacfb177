//! Tables about the nodes of known graphs: truth, seeds, priors, labels and features.
//!
//! Each reader takes a delimited file, plain or gzipped, or the text of a JSON array of rows.

use super::{Limits, ReadError};
use crate::graph::{Features, Names, NodeId};

/// One-to-one `[source, target]` rows. A job's matches, as CSV or NDJSON, are such a table.
pub fn read_pairs(
    _bytes: &[u8],
    _source: &Names,
    _target: &Names,
    _limits: &Limits,
) -> Result<Vec<(NodeId, NodeId)>, ReadError> {
    todo!()
}

/// `[source, target, score]` rows.
pub fn read_scores(
    _bytes: &[u8],
    _source: &Names,
    _target: &Names,
    _limits: &Limits,
) -> Result<Vec<(NodeId, NodeId, f32)>, ReadError> {
    todo!()
}

/// `[node, label]` rows, each node at most once.
pub fn read_labels(
    _bytes: &[u8],
    _names: &Names,
    _limits: &Limits,
) -> Result<Vec<(NodeId, String)>, ReadError> {
    todo!()
}

/// `[node, number, …]` rows, each node at most once.
pub fn read_features(_bytes: &[u8], _names: &Names, _limits: &Limits) -> Result<Features, ReadError> {
    todo!()
}
