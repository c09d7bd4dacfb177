//! What interchangeable nodes mean for confidence.

use super::marginals::Marginals;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::problem::colours::Partition;
use crate::align::problem::side::{Side, components};
use crate::graph::{NO_NODE, NodeId};

/// Each match's probability by the sampler. Whatever holds for one of some interchangeable nodes
/// holds for all, so a class's probability on a class is spread evenly over their pairs.
pub fn pooled([sources, targets]: &[Partition; 2], matching: &Matching, marginals: &Marginals) -> Vec<f32> {
    let mut local = vec![0.0; sources.class.len()];
    let mut mass = vec![0.0; targets.count()];
    let class_of = |target: NodeId| targets.class[target as usize];
    for members in (0..sources.count() as u32).map(|class| sources.members(class)) {
        let entries = || members.iter().flat_map(|&member| marginals.row(member));
        entries().for_each(|(target, probability)| mass[class_of(target) as usize] += probability);
        for (member, class) in
            members.iter().filter_map(|&member| Some((member, class_of(matching.target(member)?))))
        {
            let pairs = members.len() as f32 * targets.members(class).len() as f32;
            local[member as usize] = (mass[class as usize] / pairs).min(1.0);
        }
        entries().for_each(|(target, _)| mass[class_of(target) as usize] = 0.0);
    }
    local
}

/// Gives the matched members of each class their mean.
pub fn share_within(classes: &Partition, matching: &Matching, confidence: &mut [f32]) {
    for members in (0..classes.count() as u32).map(|class| classes.members(class)) {
        let matched = || {
            members.iter().filter(|&&member| matching.target(member).is_some()).map(|&member| member as usize)
        };
        let mean =
            matched().map(|member| f64::from(confidence[member])).sum::<f64>() / matched().count() as f64;
        matched().for_each(|member| confidence[member] = mean as f32);
    }
}

/// The large parts of one graph that an exact symmetry moves: each node with its image, and the size of its class.
/// The symmetry is built greedily, outwards from one node, so it may be imperfect where choices are many.
pub fn symmetric_parts(side: &Side, classes: &Partition) -> Vec<(Vec<(NodeId, NodeId)>, usize)> {
    const MOST_TRIES: usize = 64;
    let is_movable = |node: NodeId| classes.class_of(node).len() > 1;
    let (mut image, mut is_taken) = (vec![NO_NODE; side.len()], vec![false; side.len()]);
    let mut parts = Vec::new();
    for nodes in components(&side.adjacency, is_movable) {
        // The members of a few classes, such as a clique, are listed as interchangeable instead.
        let mut kinds: Vec<u32> =
            nodes.iter().take(MOST_TRIES).map(|&node| classes.class[node as usize]).collect();
        kinds.sort_unstable();
        kinds.dedup();
        if 2 * kinds.len() < P.least_region {
            continue;
        }
        for &node in &nodes {
            let images = || {
                side.neighbours(node)
                    .iter()
                    .take(MOST_TRIES)
                    .map(|&other| image[other as usize])
                    .filter(|&other| other != NO_NODE)
            };
            let near = images().next_back().map_or(classes.class_of(node), |other| side.neighbours(other));
            let choices = near
                .iter()
                .take(MOST_TRIES * MOST_TRIES)
                .copied()
                .filter(|&other| classes.same(node, other) && !is_taken[other as usize]);
            let merit = |&other: &NodeId| {
                (images().filter(|&image| side.edge(other, image).is_some()).count(), other != node)
            };
            if let Some(other) = choices.take(MOST_TRIES).max_by_key(merit) {
                (image[node as usize], is_taken[other as usize]) = (other, true);
            }
        }
        let moves = nodes
            .iter()
            .map(|&node| (node, image[node as usize]))
            .filter(|&(node, other)| other != NO_NODE && other != node);
        parts.push((moves.collect(), classes.class_of(nodes[0]).len()));
    }
    parts
}
