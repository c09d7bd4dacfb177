//! Which host node to try first. A piece has lower degrees than its host, but the share of their neighbours
//! that two nodes have in common stays about the same when nodes are left out.

use super::Rules;
use crate::align::params::P;
use crate::align::problem::both;
use crate::graph::{NO_NODE, NodeId};

/// The most edges to placed nodes that are compared.
const MOST_EDGES: usize = 6;

pub struct Likeness<'a> {
    rules: &'a Rules<'a>,
    /// For each node of the pattern and the host, the mean of its edges' [`shares`].
    means: [Vec<[f32; 2]>; 2],
}

impl<'a> Likeness<'a> {
    pub fn new(rules: &'a Rules<'a>) -> Self {
        let means = both(|part| {
            let graph = rules.graphs[part];
            let mean = |node: NodeId| {
                let edges = graph.neighbours(node).iter().zip(graph.adjacency.entries(node));
                let all = edges.map(|(&other, entry)| shares(rules, part, [node, other], entry));
                let sums = all.fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
                sums.map(|sum| sum / graph.degree(node).max(1) as f32)
            };
            graph.adjacency.nodes().map(mean).collect()
        });
        Self { rules, means }
    }

    /// A [`super::Preference`].
    pub fn of(&self, node: NodeId, image: NodeId, placed: &[NodeId]) -> f32 {
        let (rules, [pattern, host]) = (self.rules, self.rules.graphs);
        let distance = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
        let of_edge = |(&other, entry): (&NodeId, usize)| {
            let there = Some(placed[other as usize]).filter(|&there| there != NO_NODE)?;
            let far = shares(rules, 1, [image, there], host.adjacency.entry(image, there)?);
            Some(distance(shares(rules, 0, [node, other], entry), far))
        };
        let edges = pattern.neighbours(node).iter().zip(pattern.adjacency.entries(node));
        let of_edges: f32 = edges.filter_map(of_edge).take(MOST_EDGES).sum();
        let of_node = distance(self.means[0][node as usize], self.means[1][image as usize]);
        // Shares of more neighbours scatter less.
        P.piece_bias * rules.problem.log_degree[1 - rules.small][image as usize]
            - (pattern.degree(node) as f32).sqrt() * (P.node_likeness * of_node + P.edge_likeness * of_edges)
    }
}

/// For each end of an edge, the share of its neighbours that the other has too.
fn shares(rules: &Rules, part: usize, ends: [NodeId; 2], entry: usize) -> [f32; 2] {
    ends.map(|end| rules.triangles(part, entry) / rules.graphs[part].degree(end) as f32)
}
