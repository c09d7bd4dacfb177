//! The probability that each match is right, for every method.
//!
//! The sampler knows the small changes that would do about as well. Interchangeable nodes pool
//! their chances. Separate attempts show the large changes, and the evidence as a whole says
//! whether the graphs are related at all.

mod doubt;
mod islands;
mod rivals;
mod twins;

pub use doubt::Doubt;
pub use rivals::Rival;

use super::colours::Partition;
use super::model::{Evidence, Model, Overlap, Problem};
use super::pairing::Pairing;
use super::posterior::odds::Odds;
use super::run::Run;
use crate::graph::NodeId;
use rivals::{Votes, recovery_rate};

/// A reliable result has at least this evidence for each match, and this much more in all. Copies of a tree have about none.
const LEAST_EVIDENCE: f32 = -0.4;
const LEAST_TOTAL_EVIDENCE: f32 = 6.0;
/// A reliable result has at least this mean confidence.
const LEAST_CONFIDENCE: f64 = 0.3;
/// The most mean confidence of a matching that does not beat chance.
const INSIGNIFICANT_CONFIDENCE: f32 = 0.2;
/// The votes that a pair has before any second attempt finds it too.
const OWN_SUPPORT: f32 = 0.4;
/// The doubt in a pair that conserves none of its edges, whatever the model says. It falls with the square of the share.
const MODEL_DOUBT: f32 = 0.5;
/// The evidence over which trust rises from none to full: for a lone attempt, and for one that restarts did not bear out.
const TRUST_ALONE: [f32; 2] = [-1.0, 0.0];
const TRUST_DESPITE_RIVALS: [f32; 2] = [0.5, 1.5];
/// Trust is full when restarts agree on this share of the pairs, beyond what they would by chance.
const CONVINCING_AGREEMENT: f32 = 0.25;
/// The least and most share that they agree on by chance, and the nodes at which it is about halfway.
const CHANCE_AGREEMENT: [f32; 2] = [0.02, 0.7];
const SMALL_GRAPH: f32 = 150.0;

pub struct Assessment {
    pub confidence: Vec<f32>,
    /// Why the result cannot be relied on.
    pub doubt: Option<Doubt>,
}

pub fn assess(
    model: &Model,
    classes: &[Partition; 2],
    pairing: &Pairing,
    odds: &Odds,
    rivals: &[Rival],
    run: &Run,
) -> Assessment {
    let problem = model.problem;
    let overlaps = model.overlaps(pairing);
    let evidence = model.evidence(pairing, &overlaps);
    let local = twins::local_odds(classes, pairing, odds);
    let votes = Votes::count(model, classes, pairing, odds, rivals, run);
    let recovery = recovery_rate(rivals);
    // Withheld seeds measure the accuracy directly, and exact copies need no proof.
    let is_proven = recovery.is_some() || is_perfect(problem, &overlaps);
    let whole = if is_proven { 1.0 } else { trust_in_the_whole(problem, evidence, &local, &votes, rivals) };

    let confidence_of = |node: usize| {
        let Overlap { conserved, anchored, .. } = overlaps[node];
        let differing = 1.0 - (conserved as f32 + 1.0) / (anchored[0].min(anchored[1]) as f32 + 1.0);
        // The attempt that found a pair is no witness for it. The votes already hold half of the doubt in the whole.
        let support = (votes.agreed[node] - 1.0).max(0.0) + OWN_SUPPORT;
        local[node] * (1.0 - MODEL_DOUBT * differing * differing) * whole.sqrt() * support
            / (support + votes.against[node])
    };
    let mut confidence: Vec<f32> = (0..local.len()).map(confidence_of).collect();
    islands::doubt_chance_fits(problem, pairing, &overlaps, |u, v| model.hints(u, v), &mut confidence);
    let found: Vec<usize> =
        pairing.pairs().filter(|pair| !problem.is_seed(pair.0)).map(|pair| pair.0 as usize).collect();
    let is_significant =
        is_proven || evidence.per_match > LEAST_EVIDENCE + LEAST_TOTAL_EVIDENCE / local.len() as f32;
    if let Some(most) = recovery.or((!is_significant).then_some(INSIGNIFICANT_CONFIDENCE)) {
        cap_mean(&found, &mut confidence, most);
    }
    problem.seeds.pairs().for_each(|(source, _)| confidence[source as usize] = 1.0);
    twins::share_among_twins(&classes[0], pairing, &mut confidence);

    let mean =
        |values: &[f32]| found.iter().map(|&node| f64::from(values[node])).sum::<f64>() / found.len() as f64;
    let doubt = match () {
        () if found.is_empty() => problem.seeds.pairs().next().is_none().then_some(Doubt::Unrelated),
        () if !is_significant => Some(Doubt::Unrelated),
        () if mean(&confidence) >= LEAST_CONFIDENCE && whole >= 0.5 => None,
        () if mean(&local) < LEAST_CONFIDENCE || evidence.needs_confirming => Some(Doubt::Symmetric),
        () => Some(Doubt::Noisy),
    };
    Assessment { confidence, doubt }
}

fn is_perfect(problem: &Problem, overlaps: &[Overlap]) -> bool {
    let ends: usize = overlaps.iter().map(|overlap| overlap.conserved as usize).sum();
    problem.edges().map(|edges| 2 * edges) == [ends; 2]
}

/// From 0 to 1: that the alignment is not simply the best of many wrong ones.
fn trust_in_the_whole(
    problem: &Problem,
    evidence: Evidence,
    local: &[f32],
    votes: &Votes,
    rivals: &[Rival],
) -> f32 {
    let ramp = |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
    if rivals.iter().filter(|rival| rival.is_fresh).count() < 2 {
        return ramp(evidence.per_match, TRUST_ALONE);
    }
    let weight = |only_agreed: bool| {
        let nodes = (0..local.len())
            .filter(|&node| !problem.is_seed(node as NodeId) && (!only_agreed || votes.fresh[node] >= 2));
        nodes.map(|node| f64::from(local[node]).powi(3)).sum::<f64>()
    };
    let reproduced = (weight(true) / weight(false).max(f64::MIN_POSITIVE)) as f32;
    // On a small graph any two searches find the same optimum, right or not.
    let by_chance = (CHANCE_AGREEMENT[0] + SMALL_GRAPH / (local.len() as f32 + SMALL_GRAPH) * 0.9)
        .min(CHANCE_AGREEMENT[1]);
    let by_agreement = ramp(reproduced, [by_chance, by_chance + CONVINCING_AGREEMENT]);
    if evidence.needs_confirming {
        by_agreement
    } else {
        by_agreement.max(ramp(evidence.per_match, TRUST_DESPITE_RIVALS))
    }
}

/// Lowers all odds by one factor, until the mean confidence of `nodes` is at most `most`.
fn cap_mean(nodes: &[usize], confidence: &mut [f32], most: f32) {
    let lowered = |value: f32, factor: f32| value * factor / (value * factor + 1.0 - value * 0.99);
    let mean = |factor: f32| {
        nodes.iter().map(|&node| f64::from(lowered(confidence[node], factor))).sum::<f64>()
            / nodes.len() as f64
    };
    let factor =
        (0..60).map(|step| 0.85f32.powi(step)).find(|&factor| mean(factor) <= f64::from(most)).unwrap_or(0.0);
    if factor < 1.0 {
        nodes.iter().for_each(|&node| confidence[node] = lowered(confidence[node], factor));
    }
}
