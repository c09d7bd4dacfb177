//! Finds the target nodes whose embeddings are most like those of some source nodes.

use std::array::from_fn;

use super::vectors::{Embeddings, WIDTH};
use crate::align::vectors::{LANES, Lanes, lanes, vectorised};
use crate::graph::{NO_NODE, NodeId};

/// The nearest kept for each source node.
pub const SHORTLIST: usize = 16;
/// Source nodes that are looked for together, one in each lane, so that a target is loaded once for all.
pub const BATCH: usize = 2 * LANES;

/// Some nodes of one side.
pub type Nodes<'a> = (usize, &'a [NodeId]);

/// For each of up to [`BATCH`] sources, its nearest among `targets`, the most alike first.
pub fn nearest(embeddings: &Embeddings, (near, sources): Nodes, (far, targets): Nodes) -> Vec<Vec<NodeId>> {
    let turned = |value: &dyn Fn(NodeId) -> f32| -> [Lanes; 2] {
        from_fn(|half| lanes(|lane| sources.get(half * LANES + lane).map_or(0.0, |&node| value(node))))
    };
    let entries: [_; WIDTH] = from_fn(|entry| turned(&|node| embeddings.of(near, node).entries[entry]));
    let norm_squared = turned(&|node| embeddings.of(near, node).norm_squared);
    // Each list ascends, so its first similarity is the bar to beat.
    let mut lists = [[(0.0, NO_NODE); SHORTLIST]; BATCH];
    let mut bars = [[0.0; LANES]; 2];
    vectorised(
        #[inline(always)]
        || {
            for &target in targets {
                let embedding = embeddings.of(far, target);
                let (mut low, mut high) = ([0.0; LANES], [0.0; LANES]);
                for (own, value) in entries.iter().zip(embedding.entries) {
                    low = lanes(|lane| low[lane] + value * own[0][lane]);
                    high = lanes(|lane| high[lane] + value * own[1][lane]);
                }
                for (half, dots) in [low, high].into_iter().enumerate() {
                    let similarity =
                        lanes(|lane| dots[lane] / (norm_squared[half][lane] + embedding.norm_squared));
                    if (0..LANES).fold(false, |any, lane| any | (similarity[lane] > bars[half][lane])) {
                        bars[half] = admit(&mut lists[half * LANES..], similarity, target);
                    }
                }
            }
        },
    );
    let found = |list: &[(f32, NodeId); SHORTLIST]| {
        list.iter().rev().map(|entry| entry.1).filter(|&node| node != NO_NODE).collect()
    };
    lists[..sources.len()].iter().map(found).collect()
}

/// Puts a target on the lists where it belongs, and returns their new bars.
#[inline(never)]
fn admit(lists: &mut [[(f32, NodeId); SHORTLIST]], similarity: Lanes, target: NodeId) -> Lanes {
    for (list, value) in lists.iter_mut().zip(similarity).filter(|(list, value)| *value > list[0].0) {
        let place = list.partition_point(|entry| entry.0 < value) - 1;
        list.copy_within(1..=place, 0);
        list[place] = (value, target);
    }
    lanes(|lane| lists[lane][0].0)
}

#[cfg(test)]
mod tests {
    use super::super::vectors::Embedding;
    use super::*;

    #[test]
    fn the_lists_agree_with_sorting() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut random =
            |_| Embedding { entries: from_fn(|_| rng.f32() - 0.5), norm_squared: 1.0 + rng.f32() };
        let embeddings = Embeddings([21, 300].map(|nodes| (0..nodes).map(&mut random).collect()));
        let [sources, targets] = [21, 300].map(|nodes| Vec::from_iter(0..nodes));
        for (found, source) in nearest(&embeddings, (0, &sources), (1, &targets)).into_iter().zip(0..) {
            let similarity = |&target: &NodeId| {
                let (own, other) = (embeddings.of(0, source), embeddings.of(1, target));
                own.entries.iter().zip(other.entries).map(|(a, b)| a * b).sum::<f32>()
                    / (own.norm_squared + other.norm_squared)
            };
            let mut sorted = targets.clone();
            sorted.sort_by(|a, b| similarity(b).total_cmp(&similarity(a)));
            assert_eq!(found, sorted[..SHORTLIST]);
        }
    }
}
