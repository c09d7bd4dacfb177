//! A prior, with its listed pairs sorted into a few grades.

use crate::align::hash::combine;
use crate::align::lists::Lists;
use crate::graph::NodeId;

/// A pair's grade is whether it is the best of its source and of its target (0 to 2 of them),
/// and which of this many equal shares of all scores it falls in.
pub const SHARES: usize = 4;
pub const GRADES: usize = 3 * SHARES;

#[derive(Clone, Copy, Default)]
pub struct Listed {
    pub target: NodeId,
    pub score: f32,
    pub grade: u8,
}

/// In the user's numbering.
pub struct PriorTable {
    /// For each source node, by target.
    pub rows: Lists<Listed>,
    /// For each node of each side, a hash of all that the prior says of it.
    pub keys: [Vec<u64>; 2],
    /// The share of random pairs, among those of listed sources, that has each grade.
    pub chance: [f32; GRADES],
}

impl PriorTable {
    pub fn new(sizes: [usize; 2], prior: &[(NodeId, NodeId, f32)]) -> Self {
        let mut scored: Vec<_> =
            prior.iter().map(|&(source, target, score)| ([source, target], score)).collect();
        scored.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        scored.dedup_by_key(|pair| pair.0);
        let mut scores: Vec<f32> = scored.iter().map(|pair| pair.1).collect();
        scores.sort_unstable_by(f32::total_cmp);
        let mut best = sizes.map(|size| vec![f32::MIN; size]);
        let mut keys = sizes.map(|size| vec![0u64; size]);
        for (&(ends, score), side) in scored.iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
            let node = ends[side] as usize;
            best[side][node] = score.max(best[side][node]);
            keys[side][node] ^= combine(combine(ends[0].into(), ends[1].into()), score.to_bits().into());
        }
        let listed = |&(ends, score): &([NodeId; 2], f32)| {
            let wins = (0..2).filter(|&side| score == best[side][ends[side] as usize]).count();
            let share = scores.partition_point(|&other| other < score) * SHARES / scores.len();
            (ends[0], Listed { target: ends[1], score, grade: (wins * SHARES + share) as u8 })
        };
        let rows = Lists::grouped(sizes[0], scored.iter().map(listed));
        let all_pairs = rows.iter().filter(|row| !row.is_empty()).count() as f32 * sizes[1] as f32;
        let mut counts = [0u64; GRADES];
        rows.items.iter().for_each(|listed| counts[usize::from(listed.grade)] += 1);
        Self { rows, keys, chance: counts.map(|count| count as f32 / all_pairs) }
    }

    #[inline]
    pub fn get(&self, source: NodeId, target: NodeId) -> Option<Listed> {
        let row = self.rows.get(source);
        row.binary_search_by_key(&target, |listed| listed.target).ok().map(|at| row[at])
    }
}
