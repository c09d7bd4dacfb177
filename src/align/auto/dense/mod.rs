//! The dense pass: a probability for every pair of two regions, refined by diffusion.
//!
//! It needs no anchors, so it both starts an alignment on the hubs and repairs what went wrong.
//! Each round asks, for each neighbour of a source node, how much more than chance its
//! probability lies next to the target node, and sums the logs of the answers.

mod prior;
mod region;
mod sinkhorn;
mod strips;

pub use prior::Surroundings;

use rayon::prelude::*;

use crate::align::Error;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::Guess;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};
use prior::Prior;
use region::{Filter, Region, Relation};
use sinkhorn::Sinkhorn;
use strips::{LANES, Lanes, Strips, lanes, ln, vectorised};

/// Pairs less likely than this are not reported.
const WORTH_REPORTING: f32 = 0.08;

/// How a pass goes about it. Attempts differ in this, so that they fail on different graphs.
#[derive(Clone, Copy)]
pub struct Style {
    rounds: usize,
    /// The size of the seeded noise that splits ties and makes passes differ.
    noise: f32,
    /// How much closer than usual the degrees of partners are taken to be.
    strictness: f32,
    /// Hear arcs by direction and weight as relations of their own.
    arcs: bool,
    /// Hear the edges that lie in no triangle as a relation of their own.
    bridges: bool,
}

impl Style {
    pub const QUICK: Self = Self { rounds: 12, noise: 0.1, strictness: 1.0, arcs: false, bridges: false };
    pub const REPAIR: Self = Self { rounds: 16, noise: 0.5, strictness: 1.0, arcs: true, bridges: false };
    pub const THOROUGH: Self = Self { rounds: 24, noise: 1.0, ..Self::REPAIR };
    pub const STRICT: Self = Self { rounds: 24, strictness: 4.0, bridges: true, ..Self::REPAIR };
}

pub struct Pass<'a> {
    pub model: &'a Model<'a>,
    pub surroundings: &'a [Surroundings; 2],
    /// The pairs around the regions, which count as evidence.
    pub settled: &'a Pairing,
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
        // Each relation is read from one end as the first filter, and from the other as the second.
        let mut filters = vec![[Filter::All; 2]];
        if self.style.arcs && self.model.arcs_matter() {
            filters.extend([
                [Filter::Outgoing, Filter::Incoming],
                [Filter::Incoming, Filter::Outgoing],
                [Filter::Heavy; 2],
            ]);
        }
        if self.style.bridges {
            filters.push([Filter::Bridge; 2]);
        }
        let mut relations: Vec<_> = filters
            .iter()
            .map(|filters| filters.map(|filter| regions.each_ref().map(|region| region.relation(filter))))
            .collect();
        // One that holds all edges or none adds nothing.
        let all = relations[0][0][0].entries();
        let mut first = true;
        relations.retain(|relation| {
            std::mem::take(&mut first) || (all / 30 + 1..all - all / 30).contains(&relation[0][0].entries())
        });
        // The edges of a node repeat each other's news, the more so the more it has.
        let temper = [0, 1].map(|side| {
            let (region, partners) = (&regions[side], self.settled.of_side(side));
            let heard = |other: &&NodeId| {
                region.place[**other as usize] != NO_NODE || partners[**other as usize] != NO_NODE
            };
            region.values(|node| {
                2.0_f32.sqrt()
                    * (region.side.neighbours(node).iter().filter(heard).count().max(1) as f32)
                        .powf(-0.25_f32)
            })
        });
        let prior = Prior {
            model: self.model,
            regions: &regions,
            surroundings: self.surroundings,
            settled: self.settled,
            temper: &temper,
            style: self.style,
            salt: self.salt,
        }
        .logits();

        let mut logits = Strips { height: prior.height, data: prior.data.clone() };
        let mut probabilities = Strips::zeros(sizes[0], sizes[1]);
        let mut sinkhorn = Sinkhorn::new(sizes);
        sinkhorn.update(&mut logits, &mut probabilities, 1.0);
        let mut work = Workspace {
            across: [(); 2].map(|()| Strips::zeros(sizes[1], sizes[0])),
            extra: None,
            survival: 0.8_f32.min(
                self.model.problem.seed_facts.survival[0].max(self.model.problem.seed_facts.survival[1]),
            ),
        };
        let (mut sure_before, mut gain) = (0, 1.0);
        for round in 0..self.style.rounds {
            run.check()?;
            if run.out_of_time() {
                break;
            }
            work.hear(&probabilities, &relations, &prior, &temper, gain, &mut logits);
            sinkhorn.update(&mut logits, &mut probabilities, 0.5_f32);
            let sure = probabilities
                .data
                .par_chunks(4096)
                .map(|rows| {
                    vectorised(
                        #[inline(always)]
                        || rows.as_flattened().iter().filter(|&&probability| probability > 0.7).count(),
                    )
                })
                .sum::<usize>();
            if self.style.arcs && 1.3_f32 > 1.0 && round >= 5 && (sure as f32) < 1.05_f32 * sure_before as f32
            {
                gain *= 1.3_f32;
                if gain > 5.0_f32 && 4 * sure > sizes[0].min(sizes[1]) {
                    break;
                }
            } else if round >= 5
                && 4 * sure > sizes[0].min(sizes[1])
                && (sure as f32) < 1.01_f32 * sure_before as f32
            {
                break;
            }
            // Where every node hears only faint news, as in a dense even graph, the news must be amplified.
            if round >= 3.0_f32 as usize && (sure as f32) < 0.02_f32 * sizes[0].min(sizes[1]) as f32 {
                gain *= 1.3_f32;
            }
            sure_before = sure;
        }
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
        let guesses = (0..sizes[1].div_ceil(LANES)).into_par_iter().flat_map_iter(likely);
        Ok(guesses
            .filter(|guess| {
                guess.probability > WORTH_REPORTING && self.model.problem.allows(guess.source, guess.target)
            })
            .collect())
    }
}

