//! The probability that each match is right, for every method.
//!
//! The sampler knows the small changes that would do about as well. Interchangeable nodes pool
//! their chances. Separate attempts show the large changes, and the evidence as a whole says
//! whether the graphs are related at all.

mod doubt;
mod islands;
mod regions;
mod rivals;
mod twins;
mod whole;

pub use doubt::Doubt;
pub use rivals::Rival;

use super::colours::Partition;
use super::model::{Model, Overlap, conserved_edges};
use super::pairing::Pairing;
use super::posterior::odds::Odds;
use super::run::Run;
use rivals::{Votes, recovery_rate};

/// A reliable result has at least this evidence for each match, and this over the root of the nodes more.
/// Copies of a tree have about none.
const LEAST_EVIDENCE: f32 = -0.6;
const EVIDENCE_SCATTER: f32 = 2.2;
/// A reliable result has at least this mean confidence, and this trust in the whole.
const LEAST_CONFIDENCE: f64 = 0.3;
const LEAST_TRUST: f32 = 0.5;
/// The most mean confidence of a matching that does not beat chance: by far, and only just.
const INSIGNIFICANT_CONFIDENCE: [f32; 2] = [0.2, 0.4];
/// The votes that a pair has before any second attempt finds it too.
const OWN_SUPPORT: f32 = 0.4;
/// The doubt in a pair that conserves none of its edges, whatever the model says. It falls with the square of the share.
const MODEL_DOUBT: f32 = 0.5;
/// A result is unreliable if most of it has mirror images with higher odds than this.
const MOST_MIRROR_ODDS: f32 = 0.3;
/// Confidence has six decimals, so that rounding errors do not decide which side of a filter a half falls on.
const STEPS: f32 = 1e6;

/// A method's matches, and what is known around them.
#[derive(Clone, Copy)]
pub struct Matching<'a> {
    pub model: &'a Model<'a>,
    pub classes: &'a [Partition; 2],
    pub pairing: &'a Pairing,
    pub odds: &'a Odds,
}

pub struct Assessment {
    pub confidence: Vec<f32>,
    /// Why the result cannot be relied on.
    pub doubt: Option<Doubt>,
}

pub fn assess(matching: &Matching, rivals: &[Rival], run: &Run) -> Assessment {
    let Matching { model, classes, pairing, odds } = *matching;
    let problem = model.problem;
    let overlaps = model.overlaps(pairing);
    let evidence = model.evidence(pairing, &overlaps);
    let local = twins::local_odds(classes, pairing, odds);
    let votes = Votes::count(matching, rivals, run);
    let (mirrored, recovery) = (votes.usually_mirrored(pairing), recovery_rate(rivals));
    // Withheld seeds measure the accuracy directly, and exact copies need no proof.
    let is_proven = recovery.is_some() || problem.edges() == [conserved_edges(&overlaps); 2];
    let whole = if is_proven { 1.0 } else { whole::trust(problem, evidence, &local, &votes, rivals) };

    let confidence_of = |node: usize| {
        let Overlap { conserved, anchored, .. } = overlaps[node];
        let differing = 1.0 - (conserved as f32 + 1.0) / (anchored[0].min(anchored[1]) as f32 + 1.0);
        // The attempt that found a pair is no witness for it. The votes already hold half of the doubt in the whole.
        let support = (votes.agreed[node] - 1.0).max(0.0) + OWN_SUPPORT;
        local[node] * (1.0 - MODEL_DOUBT * differing * differing) * whole.sqrt() * support
            / (support + votes.against[node])
            / (1.0 + votes.mirrored[node].max(mirrored))
    };
    let mut confidence: Vec<f32> = (0..local.len()).map(confidence_of).collect();
    islands::doubt_chance_fits(model, pairing, &overlaps, &mut confidence);
    if !is_proven {
        regions::doubt_weak_regions(model, pairing, &overlaps, evidence, &mut confidence);
    }
    let found: Vec<usize> =
        pairing.pairs().filter(|pair| !problem.is_seed(pair.0)).map(|pair| pair.0 as usize).collect();
    let shortfall =
        LEAST_EVIDENCE + EVIDENCE_SCATTER / (problem.fewest_nodes() as f32).sqrt() - evidence.per_match;
    let is_significant = is_proven || shortfall < 0.0;
    let [least, most] = INSIGNIFICANT_CONFIDENCE;
    if let Some(most) = recovery.or((!is_significant).then_some((most - shortfall).max(least))) {
        whole::cap_mean(&found, &mut confidence, most);
    }
    problem.seeds.pairs().for_each(|(source, _)| confidence[source as usize] = 1.0);
    twins::share_among_twins(&classes[0], pairing, &mut confidence);
    confidence.iter_mut().for_each(|value| *value = (*value * STEPS).round() / STEPS);

    let mean =
        |values: &[f32]| found.iter().map(|&node| f64::from(values[node])).sum::<f64>() / found.len() as f64;
    let doubt = match () {
        () if found.is_empty() && !problem.has_seeds() => Some(Doubt::Unrelated),
        () if found.is_empty() => (2 * pairing.len() < problem.fewest_nodes()).then_some(Doubt::Noisy),
        () if !is_significant => Some(Doubt::Unrelated),
        () if mirrored > MOST_MIRROR_ODDS => Some(Doubt::Mirrored),
        () if mean(&confidence) >= LEAST_CONFIDENCE && whole >= LEAST_TRUST => None,
        () if mean(&local) < LEAST_CONFIDENCE || evidence.needs_confirming => Some(Doubt::Symmetric),
        () => Some(Doubt::Noisy),
    };
    Assessment { confidence, doubt }
}
