//! Fusion moves (Lempitsky, Rother, Roth and Blake, 2010): the best of two matchings. Their differences fall
//! into patches that do not touch, and each patch is kept from whichever matching the likelihood prefers.

use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::problem::Matching;
use crate::graph::NodeId;

/// Source nodes on which two matchings differ, and by how much the other one beat the kept one.
pub struct Patch {
    pub nodes: Vec<NodeId>,
    pub gain: f32,
}

/// Moves the better patches of `other` into `best`.
pub fn fuse(model: &Likelihood, best: &mut Matching, other: &Matching, budget: &Budget) -> Vec<Patch> {
    fuse_where(model, best, other, budget, |patch| patch.gain > 0.0)
}

/// The same with the patches that `takes` accepts.
pub fn fuse_where(
    model: &Likelihood,
    best: &mut Matching,
    other: &Matching,
    budget: &Budget,
    takes: impl Fn(&Patch) -> bool,
) -> Vec<Patch> {
    let mut patches = Vec::new();
    for nodes in differences(model, best, other).into_iter().take_while(|_| !budget.cancelled()) {
        let before: Vec<_> = nodes.iter().filter_map(|&node| Some((node, best.target(node)?))).collect();
        let after = nodes.iter().filter_map(|&node| Some((node, other.target(node)?)));
        let mut gain = 0.0;
        for &(source, target) in &before {
            best.release(source);
            gain -= model.gain(best, source, target);
        }
        for (source, target) in after {
            gain += model.gain(best, source, target);
            best.join_if_free(source, target);
        }
        let patch = Patch { nodes, gain };
        if !takes(&patch) {
            patch.nodes.iter().for_each(|&node| _ = best.release(node));
            before.iter().for_each(|&(source, target)| _ = best.join_if_free(source, target));
        }
        patches.push(patch);
    }
    patches
}

/// Two differing nodes share a patch if they want one target, or conserve an edge in either matching.
fn differences(model: &Likelihood, first: &Matching, second: &Matching) -> Vec<Vec<NodeId>> {
    let mut pending: Vec<bool> =
        first.of_side(0).iter().zip(second.of_side(0)).map(|(a, b)| a != b).collect();
    let mut patches = Vec::new();
    for start in model.problem.sides[0].adjacency.nodes() {
        if !std::mem::take(&mut pending[start as usize]) {
            continue;
        }
        let (mut patch, mut next) = (vec![start], 0);
        while let Some(&node) = patch.get(next) {
            next += 1;
            for (own, opposite) in [(first, second), (second, first)] {
                let Some(partner) = own.target(node) else { continue };
                patch.extend(
                    opposite.source(partner).filter(|&rival| std::mem::take(&mut pending[rival as usize])),
                );
                let neighbours = model.problem.conserved(own, node, partner).map(|edge| edge.0);
                patch
                    .extend(neighbours.filter(|&neighbour| std::mem::take(&mut pending[neighbour as usize])));
            }
        }
        patches.push(patch);
    }
    patches
}
