//! For each pair of nodes, the likelihood ratio that the trees around them are related
//! (Piccioli, Semerjian, Sicuro and Zdeborová, 2022). It starts sparse graphs under heavy noise.
//!
//! There is a message for each pair of arcs, and each round looks one step deeper. A pair of nodes sums over
//! the partial matchings of their neighbours, here in Bethe's approximation, which takes time by the product
//! of their degrees. Messages are balanced to a mean of one, so that cycles cannot make them grow without end.

use rayon::prelude::*;

use super::matching_sum::MatchingSum;
use super::pair_table::{PairTable, Rounds};
use super::softassign::unary::FORBIDDEN;
use crate::align::params::P;
use crate::align::problem::Problem;
use crate::align::problem::side::Side;
use crate::align::vectors::{LANES, Lanes, exp, lanes, vectorised};
use crate::graph::NodeId;

/// Bounds on the log of a message before balancing, which keep sums and products normal numbers.
const LOG_RANGE: [f32; 2] = [-20.0, 50.0];
/// The steps that a message takes in a round.
const STEPS_PER_MESSAGE: usize = 2;

pub struct TreeMessages<'a> {
    problem: &'a Problem<'a>,
    slots: Slots,
    /// For each source arc, what its far end says of each slot's far end, before the slots are reversed.
    messages: Vec<Vec<Lanes>>,
    /// The factor that balances each slot.
    scales: Vec<f32>,
    table: PairTable<'a>,
}

/// The target's arcs, laid out so that 16 nodes of about equal degree are worked on at once.
struct Slots {
    /// Where the arcs of each strip of nodes start. The strip's nodes of lower degree leave empty slots.
    starts: Vec<usize>,
    /// The slot of the opposite arc. An empty slot has itself.
    reverse: Vec<u32>,
}

impl Slots {
    fn starts(side: &Side) -> Vec<usize> {
        let degrees = side.adjacency.nodes().step_by(LANES).map(|node| side.degree(node));
        degrees.fold(vec![0], |mut starts, degree| {
            starts.push(starts[starts.len() - 1] + degree);
            starts
        })
    }

    fn new(side: &Side) -> Self {
        let starts = Self::starts(side);
        let slot =
            |node: NodeId, at: usize| (starts[node as usize / LANES] + at) * LANES + node as usize % LANES;
        let mut reverse: Vec<u32> = (0..(LANES * starts[starts.len() - 1]) as u32).collect();
        for node in side.adjacency.nodes() {
            for (at, &other) in side.neighbours(node).iter().enumerate() {
                let back = side.neighbours(other).partition_point(|&next| next < node);
                reverse[slot(node, at)] = slot(other, back) as u32;
            }
        }
        Self { starts, reverse }
    }

    fn is_used(&self, slot: usize) -> bool {
        self.reverse[slot] as usize != slot
    }
}

/// The most messages for graphs with these numbers of edges. Hubs leave many slots empty, and need no such start.
pub fn most_messages(edges: [usize; 2]) -> usize {
    (2 * edges[0]).saturating_mul(3 * edges[1] + LANES * LANES).min(P.most_tree_messages)
}

impl<'a> Rounds<'a> for TreeMessages<'a> {
    fn work(problem: &Problem) -> Option<usize> {
        let messages = 2 * problem.edges()[0] * LANES * Slots::starts(problem.sides[1]).pop()?;
        let pairs = problem.sizes()[0] * problem.sizes()[1];
        (messages <= most_messages(problem.edges()) && pairs <= P.largest_core.pow(2))
            .then_some(STEPS_PER_MESSAGE * (messages + pairs))
    }

    fn new(problem: &'a Problem<'a>) -> Self {
        let slots = Slots::new(problem.sides[1]);
        let (arcs, width) = (2 * problem.edges()[0], slots.reverse.len() / LANES);
        let scales = (0..width * LANES).map(|slot| f32::from(slots.is_used(slot))).collect();
        let messages = vec![vec![[1.0; LANES]; width]; arcs];
        Self { problem, slots, messages, scales, table: PairTable::new(problem) }
    }

    /// Looks one step deeper.
    fn round(&mut self) {
        let side = self.problem.sides[0];
        let mut messages = std::mem::take(&mut self.messages);
        let mut rest = &mut messages[..];
        let of_nodes: Vec<_> =
            side.adjacency.nodes().filter_map(|node| rest.split_off_mut(..side.degree(node))).collect();
        let scores: Vec<Vec<Lanes>> = (of_nodes.into_par_iter().enumerate())
            .map(|(node, rows)| {
                vectorised(
                    #[inline(always)]
                    || self.update(node as NodeId, rows),
                )
            })
            .collect();
        for node in side.adjacency.nodes() {
            for (arc, &other) in side.adjacency.entries(node).zip(side.neighbours(node)) {
                if let Some(back) = side.adjacency.entry(other, node).filter(|&back| back < arc) {
                    messages.swap(arc, back);
                }
            }
        }
        self.messages = messages;
        self.balance_slots();
        self.table.logits.strips_mut().for_each(|(index, strip)| {
            strip[scores.len()..].fill([FORBIDDEN; LANES]);
            strip.iter_mut().zip(&scores).for_each(|(out, scores)| *out = scores[index]);
        });
        self.table.balance();
    }

    fn table(&self) -> &PairTable<'a> {
        &self.table
    }
}

