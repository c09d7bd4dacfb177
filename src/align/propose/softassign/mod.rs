//! Softassign, or graduated assignment (Gold and Rangarajan, 1996): a probability for every pair of two regions.
//!
//! It needs no anchors, so it both starts an alignment on the hubs and repairs what went wrong.
//! Each round asks, for each neighbour of a source node, how much more than chance its
//! probability lies next to the target node, and sums the logs of the answers.

mod messages;
pub(super) mod region;
pub(super) mod sinkhorn;
pub(super) mod strips;
pub(super) mod unary;

use rayon::prelude::*;

use crate::align::Error;
use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Guess;
use crate::align::problem::edge_codes::LEVELS;
use crate::align::problem::{Matching, Problem};
use crate::align::vectors::LANES;
use crate::graph::{NO_NODE, NodeId};
use messages::{MessagePassing, TwoWay};
use region::{Filter, Region};
use sinkhorn::Sinkhorn;
use strips::Strips;
use unary::Unary;

/// The most matrices that a pass holds at once.
pub const MATRICES: usize = 6;

/// How a pass goes about it. Attempts differ in this, so that they fail on different graphs.
#[derive(Clone, Copy)]
pub struct Style {
    rounds: usize,
    /// The size of the seeded noise that splits ties and makes passes differ.
    noise: f32,
    /// How much closer than usual the degrees of partners are taken to be.
    strictness: f32,
    /// Hear direction and weight as relations of their own, and press on once the easy pairs are found.
    persists: bool,
    /// Hear the edges that lie in no triangle as a relation of their own.
    bridges: bool,
    /// Take one graph for a part of the other: scale degrees by the hubs, and ignore surroundings.
    as_part: bool,
}

impl Style {
    pub const QUICK: Self =
        Self { rounds: 12, noise: 0.1, strictness: 1.0, persists: false, bridges: false, as_part: false };
    pub const REPAIR: Self = Self { rounds: 16, noise: 0.5, persists: true, ..Self::QUICK };
    pub const THOROUGH: Self = Self { rounds: 24, noise: 1.0, ..Self::REPAIR };
    pub const PART: Self = Self { as_part: true, ..Self::THOROUGH };
    pub const STRICT: Self = Self { rounds: 24, strictness: 4.0, bridges: true, ..Self::REPAIR };
}

pub struct Softassign<'a> {
    pub model: &'a Likelihood<'a>,
    /// The pairs around the regions, which count as evidence.
    pub settled: &'a Matching,
    /// Pairs to keep away from, so as to find what else fits.
    pub shunned: &'a [&'a Matching],
    /// Unsettled nodes of each side, ascending.
    pub nodes: &'a [Vec<NodeId>; 2],
    pub style: Style,
    pub salt: u64,
}

/// The free nodes of highest degree: an equal share of each side, and about `size` squared pairs.
/// Dense graphs get fewer, so that a round stays within its work.
pub fn core(problem: &Problem, given: &Matching, size: usize) -> [Vec<NodeId>; 2] {
    let free = [0, 1].map(|side| given.free(side).count() as f32);
    let mut share = (size as f32 / (free[0] * free[1]).sqrt()).min(1.0);
    loop {
        let nodes: [Vec<NodeId>; 2] =
            [0, 1].map(|side| given.free(side).take((share * free[side]).ceil() as usize).collect());
        let entries = |side: usize| {
            let (graph, last) = (problem.sides[side], nodes[side].last().copied().unwrap_or(0));
            let within = |&node: &NodeId| {
                graph
                    .neighbours(node)
                    .iter()
                    .take_while(|&&other| other <= last)
                    .filter(|&&other| !given.is_matched(side, other))
                    .count()
            };
            nodes[side].iter().map(within).sum::<usize>()
        };
        let sizes = nodes.each_ref().map(Vec::len);
        if (entries(0) * sizes[1] + entries(1) * sizes[0]) / LANES + 6 * sizes[0] * sizes[1]
            <= P.softassign_round
        {
            return nodes;
        }
        share *= 0.9;
    }
}

