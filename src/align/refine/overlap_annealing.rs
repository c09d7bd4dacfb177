//! Simulated annealing of an overlap objective, as in SANA (Mamano and Hayes, 2017), with every node of the smaller
//! graph placed. Most moves send a node next to the partner of one of its neighbours, so few are wasted.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::align::Knowledge;
use crate::align::budget::Budget;
use crate::align::hash::{combine, mix, unit};
use crate::align::objective::overlap::{OverlapObjective, Terms};
use crate::align::params::P;
use crate::align::problem::side::Side;
use crate::align::problem::{Matching, Problem};
use crate::align::vectors::fast_ln;
use crate::graph::{NO_NODE, NodeId};

/// The temperatures of one annealing.
const STAGES: u32 = 64;
/// The most bits of an [`EdgeFilter`].
pub const FILTER_BITS: usize = 1 << 27;

/// The best matching found from `start`. With a time limit it takes all the time left, on all threads.
pub fn maximise(objective: &OverlapObjective, start: &Matching, budget: &Budget) -> Matching {
    let (problem, start) = (objective.problem, completed(objective.problem, start));
    let filter = EdgeFilter::new(problem.sides[1]);
    let race = |temperatures: &[f32], from: &Matching, share: f32| {
        let time = budget.time_left().map(|left| left.mul_f32(share));
        let chains = if time.is_some() { rayon::current_num_threads().max(temperatures.len()) } else { 2 };
        let time = time.map(|time| time / chains.div_ceil(rayon::current_num_threads()) as u32);
        let moves =
            (share * (P.overlap_moves * problem.fewest_nodes() as f32).min(P.most_overlap_moves)) as usize;
        let run = |chain: usize| {
            let (temperature, draws) = (
                temperatures[chain % temperatures.len()],
                combine(problem.random_seed ^ moves as u64, chain as u64),
            );
            let mut annealer = Annealer::new(objective, &filter, from.clone(), draws);
            annealer.cool(temperature, moves, time, budget);
            (objective.value(&annealer.matching), temperature, annealer.matching)
        };
        let results: Vec<_> = (0..chains).into_par_iter().with_max_len(1).map(run).collect();
        results
            .into_iter()
            .chain([(objective.value(from), temperatures[0], from.clone())])
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("a chain")
    };
    // A short trial shows whether it pays to melt the start, or only to loosen it.
    let (_, temperature, tried) = race(&[P.warm_overlap, P.hot_overlap], &start, 0.08);
    race(&[temperature], &tried, 0.97).2
}

/// `start`, with as many of the other nodes matched as their labels allow.
fn completed(problem: &Problem, start: &Matching) -> Matching {
    let label = |side: usize, node: NodeId| {
        let labels = problem.tables.labels.as_ref();
        labels.map_or(Knowledge::NO_LABEL, |labels| {
            labels.of_node[side][problem.sides[side].original[node as usize] as usize]
        })
    };
    let mut matching = problem.seeds.with(start.pairs());
    // Equal labels go first. Then one side's nodes with no label take what is left, and then the other's.
    for pass in 0..3 {
        let key = |side: usize, node| match (pass, label(side, node)) {
            (0, Knowledge::NO_LABEL) => None,
            (0, label) => Some(label),
            (1, label) => ((label == Knowledge::NO_LABEL) == (side == 0)).then_some(0),
            (_, label) => (side == 0 || label == Knowledge::NO_LABEL).then_some(0),
        };
        let mut targets = HashMap::<u32, Vec<NodeId>>::default();
        let free: Vec<NodeId> = matching.free(1).collect();
        free.into_iter().rev().for_each(|node| {
            key(1, node).into_iter().for_each(|key| targets.entry(key).or_default().push(node))
        });
        matching = matching
            .with(matching.free(0).filter_map(|node| Some((node, targets.get_mut(&key(0, node)?)?.pop()?))));
    }
    matching
}

/// The target's adjacency as a bit matrix. The rows of a large graph wrap around, and then only rule edges out.
struct EdgeFilter {
    row_bits: usize,
    words: Vec<u64>,
}

impl EdgeFilter {
    fn new(side: &Side) -> Self {
        let row_bits =
            side.len().next_power_of_two().min((FILTER_BITS / side.len()).next_power_of_two()).max(64);
        let mut words = vec![0; row_bits / 64 * side.len()];
        for (row, node) in words.chunks_mut(row_bits / 64).zip(0..) {
            side.neighbours(node)
                .iter()
                .for_each(|&other| row[other as usize % row_bits / 64] |= 1 << (other % 64));
        }
        Self { row_bits, words }
    }

    #[inline]
    fn row(&self, node: NodeId) -> impl Fn(NodeId) -> bool {
        let (row, mask) =
            (&self.words[node as usize * self.row_bits / 64..][..self.row_bits / 64], self.row_bits - 1);
        move |other| (other != NO_NODE) & (row[(other as usize & mask) / 64] >> (other % 64) & 1 == 1)
    }
}

