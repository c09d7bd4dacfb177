//! The probability that each match is right. By the chain rule it is that of four things together:
//!
//! 1. The graphs correspond, as a whole and around this node ([`significance`], and the search's decoy).
//! 2. No large change fits as well ([`alternatives`] and [`consensus`]).
//! 3. No small change does ([`marginals`] and [`classes`]).
//! 4. The node has a partner at all, and no wrong row of a table chose this one ([`tables`]).

pub mod alternatives;
mod classes;
mod consensus;
pub mod marginals;
pub mod piece;
pub mod questions;
mod seeds;
mod significance;
mod tables;
pub mod verdict;

pub use seeds::TestedSeed;

use super::Doubt;
use super::budget::Budget;
use super::params::P;
use super::problem::colours::Partition;
use super::problem::{Distinctions, Matching};
use super::refine::finders::Finders;
use super::search::{Outcome, Scored};
use crate::graph::NodeId;
use alternatives::Alternatives;
use consensus::Consensus;
use marginals::Marginals;

pub struct Assessment {
    /// For each source node.
    pub confidence: Vec<f32>,
    /// The mean confidence of the matches, with each seed counted only as far as the graphs bear it out.
    pub expected_accuracy: f64,
    /// The classes of interchangeable nodes, if they are coarser than the problem's because some evidence proved worthless.
    pub classes: Option<[Partition; 2]>,
    pub alternatives: Alternatives,
    pub seeds: Vec<TestedSeed>,
    /// Why the result cannot be relied on.
    pub doubt: Option<Doubt>,
}

