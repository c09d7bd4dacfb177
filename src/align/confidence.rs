//! The probability that each match is right, for every method.
//!
//! The sampler knows the small changes that would do about as well. Interchangeable nodes pool
//! their chances. Separate attempts show the large changes, and the evidence as a whole says
//! whether the graphs are related at all.

use super::model::{Model, Problem};
use super::pairing::Pairing;
use super::posterior::odds::Odds;
use super::posterior::patches;
use super::run::Run;
use crate::graph::{NO_NODE, NodeId};

/// What a separate attempt found.
pub struct Rival {
    /// Each source node that it was free to choose for, and its choice or [`NO_NODE`].
    pub choices: Vec<(NodeId, NodeId)>,
    /// For an attempt that started afresh: its evidence for each match.
    pub evidence: Option<f32>,
    /// For each seed that was withheld from it, whether it found that pair.
    pub recovered: Vec<bool>,
}

impl Rival {
    pub fn fresh(found: &Pairing, evidence: f32) -> Self {
        Self {
            choices: (0..).zip(found.of_side(0).iter().copied()).collect(),
            evidence: Some(evidence),
            recovered: Vec::new(),
        }
    }

    pub fn repair(found: &Pairing, given: &Pairing) -> Self {
        let choices = given.free(0).map(|node| (node, found.of_side(0)[node as usize])).collect();
        Self { choices, evidence: None, recovered: Vec::new() }
    }
}

pub struct Assessment {
    pub confidence: Vec<f32>,
    /// Why the result cannot be relied on, and what would help.
    pub advice: Option<&'static str>,
}

pub fn assess(model: &Model, pairing: &Pairing, odds: &Odds, rivals: &[Rival], run: &Run) -> Assessment {
    let problem = model.problem;
    let overlaps = model.overlaps(pairing);
    let evidence = model.evidence(pairing, &overlaps);
    let local = local_odds(problem, pairing, odds);
    let votes = Votes::count(model, pairing, odds, rivals, run);

    let sure = |node: &usize| local[*node] > 0.5 && !problem.is_seed(*node as NodeId);
    let reproduced = (0..local.len()).filter(sure).filter(|&node| votes.fresh[node] >= 2).count() as f32
        / (0..local.len()).filter(sure).count().max(1) as f32;
    let fresh: Vec<f32> = rivals.iter().filter_map(|rival| rival.evidence).collect();
    let recovered: Vec<bool> = rivals.iter().flat_map(|rival| rival.recovered.iter().copied()).collect();
    let lead = evidence - 3.0 * fresh.iter().copied().fold(f32::MAX, f32::min).max(0.0);
    let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let whole = match fresh.len() {
        _ if recovered.len() >= 10 => 1.0,
        0 | 1 => ramp(evidence, 0.0, 1.0),
        _ => ramp(reproduced, 0.08_f32, 0.3_f32).max(ramp(lead, 2.0, 6.0)),
    };
    let trust = |node: usize| {
        let support = (votes.agreed[node] - 1.0).max(0.0) + 0.4_f32;
        let whole = if votes.fresh[node] >= 2 { whole.sqrt() } else { whole };
        whole * support / (support + votes.against[node])
    };
    let mut confidence: Vec<f32> = (0..local.len()).map(|node| local[node] * trust(node)).collect();
    if recovered.len() >= 10 {
        let rate =
            (recovered.iter().filter(|&&found| found).count() as f32 + 1.0) / (recovered.len() as f32 + 1.0);
        cap_mean(
            problem,
            pairing,
            &mut confidence,
            rate + (rate * (1.0 - rate) / recovered.len() as f32).sqrt(),
        );
    }
    problem.seeds.pairs().for_each(|(source, _)| confidence[source as usize] = 1.0);
    share_among_twins(problem, pairing, &mut confidence);
    let mean = confidence.iter().sum::<f32>() / problem.sizes()[0].min(problem.sizes()[1]) as f32;
    Assessment {
        confidence,
        advice: (whole < 0.5 || mean < 0.25)
            .then_some("The graphs give too little to go on. Seeds would help most."),
    }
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
                votes.fresh[source as usize] += u8::from(same && rival.evidence.is_some());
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
