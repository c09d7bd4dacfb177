//! Starts for the components that nothing has matched, as happens when all their nodes look alike.

use crate::align::model::Problem;
use crate::align::pairing::Pairing;
use crate::graph::NodeId;

/// Components are of about equal size if they differ by at most one node in this many.
const SIZE_TOLERANCE: usize = 8;

/// Joins a node of each of two components of about equal size, or of any size if nothing is matched.
pub fn starts(problem: &Problem, pairing: &Pairing) -> Vec<(NodeId, NodeId)> {
    let is_empty = pairing.is_empty();
    // With nothing matched the graphs are lattices, which are best laid on each other from a corner.
    let start = |nodes: &[NodeId]| {
        if is_empty { nodes.iter().fold(0, |last, &node| node.max(last)) } else { nodes[0] }
    };
    let [mut sources, mut targets] = [0, 1].map(|side| {
        let groups = problem.sides[side].free_groups(pairing.of_side(side)).into_iter();
        let mut islands: Vec<_> = groups
            .filter(|group| !group.is_anchored && group.nodes.len() > 1)
            .map(|group| (group.nodes.len(), start(&group.nodes)))
            .collect();
        islands.sort_unstable();
        islands
    });
    let mut starts = Vec::new();
    while let (Some(&(source_size, source)), Some(&(target_size, target))) = (sources.last(), targets.last())
    {
        let is_close = is_empty || SIZE_TOLERANCE * source_size.abs_diff(target_size) <= source_size;
        if is_close && problem.allows(source, target) {
            starts.push((source, target));
        }
        sources.pop_if(|_| is_close || source_size > target_size);
        targets.pop_if(|_| is_close || source_size < target_size);
    }
    starts
}
