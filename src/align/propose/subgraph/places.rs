//! A sample of all the embeddings, which says how sure each pair of one is.
//!
//! Fresh searches that put off the known pairs look for other places. From each place, a chain of block
//! Gibbs moves keeps some nodes where they are, and embeds the others anew in a random order.

use super::{Embedding, Solver};
use crate::align::hash::{combine, unit};
use crate::align::params::P;
use crate::graph::NodeId;

const MOST_PLACES: usize = 16;
/// The samples at each place that come before the search for the next.
const SHORT_CHAIN: usize = 32;

pub struct Places {
    /// Embeddings that mostly differ from each other.
    pub distinct: Vec<Embedding>,
    pub samples: Vec<Embedding>,
    /// The search for other places ended because it had enough.
    pub are_countless: bool,
}

impl Solver<'_> {
    /// `work` bounds each search for another place.
    pub fn places(&mut self, first: Embedding, work: u64) -> Places {
        let (mut distinct, mut chains) =
            (vec![first.clone()], vec![self.chain(first, SHORT_CHAIN, P.piece_work / 8)]);
        let (log_degree, end) = (&self.domains.rules.problem.log_degree, self.steps() + 4 * work);
        let log_degree = &log_degree[1 - self.domains.rules.small];
        while distinct.len() < MOST_PLACES && self.steps() < end {
            let known = images_by_node(chains.iter().flatten());
            let is_known = |node: NodeId, image: NodeId| known[node as usize].binary_search(&image).is_ok();
            let prefers = |node, image: NodeId| {
                P.piece_bias * log_degree[image as usize] - if is_known(node, image) { 1e3 } else { 0.0 }
            };
            let Ok(other) = self.embed(&[], &prefers, work) else { break };
            // A new place moves a node that had not moved, or keeps none where it often was.
            let shares = || {
                let pairs = known.iter().zip(&other);
                pairs.map(|(images, &image)| (count(images, image), images[0] == images[images.len() - 1]))
            };
            let moves = shares().any(|(count, was_settled)| count == 0 && was_settled);
            if !moves && shares().any(|(count, _)| 4 * count > chains[0].len()) {
                break;
            }
            chains.push(self.chain(other.clone(), SHORT_CHAIN, P.piece_work / 8));
            distinct.push(other);
        }
        let (length, work) = (P.piece_samples / chains.len(), P.piece_work / 8 / chains.len() as u64);
        for chain in &mut chains {
            if let Some(last) = chain.pop() {
                let missing = length.saturating_sub(chain.len());
                chain.extend(self.chain(last, missing, work));
            }
        }
        // One more has each node where it is most often, as far as that fits together.
        let mut samples = chains.concat();
        let known = images_by_node(samples.iter());
        let by_count = |node: NodeId, image| 10.0 * count(&known[node as usize], image) as f32;
        samples.extend(self.embed(&[], &by_count, P.piece_work / 32));
        Places { are_countless: distinct.len() == MOST_PLACES, distinct, samples }
    }

    /// Up to `length` embeddings, from `start` on, within about `work` steps.
    fn chain(&mut self, start: Embedding, length: usize, mut work: u64) -> Vec<Embedding> {
        let (nodes, end) = (start.len() as f32, self.steps() + work);
        let mut chain = vec![start];
        for turn in 0..2 * length {
            let Some(last) = chain.last().filter(|_| chain.len() < length && self.steps() < end) else {
                break;
            };
            let (salt, began) = (combine(self.salt, turn as u64), self.steps());
            // Pinning all shows what a descent costs. Then the share runs from a half down to less than a node.
            let share = if turn == 0 { 1.0 } else { 0.5 * nodes.powf(-unit(salt).powi(2)) };
            let is_pinned = |pair: &(NodeId, NodeId)| unit(combine(salt, pair.0.into())) < share;
            let pinned: Vec<_> = (0..).zip(last.iter().copied()).filter(is_pinned).collect();
            let found = self.embed(&pinned, &|_, _| 0.0, work);
            if turn == 0 {
                work = 8 * (self.steps() - began) + P.piece_work / 4096;
            } else {
                chain.extend(found);
            }
            if self.budget.must_stop() {
                break;
            }
        }
        chain
    }
}

/// For each node of the pattern, its image in each of some embeddings, in order.
pub fn images_by_node<'a>(embeddings: impl Iterator<Item = &'a Embedding> + Clone) -> Vec<Vec<NodeId>> {
    let of_node = |node: usize| {
        let mut images: Vec<NodeId> = embeddings.clone().map(|embedding| embedding[node]).collect();
        images.sort_unstable();
        images
    };
    (0..embeddings.clone().next().map_or(0, Vec::len)).map(of_node).collect()
}

/// How often a node has an image, given its part of [`images_by_node`].
pub fn count(images: &[NodeId], image: NodeId) -> usize {
    images.partition_point(|&other| other <= image) - images.partition_point(|&other| other < image)
}
