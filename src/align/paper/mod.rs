//! The paper's loop, `fast` and `optimal`: diffuse heat from the anchors, compare the unmatched nodes,
//! and make the closest pairs the next anchors, until one graph is used up.
//!
//! IterAlign: Wang, Feng, Huang, Guo and Liu, arXiv 2506.17640. Work is split among threads only where
//! the parts are independent, so the result is the same for any number of them.

mod diffusion;
mod distances;
mod fast;
mod features;
mod kernel;
mod lanes;
mod optimal;
mod restart;
mod settings;
mod signatures;

pub(super) use settings::{cost, settings};

use super::budget::Budget;
use super::problem::{Matching, Problem};
use super::progress::Reporter;
use super::{Error, Method, PaperSettings};
use crate::graph::{Adjacency, NodeId};
use diffusion::{Operator, Panels};
use distances::Distances;
use features::Features;

/// Polled by every long stage, which gives `None` once it holds.
type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

type Pairs = Vec<(NodeId, NodeId)>;

pub(super) fn align(
    problem: &Problem,
    method: Method,
    settings: &PaperSettings,
    budget: &Budget,
    reporter: &mut dyn Reporter,
) -> Result<Matching, Error> {
    reporter.enter("seed");
    let mut search = Search::new(problem.sides.map(|side| &side.adjacency), method, settings);
    let stop = || budget.must_stop();
    let first = if problem.seeds.is_empty() {
        search.first_anchors(&stop)
    } else {
        Some(problem.seeds.pairs().collect())
    };
    let mut next = first.map(|anchors| ("seed", anchors));
    while let Some((phase, anchors)) = next {
        search.accept(&anchors);
        reporter.record(phase, &search.matching);
        if search.is_done() {
            break;
        }
        next = search.next_anchors(&anchors, &stop);
    }
    if !search.is_done() {
        budget.check()?;
        search.accept(&search.best_guesses(&|| budget.cancelled()));
    }
    budget.check().map(|()| search.matching)
}

/// Arrays of two hold the source's part, then the target's.
struct Search<'a> {
    graphs: [&'a Adjacency; 2],
    method: Method,
    settings: &'a PaperSettings,
    operators: [Operator; 2],
    panels: [Vec<Panels>; 2],
    matching: Matching,
    /// Made after the first anchors, so that it never shares memory with the signatures' matrix.
    distances: Option<Distances>,
}

impl<'a> Search<'a> {
    fn new(graphs: [&'a Adjacency; 2], method: Method, settings: &'a PaperSettings) -> Self {
        Self {
            graphs,
            method,
            settings,
            operators: graphs.map(|graph| Operator::new(graph, settings)),
            panels: Default::default(),
            matching: Matching::new(graphs.map(Adjacency::node_count), []),
            distances: None,
        }
    }

    fn is_done(&self) -> bool {
        (0..2).any(|side| self.matching.free(side).next().is_none())
    }

    fn first_anchors(&self, stop: Stop) -> Option<Pairs> {
        let pools = signatures::pools(self.graphs, self.settings);
        let distances = signatures::compare(&self.operators, pools, self.settings.normalize, stop)?;
        // Taking a whole pool would force the nodes that have no partner in the other one into pairs.
        let half_a_pool = distances.nodes[0].len().min(distances.nodes[1].len()).div_ceil(2);
        closest(self.method, &distances, half_a_pool.min(self.settings.first_batch as usize), stop)
    }

    /// Adds the heat of the `latest` anchors to the distances, and names the phase and pairs that follow.
    fn next_anchors(&mut self, latest: &[(NodeId, NodeId)], stop: Stop) -> Option<(&'static str, Pairs)> {
        let Self { graphs, settings, operators, panels: [source_panels, target_panels], matching, .. } = self;
        let free = |side: usize| matching.free(side).collect();
        let distances = self.distances.get_or_insert_with(|| Distances::new([0, 1].map(free)));
        // Seeds and restarts can bring any number of anchors at once.
        for batch in latest.chunks(settings.batch.max(settings.first_batch) as usize) {
            let (sources, targets): (Vec<_>, Vec<_>) = batch.iter().copied().unzip();
            let ([rows, columns], normalize) = (&distances.nodes, settings.normalize);
            let (rows, columns) = rayon::join(
                || Features::from_anchors(&operators[0], &sources, rows, normalize, source_panels, stop),
                || Features::from_anchors(&operators[1], &targets, columns, normalize, target_panels, stop),
            );
            distances.add(&rows?, &columns?, stop)?;
        }
        if distances.warm.contains(&true) {
            return Some(("match", closest(self.method, distances, settings.batch as usize, stop)?));
        }
        // The matrix knows nothing of these rows, and the signatures need its memory.
        self.distances = None;
        Some(("restart", restart::anchors(*graphs, operators, &[0, 1].map(free), settings, stop)?))
    }

    fn best_guesses(&self, stop: Stop) -> Pairs {
        let guesses = |distances: &Distances| Some(distances.nodes_of(fast::match_all(distances, stop)?));
        self.distances.as_ref().and_then(guesses).unwrap_or_default()
    }

    fn accept(&mut self, anchors: &[(NodeId, NodeId)]) {
        anchors.iter().for_each(|&(source, target)| _ = self.matching.join_if_free(source, target));
        if let Some(distances) = &mut self.distances {
            distances.remove(|side, node| self.matching.is_matched(side, node));
        }
    }
}

fn closest(method: Method, distances: &Distances, count: usize, stop: Stop) -> Option<Pairs> {
    let matching = if method == Method::Optimal { optimal::matching } else { fast::matching };
    Some(distances.nodes_of(matching(distances, count, stop)?))
}
