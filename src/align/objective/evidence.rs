//! Whether a set of pairs is better than chance allows, by minimum description length (Rissanen, 1978).
//!
//! The likelihood is tempered to rank matchings, and flatters them all. This is its plain form: how much
//! the source's edges tell about the target's, less what it takes to write the pairs down. A search among
//! unrelated graphs cannot get far above zero, however many edges it conserves. Tables make pairs cheaper
//! to write down, but never cheaper than free, so they prove nothing that the edges do not bear out.

use std::ops::Add;

use rayon::prelude::*;

use super::{Likelihood, Overlap};
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::problem::triangles::UNITS;
use crate::graph::NodeId;

/// Sums over a set of pairs. Each edge is shared by its two ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub pairs: f64,
    pub conserved: f64,
    /// For each side, the edges among matched nodes.
    pub among: [f64; 2],
    /// Over conserved edges: the log of their chance by degrees and triangles, and what their attributes add.
    log_chance: f64,
    attributes: f64,
    /// The part of `log_chance` that is credited to triangles.
    closure: f64,
    /// The places that an edge could have.
    places: f64,
    /// What it takes to write the pairs down: with no tables, with them, and of that the seeds' part.
    price: f64,
    cost: f64,
    seed_cost: f64,
    /// What the tables say of the pairs beyond making them free.
    pub surplus: f64,
}

impl Likelihood<'_> {
    pub fn evidence(&self, matching: &Matching, overlaps: &[Overlap]) -> Evidence {
        // Fixed parts, so that threads cannot change the rounding.
        let of_part = |(part, overlaps): (usize, &[Overlap])| {
            let nodes = (4096 * part as NodeId..).zip(overlaps);
            let pairs = nodes.filter_map(|(source, &overlap)| {
                Some(self.pair_evidence(source, matching.target(source)?, overlap))
            });
            pairs.fold(Evidence::default(), Add::add)
        };
        let parts = overlaps.par_chunks(4096).enumerate().map(of_part).collect::<Vec<_>>();
        let mut all = parts.into_iter().fold(Evidence::default(), Add::add);
        // A search that leaves many nodes out also chooses which.
        let subset = |nodes: usize| {
            let ratio = nodes as f64 / all.pairs.max(1.0);
            (ratio.ln(), if ratio > 1.0 { (ratio - 1.0) * (ratio / (ratio - 1.0)).ln() } else { 0.0 })
        };
        let [fewer, more] = [
            self.problem.fewest_nodes(),
            self.problem.sizes().into_iter().sum::<usize>() - self.problem.fewest_nodes(),
        ]
        .map(subset);
        let choice = all.pairs * (fewer.0 + fewer.1 + more.1 - 0.5).max(0.0);
        all.cost += choice * ((all.cost - all.seed_cost) / all.price.max(1.0)).min(1.0);
        all.price += choice;
        all
    }

    pub fn pair_evidence(&self, source: NodeId, target: NodeId, overlap: Overlap) -> Evidence {
        let problem = self.problem;
        // Chance is judged within the two nodes' components, since any two small ones have much in common.
        let [[sources, source_ends], [targets, target_ends]] = [(0, source), (1, target)]
            .map(|(side, node)| problem.components[side].size(node).map(|size| size.max(1) as f32));
        let components = problem.components[0].count().max(problem.components[1].count()) as f32;
        let fewest = sources.min(targets);
        // Any order of interchangeable nodes would do, so their order need not be written down.
        let equals =
            problem.classes[0].class_of(source).len().min(problem.classes[1].class_of(target).len()) as f32;
        let price =
            (log_orders(sources.max(targets)) + components.ln() / fewest - log_orders(equals)).max(0.0);
        let tables = if problem.tables.describe_nodes() { self.node_log_ratio(source, target) } else { 0.0 };
        // No search harvests all the freedom that it has.
        let spent = |price: f32| f64::from(price - (price / 4.0).min(P.search_shortfall));
        let cost = spent((price - tables).max(0.0));

        let log_degree =
            (problem.log_degree[0][source as usize] + problem.log_degree[1][target as usize]) / 2.0;
        let log_chance = (2.0 * log_degree - (source_ends * target_ends).ln() / 2.0).min(P.most_chance.ln());
        // Predictability is measured against the whole graph, so it repeats what the components' size says.
        let by_component = (2.0 * problem.most_edges() as f32 / source_ends.max(target_ends)).ln().max(0.0);
        let closure = P.closure_credit
            * (overlap.predictability as f32 / UNITS / 4.0 - by_component * overlap.conserved as f32 / 2.0)
                .max(0.0);
        Evidence {
            pairs: 1.0,
            conserved: f64::from(overlap.conserved) / 2.0,
            among: overlap.anchored.map(|edges| f64::from(edges) / 2.0),
            log_chance: f64::from(overlap.conserved as f32 / 2.0 * log_chance + closure),
            attributes: f64::from(overlap.attributes) / 2.0,
            closure: f64::from(closure),
            places: f64::from(fewest - 1.0) / 2.0,
            price: spent(price),
            cost,
            seed_cost: if problem.is_seed(source) { cost } else { 0.0 },
            surplus: f64::from(tables - price).max(0.0),
        }
    }
}

