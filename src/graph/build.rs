//! From edges as a file lists them to the canonical graph.

use rayon::prelude::*;

use super::{Adjacency, Graph, INCOMING, Names, NodeId, OUTGOING};

/// Edges in any order, with loops and repeats.
#[derive(Clone, Debug, Default)]
pub struct EdgeList {
    /// Unique names in any order. A name in no edge is an isolated node.
    pub names: Names,
    /// Positions in `names`.
    pub edges: Vec<[NodeId; 2]>,
    /// One for each edge. Of repeated edges the largest counts, so that line order cannot matter.
    pub weights: Option<Vec<f32>>,
    pub directed: bool,
}

/// What a file listed that a simple graph cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dropped {
    pub self_loops: u64,
    pub duplicate_edges: u64,
}

impl EdgeList {
    pub fn into_graph(self) -> (Graph, Dropped) {
        let mut order: Vec<NodeId> = (0..self.names.len() as NodeId).collect();
        order.par_sort_unstable_by(|&a, &b| Names::compare(self.names.get(a), self.names.get(b)));
        let mut names = Names::default();
        let mut id = vec![0; order.len()];
        for &old in &order {
            id[old as usize] = names.push(self.names.get(old));
        }
        let mut dropped = Dropped::default();
        let mut entries = Vec::new();
        let (forward, backward) = if self.directed { (OUTGOING, INCOMING) } else { (OUTGOING, OUTGOING) };
        for (index, edge) in self.edges.iter().enumerate() {
            let [from, to] = edge.map(|end| id[end as usize]);
            let weight = self.weights.as_ref().map_or(0.0, |weights| weights[index]);
            if from == to {
                dropped.self_loops += 1;
            } else {
                entries.extend([(from, to, forward, weight), (to, from, backward, weight)]);
            }
        }
        entries.par_sort_unstable_by_key(|entry| (entry.0, entry.1));
        let mut starts = vec![0; names.len() + 1];
        let (mut neighbours, mut directions, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for group in entries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (from, to, ..) = group[0];
            let outgoing = || group.iter().filter(|entry| entry.2 == OUTGOING);
            if self.directed || from < to {
                dropped.duplicate_edges += outgoing().skip(1).count() as u64;
            }
            starts[from as usize + 1] += 1;
            neighbours.push(to);
            directions.push(group.iter().fold(0, |all, entry| all | entry.2));
            weights.push(outgoing().map(|entry| entry.3).reduce(f32::max).unwrap_or(0.0));
        }
        for node in 0..names.len() {
            starts[node + 1] += starts[node];
        }
        let graph = Graph {
            names,
            adjacency: Adjacency::from_rows(starts, neighbours),
            directions: self.directed.then_some(directions),
            weights: self.weights.is_some().then_some(weights),
        };
        (graph, dropped)
    }
}
