//! Comparing nodes with no anchors: one-hot initialisation, reordering and the degree filter.
//!
//! Every node starts with its own column of heat. The columns mean nothing across graphs, so a node's
//! row is sorted (the paper's equation 9), and its largest values are its signature.

use rayon::prelude::*;

use super::Stop;
use super::diffusion::{Heat, Operator, PANEL, Panels};
use super::distances::Distances;
use super::features::Features;
use super::lanes::numbers;
use crate::align::PaperSettings;
use crate::graph::{Adjacency, NodeId};

/// The rest of a sorted row is too flat to tell nodes apart.
pub const LENGTH: usize = 256;

/// The nodes that may be first anchors. If either graph has none of `min_degree`, the bar drops to
/// where each has a few times `first_batch`.
pub fn pools(graphs: [&Adjacency; 2], settings: &PaperSettings) -> [Vec<NodeId>; 2] {
    // Nodes are numbered by falling degree.
    let degree_at = |rank: NodeId| {
        let [source, target] = graphs.map(|graph| graph.degree(rank.min(graph.nodes().end - 1)));
        source.min(target)
    };
    let asked = settings.min_degree as usize;
    let bar = if degree_at(0) >= asked {
        asked
    } else {
        degree_at(4 * settings.first_batch).max(1).min(degree_at(0))
    };
    graphs.map(|graph| graph.nodes().take_while(|&node| graph.degree(node) >= bar).collect())
}

/// The distances between the signatures of two pools of nodes.
pub fn compare(
    operators: &[Operator; 2],
    pools: [Vec<NodeId>; 2],
    normalize: bool,
    stop: Stop,
) -> Option<Distances> {
    let (rows, columns) = rayon::join(
        || signatures(&operators[0], &pools[0], normalize, stop),
        || signatures(&operators[1], &pools[1], normalize, stop),
    );
    let mut distances = Distances::new(pools);
    distances.add(&rows?, &columns?, stop)?;
    distances.demote_ties(stop)?;
    Some(distances)
}

fn signatures<const TILE: usize>(
    operator: &Operator,
    pool: &[NodeId],
    normalize: bool,
    stop: Stop,
) -> Option<Features<TILE>> {
    // Diffusing from a node gives its column, and a signature is its row.
    let operator = operator.transposed();
    let mut sorted = vec![0.0; pool.len() * LENGTH];
    sorted.par_chunks_mut(PANEL * LENGTH).zip(pool.par_chunks(PANEL)).try_for_each_init(
        || (Panels::default(), Vec::new()),
        |(panels, columns), (sorted, nodes)| {
            reorder(operator.diffuse(nodes, panels, stop)?, columns, sorted);
            Some(())
        },
    )?;
    Some(Features::new(pool.len(), LENGTH, normalize, |position, vector| {
        vector.copy_from_slice(&sorted[position * LENGTH..][..LENGTH]);
    }))
}

/// Writes the largest values of each column of `heat`, in falling order, to a signature of `sorted`.
fn reorder(heat: &[Heat], columns: &mut Vec<u32>, sorted: &mut [f32]) {
    // Inverted bits sort from the largest value down.
    const TOGETHER: usize = 8;
    let nodes = heat.len();
    columns.resize(TOGETHER * nodes, 0);
    for (group, sorted) in sorted.chunks_mut(TOGETHER * LENGTH).enumerate() {
        for (node, row) in heat.iter().enumerate() {
            for (column, value) in numbers(row)[group * TOGETHER..][..TOGETHER].iter().enumerate() {
                columns[column * nodes + node] = !value.to_bits();
            }
        }
        for (column, signature) in columns.chunks_mut(nodes).zip(sorted.chunks_mut(LENGTH)) {
            let kept = LENGTH.min(nodes);
            column.select_nth_unstable(kept - 1);
            column[..kept].sort_unstable();
            signature
                .iter_mut()
                .zip(&column[..kept])
                .for_each(|(value, &bits)| *value = f32::from_bits(!bits));
        }
    }
}
