//! One source node's likely partners.

use super::candidates::Candidate;
use crate::align::params::P;
use crate::graph::NodeId;

/// The candidates that a row keeps.
pub const WIDTH: usize = 12;
/// Weights below the exponential of this are raised to it, which keeps their products normal numbers.
pub const LEAST_LOGIT: f32 = -35.0;

#[derive(Clone, Default)]
pub struct Row {
    len: usize,
    targets: [NodeId; WIDTH],
    probabilities: [f32; WIDTH],
    /// The probabilities as the neighbours last got them.
    sent: [f32; WIDTH],
    weights: [f32; WIDTH],
    /// The weight of having no partner among these.
    slack: f32,
    /// What the neighbours last got of candidates that the row has since dropped.
    dropped: f32,
}

impl Row {
    /// The row after this one. It keeps the candidates whose logits are highest at their targets' prices.
    pub fn next(
        &self,
        candidates: &mut [Candidate],
        logit: impl Fn(&Candidate) -> f32,
        price: impl Fn(NodeId) -> f32,
    ) -> Self {
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.score = logit(candidate) + price(candidate.target));
        if candidates.len() > WIDTH {
            candidates.select_nth_unstable_by(WIDTH, |a, b| b.score.total_cmp(&a.score));
        }
        let (kept, cut) = candidates.split_at(candidates.len().min(WIDTH));
        let unpriced = |candidate: &Candidate| candidate.score - price(candidate.target);
        let top = kept.iter().map(unpriced).fold(0.0, f32::max);
        let weight = |logit: f32| (logit - top).max(LEAST_LOGIT).exp();
        let best = kept.iter().map(|candidate| candidate.score).fold(0.0, f32::max);
        let near = cut.iter().filter(|candidate| candidate.score > best - 6.0);
        let cut_weight: f32 = near.map(|candidate| weight(candidate.score)).sum();
        let mut row = Self {
            len: kept.len(),
            slack: weight(0.0) + cut_weight,
            dropped: self.sent.iter().sum(),
            ..Self::default()
        };
        for (at, candidate @ &Candidate { target, .. }) in kept.iter().enumerate() {
            (row.targets[at], row.weights[at]) = (target, weight(unpriced(candidate)));
            if let Some(before) = self.targets[..self.len].iter().position(|&other| other == target) {
                (row.probabilities[at], row.sent[at]) = (self.probabilities[before], self.sent[before]);
                row.dropped -= self.sent[before];
            }
        }
        row
    }

    /// Adds a starting guess, if there is room.
    pub fn push(&mut self, target: NodeId, probability: f32) {
        if self.len < WIDTH {
            (self.targets[self.len], self.probabilities[self.len]) = (target, probability);
            self.len += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn entries(&self) -> impl Iterator<Item = (NodeId, f32)> {
        self.targets[..self.len].iter().copied().zip(self.probabilities.iter().copied())
    }

    pub fn messages(&self) -> impl Iterator<Item = (NodeId, f32)> {
        self.entries().filter(|entry| entry.1 >= P.least_message)
    }

    pub fn best(&self) -> Option<(NodeId, f32)> {
        self.entries().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether the neighbours already take this target for certain.
    pub fn has_announced(&self, target: NodeId) -> bool {
        self.targets
            .iter()
            .zip(self.sent)
            .any(|(&other, sent)| other == target && sent >= 1.0 - P.least_change)
    }

    /// Whether its favourites have gone to other nodes, whose scale is then zero.
    pub fn is_outdated(&self, scale: &[f32]) -> bool {
        let is_gone = |entry: &(NodeId, f32)| scale[entry.0 as usize] == 0.0;
        let gone: f32 = self.entries().filter(is_gone).map(|entry| entry.1).sum();
        gone >= P.least_message
            || (gone > 0.0 && self.entries().all(|entry| is_gone(&entry) || entry.1 < gone / 4.0))
    }

    #[inline]
    pub fn weights(&self) -> impl Iterator<Item = (NodeId, f32)> + Clone {
        self.targets[..self.len].iter().copied().zip(self.weights[..self.len].iter().copied())
    }

    /// The factor that turns its weights, each times its target's scale, into probabilities.
    #[inline]
    pub fn share(&self, scale: &[f32]) -> f32 {
        1.0 / (self.slack
            + self.weights().map(|(target, weight)| weight * scale[target as usize]).sum::<f32>())
    }

    /// Moves the probabilities towards what the scales give. Returns whether the neighbours must hear of it.
    pub fn update(&mut self, scale: &[f32]) -> bool {
        let fresh_share = 1.0 - P.damping * self.probabilities.iter().sum::<f32>().min(1.0);
        let mut next = self.probabilities.map(|probability| P.damping * probability);
        let share = fresh_share * self.share(scale);
        next.iter_mut()
            .zip(self.weights())
            .for_each(|(next, (target, weight))| *next += share * weight * scale[target as usize]);
        self.probabilities = next;
        let dropped = std::mem::take(&mut self.dropped);
        let moved = next.iter().zip(self.sent).map(|(now, sent)| (now - sent).abs()).fold(dropped, f32::max);
        if moved > P.least_change {
            self.sent = next;
        }
        moved > P.least_change
    }
}