pub struct Annealer<'a> {
    objective: &'a OverlapObjective<'a>,
    filter: &'a EdgeFilter,
    matching: Matching,
    terms: Terms,
    /// For each source node, what its edges conserve. For each target node, its matched neighbours.
    conserved: Vec<f32>,
    covered: Vec<f32>,
    draws: u64,
}

impl<'a> Annealer<'a> {
    fn new(objective: &'a OverlapObjective, filter: &'a EdgeFilter, start: Matching, draws: u64) -> Self {
        let (sizes, terms) = (start.sizes(), objective.terms(&start));
        let [conserved, covered] = sizes.map(|size| vec![0.0; size]);
        let mut annealer =
            Self { objective, filter, matching: Matching::new(sizes, []), terms, conserved, covered, draws };
        start.pairs().for_each(|(source, target)| annealer.change(source, target, 1.0));
        annealer
    }

    /// Runs for `time`, or else for `moves`.
    fn cool(&mut self, from: f32, moves: usize, time: Option<Duration>, budget: &Budget) {
        const BATCH: usize = 256;
        let began = Instant::now();
        for stage in 1..=STAGES {
            let temperature =
                self.objective.unit * from * (P.cold_overlap / from).powf(stage as f32 / (STAGES - 1) as f32);
            let temperature = if stage == STAGES { 0.0 } else { temperature };
            let goes_on = |batch: &usize| {
                time.map_or(batch * BATCH <= moves / STAGES as usize, |time| {
                    began.elapsed() < time * stage / STAGES
                })
            };
            let batches = (0..).take_while(goes_on).take_while(|_| !budget.cancelled());
            if batches.inspect(|_| (0..BATCH).for_each(|_| self.step(temperature))).count() > 0 {
                self.terms = self.objective.terms(&self.matching);
            }
        }
    }

    #[inline]
    fn draw(&mut self) -> [u32; 2] {
        self.draws = self.draws.wrapping_add(1);
        let hash = mix(self.draws);
        [(hash >> 32) as u32, hash as u32]
    }

    #[inline]
    fn propose(&mut self) -> Option<(NodeId, NodeId)> {
        let (problem, [sources, targets]) = (self.objective.problem, self.objective.problem.sides);
        let below = |draw: u32, bound: usize| ((u64::from(draw) * bound as u64) >> 32) as usize;
        let ([first, way], [second, third]) = (self.draw(), self.draw());
        let source = below(first, sources.len()) as NodeId;
        let pick = |nodes: &[NodeId], draw| nodes.get(below(draw, nodes.len())).copied();
        let target = match (way % 16, &problem.tables.prior) {
            (0, _) => below(second, targets.len()) as NodeId,
            (1 | 2, Some(prior)) if self.terms.prior > 0.0 => {
                let row = prior.rows.get(sources.original[source as usize]);
                targets.rank[row.get(below(second, row.len()))?.target as usize]
            }
            _ => pick(
                targets.neighbours(self.matching.target(pick(sources.neighbours(source), second)?)?),
                third,
            )?,
        };
        Some((source, target))
    }

    #[inline]
    fn step(&mut self, temperature: f32) {
        let Some((source, target)) = self.propose() else { return };
        let least = temperature * fast_ln(unit(mix(!self.draws))).min(0.0);
        if self.gain(source, target).is_some_and(|gain| gain >= least) {
            self.make_move(source, target);
        }
    }

    /// What it gains to give a source node this target, whose holder gets the source's. `None` if that is not allowed.
    #[inline]
    fn gain(&self, source: NodeId, target: NodeId) -> Option<f32> {
        let (objective, problem, terms) = (self.objective, self.objective.problem, self.terms);
        let (left, holder) = (self.matching.target(source), self.matching.source(target));
        let (traded, is_void) = (holder.zip(left), holder == Some(source) || holder.or(left).is_none());
        let is_fixed = problem.is_seed(source) || problem.seeds.is_matched(1, target);
        if is_void
            || is_fixed
            || !problem.allows(source, target)
            || traded.is_some_and(|(u, v)| !problem.allows(u, v))
        {
            return None;
        }
        // A neighbour is on no edge with its own partner, so the two nodes' present pairs add nothing here.
        let before =
            self.conserved[source as usize] + holder.map_or(0.0, |holder| self.conserved[holder as usize]);
        let mut gain = self.edges_of(source, target).map(|edge| edge.1).sum::<f32>() - before;
        let mut covered = 0.0;
        if let Some((holder, left)) = traded {
            gain += self.edges_of(holder, left).map(|edge| edge.1).sum::<f32>();
            if self.filter.row(target)(left) {
                let [sources, targets] = problem.sides.map(|side| &side.adjacency);
                let between = |from, to| {
                    Some(objective.conserved([sources.entry(source, holder)?, targets.entry(from, to)?]))
                };
                gain += between(left, target).unwrap_or(0.0) + between(target, left).unwrap_or(0.0);
            }
        } else if let Some(left) = left.filter(|_| terms.covered > 0.0) {
            let adjacent = self.filter.row(target)(left) && problem.sides[1].edge(target, left).is_some();
            covered = self.covered[target as usize] - f32::from(adjacent) - self.covered[left as usize];
        }
        let prior = |source: Option<NodeId>, target: Option<NodeId>| {
            source.zip(target).map_or(0.0, |(u, v)| objective.prior(u, v))
        };
        let priors = || {
            prior(Some(source), Some(target)) + prior(holder, left)
                - prior(Some(source), left)
                - prior(holder, Some(target))
        };
        Some(
            terms.conserved * gain - terms.covered * covered
                + if terms.prior > 0.0 { terms.prior * priors() } else { 0.0 },
        )
    }

