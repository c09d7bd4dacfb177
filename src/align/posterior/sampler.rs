//! Runs chains over a contest: to climb to a better matching, or to count how likely each pair is.

use rayon::prelude::*;

use super::chain::Chain;
use super::contest::Contest;
use crate::align::hash::combine;
use crate::align::run::Run;

/// A fixed number, so that the result does not depend on the threads.
const CHAINS: u64 = 2;
const LEAST_SWEEPS: usize = 8;
const MOST_ANNEALING_SWEEPS: usize = 40;
const MOST_SAMPLING_SWEEPS: usize = 300;
/// Factors on the score: one that loosens small groups of pairs, one at which time spent is
/// probability, and one at which the chain only climbs.
const WARM: f32 = 0.3;
const COLDNESS: f32 = 0.7;
const FROZEN: f32 = 10.0;
/// One sampling sweep in this many is warm, so that the chain can leave a shallow hollow.
const SHAKE_EVERY: usize = 10;
/// Work is counted in choices weighed. A row costs this many besides, and this many links cost one.
const CHOICES_PER_ROW: usize = 3;
const LINKS_PER_CHOICE: usize = 64;

/// The rows that can move, and the sweeps over them that `work` pays for.
fn schedule(contest: &Contest, work: usize, most: usize) -> (Vec<u32>, usize) {
    let rows: Vec<u32> = contest.rows().filter(|&row| !contest.choices.range(row).is_empty()).collect();
    let sweep = CHOICES_PER_ROW * rows.len()
        + contest.choices.items.len()
        + contest.links.items.len() / LINKS_PER_CHOICE;
    (rows, (work / (1 + sweep)).clamp(LEAST_SWEEPS, most))
}

/// Each chain's choices after it was warmed and slowly cooled.
pub fn anneal(contest: &Contest, work: usize, salt: u64, run: &Run) -> Vec<Vec<u32>> {
    let (rows, sweeps) = schedule(contest, work, MOST_ANNEALING_SWEEPS);
    let climb = |chain| {
        let mut chain = Chain::new(contest, combine(salt, chain));
        for sweep in (0..sweeps).take_while(|_| !run.must_stop()) {
            let coldness = WARM.powf(1.0 - sweep as f32 / sweeps as f32);
            chain.sweep(&rows, |_| coldness, None);
        }
        (0..2).for_each(|_| chain.sweep(&rows, |_| FROZEN, None));
        chain.chosen
    };
    (0..CHAINS).into_par_iter().map(climb).collect()
}

/// The probability of each choice.
pub fn probabilities(
    contest: &Contest,
    overstatement: &[f32],
    work: usize,
    salt: u64,
    run: &Run,
) -> Vec<f32> {
    let (rows, sweeps) = schedule(contest, work, MOST_SAMPLING_SWEEPS);
    let count = |chain| {
        let mut chain = Chain::new(contest, combine(salt, chain));
        let mut tally = vec![0.0; contest.choices.items.len()];
        let mut tallied = 0;
        for sweep in (0..sweeps).take_while(|_| !run.cancelled()) {
            let since_shaking = (sweep + SHAKE_EVERY / 2 + 1) % SHAKE_EVERY;
            let coldness = if since_shaking == 0 { WARM } else { COLDNESS };
            // The sweep after a shake is still cooling down.
            let counts = since_shaking >= 2;
            chain.sweep(
                &rows,
                |row| coldness / overstatement[row as usize],
                counts.then_some(&mut tally[..]),
            );
            tallied += u64::from(counts);
        }
        tally.iter_mut().for_each(|tally| *tally /= (tallied * CHAINS) as f32);
        tally
    };
    let tallies: Vec<Vec<f32>> = (0..CHAINS).into_par_iter().map(count).collect();
    (0..contest.choices.items.len()).map(|choice| tallies.iter().map(|tally| tally[choice]).sum()).collect()
}
