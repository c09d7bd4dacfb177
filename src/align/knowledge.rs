//! What a user knows beyond the edges.

use crate::graph::{Attributes, NodeId};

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
    /// Evidence: columns in the same place mean the same on both sides.
    pub features: Option<[Attributes; 2]>,
}

impl Knowledge {
    /// The label of a node whose label is unknown. It forbids nothing.
    pub const NO_LABEL: u32 = u32::MAX;

    #[inline]
    pub(super) fn labels_agree(source: u32, target: u32) -> bool {
        source == target || source.max(target) == Self::NO_LABEL
    }
}
