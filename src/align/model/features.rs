//! Features as evidence: a distance whose column weights, and whose worth, come from the anchors.

use crate::align::hash::combine;
use crate::align::side::Side;
use crate::graph::{Features, NO_NODE, NodeId};

/// The most pairs that a fit looks at.
const SAMPLE: usize = 4096;
/// Wrong pairs drawn for each anchor, to see what distances chance gives.
const STRANGERS: usize = 16;
/// A column counts only once anchors agree in it by this many standard errors more than chance.
const SIGNIFICANCE: f32 = 3.0;
/// The shares of anchors, and of strangers, at which the curve of worth has a step.
const STEPS: [f32; 7] = [0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95];
/// Before any anchors, a share x of true pairs is taken to be as near as this power of x of strangers.
const HOPED_NEARNESS: i32 = 8;

/// Rows of numbers, as ranks within each column over both graphs, so that units and outliers drop out.
pub struct FeatureTable {
    width: usize,
    row_of: [Vec<u32>; 2],
    values: Vec<f32>,
}

/// The log-likelihood ratio of a pair, as a step function of its weighted distance.
#[derive(Clone, Default)]
pub struct FeatureWorth {
    column_weights: Vec<f32>,
    /// `(largest distance, worth)`, ascending.
    steps: Vec<(f32, f32)>,
}

impl FeatureWorth {
    pub fn matters(&self) -> bool {
        !self.steps.is_empty()
    }
}

impl FeatureTable {
    pub fn new(sides: [&Side; 2], features: &[Features; 2]) -> Self {
        let width = features[0].width.max(1);
        let mut values = [&features[0].values[..], &features[1].values].concat();
        for column in 0..width {
            let mut sorted: Vec<(f32, usize)> =
                (column..values.len()).step_by(width).map(|at| (values[at], at)).collect();
            sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let mut below = 0;
            for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
                let rank = (below as f32 + equal.len() as f32 / 2.0) / sorted.len() as f32;
                equal.iter().for_each(|&(_, at)| values[at] = rank);
                below += equal.len();
            }
        }
        let row_of = [0, 1].map(|side| {
            let mut row_of = vec![NO_NODE; sides[side].len()];
            for (row, &node) in ((side * features[0].nodes.len()) as u32..).zip(&features[side].nodes) {
                row_of[sides[side].rank[node as usize] as usize] = row;
            }
            row_of
        });
        Self { width, row_of, values }
    }

    #[inline]
    fn row(&self, side: usize, node: NodeId) -> Option<&[f32]> {
        let row = self.row_of[side][node as usize];
        (row != NO_NODE).then(|| &self.values[row as usize * self.width..][..self.width])
    }

    pub fn key(&self, side: usize, node: NodeId) -> u64 {
        self.row(side, node)
            .unwrap_or_default()
            .iter()
            .fold(0, |key, value| combine(key, value.to_bits().into()))
    }

    #[inline]
    pub fn score(&self, worth: &FeatureWorth, source: NodeId, target: NodeId) -> f32 {
        let (Some(left), Some(right), false) =
            (self.row(0, source), self.row(1, target), worth.steps.is_empty())
        else {
            return 0.0;
        };
        let distance = distance(&worth.column_weights, [left, right]);
        worth.steps[worth.steps.iter().filter(|step| step.0 < distance).count()].1
    }

    /// What features would be worth if they were good: for a start that structure cannot make.
    pub fn hoped_worth(&self) -> FeatureWorth {
        let rows = |side: usize| {
            let rows: Vec<_> =
                (0..self.row_of[side].len() as NodeId).filter_map(|node| self.row(side, node)).collect();
            rows.iter().copied().cycle().step_by(1 + rows.len() / SAMPLE).take(SAMPLE).collect::<Vec<_>>()
        };
        let pairs: Vec<_> = rows(0).into_iter().zip(rows(1)).map(<[_; 2]>::from).collect();
        let column_weights = vec![1.0; self.width];
        let chance = sorted_distances(&column_weights, &strangers(&pairs));
        // The hoped-for true pairs, as shares of the way through the strangers: most are far nearer than chance.
        let hoped = |at: usize| quantile(&chance, (at as f32 / pairs.len() as f32).powi(HOPED_NEARNESS));
        let near: Vec<f32> = (0..pairs.len()).map(hoped).collect();
        FeatureWorth { steps: steps(&near, &chance), column_weights }
    }

    pub fn learned_worth(&self, anchors: &[(NodeId, NodeId)]) -> FeatureWorth {
        let rows = |&(source, target): &(NodeId, NodeId)| Some([self.row(0, source)?, self.row(1, target)?]);
        let pairs: Vec<_> = anchors.iter().step_by(1 + anchors.len() / SAMPLE).filter_map(rows).collect();
        if pairs.len() < super::ENOUGH_WITNESSES {
            return self.hoped_worth();
        }
        let strangers = strangers(&pairs);
        let column_weight = |column: usize| {
            let mean = |pairs: &[[&[f32]; 2]], power: i32| {
                pairs
                    .iter()
                    .map(|[left, right]| (left[column] - right[column]).abs().powi(power))
                    .sum::<f32>()
                    / pairs.len() as f32
            };
            let (near, far) = (mean(&pairs, 1), mean(&strangers, 1));
            let error = ((mean(&strangers, 2) - far * far) / pairs.len() as f32).sqrt();
            // Two Laplace distributions, one for anchors and one for strangers, give this slope.
            if far - near > SIGNIFICANCE * error { 1.0 / (near + error) - 1.0 / (far + error) } else { 0.0 }
        };
        let column_weights: Vec<f32> = (0..self.width).map(column_weight).collect();
        if column_weights.iter().all(|&weight| weight == 0.0) {
            return FeatureWorth::default();
        }
        let [near, chance] = [&pairs, &strangers].map(|pairs| sorted_distances(&column_weights, pairs));
        FeatureWorth { steps: steps(&near, &chance), column_weights }
    }
}

