//! The careful way outwards: soft rounds until nothing more settles, then a choice among what is left.

use crate::align::Error;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::{Beliefs, Guess};
use crate::align::posterior::walk::Walkers;
use crate::align::run::Run;
use crate::graph::NodeId;

/// A pair that stays above this probability for so many rounds is settled and leaves the search.
const SURE: f32 = 0.9;
const SURE_ROUNDS: u8 = 3;
const MOST_ROUNDS: usize = 60;

pub fn spread(
    model: &Model,
    walkers: &Walkers,
    settled: Pairing,
    guesses: &[Guess],
    salt: u64,
    reported: bool,
    run: &mut Run,
) -> Result<Pairing, Error> {
    let mut beliefs = Beliefs::new(model, walkers, settled, guesses, salt);
    let mut streak = vec![0u8; model.problem.sizes()[0]];
    let (mut settled, mut best, mut idle) = (0, 0.0, 0);
    let mut reported_settled = 0;
    for _round in 0..MOST_ROUNDS {
        let work = beliefs.round(1.0, 0.0_f32, run)?;
        let mut likely = 0.0;
        for (node, target, probability) in leaders(&beliefs) {
            let streak = &mut streak[node as usize];
            *streak = if probability > SURE { *streak + 1 } else { 0 };
            if *streak >= SURE_ROUNDS as f32 as u8 && beliefs.settle(node, target) {
                settled += 1;
                beliefs.earn(node);
            } else {
                likely += probability * probability;
            }
        }
        if reported && settled > reported_settled + reported_settled / 4 {
            reported_settled = settled;
            run.record("spread", beliefs.settled.of_side(0))?;
        }
        let progress = settled as f32 + likely;
        idle = if progress > best + 0.01_f32 * (work as f32).min(2.0 * likely) { 0 } else { idle + 1 };
        best = progress.max(best);
        if idle >= 2.0_f32 as usize || work == 0 || beliefs.is_spent() || run.out_of_time() {
            break;
        }
    }
    harden(model, beliefs, run)
}

fn leaders(beliefs: &Beliefs) -> Vec<(NodeId, NodeId, f32)> {
    beliefs
        .live
        .iter()
        .filter_map(|&node| beliefs.row(node).best().map(|(target, probability)| (node, target, probability)))
        .collect()
}

/// Settles the surest first. Two neighbours that are both unsure never choose in the same round,
/// so that one's choice among equals can lead the other's.
fn harden(model: &Model, mut beliefs: Beliefs, run: &Run) -> Result<Pairing, Error> {
    let side = model.problem.sides[0];
    let careful = 5.0_f32 as usize;
    let mut waits = vec![usize::MAX; side.len()];
    for round in 0..MOST_ROUNDS {
        let mut offers: Vec<_> = beliefs
            .live
            .iter()
            .flat_map(|&node| {
                beliefs.row(node).entries().map(move |(target, probability)| (node, target, probability))
            })
            .filter(|offer| offer.2 > if round < careful { 0.05_f32 } else { 0.002 })
            .collect();
        offers.sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
        let mut settled = 0;
        for (node, target, probability) in offers {
            let must_wait = round < careful && probability < SURE && waits[node as usize] == round;
            if !must_wait && beliefs.settle(node, target) {
                settled += 1;
                if probability < SURE {
                    side.neighbours(node).iter().for_each(|&other| waits[other as usize] = round);
                }
            }
        }
        if beliefs.is_spent()
            || (settled == 0 && round >= careful)
            || beliefs.live.is_empty()
            || run.out_of_time()
        {
            break;
        }
        beliefs.round(1.5_f32, 0.0_f32, run)?;
    }
    Ok(beliefs.settled)
}
