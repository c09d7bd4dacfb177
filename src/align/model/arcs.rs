//! Direction and weights as evidence: what it adds to a conserved edge that its two copies are alike.

use std::array::from_fn;

use super::Problem;
use crate::align::kinds::{Kind, LEVELS};
use crate::align::pairing::Pairing;
use crate::align::side::Side;
use crate::graph::Features;

/// Counts start from this many edges that say nothing, so that a few real ones cannot say much.
const DOUBT: f32 = 40.0;
/// The same for one pair of levels.
const CELL_DOUBT: f32 = 5.0;
/// The share of a neighbouring level's count that a level takes as its own.
const BORROWED: f32 = 0.5;
/// The most source nodes whose edges a fit looks at.
const SAMPLE: usize = 20_000;

type Table = [[f32; LEVELS]; LEVELS];

/// For the levels of an arc in the source and the target: their share of the edge's log-likelihood ratio.
#[derive(Clone, Default)]
pub struct ArcWorth {
    table: Table,
    /// Whether the copies of an edge are more alike than chance would make them.
    pub matters: bool,
}

impl ArcWorth {
    #[inline]
    pub fn score(&self, source: Kind, target: Kind) -> f32 {
        self.table[source.outgoing()][target.outgoing()] + self.table[source.incoming()][target.incoming()]
    }

    /// What they would be worth if both graphs agreed well: for a start that structure cannot make.
    pub fn hoped() -> Self {
        let worth = |source: usize, target: usize| match (source, target) {
            (0, 0) => 0.3,
            (0, _) | (_, 0) => -0.8,
            _ => 0.4 - 0.25 * source.abs_diff(target) as f32,
        };
        Self { table: from_fn(|source| from_fn(|target| worth(source, target))), matters: true }
    }

    pub fn learned(problem: &Problem, pairing: &Pairing) -> Self {
        let [source, target] = problem.sides;
        let mut both = Table::default();
        // By side and level: the arcs among matched nodes whose edge is conserved, and all of them.
        let (mut kept, mut seen) = ([[0.0f32; LEVELS]; 2], [[0.0f32; LEVELS]; 2]);
        let mut mutual = true;
        for (u, v) in pairing.pairs().step_by(1 + source.len() / SAMPLE) {
            for (neighbour, kind) in source.edges(u) {
                let Some(image) = pairing.target(neighbour) else { continue };
                mutual &= kind.outgoing() == kind.incoming();
                seen[0][kind.outgoing()] += 1.0;
                if let Some(entry) = target.adjacency.entry(v, image) {
                    let levels = [kind.outgoing(), target.kind(entry).outgoing()];
                    both[levels[0]][levels[1]] += 1.0;
                    (0..2).for_each(|side| kept[side][levels[side]] += 1.0);
                }
            }
            let among_matched = target.edges(v).filter(|edge| pairing.source(edge.0).is_some());
            among_matched.for_each(|(_, kind)| seen[1][kind.outgoing()] += 1.0);
        }
        let conserved: f32 = kept[0].iter().sum();
        if conserved < 4.0 * super::ENOUGH_WITNESSES as f32 {
            return Self::hoped();
        }
        // Heavy edges tend to survive, which makes conserving one worth more than the average.
        let survival_odds = |side: usize, level: usize| {
            let all: f32 = seen[side].iter().sum();
            let mean = (conserved + 1.0) / (all + 2.0);
            let own = (kept[side][level] + DOUBT * mean) / (seen[side][level] + DOUBT);
            let odds = |share: f32| (share + 0.02) / (1.02 - share);
            (odds(own) / odds(mean)).ln()
        };
        let expected = |source: usize, target: usize| kept[0][source] * kept[1][target] / conserved.max(1.0);
        let worth = |source: usize, target: usize| {
            // Weights a level apart are much alike, so each cell borrows from those beside it.
            let near = |a: usize, b: usize| {
                if a == b {
                    1.0
                } else if a.min(b) > 0 && a.abs_diff(b) == 1 {
                    BORROWED
                } else {
                    0.0
                }
            };
            let pooled = |count: &dyn Fn(usize, usize) -> f32| {
                (0..LEVELS * LEVELS)
                    .map(|cell| (cell / LEVELS, cell % LEVELS))
                    .map(|(a, b)| near(a, source) * near(b, target) * count(a, b))
                    .sum::<f32>()
            };
            let agreement =
                ((pooled(&|a, b| both[a][b]) + CELL_DOUBT) / (pooled(&expected) + CELL_DOUBT)).ln();
            // Both arcs of an edge are scored, but they say the same thing when they always agree.
            (agreement + survival_odds(0, source) + survival_odds(1, target)) * if mutual { 0.5 } else { 1.0 }
        };
        // Pearson's test. Each edge is counted from both ends, which doubles the statistic.
        let cells = (0..LEVELS * LEVELS)
            .map(|cell| (both[cell / LEVELS][cell % LEVELS], expected(cell / LEVELS, cell % LEVELS)))
            .filter(|cell| cell.1 > 1.0);
        let excess: f32 = cells.map(|(count, expected)| (count - expected).powi(2) / expected - 3.0).sum();
        if excess < 10.0 + 0.01 * conserved {
            return Self::default();
        }
        Self { table: from_fn(|source| from_fn(|target| worth(source, target))), matters: true }
    }
}

/// For each node: its arcs in each direction, their summed levels, and the share of each that goes out.
pub fn profiles(side: &Side) -> Features {
    let profile = |node| {
        let sum = |value: fn(Kind) -> usize| side.edges(node).map(|edge| value(edge.1)).sum::<usize>() as f32;
        let arcs = [sum(|kind| kind.outgoing().min(1)), sum(|kind| kind.incoming().min(1))];
        let levels = [sum(Kind::outgoing), sum(Kind::incoming)];
        let share = |[outgoing, incoming]: [f32; 2]| (outgoing + 0.5) / (outgoing + incoming + 1.0);
        [levels[0], levels[1], share(levels), (levels[0] + levels[1]) / (arcs[0] + arcs[1]).max(1.0)]
    };
    Features {
        width: 4,
        nodes: side.original.clone(),
        values: side.adjacency.nodes().flat_map(profile).collect(),
    }
}
