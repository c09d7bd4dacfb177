//! The target graph cut down to the nodes that are still looking for a partner, so that a search for candidates skips the rest.

use std::ops::Range;

use crate::align::lists::Lists;
use crate::align::problem::edge_codes::EdgeCodes;
use crate::align::problem::side::Side;
use crate::graph::NodeId;

pub struct UnmatchedAdjacency {
    /// Each target node's unmatched neighbours.
    rows: Lists<NodeId>,
    codes: EdgeCodes,
    pub unmatched: usize,
}

impl UnmatchedAdjacency {
    pub fn new(side: &Side, unmatched: &[NodeId]) -> Self {
        let ends =
            unmatched.iter().flat_map(|&node| side.neighbours(node).iter().map(move |&other| (other, node)));
        let rows = Lists::grouped(side.len(), ends);
        let mut codes = side.codes.like(rows.items.len());
        if !codes.is_empty() {
            let mut next: Vec<u32> =
                side.adjacency.nodes().map(|node| rows.range(node).start as u32).collect();
            for (other, code) in unmatched.iter().flat_map(|&node| side.edges(node)) {
                codes.set(next[other as usize] as usize, code.reversed());
                next[other as usize] += 1;
            }
        }
        Self { rows, codes, unmatched: unmatched.len() }
    }

    /// A node's unmatched neighbours, and where their codes are.
    #[inline]
    pub fn row(&self, node: NodeId) -> (&[NodeId], &EdgeCodes, Range<usize>) {
        (self.rows.get(node), &self.codes, self.rows.range(node))
    }
}
