//! What is known of each pair of softassign before its rounds: degrees, tables and the settled border.

use rayon::prelude::*;

use super::region::Region;
use super::strips::Strips;
use super::{Softassign, Style};
use crate::align::hash::{combine, unit};
use crate::align::params::P;
use crate::align::problem::side::SEARCH_STEPS;
use crate::align::vectors::{LANES, Lanes, lanes, vectorised};
use crate::graph::{NO_NODE, NodeId};

/// The logit of a pair that cannot be.
pub const FORBIDDEN: f32 = -1e6;
/// The times that a product of phases wraps around: enough for it to seem random.
const WRAPS: f32 = 997.0;

pub struct Unary<'a> {
    pub pass: &'a Softassign<'a>,
    pub regions: &'a [Region<'a>; 2],
    /// For each side, the factor that each node puts on evidence from edges.
    pub temper: &'a [Vec<f32>; 2],
}

/// What the smooth part of the unary knows of one node, or of a strip's nodes.
#[derive(Clone, Copy)]
struct Facts<T> {
    degree: T,
    /// With the graphs' difference in density taken out.
    log_degree: T,
    once: T,
    twice: T,
    /// What its edges to settled pairs cost if none is conserved.
    loss: T,
    /// The wrapped product of a row's and a column's phase is noise that costs no hash per pair.
    phase: T,
    temper: T,
}

impl Facts<Vec<f32>> {
    #[inline(always)]
    fn pick<T>(&self, pick: impl Fn(&[f32]) -> T) -> Facts<T> {
        let Self { degree, log_degree, once, twice, loss, phase, temper } = self;
        let [degree, log_degree, once, twice, loss, phase, temper] =
            [pick(degree), pick(log_degree), pick(once), pick(twice), pick(loss), pick(phase), pick(temper)];
        Facts { degree, log_degree, once, twice, loss, phase, temper }
    }
}

/// The weights of the gaps between two nodes' facts.
#[derive(Clone, Copy)]
struct Weights {
    /// Twice the variance of the gap in log degree between partners is this times a floor plus 2 / degree.
    spread: f32,
    spread_floor: f32,
    surroundings: f32,
    noise: f32,
}

impl Weights {
    #[inline(always)]
    fn logit(self, row: &Facts<f32>, columns: &Facts<Lanes>, lane: usize) -> f32 {
        let most = columns.degree[lane].max(row.degree);
        let gaps = [
            row.log_degree - columns.log_degree[lane],
            row.once - columns.once[lane],
            row.twice - columns.twice[lane],
        ];
        let wrapped = WRAPS * row.phase * columns.phase[lane];
        -gaps[0] * gaps[0] / (self.spread * (self.spread_floor + 2.0 / (1.0 + most)))
            - self.surroundings * most.min(50.0) * (gaps[1] * gaps[1] + 2.0 * gaps[2] * gaps[2])
            - 0.5 * row.temper * columns.temper[lane] * (row.loss + columns.loss[lane])
            + self.noise * (wrapped - wrapped.floor())
    }
}

