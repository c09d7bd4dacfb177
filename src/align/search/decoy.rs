//! Decoys, as in proteomics (Elias and Gygi, 2007): the same search, with the same tables, where it cannot be right.
//! They show what graphs of this kind give by chance where the null model is wrong about them, as it is about
//! lattices, distance matrices, or features that repeat the structure.

use super::{Outcome, Scored, Search, look_alikes};
use crate::align::Error;
use crate::align::hash::combine;
use crate::align::params::P;
use crate::align::problem::side::Side;
use crate::align::problem::{Distinctions, Matching, Problem};
use crate::align::progress::Silent;
use crate::align::propose::embedding::EmbeddingIndex;
use crate::graph::NodeId;

impl Search<'_, '_> {
    /// Whether a search that may not use the pairs of `best` falls well short of it, on a part of the graphs.
    /// One good fit may be a mirror image, so it takes two to fail.
    pub(super) fn beats_decoy(&mut self, best: &Scored) -> Result<bool, Error> {
        let problem = self.problem;
        // Evidence is proof unless a matching of each node to a look-alike would do about as well.
        let is_proof = best.evidence.at_least() > P.proven_evidence && {
            let share = look_alikes::mean_share(problem);
            1.0 - best.model.best_survival() + P.negligible < P.look_alike_loss * (1.0 - share)
                || best.evidence.of_edges_with(share) < P.proven_evidence
        };
        // The decoy has no seeds, so it says nothing against a perfect fit that they hold in place.
        if is_proof || (best.noise() == 0.0 && !problem.seeds.is_empty()) {
            return Ok(true);
        }
        let size = if best.matching.len() <= P.decoy_nodes { P.decoy_nodes } else { P.decoy_nodes / 2 };
        let mut verdict = self.beats_decoy_on(best, size)?;
        if verdict.is_none() && best.evidence.at_least() > P.proven_evidence && size < best.matching.len() {
            // The whole has evidence that the part lacked, so the part was too small.
            verdict = self.beats_decoy_on(best, 2 * P.decoy_nodes)?;
        }
        // Where a part proves little by itself, as a tree does, the null model is the better guide.
        Ok(verdict.unwrap_or(true))
    }

    /// The same on a part of this many nodes, unless that proves too little to judge by.
    fn beats_decoy_on(&mut self, best: &Scored, size: usize) -> Result<Option<bool>, Error> {
        let (problem, matching, salt) = (self.problem, &best.matching, combine(self.problem.random_seed, 7));
        let sources = ball(problem.sides[0], size, |node| matching.is_matched(0, node), salt);
        let mut targets: Vec<NodeId> = sources.iter().filter_map(|&node| matching.target(node)).collect();
        // The search could have chosen the unmatched targets nearby too.
        let mut spare: Vec<NodeId> = targets
            .iter()
            .flat_map(|&node| problem.sides[1].neighbours(node).iter().rev().take(8))
            .copied()
            .collect();
        spare.retain(|&node| !matching.is_matched(1, node));
        spare.sort_unstable();
        spare.dedup();
        targets.extend(spare.into_iter().take(P.decoy_nodes));
        if sources.len() < P.least_region {
            return Ok(None);
        }
        let sides = [problem.sides[0].part(&sources, salt), problem.sides[1].part(&targets, !salt)];
        let nothing = Matching::new(sides.each_ref().map(Side::len), []);
        let in_part = |side: usize, node: NodeId| {
            sides[side].rank[problem.sides[side].original[node as usize] as usize]
        };
        let own = nothing.with(sources.iter().zip(&targets).map(|(&u, &v)| (in_part(0, u), in_part(1, v))));
        let mut part = Problem::new(sides.each_ref(), problem.tables, nothing.clone(), salt, self.budget);
        let real = Scored::new(&part, own.clone()).evidence;
        let is_dense = real.of_attributes() > P.likely && real.conserved > real.pairs * real.pairs / 8.0;
        if real.per_match() < P.proven_evidence && !is_dense {
            return Ok(None);
        }
        let mut found = own.clone();
        // It takes a nearly equal fit to overturn strong evidence. The second decoy has more pairs to avoid.
        let is_strong = best.evidence.at_least() > P.proven_evidence;
        for bar in [if is_strong { P.decoy_share.sqrt() } else { P.decoy_share }, P.decoy_share] {
            part.shunned.push(found);
            let mut search = Search::new(&part, self.budget);
            let mut outcome = search.begin(&nothing, &mut Silent)?;
            let share = |outcome: &Outcome| (outcome.best.evidence.fit() / real.fit()) as f32;
            // The real search may have found the blocks by luck, so the decoy is given them.
            let start = look_alikes::swapped(&part, &own);
            let kept = |(u, v)| part.conserved(&start, u, v).count() as f64 / 2.0;
            if start.pairs().map(kept).sum::<f64>()
                > f64::from(P.decoy_share * P.decoy_share) * real.conserved
            {
                let other = search.begin(&start, &mut Silent)?;
                if share(&other) > share(&outcome) {
                    outcome = other;
                }
            }
            // A decoy that shows promise gets a search as good as the real one's.
            let is_promising = share(&outcome) > P.decoy_share * P.decoy_share;
            if is_promising && share(&outcome) < bar {
                search.try_plain_starts(&mut outcome.best, &mut Silent)?;
            }
            // The quick attempt hears only the edges, which may say nothing where all pairs have one.
            let restarts = if is_dense { 3 } else { usize::from(is_promising) };
            for _ in 0..restarts {
                if share(&outcome) < bar {
                    search.restart(&mut outcome)?;
                }
            }
            if share(&outcome) < bar {
                return Ok(Some(true));
            }
            if share(&outcome) * P.decoy_share > 1.0 {
                // No mirror image fits so much better.
                break;
            }
            found = outcome.best.matching;
        }
        Ok(Some(false))
    }

