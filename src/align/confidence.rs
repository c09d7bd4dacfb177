//! The probability that each match is right, for every method.
//!
//! The sampler knows the small changes that would do about as well. Interchangeable nodes pool
//! their chances. Separate attempts show the large changes, and the evidence as a whole says
//! whether the graphs are related at all.

use super::model::{Model, Overlap, Problem};
use super::pairing::Pairing;
use super::posterior::odds::Odds;
use super::posterior::patches;
use super::run::Run;
use crate::graph::{NO_NODE, NodeId};

/// A reliable result has at least this evidence for each match. Copies of a tree have about none.
const LEAST_EVIDENCE: f32 = -0.4;
/// A reliable result has at least this mean confidence.
const LEAST_CONFIDENCE: f64 = 0.3;

/// What a separate attempt found.
pub struct Rival {
    /// Each source node that it was free to choose for, and its choice or [`NO_NODE`].
    pub choices: Vec<(NodeId, NodeId)>,
    /// It started from the seeds alone.
    pub is_fresh: bool,
    /// For each seed that was withheld from it, whether it found that pair.
    pub recovered: Vec<bool>,
}

impl Rival {
    pub fn fresh(found: &Pairing) -> Self {
        Self {
            choices: (0..).zip(found.of_side(0).iter().copied()).collect(),
            is_fresh: true,
            recovered: Vec::new(),
        }
    }

    pub fn repair(found: &Pairing, given: &Pairing) -> Self {
        let choices = given.free(0).map(|node| (node, found.of_side(0)[node as usize])).collect();
        Self { choices, is_fresh: false, recovered: Vec::new() }
    }
}

pub struct Assessment {
    pub confidence: Vec<f32>,
    pub doubt: Option<Doubt>,
}

/// Why a result cannot be relied on.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Unrelated,
    Symmetric,
    Noisy,
}

impl Doubt {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Unrelated => {
                "The graphs fit no better than unrelated graphs could be made to. If they do share nodes, \
                 give seeds: a few dozen known pairs often suffice. Features or a prior also help."
            }
            Self::Symmetric => {
                "The graphs fit, but many other alignments fit as well, because their nodes look alike. \
                 Seeds, labels or features would tell the nodes apart."
            }
            Self::Noisy => {
                "The graphs differ too much for most matches to be sure. Keep those of high confidence, \
                 and give more seeds, features or a prior."
            }
        }
    }
}

pub fn assess(model: &Model, pairing: &Pairing, odds: &Odds, rivals: &[Rival], run: &Run) -> Assessment {
    let problem = model.problem;
    let overlaps = model.overlaps(pairing);
    let evidence = model.evidence(pairing, &overlaps);
    let local = local_odds(problem, pairing, odds);
    let votes = Votes::count(model, pairing, odds, rivals, run);

    let least = LEAST_EVIDENCE + 6.0 / local.len() as f32;
    let is_significant =
        evidence > least || recovery_rate(rivals).is_some() || is_perfect(problem, &overlaps);
    let whole = if is_perfect(problem, &overlaps) {
        1.0
    } else {
        trust_in_the_whole(problem, evidence, &local, &votes, rivals)
    };
    let trust = |node: usize| {
        let support = (votes.agreed[node] - 1.0).max(0.0) + 0.4_f32;
        let whole = if votes.fresh[node] >= 2 { whole.sqrt() } else { whole };
        let Overlap { conserved, anchored, .. } = overlaps[node];
        let differing = 1.0 - (conserved as f32 + 1.0) / (anchored[0].min(anchored[1]) as f32 + 1.0);
        (1.0 - 0.6_f32 * differing * differing) * whole * support / (support + votes.against[node])
    };
    let mut confidence: Vec<f32> = (0..local.len()).map(|node| local[node] * trust(node)).collect();
    if let Some(rate) = recovery_rate(rivals) {
        cap_mean(problem, pairing, &mut confidence, rate);
    }
    problem.seeds.pairs().for_each(|(source, _)| confidence[source as usize] = 1.0);
    share_among_twins(problem, pairing, &mut confidence);

    let found: Vec<usize> =
        pairing.pairs().filter(|pair| !problem.is_seed(pair.0)).map(|pair| pair.0 as usize).collect();
    let mean =
        |values: &[f32]| found.iter().map(|&node| f64::from(values[node])).sum::<f64>() / found.len() as f64;
    let doubt = match () {
        () if found.is_empty() => problem.seeds.pairs().next().is_none().then_some(Doubt::Unrelated),
        () if !is_significant => Some(Doubt::Unrelated),
        () if mean(&confidence) >= LEAST_CONFIDENCE && whole >= 0.5 => None,
        () if mean(&local) < LEAST_CONFIDENCE || problem.is_lattice() => Some(Doubt::Symmetric),
        () => Some(Doubt::Noisy),
    };
    Assessment { confidence, doubt }
}

