//! Runs chains over a [`LocalQap`]: simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) to climb to
//! a better matching, and sampling to count how likely each pair is.

use rayon::prelude::*;

use super::chain::Chain;
use super::local_qap::LocalQap;
use crate::align::budget::Budget;
use crate::align::hash::combine;
use crate::align::params::P;

/// A fixed number, so that the result does not depend on the threads.
const CHAINS: u64 = 2;
/// One sampling sweep in this many is warm, so that the chain can leave a shallow hollow.
const SHAKE_EVERY: usize = 10;

/// The rows that can move, and the sweeps over them that `work` pays for, counted in choices weighed.
fn schedule(qap: &LocalQap, work: usize, most: usize, budget: &Budget) -> (Vec<u32>, usize) {
    let rows: Vec<u32> = qap.rows().filter(|&row| !qap.choices.range(row).is_empty()).collect();
    let sweep = 3 * rows.len() + qap.choices.items.len() + qap.pairwise.items.len() / 64;
    let sweeps = (work / (1 + sweep)).clamp(P.least_sweeps, most);
    budget.charge(15 * CHAINS as usize * sweeps * sweep);
    (rows, sweeps)
}

/// Each chain's choices after it was warmed and slowly cooled.
pub fn anneal(qap: &LocalQap, work: usize, salt: u64, budget: &Budget) -> Vec<Vec<u32>> {
    let (rows, sweeps) = schedule(qap, work, P.most_annealing_sweeps, budget);
    let climb = |chain| {
        let mut chain = Chain::new(qap, combine(salt, chain));
        for sweep in (0..sweeps).take_while(|_| !budget.must_stop()) {
            let beta = P.warm_beta.powf(1.0 - sweep as f32 / sweeps as f32);
            chain.sweep(&rows, |_| beta, None);
        }
        (0..2).for_each(|_| chain.sweep(&rows, |_| 10.0, None));
        chain.chosen
    };
    (0..CHAINS).into_par_iter().map(climb).collect()
}

/// The probability of each choice, with each row at its own temperature.
pub fn probabilities(
    qap: &LocalQap,
    temperatures: &[f32],
    work: usize,
    salt: u64,
    budget: &Budget,
) -> Vec<f32> {
    let (rows, sweeps) = schedule(qap, work, P.most_sampling_sweeps, budget);
    let count = |chain| {
        let mut chain = Chain::new(qap, combine(salt, chain));
        let (mut tally, mut tallied) = (vec![0.0; qap.choices.items.len()], 0);
        for sweep in (0..sweeps).take_while(|_| !budget.cancelled()) {
            let since_shaking = (sweep + SHAKE_EVERY / 2 + 1) % SHAKE_EVERY;
            let beta = if since_shaking == 0 { P.warm_beta } else { P.sampling_beta };
            // The sweep after a shake is still cooling down.
            let counts = since_shaking >= 2;
            chain.sweep(&rows, |row| beta / temperatures[row as usize], counts.then_some(&mut tally[..]));
            tallied += u64::from(counts);
        }
        tally.iter_mut().for_each(|tally| *tally = (*tally / tallied as f32).clamp(0.0, 1.0) / CHAINS as f32);
        tally
    };
    let tallies: Vec<Vec<f32>> = (0..CHAINS).into_par_iter().map(count).collect();
    (0..qap.choices.items.len()).map(|choice| tallies.iter().map(|tally| tally[choice]).sum()).collect()
}
