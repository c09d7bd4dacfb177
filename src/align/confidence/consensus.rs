//! What separate attempts say of a matching: where they agree with it, and where they do about as well without it.

use super::marginals::Marginals;
use crate::align::budget::Budget;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::problem::colours::Partition;
use crate::align::refine::fusion;
use crate::align::search::{Attempted, Scored};
use crate::graph::{NO_NODE, NodeId};

pub struct Consensus {
    /// For each source node, the probability that no other attempt's choice is the right one.
    pub support: Vec<f32>,
    /// From 0 to 1: how far restarts confirm the matching, if there were any.
    pub confirmation: Option<f32>,
    /// A generous estimate of how often attempts found the seeds that were withheld from them, if enough were.
    pub recovery: Option<f32>,
}

impl Consensus {
    /// `local` has each match's probability by the sampler.
    pub fn new(
        best: &Scored,
        classes: &[Partition; 2],
        attempts: &[Attempted],
        (marginals, local): (&Marginals, &[f32]),
        budget: &Budget,
    ) -> Self {
        let (problem, matching, nodes) = (best.model.problem, &best.matching, local.len());
        let (mut agreed, mut fresh, mut against) = (vec![0u8; nodes], vec![0u8; nodes], vec![0.0f32; nodes]);
        let is_same = |source: NodeId, other: NodeId| {
            other != NO_NODE && matching.holds_up_to_classes(classes, source, other)
        };
        for attempt in attempts.iter().take_while(|_| attempts.len() > 1 && !budget.cancelled()) {
            let mut chose = vec![false; nodes];
            for &(source, target) in &attempt.choices {
                chose[source as usize] = true;
                agreed[source as usize] += u8::from(is_same(source, target));
                fresh[source as usize] += u8::from(is_same(source, target) && attempt.is_fresh);
            }
            let chosen = attempt.choices.iter().copied().filter(|choice| choice.1 != NO_NODE);
            let other = Matching::new(
                problem.sizes(),
                chosen.chain(matching.pairs().filter(|pair| !chose[pair.0 as usize])),
            );
            for patch in fusion::fuse(&best.model, &mut matching.clone(), &other, budget) {
                // A large patch that scores a little lower for each node may only be less polished.
                let scale = P.patch_scale
                    * (patch.nodes.len() as f32).powf(P.patch_power).min(1.0 + best.noise().sqrt());
                let odds = (patch.gain.min(0.0) / scale).exp();
                for &source in patch.nodes.iter().filter(|&&source| chose[source as usize]) {
                    let choice = other.of_side(0)[source as usize];
                    if !is_same(source, choice) {
                        // What the sampler has seen is already allowed for.
                        let seen = marginals
                            .row(source)
                            .find(|entry| entry.0 == choice)
                            .map_or(0.0, |entry| entry.1);
                        against[source as usize] += odds * (1.0 - seen / (2.0 * P.negligible)).max(0.0);
                    }
                }
            }
        }
        // The attempt that found a pair is no witness for it.
        let support = agreed.iter().zip(against).map(|(&agreed, against)| {
            1.0 / (1.0 + against / (f32::from(agreed.saturating_sub(1)) + P.own_support))
        });

        // Restarts cannot agree on a tie, so sure pairs count most.
        let weight = |least: u8| {
            let nodes = (0..nodes).filter(|&node| !problem.is_seed(node as NodeId) && fresh[node] >= least);
            nodes.map(|node| f64::from(local[node]).powi(3)).sum::<f64>()
        };
        let confirmation = (attempts.iter().filter(|attempt| attempt.is_fresh).count() >= 2).then(|| {
            // On a small graph any two searches find the same optimum, right or not.
            let by_chance = (P.small_group as f32 / (problem.fewest_nodes() + P.small_group) as f32).min(0.7);
            (((weight(2) / weight(0).max(f64::MIN_POSITIVE)) as f32 - by_chance) / P.convincing_agreement)
                .clamp(0.0, 1.0)
        });
        Self { support: support.collect(), confirmation, recovery: recovery_rate(attempts) }
    }
}

fn recovery_rate(attempts: &[Attempted]) -> Option<f32> {
    let trials = || attempts.iter().flat_map(|attempt| &attempt.recovered);
    let (count, found) = (trials().count(), trials().filter(|&&found| found).count() as f32);
    let rate = (found + 0.5) / (count + 1) as f32;
    (2 * count >= P.enough_witnesses)
        .then(|| P.recovery_gain * rate + (rate * (1.0 - rate) / count as f32).sqrt())
}
