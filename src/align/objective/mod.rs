//! The likelihood: the log-odds of a matching against no matching at all, if both graphs are damaged
//! copies of one graph whose edges fall by degree (correlated Chung-Lu graphs, after Pedarsani and
//! Grossglauser, 2011).
//!
//! It has three terms: [`Likelihood::unary`] for a pair, [`Likelihood::pairwise`] for a conserved edge,
//! and [`Likelihood::loss`] for any edge among matched nodes. Its rates are fitted to the anchors.
//! Stages may rank their proposals in other ways, but only this accepts them.

mod arcs;
mod curve;
mod evidence;
mod features;
mod fit;
pub mod overlap;
mod prior;
mod role_profiles;
mod types;
#[cfg(test)]
pub mod verifier;

pub use evidence::Evidence;

use std::sync::Arc;

use rayon::prelude::*;

use super::EvidenceWorth;
use super::params::P;
use super::problem::edge_codes::EdgeCode;
use super::problem::{Distinctions, Matching, Problem};
use super::vectors::fast_ln;
use crate::graph::{NO_NODE, NodeId};
use arcs::ArcModel;
use features::{FeatureModel, NumberModel};
use prior::PriorModel;
use types::TypeModel;

#[derive(Clone)]
pub struct Likelihood<'a> {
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
    pub side_weight: [f32; 2],
    /// For each side, what a unit of an edge's predictability takes off its worth.
    discounts: [f32; 2],
    /// Caps [`Likelihood::log_degree_null`] where an edge between two such nodes would be certain.
    most_common: f32,
    /// The gap in log degree that partners are expected to have.
    degree_gap: f32,
    pub match_cost: f32,
    // What the anchors bear out of each further kind of evidence.
    arcs: Option<ArcModel>,
    pub types: Option<Arc<TypeModel>>,
    features: FeatureModel,
    profiles: Option<NumberModel>,
    prior: Option<PriorModel>,
}

/// A pair's edges to matched nodes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    pub conserved: u32,
    /// For each side, the node's matched neighbours.
    pub anchored: [u32; 2],
    /// The sum of the conserved edges' terms.
    pub pairwise: f32,
    /// The sum of their predictability, in both graphs.
    pub predictability: u32,
    /// The part of their terms that is due to direction, weight and types.
    pub attributes: f32,
}

