//! The target graph cut down to the nodes that are still looking for a partner, so that walks skip the rest.

use crate::align::kinds::Kind;
use crate::align::side::Side;
use crate::graph::NodeId;

/// Each target node's neighbours that are still looking for a partner.
pub struct OpenRows {
    starts: Vec<u32>,
    neighbours: Vec<NodeId>,
    /// As the row's node sees each edge; empty if the job has no kinds.
    kinds: Vec<Kind>,
}

impl OpenRows {
    pub fn new(side: &Side, open: &[NodeId]) -> Self {
        let mut starts = vec![0u32; side.len() + 2];
        for &node in open {
            side.neighbours(node).iter().for_each(|&neighbour| starts[neighbour as usize + 2] += 1);
        }
        (2..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut neighbours = vec![0; starts[side.len() + 1] as usize];
        let mut kinds = vec![Kind::default(); if side.kinds.is_empty() { 0 } else { neighbours.len() }];
        for &node in open {
            for (neighbour, kind) in side.edges(node) {
                let end = &mut starts[neighbour as usize + 1];
                neighbours[*end as usize] = node;
                kinds.get_mut(*end as usize).into_iter().for_each(|slot| *slot = kind.reversed());
                *end += 1;
            }
        }
        Self { starts, neighbours, kinds }
    }

    #[inline]
    pub fn row(&self, node: NodeId) -> &[NodeId] {
        &self.neighbours[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// The kinds of the edges of [`OpenRows::row`], if the job has any.
    #[inline]
    pub fn kinds(&self, node: NodeId) -> &[Kind] {
        self.kinds
            .get(self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize)
            .unwrap_or_default()
    }
}
