//! Triadic closure: how much of each edge the triangles on it already predict. Triangles are listed
//! by the forward algorithm (Schank and Wagner, 2005).
//!
//! An edge inside a clique is little news when the other graph has it too, while a bridge is.
//! Without this, any clique would seem to prove any other.

use std::sync::LazyLock;

use crate::align::hash::mix;
use crate::graph::{Adjacency, NodeId};

/// Units of [`predictability`] in one nat.
pub const UNITS: f32 = 16.0;
/// The edges that are tried to see whether triangles predict anything at all, and how many they must.
const SAMPLE: u64 = 1000;
const ENOUGH_PREDICTED: u64 = 20;
/// Counting triangles may take this many steps for each edge. Denser graphs go without.
const MOST_STEPS_PER_EDGE: usize = 150;

/// For each entry, the log of how many times likelier shared neighbours make its edge than degrees alone.
/// `None` where that would weigh next to nothing, or cost too much.
pub fn predictability(adjacency: &Adjacency) -> Option<Vec<u8>> {
    if adjacency.edge_count() == 0 || !is_clustered(adjacency) {
        return None;
    }
    if steps(adjacency) > MOST_STEPS_PER_EDGE * adjacency.edge_count() {
        return None;
    }
    let shared = shared_neighbours(adjacency);
    let mut values = vec![0; shared.len()];
    // Rows ascend, so the later ends of a node's edges come up in the order of its row.
    let mut opposite: Vec<usize> = adjacency
        .nodes()
        .map(|node| adjacency.entries(node).start + earlier(adjacency, node).count())
        .collect();
    for node in adjacency.nodes() {
        for (entry, other) in earlier(adjacency, node) {
            values[entry] = of_edge(adjacency, [node, other], shared[entry].into());
            values[opposite[other as usize]] = values[entry];
            opposite[other as usize] += 1;
        }
    }
    Some(values)
}

/// The work of [`shared_neighbours`].
pub fn steps(adjacency: &Adjacency) -> usize {
    let steps =
        |node| earlier(adjacency, node).count() * (adjacency.degree(node) - earlier(adjacency, node).count());
    adjacency.nodes().map(steps).sum()
}

fn of_edge(adjacency: &Adjacency, ends: [NodeId; 2], shared: usize) -> u8 {
    let degrees = adjacency.degree(ends[0]) as f32 * adjacency.degree(ends[1]) as f32;
    let by_degree = chance_by_degree(adjacency, ends);
    let by_closure = (shared as f32).powi(2) / degrees;
    if by_closure > by_degree { (UNITS * (by_closure / by_degree).ln()) as u8 } else { 0 }
}

/// The share of their neighbours that an edge's ends have in common, from its predictability.
#[inline]
pub fn shared_share(adjacency: &Adjacency, ends: [NodeId; 2], predictability: u8) -> f32 {
    if predictability == 0 {
        return 0.0;
    }
    static FACTORS: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|units| (units as f32 / UNITS).exp()));
    (FACTORS[usize::from(predictability)] * chance_by_degree(adjacency, ends)).sqrt()
}

fn chance_by_degree(adjacency: &Adjacency, ends: [NodeId; 2]) -> f32 {
    let degrees = adjacency.degree(ends[0]) as f32 * adjacency.degree(ends[1]) as f32;
    (degrees / (2 * adjacency.edge_count()) as f32).min(1.0)
}

fn is_clustered(adjacency: &Adjacency) -> bool {
    let (starts, ends) = (adjacency.matrix().indptr().into_raw_storage(), adjacency.matrix().indices());
    let is_predicted = |draw: &u64| {
        let entry = (mix(*draw) % ends.len() as u64) as usize;
        let pair = [starts.partition_point(|&start| start as usize <= entry) as NodeId - 1, ends[entry]];
        let (hub, other) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
        let shared = adjacency
            .neighbours(other)
            .iter()
            .filter(|&&third| adjacency.entry(hub, third).is_some())
            .count();
        f32::from(of_edge(adjacency, pair, shared)) > UNITS
    };
    (0..SAMPLE).filter(is_predicted).count() as u64 > ENOUGH_PREDICTED
}

/// The entries of a node's neighbours of higher degree.
fn earlier(adjacency: &Adjacency, node: NodeId) -> impl Iterator<Item = (usize, NodeId)> {
    adjacency
        .entries(node)
        .zip(adjacency.neighbours(node).iter().copied())
        .take_while(move |edge| edge.1 < node)
}

/// The triangles on each entry of [`earlier`]. Each is found once, from its node of lowest degree.
pub fn shared_neighbours(adjacency: &Adjacency) -> Vec<u16> {
    let mut shared = vec![0u16; 2 * adjacency.edge_count()];
    let mut mark = vec![0u32; adjacency.node_count()];
    for node in adjacency.nodes() {
        earlier(adjacency, node).for_each(|(entry, other)| mark[other as usize] = entry as u32 + 1);
        for (entry, other) in earlier(adjacency, node) {
            for (far_entry, third) in earlier(adjacency, other).filter(|edge| mark[edge.1 as usize] != 0) {
                for entry in [entry, far_entry, mark[third as usize] as usize - 1] {
                    shared[entry] = shared[entry].saturating_add(1);
                }
            }
        }
        earlier(adjacency, node).for_each(|(_, other)| mark[other as usize] = 0);
    }
    shared
}
