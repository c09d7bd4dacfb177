//! A short vector for each node that describes its surroundings, and that a little noise moves only a little.
//!
//! A node has a few traits, such as its degree. Its portrait holds the sums, over its neighbours, of
//! products of their traits. The sums are then made uncorrelated, so that each says something new.

use std::array::from_fn;

use rayon::prelude::*;

use super::traits::Traits;
use crate::align::auto::vectors::vectorised;
use crate::align::model::{Problem, rough_ln};
use crate::align::run::Run;
use crate::graph::NodeId;

pub const WIDTH: usize = 32;
pub type Entries = [f32; WIDTH];

/// About this many nodes of each side show how the entries are correlated.
const SAMPLE: usize = 2048;
/// An entry counts for little if the entries before it explain all but this share of its variance.
const NOTHING_NEW: f64 = 1e-3;
/// That share grows by this over the number of nodes, since a few nodes seem to differ in every way.
const FEW_NODES: f64 = 1.0;
/// Each entry is taken to be this much noisier than the one before.
const FADING: f64 = 0.03;
/// Two nodes that are both ordinary are not alike for that.
const LEAST_ODDNESS: f32 = 0.7;
/// The distance, as a share of their oddness, that even equal portraits are taken to have.
const LEAST_DISTANCE: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct Portrait {
    pub entries: Entries,
    /// How unusual the node's surroundings are: the sum of the squared entries.
    pub oddness: f32,
}

pub struct Portraits(pub [Vec<Portrait>; 2]);

impl Portraits {
    pub fn new(problem: &Problem, run: &Run) -> Option<Self> {
        let sketches = |side: usize| {
            let traits = Traits::new(problem.sides[side], &problem.log_degree[side], run)?;
            let sketch = |node| Portrait {
                entries: vectorised(
                    #[inline(always)]
                    || traits.sketch(node),
                ),
                oddness: 0.0,
            };
            let portraits: Vec<_> =
                problem.sides[side].adjacency.nodes().into_par_iter().map(sketch).collect();
            (!run.must_stop()).then(|| (mean(&portraits), portraits))
        };
        let (source, target) = rayon::join(|| sketches(0), || sketches(1));
        let (source, target) = (source?, target?);
        let (means, mut portraits) = ([source.0, target.0], [source.1, target.1]);
        let mixing = decorrelation(
            vectorised(
                #[inline(always)]
                || covariance(&portraits, &means),
            ),
            problem.fewest_nodes(),
        );
        for (portraits, mean) in portraits.iter_mut().zip(means) {
            portraits.par_iter_mut().for_each(|portrait| {
                *portrait = vectorised(
                    #[inline(always)]
                    || mixed(portrait, &mean, &mixing),
                )
            });
        }
        Some(Self(portraits))
    }

    #[inline]
    pub fn of(&self, side: usize, node: NodeId) -> &Portrait {
        &self.0[side][node as usize]
    }

    /// About 0 for nodes taken at random, and up to 3 for nodes with equal surroundings.
    #[inline]
    pub fn likeness(&self, source: NodeId, target: NodeId) -> f32 {
        let (source, target) = (self.of(0, source), self.of(1, target));
        let distance = 1.0 - 2.0 * dot(&source.entries, &target.entries) / (source.oddness + target.oddness);
        -rough_ln(LEAST_DISTANCE + distance)
    }
}

#[inline(always)]
fn mixed(sketch: &Portrait, mean: &Entries, mixing: &[Entries; WIDTH]) -> Portrait {
    let mut entries = [0.0; WIDTH];
    for ((value, mean), shares) in sketch.entries.iter().zip(mean).zip(mixing) {
        entries.iter_mut().zip(shares).for_each(|(sum, share)| *sum += (value - mean) * share);
    }
    Portrait { entries, oddness: LEAST_ODDNESS + dot(&entries, &entries) }
}

/// Summed in eight parts, which the compiler can keep in vectors.
#[inline]
fn dot(first: &Entries, second: &Entries) -> f32 {
    let mut parts = [0.0; 8];
    (0..WIDTH).for_each(|at| parts[at % 8] += first[at] * second[at]);
    parts.iter().sum()
}

fn mean(portraits: &[Portrait]) -> Entries {
    let mut sums = [0.0f64; WIDTH];
    for portrait in portraits {
        sums.iter_mut().zip(portrait.entries).for_each(|(sum, value)| *sum += f64::from(value));
    }
    sums.map(|sum| (sum / portraits.len() as f64) as f32)
}

#[inline(always)]
fn covariance(portraits: &[Vec<Portrait>; 2], means: &[Entries; 2]) -> [[f64; WIDTH]; WIDTH] {
    let (mut sums, mut count) = ([[0.0f64; WIDTH]; WIDTH], 0.0);
    for (portraits, mean) in portraits.iter().zip(means) {
        for portrait in portraits.iter().step_by(1 + portraits.len() / SAMPLE) {
            let centred: [f64; WIDTH] = from_fn(|at| f64::from(portrait.entries[at] - mean[at]));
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
    let doubt = NOTHING_NEW + FEW_NODES / nodes as f64;
    let floors: [f64; WIDTH] = from_fn(|at| doubt * (covariance[at][at] + NOTHING_NEW));
    for at in 0..WIDTH {
        let (row, weights) = (covariance[at], mixing[at]);
        let variance = row[at] + floors[at];
        for later in at + 1..WIDTH {
            let share = row[later] / variance;
            covariance[later].iter_mut().zip(row).for_each(|(value, own)| *value -= share * own);
            mixing[later].iter_mut().zip(weights).for_each(|(value, own)| *value -= share * own);
        }
        mixing[at] = weights.map(|weight| weight / variance.sqrt() / (1.0 + FADING * at as f64));
    }
    from_fn(|entry| from_fn(|mixed| mixing[mixed][entry] as f32))
}
