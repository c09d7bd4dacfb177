//! Runs chains over a contest: to climb to a better matching, or to count how likely each pair is.

use rayon::prelude::*;

use super::chain::Chain;
use super::contest::Contest;
use crate::align::hash::combine;
use crate::align::run::Run;

/// A fixed number, so that the result does not depend on the threads.
const CHAINS: u64 = 2;

/// The rows that can move, and the sweeps over them that `work` pays for.
fn schedule(contest: &Contest, work: f32, most: f32) -> (Vec<u32>, usize) {
    let rows: Vec<u32> = contest.rows().filter(|&row| !contest.choices.range(row).is_empty()).collect();
    let sweep = 3 * rows.len() + contest.choices.items.len() + contest.links.items.len() / 64;
    (rows, (work / (1 + sweep) as f32).clamp(8.0, most) as usize)
}

/// Each chain's choices after it was warmed and slowly cooled.
pub fn anneal(contest: &Contest, work: f32, salt: u64, run: &Run) -> Vec<Vec<u32>> {
    let (rows, sweeps) = schedule(contest, work, 40.0_f32);
    let climb = |chain| {
        let mut chain = Chain::new(contest, combine(salt, chain));
        for sweep in (0..sweeps).take_while(|_| !run.must_stop()) {
            let coldness = 0.3_f32 * (1.0_f32 / 0.3_f32).powf(sweep as f32 / sweeps as f32);
            chain.sweep(&rows, coldness, None);
        }
        (0..2).for_each(|_| chain.sweep(&rows, 10.0, None));
        chain.chosen
    };
    (0..CHAINS).into_par_iter().map(climb).collect()
}

/// The probability of each choice.
pub fn probabilities(contest: &Contest, work: f32, salt: u64, run: &Run) -> Vec<f32> {
    let (rows, sweeps) = schedule(contest, work, 300.0_f32);
    let count = |chain| {
        let mut chain = Chain::new(contest, combine(salt, chain));
        let mut tally = vec![0.0; contest.choices.items.len()];
        let mut tallied = 0;
        for sweep in (0..sweeps).take_while(|_| !run.cancelled()) {
            if sweep % 10 == 4 {
                chain.sweep(&rows, 0.25_f32, None);
            } else if sweep % 10 == 5 {
                chain.sweep(&rows, 0.5_f32, None);
            } else {
                chain.sweep(&rows, 0.5_f32, Some(&mut tally));
                tallied += 1;
            }
        }
        tally.iter_mut().for_each(|tally| *tally /= (tallied * CHAINS) as f32);
        tally
    };
    let tallies: Vec<Vec<f32>> = (0..CHAINS).into_par_iter().map(count).collect();
    (0..contest.choices.items.len()).map(|choice| tallies.iter().map(|tally| tally[choice]).sum()).collect()
}