impl Likelihood<'_> {
    /// What a pair adds to the score of the other pairs.
    pub fn gain(&self, matching: &Matching, source: NodeId, target: NodeId) -> f32 {
        self.unary(source, target) + self.overlap(matching, source, target).score(self.loss)
    }

    /// The term that owes nothing to other pairs.
    #[inline]
    pub fn unary(&self, source: NodeId, target: NodeId) -> f32 {
        let degrees = &self.problem.log_degree;
        let gap = degrees[0][source as usize] - degrees[1][target as usize] - self.degree_gap;
        let mut score = self.profile_log_ratio(source, target) + self.roles_log_ratio(source, target)
            - self.match_cost
            - gap.abs();
        if self.problem.tables.describe_nodes() {
            // A node's edges repeat each other's news, so other evidence is scaled up to meet them.
            let weight = P.table_weight
                + P.table_weight_per_edge * (self.problem.sides[0].degree(source).max(1) as f32).sqrt();
            score += weight * self.node_log_ratio(source, target);
        }
        score
    }

    /// The term of an edge that two pairs conserve, as the first sees it on each side.
    #[inline]
    pub fn pairwise(&self, near: (NodeId, NodeId), far: (NodeId, NodeId), codes: [EdgeCode; 2]) -> f32 {
        self.anchor_log_ratio(far.0, far.1) - self.log_degree_null(near.0, near.1)
            + self.codes_log_ratio(codes)
    }

    /// The log of how readily a pair has edges by chance.
    #[inline]
    pub fn log_degree_null(&self, source: NodeId, target: NodeId) -> f32 {
        let degrees = &self.problem.log_degree;
        let (a, b) = (degrees[0][source as usize], degrees[1][target as usize]);
        // Where one graph is nearly part of the other, the larger one's degree must not favour any way of fitting it in.
        let own = if self.side_weight[0] > 0.5 { a } else { b };
        (a.max(b) + (self.side_weight[0] - self.side_weight[1]).abs() * (own - a.max(b)))
            .min(self.most_common)
    }

    /// The part of an edge's term that its far end decides.
    #[inline]
    pub fn anchor_log_ratio(&self, source: NodeId, target: NodeId) -> f32 {
        self.edge - self.log_degree_null(source, target)
    }

    /// The part that the codes of its two copies decide.
    #[inline]
    pub fn codes_log_ratio(&self, codes: [EdgeCode; 2]) -> f32 {
        self.attributes_log_ratio(codes) - self.discount(0, codes[0]) - self.discount(1, codes[1])
    }

    /// The part of that from direction, weight and types.
    #[inline]
    pub fn attributes_log_ratio(&self, codes: [EdgeCode; 2]) -> f32 {
        let types = self.types.as_ref().zip(self.problem.tables.types.as_ref());
        self.arcs.as_ref().map_or(0.0, |arcs| arcs.log_ratio(codes))
            + types.map_or(0.0, |(model, tables)| model.edge_log_ratio(tables, codes))
    }

    /// One copy's share of what an edge loses by being predictable.
    #[inline]
    pub fn discount(&self, side: usize, code: EdgeCode) -> f32 {
        self.discounts[side]
            * f32::from(code.predictability)
            * if self.types.is_some() { P.typed_closure } else { 1.0 }
    }

    pub fn arcs_matter(&self) -> bool {
        self.arcs.is_some()
    }

    pub fn edge_attributes_matter(&self) -> bool {
        self.arcs.is_some() || self.types.is_some()
    }

    /// What labels, features and the prior say of a pair.
    #[inline]
    pub fn node_log_ratio(&self, source: NodeId, target: NodeId) -> f32 {
        let (tables, (source, target)) = (self.problem.tables, self.problem.original(source, target));
        let prior = self.prior.as_ref().zip(tables.prior.as_ref());
        self.features.log_ratio(tables, source, target)
            + prior.map_or(0.0, |(model, table)| model.log_ratio(table, source, target))
            + tables.labels.as_ref().map_or(0.0, |labels| labels.log_ratio(source, target))
    }

    /// What it says of a pair that its nodes send and receive alike. Conserved edges partly repeat this.
    #[inline]
    pub fn profile_log_ratio(&self, source: NodeId, target: NodeId) -> f32 {
        let profiles = self.profiles.as_ref().zip(self.problem.profiles.as_ref());
        let arcs = profiles.map_or(0.0, |(model, table)| model.log_ratio(table, source, target));
        P.profile_weight * arcs
    }

    /// The same of their edges' types.
    #[inline]
    pub fn roles_log_ratio(&self, source: NodeId, target: NodeId) -> f32 {
        let types = self.types.as_ref().zip(self.problem.tables.types.as_ref());
        types.map_or(0.0, |(types, tables)| {
            P.role_set_weight * types.profiles.log_ratio(tables, self.problem.original(source, target))
        })
    }

    /// The targets that the prior or features favour for a source node, and those of its label if they are few.
    pub fn suggestions(&self, source: NodeId) -> impl Iterator<Item = NodeId> {
        let (tables, [sources, targets]) = (self.problem.tables, self.problem.sides);
        let nearest = self.problem.nearest.get().filter(|_| self.features.matter());
        let nearest = nearest.map_or(&[][..], |nearest| nearest.get(source)).iter().copied();
        let source = sources.original[source as usize];
        let prior = self
            .prior
            .iter()
            .zip(&tables.prior)
            .flat_map(move |(model, table)| model.favoured(table, source));
        let labelled = tables.labels.iter().map(move |labels| labels.targets(source));
        let labelled = labelled.filter(|nodes| nodes.len() <= P.nearest_targets).flatten().copied();
        prior
            .chain(labelled)
            .map(|target| targets.rank[target as usize])
            .filter(|&target| target != NO_NODE)
            .chain(nearest)
    }

    /// How many times overstated the differences between a node's candidates are. Real noise takes
    /// edges in clumps, so the more edges and the more noise, the less each edge proves.
    #[inline]
    pub fn temperature(&self, source: NodeId) -> f32 {
        let clumps = 1.0
            + P.clumping
                * (1.0 - self.best_survival())
                * (self.problem.sides[0].degree(source) as f32).sqrt();
        if self.types.is_some() { P.typed_temperature * clumps } else { clumps }
    }

    /// The survival on the side that loses fewer edges.
    pub fn best_survival(&self) -> f32 {
        self.survival[0].max(self.survival[1])
    }

    /// How badly the numbers of edges that two nodes have yet to explain fit each other.
    #[inline]
    pub fn degree_penalty(&self, source_edges: f32, target_edges: f32) -> f32 {
        let gap = self.survival[0] * source_edges - self.survival[1] * target_edges;
        let variance = (1.0 - self.survival[0]) * source_edges + (1.0 - self.survival[1]) * target_edges;
        // Heavy tails, since some real nodes lose most of their edges.
        fast_ln(1.0 + gap * gap / (4.0 * (variance.max(0.0) + P.least_degree_variance)))
    }

    pub fn overlap(&self, matching: &Matching, source: NodeId, target: NodeId) -> Overlap {
        let anchor = |node: NodeId| self.anchor(matching, node);
        self.overlap_from(source, target, anchor, |node| matching.is_matched(1, node))
    }

    /// Every source node's overlap with its partner.
    pub fn overlaps(&self, matching: &Matching) -> Vec<Overlap> {
        // One read for each edge's far end, and target nodes as bits, which stay in cache.
        let sources = self.problem.sides[0].adjacency.nodes().into_par_iter();
        let anchors: Vec<_> = sources.clone().map(|node| self.anchor(matching, node)).collect();
        let word = |partners: &[NodeId]| {
            partners.iter().rev().fold(0, |word, &partner| word << 1 | u64::from(partner != NO_NODE))
        };
        let taken: Vec<u64> = matching.of_side(1).chunks(64).map(word).collect();
        let is_taken = |node: NodeId| taken[node as usize / 64] >> (node % 64) & 1 == 1;
        let overlap = |source| {
            Some(self.overlap_from(source, matching.target(source)?, |node| anchors[node as usize], is_taken))
        };
        sources.with_max_len(1024).map(|source| overlap(source).unwrap_or_default()).collect()
    }

    /// A source node's partner or [`NO_NODE`], and its [`Likelihood::anchor_log_ratio`].
    #[inline]
    fn anchor(&self, matching: &Matching, source: NodeId) -> (NodeId, f32) {
        matching
            .target(source)
            .map_or((NO_NODE, 0.0), |target| (target, self.anchor_log_ratio(source, target)))
    }

    #[inline]
    fn overlap_from(
        &self,
        source: NodeId,
        target: NodeId,
        anchor: impl Fn(NodeId) -> (NodeId, f32),
        is_taken: impl Fn(NodeId) -> bool,
    ) -> Overlap {
        let [sources, targets] = self.problem.sides;
        let (row, first, own) = (
            targets.neighbours(target),
            targets.adjacency.entries(target).start,
            self.log_degree_null(source, target),
        );
        let mut overlap = Overlap {
            anchored: [0, row.iter().filter(|&&other| is_taken(other)).count() as u32],
            ..Overlap::default()
        };
        let has_codes = !(sources.codes.is_empty() && targets.codes.is_empty());
        for (neighbours, start) in
            sources.neighbours(source).chunks(16).zip(sources.adjacency.entries(source).step_by(16))
        {
            // All reads first, so that their cache misses overlap.
            let mut anchors = [(NO_NODE, 0.0); 16];
            anchors.iter_mut().zip(neighbours).for_each(|(slot, &neighbour)| *slot = anchor(neighbour));
            for (entry, &(image, log_ratio)) in
                (start..).zip(&anchors[..neighbours.len()]).filter(|edge| edge.1.0 != NO_NODE)
            {
                overlap.anchored[0] += 1;
                let Ok(at) = row.binary_search(&image) else { continue };
                overlap.conserved += 1;
                overlap.pairwise += log_ratio - own;
                if has_codes {
                    let codes = [sources.codes.get(entry), targets.codes.get(first + at)];
                    let attributes = self.attributes_log_ratio(codes);
                    overlap.pairwise += attributes - self.discount(0, codes[0]) - self.discount(1, codes[1]);
                    overlap.attributes += attributes;
                    overlap.predictability +=
                        u32::from(codes[0].predictability) + u32::from(codes[1].predictability);
                }
            }
        }
        overlap
    }

    /// The evidence that was borne out, and so tells nodes apart.
    pub fn distinctions(&self) -> Distinctions {
        let columns = (0..).zip(self.features.bits(self.problem.tables)).filter(|column| column.1 > 0.0);
        Distinctions {
            labels: self.problem.tables.labels.is_some(),
            arcs: self.arcs.is_some(),
            types: self.types.is_some(),
            type_names: self.types.is_some(),
            prior: self.prior.is_some(),
            columns: columns.map(|column| column.0).collect(),
        }
    }

    /// What each table, column and kind of edge data tells of the pairs of `matching`.
    pub fn worths(&self, matching: &Matching, overlaps: &[Overlap]) -> Vec<EvidenceWorth> {
        let (problem, tables) = (self.problem, self.problem.tables);
        let pairs = || matching.pairs().map(|(source, target)| problem.original(source, target));
        let count = matching.len().max(1) as f32;
        let edges = overlaps.iter().map(|overlap| overlap.conserved as f32).sum::<f32>() / count;
        let labels = tables
            .labels
            .as_ref()
            .map(|labels| pairs().map(|(u, v)| labels.log_ratio(u, v)).sum::<f32>() / count);
        let prior = tables.prior.as_ref().map(|table| {
            self.prior
                .as_ref()
                .map_or(0.0, |model| pairs().map(|(u, v)| model.log_ratio(table, u, v)).sum::<f32>() / count)
        });
        let arcs = problem.sides[0]
            .has_arcs
            .then(|| self.arcs.as_ref().map_or(0.0, |arcs| edges * arcs.information));
        let types =
            tables.types.as_ref().map(|_| self.types.as_ref().map_or(0.0, |types| edges * types.information));
        let kinds =
            [("labels", labels), ("prior", prior), ("directions_and_weights", arcs), ("edge_types", types)];
        let kinds = kinds
            .into_iter()
            .filter_map(|(name, nats)| Some((name.to_owned(), nats? * std::f32::consts::LOG2_E)));
        let columns =
            tables.columns.iter().map(|name| format!("feature:{name}")).zip(self.features.bits(tables));
        let worth = |(name, bits): (String, f32)| EvidenceWorth {
            name,
            bits_per_match: (f64::from(bits.max(0.0)) * 100.0).round() / 100.0,
        };
        kinds.chain(columns).map(worth).collect()
    }
}

impl Overlap {
    /// What the edges add to the score, if any edge among matched nodes costs `loss`.
    #[inline]
    pub fn score(self, loss: [f32; 2]) -> f32 {
        self.pairwise - loss[0] * self.anchored[0] as f32 - loss[1] * self.anchored[1] as f32
    }
}
