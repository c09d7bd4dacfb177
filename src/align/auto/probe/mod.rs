//! Probes: looks for a node's partner anywhere in the other graph, with no anchor to go by.
//!
//! Portraits give a short list. A pair on it is then judged by how alike its neighbours can be paired.

mod lookalikes;
mod portraits;
mod traits;

use rayon::prelude::*;

use crate::align::model::Problem;
use crate::align::run::Run;
use crate::graph::NodeId;
use lookalikes::{BATCH, lookalikes};
use portraits::Portraits;

/// The neighbours of highest degree that stand for all.
const MOST_NEIGHBOURS: usize = 32;
/// Neighbours that are less alike than this are not paired.
const LEAST_LIKENESS: f32 = 0.3;
/// A partner's degree is within this factor, and 1, of the degree at the same rank in its graph.
const DEGREE_RANGE: f32 = 1.4;

/// A pair of nodes, with their neighbours paired by likeness.
pub struct Star {
    pub centre: (NodeId, NodeId),
    pub rays: Vec<Ray>,
    /// The mean likeness, in which a neighbour with no partner counts as 0.
    pub fit: f32,
}

pub struct Ray {
    pub pair: (NodeId, NodeId),
    pub likeness: f32,
    /// How much more alike the two are than either is to another neighbour that was still free.
    pub lead: f32,
}

pub struct Prober<'a> {
    problem: &'a Problem<'a>,
    pub portraits: Portraits,
}

impl<'a> Prober<'a> {
    /// `None` if the job must stop.
    pub fn new(problem: &'a Problem<'a>, run: &Run) -> Option<Self> {
        Some(Self { problem, portraits: Portraits::new(problem, run)? })
    }

    /// What `judge` makes of each place in `sources` and that node's lookalikes among `targets`. Both lists ascend.
    pub fn probe<T: Send>(
        &self,
        [sources, targets]: [&[NodeId]; 2],
        run: &Run,
        judge: impl Fn(usize, Vec<NodeId>) -> Option<T> + Sync,
    ) -> Vec<T> {
        let [source, target] = self.problem.sides;
        let place = |node: NodeId, factor: f32, slack: f32| {
            let usual = target.degree((node as usize * target.len() / source.len()) as NodeId) as f32;
            targets.partition_point(|&other| target.degree(other) as f32 > usual * factor + slack)
        };
        let batch = |(number, batch): (usize, &[NodeId])| -> Vec<T> {
            let places =
                place(batch[0], DEGREE_RANGE, 1.0)..place(batch[batch.len() - 1], 1.0 / DEGREE_RANGE, -1.0);
            let judged = |(at, mut found): (usize, Vec<NodeId>)| {
                found.retain(|&other| self.problem.allows(sources[at], other));
                judge(at, found)
            };
            (number * BATCH..)
                .zip(lookalikes(&self.portraits, batch, &targets[places]))
                .filter_map(judged)
                .collect()
        };
        sources.par_chunks(BATCH).enumerate().filter(|_| !run.must_stop()).flat_map_iter(batch).collect()
    }

    pub fn star(&self, source: NodeId, target: NodeId) -> Star {
        let [sources, targets] = [(0, source), (1, target)].map(|(side, node)| {
            let neighbours = self.problem.sides[side].neighbours(node);
            &neighbours[..neighbours.len().min(MOST_NEIGHBOURS)]
        });
        let mut offers: Vec<_> = (0..sources.len())
            .flat_map(|a| {
                (0..targets.len()).map(move |b| (self.portraits.likeness(sources[a], targets[b]), a, b))
            })
            .filter(|&(likeness, a, b)| {
                likeness > LEAST_LIKENESS && self.problem.allows(sources[a], targets[b])
            })
            .collect();
        offers.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut rays: Vec<Ray> = Vec::new();
        let mut ray_of = [[None; MOST_NEIGHBOURS]; 2];
        for (likeness, a, b) in offers {
            let held = [ray_of[0][a], ray_of[1][b]];
            if held == [None; 2] {
                (ray_of[0][a], ray_of[1][b]) = (Some(rays.len()), Some(rays.len()));
                rays.push(Ray { pair: (sources[a], targets[b]), likeness, lead: likeness - LEAST_LIKENESS });
            }
            for ray in held.into_iter().flatten() {
                rays[ray].lead = rays[ray].lead.min(rays[ray].likeness - likeness);
            }
        }
        let total =
            self.portraits.likeness(source, target) + rays.iter().map(|ray| ray.likeness).sum::<f32>();
        Star {
            centre: (source, target),
            rays,
            fit: total / (1.0 + (sources.len() + targets.len()) as f32 / 2.0),
        }
    }
}
