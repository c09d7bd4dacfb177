//! Doubt in the alignment as a whole, and how it lowers each match's confidence.

use super::rivals::{Origin, Rival, Votes};
use crate::align::model::{Evidence, Problem};
use crate::graph::NodeId;

/// The evidence over which trust rises from none to full: for a lone attempt, and for one that restarts did not bear out.
const TRUST_ALONE: [f32; 2] = [-1.0, 0.0];
const TRUST_DESPITE_RIVALS: [f32; 2] = [0.5, 1.5];
/// Trust is full when restarts agree on this share of the pairs, beyond what they would by chance.
const CONVINCING_AGREEMENT: f32 = 0.25;
/// A pair counts in that share by this power of its probability, since restarts cannot agree on a tie.
const SURENESS_POWER: i32 = 3;
/// The least and most share that restarts agree on by chance.
const CHANCE_AGREEMENT: [f32; 2] = [0.02, 0.7];
/// On a small graph any two searches find the same optimum, right or not. That adds up to this
/// share, and half of it at this many nodes.
const SMALL_GRAPH_AGREEMENT: f32 = 0.9;
const SMALL_GRAPH: f32 = 150.0;
/// A cap lowers the odds by this factor at a time, up to this many times.
const LOWERING: f32 = 0.85;
const MOST_LOWERINGS: i32 = 60;
/// Certainty counts as this probability there, so that it has odds to lower.
const NEARLY_CERTAIN: f32 = 0.99;

/// From 0 to 1: that the alignment is not simply the best of many wrong ones.
pub fn trust(problem: &Problem, evidence: Evidence, local: &[f32], votes: &Votes, rivals: &[Rival]) -> f32 {
    let ramp = |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
    if rivals.iter().filter(|rival| rival.origin == Origin::Fresh).count() < 2 {
        // A lattice fits as well one row off, so no evidence can stand in for a second attempt.
        return if problem.is_bare_lattice() { 0.0 } else { ramp(evidence.per_match, TRUST_ALONE) };
    }
    let weight = |only_agreed: bool| {
        let nodes = (0..local.len())
            .filter(|&node| !problem.is_seed(node as NodeId) && (!only_agreed || votes.fresh[node] >= 2));
        nodes.map(|node| f64::from(local[node]).powi(SURENESS_POWER)).sum::<f64>()
    };
    let reproduced = (weight(true) / weight(false).max(f64::MIN_POSITIVE)) as f32;
    let smallness = SMALL_GRAPH / (problem.fewest_nodes() as f32 + SMALL_GRAPH);
    let by_chance = (CHANCE_AGREEMENT[0] + smallness * SMALL_GRAPH_AGREEMENT).min(CHANCE_AGREEMENT[1]);
    let by_agreement = ramp(reproduced, [by_chance, by_chance + CONVINCING_AGREEMENT]);
    if evidence.needs_confirming {
        by_agreement
    } else {
        by_agreement.max(ramp(evidence.per_match, TRUST_DESPITE_RIVALS))
    }
}

/// Lowers all odds by one factor, until the mean confidence of `nodes` is at most `most`.
pub fn cap_mean(nodes: &[usize], confidence: &mut [f32], most: f32) {
    let lowered = |value: f32, factor: f32| value * factor / (value * factor + 1.0 - value * NEARLY_CERTAIN);
    let mean = |factor: f32| {
        nodes.iter().map(|&node| f64::from(lowered(confidence[node], factor))).sum::<f64>()
            / nodes.len() as f64
    };
    let mut factors = (0..MOST_LOWERINGS).map(|step| LOWERING.powi(step));
    let factor = factors.find(|&factor| mean(factor) <= f64::from(most)).unwrap_or(0.0);
    if factor < 1.0 {
        nodes.iter().for_each(|&node| confidence[node] = lowered(confidence[node], factor));
    }
}