/// `challenge` is what [`super::search::Search::challenge`] gave.
pub fn assess(
    outcome: &Outcome,
    marginals: &Marginals,
    challenge: Option<(Vec<Matching>, f32)>,
    finders: &Finders,
    budget: &Budget,
) -> Assessment {
    let best @ Scored { model, matching, evidence, .. } = &outcome.best;
    let problem = model.problem;
    let distinctions = model.distinctions();
    let coarser = (!outcome.is_exact && distinctions != Distinctions::all(problem))
        .then(|| problem.classes_by(&distinctions, budget));
    let classes = coarser.as_ref().unwrap_or(&problem.classes);
    let local = classes::pooled(classes, matching, marginals);
    let consensus = Consensus::new(best, classes, &outcome.attempts, (marginals, &local), budget);
    let is_checked = challenge.is_some();
    let (images, unexamined) = challenge.unwrap_or((Vec::new(), 0.5));
    let mut alternatives = Alternatives::new(best, &images, marginals);
    let symmetric = alternatives.add_exact(best, classes);
    let seeds = seeds::tested(best, finders, budget);

    let pairs = evidence.pairs as f32;
    // Restarts all read the same tables, so they are witnesses only for what the edges show.
    // Nor do they outweigh a decoy if there is little to search: then all find one optimum, right or not.
    let is_searched =
        !outcome.is_homogeneous && !problem.tables.describe_nodes() && problem.fewest_nodes() > P.decoy_nodes;
    let are_witnesses = outcome.beats_decoy || is_searched || !problem.seeds.is_empty();
    let confirmed = consensus.confirmation.filter(|_| are_witnesses).unwrap_or(0.0)
        * significance::of_set(evidence.of_edges_alone() + P.confirmed_slack, pairs);
    let beyond_decoy = if outcome.beats_decoy { 1.0 } else { 0.0f32 };
    let overcount = outcome.table_overcount.min(evidence.per_match() - evidence.of_edges_alone()).max(0.0);
    // A fit that restarts did not find again needs more evidence.
    let overcount = overcount + (1.0 - consensus.confirmation.unwrap_or(1.0)) * P.proven_evidence / 2.0;
    let [related, related_given_seeds] = [evidence.per_match(), evidence.given_seeds()].map(|per_match| {
        if outcome.is_exact {
            1.0
        } else {
            confirmed.max(beyond_decoy * significance::of_set(per_match - overcount, pairs))
        }
    });
    // Seeds that only hold if they are taken on trust may be knowledge or guesses.
    let whole = (related + related_given_seeds) / 2.0;
    let regions = if outcome.is_exact { vec![1.0; local.len()] } else { significance::of_regions(best) };
    let unmoved = |node: usize| {
        if alternatives.odds[node] > 0.0 { 1.0 / (1.0 + alternatives.odds[node]) } else { 1.0 - unexamined }
    };
    let found: Vec<usize> =
        matching.pairs().filter(|pair| !problem.is_seed(pair.0)).map(|pair| pair.0 as usize).collect();
    let sureness = |node: NodeId| (local[node as usize] * classes[0].class_of(node).len() as f32).min(1.0);
    // The share of edges that lead to a node with no partner, on the side that has more of them. An unsure one counts half.
    let sure_ends = |side: usize| {
        let ends = |(u, v): (NodeId, NodeId)| {
            f64::from(1.0 + sureness(u)) / 2.0 * problem.sides[side].degree([u, v][side]) as f64
        };
        (matching.pairs().map(ends).sum::<f64>() / (2 * problem.edges()[side]).max(1) as f64) as f32
    };
    let unpartnered = (1.0 - sure_ends(0).min(sure_ends(1))).min(P.least_confidence);
    // A chain seldom moves many unsure nodes at once, so it is too sure of a pair that rests on such nodes.
    let side = problem.sides[0];
    let footing = side.gathered(
        |other| 1.0 - sureness(other),
        |node, doubt| 1.0 - P.footing_doubt * (doubt / side.degree(node).max(1) as f32).powi(2),
    );
    let borne_out = tables::borne_out(best);
    let mut confidence = vec![0.0; local.len()];
    for &node in &found {
        let partnered = if outcome.is_exact { 1.0 } else { has_partner(best, node as NodeId, unpartnered) };
        // A node in a region that fits by chance has no partner there either, so that doubt counts once.
        let corresponds = whole.min(regions[node]).min(partnered).min(borne_out[node]);
        confidence[node] = corresponds
            * unmoved(node).min(consensus.support[node])
            * local[node].min(if outcome.is_exact { 1.0 } else { footing[node] });
    }
    consensus.recovery.into_iter().for_each(|most| cap_mean(&found, &mut confidence, most));
    if let Some([orbits, _]) = problem.orbits.get() {
        // Copies of one graph are related, whatever else differs between them.
        let mut sizes = vec![0u32; confidence.len()];
        orbits.iter().for_each(|&orbit| sizes[orbit as usize] += 1);
        let floor = |node: usize| 1.0 / sizes[orbits[node] as usize] as f32;
        found.iter().for_each(|&node| confidence[node] = confidence[node].max(floor(node)));
    }
    seeds.iter().for_each(|seed| confidence[seed.source as usize] = seed.probability * whole);
    classes::share_within(&classes[0], matching, &mut confidence);
    // Six decimals, so that rounding errors do not decide which side of a filter a half falls on.
    confidence.iter_mut().for_each(|value| *value = (*value * 1e6).round() / 1e6);

    let sum = |value: &dyn Fn(usize) -> f32| found.iter().map(|&node| f64::from(value(node))).sum::<f64>();
    let mean = |value: &dyn Fn(usize) -> f32| (sum(value) / found.len() as f64) as f32;
    let of_seeds =
        |value: &dyn Fn(&TestedSeed) -> f32| seeds.iter().map(|seed| f64::from(value(seed))).sum::<f64>();
    let of_borne_out =
        of_seeds(&|seed| seed.borne_out.min(seed.probability) * related.min(regions[seed.source as usize]));
    let share_on_merit = f64::from(related / whole.max(f32::MIN_POSITIVE));
    let total =
        sum(&|node| confidence[node]) * if seeds.is_empty() { 1.0 } else { share_on_merit } + of_borne_out;
    let expected_accuracy = total / evidence.pairs.max(1.0);
    let is_sure = expected_accuracy >= f64::from(P.least_confidence);
    let doubt = match () {
        () if !is_checked => Some(Doubt::Unchecked),
        () if of_seeds(&|seed| seed.probability) < 0.5 * seeds.len() as f64 => Some(Doubt::SeedsContradicted),
        () if seeds.len() >= P.enough_witnesses && related_given_seeds < 0.5 && found.len() < seeds.len() => {
            Some(Doubt::SeedsContradicted)
        }
        () if mean(&unmoved) < P.least_unmoved
            && significance::of_set(evidence.per_match() - overcount, pairs) > P.sure =>
        {
            Some(Doubt::Ambiguous)
        }
        () if 2.0 * symmetric as f32 > pairs && related > 0.5 => Some(Doubt::Ambiguous),
        () if is_sure && (related > 0.5 || problem.orbits.get().is_some()) => None,
        () if outcome.is_exact
            || (related < 0.5 && beyond_decoy < 0.5 && evidence.of_edges_alone() > P.proven_evidence) =>
        {
            Some(Doubt::Symmetric)
        }
        () if related < P.sure && model.survival.iter().all(|&share| share > P.sure) => {
            Some(Doubt::Symmetric)
        }
        () if related < P.sure || (!best.is_significant() && expected_accuracy < P.negligible.into()) => {
            Some(Doubt::Unrelated)
        }
        () if mean(&|node| local[node]) < P.least_confidence && model.best_survival() > P.proven_cover => {
            Some(Doubt::Symmetric)
        }
        () => Some(Doubt::Noisy),
    };
    Assessment { confidence, expected_accuracy, classes: coarser, alternatives, seeds, doubt }
}

