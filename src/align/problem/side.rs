//! One graph in the engine's own numbering.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::edge_codes::{EdgeCode, EdgeCodes};
use super::triangles;
use crate::align::Plan;
use crate::align::hash::combine;
use crate::graph::{Adjacency, Graph, NO_NODE, NodeId};

/// Searching a row for one node costs as much as walking this many entries.
pub const SEARCH_STEPS: usize = 32;

/// Nodes are numbered by falling degree, so the hubs are a prefix and hot rows share cache.
/// Equal degrees are ordered by a seeded hash that differs between the sides: a tie broken by
/// position is then a fair draw, and owes nothing to names or line order.
pub struct Side {
    pub adjacency: Adjacency,
    /// Each node's id in the user's graph.
    pub original: Vec<NodeId>,
    /// The inverse of `original`, with [`NO_NODE`] for the nodes that a part leaves out.
    pub rank: Vec<NodeId>,
    pub codes: EdgeCodes,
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
        let (adjacency, codes) = (graph.adjacency(), EdgeCodes::of_graph(graph, plan));
        let degrees = adjacency.nodes().map(|node| (node, adjacency.degree(node)));
        Self::renumbered(adjacency, &codes, degrees, !codes.is_empty(), combine(plan.random_seed, side))
    }

    /// The subgraph that these nodes induce.
    pub fn part(&self, nodes: &[NodeId], salt: u64) -> Self {
        let places = self.places(nodes);
        let degree =
            |node| self.neighbours(node).iter().filter(|&&other| places[other as usize] != NO_NODE).count();
        let degrees = nodes.iter().map(|&node| (node, degree(node)));
        let mut part = Self::renumbered(&self.adjacency, &self.codes, degrees, self.has_arcs, salt);
        part.original.iter_mut().for_each(|node| *node = self.original[*node as usize]);
        part.rank = self.rank.iter().map(|&node| part.rank[node as usize]).collect();
        part
    }

    /// `degrees` has the nodes to keep, each with its number of kept neighbours.
    fn renumbered(
        given: &Adjacency,
        given_codes: &EdgeCodes,
        degrees: impl Iterator<Item = (NodeId, usize)>,
        has_arcs: bool,
        salt: u64,
    ) -> Self {
        let key = |(node, degree): (NodeId, usize)| {
            (Reverse(degree as u32), combine(salt, node.into()) as u32, node)
        };
        let mut order: Vec<_> = degrees.map(key).collect();
        order.par_sort_unstable();
        let mut rank = vec![NO_NODE; given.node_count()];
        let mut starts = vec![0];
        for (new, &(Reverse(degree), _, old)) in (0..).zip(&order) {
            rank[old as usize] = new;
            starts.push(starts[new as usize] + degree);
        }
        let original: Vec<NodeId> = order.into_iter().map(|key| key.2).collect();

        // Each node, in its new order, appends itself to its neighbours' rows: they come out sorted.
        let mut neighbours = vec![0; starts[original.len()] as usize];
        let mut codes = given_codes.like(neighbours.len());
        let start = |&new: &NodeId| starts.get(new as usize).filter(|_| new != NO_NODE).copied();
        let mut ends: Vec<u32> = rank.iter().map(|new| start(new).unwrap_or(NO_NODE)).collect();
        for (new, &old) in (0..).zip(&original) {
            for (entry, &neighbour) in given.entries(old).zip(given.neighbours(old)) {
                let end = &mut ends[neighbour as usize];
                let Some(slot) = neighbours.get_mut(*end as usize) else { continue };
                *slot = new;
                if !codes.is_empty() {
                    codes.set(*end as usize, given_codes.get(entry).reversed().unpredicted());
                }
                *end += 1;
            }
        }
        let adjacency = Adjacency::from_rows(starts, neighbours);
        triangles::predictability(&adjacency).into_iter().for_each(|values| codes.set_predictability(values));
        Self { adjacency, original, rank, codes, has_arcs }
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

    /// The edge between two nodes, as the first sees it.
    #[inline]
    pub fn edge(&self, from: NodeId, to: NodeId) -> Option<EdgeCode> {
        self.adjacency.entry(from, to).map(|entry| self.codes.get(entry))
    }

    /// A node's neighbours, hubs first, each with its edge as the node sees it.
    #[inline]
    pub fn edges(&self, node: NodeId) -> impl DoubleEndedIterator<Item = (NodeId, EdgeCode)> + Clone {
        let entries = self.adjacency.entries(node);
        self.neighbours(node)
            .iter()
            .zip(entries)
            .map(|(&neighbour, entry)| (neighbour, self.codes.get(entry)))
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
