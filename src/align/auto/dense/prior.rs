//! What is known of each pair of a dense pass before its rounds: degrees, hints and the settled border.

use rayon::prelude::*;

use super::Pass;
use super::region::Region;
use super::strips::{LANES, Strips, lanes, vectorised};
use crate::align::hash::{combine, unit};
use crate::align::side::Side;
use crate::graph::{NO_NODE, NodeId};

/// The logit of a pair that cannot be.
pub const FORBIDDEN: f32 = -1e6;
/// Twice the variance of the gap in log degree between partners is this times a floor plus 2 / degree.
const DEGREE_SPREAD: f32 = 0.18;
const SPREAD_FLOOR: f32 = 0.3;
/// The variance that those stand for. Seeds that show more loosen the prior to match.
const USUAL_GAP_VARIANCE: f32 = 0.06;
/// The weight of the squared gap in surroundings for each neighbour, up to this many neighbours.
const SURROUNDINGS_WEIGHT: f32 = 0.3;
const MOST_WITNESSES: f32 = 50.0;
/// The weight of edges to settled pairs, which puts their score on the scale of the rounds.
const BORDER: f32 = 0.5;

/// For each node, its log degree against the mean, averaged over its neighbours once and twice.
pub struct Surroundings([Vec<f32>; 2]);

impl Surroundings {
    pub fn new(side: &Side, log_degree: &[f32]) -> Self {
        let mean = (2.0 * side.adjacency.edge_count() as f32 / side.len() as f32 + 0.5).ln();
        let average = |values: &[f32], offset: f32| -> Vec<f32> {
            let around = |node| {
                side.neighbours(node).iter().map(|&other| values[other as usize] - offset).sum::<f32>()
                    / side.degree(node).max(1) as f32
            };
            side.adjacency.nodes().into_par_iter().map(around).collect()
        };
        let once = average(log_degree, mean);
        let twice = average(&once, 0.0);
        Self([once, twice])
    }
}

pub struct Prior<'a> {
    pub pass: &'a Pass<'a>,
    pub regions: &'a [Region<'a>; 2],
    /// For each side, the factor that each node puts on evidence from edges.
    pub temper: &'a [Vec<f32>; 2],
}

