//! Whether a matching is better than chance allows.
//!
//! The score is tuned to rank matchings, and flatters them all. This is the plain test: how much the
//! source's edges tell about the target's, less what it takes to write the matching down. A search
//! among unrelated graphs cannot get far above zero, however many edges it conserves.

use super::{Model, Overlap};
use crate::align::closure::UNITS;
use crate::align::pairing::Pairing;

impl Model<'_> {
    /// The log-odds of a matching against unrelated graphs of the same degrees, for each of its pairs.
    pub fn evidence(&self, pairing: &Pairing, overlaps: &[Overlap]) -> f32 {
        let problem = self.problem;
        let choices = (problem.sizes()[0].max(problem.sizes()[1]) as f64).ln() - 1.0;
        let (mut pairs, mut price, mut hints) = (0.0, 0.0, 0.0);
        let (mut conserved, mut worth, mut excess, mut among) = (0.0, 0.0, 0.0, [0.0; 2]);
        for (source, target) in pairing.pairs() {
            let overlap = overlaps[source as usize];
            pairs += 1.0;
            if !problem.is_seed(source) {
                // Any order of interchangeable nodes would do, so their order need not be written down.
                let twins = problem.twins(0, source).min(problem.twins(1, target)) as f64;
                price += (choices - (twins.ln() - 1.0 + (1.0 + twins.ln() / 2.0) / twins)).max(0.0);
            }
            hints += f64::from(self.hints(source, target));
            conserved += f64::from(overlap.conserved) / 2.0;
            worth += f64::from(overlap.worth) / 2.0;
            // The score goes by the larger of a pair's degrees, but chance goes by both.
            let mean_degree =
                (problem.log_degree[0][source as usize] + problem.log_degree[1][target as usize]) / 2.0;
            excess += f64::from(overlap.conserved)
                * f64::from(self.commonness(source, target) - mean_degree.min(self.most_common));
            // The score takes only part of an edge's predictability off, but chance takes it all.
            excess -= f64::from(
                overlap.predictability as f32 / 4.0 * (1.0 / UNITS - self.discounts[0] - self.discounts[1]),
            );
            (0..2).for_each(|side| among[side] += f64::from(overlap.anchored[side]) / 2.0);
        }
        let edges = problem.edges().map(|edges| edges.max(1) as f64);
        // What was taken off the conserved edges' worth is the log of their chance, times the number of edge ends.
        let commonness = f64::from(self.edge) - (worth + excess) / conserved.max(1.0);
        let by_degree = commonness.exp() / (2.0 * (edges[0] * edges[1]).sqrt());
        // Both graphs are taken to pick their edges from this many places.
        let places = ((among[0] * among[1]).sqrt() / by_degree).max(among[0] + among[1] - conserved);
        let information = if conserved * places > among[0] * among[1] {
            mutual_information(conserved, among, places)
        } else {
            0.0
        };
        ((information + hints - price) / f64::max(pairs, 1.0)) as f32
    }
}

/// In nats, summed over all places, of which `taken` hold an edge on each side and `both` on both.
fn mutual_information(both: f64, taken: [f64; 2], places: f64) -> f64 {
    let sum = |counts: &[f64]| {
        counts.iter().filter(|&&count| count > 0.0).map(|count| count * (count / places).ln()).sum::<f64>()
    };
    let joint = [both, taken[0] - both, taken[1] - both, places - taken[0] - taken[1] + both];
    sum(&joint) - sum(&[taken[0], places - taken[0]]) - sum(&[taken[1], places - taken[1]])
}