    /// Whether the graphs look the same everywhere, as lattices do. Those fit as well shifted or turned, in ways
    /// that no search is sure to find. The sign is that degrees say little, and embeddings single out few partners.
    pub(super) fn is_homogeneous(&self, best: &Scored) -> bool {
        let (problem, side) = (self.problem, self.problem.sides[0]);
        // Nodes are in order of degree, so a degree that most have is the median.
        let median = side.degree(side.len() as NodeId / 2);
        let is_regular = median > 1
            && 2 * side.adjacency.nodes().filter(|&node| side.degree(node) == median).count() > side.len();
        let is_bare = problem.seeds.is_empty() && best.model.distinctions() == Distinctions::default();
        let singles_out = |source: NodeId, partner: NodeId, nearest: &[NodeId], index: &EmbeddingIndex| {
            let similarity = |target| index.embeddings.similarity(source, target);
            f32::from(
                nearest.len() > 1
                    && nearest[0] == partner
                    && similarity(partner) > similarity(nearest[1]) + P.symmetry_slack,
            )
        };
        is_regular && is_bare && self.mean_over_nearest(best, singles_out) < P.least_singled_out
    }

    /// The mean over some matches of what `judge` makes of the source, its partner and its nearest targets by embedding.
    fn mean_over_nearest(
        &self,
        best: &Scored,
        judge: impl Fn(NodeId, NodeId, &[NodeId], &EmbeddingIndex) -> f32 + Sync,
    ) -> f32 {
        let Some(index) = EmbeddingIndex::new(self.problem, self.budget) else { return 0.0 };
        let matched = best.matching.pairs().map(|pair| pair.0);
        let sources: Vec<NodeId> = matched.step_by(1 + best.matching.len() / P.decoy_nodes).collect();
        let targets: Vec<NodeId> = self.problem.sides[1].adjacency.nodes().collect();
        let values = index.probe([&sources, &targets], self.budget, |at, nearest| {
            Some(judge(sources[at], best.matching.target(sources[at])?, &nearest, &index))
        });
        values.iter().sum::<f32>() / values.len().max(1) as f32
    }

    /// How much of what the tables say of a match they would say of any target that looks like it.
    /// Features or a prior that were computed from the graphs themselves are worth that much less.
    pub fn table_overcount(&self, best: &Scored) -> f32 {
        self.mean_over_nearest(best, |source, partner, nearest, _| {
            let log_ratio = |target| best.model.node_log_ratio(source, target).max(0.0);
            let decoys = nearest.iter().filter(|&&target| target != partner).take(4);
            decoys.map(|&target| log_ratio(target).min(log_ratio(partner))).fold(0.0, f32::max)
        })
    }
}

/// The first included nodes that a breadth-first search reaches from a random one, and from further ones if it must.
/// It takes only a few neighbours of each node, or it would find little but one star.
fn ball(side: &Side, size: usize, includes: impl Fn(NodeId) -> bool, salt: u64) -> Vec<NodeId> {
    let mut seen = vec![false; side.len()];
    let first = salt as usize % side.len().div_ceil(2);
    let mut starts = (first..side.len()).chain(0..first).map(|node| node as NodeId);
    let (mut nodes, mut next) = (Vec::new(), 0);
    while nodes.len() < size {
        let mut is_new =
            |node: &NodeId| includes(*node) && !std::mem::replace(&mut seen[*node as usize], true);
        let Some(&node) = nodes.get(next) else {
            let Some(start) = starts.find(&mut is_new) else { break };
            nodes.push(start);
            continue;
        };
        next += 1;
        let few = (size - nodes.len()).min(2 + combine(salt, node.into()) as usize % 8);
        nodes.extend(side.neighbours(node).iter().rev().copied().filter(is_new).take(few));
    }
    nodes
}
