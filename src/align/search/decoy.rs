//! A decoy, as in proteomics (Elias and Gygi, 2007): the same search, with the same tables, between two parts
//! of the graphs that do not correspond. It shows what graphs of this kind give by chance where the null
//! model is wrong about them, as it is about lattices, cliques, or features that repeat the structure.

use super::{Scored, Search};
use crate::align::Error;
use crate::align::hash::combine;
use crate::align::objective::Evidence;
use crate::align::params::P;
use crate::align::problem::side::Side;
use crate::align::problem::{Matching, Problem};
use crate::align::progress::Silent;
use crate::align::propose::embedding::EmbeddingIndex;
use crate::graph::NodeId;

impl Search<'_, '_> {
    /// `None` if the graphs are too small to split.
    pub(super) fn decoy(&mut self, matching: &Matching) -> Result<Option<Evidence>, Error> {
        let (problem, salt) = (self.problem, combine(self.problem.random_seed, 7));
        let size = P.decoy_nodes.min(problem.fewest_nodes() / 2);
        if size < P.least_region {
            return Ok(None);
        }
        let sources = ball(problem.sides[0], size, [], salt);
        let targets =
            ball(problem.sides[1], size, sources.iter().filter_map(|&node| matching.target(node)), !salt);
        let sides = [problem.sides[0].part(&sources, salt), problem.sides[1].part(&targets, !salt)];
        let nothing = Matching::new(sides.each_ref().map(Side::len), []);
        let part = Problem::new(sides.each_ref(), problem.tables, nothing.clone(), salt, self.budget);
        let mut search = Search::new(&part, self.budget);
        let mut outcome = search.begin(&nothing, &mut Silent)?;
        if sides[0].has_arcs {
            search.restart(&mut outcome)?;
        }
        Ok(Some(outcome.best.evidence))
    }

    /// How much of what the tables say of a match they would say of any target that looks like it.
    /// Features or a prior that were computed from the graphs themselves are worth that much less.
    pub fn table_overcount(&self, best: &Scored) -> f32 {
        let (problem, model) = (self.problem, &best.model);
        let Some(index) = EmbeddingIndex::new(problem, self.budget) else { return 0.0 };
        let matched = best.matching.pairs().map(|pair| pair.0);
        let sources: Vec<NodeId> = matched.step_by(1 + best.matching.len() / P.decoy_nodes).collect();
        let targets: Vec<NodeId> = problem.sides[1].adjacency.nodes().collect();
        let ratios = index.probe([&sources, &targets], self.budget, |at, nearest| {
            let (source, partner) = (sources[at], best.matching.target(sources[at])?);
            let decoys = nearest.into_iter().filter(|&target| target != partner).take(4);
            let own = model.node_log_ratio(source, partner).max(0.0);
            Some(
                decoys.map(|target| model.node_log_ratio(source, target).clamp(0.0, own)).fold(0.0, f32::max),
            )
        });
        ratios.iter().sum::<f32>() / ratios.len().max(1) as f32
    }
}

/// The first nodes that a breadth-first search reaches from a random one, and from further ones if it must.
/// It takes only a few neighbours of each node, or it would find little but one star.
fn ball(side: &Side, size: usize, avoided: impl IntoIterator<Item = NodeId>, salt: u64) -> Vec<NodeId> {
    let mut seen = vec![false; side.len()];
    avoided.into_iter().for_each(|node| seen[node as usize] = true);
    let first = salt as usize % side.len().div_ceil(2);
    let mut starts = (first..side.len()).chain(0..first).map(|node| node as NodeId);
    let (mut nodes, mut next) = (Vec::new(), 0);
    while nodes.len() < size {
        let mut is_new = |node: &NodeId| !std::mem::replace(&mut seen[*node as usize], true);
        let Some(&node) = nodes.get(next) else {
            nodes.push(starts.find(&mut is_new).expect("at most half the nodes are avoided"));
            continue;
        };
        next += 1;
        nodes.extend(
            side.neighbours(node).iter().rev().copied().filter(is_new).take((size - nodes.len()).min(8)),
        );
    }
    nodes
}
