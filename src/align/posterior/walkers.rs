//! Runs walks for many nodes, on all threads.

use std::sync::Mutex;

use rayon::prelude::*;

use super::walk::Walker;
use crate::align::model::Model;
use crate::align::run::Run;
use crate::align::side::Side;
use crate::graph::{NO_NODE, NodeId};

/// The nodes that a thread takes at a time.
const CHUNK: usize = 64;
/// The steps that all walks of a round may share, and the bounds on any one's part.
const ROUND_STEPS: usize = 8_000_000;
const WALK_STEPS: [usize; 2] = [256, 4096];

/// Walkers kept between rounds, since each holds arrays as long as the target graph.
#[derive(Default)]
pub struct Walkers(Mutex<Vec<Walker>>);

impl Walkers {
    /// Maps nodes in parallel. Once the job is cancelled the results are meaningless.
    pub fn map<T: Send + Default + Clone>(
        &self,
        model: &Model,
        nodes: &[NodeId],
        run: &Run,
        visit: impl Fn(&mut Walker, NodeId) -> T + Sync,
    ) -> Vec<T> {
        let mut results = vec![T::default(); nodes.len()];
        let pool = || self.0.lock().expect("no walk runs under this lock");
        results.par_chunks_mut(CHUNK).zip(nodes.par_chunks(CHUNK)).for_each(|(results, nodes)| {
            if !run.cancelled() {
                let mut walker = pool().pop().unwrap_or_else(|| Walker::new(model.problem.sizes()[1]));
                results.iter_mut().zip(nodes).for_each(|(result, &node)| *result = visit(&mut walker, node));
                pool().push(walker);
            }
        });
        results
    }
}

/// The steps that one walk may take when this many nodes walk: generous for few, bounded for many.
pub fn walk_budget(nodes: usize) -> usize {
    (ROUND_STEPS / nodes.max(1)).clamp(WALK_STEPS[0], WALK_STEPS[1])
}

/// For each node of one side, how many of its neighbours have a partner.
pub fn matched_neighbours(side: &Side, partners: &[NodeId]) -> Vec<f32> {
    let count = |node| {
        side.neighbours(node).iter().filter(|&&other| partners[other as usize] != NO_NODE).count() as f32
    };
    side.adjacency.nodes().into_par_iter().map(count).collect()
}
