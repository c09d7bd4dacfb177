//! One graph in the engine's own numbering.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::hash::combine;
use super::kinds::{self, Kind};
use super::{Plan, closure};
use crate::graph::{Adjacency, Graph, NO_NODE, NodeId};

/// Components of up to this many nodes are small enough to fit another by chance.
pub const LARGEST_ISLAND: usize = 150;
/// Searching a row for one node costs as much as walking this many entries.
pub const SEARCH_STEPS: usize = 32;

/// Nodes are numbered by falling degree, so the hubs are a prefix and hot rows share cache.
/// Equal degrees are ordered by a seeded hash that differs between the sides: a tie broken by
/// position is then a fair draw, and owes nothing to names or line order.
pub struct Side {
    pub adjacency: Adjacency,
    /// Each node's id in the user's graph.
    pub original: Vec<NodeId>,
    /// The inverse of `original`.
    pub rank: Vec<NodeId>,
    /// One for each entry of the adjacency, or none if there are no arcs and triangles predict nothing.
    pub kinds: Vec<Kind>,
    /// The job uses direction or weights.
    pub has_arcs: bool,
}

pub struct FreeGroup {
    pub nodes: Vec<NodeId>,
    /// It touches a matched node.
    pub is_anchored: bool,
}

impl Side {
    pub fn new(graph: &Graph, plan: &Plan, side: u64) -> Self {
        let given = graph.adjacency();
        let salt = combine(plan.random_seed, side);
        let mut original: Vec<NodeId> = given.nodes().collect();
        original.par_sort_by_cached_key(|&node| (Reverse(given.degree(node)), combine(salt, node.into())));
        let mut rank = vec![0; original.len()];
        let mut starts = vec![0];
        for (new, &old) in (0..).zip(&original) {
            rank[old as usize] = new;
            starts.push(starts[new as usize] + given.degree(old) as u32);
        }

        // Each node, in its new order, appends itself to its neighbours' rows: they come out sorted.
        let given_kinds = kinds::of_entries(graph, plan);
        let mut kinds = vec![Kind::default(); given_kinds.len()];
        let mut neighbours = vec![0; 2 * given.edge_count()];
        let mut ends: Vec<u32> = rank.iter().map(|&new| starts[new as usize]).collect();
        for (new, &old) in (0..).zip(&original) {
            for (entry, &neighbour) in given.entries(old).zip(given.neighbours(old)) {
                let end = &mut ends[neighbour as usize];
                neighbours[*end as usize] = new;
                if let Some(kind) = given_kinds.get(entry) {
                    kinds[*end as usize] = kind.reversed();
                }
                *end += 1;
            }
        }
        let adjacency = Adjacency::from_rows(starts, neighbours);
        if let Some(predictability) = closure::predictability(&adjacency) {
            kinds.resize(predictability.len(), Kind::default());
            kinds
                .iter_mut()
                .zip(predictability)
                .for_each(|(kind, predictability)| kind.predictability = predictability);
        }
        Self { adjacency, original, rank, kinds, has_arcs: plan.directed || plan.weighted }
    }

    pub fn len(&self) -> usize {
        self.original.len()
    }

    #[inline]
    pub fn degree(&self, node: NodeId) -> usize {
        self.adjacency.degree(node)
    }

    #[inline]
    pub fn neighbours(&self, node: NodeId) -> &[NodeId] {
        self.adjacency.neighbours(node)
    }

    /// Each node's place in `nodes`, or [`NO_NODE`].
    pub fn places(&self, nodes: &[NodeId]) -> Vec<u32> {
        let mut places = vec![NO_NODE; self.len()];
        (0..).zip(nodes).for_each(|(place, &node)| places[node as usize] = place);
        places
    }

    /// The connected groups of the nodes that have no partner.
    pub fn free_groups(&self, partners: &[NodeId]) -> Vec<FreeGroup> {
        let is_free = |node: NodeId| partners[node as usize] == NO_NODE;
        let group = |nodes: Vec<NodeId>| {
            let is_anchored = nodes.iter().any(|&node| !self.neighbours(node).iter().copied().all(is_free));
            FreeGroup { nodes, is_anchored }
        };
        components(&self.adjacency, is_free).into_iter().map(group).collect()
    }

    /// For each node, what `finish` makes of the sum of its neighbours' values.
    pub fn gathered(
        &self,
        value: impl Fn(NodeId) -> f32 + Sync,
        finish: impl Fn(NodeId, f32) -> f32 + Sync,
    ) -> Vec<f32> {
        let gather = |node| finish(node, self.neighbours(node).iter().map(|&other| value(other)).sum());
        self.adjacency.nodes().into_par_iter().map(gather).collect()
    }

    /// Each node's value averaged with those of its neighbours.
    pub fn smoothed(&self, values: &[f32]) -> Vec<f32> {
        let value = |node: NodeId| values[node as usize];
        self.gathered(value, |node, sum| (value(node) + sum) / (1 + self.degree(node)) as f32)
    }

    #[inline]
    pub fn kind(&self, entry: usize) -> Kind {
        self.kinds.get(entry).copied().unwrap_or_default()
    }

    /// A node's neighbours, hubs first, each with the kind of its edge as the node sees it.
    #[inline]
    pub fn edges(&self, node: NodeId) -> impl DoubleEndedIterator<Item = (NodeId, Kind)> {
        let entries = self.adjacency.entries(node);
        self.neighbours(node).iter().zip(entries).map(|(&neighbour, entry)| (neighbour, self.kind(entry)))
    }
}

/// The connected groups of the included nodes, each led by its node of highest degree.
pub fn components(adjacency: &Adjacency, includes: impl Fn(NodeId) -> bool) -> Vec<Vec<NodeId>> {
    let mut pending: Vec<bool> = adjacency.nodes().map(includes).collect();
    let mut components = Vec::new();
    for start in adjacency.nodes() {
        if !std::mem::take(&mut pending[start as usize]) {
            continue;
        }
        let (mut nodes, mut next) = (vec![start], 0);
        while let Some(&node) = nodes.get(next) {
            next += 1;
            nodes.extend(
                adjacency
                    .neighbours(node)
                    .iter()
                    .filter(|&&other| std::mem::take(&mut pending[other as usize])),
            );
        }
        components.push(nodes);
    }
    components
}