#[inline]
fn distance(weights: &[f32], [left, right]: [&[f32]; 2]) -> f32 {
    // Independent sums let the compiler use vector registers.
    let mut sums = [0.0; 8];
    let ((weights, last_weights), (left, last_left), (right, last_right)) =
        (weights.as_chunks::<8>(), left.as_chunks::<8>(), right.as_chunks::<8>());
    for ((weights, left), right) in weights.iter().zip(left).zip(right) {
        (0..8).for_each(|lane| sums[lane] += weights[lane] * (left[lane] - right[lane]).abs());
    }
    let rest = last_weights
        .iter()
        .zip(last_left)
        .zip(last_right)
        .map(|((weight, left), right)| weight * (left - right).abs());
    sums.into_iter().chain(rest).sum()
}

fn strangers<'a>(pairs: &[[&'a [f32]; 2]]) -> Vec<[&'a [f32]; 2]> {
    let stranger =
        |draw: usize| [pairs[draw / STRANGERS][0], pairs[combine(draw as u64, 0) as usize % pairs.len()][1]];
    (0..pairs.len() * STRANGERS).map(stranger).collect()
}

fn sorted_distances(weights: &[f32], pairs: &[[&[f32]; 2]]) -> Vec<f32> {
    let mut distances: Vec<f32> = pairs.iter().map(|&pair| distance(weights, pair)).collect();
    distances.sort_unstable_by(f32::total_cmp);
    distances
}

fn quantile(sorted: &[f32], share: f32) -> f32 {
    sorted[((share * sorted.len() as f32) as usize).min(sorted.len() - 1)]
}

/// The ratio of two histograms of distances. Neighbouring bins merge until farther is never better.
fn steps(near: &[f32], chance: &[f32]) -> Vec<(f32, f32)> {
    if near.is_empty() {
        return Vec::new();
    }
    let mut bounds: Vec<f32> =
        STEPS.iter().flat_map(|&share| [quantile(near, share), quantile(chance, share)]).collect();
    bounds.push(f32::INFINITY);
    bounds.sort_unstable_by(f32::total_cmp);
    bounds.dedup();
    let share_up_to = |sorted: &[f32], bound: f32| {
        sorted.partition_point(|&distance| distance <= bound) as f32 / sorted.len() as f32
    };
    let worth = |from: f32, to: f32| {
        let share = |sorted: &[f32]| share_up_to(sorted, to) - share_up_to(sorted, from);
        // A floor on both shares keeps an empty bin from being worth an infinite amount.
        ((share(near) + 1.0 / near.len() as f32) / (share(chance) + 2.0 / chance.len() as f32)).ln()
    };
    let mut steps: Vec<(f32, f32)> = Vec::new();
    for bound in bounds {
        let from = |steps: &[(f32, f32)]| steps.last().map_or(-1.0, |step| step.0);
        while steps.last().is_some_and(|last| worth(last.0, bound) > last.1) {
            steps.pop();
        }
        steps.push((bound, worth(from(&steps), bound)));
    }
    steps
}
