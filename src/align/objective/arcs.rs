//! Direction and weights as evidence: the pointwise mutual information of the levels of an edge's two copies.

use std::array::from_fn;

use crate::align::params::P;
use crate::align::problem::edge_codes::{EdgeCode, LEVELS};
use crate::align::problem::{Matching, Problem};
use crate::graph::NodeId;

type Table = [[f32; LEVELS]; LEVELS];

#[derive(Clone)]
pub struct ArcModel {
    /// For the levels of an arc in the source and the target: their share of the edge's log-likelihood ratio.
    table: Table,
    /// The mean over conserved edges.
    pub information: f32,
}

impl ArcModel {
    #[inline]
    pub fn log_ratio(&self, [source, target]: [EdgeCode; 2]) -> f32 {
        self.table[source.outgoing()][target.outgoing()] + self.table[source.incoming()][target.incoming()]
    }

    /// `None` if the copies of an edge are no more alike than chance would make them.
    pub fn fitted(problem: &Problem, matching: &Matching, sample: &[(NodeId, NodeId)]) -> Option<Self> {
        let counts = Counts::new(problem, matching, sample);
        // A matching that turns most arcs round is a mirror image, and must not teach that arcs turn round.
        if counts.conserved < 4.0 * P.enough_witnesses as f32 || counts.are_mostly_reversed() {
            // With nothing to go by, levels are hoped to agree, and an absent arc to be far from any level.
            let apart =
                |a: usize, b: usize| if (a == 0) != (b == 0) { LEVELS / 2 + 1 } else { a.abs_diff(b) };
            let hoped = |a, b| P.hoped_per_level * (1.5 - apart(a, b) as f32);
            return Some(Self { table: from_fn(|a| from_fn(|b| hoped(a, b))), information: 0.0 });
        }
        // Both arcs of an edge are scored, but they say the same thing when they always agree.
        let share = if counts.mutual { 0.5 } else { 1.0 };
        let log_ratio =
            |a, b| share * (counts.agreement(a, b) + counts.survival_odds(0, a) + counts.survival_odds(1, b));
        let table: Table = from_fn(|a| from_fn(|b| log_ratio(a, b)));
        let total: f32 = counts.cells().map(|([a, b], count, _)| count * table[a][b]).sum();
        counts.beat_chance().then_some(Self { table, information: 2.0 * total / counts.conserved })
    }
}

/// The levels of the arcs among matched nodes. Each edge is counted from both its ends.
#[derive(Default)]
struct Counts {
    /// The conserved edges, by their level on each side, and in all.
    both: Table,
    conserved: f32,
    /// By side and level: the arcs whose edge is conserved, and all of them.
    kept: [[f32; LEVELS]; 2],
    seen: [[f32; LEVELS]; 2],
    /// Each arc has the level of its reverse.
    mutual: bool,
}

impl Counts {
    fn new(problem: &Problem, matching: &Matching, sample: &[(NodeId, NodeId)]) -> Self {
        let mut counts = Self { mutual: true, ..Self::default() };
        for &(source, target) in sample {
            for (_, _, codes) in problem.conserved(matching, source, target) {
                counts.mutual &= codes[0].outgoing() == codes[0].incoming();
                counts.both[codes[0].outgoing()][codes[1].outgoing()] += 1.0;
                (0..2).for_each(|side| counts.kept[side][codes[side].outgoing()] += 1.0);
            }
            for (side, node) in [source, target].into_iter().enumerate() {
                let among_matched =
                    problem.sides[side].edges(node).filter(|edge| matching.is_matched(side, edge.0));
                among_matched.for_each(|(_, code)| counts.seen[side][code.outgoing()] += 1.0);
            }
        }
        Self { conserved: counts.kept[0].iter().sum(), ..counts }
    }

    /// For each pair of levels: the levels, the conserved edges that have them, and what chance would give.
    fn cells(&self) -> impl Iterator<Item = ([usize; 2], f32, f32)> {
        let cell = |[a, b]: [usize; 2]| {
            ([a, b], self.both[a][b], self.kept[0][a] * self.kept[1][b] / self.conserved)
        };
        (0..LEVELS * LEVELS).map(move |at| cell([at / LEVELS, at % LEVELS]))
    }

    fn are_mostly_reversed(&self) -> bool {
        let opposed = self.cells().filter(|([a, b], ..)| (*a == 0) != (*b == 0));
        opposed.map(|cell| cell.1).sum::<f32>() > 2.0 / 3.0 * self.conserved
    }

    /// Pearson's test, with an allowance for what a search adds.
    fn beat_chance(&self) -> bool {
        let cells = self.cells().filter(|cell| cell.2 > 1.0);
        let excess = cells.map(|(_, count, expected)| (count - expected).powi(2) / expected - P.significance);
        excess.sum::<f32>() >= P.significance * P.significance + 0.01 * self.conserved
    }

    /// The log of how much commoner two levels are together than by chance.
    fn agreement(&self, source: usize, target: usize) -> f32 {
        // Weights a level apart are much alike, so each cell takes half of those beside it.
        let near = |a: usize, b: usize| match a.abs_diff(b) {
            0 => 1.0,
            1 if a.min(b) > 0 => 0.5,
            _ => 0.0,
        };
        let (mut count, mut expected) = (P.level_pseudocount, P.level_pseudocount);
        for ([a, b], own_count, own_expected) in self.cells() {
            count += near(a, source) * near(b, target) * own_count;
            expected += near(a, source) * near(b, target) * own_expected;
        }
        (count / expected).ln()
    }

    /// Heavy edges tend to survive, which makes conserving one worth more than the average.
    fn survival_odds(&self, side: usize, level: usize) -> f32 {
        let mean = (self.conserved + 1.0) / (self.seen[side].iter().sum::<f32>() + 2.0);
        let doubt = LEVELS as f32 * P.level_pseudocount;
        let own = (self.kept[side][level] + doubt * mean) / (self.seen[side][level] + doubt);
        let odds = |share: f32| (share + 0.02) / (1.02 - share);
        (odds(own) / odds(mean)).ln()
    }
}
