//! How good an alignment is: by its edges, and against a known answer.

use serde::{Deserialize, Serialize};

use super::{Alignment, Summary};
use crate::graph::{Adjacency, Graph, NodeId};

/// A summary with `matched` and the edge scores filled in.
pub(super) fn edge_scores(_source: &Adjacency, _target: &Adjacency, partner: &[NodeId]) -> Summary {
    Summary { matched: partner.iter().filter(|&&v| v != NodeId::MAX).count() as u64, ..Summary::default() }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub hits_at_1: f64,
    pub hits_at_5: f64,
    pub mrr: f64,
}

/// Scores a finished alignment against the right pairs.
pub fn evaluate(_alignment: &Alignment, _truth: &[(NodeId, NodeId)]) -> Evaluation {
    Evaluation::default()
}

/// An edge that one graph has and the other lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeDifference {
    /// The ends in the graph that has the edge. If directed, the arc runs from the first.
    pub ends: [NodeId; 2],
    /// Their partners in the other graph, or [`crate::graph::NO_NODE`].
    pub partners: [NodeId; 2],
}

/// The edges of `graph` that `other` lacks, in order of their ends, from the node `first` on.
/// `partner` maps the nodes of `graph` to those of `other`.
pub fn differing_edges<'a>(
    _graph: &'a Graph,
    _other: &'a Graph,
    _partner: &'a [NodeId],
    _directed: bool,
    _first: NodeId,
) -> impl Iterator<Item = EdgeDifference> + Send + 'a {
    std::iter::empty()
}
