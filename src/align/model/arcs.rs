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
/// What an arc is hoped to be worth: absent on both sides, on one, at equal levels, and less for each level apart.
const HOPED_BOTH_ABSENT: f32 = 0.3;
const HOPED_ONE_ABSENT: f32 = -0.8;
const HOPED_EQUAL: f32 = 0.4;
const HOPED_PER_LEVEL: f32 = 0.25;
/// The ends of conserved edges that a fit needs.
const ENOUGH_ENDS: f32 = 4.0 * super::ENOUGH_WITNESSES as f32;
/// No level's edges are taken to survive, or be lost, more surely than by this margin.
const SURVIVAL_MARGIN: f32 = 0.02;
/// Pearson's statistic that chance explains: for each cell, besides, and for each end of an edge.
const CHANCE_PER_CELL: f32 = 3.0;
const CHANCE_BESIDES: f32 = 10.0;
const CHANCE_PER_END: f32 = 0.01;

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
            (0, 0) => HOPED_BOTH_ABSENT,
            (0, _) | (_, 0) => HOPED_ONE_ABSENT,
            _ => HOPED_EQUAL - HOPED_PER_LEVEL * source.abs_diff(target) as f32,
        };
        Self::from_fn(worth)
    }

    fn from_fn(worth: impl Fn(usize, usize) -> f32) -> Self {
        Self { table: from_fn(|source| from_fn(|target| worth(source, target))), matters: true }
    }

    pub fn learned(problem: &Problem, pairing: &Pairing) -> Self {
        let counts = Counts::new(problem, pairing);
        if counts.conserved < ENOUGH_ENDS {
            return Self::hoped();
        }
        if !counts.beat_chance() {
            return Self::default();
        }
        // Both arcs of an edge are scored, but they say the same thing when they always agree.
        let share = if counts.mutual { 0.5 } else { 1.0 };
        Self::from_fn(|source, target| {
            (counts.agreement(source, target)
                + counts.survival_odds(0, source)
                + counts.survival_odds(1, target))
                * share
        })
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
    fn new(problem: &Problem, pairing: &Pairing) -> Self {
        let [source, target] = problem.sides;
        let mut counts = Self { mutual: true, ..Self::default() };
        for (u, v) in pairing.pairs().step_by(1 + source.len() / SAMPLE) {
            for (neighbour, kind) in source.edges(u) {
                let Some(image) = pairing.target(neighbour) else { continue };
                counts.mutual &= kind.outgoing() == kind.incoming();
                counts.seen[0][kind.outgoing()] += 1.0;
                if let Some(entry) = target.adjacency.entry(v, image) {
                    let levels = [kind.outgoing(), target.kind(entry).outgoing()];
                    counts.both[levels[0]][levels[1]] += 1.0;
                    (0..2).for_each(|side| counts.kept[side][levels[side]] += 1.0);
                }
            }
            let among_matched = target.edges(v).filter(|edge| pairing.source(edge.0).is_some());
            among_matched.for_each(|(_, kind)| counts.seen[1][kind.outgoing()] += 1.0);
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

    /// Pearson's test.
    fn beat_chance(&self) -> bool {
        let cells = self.cells().filter(|cell| cell.2 > 1.0);
        let excess =
            cells.map(|(_, count, expected)| (count - expected).powi(2) / expected - CHANCE_PER_CELL);
        excess.sum::<f32>() >= CHANCE_BESIDES + CHANCE_PER_END * self.conserved
    }

    /// The log of how much commoner two levels are together than by chance.
    fn agreement(&self, source: usize, target: usize) -> f32 {
        // Weights a level apart are much alike, so each cell borrows from those beside it.
        let near = |a: usize, b: usize| match a.abs_diff(b) {
            0 => 1.0,
            1 if a.min(b) > 0 => BORROWED,
            _ => 0.0,
        };
        let (mut count, mut expected) = (0.0, 0.0);
        for ([a, b], own_count, own_expected) in self.cells() {
            count += near(a, source) * near(b, target) * own_count;
            expected += near(a, source) * near(b, target) * own_expected;
        }
        ((count + CELL_DOUBT) / (expected + CELL_DOUBT)).ln()
    }

    /// Heavy edges tend to survive, which makes conserving one worth more than the average.
    fn survival_odds(&self, side: usize, level: usize) -> f32 {
        let mean = (self.conserved + 1.0) / (self.seen[side].iter().sum::<f32>() + 2.0);
        let own = (self.kept[side][level] + DOUBT * mean) / (self.seen[side][level] + DOUBT);
        let odds = |share: f32| (share + SURVIVAL_MARGIN) / (1.0 + SURVIVAL_MARGIN - share);
        (odds(own) / odds(mean)).ln()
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
