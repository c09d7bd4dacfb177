//! One graph in the engine's own numbering.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Plan;
use super::hash::combine;
use crate::graph::{Adjacency, Graph, NodeId};

/// Nodes are numbered by falling degree, so the hubs are a prefix and hot rows share cache.
/// Equal degrees are ordered by a seeded hash that differs between the sides: a tie broken by
/// position is then a fair draw, and owes nothing to names or line order.
pub struct Side {
    pub adjacency: Adjacency,
    /// Each node's id in the user's graph.
    pub original: Vec<NodeId>,
    /// The inverse of `original`.
    pub rank: Vec<NodeId>,
}

impl Side {
    pub fn new(graph: &Graph, plan: &Plan, side: u64) -> Self {
        let given = graph.adjacency();
        let salt = combine(plan.random_seed, side);
        let mut original: Vec<NodeId> = given.nodes().collect();
        original.par_sort_by_cached_key(|&node| (Reverse(given.degree(node)), combine(salt, node.into())));
        let mut rank = vec![0; original.len()];
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for (new, &old) in (0..).zip(&original) {
            rank[old as usize] = new;
        }
        for &old in &original {
            let start = neighbours.len();
            neighbours.extend(given.neighbours(old).iter().map(|&node| rank[node as usize]));
            neighbours[start..].sort_unstable();
            starts.push(neighbours.len() as u32);
        }
        Self { adjacency: Adjacency::from_rows(starts, neighbours), original, rank }
    }
}