fn is_perfect(problem: &Problem, overlaps: &[Overlap]) -> bool {
    let ends: usize = overlaps.iter().map(|overlap| overlap.conserved as usize).sum();
    problem.edges().map(|edges| 2 * edges) == [ends; 2]
}

/// From 0 to 1: that the alignment is not simply the best of many wrong ones.
fn trust_in_the_whole(
    problem: &Problem,
    evidence: f32,
    local: &[f32],
    votes: &Votes,
    rivals: &[Rival],
) -> f32 {
    let ramp = |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
    if recovery_rate(rivals).is_some() {
        return 1.0;
    }
    if rivals.iter().filter(|rival| rival.is_fresh).count() < 2 {
        return ramp(evidence, [-1.0, 0.0]);
    }
    let weight = |only_agreed: bool| {
        let nodes = (0..local.len())
            .filter(|&node| !problem.is_seed(node as NodeId) && (!only_agreed || votes.fresh[node] >= 2));
        nodes.map(|node| f64::from(local[node]).powi(3)).sum::<f64>()
    };
    let reproduced = (weight(true) / weight(false).max(f64::MIN_POSITIVE)) as f32;
    // On a small graph any two searches find the same optimum, right or not.
    let by_chance = (0.02 + 135.0 / (local.len() as f32 + 150.0)).min(0.7);
    let by_agreement = ramp(reproduced, [by_chance, by_chance + 0.25]);
    if problem.is_lattice() { by_agreement } else { by_agreement.max(ramp(evidence, [0.0, 1.0])) }
}

/// A generous estimate of how often attempts found the seeds that were withheld from them, if enough were.
fn recovery_rate(rivals: &[Rival]) -> Option<f32> {
    let trials = || rivals.iter().flat_map(|rival| &rival.recovered);
    let (count, found) = (trials().count() as f32, trials().filter(|&&found| found).count() as f32);
    // The final matches draw on all attempts and all seeds, so they beat a single trial.
    let rate = 1.2_f32 * (found + 1.0) / (count + 1.0);
    (count >= 10.0).then(|| rate + (0.25 / count).sqrt())
}

/// For each source node, how the attempts that were free to choose its partner did.
struct Votes {
    agreed: Vec<f32>,
    /// Those of `agreed` that started afresh.
    fresh: Vec<u8>,
    /// The odds of the choices that differ, beyond what the sampler has seen of them.
    against: Vec<f32>,
}

