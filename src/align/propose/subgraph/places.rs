//! A sample of all the embeddings, which says how sure each pair of one is.
//!
//! Fresh searches that put off the known pairs look for other places. From each place, a chain of block
//! Gibbs moves keeps some nodes where they are, and embeds the others anew in a random order.

use super::{Embedding, Preference, Solver};
use crate::align::hash::{combine, unit};
use crate::align::params::P;
use crate::graph::NodeId;

const MOST_PLACES: usize = 16;
/// Chains that change place this often show how many embeddings each place has.
const ENOUGH_CHANGES: usize = 64;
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
    pub fn places(&mut self, first: Embedding, prefers: Preference, work: u64) -> Places {
        let (mut distinct, mut chains) =
            (vec![first.clone()], vec![self.chain(first, SHORT_CHAIN, P.piece_work / 8)]);
        let end = self.steps() + 4 * work;
        while distinct.len() < MOST_PLACES && self.steps() < end {
            let known = images_by_node(chains.iter().flatten());
            let is_known = |node: NodeId, image: NodeId| known[node as usize].binary_search(&image).is_ok();
            let prefers = |node, image, placed: &[NodeId]| {
                prefers(node, image, placed) - if is_known(node, image) { 1e3 } else { 0.0 }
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
        let mut samples = balanced(chains.concat());
        let known = images_by_node(samples.iter());
        let by_count = |node: NodeId, image, _: &[NodeId]| 10.0 * count(&known[node as usize], image) as f32;
        samples.extend(self.embed(&[], &by_count, P.piece_work / 32));
        Places { are_countless: distinct.len() == MOST_PLACES, distinct, samples }
    }

    /// Up to `length` embeddings, from `start` on, within about `work` steps.
    fn chain(&mut self, start: Embedding, length: usize, mut work: u64) -> Vec<Embedding> {
        let (nodes, end) = (start.len() as f32, self.steps() + work);
        let mut chain = vec![start];
        // Where edges may be missing from the pattern, an image that misses fewer is likelier.
        let (rules, spare) = (self.domains.rules, f32::from(!self.domains.is_induced));
        let log_degree = &rules.problem.log_degree[1 - rules.small];
        for turn in 0..2 * length {
            let Some(last) = chain.last().filter(|_| chain.len() < length && self.steps() < end) else {
                break;
            };
            let (salt, began) = (combine(self.salt, turn as u64), self.steps());
            // Pinning all shows what a descent costs. Then the share runs from a half down to less than a node.
            let share = if turn == 0 { 1.0 } else { 0.5 * nodes.powf(-unit(salt).powi(2)) };
            let is_pinned = |pair: &(NodeId, NodeId)| unit(combine(salt, pair.0.into())) < share;
            let pinned: Vec<_> = (0..).zip(last.iter().copied()).filter(is_pinned).collect();
            let found = self.embed(&pinned, &|_, image, _| -spare * log_degree[image as usize], work);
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

/// Whether two embeddings share most of their pairs.
pub fn are_at_one_place(first: &Embedding, second: &Embedding) -> bool {
    2 * first.iter().zip(second).filter(|(a, b)| a == b).count() > first.len()
}

/// How long a chain that seldom changes place stays at each is chance, so then all places get equally many samples.
fn balanced(samples: Vec<Embedding>) -> Vec<Embedding> {
    if samples.chunk_by(are_at_one_place).count() >= ENOUGH_CHANGES {
        return samples;
    }
    let mut places: Vec<Vec<&Embedding>> = Vec::new();
    for sample in &samples {
        match places.iter_mut().find(|place| are_at_one_place(place[0], sample)) {
            Some(place) => place.push(sample),
            None => places.push(vec![sample]),
        }
    }
    let each = samples.len().div_ceil(places.len());
    places.iter().flat_map(|place| place.iter().cycle().take(each)).map(|&sample| sample.clone()).collect()
}
