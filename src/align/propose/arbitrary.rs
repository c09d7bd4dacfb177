//! Starts for the components that nothing has matched, as happens when all their nodes look alike.

use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::problem::Problem;
use crate::graph::NodeId;

/// Joins a node of each of two components of about equal size, or of any size if nothing is matched.
pub fn starts(problem: &Problem, matching: &Matching) -> Vec<(NodeId, NodeId)> {
    let is_empty = matching.is_empty();
    // With nothing matched, start at the rim, where there are fewest ways to go wrong.
    let start = |nodes: &[NodeId]| {
        if is_empty { nodes.iter().fold(0, |last, &node| node.max(last)) } else { nodes[0] }
    };
    let [mut sources, mut targets] = [0, 1].map(|side| {
        let groups = problem.sides[side].free_groups(matching.of_side(side)).into_iter();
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
        let is_close = is_empty || P.size_tolerance * source_size.abs_diff(target_size) <= source_size;
        if is_close && problem.allows(source, target) {
            starts.push((source, target));
        }
        sources.pop_if(|_| is_close || source_size > target_size);
        targets.pop_if(|_| is_close || source_size < target_size);
    }
    starts
}
