//! Signs of a near-symmetry: stretches of the source that fit elsewhere in the target about as well as where they are.

mod small_part;

use std::collections::VecDeque;

use foldhash::HashSet;
use rayon::prelude::*;

use super::embedding::{EgoMatch, EmbeddingIndex};
use super::softassign::{self, Softassign, Style};
use crate::align::Error;
use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::{Matching, Problem};
use crate::graph::NodeId;

/// Some pairs that would follow from a symmetry.
pub type PartialMap = Vec<(NodeId, NodeId)>;

pub struct Symmetries<'a> {
    problem: &'a Problem<'a>,
    index: EmbeddingIndex<'a>,
}

impl<'a> Symmetries<'a> {
    /// `None` if the job must stop.
    pub fn new(problem: &'a Problem<'a>, budget: &Budget) -> Option<Self> {
        Some(Self { problem, index: EmbeddingIndex::new(problem, budget)? })
    }

    /// What softassign finds among the hubs if it must keep away from the `known` matchings, of which the first is the best.
    pub fn among_hubs(
        &self,
        model: &Likelihood,
        known: &[&Matching],
        salt: u64,
        budget: &Budget,
    ) -> Result<Option<PartialMap>, Error> {
        let (seeds, best) = (&self.problem.seeds, known[0]);
        let nodes = softassign::core(self.problem, seeds, P.symmetry_core);
        let pass =
            Softassign { model, settled: seeds, shunned: known, nodes: &nodes, style: Style::REPAIR, salt };
        let likely = pass.guesses(budget)?.into_iter().filter(|guess| guess.probability > 0.5);
        let moves =
            likely.map(|guess| (guess.source, guess.target)).filter(|&pair| self.is_elsewhere(best, pair));
        Ok(self.borne_out(best, moves.collect()))
    }

    /// The maps that start at the `most` likely second homes of some matched source nodes, which must be in order.
    pub fn around_nodes(
        &self,
        known: &[&Matching],
        sources: &[NodeId],
        most: usize,
        budget: &Budget,
    ) -> Vec<PartialMap> {
        let (best, targets) = (known[0], Vec::from_iter(self.problem.seeds.free(1)));
        let mut starts = self.index.probe([sources, &targets], budget, |at, nearest| {
            let similarity = |target| self.index.embeddings.similarity(sources[at], target);
            let own = similarity(best.target(sources[at])?);
            let is_new =
                |target: &NodeId| known.iter().all(|known| known.target(sources[at]) != Some(*target));
            let mut alike = nearest
                .into_iter()
                .filter(is_new)
                .take(4)
                .filter(|&target| similarity(target) > own - P.symmetry_similarity);
            let target = alike.find(|&target| self.is_elsewhere(best, (sources[at], target)))?;
            // Likeness means more where there are more edges to be alike in.
            let edges = self.problem.sides[0].degree(sources[at]).min(P.least_region) as f32;
            // A small part is known less by its likeness than by being unusual, and no more like its partner.
            let unusual = self.index.embeddings.of(0, sources[at]).norm_squared.ln();
            Some(([similarity(target) * edges, similarity(target) - own + unusual], (sources[at], target)))
        });
        starts.sort_by(|a, b| b.0[0].total_cmp(&a.0[0]));
        let mut maps: Vec<_> =
            starts.par_iter().take(most).filter_map(|start| self.follow(best, start.1)).collect();
        starts.sort_by(|a, b| b.0[1].total_cmp(&a.0[1]));
        let starts = starts.par_iter().take(most.min(2 * P.symmetry_probes));
        maps.par_extend(starts.filter_map(|start| {
            let mut map = small_part::grow(self.problem, &self.index, best, start.1)?;
            map.retain(|&pair| self.is_elsewhere(best, pair));
            (map.len() >= P.least_map).then_some(map)
        }));
        maps
    }

    /// Goes from neighbour to neighbour for as long as they fit about as well as the matching's own.
    fn follow(&self, best: &Matching, start: (NodeId, NodeId)) -> Option<PartialMap> {
        let mut queue = VecDeque::from([start]);
        let mut seen = [start.0, start.1].map(|node| HashSet::from_iter([node]));
        let (mut moved, mut surplus) = (Vec::new(), 0.0);
        while let Some((source, target)) = queue.pop_front().filter(|_| moved.len() < 3 * P.least_region) {
            let Some(partner) = best.target(source).filter(|_| self.is_elsewhere(best, (source, target)))
            else {
                continue;
            };
            let EgoMatch { neighbours, fit, .. } = self.index.ego_match(source, target);
            surplus +=
                fit - P.symmetry_fit * self.index.ego_match(source, partner).fit.max(P.least_similarity);
            if surplus < -P.symmetry_slack * (moved.len() as f32 + 0.25).sqrt() {
                return None;
            }
            moved.push((source, target));
            let pairs = neighbours
                .iter()
                .filter(|neighbour| neighbour.lead > P.symmetry_slack)
                .map(|neighbour| neighbour.pair);
            queue.extend(pairs.filter(|pair| seen[0].insert(pair.0) && seen[1].insert(pair.1)));
        }
        self.borne_out(best, moved)
    }

    fn borne_out(&self, best: &Matching, moved: PartialMap) -> Option<PartialMap> {
        let own: PartialMap = moved.iter().filter_map(|pair| Some((pair.0, best.target(pair.0)?))).collect();
        let differing = |pairs: &PartialMap| {
            pairs.iter().map(|&pair| differing_ends(self.problem, pair, pairs)).sum::<usize>() as f32 / 2.0
        };
        let is_clean = || differing(&moved) <= P.symmetry_noise * (differing(&own) + 1.0);
        (moved.len() >= P.least_region.min(self.problem.fewest_nodes() / 2).max(2) && is_clean())
            .then_some(moved)
    }

    /// Whether a pair is further from the matching than the classes and the sampler allow for.
    fn is_elsewhere(&self, best: &Matching, (source, target): (NodeId, NodeId)) -> bool {
        let (problem, side) = (self.problem, self.problem.sides[1]);
        let Some(partner) = best.target(source) else { return false };
        if problem.is_seed(source)
            || problem.seeds.is_matched(1, target)
            || best.holds_up_to_classes(&problem.classes, source, target)
        {
            return false;
        }
        let tried = side.edges(target).step_by(1 + side.degree(target) / 16);
        let common = tried.clone().filter(|&(other, code)| {
            side.edge(partner, other).is_some_and(|own| own.levels() == code.levels())
        });
        common.count() as f32 <= P.symmetry_overlap * tried.count() as f32
    }
}

/// A pair's edges that only one side has: to the `others`, and as far as its degrees show.
fn differing_ends(problem: &Problem, (a, b): (NodeId, NodeId), others: &PartialMap) -> usize {
    let [source, target] = problem.sides;
    let differs = |&&(c, d): &&(NodeId, NodeId)| source.edge(a, c).is_some() != target.edge(b, d).is_some();
    others.iter().filter(differs).count() + source.degree(a).abs_diff(target.degree(b))
}
