//! What a job of `auto` needs, from the sizes of its graphs alone.

use super::dense::MATRICES;
use super::improve::LARGEST_CORE;
use super::vectors::LANES;
use crate::align::posterior::contest::most_links;
use crate::align::{Knowledge, Shape};

/// For each node of either graph: its name, its classes and the attempts' matchings.
const BYTES_PER_NODE: usize = 115;
/// For each edge of either graph: both its ends, in the given and in the renumbered graph.
const BYTES_PER_EDGE: usize = 20;
/// For each source node, when nothing settles: its row of candidates, and its share of the open rows.
const BYTES_PER_ROW: usize = 320;
/// What direction or weights add to an edge.
const BYTES_PER_ARC: usize = 16;
/// For each node of either graph, while probes are made.
const BYTES_PER_PORTRAIT: usize = 150;
/// The links that a contest has for each edge, where every node is in doubt.
const LINKS_PER_EDGE: usize = 40;
const BYTES_PER_LINK: usize = 8;
const SECONDS_PER_EDGE: f64 = 1e-6;

/// Peak bytes, and seconds on one core.
pub fn cost(shapes: [Shape; 2], knowledge: &Knowledge) -> (u64, f64) {
    let [source, target] = shapes;
    let graph = |shape: &Shape| {
        let arcs = if shape.directed || shape.weighted { BYTES_PER_ARC } else { 0 };
        BYTES_PER_NODE * shape.nodes + (BYTES_PER_EDGE + arcs) * shape.edges
    };
    // A dense pass, portraits, full rows and a full contest never exist at the same time.
    let share = (LARGEST_CORE as f64 / (source.nodes as f64 * target.nodes as f64).sqrt()).min(1.0);
    let [rows, columns] = shapes.map(|shape| ((share * shape.nodes as f64) as usize).next_multiple_of(LANES));
    let dense = MATRICES * size_of::<f32>() * rows * columns;
    let portraits = BYTES_PER_PORTRAIT * (source.nodes + target.nodes);
    let links = BYTES_PER_LINK * (LINKS_PER_EDGE * source.edges).min(most_links(source.edges) / 2);
    let features: usize =
        knowledge.features.iter().flatten().map(|table| size_of_val(&table.values[..])).sum();
    let tables = 3 * features + 4 * size_of_val(&knowledge.prior[..]);
    let bytes = shapes.iter().map(graph).sum::<usize>()
        + dense.max(portraits).max(links).max(BYTES_PER_ROW * source.nodes)
        + tables;
    (bytes as u64, (source.edges + target.edges) as f64 * SECONDS_PER_EDGE)
}
