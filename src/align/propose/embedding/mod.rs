//! Looks for a node's partner anywhere in the other graph, with no anchor to go by.
//!
//! Structural embeddings give a short list. A pair on it is then judged by how alike its neighbours can be paired.

mod base_features;
mod cells;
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
        let batch = |places: &[u32], targets: &[NodeId]| -> Vec<T> {
            if budget.must_stop() {
                return Vec::new();
            }
            budget.charge(targets.len() * BATCH / 2 + places.len() * 2000);
            let nodes: Vec<NodeId> = places.iter().map(|&at| sources[at as usize]).collect();
            let judged = |(&at, mut found): (&u32, Vec<NodeId>)| {
                found.retain(|&other| self.problem.allows(sources[at as usize], other));
                judge(at as usize, found)
            };
            places
                .iter()
                .zip(nearest(&self.embeddings, (0, &nodes), (1, targets)))
                .filter_map(judged)
                .collect()
        };
        if sources.len() > P.most_exact_probes {
            let [places, targets] = cells::cells(&self.embeddings, [sources, targets], budget);
            let of_cell = |cell| {
                places
                    .get(cell)
                    .chunks(BATCH)
                    .flat_map(|places| batch(places, targets.get(cell)))
                    .collect::<Vec<_>>()
            };
            return (0..places.len() as u32).into_par_iter().with_max_len(1).flat_map_iter(of_cell).collect();
        }
        let of_like_degree = |places: &[u32]| {
            let [first, last] = [0, places.len() - 1].map(|at| sources[places[at] as usize]);
            batch(
                places,
                &targets[place(first, P.degree_range, 1.0)..place(last, 1.0 / P.degree_range, -1.0)],
            )
        };
        Vec::from_iter(0..sources.len() as u32).par_chunks(BATCH).flat_map_iter(of_like_degree).collect()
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
