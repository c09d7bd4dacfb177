//! The dense pass: a probability for every pair of two regions, refined by diffusion.
//!
//! It needs no anchors, so it both starts an alignment on the hubs and repairs what went wrong.
//! Each round asks, for each neighbour of a source node, how much more than chance its
//! probability lies next to the target node, and sums the logs of the answers.

mod hearing;
mod prior;
mod region;
mod sinkhorn;
mod strips;

use rayon::prelude::*;

use super::vectors::LANES;
use crate::align::Error;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::Guess;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};
use hearing::{Hearing, TwoWay};
use prior::Prior;
use region::{Filter, Region};
use sinkhorn::Sinkhorn;
use strips::Strips;

/// The most matrices that a pass holds at once.
pub const MATRICES: usize = 6;
/// Pairs less likely than this are not reported.
const WORTH_REPORTING: f32 = 0.08;
/// The share of edges taken to survive, unless seeds show it to be lower.
const SURVIVAL: f32 = 0.8;
/// A node of degree 1 puts this factor on evidence from edges. It falls with this power of the degree.
const TEMPER: f32 = std::f32::consts::SQRT_2;
const REPETITION: f32 = 0.25;
/// A round moves the probabilities this share of the way to the new ones.
const STEP: f32 = 0.5;
/// The probability of a sure pair. Their share of the nodes shows how a pass is doing: faint, or mostly done.
const SURE: f32 = 0.7;
const FAINT: f32 = 0.02;
const MOSTLY_DONE: f32 = 0.25;
/// After this many rounds, a pass has slowed when its sure pairs grow by less than this: if quick, and if it persists.
const WARM_UP: usize = 5;
const SLOW_GROWTH: [f32; 2] = [1.01, 1.05];
/// What a round multiplies the weight of the news by when it is too faint, and where that stops helping.
const GAIN_STEP: f32 = 1.3;
const MOST_GAIN: f32 = 5.0;
/// A relation that holds, or lacks, under one edge in this many adds nothing.
const FEW_EDGES_ONE_IN: usize = 30;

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

pub struct Pass<'a> {
    pub model: &'a Model<'a>,
    /// The pairs around the regions, which count as evidence.
    pub settled: &'a Pairing,
    /// Pairs to keep away from, so as to find what else fits.
    pub shunned: Option<&'a Pairing>,
    /// Unsettled nodes of each side, ascending.
    pub nodes: [&'a [NodeId]; 2],
    pub style: Style,
    pub salt: u64,
}

impl Pass<'_> {
    pub fn guesses(&self, run: &Run) -> Result<Vec<Guess>, Error> {
        let sizes = self.nodes.map(<[_]>::len);
        if sizes.contains(&0) {
            return Ok(Vec::new());
        }
        let regions = [0, 1].map(|side| Region::new(self.model.problem.sides[side], self.nodes[side]));
        let temper = [0, 1].map(|side| self.temper(&regions[side], self.settled.of_side(side)));
        let prior = Prior { pass: self, regions: &regions, temper: &temper }.logits();
        let mut logits = prior.clone();
        let mut probabilities = Strips::zeros(sizes[0], sizes[1]);
        let mut sinkhorn = Sinkhorn::new(sizes);
        sinkhorn.update(&mut logits, &mut probabilities, 1.0);

        let seeds_survival = self.model.problem.seed_facts.survival;
        let survival = SURVIVAL.min(seeds_survival[0].max(seeds_survival[1]));
        let mut hearing = Hearing::new(sizes, self.relations(&regions), temper, survival);
        let (mut sure_before, mut gain) = (0.0, 1.0);
        for round in 0..self.style.rounds {
            run.check()?;
            // The quick pass always ends, so that even the shortest time limit gives some anchors.
            if self.style.persists && run.out_of_time() {
                break;
            }
            hearing.hear(&probabilities, &prior, gain, &mut logits);
            sinkhorn.update(&mut logits, &mut probabilities, STEP);
            let sure = probabilities.count_above(SURE) as f32 / sizes[0].min(sizes[1]) as f32;
            let has_slowed =
                round >= WARM_UP && sure < sure_before * SLOW_GROWTH[usize::from(self.style.persists)];
            // News is faint in a dense even graph, and within a large clique. It must then be amplified.
            if has_slowed && self.style.persists {
                gain *= GAIN_STEP;
            }
            if has_slowed && sure > MOSTLY_DONE && (gain > MOST_GAIN || !self.style.persists) {
                break;
            }
            if round + 2 >= WARM_UP && sure < FAINT {
                gain *= GAIN_STEP;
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
            TEMPER
                * (region.side.neighbours(node).iter().filter(is_heard).count().max(1) as f32)
                    .powf(-REPETITION)
        })
    }

    fn relations(&self, regions: &[Region; 2]) -> Vec<TwoWay> {
        let two_way = |filters: [Filter; 2]| {
            filters.map(|filter| regions.each_ref().map(|region| region.relation(filter)))
        };
        let mut filters = Vec::new();
        if self.style.persists && self.model.arcs_matter() {
            filters.extend([
                [Filter::Outgoing, Filter::Incoming],
                [Filter::Incoming, Filter::Outgoing],
                [Filter::Heavy; 2],
            ]);
        }
        if self.style.bridges {
            filters.push([Filter::Bridge; 2]);
        }
        let all = two_way([Filter::All; 2]);
        let (entries, few) = (all[0][0].entries(), all[0][0].entries() / FEW_EDGES_ONE_IN);
        let others = filters
            .into_iter()
            .map(two_way)
            .filter(|relation| (few + 1..entries - few).contains(&relation[0][0].entries()));
        [all].into_iter().chain(others).collect()
    }

    fn likely_pairs(&self, probabilities: &Strips) -> Vec<Guess> {
        let likely =
            |index: usize| {
                let entries = probabilities.strip(index).iter().zip(self.nodes[0]).filter(|(row, _)| {
                    row.iter().fold(false, |any, &probability| any | (probability > WORTH_REPORTING))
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
                guess.probability > WORTH_REPORTING && self.model.problem.allows(guess.source, guess.target)
            })
            .collect()
    }
}
