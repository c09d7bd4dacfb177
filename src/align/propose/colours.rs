//! Guesses from a few rounds of Weisfeiler-Lehman colours: a node whose surroundings exactly one node of each
//! graph has. They start graphs with no hubs, and far corners of any graph.

use rayon::prelude::*;

use crate::align::budget::Budget;
use crate::align::hash::mix;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::problem::{Distinctions, Guess, Problem};
use crate::graph::{NO_NODE, NodeId};

/// One-to-one guesses among the nodes that `settled` leaves free.
pub fn guesses(problem: &Problem, settled: &Matching, budget: &Budget) -> Vec<Guess> {
    let sides = problem.sides;
    let first = |side: usize, node: NodeId| match settled.of_side(side)[node as usize] {
        NO_NODE => problem.node_key(&Distinctions::hard(problem), side, node),
        partner => mix(if side == 0 { partner } else { node }.into()),
    };
    let mut colours =
        [0, 1].map(|side| sides[side].adjacency.nodes().map(|node| first(side, node)).collect::<Vec<_>>());
    let mut levels = Vec::new();
    for _ in (0..P.colour_depth).take_while(|_| !budget.must_stop()) {
        colours = [0, 1].map(|side| {
            let colour = |node: NodeId| colours[side][node as usize];
            let next = |node| {
                mix(sides[side]
                    .neighbours(node)
                    .iter()
                    .fold(mix(colour(node)), |sum, &other| sum.wrapping_add(colour(other))))
            };
            // A settled pair keeps its colour, so that noise beyond it spoils nothing.
            let next = |node: NodeId| {
                if settled.of_side(side)[node as usize] == NO_NODE { next(node) } else { colour(node) }
            };
            sides[side].adjacency.nodes().into_par_iter().map(next).collect()
        });
        budget.charge(4 * (problem.edges()[0] + problem.edges()[1]) + 100 * problem.fewest_nodes());
        let free = |side: usize| {
            let colours = &colours[side];
            settled.free(side).map(move |node| (colours[node as usize], side as u32, node))
        };
        let mut keyed: Vec<_> = free(0).chain(free(1)).collect();
        keyed.par_sort_unstable();
        let (mut pairs, mut lone, mut doubled) = (Vec::new(), 0, 0);
        for class in keyed.chunk_by(|a, b| a.0 == b.0) {
            match class {
                [(_, 0, source), (_, 1, target)] => pairs.push((*source, *target)),
                [_, _] => doubled += 1,
                _ => lone += usize::from(class.len() == 1),
            }
        }
        // By chance two nodes of one colour are on the same side as often as on opposite sides.
        let probability = 1.0 - (doubled as f32 + 0.5) / (pairs.len() as f32 + 1.0);
        let exhausted = pairs.is_empty() && 2 * lone > keyed.len();
        levels.push((probability, pairs));
        if exhausted {
            break;
        }
    }
    levels.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken = settled.clone();
    let all =
        levels.into_iter().filter(|level| level.0 > 2.0 * P.negligible).flat_map(|(probability, pairs)| {
            pairs.into_iter().map(move |(source, target)| Guess { source, target, probability })
        });
    all.filter(|guess| {
        problem.allows(guess.source, guess.target) && taken.join_if_free(guess.source, guess.target)
    })
    .collect()
}
