//! What separate attempts say of a matching: where they agree with it, and where they do about as well without it.

use super::Matching;
use crate::align::pairing::Pairing;
use crate::align::posterior::patches;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};

/// A rival's patch has odds of 1/e when it scores lower by this much times this power of its size.
/// A large patch that scores a little lower for each node may only be less polished.
const SCORE_SCALE: f32 = 1.5;
const SIZE_POWER: f32 = 0.8;
/// A choice to which the sampler gave this probability is already allowed for.
const SEEN: f32 = 0.1;
/// The final matches draw on all attempts and all seeds, so they beat a single trial by about this factor.
const BETTER_THAN_A_TRIAL: f32 = 1.3;
/// Fewer withheld seeds than this say nothing.
const ENOUGH_TRIALS: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// An attempt that started from the seeds alone.
    Fresh,
    Repair,
    /// The matching with parts that mirror each other the other way round.
    Mirror,
}

/// What a separate attempt found.
pub struct Rival {
    /// Each source node that it was free to choose for, and its choice or [`NO_NODE`].
    pub choices: Vec<(NodeId, NodeId)>,
    pub origin: Origin,
    /// For each seed that was withheld from it, whether it found that pair.
    pub recovered: Vec<bool>,
}

impl Rival {
    pub fn fresh(found: &Pairing) -> Self {
        Self {
            choices: (0..).zip(found.of_side(0).iter().copied()).collect(),
            origin: Origin::Fresh,
            recovered: Vec::new(),
        }
    }

    pub fn repair(found: &Pairing, given: &Pairing) -> Self {
        let choices = given.free(0).map(|node| (node, found.of_side(0)[node as usize])).collect();
        Self { choices, origin: Origin::Repair, recovered: Vec::new() }
    }

    pub fn mirror(found: &Pairing) -> Self {
        Self { origin: Origin::Mirror, ..Self::fresh(found) }
    }

    /// The odds, at most even, of a rival's patch that scores this much more than the matching's.
    pub fn odds(gain: f32, nodes: usize) -> f32 {
        (gain.min(0.0) / (SCORE_SCALE * (nodes as f32).powf(SIZE_POWER))).exp()
    }
}

/// For each source node, how the attempts that were free to choose its partner did.
pub struct Votes {
    pub agreed: Vec<f32>,
    /// Those of `agreed` that started afresh.
    pub fresh: Vec<u8>,
    /// The odds of the choices that differ, beyond what the sampler has seen of them.
    pub against: Vec<f32>,
    /// The same for mirror images, which no agreement outweighs.
    pub mirrored: Vec<f32>,
}

impl Votes {
    pub fn count(matching: &Matching, rivals: &[Rival], run: &Run) -> Self {
        let Matching { model, classes, pairing, odds } = *matching;
        let (problem, nodes) = (model.problem, model.problem.sizes()[0]);
        let zeros = || vec![0.0; nodes];
        let mut votes = Self { agreed: zeros(), fresh: vec![0; nodes], against: zeros(), mirrored: zeros() };
        let is_same = |source: NodeId, other: NodeId| {
            other != NO_NODE && pairing.holds_up_to_twins(classes, source, other)
        };
        for rival in rivals.iter().take_while(|_| rivals.len() > 1 && !run.cancelled()) {
            let mut chose = vec![false; nodes];
            for &(source, target) in &rival.choices {
                let agrees = rival.origin != Origin::Mirror && is_same(source, target);
                chose[source as usize] = true;
                votes.agreed[source as usize] += f32::from(agrees);
                votes.fresh[source as usize] += u8::from(agrees && rival.origin == Origin::Fresh);
            }
            let chosen = rival.choices.iter().copied().filter(|choice| choice.1 != NO_NODE);
            let other = Pairing::new(
                problem.sizes(),
                chosen.chain(pairing.pairs().filter(|pair| !chose[pair.0 as usize])),
            );
            let doubts =
                if rival.origin == Origin::Mirror { &mut votes.mirrored } else { &mut votes.against };
            for patch in patches::fuse(model, &mut pairing.clone(), &other, run) {
                let weight = Rival::odds(patch.gain, patch.nodes.len());
                for &source in patch.nodes.iter().filter(|&&source| chose[source as usize]) {
                    let choice = other.of_side(0)[source as usize];
                    if !is_same(source, choice) {
                        let seen =
                            odds.row(source).find(|entry| entry.0 == choice).map_or(0.0, |entry| entry.1);
                        doubts[source as usize] += weight * (1.0 - seen / SEEN).max(0.0);
                    }
                }
            }
        }
        votes
    }

    /// The odds of mirror images at the median match. What holds for most of a graph is taken to hold
    /// for all of it, since an image is seldom worked out in full.
    pub fn usually_mirrored(&self, pairing: &Pairing) -> f32 {
        pairing.median(&self.mirrored)
    }
}

/// A generous estimate of how often attempts found the seeds that were withheld from them, if enough were.
pub fn recovery_rate(rivals: &[Rival]) -> Option<f32> {
    let trials = || rivals.iter().flat_map(|rival| &rival.recovered);
    let (count, found) = (trials().count() as f32, trials().filter(|&&found| found).count() as f32);
    let rate = (found + 0.5) / (count + 1.0);
    let standard_error = (rate * (1.0 - rate) / count).sqrt();
    (count >= ENOUGH_TRIALS).then_some(BETTER_THAN_A_TRIAL * rate + standard_error)
}
