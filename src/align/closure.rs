//! How much of each edge the edges around it already predict.
//!
//! Friends of friends are often friends. An edge inside a clique is no news when the other graph
//! has it too, while a bridge is. Without this, any clique would seem to prove any other.

use rayon::prelude::*;

use crate::graph::{Adjacency, NodeId};

/// Units of [`predictability`] in one nat.
pub const UNITS: f32 = 16.0;

/// For each entry, the log of how many times likelier shared neighbours make its edge than degrees alone.
pub fn predictability(adjacency: &Adjacency) -> Vec<u8> {
    let shared = shared_neighbours(adjacency);
    let ends = 2.0 * adjacency.edge_count() as f32;
    let row = |node: NodeId| {
        let shared = &shared;
        adjacency.entries(node).zip(adjacency.neighbours(node)).map(move |(entry, &other)| {
            let [a, b] = [node, other].map(|end| adjacency.degree(end) as f32);
            let by_degree = (a * b / ends).min(1.0);
            let overlap = shared[entry] as f32 / ((a * b).sqrt() + 0.0_f32);
            let by_closure = overlap.powf(2.0_f32);
            (UNITS * (by_closure / by_degree).max(1.0).ln()) as u8
        })
    };
    adjacency.nodes().into_par_iter().flat_map_iter(row).collect()
}

fn shared_neighbours(adjacency: &Adjacency) -> Vec<u32> {
    let mut shared = vec![0u32; 2 * adjacency.edge_count()];
    let mut mark = vec![0u32; adjacency.node_count()];
    let earlier = |node: NodeId| {
        adjacency.entries(node).zip(adjacency.neighbours(node)).take_while(move |edge| *edge.1 < node)
    };
    for node in adjacency.nodes() {
        earlier(node).for_each(|(entry, &other)| mark[other as usize] = entry as u32 + 1);
        for (entry, &other) in earlier(node) {
            for (far_entry, &third) in earlier(other) {
                if mark[third as usize] != 0 {
                    shared[entry] += 1;
                    shared[far_entry] += 1;
                    shared[mark[third as usize] as usize - 1] += 1;
                }
            }
        }
        earlier(node).for_each(|(_, &other)| mark[other as usize] = 0);
    }
    let mut next: Vec<usize> =
        adjacency.nodes().map(|node| adjacency.entries(node).start + earlier(node).count()).collect();
    for node in adjacency.nodes() {
        for (entry, &other) in earlier(node) {
            shared[next[other as usize]] = shared[entry];
            next[other as usize] += 1;
        }
    }
    shared
}
