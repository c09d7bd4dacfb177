//! First anchors for the parts of a graph that no heat reaches, such as other components.
//!
//! The paper has no such step: cold nodes are all at distance 0, so it pairs them by chance, and early.
//! Here they wait until no warm node is left. Then each part gets anchors by signature, as in the first
//! iteration, and all of them in one part of the other graph.

use std::collections::HashMap;

use super::diffusion::Operator;
use super::lanes::{LANES, Line, least_with, numbers, numbers_mut};
use super::settings::batch_for;
use super::{Stop, signatures};
use crate::align::PaperSettings;
use crate::align::problem::side::components;
use crate::graph::{Adjacency, NO_NODE, NodeId};

/// At least one pair of the `free` nodes.
pub fn anchors(
    graphs: [&Adjacency; 2],
    operators: &[Operator; 2],
    free: &[Vec<NodeId>; 2],
    settings: &PaperSettings,
    stop: Stop,
) -> Option<Vec<(NodeId, NodeId)>> {
    let parts = [0, 1].map(|side| Parts::new(graphs[side], &free[side]));
    let pools = [0, 1].map(|side| parts[side].pool(graphs[side], settings.min_degree as usize));
    let mut distances = signatures::compare(operators, pools, settings.normalize, stop)?;
    // With no self loops an isolated node's signature is empty, and that is what it is known by.
    distances.warm.fill(true);
    let [rows, columns] = &distances.nodes;
    let mut columns_in: HashMap<NodeId, Vec<usize>> = HashMap::new();
    for (column, &node) in columns.iter().enumerate() {
        columns_in.entry(parts[1].leader[node as usize]).or_default().push(column);
    }

    let mut taken = vec![Line::ZERO; columns.len().div_ceil(LANES)];
    let mut in_claimed_part = taken.clone();
    // For each source part that has an anchor: its target part, and how many more it may have.
    let mut claims: HashMap<NodeId, (NodeId, u32)> = HashMap::new();
    let mut cells = Vec::new();
    for row in distances.rows_by_minimum() {
        if stop() {
            return None;
        }
        let (part, line) = (parts[0].leader[rows[row] as usize], distances.row(row));
        let column = match claims.get_mut(&part) {
            Some((_, 0)) => None,
            Some((other, quota)) => {
                *quota -= 1;
                let free = columns_in[other].iter().copied().filter(|&column| numbers(&taken)[column] == 0.0);
                free.min_by_key(|&column| numbers(line)[column].to_bits())
            }
            None => {
                least_with(line, &in_claimed_part).or_else(|| least_with(line, &taken)).map(|(column, _)| {
                    let other = parts[1].leader[columns[column] as usize];
                    let quota = batch_for(parts[0].size[part as usize] as usize).min(settings.first_batch);
                    claims.insert(part, (other, quota - 1));
                    columns_in[&other]
                        .iter()
                        .for_each(|&column| numbers_mut(&mut in_claimed_part)[column] = f32::INFINITY);
                    column
                })
            }
        };
        if let Some(column) = column {
            numbers_mut(&mut taken)[column] = f32::INFINITY;
            cells.push((row, column));
        }
    }
    Some(distances.nodes_of(cells))
}

/// The connected parts that a graph's free nodes form among themselves.
struct Parts {
    /// For each free node, the node of highest degree in its part. [`NO_NODE`] for the others.
    leader: Vec<NodeId>,
    /// For each leader, the nodes in its part.
    size: Vec<u32>,
}

impl Parts {
    fn new(graph: &Adjacency, free: &[NodeId]) -> Self {
        let (mut leader, mut size) = (vec![NO_NODE; graph.node_count()], vec![0; graph.node_count()]);
        let mut is_free = vec![false; graph.node_count()];
        free.iter().for_each(|&node| is_free[node as usize] = true);
        for part in components(graph, |node| is_free[node as usize]) {
            part.iter().for_each(|&node| leader[node as usize] = part[0]);
            size[part[0] as usize] = part.len() as u32;
        }
        Self { leader, size }
    }

    /// The degree filter, lowered in each part that has no node of `min_degree`.
    fn pool(&self, graph: &Adjacency, min_degree: usize) -> Vec<NodeId> {
        let qualifies = |&node: &NodeId| {
            let leader = self.leader[node as usize];
            leader != NO_NODE && graph.degree(node) >= min_degree.min(graph.degree(leader))
        };
        graph.nodes().filter(qualifies).collect()
    }
}
