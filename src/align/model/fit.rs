//! Where a model's rates come from: hope at first, then the anchors.

use rayon::prelude::*;

use super::arcs::ArcWorth;
use super::features::FeatureWorth;
use super::prior::PriorWorth;
use super::{Model, Overlap, Problem};
use crate::align::closure::UNITS;
use crate::align::pairing::Pairing;
use crate::graph::NodeId;

/// The share of edges taken to survive, before anchors say otherwise, and how many edges that hope is worth.
const HOPED_SURVIVAL: f32 = 0.85;
const HOPED_EDGES: f32 = 10.0;
/// No fit may trust edges more than this, since real graphs always hold a surprise, or less than this.
const MOST_SURVIVAL: f32 = 0.993;
const LEAST_SURVIVAL: f32 = 0.01;
/// The share of a lost edge's cost that a pair pays. Some real nodes lose most of their edges, and keep their partner.
const LENIENCE: f32 = 0.15;
/// The share of an edge's predictability that comes off its worth.
const CLOSURE_DISCOUNT: f32 = 0.75;
/// A graph of a few nodes has room for few edges, but conserving one must still be worth this.
const LEAST_RARITY: f32 = 4.0;
/// No edge is taken to be likelier than this by degrees alone.
const MOST_CHANCE: f32 = 0.82;
/// However many nodes are matched, this share is taken to be still open to a match.
const ALWAYS_OPEN: f32 = 0.05;
/// The conserved edges that make a pair a witness of what other evidence is worth.
const FIRM_EDGES: u32 = 2;
/// The most anchors that a fit looks at.
const SAMPLE: usize = 4096;

impl<'a> Model<'a> {
    /// Rates for two graphs that are mostly alike, with no weight on evidence other than edges.
    pub fn initial(problem: &'a Problem<'a>) -> Self {
        let edges = problem.edges().map(|edges| edges.max(1) as f32);
        // Only edges among matched nodes count, and much of a larger graph will have no match.
        let [source, target] = [0, 1].map(|side| {
            let matched = problem.fewest_nodes() as f32 / problem.sizes()[side] as f32;
            (edges[side] * matched * matched).max(edges[0].min(edges[1]))
        });
        let conserved = HOPED_SURVIVAL * source.min(target);
        Self::with_survival(problem, [conserved / source, conserved / target], 0)
    }

    /// The same, but hoping that direction, weights, features and the prior are good.
    pub fn hopeful(problem: &'a Problem<'a>) -> Self {
        Self {
            arcs: if problem.has_arcs() { ArcWorth::hoped() } else { ArcWorth::default() },
            features: problem.features.as_ref().map(|table| table.hoped_worth()).unwrap_or_default(),
            prior: problem.prior.as_ref().map(|table| table.hoped_worth()).unwrap_or_default(),
            profiles: problem.profiles.as_ref().map(|table| table.hoped_worth()).unwrap_or_default(),
            ..Self::initial(problem)
        }
    }

    fn with_survival(problem: &'a Problem<'a>, survival: [f32; 2], matched: usize) -> Self {
        // A search keeps more edges than the truth does. Edges among seeds are not flattered in that way.
        let survival = [0, 1].map(|side| {
            survival[side].min(problem.seed_facts.survival[side]).clamp(LEAST_SURVIVAL, MOST_SURVIVAL)
        });
        let edges = problem.edges().map(|edges| edges.max(1) as f32);
        let conserved = (survival[0] * edges[0]).min(survival[1] * edges[1]);
        let union = edges[0] + edges[1] - conserved;
        let loss = survival.map(|share| -(1.0 - share).ln());
        let say = [1, 0].map(|other| (1.0 - survival[other]) / (2.0 - survival[0] - survival[1]));
        let rarity = (2.0 * conserved * union * union / (edges[0] * edges[1])).ln().max(LEAST_RARITY);
        let free = problem.sizes().map(|size| (size - matched) as f32 + ALWAYS_OPEN * size as f32);
        Self {
            problem,
            survival,
            edge: rarity + loss[0] + loss[1],
            loss: loss.map(|loss| loss * LENIENCE),
            full_loss: loss,
            say,
            discounts: say.map(|say| say * CLOSURE_DISCOUNT / UNITS),
            most_common: 0.5
                * (2.0 * (edges[0] * edges[1]).sqrt() * MOST_CHANCE).ln().max(LEAST_RARITY - 1.0),
            match_cost: (free[0] * free[1] / problem.sizes()[0].min(problem.sizes()[1]) as f32).ln().max(0.0),
            arcs: ArcWorth::default(),
            features: FeatureWorth::default(),
            profiles: FeatureWorth::default(),
            prior: PriorWorth::default(),
        }
    }

    /// The rates and worths that explain a matching best.
    pub fn fitted(problem: &'a Problem<'a>, pairing: &Pairing) -> Self {
        let initial = Self::initial(problem);
        let pairs: Vec<_> = pairing.pairs().collect();
        let sample: Vec<_> = pairs
            .par_iter()
            .step_by(1 + pairs.len() / SAMPLE)
            .map(|&(u, v)| ((u, v), initial.overlap(pairing, u, v)))
            .collect();
        let total = |count: &dyn Fn(&Overlap) -> u32| {
            sample.iter().map(|(_, overlap)| u64::from(count(overlap))).sum::<u64>() as f32
        };
        let conserved = total(&|overlap| overlap.conserved);
        let survival = [0, 1].map(|side| {
            (conserved + HOPED_EDGES * initial.survival[side])
                / (total(&|overlap| overlap.anchored[side]) + HOPED_EDGES)
        });
        // Evidence must not vouch for itself, so it is judged on the pairs that edges hold firmly.
        let is_firm = |&&((source, _), overlap): &&((NodeId, NodeId), Overlap)| {
            overlap.conserved >= FIRM_EDGES || problem.is_seed(source)
        };
        let firm: Vec<_> = sample.iter().filter(is_firm).map(|pair| pair.0).collect();
        Self {
            arcs: if problem.has_arcs() { ArcWorth::learned(problem, pairing) } else { ArcWorth::default() },
            features: problem.features.as_ref().map(|table| table.learned_worth(&firm)).unwrap_or_default(),
            prior: problem.prior.as_ref().map(|table| table.learned_worth(&firm)).unwrap_or_default(),
            profiles: problem.profiles.as_ref().map(|table| table.learned_worth(&firm)).unwrap_or_default(),
            ..Self::with_survival(problem, survival, pairs.len())
        }
    }
}
