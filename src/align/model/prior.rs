//! A prior as evidence: listed pairs fall into a few grades, and the anchors say what each is worth.

use crate::align::hash::combine;
use crate::align::side::Side;
use crate::graph::NodeId;

/// A pair's grade is whether it is the best of its source and of its target (0 to 2 of them),
/// and which of this many equal shares of all scores it falls in.
const SHARES: usize = 4;
const GRADES: usize = 3 * SHARES;
/// Before any anchors, this share of true pairs is taken to be listed.
const HOPED_LISTED: f32 = 0.7;
/// A pair is then this many times likelier for each node whose best it is, and for each higher share.
const HOPED_PER_WIN: f32 = 8.0;
const HOPED_PER_SHARE: f32 = 1.5;
/// A grade worth more than this is a reason in itself to look at a pair.
const NOTABLE: f32 = 1.0;

pub struct PriorTable {
    /// `(source, target, grade)`, sorted.
    pairs: Vec<(NodeId, NodeId, u8)>,
    starts: Vec<u32>,
    keys: [Vec<u64>; 2],
}

/// The log-likelihood ratio of each grade, and of a pair that its source's list lacks.
#[derive(Clone, Default)]
pub struct PriorWorth {
    grades: [f32; GRADES],
    unlisted: f32,
}

impl PriorWorth {
    pub fn matters(&self) -> bool {
        self.grades.iter().any(|&worth| worth > NOTABLE)
    }
}

impl PriorTable {
    pub fn new([source, target]: [&Side; 2], prior: &[(NodeId, NodeId, f32)]) -> Self {
        let mut scored: Vec<_> = prior
            .iter()
            .map(|&(u, v, score)| ([source.rank[u as usize], target.rank[v as usize]], score))
            .collect();
        scored.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        scored.dedup_by_key(|pair| pair.0);
        let mut scores: Vec<f32> = scored.iter().map(|pair| pair.1).collect();
        scores.sort_unstable_by(f32::total_cmp);
        let mut best = [source, target].map(|side| vec![f32::MIN; side.len()]);
        let mut keys = [source, target].map(|side| vec![0u64; side.len()]);
        let mut starts = vec![0; source.len() + 1];
        for &(ends, score) in &scored {
            for side in 0..2 {
                let node = ends[side] as usize;
                best[side][node] = score.max(best[side][node]);
                keys[side][node] ^= combine(ends[1 - side].into(), score.to_bits().into());
            }
            starts[ends[0] as usize + 1] += 1;
        }
        (0..source.len()).for_each(|node| starts[node + 1] += starts[node]);
        let graded = |&(ends, score): &([NodeId; 2], f32)| {
            let wins = (0..2).filter(|&side| score == best[side][ends[side] as usize]).count();
            let share = scores.partition_point(|&other| other < score) * SHARES / scores.len();
            (ends[0], ends[1], (wins * SHARES + share) as u8)
        };
        Self { pairs: scored.iter().map(graded).collect(), starts, keys }
    }

    pub fn key(&self, side: usize, node: NodeId) -> u64 {
        self.keys[side][node as usize]
    }

    fn row(&self, source: NodeId) -> &[(NodeId, NodeId, u8)] {
        &self.pairs[self.starts[source as usize] as usize..self.starts[source as usize + 1] as usize]
    }

    /// The targets listed for a source node that are worth looking at for that reason alone.
    pub fn favoured(&self, worth: &PriorWorth, source: NodeId) -> impl Iterator<Item = NodeId> {
        self.row(source).iter().filter(|pair| worth.grades[pair.2 as usize] > NOTABLE).map(|pair| pair.1)
    }

    fn grade(&self, source: NodeId, target: NodeId) -> Option<usize> {
        let row = self.row(source);
        row.binary_search_by_key(&target, |pair| pair.1).ok().map(|at| row[at].2.into())
    }

    #[inline]
    pub fn score(&self, worth: &PriorWorth, source: NodeId, target: NodeId) -> f32 {
        if self.row(source).is_empty() {
            return 0.0;
        }
        self.grade(source, target).map_or(worth.unlisted, |grade| worth.grades[grade])
    }

    fn sources(&self) -> f32 {
        self.starts.windows(2).filter(|row| row[0] < row[1]).count() as f32
    }

    /// The share of random pairs, among those of listed sources, that has each grade.
    fn chance(&self) -> [f32; GRADES] {
        let mut counts = [0u64; GRADES];
        self.pairs.iter().for_each(|pair| counts[pair.2 as usize] += 1);
        let all_pairs = self.sources() * self.keys[1].len() as f32;
        counts.map(|count| count as f32 / all_pairs)
    }

    /// What the prior would be worth if it were good: for a start that structure cannot make.
    pub fn hoped_worth(&self) -> PriorWorth {
        let chance = self.chance();
        let appeal = |grade: usize| {
            HOPED_PER_WIN.powi((grade / SHARES) as i32) * HOPED_PER_SHARE.powi((grade % SHARES) as i32)
        };
        let total: f32 = (0..GRADES).map(|grade| chance[grade] * appeal(grade)).sum();
        PriorWorth {
            grades: std::array::from_fn(|grade| (HOPED_LISTED * appeal(grade) / total).ln()),
            unlisted: (1.0 - HOPED_LISTED).ln(),
        }
    }

    pub fn learned_worth(&self, anchors: &[(NodeId, NodeId)]) -> PriorWorth {
        let (mut hits, mut tries) = ([0.0f32; GRADES], 0.0f32);
        for &(source, target) in anchors.iter().filter(|anchor| !self.row(anchor.0).is_empty()) {
            tries += 1.0;
            self.grade(source, target).into_iter().for_each(|grade| hits[grade] += 1.0);
        }
        if tries < super::ENOUGH_WITNESSES as f32 {
            return self.hoped_worth();
        }
        let chance = self.chance();
        // One hit in a grade may be luck, so it earns nothing.
        let ratio = |hits: f32, chance: f32| {
            let expected = (tries * chance).max(f32::MIN_POSITIVE);
            if hits > expected {
                ((hits - 1.0).max(expected) / expected).ln()
            } else {
                ((hits + 2.0) / (expected + 2.0)).ln()
            }
        };
        PriorWorth {
            grades: std::array::from_fn(|grade| ratio(hits[grade], chance[grade])),
            unlisted: ratio(tries - hits.iter().sum::<f32>(), 1.0 - chance.iter().sum::<f32>()),
        }
    }
}
