//! Looks for a node's partner anywhere in the other graph, with no anchor to go by.
//!
//! Structural embeddings give a short list. A pair on it is then judged by how alike its neighbours can be paired.

mod base_features;
mod nearest;
mod vectors;

use rayon::prelude::*;

use crate::align::budget::Budget;
use crate::align::params::P;
use crate::align::problem::Problem;
use crate::graph::NodeId;
use nearest::{BATCH, nearest};
use vectors::Embeddings;

/// The neighbours of highest degree that stand for all.
const MOST_NEIGHBOURS: usize = 24;

/// A pair of nodes, with their neighbours paired by similarity.
pub struct EgoMatch {
    pub centre: (NodeId, NodeId),
    pub neighbours: Vec<NeighbourPair>,
    /// The mean similarity, in which a neighbour with no partner counts as 0.
    pub fit: f32,
}

pub struct NeighbourPair {
    pub pair: (NodeId, NodeId),
    pub similarity: f32,
    /// How much more alike the two are than either is to another neighbour that was still free.
    pub lead: f32,
}

pub struct EmbeddingIndex<'a> {
    problem: &'a Problem<'a>,
    pub embeddings: Embeddings,
}

impl<'a> EmbeddingIndex<'a> {
    /// `None` if the job must stop.
    pub fn new(problem: &'a Problem<'a>, budget: &Budget) -> Option<Self> {
        Some(Self { problem, embeddings: Embeddings::new(problem, budget)? })
    }

    /// What `judge` makes of each place in `sources` and that node's nearest among `targets`. Both lists ascend.
    pub fn probe<T: Send>(
        &self,
        [sources, targets]: [&[NodeId]; 2],
        budget: &Budget,
        judge: impl Fn(usize, Vec<NodeId>) -> Option<T> + Sync,
    ) -> Vec<T> {
        let [source, target] = self.problem.sides;
        let place = |node: NodeId, factor: f32, slack: f32| {
            let usual = target.degree((node as usize * target.len() / source.len()) as NodeId) as f32;
            targets.partition_point(|&other| target.degree(other) as f32 > usual * factor + slack)
        };
        let batch = |(number, batch): (usize, &[NodeId])| -> Vec<T> {
            let places = place(batch[0], P.degree_range, 1.0)
                ..place(batch[batch.len() - 1], 1.0 / P.degree_range, -1.0);
            budget.charge(places.len() * BATCH / 2 + batch.len() * 2000);
            let judged = |(at, mut found): (usize, Vec<NodeId>)| {
                found.retain(|&other| self.problem.allows(sources[at], other));
                judge(at, found)
            };
            (number * BATCH..)
                .zip(nearest(&self.embeddings, batch, &targets[places]))
                .filter_map(judged)
                .collect()
        };
        sources.par_chunks(BATCH).enumerate().filter(|_| !budget.must_stop()).flat_map_iter(batch).collect()
    }

    pub fn ego_match(&self, source: NodeId, target: NodeId) -> EgoMatch {
        let [sources, targets] = [(0, source), (1, target)].map(|(side, node)| {
            let neighbours = self.problem.sides[side].neighbours(node);
            &neighbours[..neighbours.len().min(MOST_NEIGHBOURS)]
        });
        let mut offers: Vec<_> = (0..sources.len())
            .flat_map(|a| {
                (0..targets.len()).map(move |b| (self.embeddings.similarity(sources[a], targets[b]), a, b))
            })
            .filter(|&(similarity, a, b)| {
                similarity > P.least_similarity && self.problem.allows(sources[a], targets[b])
            })
            .collect();
        offers.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut neighbours: Vec<NeighbourPair> = Vec::new();
        let mut pair_of = [[None; MOST_NEIGHBOURS]; 2];
        for (similarity, a, b) in offers {
            let held = [pair_of[0][a], pair_of[1][b]];
            if held == [None; 2] {
                (pair_of[0][a], pair_of[1][b]) = (Some(neighbours.len()), Some(neighbours.len()));
                neighbours.push(NeighbourPair {
                    pair: (sources[a], targets[b]),
                    similarity,
                    lead: similarity - P.least_similarity,
                });
            }
            for pair in held.into_iter().flatten() {
                neighbours[pair].lead = neighbours[pair].lead.min(neighbours[pair].similarity - similarity);
            }
        }
        let total = self.embeddings.similarity(source, target)
            + neighbours.iter().map(|pair| pair.similarity).sum::<f32>();
        EgoMatch {
            centre: (source, target),
            neighbours,
            fit: total / (1.0 + (sources.len() + targets.len()) as f32 / 2.0),
        }
    }
}