/// The probability that a match is no accident between two nodes that were left over.
fn has_partner(best: &Scored, source: NodeId, unpartnered: f32) -> f32 {
    let (model, overlap) = (&best.model, best.overlaps[source as usize]);
    let Some(target) = best.matching.target(source) else { return 0.0 };
    // The more nodes lack a partner, the likelier it is that a pair whose edges differ are only alike.
    let (conserved, [a, b]) = (overlap.conserved as f32, overlap.anchored.map(|edges| edges as f32));
    let [fewer, mean] =
        [a.min(b), (a * b).sqrt()].map(|anchored| (1.0 - (conserved + 1.0) / (anchored + 1.0)).max(0.0));
    let impostor = (P.model_doubt * fewer * fewer)
        .max((P.impostor_doubt * unpartnered * unpartnered * mean.sqrt()).min(P.most_impostor));
    // Most nodes lose edges at the fitted rate. The noisier the graphs, the more lose nearly all of them.
    let lost = |side: usize| (overlap.anchored[side] - overlap.conserved) as f32;
    let usual = overlap.score(model.full_loss) + model.unary(source, target);
    let refund: f32 = (0..2).map(|side| lost(side) * (model.full_loss[side] - P.unusual_loss).max(0.0)).sum();
    // Any of the target's equals would do as well.
    let equals = model.problem.classes[1].class_of(target).len() as f32;
    let log_odds = usual + equals.ln() + (refund + (1.0 - model.best_survival()).ln()).max(0.0);
    (1.0 - impostor * (-model.node_log_ratio(source, target).max(0.0) / 3.0).exp())
        .min(1.0 / (1.0 + (-log_odds).exp()))
}

/// Lowers all odds by one factor, until the mean confidence of `nodes` is at most `most`.
fn cap_mean(nodes: &[usize], confidence: &mut [f32], most: f32) {
    let lowered = |value: f32, factor: f32| value * factor / (value * factor + 1.0 - value * 0.99);
    let mean = |factor: f32| {
        nodes.iter().map(|&node| f64::from(lowered(confidence[node], factor))).sum::<f64>()
            / nodes.len() as f64
    };
    let factor =
        (0..60).map(|step| 0.85f32.powi(step)).find(|&factor| mean(factor) <= f64::from(most)).unwrap_or(0.0);
    nodes
        .iter()
        .filter(|_| factor < 1.0)
        .for_each(|&node| confidence[node] = lowered(confidence[node], factor));
}
