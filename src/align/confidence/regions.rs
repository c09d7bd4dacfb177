//! Tests each region of a sparse graph on its own.
//!
//! Where nodes have few edges, a search makes nearly any region fit some other, and no small
//! change does better. Such a region stands out only in how little its edges have to show.

use crate::align::model::{Evidence, Model, Overlap};
use crate::align::pairing::Pairing;
use crate::align::side::LARGEST_ISLAND;
use crate::graph::NodeId;

/// With this much evidence for each match, no region fits by chance.
const AMPLE_EVIDENCE: f32 = 8.0;
/// The steps over which evidence is averaged.
const STEPS: usize = 12;
/// The evidence that an unmatched node counts as.
const UNMATCHED: f32 = -2.0;
/// A region's matches are right half the time at this mean evidence, and their log-odds rise with it at this rate.
const EVEN_ODDS: f32 = -0.2;
const SLOPE: f32 = 2.2;

/// Lowers the confidence in the regions whose fit chance could explain.
pub fn doubt_weak_regions(
    model: &Model,
    pairing: &Pairing,
    overlaps: &[Overlap],
    evidence: Evidence,
    confidence: &mut [f32],
) {
    let problem = model.problem;
    if evidence.per_match > AMPLE_EVIDENCE || problem.has_seeds() || problem.fewest_nodes() <= LARGEST_ISLAND
    {
        return;
    }
    // An edge to an unmatched node counts as lost, as far as that side's nodes could all have a partner.
    let shares = problem.sizes().map(|size| (problem.fewest_nodes() as f32 / size as f32).powi(2));
    let own = |source: NodeId| {
        let Some(target) = pairing.target(source) else { return UNMATCHED * shares[0] };
        let overlap = overlaps[source as usize];
        let losses = [(0, source), (1, target)].map(|(side, node)| {
            let (anchored, all) = (overlap.anchored[side] as f32, problem.sides[side].degree(node) as f32);
            model.full_loss[side] * (anchored + shares[side] * (all - anchored))
        });
        // Each edge is shared by its two ends.
        (overlap.worth - losses[0] - losses[1]) / 2.0 + model.hints(source, target)
            - problem.price(source, target) as f32
    };
    let values: Vec<f32> = problem.sides[0].adjacency.nodes().map(own).collect();
    // These sums are rough, so they only tell how far a region is from the evidence of the whole.
    let total: f64 = pairing.pairs().map(|pair| f64::from(values[pair.0 as usize])).sum();
    let even_odds = EVEN_ODDS + total as f32 / pairing.len().max(1) as f32 - evidence.per_match;
    let means = (0..STEPS).fold(values, |values: Vec<f32>, _| problem.sides[0].smoothed(&values));
    confidence
        .iter_mut()
        .zip(means)
        .for_each(|(confidence, mean)| *confidence /= 1.0 + (SLOPE * (even_odds - mean)).exp());
}
