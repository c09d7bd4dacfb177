//! Sorts a matching's pairs into those beyond doubt and those that could be otherwise.

use super::row::WIDTH;
use super::walk::{Candidate, Search};
use super::walkers::{Walkers, matched_neighbours, walk_budget};
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};

/// A pair with fewer conserved edges can move along with its neighbours, however far it leads alone.
const FIRM_EDGES: f32 = 3.0;
/// The score by which a closed pair leads every rival. Past so many edges the second, cheaper figure holds.
const LEAD: [f32; 2] = [8.0, 3.0];
const MANY_EDGES: usize = 50_000;
/// A node in doubt puts the holders of this many of its best rivals in doubt too.
const RIVALS: usize = 4;
/// Its walks get this many times fewer steps than those of a round.
const HASTE: usize = 4;
/// See [`Search::lenience`]. Doubt must be judged more by the score itself than a search is.
pub const LENIENCE: f32 = 0.6;

/// `pairing` without those of `suspects` that a rival comes near, and without the holders of such rivals.
pub fn closed_pairs(
    model: &Model,
    walkers: &Walkers,
    pairing: &Pairing,
    suspects: impl Iterator<Item = NodeId>,
    run: &Run,
) -> Pairing {
    let problem = model.problem;
    let [source, target] = problem.sides;
    let anchored = matched_neighbours(target, pairing.of_side(1));
    let budget = walk_budget(source.len()) / HASTE;
    let search =
        Search { model, open: None, anchored: &anchored, budget, hasty: true, lenience: LENIENCE, salt: 0 };
    let lead = LEAD[usize::from(problem.edges()[0] > MANY_EDGES)];
    let suspects: Vec<NodeId> = suspects.collect();
    let doubts: Vec<Option<[NodeId; RIVALS]>> = walkers.map(model, &suspects, run, |walker, node| {
        walker.hard_anchors(model, pairing, node);
        let held = pairing.target(node);
        let rivals = walker.candidates(&search, node, held);
        let own = rivals.iter().find(|candidate| Some(candidate.target) == held).copied();
        let bar = own.map_or(-model.match_cost, |own| own.score - lead * model.overstatement(node));
        rivals.retain(|rival| {
            rival.score > bar && held.is_none_or(|held| !problem.classes[1].same(held, rival.target))
        });
        let is_firm = |own: Candidate| own.shared >= FIRM_EDGES && own.gain > lead;
        // A chain could only shuffle such a crowd, which the classes already allow for.
        let is_in_a_crowd = |own: Candidate| {
            own.shared >= source.degree(node) as f32 && problem.classes[1].twins(own.target).len() > WIDTH
        };
        if rivals.is_empty() && own.is_some_and(|own| is_firm(own) || is_in_a_crowd(own)) {
            return None;
        }
        if rivals.len() > RIVALS {
            rivals.select_nth_unstable_by(RIVALS, |a, b| b.score.total_cmp(&a.score));
        }
        Some(std::array::from_fn(|at| rivals.get(at).map_or(NO_NODE, |rival| rival.target)))
    });
    let mut closed = pairing.clone();
    for (&node, rivals) in suspects.iter().zip(doubts) {
        let Some(rivals) = rivals else { continue };
        let holders =
            rivals.into_iter().filter(|&rival| rival != NO_NODE).filter_map(|rival| pairing.source(rival));
        for doubted in holders.filter(|&holder| !problem.is_seed(holder)).chain([node]) {
            closed.release(doubted);
        }
    }
    closed
}
