//! Finds candidates for many nodes, on all threads.

use std::sync::Mutex;

use rayon::prelude::*;

use super::candidates::CandidateFinder;
use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::side::Side;
use crate::graph::{NO_NODE, NodeId};

/// The nodes that a thread takes at a time.
const CHUNK: usize = 64;

/// Finders kept between rounds, since each holds arrays as long as the target graph.
#[derive(Default)]
pub struct Finders(Mutex<Vec<CandidateFinder>>);

impl Finders {
    /// Maps nodes in parallel. Once the job is cancelled the results are meaningless.
    pub fn map<T: Send + Default + Clone>(
        &self,
        model: &Likelihood,
        nodes: &[NodeId],
        budget: &Budget,
        visit: impl Fn(&mut CandidateFinder, NodeId) -> T + Sync,
    ) -> Vec<T> {
        let mut results = vec![T::default(); nodes.len()];
        let pool = || self.0.lock().expect("no search runs under this lock");
        let chunks = Mutex::new(results.chunks_mut(CHUNK).zip(nodes.chunks(CHUNK)));
        let next =
            || chunks.lock().expect("no search runs under this lock").next().filter(|_| !budget.cancelled());
        let targets = model.problem.sizes()[1];
        let workers =
            rayon::current_num_threads().min(most_finders(targets)).min(nodes.len().div_ceil(CHUNK));
        (0..workers).into_par_iter().with_max_len(1).for_each(|_| {
            let mut finder = pool().pop().unwrap_or_else(|| CandidateFinder::new(targets));
            while let Some((results, nodes)) = next() {
                results.iter_mut().zip(nodes).for_each(|(result, &node)| *result = visit(&mut finder, node));
            }
            budget.charge(std::mem::take(&mut finder.steps));
            pool().push(finder);
        });
        results
    }
}

/// The most threads that search at once, which bounds their memory.
pub fn most_finders(targets: usize) -> usize {
    ((1 << 18) / targets).clamp(16, 64)
}

/// The steps that one search for candidates may take when this many nodes search: generous for few, bounded for many.
pub fn steps_per_node(nodes: usize) -> usize {
    (P.round_steps / nodes.max(1)).clamp(P.least_steps, 16 * P.least_steps)
}

/// For each node of one side, how many of its neighbours have a partner.
pub fn matched_neighbours(side: &Side, partners: &[NodeId]) -> Vec<f32> {
    let count = |node| {
        side.neighbours(node).iter().filter(|&&other| partners[other as usize] != NO_NODE).count() as f32
    };
    side.adjacency.nodes().into_par_iter().map(count).collect()
}