impl TreeMessages<'_> {
    /// Turns the messages that a source node receives into those that it sends. Returns its log ratio with each target.
    #[inline(always)]
    fn update(&self, source: NodeId, rows: &mut [Vec<Lanes>]) -> Vec<Lanes> {
        let (problem, survival) = (self.problem, P.tree_survival);
        let arcs = 2.0 * (problem.edges()[0] as f32 * problem.edges()[1] as f32).sqrt();
        let mean_degree = arcs / (problem.sizes()[0] as f32 * problem.sizes()[1] as f32).sqrt();
        let (odds, log_loss) = (survival / (mean_degree * (1.0 - survival).powi(2)), (1.0 - survival).ln());
        let mut sum = MatchingSum::default();
        let mut received = vec![0.0; self.scales.len()];
        for row in rows.iter_mut() {
            let row = row.as_flattened_mut();
            received
                .iter_mut()
                .zip(&*row)
                .zip(&self.scales)
                .for_each(|((out, value), scale)| *out = odds * value * scale);
            row.iter_mut().zip(&self.slots.reverse).for_each(|(out, &slot)| *out = received[slot as usize]);
        }
        let mut scores = Vec::with_capacity(self.slots.starts.len());
        for (index, ends) in self.slots.starts.windows(2).enumerate() {
            let width = ends[1] - ends[0];
            sum.weights.clear();
            rows.iter().for_each(|row| sum.weights.extend_from_slice(&row[ends[0]..ends[1]]));
            let (log_sum, barred) = (sum.solve(width), self.table.openings.logits(source as usize, index));
            let score = lanes(|lane| {
                let target = (index * LANES + lane).min(problem.sizes()[1] - 1) as NodeId;
                let lost = (rows.len() + problem.sides[1].degree(target)) as f32;
                log_sum[lane] + barred[lane] + mean_degree * survival + lost * log_loss
            });
            let ratio = lanes(|lane| exp(score[lane].clamp(LOG_RANGE[0], LOG_RANGE[1])));
            for (at, row) in rows.iter_mut().enumerate() {
                for (out, share) in row[ends[0]..ends[1]].iter_mut().zip(&sum.without[at * width..]) {
                    *out = lanes(|lane| ratio[lane] * share[lane]);
                }
            }
            scores.push(score);
        }
        for row in rows {
            let mut total = [0.0; LANES];
            for (values, scales) in row.iter().zip(self.scales.as_chunks::<LANES>().0) {
                total = lanes(|lane| total[lane] + if scales[lane] > 0.0 { values[lane] } else { 0.0 });
            }
            let scale = 2.0 * problem.edges()[1] as f32 / total.iter().sum::<f32>();
            row.as_flattened_mut().iter_mut().for_each(|value| *value = (*value * scale).clamp(1e-6, arcs));
        }
        scores
    }

    fn balance_slots(&mut self) {
        let mut sums = vec![0.0; self.scales.len()];
        vectorised(
            #[inline(always)]
            || {
                for row in &self.messages {
                    sums.iter_mut().zip(row.as_flattened()).for_each(|(sum, value)| *sum += value);
                }
            },
        );
        for (slot, sum) in sums.into_iter().enumerate().filter(|slot| self.slots.is_used(slot.0)) {
            self.scales[slot] = self.messages.len() as f32 / sum;
        }
    }
}
