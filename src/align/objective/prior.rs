//! A prior as evidence: the anchors say what each grade of listed pair is worth.

use std::array::from_fn;

use super::curve::Samples;
use crate::align::params::P;
use crate::align::problem::prior::{GRADES, PriorTable, SHARES};
use crate::graph::NodeId;

/// The log-likelihood ratio of each grade, and of a pair that its source's list lacks.
#[derive(Clone)]
pub struct PriorModel {
    grades: [f32; GRADES],
    unlisted: f32,
}

impl PriorModel {
    /// `None` if no grade is commoner among the anchors than by chance.
    pub fn fitted(table: &PriorTable, samples: &Samples) -> Option<Self> {
        let (mut hits, mut tries) = ([0.0f32; GRADES], 0.0f32);
        for &(source, target) in
            samples.anchors.iter().flatten().filter(|pair| !table.rows.get(pair.0).is_empty())
        {
            tries += 1.0;
            table.get(source, target).into_iter().for_each(|listed| hits[usize::from(listed.grade)] += 1.0);
        }
        if tries < P.enough_witnesses as f32 {
            return Some(Self::hoped(table));
        }
        // One hit in a grade may be luck, so it earns nothing.
        let ratio = |hits: f32, chance: f32| match (tries * chance).max(f32::MIN_POSITIVE) {
            expected if hits > expected => ((hits - 1.0).max(expected) / expected).ln(),
            expected => ((hits + 2.0) / (expected + 2.0)).ln(),
        };
        let model = Self {
            grades: from_fn(|grade| ratio(hits[grade], table.chance[grade])),
            unlisted: ratio(tries - hits.iter().sum::<f32>(), 1.0 - table.chance.iter().sum::<f32>()),
        };
        let total: f32 = hits.iter().zip(model.grades).map(|(hits, log_ratio)| hits * log_ratio).sum();
        (total > P.significance * P.significance).then_some(model)
    }

    fn hoped(table: &PriorTable) -> Self {
        let appeal = |grade: usize| {
            P.hoped_per_win.powf((grade / SHARES) as f32 + (grade % SHARES) as f32 / (SHARES + 1) as f32)
        };
        let total: f32 = (0..GRADES).map(|grade| table.chance[grade] * appeal(grade)).sum();
        Self {
            grades: from_fn(|grade| (P.hoped_listed * appeal(grade) / total).ln()),
            unlisted: (1.0 - P.hoped_listed).ln(),
        }
    }

    /// The targets listed for a source node that are worth looking at for that reason alone.
    pub fn favoured(&self, table: &PriorTable, source: NodeId) -> impl Iterator<Item = NodeId> {
        let row = table.rows.get(source).iter();
        row.filter(|listed| self.grades[usize::from(listed.grade)] > 1.0).map(|listed| listed.target)
    }

    #[inline]
    pub fn log_ratio(&self, table: &PriorTable, source: NodeId, target: NodeId) -> f32 {
        if table.rows.get(source).is_empty() {
            return 0.0;
        }
        table.get(source, target).map_or(self.unlisted, |listed| self.grades[usize::from(listed.grade)])
    }
}
