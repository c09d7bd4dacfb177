//! What seeds reveal about how alike the graphs are. Unlike anchors, no search has flattered them.

use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::problem::side::Side;

pub struct SeedFacts {
    /// For each side, a generous estimate of the share of its edges that the other side has too.
    pub survival: [f32; 2],
    /// The mean and variance of the gap in log degree between partners, source minus target.
    pub degree_gap: Option<(f32, f32)>,
}

impl SeedFacts {
    pub fn new([source, target]: [&Side; 2], seeds: &Matching) -> Self {
        let (mut conserved, mut among_seeds, mut gaps) = (0u64, [0u64; 2], Vec::new());
        for (u, v) in seeds.pairs() {
            for image in source.neighbours(u).iter().filter_map(|&other| seeds.target(other)) {
                among_seeds[0] += 1;
                conserved += u64::from(target.adjacency.entry(v, image).is_some());
            }
            among_seeds[1] +=
                target.neighbours(v).iter().filter_map(|&other| seeds.source(other)).count() as u64;
            gaps.push(((source.degree(u) + 1) as f32 / (target.degree(v) + 1) as f32).ln());
        }
        // Each edge was counted twice. The allowance is about two standard errors, and decides when edges are few.
        let survival = among_seeds
            .map(|ends| (conserved as f32 + 2.0 * (conserved as f32).sqrt() + 8.0) / (ends as f32 + 1.0));
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
        let variance = gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f32>() / gaps.len() as f32;
        Self { survival, degree_gap: (gaps.len() >= P.enough_witnesses).then_some((mean, variance)) }
    }
}
