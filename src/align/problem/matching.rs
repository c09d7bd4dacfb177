//! A one-to-one matching that can be read from either side.

use crate::align::problem::colours::Partition;
use crate::graph::{NO_NODE, NodeId};

/// A pair and the probability that it is right.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    pub source: NodeId,
    pub target: NodeId,
    pub probability: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Matching {
    /// The partner of each source node, then of each target node.
    partners: [Vec<NodeId>; 2],
}

impl Matching {
    pub fn new(sizes: [usize; 2], pairs: impl IntoIterator<Item = (NodeId, NodeId)>) -> Self {
        Self { partners: sizes.map(|size| vec![NO_NODE; size]) }.with(pairs)
    }

    pub fn sizes(&self) -> [usize; 2] {
        self.partners.each_ref().map(Vec::len)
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

    #[inline]
    pub fn is_matched(&self, side: usize, node: NodeId) -> bool {
        self.partners[side][node as usize] != NO_NODE
    }

    pub fn pairs(&self) -> impl Iterator<Item = (NodeId, NodeId)> + Clone {
        (0..).zip(self.partners[0].iter().copied()).filter(|&(_, target)| target != NO_NODE)
    }

    /// Takes time by the number of nodes, as does [`Matching::is_empty`].
    pub fn len(&self) -> usize {
        self.pairs().count()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs().next().is_none()
    }

    /// The nodes of one side with no partner, in order.
    pub fn free(&self, side: usize) -> impl Iterator<Item = NodeId> {
        (0..).zip(&self.partners[side]).filter(|&(_, &partner)| partner == NO_NODE).map(|(node, _)| node)
    }

    /// Whether an exchange of interchangeable nodes would give this pair.
    pub fn holds_up_to_classes(
        &self,
        [sources, targets]: &[Partition; 2],
        source: NodeId,
        target: NodeId,
    ) -> bool {
        let is_twin = |holder| sources.same(source, holder);
        self.target(source)
            .is_some_and(|own| targets.same(own, target) || self.source(target).is_some_and(is_twin))
    }

    pub fn filtered(&self, keeps: impl Fn(NodeId, NodeId) -> bool) -> Self {
        Self::new(self.sizes(), self.pairs().filter(|&(source, target)| keeps(source, target)))
    }

    /// These pairs, and those of `more` that do not conflict with earlier ones.
    pub fn with(&self, more: impl IntoIterator<Item = (NodeId, NodeId)>) -> Self {
        let mut all = self.clone();
        more.into_iter().for_each(|(source, target)| _ = all.join_if_free(source, target));
        all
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
