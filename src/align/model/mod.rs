//! The one score that every stage shares: the log-odds of a matching against no matching at all.
//!
//! Both graphs are taken to be damaged copies of one graph whose edges fall by degree. A conserved
//! edge then earns its improbability, an edge that only one side has costs the improbability of its
//! loss, and a match costs the choice of one partner among many. The rates are fitted to the anchors.

mod arcs;
mod evidence;
mod features;
mod prior;
mod problem;
mod seeds;

pub use problem::Problem;

use rayon::prelude::*;

use super::kinds::Kind;
use super::pairing::Pairing;
use crate::graph::{NO_NODE, NodeId};
use arcs::ArcWorth;
use features::FeatureWorth;
use prior::PriorWorth;

/// The share of edges taken to survive, before anchors say otherwise.
const HOPED_SURVIVAL: f32 = 0.85;
/// No fit may trust edges more than this: real graphs always hold a surprise.
const MOST_SURVIVAL: f32 = 0.985;
/// The conserved edges that make a pair a witness of what other evidence is worth.
const FIRM_EDGES: u32 = 2;
/// With fewer witnesses than this, evidence is taken at the user's word.
const ENOUGH_WITNESSES: usize = 20;
/// The most anchors that a fit looks at.
const SAMPLE: usize = 4096;

#[derive(Clone)]
pub struct Model<'a> {
    pub problem: &'a Problem<'a>,
    /// For each side, the share of its edges among matched nodes that the other side has too.
    pub survival: [f32; 2],
    /// What a conserved edge is worth between nodes of degree 1, with the refund of both `loss`es.
    pub edge: f32,
    /// For each side, what any edge among matched nodes costs.
    pub loss: [f32; 2],
    /// The same if all nodes lost edges at one rate. It is the better guide to which partner fits.
    pub full_loss: [f32; 2],
    /// Each side's share in judging an edge. The side whose edges survive better has more.
    pub say: [f32; 2],
    /// For each side, what a unit of an edge's predictability takes off its worth.
    discounts: [f32; 2],
    /// Caps [`Model::commonness`] where an edge between two such nodes would be certain.
    most_common: f32,
    pub match_cost: f32,
    arcs: ArcWorth,
    features: FeatureWorth,
    profiles: FeatureWorth,
    prior: PriorWorth,
}

/// A pair's edges to matched nodes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    pub conserved: u32,
    /// For each side, the node's matched neighbours.
    pub anchored: [u32; 2],
    /// The sum of the conserved edges' worth.
    pub worth: f32,
    /// The sum of their predictability, in both graphs.
    pub predictability: u32,
}

impl<'a> Model<'a> {
    /// Rates for two graphs that are mostly alike, with no weight on evidence other than edges.
    pub fn initial(problem: &'a Problem<'a>) -> Self {
        let [source, target] = problem.edges().map(|edges| edges.max(1) as f32);
        let conserved = HOPED_SURVIVAL * source.min(target);
        Self::with_survival(problem, [conserved / source, conserved / target], 0)
    }

    /// The same, but hoping that direction, weights, features and the prior are good.
    pub fn hopeful(problem: &'a Problem<'a>) -> Self {
        Self {
            arcs: if problem.has_kinds() { ArcWorth::hoped() } else { ArcWorth::default() },
            features: problem.features.as_ref().map(|table| table.hoped_worth()).unwrap_or_default(),
            prior: problem.prior.as_ref().map(|table| table.hoped_worth()).unwrap_or_default(),
            ..Self::initial(problem)
        }
    }