struct Workspace {
    /// Two matrices with a row for each target node.
    across: [Strips; 2],
    /// Holds the logits so far while a further relation is heard.
    extra: Option<Strips>,
    survival: f32,
}

impl Workspace {
    /// Sets `logits` to the prior plus what the neighbours' probabilities say, from both sides.
    fn hear(
        &mut self,
        probabilities: &Strips,
        relations: &[[[Relation; 2]; 2]],
        prior: &Strips,
        temper: &[Vec<f32>; 2],
        gain: f32,
        logits: &mut Strips,
    ) {
        let survival = self.survival;
        let weight = 0.5 * gain / (relations.len() as f32).powf(0.6_f32);
        for (number, [near, far]) in relations.iter().enumerate() {
            if number > 0 {
                let extra = self
                    .extra
                    .get_or_insert_with(|| Strips { height: prior.height, data: prior.data.clone() });
                std::mem::swap(extra, logits);
            }
            let base = self.extra.as_ref().filter(|_| number > 0).unwrap_or(prior);
            logits.strips_mut().for_each(|(index, strip)| {
                vectorised(
                    #[inline(always)]
                    || surprise(&near[0], &far[0], probabilities.strip(index), survival, strip),
                )
            });

            let [surprises, sums] = &mut self.across;
            let scratch = |height| move || vec![[0.0; LANES]; height];
            let height = sums.height;
            surprises.strips_mut().zip(sums.strips_mut()).for_each_init(
                scratch(height),
                |scratch, ((index, surprises), (_, sums))| {
                    vectorised(
                        #[inline(always)]
                        || {
                            probabilities.transposed_strip(index, scratch);
                            surprise(&near[1], &far[1], scratch, survival, surprises);
                            logits.transposed_strip(index, scratch);
                            sums.iter_mut()
                                .enumerate()
                                .for_each(|(target, out)| *out = near[1].sum(target, scratch));
                        },
                    )
                },
            );

            logits.strips_mut().for_each_init(scratch(prior.height), |scratch, (index, strip)| {
                vectorised(
                    #[inline(always)]
                    || {
                        surprises.transposed_strip(index, scratch);
                        sums.transposed_strip(index, strip);
                        let tempers = temper[1].as_chunks::<LANES>().0[index];
                        for (source, (out, base)) in strip.iter_mut().zip(base.strip(index)).enumerate() {
                            let (sum, temper) = (near[0].sum(source, scratch), weight * temper[0][source]);
                            *out =
                                lanes(|lane| base[lane] + temper * tempers[lane] * (sum[lane] + out[lane]));
                        }
                    },
                )
            });
        }
    }
}

/// For each node and column: the log-likelihood ratio of an edge towards the column's node, if
/// this node were the partner of the edge's other end.
#[inline(always)]
fn surprise(near: &Relation, far: &Relation, probabilities: &[Lanes], survival: f32, out: &mut [Lanes]) {
    let (mut chance, mut mass) = ([0.0; LANES], [0.0; LANES]);
    for (place, row) in probabilities.iter().enumerate() {
        let degree = far.row(place).len() as f32;
        chance = lanes(|lane| chance[lane] + degree * row[lane]);
        mass = lanes(|lane| mass[lane] + row[lane]);
    }
    // A node that probably has no partner in the region says little.
    let kept = lanes(|lane| survival * mass[lane].min(1.0));
    let gain = lanes(|lane| kept[lane] * near.entries() as f32 / (chance[lane] + 1e-3));
    for (place, out) in out.iter_mut().enumerate() {
        let (sum, share) = (near.sum(place, probabilities), 1.0 / near.row(place).len().max(1) as f32);
        *out = lanes(|lane| ln(1.0 - kept[lane] + share * gain[lane] * sum[lane]));
    }
}
