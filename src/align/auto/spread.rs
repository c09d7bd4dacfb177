//! The careful way outwards: soft rounds until nothing more settles, then a choice among what is left.

use crate::align::Error;
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::{Beliefs, Temper};
use crate::align::run::Run;

/// A pair that stays above this probability for so many rounds is settled and leaves the search.
const SURE: f32 = 0.9;
const SURE_ROUNDS: u8 = 3;
const MOST_ROUNDS: usize = 60;
/// Spreading ends after this many rounds in which certainty grew by less than this share of the rows at work.
const IDLE_ROUNDS: usize = 2;
const PROGRESS: f32 = 0.01;
/// The first rounds of hardening, in which unsure neighbours take turns.
const CAREFUL_ROUNDS: usize = 5;
/// The least probability of a pair that hardening takes, in those rounds and after them.
const LEAST_OFFER: [f32; 2] = [0.05, 0.002];
const SPREADING: Temper = Temper { sharpness: 1.0, lenience: 0.0 };
const HARDENING: Temper = Temper { sharpness: 1.5, lenience: 0.0 };

/// With `reported`, each large step is an iteration of the job.
pub fn spread(mut beliefs: Beliefs, reported: bool, run: &mut Run) -> Result<Pairing, Error> {
    let mut streaks = vec![0u8; beliefs.source().len()];
    let (mut settled, mut last_reported, mut most_certainty, mut idle) = (0, 0, 0.0, 0);
    for _ in 0..MOST_ROUNDS {
        let work = beliefs.round(SPREADING, run)?;
        let leaders: Vec<_> =
            beliefs.live.iter().filter_map(|&node| Some((node, beliefs.row(node).best()?))).collect();
        let mut likely = 0.0;
        for (node, (target, probability)) in leaders {
            let streak = &mut streaks[node as usize];
            *streak = if probability > SURE { *streak + 1 } else { 0 };
            if *streak >= SURE_ROUNDS && beliefs.settle(node, target) {
                settled += 1;
                beliefs.earn(node);
            } else {
                likely += probability * probability;
            }
        }
        if reported && settled > last_reported + last_reported / 4 {
            last_reported = settled;
            run.record("spread", beliefs.settled.of_side(0))?;
        }
        let certainty = settled as f32 + likely;
        // A faint start counts as progress as long as it keeps growing.
        idle = if certainty > most_certainty + PROGRESS * (work as f32).min(2.0 * likely) {
            0
        } else {
            idle + 1
        };
        most_certainty = certainty.max(most_certainty);
        if idle == IDLE_ROUNDS || work == 0 || beliefs.is_spent() || run.out_of_time() {
            break;
        }
    }
    harden(beliefs, run)
}

/// Settles the surest first. Two neighbours that are both unsure do not choose in the same round,
/// so that one's choice among equals can lead the other's.
fn harden(mut beliefs: Beliefs, run: &Run) -> Result<Pairing, Error> {
    let side = beliefs.source();
    let mut waits_in = vec![usize::MAX; side.len()];
    for round in 0..MOST_ROUNDS {
        let careful = round < CAREFUL_ROUNDS;
        let rows = beliefs.live.iter().flat_map(|&node| {
            beliefs.row(node).entries().map(move |(target, probability)| (node, target, probability))
        });
        let mut offers: Vec<_> = rows.filter(|offer| offer.2 > LEAST_OFFER[usize::from(!careful)]).collect();
        offers.sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
        let mut any_settled = false;
        for (node, target, probability) in offers {
            let takes_turns = careful && probability < SURE;
            if !(takes_turns && waits_in[node as usize] == round) && beliefs.settle(node, target) {
                any_settled = true;
                if takes_turns {
                    side.neighbours(node).iter().for_each(|&other| waits_in[other as usize] = round);
                }
            }
        }
        if !(any_settled || careful) || beliefs.live.is_empty() || beliefs.is_spent() || run.out_of_time() {
            break;
        }
        beliefs.round(HARDENING, run)?;
    }
    Ok(beliefs.settled)
}
