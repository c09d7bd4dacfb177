//! A short vector for each node that describes its surroundings, and that a little noise moves only a little.
//!
//! These are recursive features, as in ReFeX (Henderson and others, 2011): sums, over a node's neighbours, of
//! products of their base features. The sums are then whitened, so that each says something new.

use std::array::from_fn;

use rayon::prelude::*;

use super::base_features::BaseFeatures;
use crate::align::budget::Budget;
use crate::align::params::P;
use crate::align::problem::Problem;
use crate::align::vectors::fast_ln;
use crate::align::vectors::vectorised;
use crate::graph::NodeId;

pub const WIDTH: usize = 32;
pub type Entries = [f32; WIDTH];

#[derive(Clone, Copy)]
pub struct Embedding {
    pub entries: Entries,
    /// How unusual the node's surroundings are: the sum of the squared entries.
    pub norm_squared: f32,
}

pub struct Embeddings(pub [Vec<Embedding>; 2]);

impl Embeddings {
    pub fn new(problem: &Problem, budget: &Budget) -> Option<Self> {
        let sketches = |side: usize| {
            let features = BaseFeatures::new(problem.sides[side], &problem.log_degree[side], budget)?;
            let sketch = |node| Embedding {
                entries: vectorised(
                    #[inline(always)]
                    || features.sketch(node),
                ),
                norm_squared: 0.0,
            };
            let embeddings: Vec<_> =
                problem.sides[side].adjacency.nodes().into_par_iter().map(sketch).collect();
            (!budget.must_stop()).then(|| (mean(&embeddings), embeddings))
        };
        let (source, target) = rayon::join(|| sketches(0), || sketches(1));
        let (source, target) = (source?, target?);
        let (means, mut embeddings) = ([source.0, target.0], [source.1, target.1]);
        let mixing = decorrelation(
            vectorised(
                #[inline(always)]
                || covariance(&embeddings, &means),
            ),
            problem.fewest_nodes(),
        );
        for (embeddings, mean) in embeddings.iter_mut().zip(means) {
            embeddings.par_iter_mut().for_each(|embedding| {
                *embedding = vectorised(
                    #[inline(always)]
                    || mixed(embedding, &mean, &mixing),
                )
            });
        }
        budget.charge(60 * (problem.edges()[0] + problem.edges()[1]) + 300 * problem.fewest_nodes());
        Some(Self(embeddings))
    }

    #[inline]
    pub fn of(&self, side: usize, node: NodeId) -> &Embedding {
        &self.0[side][node as usize]
    }

    /// About 0 for nodes taken at random, and up to 3 for nodes with equal surroundings.
    #[inline]
    pub fn similarity(&self, source: NodeId, target: NodeId) -> f32 {
        let (source, target) = (self.of(0, source), self.of(1, target));
        let distance =
            1.0 - 2.0 * dot(&source.entries, &target.entries) / (source.norm_squared + target.norm_squared);
        -fast_ln(P.least_distance + distance)
    }
}

#[inline(always)]
fn mixed(sketch: &Embedding, mean: &Entries, mixing: &[Entries; WIDTH]) -> Embedding {
    let mut entries = [0.0; WIDTH];
    for ((value, mean), shares) in sketch.entries.iter().zip(mean).zip(mixing) {
        entries.iter_mut().zip(shares).for_each(|(sum, share)| *sum += (value - mean) * share);
    }
    Embedding { entries, norm_squared: P.least_norm + dot(&entries, &entries) }
}

/// Summed in eight parts, which the compiler can keep in vectors.
#[inline]
fn dot(first: &Entries, second: &Entries) -> f32 {
    let mut parts = [0.0; 8];
    (0..WIDTH).for_each(|at| parts[at % 8] += first[at] * second[at]);
    parts.iter().sum()
}

fn mean(embeddings: &[Embedding]) -> Entries {
    let mut sums = [0.0f64; WIDTH];
    for embedding in embeddings {
        sums.iter_mut().zip(embedding.entries).for_each(|(sum, value)| *sum += f64::from(value));
    }
    sums.map(|sum| (sum / embeddings.len() as f64) as f32)
}

#[inline(always)]
fn covariance(embeddings: &[Vec<Embedding>; 2], means: &[Entries; 2]) -> [[f64; WIDTH]; WIDTH] {
    let (mut sums, mut count) = ([[0.0f64; WIDTH]; WIDTH], 0.0);
    for (embeddings, mean) in embeddings.iter().zip(means) {
        for embedding in embeddings.iter().step_by(1 + embeddings.len() / P.anchor_sample) {
            let centred: [f64; WIDTH] = from_fn(|at| f64::from(embedding.entries[at] - mean[at]));
            for (row, value) in sums.iter_mut().zip(centred) {
                row.iter_mut().zip(centred).for_each(|(sum, other)| *sum += value * other);
            }
            count += 1.0;
        }
    }
    sums.map(|row| row.map(|sum| sum / count))
}

/// Gram-Schmidt: for each entry, its share in each of the uncorrelated entries.
fn decorrelation(mut covariance: [[f64; WIDTH]; WIDTH], nodes: usize) -> [Entries; WIDTH] {
    let mut mixing: [[f64; WIDTH]; WIDTH] = from_fn(|row| from_fn(|column| f64::from(row == column)));
    // An entry counts for little if those before it explain nearly all its variance. A few nodes seem to differ in every way.
    let doubt = 1e-3 + 1.0 / nodes as f64;
    let floors: [f64; WIDTH] = from_fn(|at| doubt * (covariance[at][at] + 1e-3));
    for at in 0..WIDTH {
        let (row, weights) = (covariance[at], mixing[at]);
        let variance = row[at] + floors[at];
        for later in at + 1..WIDTH {
            let share = row[later] / variance;
            covariance[later].iter_mut().zip(row).for_each(|(value, own)| *value -= share * own);
            mixing[later].iter_mut().zip(weights).for_each(|(value, own)| *value -= share * own);
        }
        mixing[at] = weights.map(|weight| weight / variance.sqrt() / (1.0 + P.fading * at as f64));
    }
    from_fn(|entry| from_fn(|mixed| mixing[mixed][entry] as f32))
}
