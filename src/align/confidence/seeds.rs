//! Tests each seed against all other pairs. Seeds stay fixed whatever this finds.

use crate::align::budget::Budget;
use crate::align::params::P;
use crate::align::refine::candidates::Query;
use crate::align::refine::finders::{Finders, matched_neighbours};
use crate::align::search::Scored;
use crate::graph::NodeId;

#[derive(Clone, Copy, Default)]
pub struct TestedSeed {
    pub source: NodeId,
    /// The probability that the graphs would give the pair if it were no seed.
    pub borne_out: f32,
    /// The probability that it is right, given also that the user said so.
    pub probability: f32,
    /// The likeliest target, if that is another.
    pub better: Option<NodeId>,
}

pub fn tested(best: &Scored, finders: &Finders, budget: &Budget) -> Vec<TestedSeed> {
    let Scored { model, matching, .. } = best;
    let problem = model.problem;
    let sources: Vec<NodeId> = problem.seeds.pairs().map(|seed| seed.0).collect();
    if sources.is_empty() {
        return Vec::new();
    }
    let anchored = matched_neighbours(problem.sides[1], matching.of_side(1));
    let query = Query {
        model,
        open: None,
        anchored: &anchored,
        steps: P.least_steps,
        hasty: true,
        lenience: P.doubt_lenience,
        salt: 0,
    };
    let mut seeds = finders.map(model, &sources, budget, |finder, source| {
        finder.hard_anchors(model, matching, source);
        let seed = matching.target(source);
        let candidates = finder.candidates(&query, source, seed.into_iter().chain(model.suggestions(source)));
        // A target that suits its present holder better is no rival.
        candidates.retain(|candidate| {
            let holder = matching.source(candidate.target).filter(|&holder| holder != source);
            holder.is_none_or(|holder| best.overlaps[holder as usize].conserved as f32 <= candidate.shared)
        });
        let leader = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score)).copied();
        let top = leader.map_or(0.0, |leader| leader.score.max(0.0));
        let weight = |score: f32| ((score - top) / model.temperature(source)).exp();
        let own = candidates
            .iter()
            .find(|candidate| Some(candidate.target) == seed)
            .map_or(0.0, |own| weight(own.score));
        let borne_out =
            own / (weight(0.0) + candidates.iter().map(|candidate| weight(candidate.score)).sum::<f32>());
        let better = leader
            .filter(|leader| leader.score > 0.0 && Some(leader.target) != seed)
            .map(|leader| leader.target);
        TestedSeed { source, borne_out, probability: 1.0, better }
    });
    // A wrong seed names any target. Expectation-maximisation finds the share of those, from one in a hundred.
    let (any_target, doubt) = (1.0 / problem.sizes()[1] as f32, P.enough_witnesses as f64);
    let mut wrong = 0.01;
    for _ in 0..P.enough_witnesses {
        seeds.iter_mut().for_each(|seed| {
            seed.probability = 1.0 / (1.0 + wrong / (1.0 - wrong) * any_target / seed.borne_out)
        });
        let count: f64 = seeds.iter().map(|seed| f64::from(1.0 - seed.probability)).sum();
        wrong = ((count + 0.01 * doubt) / (seeds.len() as f64 + doubt)) as f32;
    }
    seeds
}
