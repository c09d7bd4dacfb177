//! The nodes whose true partner would tell the most: greedy coverage of the doubt.

use super::alternatives::Alternatives;
use crate::align::params::P;
use crate::align::problem::Problem;
use crate::graph::NodeId;

const MOST_QUESTIONS: usize = 100;

/// Source nodes, best first, each with about how many other matches its answer would settle.
pub fn choose(
    problem: &Problem,
    confidence: &[f32],
    partners: &[NodeId],
    alternatives: &Alternatives,
) -> Vec<(NodeId, u32)> {
    let (side, classes) = (problem.sides[0], &problem.classes[0]);
    let mut region_of = vec![usize::MAX; side.len()];
    for (number, (pairs, _)) in alternatives.regions.iter().enumerate().rev() {
        pairs.iter().for_each(|pair| region_of[pair.0 as usize] = number);
    }
    let far_below = P.negligible * confidence.iter().sum::<f32>() / confidence.len() as f32;
    // Outside a region, no answer settles interchangeable nodes but their own. A node with no partner, or a far
    // worse one than usual, may well have none, and then nobody can answer.
    let open = |node: NodeId| {
        let equals = if region_of[node as usize] == usize::MAX { classes.class_of(node).len() } else { 1 };
        let doubt = 1.0 - (confidence[node as usize] * equals as f32).min(1.0);
        if problem.is_seed(node) {
            0.0
        } else if partners[node as usize] == crate::graph::NO_NODE || confidence[node as usize] < far_below {
            0.25
        } else {
            doubt
        }
    };
    let mut doubt: Vec<f32> = side.adjacency.nodes().map(open).collect();
    let in_doubt =
        |(pairs, _): &(Vec<(NodeId, NodeId)>, f32)| pairs.iter().map(|pair| doubt[pair.0 as usize]).sum();
    let mut regions: Vec<f32> = alternatives.regions.iter().map(in_doubt).collect();
    // An answer is an anchor for the node's neighbours, and through them it decides the node's whole region.
    let settles = |node: NodeId, doubt: &[f32], regions: &[f32]| {
        let around: f32 = side.neighbours(node).iter().map(|&other| doubt[other as usize]).sum();
        let region =
            regions.get(region_of[node as usize]).map_or(0.0, |region| region * around / (around + 1.0));
        around.max(region) + around / 8.0
    };
    let worth = |node: NodeId, doubt: &[f32], regions: &[f32]| {
        (2.0 * open(node)).min(1.0) * (1.0 + settles(node, doubt, regions))
    };
    let asked =
        side.adjacency.nodes().filter(|&node| !problem.is_seed(node) && confidence[node as usize] < 0.9);
    let mut ranked: Vec<(f32, NodeId)> = asked.map(|node| (worth(node, &doubt, &regions), node)).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    ranked.truncate(10 * MOST_QUESTIONS);
    let mut questions = Vec::new();
    // Worth only falls, so a node that still leads after an update is the best.
    while let Some(&(before, node)) = ranked.first().filter(|_| questions.len() < MOST_QUESTIONS) {
        ranked.remove(0);
        let now = worth(node, &doubt, &regions);
        if now < before {
            ranked.insert(ranked.partition_point(|other| other.0 > now), (now, node));
            continue;
        }
        questions.push((node, settles(node, &doubt, &regions).min(side.len() as f32 - 1.0).round() as u32));
        regions.get_mut(region_of[node as usize]).into_iter().for_each(|region| *region = 0.0);
        side.neighbours(node).iter().for_each(|&other| doubt[other as usize] /= 2.0);
    }
    questions
}