impl Prior<'_> {
    pub fn logits(&self) -> Strips {
        let (model, regions) = (self.pass.model, self.regions);
        let mean_degree =
            |side: usize| (model.problem.edges()[side].max(1)) as f32 / model.problem.sizes()[side] as f32;
        let (ratio, strictness) = match model.problem.seed_facts.degree_gap {
            Some((mean, variance)) => {
                ([1.0, mean.exp()], self.pass.style.strictness.min(USUAL_GAP_VARIANCE / variance))
            }
            None => ([1.0, mean_degree(0) / mean_degree(1)], self.pass.style.strictness),
        };
        let per_side = |value: &dyn Fn(usize, NodeId) -> f32| {
            [0, 1].map(|side| regions[side].values(|node| value(side, node)))
        };
        let degree = per_side(&|side, node| regions[side].side.degree(node) as f32);
        let log_degree =
            per_side(&|side, node| (ratio[side] * regions[side].side.degree(node) as f32 + 1.0).ln());
        let [once, twice] =
            [0, 1].map(|depth| per_side(&|side, node| self.pass.surroundings[side].0[depth][node as usize]));
        let loss = per_side(&|side, node| {
            let partners = self.pass.settled.of_side(side);
            model.loss[side]
                * regions[side]
                    .side
                    .neighbours(node)
                    .iter()
                    .filter(|&&other| partners[other as usize] != NO_NODE)
                    .count() as f32
        });
        // The wrapped sum of a row's and a column's phase is noise that costs no hash per pair.
        let phase = per_side(&|side, node| unit(combine(self.pass.salt + side as u64, node.into())));
        let (spread, around) = (
            DEGREE_SPREAD / strictness,
            SURROUNDINGS_WEIGHT * strictness.sqrt().min(strictness * strictness),
        );
        let floor = SPREAD_FLOOR / strictness.max(1.0).powi(2);

        let mut logits = Strips::zeros(regions[0].nodes.len(), regions[1].nodes.len());
        logits.strips_mut().for_each(|(index, strip)| {
            vectorised(
                #[inline(always)]
                || {
                    let own = |values: &[Vec<f32>; 2]| values[1].as_chunks::<LANES>().0[index];
                    let (degrees, log_degrees, onces, twices, losses, phases, tempers) = (
                        own(&degree),
                        own(&log_degree),
                        own(&once),
                        own(&twice),
                        own(&loss),
                        own(&phase),
                        own(self.temper),
                    );
                    for (row, out) in strip.iter_mut().enumerate() {
                        let (degree, log_degree, once, twice, loss, phase, temper) = (
                            degree[0][row],
                            log_degree[0][row],
                            once[0][row],
                            twice[0][row],
                            loss[0][row],
                            phase[0][row],
                            self.temper[0][row],
                        );
                        *out = lanes(
                            #[inline(always)]
                            |lane| {
                                let most = degrees[lane].max(degree);
                                let gaps = [
                                    log_degree - log_degrees[lane],
                                    once - onces[lane],
                                    twice - twices[lane],
                                ];
                                let wrapped = 997.0 * phase * phases[lane];
                                -gaps[0] * gaps[0] / (spread * (floor + 2.0 / (1.0 + most)))
                                    - around
                                        * most.min(MOST_WITNESSES)
                                        * (gaps[1] * gaps[1] + 2.0 * gaps[2] * gaps[2])
                                    - BORDER * temper * tempers[lane] * (loss + losses[lane])
                                    + self.pass.style.noise * (wrapped - wrapped.floor())
                            },
                        );
                    }
                },
            );
            for lane in 0..LANES {
                let column = index * LANES + lane;
                match regions[1].nodes.get(column) {
                    Some(&target) => {
                        self.add_pairwise(target, BORDER * self.temper[1][column], |row, logit| {
                            strip[row][lane] += logit
                        })
                    }
                    None => strip.iter_mut().for_each(|row| row[lane] = FORBIDDEN),
                }
            }
            strip[regions[0].nodes.len()..].fill([FORBIDDEN; LANES]);
        });
        logits
    }

    /// The terms of one column that are not smooth functions of the two nodes.
    fn add_pairwise(&self, target: NodeId, temper: f32, mut add: impl FnMut(usize, f32)) {
        let (model, regions) = (self.pass.model, self.regions);
        for (image, target_kind) in regions[1].side.edges(target) {
            let Some(anchor) = self.pass.settled.source(image) else { continue };
            let worth = model.anchor_worth(anchor, image);
            let mut conserve = |row: usize, source_kind| {
                let worth = worth - model.commonness(regions[0].nodes[row], target)
                    + model.arc_worth(source_kind, target_kind);
                add(row, temper * self.temper[0][row] * worth);
            };
            // Rows ascend, so the walk past a hub's neighbours can end at the region's last node.
            let last = regions[0].nodes[regions[0].nodes.len() - 1];
            for (source, kind) in regions[0].side.edges(anchor).take_while(|edge| edge.0 <= last) {
                if regions[0].place[source as usize] != NO_NODE {
                    conserve(regions[0].place[source as usize] as usize, kind.reversed());
                }
            }
        }
        let problem = model.problem;
        if problem.labels.is_some()
            || problem.features.is_some()
            || problem.prior.is_some()
            || model.arcs_matter()
        {
            for (row, &source) in regions[0].nodes.iter().enumerate() {
                let score = || model.hints(source, target) + model.profile_score(source, target);
                add(row, if problem.allows(source, target) { score() } else { FORBIDDEN });
            }
        }
    }
}
