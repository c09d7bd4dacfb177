//! Mean-field rounds until nothing more settles, then rounding by decimation: the surest pairs are
//! fixed first, and the rest respond (as in Mézard, Parisi and Zecchina, 2002).

use rayon::prelude::*;

use super::beliefs::{Beliefs, Tempering};
use super::finders::Finders;
use super::percolation::Percolation;
use crate::align::Error;
use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::{Guess, Matching};
use crate::align::progress::Reporter;

/// Extends `settled`. Each large step is an iteration for `reporter`.
pub fn extend(
    model: &Likelihood,
    finders: &Finders,
    (settled, guesses): (Matching, &[Guess]),
    salt: u64,
    budget: &Budget,
    reporter: &mut dyn Reporter,
) -> Result<Matching, Error> {
    let mut fitted_to = settled.len();
    let given = fitted_to;
    let mut beliefs = Beliefs::new(model, finders, settled, guesses, salt);
    // Rounds that can settle nothing would only spread the errors of anchors that are no better than chance.
    if !beliefs.can_settle() {
        let anchors = &beliefs.settled;
        if model.evidence(anchors, &model.overlaps(anchors)).given_seeds() < P.lost_evidence {
            return Ok(beliefs.settled);
        }
    }
    let mut streaks = vec![0u8; beliefs.source().len()];
    let (mut settled, mut last_reported, mut most_certainty, mut idle) = (0, 0, 0.0, 0);
    for number in 1.. {
        let work = beliefs.round(Tempering { sharpness: 1.0, lenience: 0.0 }, budget)?;
        let leaders = beliefs.map_live(|node, row| Some((node, row.best()?)));
        let mut likely = 0.0;
        for &(node, (target, probability)) in &leaders {
            let streak = &mut streaks[node as usize];
            *streak = if probability > P.sure { *streak + 1 } else { 0 };
            if *streak >= P.sure_rounds && beliefs.settle(node, target) {
                settled += 1;
                beliefs.earn(node);
            } else {
                likely += probability * probability;
            }
        }
        if settled > last_reported + last_reported / 4 {
            last_reported = settled;
            reporter.record("spread", &beliefs.settled);
        }
        let certainty = settled as f32 + likely;
        // Types have thousands of rates, which each new anchor helps to learn: expectation-maximisation.
        if model.problem.tables.types.is_some()
            && given as f32 + certainty > P.refit_growth * fitted_to as f32
        {
            fitted_to = given + certainty as usize;
            let likely =
                leaders.iter().filter(|leader| leader.1.1 > P.likely).map(|leader| (leader.0, leader.1.0));
            beliefs.adopt(beliefs.model.with_evidence_from(&beliefs.settled.with(likely)));
        }
        // A faint start counts as progress as long as it keeps growing.
        let has_grown = certainty > most_certainty + P.least_progress * (work as f32).min(2.0 * likely);
        // Growth by a steady share soon runs out of nodes, so only slower growth needs a limit.
        let is_slow = certainty < (1.0 + P.least_progress) * most_certainty;
        (idle, most_certainty) = (if has_grown { 0 } else { idle + 1 }, certainty.max(most_certainty));
        if idle == 2 || work == 0 || beliefs.is_spent() || budget.out_of_time() {
            return round(beliefs, budget);
        }
        if number >= P.most_rounds && is_slow {
            break;
        }
    }
    // Still growing, as along a path, where a round gains one node. Percolation gains each in constant time.
    let mut percolation = Percolation::new(&beliefs.model, finders, beliefs.settled.clone(), 1.0);
    percolation.spread(budget)?;
    let forced: Vec<_> = percolation.matching.pairs().collect();
    forced.into_iter().for_each(|(source, target)| _ = beliefs.settle(source, target));
    round(beliefs, budget)
}

/// Settles the surest first. At first two neighbours that are both unsure do not choose in the same round,
/// so that one's choice among equals can lead the other's.
fn round(mut beliefs: Beliefs, budget: &Budget) -> Result<Matching, Error> {
    let side = beliefs.source();
    let mut waits_in = vec![usize::MAX; side.len()];
    for round in 0..P.most_rounds {
        let careful = round < P.careful_rounds;
        let least = if careful { P.least_message } else { P.least_probability };
        let mut offers = beliefs.map_live(|node, row| {
            row.entries()
                .filter(move |entry| entry.1 > least)
                .map(move |(target, probability)| (node, target, probability))
        });
        offers.par_sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
        let mut any_settled = false;
        for (node, target, probability) in offers {
            let takes_turns = careful && probability < P.sure;
            if !(takes_turns && waits_in[node as usize] == round) && beliefs.settle(node, target) {
                any_settled = true;
                if takes_turns {
                    side.neighbours(node).iter().for_each(|&other| waits_in[other as usize] = round);
                }
            }
        }
        if !(any_settled || careful) || beliefs.live.is_empty() || beliefs.is_spent() || budget.out_of_time()
        {
            break;
        }
        beliefs.round(Tempering { sharpness: P.rounding_sharpness, lenience: 0.0 }, budget)?;
    }
    Ok(beliefs.settled)
}
