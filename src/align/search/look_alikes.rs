//! Source nodes that have most of their neighbours in common, as in dense blocks and layers.
//! Their edges tell little but the block, so a matching that is right only about the blocks conserves most of them.

use crate::align::params::P;
use crate::align::problem::{Matching, Problem};
use crate::graph::NodeId;

/// The nodes that stand for a graph, and the neighbours that stand for a node.
const SAMPLE: usize = 32;

/// The nodes that share a neighbour with `node`, each with about what share of the edges of either they have in common.
fn look_alikes(problem: &Problem, node: NodeId) -> Vec<(NodeId, f32)> {
    let side = problem.sides[0];
    // Hubs would cost much, and are next to most nodes anyway.
    let tried = side.neighbours(node).iter().copied().step_by(1 + side.degree(node) / SAMPLE);
    let tried: Vec<_> = tried.filter(|&other| side.degree(other) <= P.largest_core).collect();
    let mut met: Vec<NodeId> = tried.iter().flat_map(|&other| side.neighbours(other)).copied().collect();
    met.retain(|&other| !problem.classes[0].same(node, other));
    met.sort_unstable();
    let share = |common: &[NodeId]| {
        let fit = (side.degree(node) as f32 / side.degree(common[0]) as f32).min(1.0);
        (common[0], fit * common.len() as f32 / tried.len() as f32)
    };
    met.chunk_by(|a, b| a == b).map(share).collect()
}

/// The share of all edges that nodes have in common with their closest look-alike.
pub fn mean_share(problem: &Problem) -> f32 {
    let side = problem.sides[0];
    let sample = side.adjacency.nodes().skip(side.len() / SAMPLE / 2).step_by(1 + side.len() / SAMPLE);
    let shared = |node| {
        look_alikes(problem, node).iter().map(|other| other.1).fold(0.0, f32::max) * side.degree(node) as f32
    };
    sample.clone().map(shared).sum::<f32>()
        / sample.map(|node| side.degree(node)).sum::<usize>().max(1) as f32
}

/// Gives each source node the partner of its closest look-alike that is still to be had.
pub fn swapped(problem: &Problem, matching: &Matching) -> Matching {
    let mut swapped = Matching::new(problem.sizes(), []);
    for (source, _) in matching.pairs() {
        let targets = look_alikes(problem, source).into_iter();
        let targets = targets.filter_map(|(other, share)| Some((matching.target(other)?, share)));
        let free =
            targets.filter(|target| !swapped.is_matched(1, target.0) && problem.allows(source, target.0));
        if let Some((target, _)) = free.max_by(|a, b| a.1.total_cmp(&b.1)) {
            swapped.join_if_free(source, target);
        }
    }
    swapped
}
