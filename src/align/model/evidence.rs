//! Whether a matching is better than chance allows.
//!
//! The score is tuned to rank matchings, and flatters them all. This is the plain test: how much the
//! source's edges tell about the target's, less what it takes to write the matching down. A search
//! among unrelated graphs cannot get far above zero, however many edges it conserves.

use super::{Model, Overlap, Problem};
use crate::align::closure::UNITS;
use crate::align::pairing::Pairing;
use crate::graph::NodeId;

/// The share of an edge's predictability that chance is credited with. All of it would be too much,
/// since the three edges of a triangle cannot each be predicted from the other two.
const CLOSURE_CREDIT: f64 = 0.6;
/// Below this evidence with full credit, the graphs are little more than cliques that fit any other cliques.
const MERE_CLIQUES: f64 = -2.5;

#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    /// The log-odds against unrelated graphs of the same degrees, for each pair.
    pub per_match: f32,
    /// The graphs repeat themselves so much that wrong matchings can score as well.
    pub needs_confirming: bool,
}

impl Problem<'_> {
    /// What it takes to write one pair of a matching down.
    pub fn price(&self, source: NodeId, target: NodeId) -> f64 {
        let choices = (self.sizes()[0].max(self.sizes()[1]) as f64).ln() - 1.0;
        // Any order of interchangeable nodes would do, so their order need not be written down.
        let twins = self.classes[0].twins(source).len().min(self.classes[1].twins(target).len()) as f64;
        let orders = twins.ln() - 1.0 + (1.0 + twins.ln() / 2.0) / twins;
        if self.is_seed(source) { 0.0 } else { (choices - orders).max(0.0) }
    }
}

impl Model<'_> {
    pub fn evidence(&self, pairing: &Pairing, overlaps: &[Overlap]) -> Evidence {
        let problem = self.problem;
        let (mut pairs, mut own, mut degrees, mut closure, mut arcs) = (0.0f64, 0.0, 0.0, 0.0, 0.0);
        let (mut conserved, mut among) = (0.0, [0.0; 2]);
        for (source, target) in pairing.pairs() {
            let overlap = overlaps[source as usize];
            let log_degree =
                (problem.log_degree[0][source as usize] + problem.log_degree[1][target as usize]) / 2.0;
            pairs += 1.0;
            own += f64::from(self.hints(source, target)) - problem.price(source, target);
            // Each edge comes up at both its ends.
            conserved += f64::from(overlap.conserved) / 2.0;
            degrees += f64::from(overlap.conserved) * f64::from(log_degree.min(self.most_common));
            closure += f64::from(overlap.predictability as f32 / UNITS) / 4.0;
            arcs += f64::from(overlap.arcs) / 2.0;
            (0..2).for_each(|side| among[side] += f64::from(overlap.anchored[side]) / 2.0);
        }
        let ends = 2.0 * problem.edges().iter().map(|&edges| (edges.max(1) as f64).sqrt()).product::<f64>();
        let per_match = |credit: f64| {
            // The typical chance of a conserved edge gives the number of places that edges are picked from.
            let chance = ((degrees + credit * closure - arcs) / conserved.max(1.0)).exp() / ends;
            let places = ((among[0] * among[1]).sqrt() / chance)
                .min(pairs * (pairs - 1.0) / 2.0 * (arcs / conserved.max(1.0)).exp())
                .max(among[0] + among[1] - conserved);
            let beats_chance = conserved * places > among[0] * among[1];
            (own + if beats_chance { mutual_information(conserved, among, places) } else { 0.0 })
                / f64::max(pairs, 1.0)
        };
        Evidence {
            per_match: per_match(CLOSURE_CREDIT) as f32,
            needs_confirming: problem.is_lattice() || per_match(1.0) < MERE_CLIQUES,
        }
    }
}

/// In nats, summed over all places, of which `taken` hold an edge on each side and `both` on both.
pub fn mutual_information(both: f64, taken: [f64; 2], places: f64) -> f64 {
    let sum = |counts: &[f64]| {
        counts.iter().filter(|&&count| count > 0.0).map(|count| count * (count / places).ln()).sum::<f64>()
    };
    let joint = [both, taken[0] - both, taken[1] - both, places - taken[0] - taken[1] + both];
    sum(&joint) - sum(&[taken[0], places - taken[0]]) - sum(&[taken[1], places - taken[1]])
}
