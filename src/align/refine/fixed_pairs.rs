//! Sorts a matching's pairs into those beyond doubt and those that could be otherwise.

use super::candidates::{Candidate, CandidateFinder, Query};
use super::finders::{Finders, matched_neighbours, steps_per_node};
use super::row::WIDTH;
use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::graph::{NO_NODE, NodeId};

/// A node in doubt puts the holders of this many of its best rivals in doubt too.
const RIVALS: usize = 4;
/// This many anchors that agree on one target, and on no other, put it beyond doubt.
const WITNESSES: usize = 5;

/// `matching` without those of `suspects` that a rival comes near, and without the holders of such rivals.
pub fn fixed_pairs(
    model: &Likelihood,
    finders: &Finders,
    matching: &Matching,
    suspects: impl Iterator<Item = NodeId>,
    budget: &Budget,
) -> Matching {
    let problem = model.problem;
    let [source, target] = problem.sides;
    let anchored = matched_neighbours(target, matching.of_side(1));
    let steps = steps_per_node(source.len()) / 4;
    let query = Query {
        model,
        open: None,
        anchored: &anchored,
        steps,
        hasty: true,
        lenience: P.doubt_lenience,
        salt: 0,
    };
    // A fixed pair leads every rival by this. The more edges there are to sample, the nearer a rival must come.
    let lead = (P.fixed_lead * (P.annealing_work as f32 / 24.0 / problem.edges()[0] as f32))
        .clamp(P.safe_lead, P.fixed_lead);
    let suspects: Vec<NodeId> = suspects.collect();
    let doubts: Vec<Option<[NodeId; RIVALS]>> = finders.map(model, &suspects, budget, |finder, node| {
        let held = matching.target(node);
        if held.is_some_and(|held| stands_alone(model, finder, matching, (node, held))) {
            return None;
        }
        finder.hard_anchors(model, matching, node);
        let rivals = finder.candidates(&query, node, held);
        let own = rivals.iter().find(|candidate| Some(candidate.target) == held).copied();
        let bar = own.map_or(-model.match_cost, |own| own.score - lead * model.temperature(node));
        rivals.retain(|rival| {
            rival.score > bar && held.is_none_or(|held| !problem.classes[1].same(held, rival.target))
        });
        // A pair with few conserved edges can move along with its neighbours, however far it leads alone.
        let is_firm = |own: Candidate| own.shared >= P.safe_lead && own.gain > lead;
        // A chain could only shuffle such a crowd, which the classes already allow for.
        let is_in_a_crowd = |own: Candidate| {
            own.shared >= source.degree(node) as f32 && problem.classes[1].class_of(own.target).len() > WIDTH
        };
        if rivals.is_empty() && own.is_some_and(|own| is_firm(own) || is_in_a_crowd(own)) {
            return None;
        }
        if rivals.len() > RIVALS {
            rivals.select_nth_unstable_by(RIVALS, |a, b| b.score.total_cmp(&a.score));
        }
        Some(std::array::from_fn(|at| rivals.get(at).map_or(NO_NODE, |rival| rival.target)))
    });
    let mut fixed = matching.clone();
    for (&node, rivals) in suspects.iter().zip(doubts) {
        let Some(rivals) = rivals else { continue };
        let holders =
            rivals.into_iter().filter(|&rival| rival != NO_NODE).filter_map(|rival| matching.source(rival));
        for doubted in holders.filter(|&holder| !problem.is_seed(holder)).chain([node]) {
            fixed.release(doubted);
        }
    }
    fixed
}

/// Whether the first few anchors already leave a pair no rival: all bear it out, and no two agree on another target.
/// Most pairs of a large clean graph pass, at a fraction of the cost of scoring their candidates.
fn stands_alone(
    model: &Likelihood,
    finder: &mut CandidateFinder,
    matching: &Matching,
    (source, target): (NodeId, NodeId),
) -> bool {
    let [sources, targets] = model.problem.sides;
    let images = sources.neighbours(source).iter().rev().filter_map(|&other| matching.target(other));
    let rows = images
        .take(WITNESSES + 1)
        .map(|image| targets.neighbours(image))
        .filter(|row| row.len() <= P.least_steps);
    finder.is_only_common(rows, target, WITNESSES)
}
