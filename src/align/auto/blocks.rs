//! Chooses which of the free nodes a dense pass compares with which.

use crate::align::hash::combine;
use crate::align::model::Problem;
use crate::align::pairing::Pairing;
use crate::align::side::{LARGEST_ISLAND, Side};
use crate::graph::{NO_NODE, NodeId};

/// The nodes of each side in a block of small components, and the most blocks that one attempt takes on.
const ISLAND_BLOCK: usize = 1000;
const MOST_ISLAND_BLOCKS: usize = 32;

/// Ascending nodes of each side.
pub type Block = [Vec<NodeId>; 2];

/// The free nodes of highest degree, about `core` a side.
pub fn core(given: &Pairing, core: usize) -> Block {
    cut_to_size([0, 1].map(|side| given.free(side).collect()), core)
}

fn cut_to_size(mut block: Block, core: usize) -> Block {
    let share = core as f32 / (block[0].len() as f32 * block[1].len() as f32).sqrt();
    block.iter_mut().for_each(|nodes| nodes.truncate((share * nodes.len() as f32).ceil() as usize));
    block
}

/// The same, but if there are more small components without any anchor than a core holds, blocks of those too.
pub fn core_and_islands(problem: &Problem, given: &Pairing, size: usize, salt: u64) -> Vec<Block> {
    let mut rest: Block = Default::default();
    let mut islands = Vec::new();
    for (side, rest) in rest.iter_mut().enumerate() {
        for (nodes, anchored) in free_components(problem.sides[side], given.of_side(side)) {
            if anchored || nodes.len() > LARGEST_ISLAND {
                rest.extend(nodes);
            } else if nodes.len() > 3 {
                let ends: usize = nodes.iter().map(|&node| problem.sides[side].degree(node)).sum();
                islands.push((
                    nodes.len() + ends / 4,
                    combine(salt + side as u64, nodes[0].into()),
                    side,
                    nodes,
                ));
            }
        }
        rest.sort_unstable();
    }
    if islands.iter().map(|island| island.3.len()).sum::<usize>() < size {
        return vec![core(given, size)];
    }
    islands.sort_unstable();
    let mut blocks = vec![Block::default()];
    // The cuts fall elsewhere in each attempt, so that partners split by one cut meet in the next.
    let mut room = 2 * LARGEST_ISLAND + salt as usize % (2 * ISLAND_BLOCK);
    for (_, _, side, nodes) in islands.into_iter().rev() {
        if nodes.len() > room {
            blocks.push(Block::default());
            room = 2 * ISLAND_BLOCK;
        }
        room -= nodes.len();
        blocks.last_mut().expect("it starts with one")[side].extend(nodes);
    }
    blocks.truncate(MOST_ISLAND_BLOCKS);
    blocks.iter_mut().flatten().for_each(|nodes| nodes.sort_unstable());
    blocks.push(cut_to_size(rest, size));
    blocks
}

/// For components that nothing has matched, as happens when all their nodes look alike: one pair to start
/// each from. It joins the first nodes of components of about equal size, or of the largest if nothing is matched.
pub fn arbitrary_starts(problem: &Problem, pairing: &Pairing) -> Vec<(NodeId, NodeId)> {
    let [mut sources, mut targets] = [0, 1].map(|side| {
        let components = free_components(problem.sides[side], pairing.of_side(side)).into_iter();
        let mut islands: Vec<_> = components
            .filter(|(nodes, anchored)| !anchored && nodes.len() > 1)
            .map(|(nodes, _)| (nodes.len(), nodes[0]))
            .collect();
        islands.sort_unstable();
        islands
    });
    let is_empty = pairing.pairs().next().is_none();
    let mut starts = Vec::new();
    while let (Some(&(source_size, source)), Some(&(target_size, target))) = (sources.last(), targets.last())
    {
        let is_close = is_empty || 8 * source_size.abs_diff(target_size) <= source_size;
        if is_close && problem.allows(source, target) {
            starts.push((source, target));
        }
        sources.pop_if(|_| is_close || source_size > target_size);
        targets.pop_if(|_| is_close || source_size < target_size);
    }
    starts
}

/// The connected groups of unmatched nodes, and whether each touches a matched node.
fn free_components(side: &Side, partners: &[NodeId]) -> Vec<(Vec<NodeId>, bool)> {
    let is_free = |node: NodeId| partners[node as usize] == NO_NODE;
    let is_anchored =
        |nodes: &[NodeId]| nodes.iter().any(|&node| !side.neighbours(node).iter().copied().all(is_free));
    let with_anchoring = |nodes: Vec<NodeId>| {
        let anchored = is_anchored(&nodes);
        (nodes, anchored)
    };
    side.components(is_free).into_iter().map(with_anchoring).collect()
}
