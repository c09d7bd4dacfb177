//! What a user knows beyond the edges.

use super::side::Side;
use crate::graph::{Features, NodeId};

/// Arrays of two hold the source's part, then the target's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Knowledge {
    /// One-to-one pairs known to be right, which stay fixed.
    pub seeds: Vec<(NodeId, NodeId)>,
    /// One-to-one pairs that may be wrong. The search begins there.
    pub start: Vec<(NodeId, NodeId)>,
    /// Evidence for pairs, on any scale where more is better.
    pub prior: Vec<(NodeId, NodeId, f32)>,
    /// A number for each node. Nodes match only where the numbers are equal, or one is [`Self::NO_LABEL`].
    pub labels: Option<[Vec<u32>; 2]>,
    /// Evidence: the columns mean the same on both sides.
    pub features: Option<[Features; 2]>,
}

impl Knowledge {
    /// The label of a node whose label is unknown. It forbids nothing.
    pub const NO_LABEL: u32 = u32::MAX;

    /// The seeds in the engine's numbering, and in an order that forgets the order of the rows.
    pub(super) fn renumbered_seeds(&self, [source, target]: [&Side; 2]) -> Vec<(NodeId, NodeId)> {
        let renumbered = |&(u, v): &(NodeId, NodeId)| (source.rank[u as usize], target.rank[v as usize]);
        let mut seeds: Vec<_> = self.seeds.iter().map(renumbered).collect();
        seeds.sort_unstable();
        seeds.dedup();
        seeds
    }
}