    fn make_move(&mut self, source: NodeId, target: NodeId) {
        let (left, holder) = (self.matching.target(source), self.matching.source(target));
        left.into_iter().for_each(|left| self.change(source, left, -1.0));
        holder.into_iter().for_each(|holder| self.change(holder, target, -1.0));
        self.change(source, target, 1.0);
        holder.zip(left).into_iter().for_each(|(holder, left)| self.change(holder, left, 1.0));
    }

    /// The neighbours to which a pair would conserve an edge, each with what that conserves.
    #[inline]
    fn edges_of(&self, source: NodeId, target: NodeId) -> impl Iterator<Item = (NodeId, f32)> {
        let ([sources, targets], may_have) = (self.objective.problem.sides, self.filter.row(target));
        let is_plain = self.filter.row_bits >= targets.len() && !self.objective.is_weighted();
        let entries = sources.neighbours(source).iter().zip(sources.adjacency.entries(source));
        entries.filter_map(move |(&neighbour, entry)| {
            let image = self.matching.of_side(0)[neighbour as usize];
            match may_have(image) {
                is_edge if is_plain => Some((neighbour, f32::from(is_edge))),
                true => Some((
                    neighbour,
                    self.objective.conserved([entry, targets.adjacency.entry(target, image)?]),
                )),
                false => None,
            }
        })
    }

    /// Adds a pair, or with a negative sign takes it away.
    fn change(&mut self, source: NodeId, target: NodeId, sign: f32) {
        let mut conserved = std::mem::take(&mut self.conserved);
        conserved[source as usize] = 0.0;
        for (neighbour, weight) in self.edges_of(source, target) {
            conserved[neighbour as usize] += sign * weight;
            conserved[source as usize] += sign.max(0.0) * weight;
        }
        self.conserved = conserved;
        self.objective.problem.sides[1]
            .neighbours(target)
            .iter()
            .for_each(|&other| self.covered[other as usize] += sign);
        _ = if sign > 0.0 {
            self.matching.join_if_free(source, target)
        } else {
            self.matching.release(source).is_some()
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::objective::verifier::with_example;
    use crate::align::{Objective, Options};

    #[test]
    fn a_moves_gain_is_the_change_in_the_plain_sum() {
        for (seed, objective) in
            (0..48).zip([Objective::S3, Objective::EdgeCorrectness, Objective::WeightOverlap].repeat(16))
        {
            let sizes = if seed % 5 < 3 { [30, 40] } else { [40, 30] };
            with_example(seed, sizes, &Options { objective, ..Options::default() }, |mut example| {
                let (problem, [source, target]) =
                    (example.problem, example.problem.sides.map(|side| &side.adjacency));
                let objective = OverlapObjective::new(
                    problem,
                    example.graphs,
                    example.plan,
                    if problem.tables.prior.is_some() { 0.3 } else { 0.0 },
                );
                let (filter, start) =
                    (EdgeFilter::new(problem.sides[1]), completed(problem, &example.damaged_truth()));
                let mut annealer = Annealer::new(&objective, &filter, start, 0);
                let terms = annealer.terms;
                let plain = |matching: &Matching| {
                    let of_two = |(u, v): (NodeId, NodeId), (w, x): (NodeId, NodeId)| {
                        let conserved =
                            |entry| source.entry(u, w).map_or(0.0, |own| objective.conserved([own, entry]));
                        target
                            .entry(v, x)
                            .map_or(0.0, |entry| terms.conserved * conserved(entry) - terms.covered)
                            / 2.0
                    };
                    let of_pair = |pair: (NodeId, NodeId)| {
                        terms.prior * objective.prior(pair.0, pair.1)
                            + matching.pairs().map(|other| of_two(pair, other)).sum::<f32>()
                    };
                    matching.pairs().map(of_pair).sum::<f32>()
                };
                for _ in 0..100 {
                    let (u, v, before) =
                        (example.rng.u32(..sizes[0]), example.rng.u32(..sizes[1]), plain(&annealer.matching));
                    let Some(gain) = annealer.gain(u, v) else { continue };
                    annealer.make_move(u, v);
                    assert!((plain(&annealer.matching) - before - gain).abs() < 1e-3, "seed {seed}");
                    assert_eq!(annealer.matching.len(), 30);
                }
            });
        }
    }
}
