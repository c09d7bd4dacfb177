//! Tables that are wrong in some of their rows.
//!
//! The search follows a table that is mostly right, also where it is wrong. Those pairs then conserve no more
//! edges than strangers do, so their share is fitted as that of a mixture, by expectation-maximisation.

use crate::align::params::P;
use crate::align::search::Scored;

const ROUNDS: usize = 30;

/// For each source node, the probability by its edges that its match does not rest on a wrong row.
pub fn borne_out(best: &Scored) -> Vec<f32> {
    let Scored { model, matching, overlaps, .. } = best;
    let mut probabilities = vec![1.0; overlaps.len()];
    if !model.problem.tables.describe_nodes() {
        return probabilities;
    }
    let listed =
        matching.pairs().filter(|&(u, v)| !model.problem.is_seed(u) && model.node_log_ratio(u, v) > 0.0);
    // How many times likelier the edges of each such pair are for partners than for strangers.
    let ratios: Vec<(usize, f32)> = listed
        .map(|(u, _)| (u as usize, overlaps[u as usize].score(model.full_loss).clamp(-30.0, 30.0).exp()))
        .collect();
    let right = |ratio: f32, wrong: f32| (1.0 - wrong) * ratio / ((1.0 - wrong) * ratio + wrong);
    let sample: Vec<f32> =
        ratios.iter().step_by(1 + ratios.len() / P.anchor_sample).map(|pair| pair.1).collect();
    let wrong = (0..ROUNDS).fold(0.5, |wrong, _| {
        sample.iter().map(|&ratio| 1.0 - right(ratio, wrong)).sum::<f32>() / (sample.len() + 1) as f32
    });
    ratios.into_iter().for_each(|(node, ratio)| probabilities[node] = right(ratio, wrong));
    probabilities
}