    fn with_survival(problem: &'a Problem<'a>, survival: [f32; 2], matched: usize) -> Self {
        // A search keeps more edges than the truth does. Edges among seeds are not flattered in that way.
        let survival =
            [0, 1].map(|side| survival[side].min(problem.seed_facts.survival[side]).clamp(0.01, 0.993_f32));
        let edges = problem.edges().map(|edges| edges.max(1) as f32);
        let conserved = (survival[0] * edges[0]).min(survival[1] * edges[1]);
        let union = edges[0] + edges[1] - conserved;
        let loss = survival.map(|share| -(1.0 - share).ln());
        let say = [1, 0].map(|other| (1.0 - survival[other]) / (2.0 - survival[0] - survival[1]));
        // A graph of a few nodes has room for few edges, but conserving one must still pay.
        let rarity = (2.0 * conserved * union * union / (edges[0] * edges[1])).ln().max(4.0);
        let free = problem.sizes().map(|size| (size - matched) as f32 + 0.05 * size as f32);
        Self {
            problem,
            survival,
            edge: rarity + loss[0] + loss[1] + 0.0_f32,
            loss: loss.map(|loss| loss * 0.15_f32),
            full_loss: loss,
            say,
            discounts: say.map(|say| say * 0.75_f32 / super::closure::UNITS),
            most_common: 0.5 * (2.0 * (edges[0] * edges[1]).sqrt()).ln().max(3.0) - 0.1_f32,
            match_cost: (free[0] * free[1] / problem.sizes()[0].min(problem.sizes()[1]) as f32)
                .ln()
                .max(0.0)
                .min(100.0_f32)
                + 0.0_f32,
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
            (conserved + 10.0 * initial.survival[side]) / (total(&|overlap| overlap.anchored[side]) + 10.0)
        });
        // Evidence must not vouch for itself, so it is judged on the pairs that edges hold firmly.
        let is_firm = |&&((source, _), overlap): &&((NodeId, NodeId), Overlap)| {
            overlap.conserved >= FIRM_EDGES || problem.is_seed(source)
        };
        let firm: Vec<_> = sample.iter().filter(is_firm).map(|pair| pair.0).collect();
        Self {
            arcs: if problem.has_kinds() { ArcWorth::learned(problem, pairing) } else { ArcWorth::default() },
            features: problem.features.as_ref().map(|table| table.learned_worth(&firm)).unwrap_or_default(),
            prior: problem.prior.as_ref().map(|table| table.learned_worth(&firm)).unwrap_or_default(),
            profiles: problem.profiles.as_ref().map(|table| table.learned_worth(&firm)).unwrap_or_default(),
            ..Self::with_survival(problem, survival, pairs.len())
        }
    }

    /// The log of how readily a pair has edges by chance. It comes off each edge that the pair conserves.
    #[inline]
    pub fn commonness(&self, source: NodeId, target: NodeId) -> f32 {
        let degrees = &self.problem.log_degree;
        let (a, b) = (degrees[0][source as usize], degrees[1][target as usize]);
        let own = if self.say[0] > 0.5 { a } else { b };
        (a.max(b) + 1.0_f32 * (self.say[0] - self.say[1]).abs() * (own - a.max(b))).min(self.most_common)
    }

    /// What an edge conserved towards this pair is worth, before the other end's commonness.
    #[inline]
    pub fn anchor_worth(&self, source: NodeId, target: NodeId) -> f32 {
        self.edge - self.commonness(source, target)
    }

    /// What the kinds of its two copies add to a conserved edge.
    #[inline]
    pub fn arc_worth(&self, source: Kind, target: Kind) -> f32 {
        self.arcs_worth(source, target) - self.discount(0, source) - self.discount(1, target)
    }

    /// The part of that from direction and weight.
    #[inline]
    pub fn arcs_worth(&self, source: Kind, target: Kind) -> f32 {
        if self.arcs.matters { self.arcs.score(source, target) } else { 0.0 }
    }

    /// One copy's share of what an edge loses by being predictable.
    #[inline]
    pub fn discount(&self, side: usize, kind: Kind) -> f32 {
        self.discounts[side] * f32::from(kind.predictability)
    }

    pub fn arcs_matter(&self) -> bool {
        self.arcs.matters
    }

    /// What features and the prior say of a pair.
    #[inline]
    pub fn hints(&self, source: NodeId, target: NodeId) -> f32 {
        let features =
            self.problem.features.as_ref().map_or(0.0, |table| table.score(&self.features, source, target));
        features + self.problem.prior.as_ref().map_or(0.0, |table| table.score(&self.prior, source, target))
    }

    /// The same on the scale of the score, in which the edges of a node repeat each other's news.
    #[inline]
    pub fn weighted_hints(&self, source: NodeId, target: NodeId) -> f32 {
        if self.problem.features.is_none() && self.problem.prior.is_none() {
            return 0.0;
        }
        self.hints(source, target)
            * (0.5_f32 + 1.4_f32 * (self.problem.sides[0].degree(source) as f32).sqrt())
    }

    /// The targets that the prior suggests for a source node.
    pub fn suggestions(&self, source: NodeId) -> impl Iterator<Item = NodeId> {
        self.problem.prior.iter().flat_map(move |table| table.favoured(&self.prior, source))
    }

    /// The part of a pair's score that owes nothing to other pairs.
    #[inline]
    pub fn own_score(&self, source: NodeId, target: NodeId) -> f32 {
        let degrees = &self.problem.log_degree;
        let gap = degrees[0][source as usize]
            - degrees[1][target as usize]
            - (self.survival[1] / self.survival[0]).ln();
        let profiles = self
            .problem
            .profiles
            .as_ref()
            .filter(|_| self.arcs.matters)
            .map_or(0.0, |table| table.score(&self.profiles, source, target));
        1.0_f32 * profiles + self.weighted_hints(source, target) - self.match_cost - 1.0_f32 * gap.abs()
    }

    /// How badly the numbers of edges that two nodes have yet to explain fit each other.
    #[inline]
    pub fn misfit(&self, source_edges: f32, target_edges: f32) -> f32 {
        let gap = self.survival[0] * source_edges - self.survival[1] * target_edges;
        let variance = (1.0 - self.survival[0]) * source_edges + (1.0 - self.survival[1]) * target_edges;
        // Heavy tails, since some real nodes lose most of their edges.
        1.0_f32 * rough_ln(1.0 + gap * gap / (4.0 * (variance.max(0.0) + 0.2_f32)))
    }

    pub fn overlap(&self, pairing: &Pairing, source: NodeId, target: NodeId) -> Overlap {
        let sides = self.problem.sides;
        let mut overlap = Overlap::default();
        let (own, row) = (self.commonness(source, target), sides[1].neighbours(target));
        let first_entry = sides[1].adjacency.entries(target).start;
        for (neighbour, kind) in sides[0].edges(source) {
            let Some(image) = pairing.target(neighbour) else { continue };
            overlap.anchored[0] += 1;
            if let Ok(at) = row.binary_search(&image) {
                overlap.conserved += 1;
                let other_kind = sides[1].kind(first_entry + at);
                overlap.worth += self.anchor_worth(neighbour, image) - own + self.arc_worth(kind, other_kind);
                overlap.predictability +=
                    u32::from(kind.predictability) + u32::from(other_kind.predictability);
            }
        }
        overlap.anchored[1] =
            row.iter().filter(|&&node| pairing.of_side(1)[node as usize] != NO_NODE).count() as u32;
        overlap
    }

    /// Every source node's overlap with its partner.
    pub fn overlaps(&self, pairing: &Pairing) -> Vec<Overlap> {
        let overlap = |source| {
            pairing.target(source).map(|target| self.overlap(pairing, source, target)).unwrap_or_default()
        };
        self.problem.sides[0].adjacency.nodes().into_par_iter().map(overlap).collect()
    }

    /// What a pair's edges add to the score.
    #[inline]
    pub fn edge_score(&self, overlap: Overlap) -> f32 {
        overlap.worth - self.loss[0] * overlap.anchored[0] as f32 - self.loss[1] * overlap.anchored[1] as f32
    }

    /// What a pair adds to the score of the other pairs.
    pub fn score(&self, pairing: &Pairing, source: NodeId, target: NodeId) -> f32 {
        self.own_score(source, target) + self.edge_score(self.overlap(pairing, source, target))
    }
}

/// A logarithm good to 0.03, from the bits of the number.
#[inline]
pub fn rough_ln(value: f32) -> f32 {
    (value.to_bits() as f32 / (1 << 23) as f32 - 126.957) * std::f32::consts::LN_2
}
