//! Distance profiles: how many nodes lie at each distance from a node. They tell apart the nodes of a
//! regular graph, where colour refinement sees no difference at all.

use rayon::prelude::*;

use crate::align::budget::Budget;
use crate::align::hash::combine;
use crate::align::problem::colours::Partition;
use crate::align::problem::side::Side;
use crate::graph::NodeId;

/// The edges that all searches of a graph may follow, and the bounds on any one's part.
const ALL_STEPS: usize = 100_000_000;
const STEPS: [usize; 2] = [200, 5000];
const CHUNK: usize = 4096;

/// Whether most nodes are in one class, though they have edges enough to differ.
pub fn could_help(side: &Side, classes: &Partition) -> bool {
    let median = side.len() as NodeId / 2;
    2 * classes.class_of(median).len() > side.len() && side.degree(median) > 2
}

/// For each node, a hash of how many nodes lie at each distance, as far as its steps reach.
pub fn keys(side: &Side, budget: &Budget) -> Vec<u64> {
    let most_steps = (ALL_STEPS / side.len()).clamp(STEPS[0], STEPS[1]);
    let mut keys = vec![0; side.len()];
    let marks = || vec![NodeId::MAX; side.len()];
    keys.par_chunks_mut(CHUNK).enumerate().for_each_init(marks, |seen_from, (chunk, keys)| {
        for (key, start) in
            keys.iter_mut().zip((chunk * CHUNK) as NodeId..).take_while(|_| !budget.cancelled())
        {
            seen_from[start as usize] = start;
            let (mut ring, mut steps) = (vec![start], side.degree(start));
            while !ring.is_empty() && steps <= most_steps {
                let around = ring.iter().flat_map(|&node| side.neighbours(node)).copied();
                ring = around
                    .filter(|&node| std::mem::replace(&mut seen_from[node as usize], start) != start)
                    .collect();
                steps += ring.iter().map(|&node| side.degree(node)).sum::<usize>();
                *key = combine(*key, ring.len() as u64);
            }
        }
    });
    keys
}
