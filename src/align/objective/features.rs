//! Features as evidence. The columns of numbers make one weighted distance, and each column of text
//! its own. The anchors give the weights, and what each distance is worth.

use std::f32::consts::LOG2_E;

use super::curve::{Curve, Pair, Samples};
use crate::align::params::P;
use crate::align::problem::Tables;
use crate::align::problem::numbers::NumberTable;
use crate::align::problem::texts::TextColumn;
use crate::graph::NodeId;

#[derive(Clone, Default)]
pub struct FeatureModel {
    numbers: Option<NumberModel>,
    texts: Vec<Option<Curve>>,
}

impl FeatureModel {
    pub fn fitted(tables: &Tables, samples: &Samples) -> Self {
        let text = |column: &TextColumn| Curve::fitted(samples, |u, v| column.distance(u, v));
        Self {
            numbers: tables.numbers.as_ref().and_then(|table| NumberModel::fitted(table, samples)),
            texts: tables.texts.iter().map(text).collect(),
        }
    }

    pub fn matter(&self) -> bool {
        self.numbers.is_some() || self.texts.iter().any(Option::is_some)
    }

    #[inline]
    pub fn log_ratio(&self, tables: &Tables, source: NodeId, target: NodeId) -> f32 {
        let numbers = self.numbers.as_ref().zip(tables.numbers.as_ref());
        let texts = self.texts.iter().zip(&tables.texts);
        let texts =
            texts.filter_map(|(curve, column)| Some(curve.as_ref()?.at(column.distance(source, target)?)));
        numbers.map_or(0.0, |(model, table)| model.log_ratio(table, source, target)) + texts.sum::<f32>()
    }

    /// What each of the tables' columns tells of a true pair.
    pub fn bits(&self, tables: &Tables) -> Vec<f32> {
        let width = tables.numbers.as_ref().map_or(0, |table| table.width);
        let numbers =
            (0..width).map(|column| self.numbers.as_ref().map_or(0.0, |model| model.information(column)));
        let text = |column: usize| self.texts.get(column)?.as_ref().map(|curve| curve.information);
        numbers
            .chain((0..tables.texts.len()).map(|column| text(column).unwrap_or(0.0)))
            .map(|nats| nats * LOG2_E)
            .collect()
    }
}

#[derive(Clone)]
pub struct NumberModel {
    metric: Metric,
    curve: Curve,
}

#[derive(Clone)]
struct Metric {
    weights: Vec<f32>,
    /// For each column, the weighted gap that speaks neither for nor against a pair. A missing value counts as that.
    neutral: Vec<f32>,
}

impl NumberModel {
    pub fn fitted(table: &NumberTable, samples: &Samples) -> Option<Self> {
        let far = Gaps::new(table, &samples.strangers);
        let near = samples.anchors.as_ref().map(|anchors| Gaps::new(table, anchors));
        let column = |at: usize| {
            let Some(near) = &near else { return (100.0, 50.0 * far.mean(at)) };
            let error = (far.variance(at) / near.count[at].max(1.0)).sqrt();
            let (near, far) = (near.mean(at) + error, far.mean(at) + error);
            // Two Laplace distributions, one for anchors and one for strangers, give this slope.
            if far - near > P.significance * error {
                (1.0 / near - 1.0 / far, (far / near).ln())
            } else {
                (0.0, 0.0)
            }
        };
        let (weights, neutral) = (0..table.width).map(column).unzip();
        let metric = Metric { weights, neutral };
        Some(Self { curve: Curve::fitted(samples, |u, v| metric.distance(table, u, v))?, metric })
    }

    #[inline]
    pub fn log_ratio(&self, table: &NumberTable, source: NodeId, target: NodeId) -> f32 {
        self.metric.distance(table, source, target).map_or(0.0, |distance| self.curve.at(distance))
    }

    /// A column's share of what all tell, by the divergence of its two Laplace distributions.
    fn information(&self, column: usize) -> f32 {
        let divergence = |log_ratio: &f32| log_ratio + (-log_ratio).exp() - 1.0;
        let all: f32 = self.metric.neutral.iter().map(divergence).sum();
        self.curve.information * divergence(&self.metric.neutral[column]) / all.max(f32::MIN_POSITIVE)
    }
}

impl Metric {
    /// `None` if no column has both values.
    #[inline]
    fn distance(&self, table: &NumberTable, source: NodeId, target: NodeId) -> Option<f32> {
        let (left, right) = (table.row(0, source), table.row(1, target));
        let gaps = || left.iter().zip(right).map(|(left, right)| (left - right).abs());
        // Fixed point lets the compiler sum in any order, and so use vectors.
        const UNIT: f32 = 1024.0;
        let term = |(gap, (weight, neutral)): (f32, (&f32, &f32))| {
            let term = if gap.is_nan() { *neutral } else { weight * gap };
            (term.min(UNIT) + 8.0 * UNIT).to_bits() - (8.0 * UNIT).to_bits()
        };
        let sum = gaps().zip(self.weights.iter().zip(&self.neutral)).map(term).fold(0u32, u32::wrapping_add);
        gaps().any(|gap| !gap.is_nan()).then_some(sum as f32 / UNIT)
    }
}

/// For each column, the pairs that have both values, and the sums of their gaps and squared gaps.
struct Gaps {
    count: Vec<f32>,
    sums: [Vec<f32>; 2],
}

impl Gaps {
    fn new(table: &NumberTable, pairs: &[Pair]) -> Self {
        let [mut count, mut sums, mut squares] = [(); 3].map(|()| vec![0.0; table.width]);
        for &(source, target) in pairs {
            let gaps = table
                .row(0, source)
                .iter()
                .zip(table.row(1, target))
                .map(|(left, right)| (left - right).abs());
            for (((gap, count), sum), square) in gaps.zip(&mut count).zip(&mut sums).zip(&mut squares) {
                let (present, gap) = if gap.is_nan() { (0.0, 0.0) } else { (1.0, gap) };
                (*count, *sum, *square) = (*count + present, *sum + gap, *square + gap * gap);
            }
        }
        Self { count, sums: [sums, squares] }
    }

    fn mean(&self, column: usize) -> f32 {
        self.sums[0][column] / self.count[column].max(1.0)
    }

    fn variance(&self, column: usize) -> f32 {
        (self.sums[1][column] / self.count[column].max(1.0) - self.mean(column).powi(2)).max(0.0)
    }
}
