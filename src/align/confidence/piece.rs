//! The confidence in an exact piece. All embeddings fit equally well, so a pair is as sure as it is common among them.

use super::Assessment;
use super::alternatives::Alternatives;
use crate::align::Doubt;
use crate::align::lists::Lists;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::propose::subgraph::places::{Places, are_at_one_place, count, images_by_node};
use crate::align::propose::subgraph::{Embedding, Rules};
use crate::align::search::Scored;
use crate::graph::NodeId;

/// Fewer samples than this have not checked a piece.
const FEWEST_SAMPLES: usize = 8;

pub struct Piece {
    /// Each pair of the matching, with its probability.
    pairs: Vec<((NodeId, NodeId), f32)>,
    /// Each other pair that some embedding has, with its share of them.
    others: Vec<((NodeId, NodeId), f32)>,
    /// The pairs that other places change, and the share of the embeddings that are nearer to each.
    regions: Vec<(Vec<(NodeId, NodeId)>, f32)>,
    is_checked: bool,
}

impl Piece {
    /// Returns the most typical of the embeddings too.
    pub fn new(rules: &Rules, places: &Places, is_checked: bool) -> (Matching, Self) {
        let Places { distinct, samples, are_countless } = places;
        let (images, total) = (images_by_node(samples.iter()), samples.len() as f32);
        let typical = |sample: &&Embedding| {
            images.iter().zip(*sample).map(|(images, &image)| count(images, image)).sum::<usize>()
        };
        let best = samples.iter().max_by_key(typical).unwrap_or(&distinct[0]);
        let (mut pairs, mut others) = (Vec::new(), Vec::new());
        for ((node, images), &image) in (0..).zip(&images).zip(best) {
            let shares = || images.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32 / total));
            // The chance that two samples agree scatters less than one pair's share, and owes nothing to the choice of it.
            let agreement: f32 = shares().map(|(_, share)| share * share).sum();
            let own = count(images, image) as f32 / total + 0.5 / total.sqrt();
            let classes = &rules.problem.classes;
            let equals =
                classes[rules.small].class_of(node).len().max(classes[1 - rules.small].class_of(image).len());
            let unseen = if *are_countless && agreement < 0.5 { agreement } else { 1.0 };
            pairs.push((rules.pair(node, image), (unseen * agreement.min(own)).min(1.0 / equals as f32)));
            let elsewhere = shares().filter(|other| other.0 != image);
            others.extend(elsewhere.map(|(other, share)| (rules.pair(node, other), share)));
        }
        let changes = |other: &Embedding| -> Vec<_> {
            let moved = (0..).zip(other).filter(|&(node, &image)| best[node as usize] != image);
            moved.map(|(node, &image)| rules.pair(node, image)).collect()
        };
        let mut groups = vec![(best, 0.0)];
        for sample in samples {
            match groups.iter_mut().find(|group| are_at_one_place(group.0, sample)) {
                Some(group) => group.1 += 1.0 / total,
                None => groups.push((sample, 1.0 / total)),
            }
        }
        groups[1..].sort_by(|a, b| b.1.total_cmp(&a.1));
        let regions = groups[1..].iter().map(|&(other, share)| (changes(other), share)).collect();
        let matching = Matching::new(rules.problem.sizes(), pairs.iter().map(|pair| pair.0));
        (matching, Self { pairs, others, regions, is_checked: is_checked && samples.len() >= FEWEST_SAMPLES })
    }

    fn mean(&self) -> f32 {
        self.pairs.iter().map(|pair| pair.1).sum::<f32>() / self.pairs.len() as f32
    }

    pub fn is_in_one_place(&self) -> bool {
        self.is_checked && 1.0 - self.regions.iter().map(|region| region.1).sum::<f32>() >= P.least_unmoved
    }

    /// Replaces what small changes to the matching said of it.
    pub fn assess(&self, best: &Scored, assessment: &mut Assessment) {
        let problem = best.model.problem;
        let (confidence, mut odds) = (&mut assessment.confidence, vec![0.0; problem.sizes()[0]]);
        let trust = if self.is_checked { 1.0 } else { 0.5 };
        for &((source, _), probability) in self.pairs.iter().filter(|pair| !problem.is_seed(pair.0.0)) {
            confidence[source as usize] = (trust * probability * 1e6).round() / 1e6;
            odds[source as usize] = 1.0 / probability - 1.0;
        }
        let others = self.others.iter().map(|&((source, target), share)| {
            (source, (target, share / confidence[source as usize].max(f32::EPSILON)))
        });
        let of_node = Lists::grouped(odds.len(), others);
        assessment.alternatives = Alternatives { regions: self.regions.clone(), odds, of_node };
        assessment.expected_accuracy =
            confidence.iter().copied().map(f64::from).sum::<f64>() / self.pairs.len() as f64;
        assessment.doubt = match () {
            () if !self.is_checked => Some(Doubt::Unchecked),
            () if !self.is_in_one_place() => Some(Doubt::Ambiguous),
            () => (self.mean() < P.least_confidence).then_some(Doubt::Symmetric),
        };
    }
}
