//! Percolation graph matching (Yartseva and Grossglauser, 2013): a node with one clear leader takes it at once.
//!
//! Nodes go in waves from high degree down, so that each wave stands on all before it. A node
//! looks again only when its anchors have grown by a good share, which bounds its work.

use rayon::prelude::*;

use super::candidates::{Candidate, Query};
use super::finders::Finders;
use super::unmatched_adjacency::UnmatchedAdjacency;
use crate::align::Error;
use crate::align::budget::Budget;
use crate::align::objective::{Likelihood, Overlap};
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::graph::NodeId;

pub struct Percolation<'a> {
    model: &'a Likelihood<'a>,
    finders: &'a Finders,
    pub matching: Matching,
    /// Pairs that this has too are taken, but nothing is looked for beyond them.
    pub stops_at: Option<&'a Matching>,
    pub matched: usize,
    least_anchors: f32,
    /// For each node of each side, its matched neighbours.
    anchored: [Vec<f32>; 2],
    /// The anchors that each source node waits for; infinite while it is queued or matched.
    wanted: Vec<f32>,
    queue: Vec<NodeId>,
}

impl<'a> Percolation<'a> {
    /// A leader needs `least_anchors` conserved edges.
    pub fn new(
        model: &'a Likelihood<'a>,
        finders: &'a Finders,
        matching: Matching,
        least_anchors: f32,
    ) -> Self {
        let sizes = matching.sizes();
        let pairs: Vec<_> = matching.pairs().collect();
        let (anchored, wanted) = (sizes.map(|size| vec![0.0; size]), vec![least_anchors; sizes[0]]);
        let mut new = Self {
            model,
            finders,
            matching,
            stops_at: None,
            matched: 0,
            least_anchors,
            anchored,
            wanted,
            queue: Vec::new(),
        };
        new.announce(&pairs);
        new
    }

    /// Adds those of the pairs whose nodes are free.
    pub fn add(&mut self, pairs: &[(NodeId, NodeId)]) {
        let pairs: Vec<_> =
            pairs.iter().copied().filter(|pair| self.matching.join_if_free(pair.0, pair.1)).collect();
        self.announce(&pairs);
    }

    /// Tells the neighbours of some new pairs, and queues those that have waited for it.
    fn announce(&mut self, pairs: &[(NodeId, NodeId)]) {
        let Self { anchored: [sources, targets], wanted, queue, stops_at, .. } = self;
        let sides = self.model.problem.sides;
        self.matched += pairs.len();
        pairs.iter().for_each(|pair| wanted[pair.0 as usize] = f32::INFINITY);
        let in_source = || {
            for &(source, target) in pairs {
                let spreads = stops_at.is_none_or(|stops_at| stops_at.target(source) != Some(target));
                for &other in sides[0].neighbours(source) {
                    sources[other as usize] += 1.0;
                    if spreads && sources[other as usize] >= wanted[other as usize] {
                        wanted[other as usize] = f32::INFINITY;
                        queue.push(other);
                    }
                }
            }
        };
        let neighbours = pairs.iter().flat_map(|pair| sides[1].neighbours(pair.1));
        rayon::join(in_source, || neighbours.for_each(|&other| targets[other as usize] += 1.0));
    }

    /// Goes on until no node has a clear leader.
    pub fn spread(&mut self, budget: &Budget) -> Result<(), Error> {
        let targets = self.model.problem.sides[1];
        let mut open: Option<UnmatchedAdjacency> = None;
        while !self.queue.is_empty() && !budget.out_of_time() {
            let mut queue = std::mem::take(&mut self.queue);
            queue.retain(|&node| !self.matching.is_matched(0, node));
            queue.par_sort_unstable();
            queue.dedup();
            let mut nodes = &queue[..];
            while !nodes.is_empty() && !budget.out_of_time() {
                let wave;
                (wave, nodes) = nodes.split_at((self.matched / 4).max(P.smallest_wave).min(nodes.len()));
                if 3 * (targets.len() - self.matched)
                    < open.as_ref().map_or(targets.len(), |open| open.unmatched)
                {
                    open = Some(UnmatchedAdjacency::new(targets, &self.matching.free(1).collect::<Vec<_>>()));
                }
                self.advance(wave, open.as_ref(), budget);
                budget.check()?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, wave: &[NodeId], open: Option<&UnmatchedAdjacency>, budget: &Budget) {
        let (model, matching) = (self.model, &self.matching);
        let query = Query {
            model,
            open,
            anchored: &self.anchored[1],
            steps: P.least_steps,
            hasty: true,
            lenience: 0.0,
            salt: 0,
        };
        let leaders = self.finders.map(model, wave, budget, |finder, node| {
            finder.hard_anchors(model, matching, node);
            let candidates = finder.candidates(&query, node, None);
            candidates.retain(|candidate| !matching.is_matched(1, candidate.target));
            self.clear_leader(candidates)
        });
        for &node in wave {
            self.wanted[node as usize] = (P.look_again * self.anchored[0][node as usize]).ceil();
        }
        let mut claims: Vec<_> =
            wave.iter().zip(leaders).filter_map(|(&node, leader)| Some((node, leader?))).collect();
        claims.par_sort_unstable_by(|a, b| {
            a.1.target.cmp(&b.1.target).then(b.1.score.total_cmp(&a.1.score)).then(a.0.cmp(&b.0))
        });
        let mut pairs = Vec::new();
        for rivals in claims.chunk_by(|a, b| a.1.target == b.1.target) {
            let (node, leader) = rivals[0];
            let is_beaten = |rival: &(NodeId, Candidate)| {
                leader.score - rival.1.score >= P.clear_lead || model.problem.classes[0].same(node, rival.0)
            };
            if rivals[1..].iter().all(is_beaten) {
                pairs.push((node, leader.target));
                // The losers look again, since the target may have an equal.
                for &(loser, _) in &rivals[1..] {
                    self.wanted[loser as usize] = f32::INFINITY;
                    self.queue.push(loser);
                }
            }
        }
        self.add(&pairs);
    }

    fn clear_leader(&self, candidates: &[Candidate]) -> Option<Candidate> {
        let leader = *candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
        let is_beaten = |rival: &Candidate| {
            leader.score - rival.score > P.clear_lead
                || self.model.problem.classes[1].same(leader.target, rival.target)
        };
        let is_likely = leader.score + self.model.match_cost > P.clear_lead * self.least_anchors / 2.0 + 1.0;
        (leader.shared >= self.least_anchors && is_likely && candidates.iter().all(is_beaten))
            .then_some(leader)
    }
}

/// Releases the pairs that their neighbours do not bear out, and returns their number.
pub fn withdraw_weak(
    model: &Likelihood,
    given: &Matching,
    matching: &mut Matching,
    overlaps: &[Overlap],
) -> usize {
    let is_weak = |overlap: &Overlap| {
        let expected = |side: usize| model.survival[side] * overlap.anchored[side] as f32;
        (overlap.conserved as f32) < (P.borne_out * (expected(0) + expected(1)) / 2.0).max(2.0)
    };
    given
        .free(0)
        .filter(|&node| is_weak(&overlaps[node as usize]) && matching.release(node).is_some())
        .count()
}
