//! The one score that every stage shares: the log-odds of a matching against no matching at all.
//!
//! Both graphs are taken to be damaged copies of one graph whose edges fall by degree. A conserved
//! edge then earns its improbability, an edge that only one side has costs the improbability of its
//! loss, and a match costs the choice of one partner among many. The rates are fitted to the anchors.

mod arcs;
mod evidence;
mod features;
mod fit;
mod prior;
mod problem;
mod rough;
mod seeds;

pub use evidence::{Evidence, mutual_information};
pub use problem::{Problem, Uses};
pub use rough::rough_ln;

use rayon::prelude::*;

use super::colours::Partition;
use super::kinds::Kind;
use super::pairing::Pairing;
use super::run::Run;
use crate::graph::{NO_NODE, NodeId};
use arcs::ArcWorth;
use features::FeatureWorth;
use prior::PriorWorth;

/// With fewer witnesses than this, evidence is taken at the user's word.
const ENOUGH_WITNESSES: usize = 20;
/// The weight of features and the prior: a constant, and a factor on the root of the node's degree.
const HINT_WEIGHT: [f32; 2] = [0.5, 1.4];
/// The weight of what a node sends and receives, which its conserved edges partly repeat.
const PROFILE_WEIGHT: f32 = 0.8;
/// How fast [`Model::overstatement`] grows with noise and degree.
const CLUMPING: f32 = 0.8;
/// Even in clean graphs, the numbers of edges that partners have may differ with this variance.
const LEAST_VARIANCE: f32 = 0.2;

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
    /// The part of their worth that is due to direction and weight.
    pub arcs: f32,
}

pub fn conserved_edges(overlaps: &[Overlap]) -> usize {
    overlaps.iter().map(|overlap| overlap.conserved as usize).sum::<usize>() / 2
}

impl<'a> Model<'a> {
    /// The survival on the side that loses fewer edges.
    pub fn best_survival(&self) -> f32 {
        self.survival[0].max(self.survival[1])
    }

    /// The share of the smaller graph's edges that a matching with these overlaps conserves.
    pub fn cover(&self, overlaps: &[Overlap]) -> f32 {
        conserved_edges(overlaps) as f32 / self.problem.edges()[0].min(self.problem.edges()[1]).max(1) as f32
    }

    /// The log of how readily a pair has edges by chance. It comes off each edge that the pair conserves.
    #[inline]
    pub fn commonness(&self, source: NodeId, target: NodeId) -> f32 {
        let degrees = &self.problem.log_degree;
        let (a, b) = (degrees[0][source as usize], degrees[1][target as usize]);
        // Where one graph is nearly part of the other, the larger one's degree must not favour any way of fitting it in.
        let own = if self.say[0] > 0.5 { a } else { b };
        (a.max(b) + (self.say[0] - self.say[1]).abs() * (own - a.max(b))).min(self.most_common)
    }

    /// What an edge conserved towards this pair is worth, before the other end's commonness.
    #[inline]
    pub fn anchor_worth(&self, source: NodeId, target: NodeId) -> f32 {
        self.edge - self.commonness(source, target)
    }

    /// What the kinds of its two copies add to a conserved edge.
    #[inline]
    pub fn kinds_worth(&self, source: Kind, target: Kind) -> f32 {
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
            * (HINT_WEIGHT[0] + HINT_WEIGHT[1] * (self.problem.sides[0].degree(source) as f32).sqrt())
    }

    /// What it says of a pair that its nodes send and receive alike.
    #[inline]
    pub fn profile_score(&self, source: NodeId, target: NodeId) -> f32 {
        let profiles = self.problem.profiles.as_ref().filter(|_| self.arcs.matters);
        profiles.map_or(0.0, |table| PROFILE_WEIGHT * table.score(&self.profiles, source, target))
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
        self.profile_score(source, target) + self.weighted_hints(source, target) - self.match_cost - gap.abs()
    }

    /// How many times overstated the differences between a node's candidates are. Real noise takes
    /// edges in clumps, so the more edges and the more noise, the less each edge proves.
    #[inline]
    pub fn overstatement(&self, source: NodeId) -> f32 {
        let noise = 1.0 - self.best_survival();
        1.0 + CLUMPING * noise * (self.problem.sides[0].degree(source) as f32).sqrt()
    }

    /// The classes of interchangeable nodes, if they are coarser than the problem's because some evidence proved worthless.
    pub fn coarser_classes(&self, run: &Run) -> Option<[Partition; 2]> {
        let problem = self.problem;
        let uses =
            Uses { arcs: self.arcs.matters, features: self.features.matters(), prior: self.prior.matters() };
        let is_coarser = (problem.has_arcs() && !uses.arcs)
            || (problem.features.is_some() && !uses.features)
            || (problem.prior.is_some() && !uses.prior);
        is_coarser.then(|| problem.classes_using(uses, run))
    }

    /// How badly the numbers of edges that two nodes have yet to explain fit each other.
    #[inline]
    pub fn misfit(&self, source_edges: f32, target_edges: f32) -> f32 {
        let gap = self.survival[0] * source_edges - self.survival[1] * target_edges;
        let variance = (1.0 - self.survival[0]) * source_edges + (1.0 - self.survival[1]) * target_edges;
        // Heavy tails, since some real nodes lose most of their edges.
        rough_ln(1.0 + gap * gap / (4.0 * (variance.max(0.0) + LEAST_VARIANCE)))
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
                overlap.worth +=
                    self.anchor_worth(neighbour, image) - own + self.kinds_worth(kind, other_kind);
                overlap.arcs += self.arcs_worth(kind, other_kind);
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
