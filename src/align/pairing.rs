//! A one-to-one matching that can be read from either side.

use super::colours::Partition;
use crate::graph::{NO_NODE, NodeId};

#[derive(Clone, Debug, PartialEq)]
pub struct Pairing {
    /// The partner of each source node, then of each target node.
    partners: [Vec<NodeId>; 2],
}

impl Pairing {
    pub fn new(sizes: [usize; 2], pairs: impl IntoIterator<Item = (NodeId, NodeId)>) -> Self {
        let mut pairing = Self { partners: sizes.map(|size| vec![NO_NODE; size]) };
        for (source, target) in pairs {
            pairing.join_if_free(source, target);
        }
        pairing
    }

    /// The partner of each node of one side, or [`NO_NODE`].
    #[inline]
    pub fn of_side(&self, side: usize) -> &[NodeId] {
        &self.partners[side]
    }

    #[inline]
    pub fn target(&self, source: NodeId) -> Option<NodeId> {
        Some(self.partners[0][source as usize]).filter(|&node| node != NO_NODE)
    }

    #[inline]
    pub fn source(&self, target: NodeId) -> Option<NodeId> {
        Some(self.partners[1][target as usize]).filter(|&node| node != NO_NODE)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        (0..).zip(self.partners[0].iter().copied()).filter(|&(_, target)| target != NO_NODE)
    }

    /// Takes time by the number of nodes, as does [`Pairing::is_empty`].
    pub fn len(&self) -> usize {
        self.pairs().count()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs().next().is_none()
    }

    /// The median of the matched source nodes' values, or 0 if there are none.
    pub fn median(&self, values: &[f32]) -> f32 {
        let mut matched: Vec<f32> = self.pairs().map(|(source, _)| values[source as usize]).collect();
        let middle = matched.len() / 2;
        if matched.is_empty() { 0.0 } else { *matched.select_nth_unstable_by(middle, f32::total_cmp).1 }
    }

    /// The nodes of one side with no partner, in order.
    pub fn free(&self, side: usize) -> impl Iterator<Item = NodeId> {
        (0..).zip(&self.partners[side]).filter(|&(_, &partner)| partner == NO_NODE).map(|(node, _)| node)
    }

    /// Whether an exchange of interchangeable nodes would give this pair.
    pub fn holds_up_to_twins(
        &self,
        [sources, targets]: &[Partition; 2],
        source: NodeId,
        target: NodeId,
    ) -> bool {
        let is_twin = |holder| sources.same(source, holder);
        self.target(source)
            .is_some_and(|own| targets.same(own, target) || self.source(target).is_some_and(is_twin))
    }

    /// Returns whether both were free.
    #[inline]
    pub fn join_if_free(&mut self, source: NodeId, target: NodeId) -> bool {
        let free = self.target(source).is_none() && self.source(target).is_none();
        if free {
            self.partners[0][source as usize] = target;
            self.partners[1][target as usize] = source;
        }
        free
    }

    /// Returns the partner that the source node had.
    #[inline]
    pub fn release(&mut self, source: NodeId) -> Option<NodeId> {
        let target = self.target(source)?;
        self.partners[0][source as usize] = NO_NODE;
        self.partners[1][target as usize] = NO_NODE;
        Some(target)
    }
}
