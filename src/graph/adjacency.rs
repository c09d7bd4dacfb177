//! Who is next to whom, as a symmetric sparse pattern.

use std::ops::Range;

use sprs::CsMatI;

use super::NodeId;

/// Compressed sparse rows. Every edge is an entry in the rows of both its ends, and rows ascend.
/// A node that the graph lacks has no entries.
#[derive(Clone, Debug, PartialEq)]
pub struct Adjacency(CsMatI<(), NodeId, u32>);

impl Adjacency {
    /// Row `u` is `neighbours[starts[u]..starts[u + 1]]`. Panics unless every row ascends.
    pub(crate) fn from_rows(starts: Vec<u32>, neighbours: Vec<NodeId>) -> Self {
        Self::try_from_rows(starts, neighbours).expect("rows ascend and name only nodes")
    }

    pub(super) fn try_from_rows(starts: Vec<u32>, neighbours: Vec<NodeId>) -> Option<Self> {
        let (nodes, entries) = (starts.len().checked_sub(1)?, vec![(); neighbours.len()]);
        CsMatI::try_new((nodes, nodes), starts, neighbours, entries).ok().map(Self)
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.0.rows()
    }

    #[inline]
    pub fn edge_count(&self) -> usize {
        self.0.indices().len() / 2
    }

    #[inline]
    pub fn nodes(&self) -> Range<NodeId> {
        0..self.node_count() as NodeId
    }

    /// Where a node's row lies in the per-entry arrays, such as the weights.
    #[inline]
    pub fn entries(&self, node: NodeId) -> Range<usize> {
        let starts = self.0.indptr().into_raw_storage();
        match starts.get(node as usize..node as usize + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn neighbours(&self, node: NodeId) -> &[NodeId] {
        &self.0.indices()[self.entries(node)]
    }

    #[inline]
    pub fn degree(&self, node: NodeId) -> usize {
        self.entries(node).len()
    }

    /// The entry of `to` in the row of `from`, if they are connected.
    #[inline]
    pub fn entry(&self, from: NodeId, to: NodeId) -> Option<usize> {
        let offset = self.neighbours(from).binary_search(&to).ok()?;
        Some(self.entries(from).start + offset)
    }

    /// The pattern as a matrix.
    pub(crate) fn matrix(&self) -> &CsMatI<(), NodeId, u32> {
        &self.0
    }
}
