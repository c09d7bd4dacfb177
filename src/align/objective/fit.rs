//! Where the likelihood's rates come from: defaults at first, then the anchors.

use std::sync::Arc;

use rayon::prelude::*;

use super::arcs::ArcModel;
use super::curve::{Pair, Samples};
use super::features::{FeatureModel, NumberModel};
use super::prior::PriorModel;
use super::types::TypeModel;
use super::{Likelihood, Overlap};
use crate::align::params::P;
use crate::align::problem::triangles::UNITS;
use crate::align::problem::{Matching, Problem};

impl<'a> Likelihood<'a> {
    /// Rates for two graphs that are mostly alike, with no weight on evidence other than edges.
    pub fn initial(problem: &'a Problem<'a>) -> Self {
        let edges = problem.edges().map(|edges| edges.max(1) as f32);
        // Only edges among matched nodes count, and much of a larger graph will have no match.
        let [source, target] = [0, 1].map(|side| {
            let matched = problem.fewest_nodes() as f32 / problem.sizes()[side] as f32;
            (edges[side] * matched * matched).max(edges[0].min(edges[1]))
        });
        let conserved = P.hoped_survival * source.min(target);
        Self::with_survival(problem, [conserved / source, conserved / target], 0)
    }

    /// The same, but taking direction, weights, types, features and the prior at the user's word.
    pub fn hopeful(problem: &'a Problem<'a>) -> Self {
        Self::initial(problem).with_evidence(&Matching::new(problem.sizes(), []), &[], Vec::new())
    }

    /// The rates that explain a matching best.
    pub fn fitted(problem: &'a Problem<'a>, matching: &Matching) -> Self {
        let initial = Self::initial(problem);
        let sample: Vec<Pair> = matching.pairs().step_by(1 + matching.len() / P.anchor_sample).collect();
        let overlaps: Vec<Overlap> =
            sample.par_iter().map(|&(u, v)| initial.overlap(matching, u, v)).collect();
        let total = |count: &dyn Fn(&Overlap) -> u32| {
            overlaps.iter().map(|overlap| u64::from(count(overlap))).sum::<u64>() as f32
        };
        let (conserved, hope) = (total(&|overlap| overlap.conserved), P.enough_witnesses as f32 / 2.0);
        let survival = [0, 1].map(|side| {
            (conserved + hope * initial.survival[side]) / (total(&|overlap| overlap.anchored[side]) + hope)
        });
        // Evidence must not vouch for itself, so it is judged on the pairs that two edges hold.
        let firm = sample
            .iter()
            .zip(&overlaps)
            .filter(|(pair, overlap)| overlap.conserved >= 2 || problem.is_seed(pair.0));
        let firm = firm.map(|pair| *pair.0).collect();
        Self::with_survival(problem, survival, matching.len()).with_evidence(matching, &sample, firm)
    }

    /// The same rates of survival, with all else fitted to a matching.
    pub fn with_evidence_from(&self, matching: &Matching) -> Self {
        let Self { arcs, types, features, profiles, prior, .. } = Self::fitted(self.problem, matching);
        Self { arcs, types, features, profiles, prior, ..*self }
    }

    fn with_survival(problem: &'a Problem<'a>, survival: [f32; 2], matched: usize) -> Self {
        // A search keeps more edges than the truth does. Edges among seeds are not flattered in that way.
        let survival = [0, 1]
            .map(|side| survival[side].min(problem.seed_facts.survival[side]).clamp(0.01, P.most_survival));
        let edges = problem.edges().map(|edges| edges.max(1) as f32);
        let conserved = (survival[0] * edges[0]).min(survival[1] * edges[1]);
        let union = edges[0] + edges[1] - conserved;
        let loss = survival.map(|share| -(1.0 - share).ln());
        let side_weight = [1, 0].map(|other| (1.0 - survival[other]) / (2.0 - survival[0] - survival[1]));
        let rarity = (2.0 * conserved * union * union / (edges[0] * edges[1])).ln().max(P.least_rarity);
        let free = problem.sizes().map(|size| (size - matched) as f32 + P.always_open * size as f32);
        Self {
            problem,
            survival,
            edge: rarity + loss[0] + loss[1],
            loss: loss.map(|loss| loss * P.loss_share),
            full_loss: loss,
            side_weight,
            discounts: side_weight.map(|weight| weight * P.closure_discount / UNITS),
            most_common: 0.5
                * (2.0 * (edges[0] * edges[1]).sqrt() * P.most_chance).ln().max(P.least_rarity - 1.0),
            degree_gap: (survival[1] / survival[0]).ln(),
            match_cost: (free[0] * free[1] / problem.fewest_nodes() as f32).ln().max(0.0),
            arcs: None,
            types: None,
            features: FeatureModel::default(),
            profiles: None,
            prior: None,
        }
    }

    fn with_evidence(mut self, matching: &Matching, sample: &[Pair], firm: Vec<Pair>) -> Self {
        let (problem, tables) = (self.problem, self.problem.tables);
        if !problem.has_soft_evidence() {
            return self;
        }
        let in_tables = |pairs: &[Pair]| {
            let pairs = pairs.iter().map(|&(source, target)| problem.original(source, target));
            Samples::new(pairs.collect(), problem.sides.map(|side| &side.original[..]))
        };
        let samples = in_tables(&firm);
        let of_edges = || {
            let arcs =
                problem.sides[0].has_arcs.then(|| ArcModel::fitted(problem, matching, sample)).flatten();
            let profiles = problem.profiles.as_ref().filter(|_| arcs.is_some()).and_then(|table| {
                let nodes = problem.sides.map(|side| Vec::from_iter(side.adjacency.nodes()));
                NumberModel::fitted(table, &Samples::new(firm.clone(), [&nodes[0], &nodes[1]]))
            });
            (arcs, profiles)
        };
        let of_tables = || {
            let types = tables.types.as_ref().and_then(|types| TypeModel::fitted(problem, types, matching));
            (
                types.map(Arc::new),
                FeatureModel::fitted(tables, &in_tables(&among_alike(problem, matching, &firm))),
            )
        };
        ((self.arcs, self.profiles), (self.types, self.features)) = rayon::join(of_edges, of_tables);
        self.prior = tables.prior.as_ref().and_then(|table| PriorModel::fitted(table, &samples));
        self
    }
}

/// Noise in features strikes single nodes, but wrong matches come in regions. So a pair whose neighbours'
/// features disagree says nothing of how far true partners can differ, and is left out if enough remain.
fn among_alike(problem: &Problem, matching: &Matching, pairs: &[Pair]) -> Vec<Pair> {
    if problem.tables.columns.is_empty() || pairs.is_empty() {
        return Vec::new();
    }
    let samples = Samples::new(Vec::new(), problem.sides.map(|side| &side.original[..]));
    let hoped = FeatureModel::fitted(problem.tables, &samples);
    let is_among_alike = |&(source, target): &Pair| {
        let neighbours =
            problem.conserved(matching, source, target).take(8).map(|edge| problem.original(edge.0, edge.1));
        neighbours.map(|(u, v)| hoped.log_ratio(problem.tables, u, v)).sum::<f32>() >= 0.0
    };
    let kept: Vec<Pair> = pairs.iter().copied().filter(is_among_alike).collect();
    if kept.len() >= P.enough_witnesses.max(pairs.len() / 10) { kept } else { pairs.to_vec() }
}
