//! What the search needs at most, from the sizes of the graphs and tables alone.

use super::params::P;
use super::propose::softassign::MATRICES;
use super::propose::tree_messages;
use super::refine::finders::most_finders;
use super::refine::local_qap::most_links;
use super::refine::overlap_annealing::FILTER_BITS;
use super::vectors::LANES;
use super::{Knowledge, Objective, Options, Shape};

/// For each node of either graph: its name, its classes, and its part of all attempts' matchings and of the result.
const BYTES_PER_NODE: usize = 220;
/// For each edge of either graph: both its ends, in the given graph, the renumbered one and the unmatched part of that.
const BYTES_PER_EDGE: usize = 32;
/// What direction or weights add to an edge and to a node, and what a typed edge takes.
const BYTES_PER_ARC: usize = 24;
const BYTES_PER_PROFILE: usize = 72;
const BYTES_PER_TYPED_EDGE: usize = 80;
/// For each node of either graph and each column of features.
const BYTES_PER_CELL: usize = 96;
/// For each source node, when nothing settles: its row of candidates, and later its choices.
const BYTES_PER_ROW: usize = 580;
const BYTES_PER_EMBEDDING: usize = 160;
/// For each pair of nodes while a piece is searched for: its domains, trail, cache and samples.
const BYTES_PER_PIECE_PAIR: f64 = 32.0;
const MOST_PIECE_BYTES: f64 = 128e6;
/// A link is held twice while the threads' parts are joined.
const BYTES_PER_LINK: usize = 16;

/// Peak bytes, and seconds on one core for a hard pair.
pub fn cost(shapes: [Shape; 2], options: &Options, knowledge: &Knowledge) -> (u64, f64) {
    let [source, target] = shapes;
    let (nodes, edges, pairs) =
        (source.nodes + target.nodes, source.edges + target.edges, source.nodes as f64 * target.nodes as f64);
    let given = knowledge.features.as_ref().map_or(0, |features| features[0].columns.len());
    let columns =
        given + source.attribute_columns.max(target.attribute_columns) + usize::from(options.compare_names);
    let graph = |shape: &Shape| {
        let has_arcs = usize::from(shape.directed || shape.weighted || shape.typed_edges > 0);
        (BYTES_PER_NODE + has_arcs * BYTES_PER_PROFILE + columns * BYTES_PER_CELL) * shape.nodes
            + (BYTES_PER_EDGE + has_arcs * BYTES_PER_ARC) * shape.edges
            + BYTES_PER_TYPED_EDGE * shape.typed_edges
    };
    let tables = 5 * size_of_val(&knowledge.prior[..]) + 12 * most_finders(target.nodes) * target.nodes;

    // Of these stages only one holds its memory at a time.
    let share = (P.largest_core as f64 / pairs.sqrt()).min(1.0);
    let [rows, width] =
        shapes.map(|shape| ((share * shape.nodes as f64) as usize + 1).next_multiple_of(LANES));
    let is_piece =
        source.nodes.min(target.nodes) as f32 <= P.largest_piece * source.nodes.max(target.nodes) as f32;
    let stages = [
        usize::from(is_piece) * ((BYTES_PER_PIECE_PAIR * pairs).min(MOST_PIECE_BYTES) as usize + 28 * edges),
        MATRICES * size_of::<f32>() * rows * width,
        size_of::<f32>() * (tree_messages::most_messages([source.edges, target.edges]) + 3 * rows * width),
        BYTES_PER_ROW * source.nodes + BYTES_PER_LINK * most_links(source.edges),
        usize::from(options.objective != Objective::Accuracy)
            * ((FILTER_BITS / 4).min(target.nodes.saturating_pow(2)) + 24 * edges),
    ];
    let bytes = shapes.iter().map(graph).sum::<usize>()
        + tables
        + BYTES_PER_EMBEDDING * nodes
        + stages.iter().max().unwrap_or(&0);

    let annealing =
        (f64::from(P.overlap_moves) * source.nodes as f64).min(P.most_overlap_moves.into()) * 2e-7;
    let annealing = if options.objective == Objective::Accuracy {
        0.0
    } else {
        options.time_limit_seconds.unwrap_or(annealing)
    };
    (bytes as u64, (pairs * 1e-6).min(2e-9 * P.patience as f64) + 1e-5 * edges as f64 + annealing)
}
