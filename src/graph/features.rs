//! Numbers that describe nodes.

use super::NodeId;

/// A row of `width` numbers for each of some nodes of one graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    pub width: usize,
    /// The nodes that have a row, each once, in any order.
    pub nodes: Vec<NodeId>,
    /// The rows of `nodes`, one after another. All are finite.
    pub values: Vec<f32>,
}
