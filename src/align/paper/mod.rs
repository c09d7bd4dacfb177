//! The paper's loop, `fast` and `optimal`: diffuse heat from the anchors, compare the unmatched nodes,
//! and make the closest pairs the next anchors, until one graph is used up.
//!
//! IterAlign: Wang, Feng, Huang, Guo and Liu, arXiv 2506.17640. Work is split among threads only where
//! the parts are independent, so the result is the same for any number of them.

mod candidates;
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

use super::run::Run;
use super::side::Side;
use super::{Candidates, Error, Method, PaperSettings};
use crate::graph::{Adjacency, NO_NODE, NodeId};
use diffusion::{Operator, Panels};
use distances::Distances;
use features::Features;

/// Polled by every long stage, which gives `None` once it holds.
type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

type Pairs = Vec<(NodeId, NodeId)>;

/// Leaves the matches in `run`, and returns the ranked candidates.
pub(super) fn align(
    sides: [&Side; 2],
    method: Method,
    settings: &PaperSettings,
    seeds: &[(NodeId, NodeId)],
    run: &mut Run,
) -> Result<Candidates, Error> {
    let graphs = sides.map(|side| &side.adjacency);
    run.enter("seed");
    let mut search = Search::new(graphs, method, settings);
    let mut next = match seeds {
        [] => search.first_anchors(&|| run.must_stop()),
        _ => Some(seeds.to_vec()),
    }
    .map(|anchors| ("seed", anchors));
    while let Some((phase, anchors)) = next {
        search.accept(&anchors);
        run.record(phase, &search.partners[0])?;
        if search.is_done() {
            break;
        }
        next = search.next_anchors(&anchors, &|| run.must_stop());
    }
    if !search.is_done() {
        run.check()?;
        run.time_limit_reached = true;
        let anchors = search.best_guesses(&|| run.cancelled());
        search.accept(&anchors);
        run.record("match", &search.partners[0])?;
    }
    drop(search);
    let candidates = candidates::rank(graphs, &run.partner, &|| run.cancelled());
    run.check().map(|()| candidates)
}

/// Arrays of two hold the source's part, then the target's.
struct Search<'a> {
    graphs: [&'a Adjacency; 2],
    method: Method,
    settings: &'a PaperSettings,
    operators: [Operator; 2],
    panels: [Vec<Panels>; 2],
    partners: [Vec<NodeId>; 2],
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
            partners: graphs.map(|graph| vec![NO_NODE; graph.node_count()]),
            distances: None,
        }
    }

    fn is_done(&self) -> bool {
        self.partners.iter().any(|partners| !partners.contains(&NO_NODE))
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
        let Self { graphs, settings, operators, panels: [source_panels, target_panels], partners, .. } = self;
        let free = |side: usize| {
            graphs[side].nodes().filter(|&node| partners[side][node as usize] == NO_NODE).collect()
        };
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
        for &(u, v) in anchors {
            self.partners[0][u as usize] = v;
            self.partners[1][v as usize] = u;
        }
        if let Some(distances) = &mut self.distances {
            distances.remove(|side, node| self.partners[side][node as usize] != NO_NODE);
        }
    }
}

fn closest(method: Method, distances: &Distances, count: usize, stop: Stop) -> Option<Pairs> {
    let matching = if method == Method::Optimal { optimal::matching } else { fast::matching };
    Some(distances.nodes_of(matching(distances, count, stop)?))
}