impl Unary<'_> {
    pub fn logits(&self) -> Strips {
        let (weights, [sources, targets]) = (self.weights(), [0, 1].map(|side| self.facts(side)));
        let [rows, columns] = self.regions.each_ref().map(|region| region.nodes);
        let mut logits = Strips::zeros(rows.len(), columns.len());
        logits.strips_mut().for_each(|(index, strip)| {
            vectorised(
                #[inline(always)]
                || {
                    let columns = targets.pick(|values| values.as_chunks::<LANES>().0[index]);
                    for (row, out) in strip.iter_mut().enumerate() {
                        let row = sources.pick(|values| values[row]);
                        *out = lanes(
                            #[inline(always)]
                            |lane| weights.logit(&row, &columns, lane),
                        );
                    }
                },
            );
            for (lane, column) in (index * LANES..).take(LANES).enumerate() {
                let temper = 0.5 * self.temper[1][column];
                match columns.get(column) {
                    Some(&target) => {
                        self.add_pairwise(target, temper, |row, logit| strip[row][lane] += logit)
                    }
                    None => strip.iter_mut().for_each(|row| row[lane] = FORBIDDEN),
                }
            }
            strip[rows.len()..].fill([FORBIDDEN; LANES]);
        });
        logits
    }

    fn weights(&self) -> Weights {
        let Style { strictness, noise, as_part, .. } = self.pass.style;
        let gap = self.pass.model.problem.seed_facts.degree_gap;
        let strictness =
            gap.map_or(strictness, |(_, variance)| strictness.min((P.degree_spread / 3.0) / variance));
        Weights {
            spread: P.degree_spread / strictness,
            spread_floor: P.spread_floor / strictness.max(1.0).powi(2),
            surroundings: if as_part {
                0.0
            } else {
                P.surroundings_weight * strictness.sqrt().min(strictness * strictness)
            },
            noise,
        }
    }

    fn facts(&self, side: usize) -> Facts<Vec<f32>> {
        let (Softassign { model, settled, salt, .. }, region) = (self.pass, &self.regions[side]);
        let problem = model.problem;
        let mean_degree = |side: usize| problem.edges()[side].max(1) as f32 / problem.sizes()[side] as f32;
        let hub_degree = |side: usize| {
            let side = problem.sides[side];
            side.adjacency
                .nodes()
                .take(P.enough_witnesses)
                .map(|node| side.degree(node))
                .sum::<usize>()
                .max(1) as f32
        };
        let ratio = match problem.seed_facts.degree_gap {
            _ if side == 0 => 1.0,
            Some((mean, _)) => mean.exp(),
            None if self.pass.style.as_part => hub_degree(0) / hub_degree(1),
            None => mean_degree(0) / mean_degree(1),
        };
        let degree = |node| region.side.degree(node) as f32;
        let is_settled = |other: &&NodeId| settled.of_side(side)[**other as usize] != NO_NODE;
        let [once, twice] =
            problem.surroundings(side).each_ref().map(|values| region.values(|node| values[node as usize]));
        Facts {
            degree: region.values(degree),
            log_degree: region.values(|node| (ratio * degree(node) + 1.0).ln()),
            once,
            twice,
            loss: region.values(|node| {
                model.loss[side] * region.side.neighbours(node).iter().filter(is_settled).count() as f32
            }),
            phase: region.values(|node| unit(combine(salt.wrapping_add(side as u64), node.into()))),
            temper: self.temper[side].clone(),
        }
    }

    /// The terms of one column that are not smooth functions of the two nodes.
    fn add_pairwise(&self, target: NodeId, temper: f32, mut add: impl FnMut(usize, f32)) {
        let (model, regions) = (self.pass.model, self.regions);
        for (image, target_code) in regions[1].side.edges(target) {
            let Some(anchor) = self.pass.settled.source(image) else { continue };
            let worth = model.anchor_log_ratio(anchor, image);
            let mut conserve = |row: usize, source_code| {
                let worth = worth - model.log_degree_null(regions[0].nodes[row], target)
                    + model.codes_log_ratio([source_code, target_code]);
                add(row, temper * self.temper[0][row] * worth);
            };
            let side = regions[0].side;
            if side.degree(anchor) > SEARCH_STEPS * regions[0].nodes.len() {
                for (row, &source) in regions[0].nodes.iter().enumerate() {
                    side.edge(source, anchor).into_iter().for_each(|code| conserve(row, code));
                }
                continue;
            }
            // Rows ascend, so the walk past a hub's neighbours can end at the region's last node.
            let last = regions[0].nodes[regions[0].nodes.len() - 1];
            for (source, code) in side.edges(anchor).take_while(|edge| edge.0 <= last) {
                if regions[0].place[source as usize] != NO_NODE {
                    conserve(regions[0].place[source as usize] as usize, code.reversed());
                }
            }
        }
        let problem = model.problem;
        let holders = self.pass.shunned.iter().filter_map(|shunned| shunned.source(target));
        for &source in holders.flat_map(|holder| problem.classes[0].class_of(holder)) {
            if regions[0].place[source as usize] != NO_NODE {
                add(regions[0].place[source as usize] as usize, FORBIDDEN);
            }
        }
        if problem.tables.describe_nodes() || problem.forbids_pairs() || model.edge_attributes_matter() {
            for (row, &source) in regions[0].nodes.iter().enumerate() {
                let score = || model.node_log_ratio(source, target) + model.profile_log_ratio(source, target);
                add(row, if problem.allows(source, target) { score() } else { FORBIDDEN });
            }
        }
    }
}