impl Votes {
    fn count(model: &Model, pairing: &Pairing, odds: &Odds, rivals: &[Rival], run: &Run) -> Self {
        let (problem, nodes) = (model.problem, model.problem.sizes()[0]);
        let mut votes = Self { agreed: vec![0.0; nodes], fresh: vec![0; nodes], against: vec![0.0; nodes] };
        let is_same = |source: NodeId, other: NodeId| {
            let (Some(own), true) = (pairing.target(source), other != NO_NODE) else { return false };
            problem.interchangeable(1, own, other)
                || pairing.source(other).is_some_and(|holder| problem.interchangeable(0, source, holder))
        };
        for rival in rivals.iter().take_while(|_| rivals.len() > 1 && !run.cancelled()) {
            let mut chose = vec![false; nodes];
            for &(source, target) in &rival.choices {
                let same = is_same(source, target);
                chose[source as usize] = true;
                votes.agreed[source as usize] += f32::from(same);
                votes.fresh[source as usize] += u8::from(same && rival.is_fresh);
            }
            let chosen = rival.choices.iter().copied().filter(|choice| choice.1 != NO_NODE);
            let other = Pairing::new(
                problem.sizes(),
                chosen.chain(pairing.pairs().filter(|pair| !chose[pair.0 as usize])),
            );
            for patch in patches::fuse(model, &mut pairing.clone(), &other, run) {
                // A large patch that scores a little lower for each node may only be less polished.
                let weight =
                    (patch.gain.min(0.0) / (1.5_f32 * (patch.nodes.len() as f32).powf(0.8_f32))).exp();
                for &source in patch.nodes.iter().filter(|&&source| chose[source as usize]) {
                    let choice = other.of_side(0)[source as usize];
                    if !is_same(source, choice) {
                        let seen =
                            odds.row(source).find(|entry| entry.0 == choice).map_or(0.0, |entry| entry.1);
                        votes.against[source as usize] += weight * (1.0 - 10.0_f32 * seen).max(0.0);
                    }
                }
            }
        }
        votes
    }
}

/// Each match's probability by the sampler. Whatever holds for one of some interchangeable nodes
/// holds for all, so a class's probability on a class is spread evenly over their pairs.
fn local_odds(problem: &Problem, pairing: &Pairing, odds: &Odds) -> Vec<f32> {
    let [sources, targets] = &problem.classes;
    let mut local = vec![0.0; sources.class.len()];
    let mut mass = vec![0.0; targets.count()];
    let class_of = |target: NodeId| targets.class[target as usize];
    for members in (0..sources.count() as u32).map(|class| sources.members(class)) {
        let entries = || members.iter().flat_map(|&member| odds.row(member));
        entries().for_each(|(target, probability)| mass[class_of(target) as usize] += probability);
        for (member, class) in
            members.iter().filter_map(|&member| Some((member, class_of(pairing.target(member)?))))
        {
            let pairs = members.len() as f32 * targets.members(class).len() as f32;
            local[member as usize] = (mass[class as usize] / pairs).min(1.0);
        }
        entries().for_each(|(target, _)| mass[class_of(target) as usize] = 0.0);
    }
    local
}

fn share_among_twins(problem: &Problem, pairing: &Pairing, confidence: &mut [f32]) {
    let classes = &problem.classes[0];
    for members in (0..classes.count() as u32).map(|class| classes.members(class)) {
        let matched = || {
            members.iter().filter(|&&member| pairing.target(member).is_some()).map(|&member| member as usize)
        };
        let mean =
            matched().map(|member| f64::from(confidence[member])).sum::<f64>() / matched().count() as f64;
        matched().for_each(|member| confidence[member] = mean as f32);
    }
}

/// Lowers all odds by one factor, until the mean confidence of the matches that are not seeds is at most `most`.
fn cap_mean(problem: &Problem, pairing: &Pairing, confidence: &mut [f32], most: f32) {
    let nodes: Vec<usize> =
        pairing.pairs().filter(|pair| !problem.is_seed(pair.0)).map(|pair| pair.0 as usize).collect();
    let lowered = |value: f32, factor: f32| value * factor / (value * factor + 1.0 - value * 0.99);
    let mean = |factor: f32| {
        nodes.iter().map(|&node| f64::from(lowered(confidence[node], factor))).sum::<f64>()
            / nodes.len() as f64
    };
    let factor =
        (0..60).map(|step| 0.85f32.powi(step)).find(|&factor| mean(factor) <= f64::from(most)).unwrap_or(0.0);
    if factor < 1.0 {
        nodes.iter().for_each(|&node| confidence[node] = lowered(confidence[node], factor));
    }
}