impl Softassign<'_> {
    pub fn guesses(&self, budget: &Budget) -> Result<Vec<Guess>, Error> {
        let sizes = self.nodes.each_ref().map(Vec::len);
        if sizes.contains(&0) {
            return Ok(Vec::new());
        }
        let regions = [0, 1].map(|side| Region::new(self.model.problem.sides[side], &self.nodes[side]));
        let temper = [0, 1].map(|side| self.temper(&regions[side], self.settled.of_side(side)));
        let unary = Unary { pass: self, regions: &regions, temper: &temper }.logits();
        let mut logits = unary.clone();
        let mut probabilities = Strips::zeros(sizes[0], sizes[1]);
        let mut sinkhorn = Sinkhorn::new(sizes);
        sinkhorn.update(&mut logits, &mut probabilities, 1.0);

        let seeds_survival = self.model.problem.seed_facts.survival;
        let survival = P.softassign_survival.min(seeds_survival[0].max(seeds_survival[1]));
        let mut messages = MessagePassing::new(sizes, self.relations(&regions), temper, survival);
        let (mut sure_before, mut gain) = (0.0, 1.0);
        for round in 0..self.style.rounds {
            budget.check()?;
            // The quick pass always ends, so that even the shortest time limit gives some anchors.
            if self.style.persists && budget.out_of_time() {
                break;
            }
            messages.update_logits(&probabilities, &unary, gain, &mut logits);
            sinkhorn.update(&mut logits, &mut probabilities, 0.5);
            budget.charge(messages.work() + 3 * sizes[0] * sizes[1]);
            let sure = probabilities.count_above(P.held_loosely) as f32 / sizes[0].min(sizes[1]) as f32;
            let has_slowed = round >= P.warm_up_rounds
                && sure < sure_before * if self.style.persists { 1.05 } else { 1.01 };
            // News is faint in a dense even graph, and within a large clique. It must then be amplified.
            if has_slowed && self.style.persists {
                gain *= P.gain_step;
            }
            if has_slowed && sure > P.stuck_share && (gain > P.most_gain || !self.style.persists) {
                break;
            }
            if round + 2 >= P.warm_up_rounds && sure < P.faint_share {
                gain *= P.gain_step;
            }
            sure_before = sure;
        }
        Ok(self.likely_pairs(&probabilities))
    }

    /// The factor that each node puts on evidence from edges. Its edges repeat each other's news, the more so the more it has.
    fn temper(&self, region: &Region, partners: &[NodeId]) -> Vec<f32> {
        let is_heard = |other: &&NodeId| {
            region.place[**other as usize] != NO_NODE || partners[**other as usize] != NO_NODE
        };
        region.values(|node| {
            std::f32::consts::SQRT_2
                * (region.side.neighbours(node).iter().filter(is_heard).count().max(1) as f32).powf(-0.25)
        })
    }

    fn relations(&self, regions: &[Region; 2]) -> Vec<TwoWay> {
        let two_way = |filters: [Filter; 2]| {
            filters.map(|filter| regions.each_ref().map(|region| region.relation(filter)))
        };
        let mut filters = Vec::new();
        if self.style.persists && self.model.arcs_matter() {
            filters.extend([[Filter::Outgoing, Filter::Incoming], [Filter::Incoming, Filter::Outgoing]]);
            // The extremes are few, and so tell more than a half would.
            filters.extend([[Filter::Levels(1, 1); 2], [Filter::Levels(LEVELS - 1, LEVELS); 2]]);
        }
        if self.style.bridges {
            filters.push([Filter::Bridge; 2]);
        }
        let all = two_way([Filter::All; 2]);
        let (entries, few) = (all[0][0].entries(), all[0][0].entries() / 30);
        let others = filters
            .into_iter()
            .map(two_way)
            .filter(|relation| (few + 1..entries - few).contains(&relation[0][0].entries()));
        [all].into_iter().chain(others).collect()
    }

    fn likely_pairs(&self, probabilities: &Strips) -> Vec<Guess> {
        let likely =
            |index: usize| {
                let entries = probabilities.strip(index).iter().zip(&self.nodes[0]).filter(|(row, _)| {
                    row.iter().fold(false, |any, &probability| any | (probability > P.least_guess))
                });
                entries.flat_map(move |(row, &source)| {
                    row.iter()
                        .zip(&self.nodes[1][index * LANES..])
                        .map(move |(&probability, &target)| Guess { source, target, probability })
                })
            };
        let guesses = (0..self.nodes[1].len().div_ceil(LANES)).into_par_iter().flat_map_iter(likely);
        guesses
            .filter(|guess| {
                guess.probability > P.least_guess && self.model.problem.allows(guess.source, guess.target)
            })
            .collect()
    }
}