/// The log of the orders of this many things, for each of them, by Stirling's formula.
fn log_orders(count: f32) -> f32 {
    count.ln() - 1.0 + (1.0 + count.ln() / 2.0) / count
}

impl Evidence {
    /// The log-odds against unrelated graphs, for each pair. Seeds are paid for like any pair, since they may be guesses.
    pub fn per_match(&self) -> f32 {
        ((self.information() - self.cost) / self.pairs.max(1.0)) as f32
    }

    /// The same if the seeds are known from elsewhere.
    pub fn given_seeds(&self) -> f32 {
        self.per_match() + (self.seed_cost / self.pairs.max(1.0)) as f32
    }

    /// The same with no help from tables.
    pub fn of_edges_alone(&self) -> f32 {
        ((self.information() - self.price) / self.pairs.max(1.0)) as f32
    }

    /// What edges and tables say of the pairs, with nothing taken off for choosing them.
    pub fn fit(&self) -> f64 {
        self.information() + self.price - self.cost + self.surplus
    }

    /// The same at its most cautious: from bare edges, with all that triangles predict put down to chance.
    pub fn at_least(&self) -> f32 {
        let doubtful = self.attributes.max(0.0) + self.closure * f64::from(1.0 / P.closure_credit - 1.0);
        self.of_edges_alone() - (doubtful / self.pairs.max(1.0)) as f32
    }

    /// [`Evidence::at_least`] for a matching that conserves this share of the same edges, with their attributes.
    pub fn of_edges_with(&self, share: f32) -> f32 {
        let [price, attributes] =
            [self.price, self.attributes.max(0.0)].map(|sum| (sum / self.pairs.max(1.0)) as f32);
        (self.at_least() + price + attributes) * share - price
    }

    /// The share of the edges' information that is in their directions, weights and types.
    pub fn of_attributes(&self) -> f32 {
        (self.attributes / self.information().max(1.0)) as f32
    }

    pub fn total(&self) -> f32 {
        self.given_seeds() * self.pairs as f32
    }

    /// One pair's share of [`Evidence::given_seeds`] of `all`, which its set belongs to, by its conserved and lost edges.
    pub fn share_of(&self, all: &Self) -> f32 {
        let survival = all.among.map(|among| (all.conserved + 0.5) / (among + 1.0));
        let lost = |of: &Self| {
            (0..2).map(|side| (of.among[side] - of.conserved) * (1.0 - survival[side]).ln()).sum::<f64>()
        };
        let rough = |of: &Self| lost(of) + of.attributes - of.log_chance;
        let per_edge = (all.information() - rough(all)) / all.conserved.max(0.5);
        (rough(self) + per_edge * self.conserved - self.cost + self.seed_cost) as f32
    }

    /// What the source's edges tell about the target's, in nats.
    pub fn information(&self) -> f64 {
        let Self { conserved, among, .. } = *self;
        // The typical chance of a conserved edge gives the number of places that edges are picked from.
        let chance = (self.log_chance / conserved.max(0.5)).exp();
        let places =
            ((among[0] * among[1]).sqrt() / chance).min(self.places).max(among[0] + among[1] - conserved);
        let beats_chance = conserved * places > among[0] * among[1];
        self.attributes + if beats_chance { mutual_information(conserved, among, places) } else { 0.0 }
    }
}

impl Add for Evidence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            pairs: self.pairs + other.pairs,
            conserved: self.conserved + other.conserved,
            among: [0, 1].map(|side| self.among[side] + other.among[side]),
            log_chance: self.log_chance + other.log_chance,
            attributes: self.attributes + other.attributes,
            closure: self.closure + other.closure,
            places: self.places + other.places,
            price: self.price + other.price,
            cost: self.cost + other.cost,
            seed_cost: self.seed_cost + other.seed_cost,
            surplus: self.surplus + other.surplus,
        }
    }
}

/// In nats, summed over all places, of which `taken` hold an edge on each side and `both` on both.
fn mutual_information(both: f64, taken: [f64; 2], places: f64) -> f64 {
    let sum = |counts: &[f64]| {
        counts.iter().filter(|&&count| count > 0.0).map(|count| count * (count / places).ln()).sum::<f64>()
    };
    let joint = [both, taken[0] - both, taken[1] - both, places - taken[0] - taken[1] + both];
    sum(&joint) - sum(&[taken[0], places - taken[0]]) - sum(&[taken[1], places - taken[1]])
}
