//! The likelihood of a whole matching, worked out plainly from every two pairs. The tests hold each
//! incremental gain to it, and the sampler's marginals to an enumeration of it.

use std::cell::Cell;

use fastrand::Rng;

use super::Likelihood;
use crate::align::budget::Budget;
use crate::align::lists::Lists;
use crate::align::problem::side::Side;
use crate::align::problem::{Matching, Problem, Tables};
use crate::align::refine::candidates::{CandidateFinder, Query};
use crate::align::refine::chain::Chain;
use crate::align::refine::finders::matched_neighbours;
use crate::align::refine::local_qap::LocalQap;
use crate::align::refine::{fusion, sampler};
use crate::align::{Knowledge, Options, Plan, Shape, Unobserved, plan};
use crate::graph::{Attribute, Graph, GraphBuilder, NodeId, Values};

fn score(model: &Likelihood, matching: &Matching) -> f64 {
    let ([source, target], pairs) = (model.problem.sides, Vec::from_iter(matching.pairs()));
    let mut total = 0.0;
    for (at, &(u, v)) in pairs.iter().enumerate() {
        total += f64::from(model.unary(u, v));
        for &(w, x) in &pairs[..at] {
            let edges = [source.edge(u, w), target.edge(v, x)];
            total -= (0..2)
                .filter(|&side| edges[side].is_some())
                .map(|side| f64::from(model.loss[side]))
                .sum::<f64>();
            if let [Some(a), Some(b)] = edges {
                total += f64::from(model.pairwise((u, v), (w, x), [a, b]));
            }
        }
    }
    total
}

/// A random pair of noisy copies, whose seed also decides which kinds of evidence they have.
pub struct Example<'a> {
    pub problem: &'a Problem<'a>,
    pub graphs: [&'a Graph; 2],
    pub plan: &'a Plan,
    pub budget: &'a Budget<'a>,
    pub truth: Matching,
    pub rng: Rng,
}

pub fn with_example(seed: u64, sizes: [u32; 2], options: &Options, check: impl FnOnce(Example)) {
    let mut rng = Rng::with_seed(seed);
    let [directed, weighted, typed, described] = [0, 1, 2, 3].map(|bit| seed >> bit & 1 == 1);
    let nodes = sizes[0].max(sizes[1]);
    let edge = |_| {
        let from = rng.u32(..nodes);
        // Short edges make triangles, and edges to node 0 a hub.
        ([from, if rng.u8(..8) == 0 { 0 } else { (from + rng.u32(1..6)) % nodes }], rng.f32(), rng.u8(..3))
    };
    let edges: Vec<_> = (0..nodes * nodes.min(16) / 4).map(edge).collect();
    let graphs = sizes.map(|size| {
        let kept: Vec<_> =
            edges.iter().filter(|edge| edge.0.iter().all(|&end| end < size) && rng.f32() > 0.1).collect();
        let mut builder =
            GraphBuilder::numbered(size as usize).edges(kept.iter().map(|edge| edge.0)).directed(directed);
        builder = if weighted { builder.weights(kept.iter().map(|edge| edge.1)) } else { builder };
        builder = if typed { builder.types(kept.iter().map(|edge| edge.2.to_string())) } else { builder };
        builder.build().unwrap().graph
    });
    let column =
        |size: u32| Attribute::new("x", Values::Numbers((0..size).map(|node| f64::from(node / 3)).collect()));
    let knowledge = Knowledge {
        features: described.then(|| sizes.map(|size| [column(size)].into_iter().collect())),
        prior: (0..sizes[0].min(sizes[1]))
            .step_by(2)
            .filter(|_| described)
            .map(|node| (node, node, rng.f32()))
            .collect(),
        ..Knowledge::default()
    };
    let (graphs, budget) = (graphs.each_ref(), &Budget::new(&Unobserved, None));
    let plan = &plan(Shape::of(graphs[0]), Shape::of(graphs[1]), options, &knowledge).unwrap();
    let (sides, tables) = (
        [0, 1].map(|side| Side::new(graphs[side], plan, side as u64)),
        Tables::new(graphs, options, plan, &knowledge),
    );
    let nothing = Matching::new(sides.each_ref().map(Side::len), []);
    let truth = nothing.with(sides[0].rank.iter().copied().zip(sides[1].rank.iter().copied()));
    check(Example {
        problem: &Problem::new(sides.each_ref(), &tables, nothing, seed, budget),
        graphs,
        plan,
        budget,
        truth,
        rng,
    });
}

impl Example<'_> {
    /// The truth with some pairs dropped and some exchanged.
    pub fn damaged_truth(&mut self) -> Matching {
        let mut pairs: Vec<_> = self.truth.pairs().filter(|_| self.rng.f32() > 0.15).collect();
        for _ in 0..pairs.len() / 6 {
            let [a, b] = [(); 2].map(|()| self.rng.usize(..pairs.len()));
            (pairs[a].1, pairs[b].1) = (pairs[b].1, pairs[a].1);
        }
        Matching::new(self.truth.sizes(), pairs)
    }
}

/// Each of the sixteen mixes of evidence, with the likelihood fitted to the truth.
fn for_examples(sizes: [u32; 2], check: impl Fn(&Likelihood, Example)) {
    for seed in 0..16 {
        with_example(seed, sizes, &Options::default(), |example| {
            check(&Likelihood::fitted(example.problem, &example.truth), example)
        });
    }
}

fn assert_close(fast: f32, plain: f64) {
    assert!((f64::from(fast) - plain).abs() < 0.02 + 1e-4 * plain.abs(), "{fast} against {plain}");
}

/// The nodes that `fixed` leaves free may each take any of the first few free targets.
fn open_problem(model: &Likelihood, fixed: Matching, matching: &Matching, budget: &Budget) -> LocalQap {
    let others = |node| fixed.free(1).filter(move |&target| matching.target(node) != Some(target)).take(12);
    let others = Lists::new(fixed.free(0).map(others));
    LocalQap::new(model, fixed.clone(), matching, &others, budget).unwrap()
}

#[test]
fn the_examples_exercise_every_term() {
    with_example(15, [60, 64], &Options::default(), |example| {
        let model = Likelihood::fitted(example.problem, &example.truth);
        assert!(
            model.arcs.is_some() && model.types.is_some() && model.features.matter() && model.prior.is_some()
        );
        assert!(model.overlaps(&example.truth).iter().any(|overlap| overlap.predictability > 0));
    });
}

#[test]
fn a_candidates_gain_is_the_change_in_the_score() {
    for_examples([60, 64], |model, mut example| {
        let matching = example.damaged_truth();
        let (anchored, before) =
            (matched_neighbours(model.problem.sides[1], matching.of_side(1)), score(model, &matching));
        let (mut finder, mut checked) = (CandidateFinder::new(64), 0);
        // With no steps to spare, hubs only confirm.
        for (source, steps) in matching.free(0).flat_map(|source| [(source, 0), (source, 1000)]) {
            let query = Query {
                model,
                open: None,
                anchored: &anchored,
                steps,
                hasty: steps == 0,
                lenience: 0.0,
                salt: 0,
            };
            finder.hard_anchors(model, &matching, source);
            for candidate in finder
                .candidates(&query, source, None)
                .iter()
                .filter(|candidate| !matching.is_matched(1, candidate.target))
            {
                let change = score(model, &matching.with([(source, candidate.target)])) - before;
                assert_close(candidate.gain, change);
                assert_close(model.gain(&matching, source, candidate.target), change);
                checked += 1;
            }
        }
        assert!(checked > 0);
    });
}

#[test]
fn a_fusions_gain_is_the_change_in_the_score() {
    for_examples([60, 64], |model, mut example| {
        let [mut best, other] = [(); 2].map(|()| example.damaged_truth());
        let before = score(model, &best);
        let gain: f32 = fusion::fuse(model, &mut best, &other, example.budget)
            .iter()
            .map(|patch| patch.gain.max(0.0))
            .sum();
        assert_close(gain, score(model, &best) - before);
    });
}

#[test]
fn each_move_of_the_chain_gains_the_change_in_the_score() {
    let adjacent_trades = Cell::new(0);
    for_examples([60, 64], |model, mut example| {
        let (source, target) = (model.problem.sides[0], model.problem.sides[1]);
        let fixed = example.truth.filtered(|node, _| source.original[node as usize] >= 8);
        let qap = open_problem(model, fixed, &example.truth, example.budget);
        let mut chain = Chain::new(&qap, 0);
        for _ in 0..200 {
            let (row, before) = (example.rng.u32(qap.rows()), qap.matching(&chain.chosen));
            let ((gains, returns), bit) =
                (chain.moves(row), example.rng.usize(..=qap.choices.range(row).len()));
            chain.make_move(row, bit, returns[bit]);
            let after = qap.matching(&chain.chosen);
            // A hopeless move is not worked out to the end.
            if gains[bit] > -60.0 {
                assert_close(gains[bit], score(model, &after) - score(model, &before));
                let node = qap.nodes[0][row as usize];
                let edge =
                    before.target(node).zip(after.target(node)).and_then(|(old, new)| target.edge(old, new));
                adjacent_trades.set(adjacent_trades.get() + usize::from(edge.is_some()));
            }
        }
    });
    assert!(adjacent_trades.get() > 100);
}

#[test]
fn the_marginals_agree_with_enumeration() {
    fn enumerate(matching: &Matching, source: NodeId, visit: &mut impl FnMut(&Matching)) {
        if source as usize == matching.sizes()[0] {
            return visit(matching);
        }
        enumerate(matching, source + 1, visit);
        matching.free(1).for_each(|target| enumerate(&matching.with([(source, target)]), source + 1, visit));
    }
    for_examples([5, 6], |model, example| {
        // Hot enough for the chain to mix.
        let beta = 0.1;
        let (nothing, mut weights, mut total) = (&model.problem.seeds, [[0.0; 6]; 5], 0.0);
        enumerate(nothing, 0, &mut |matching| {
            let weight = (f64::from(beta) * score(model, matching)).exp();
            matching.pairs().for_each(|(u, v)| weights[u as usize][v as usize] += weight);
            total += weight;
        });
        let qap = open_problem(model, nothing.clone(), &example.truth, example.budget);
        let runs = (0..400).map(|salt| {
            sampler::probabilities(
                &qap,
                &[crate::align::params::P.sampling_beta / beta; 5],
                1 << 30,
                salt,
                example.budget,
            )
        });
        let sums = runs.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a + b).collect()).unwrap();
        for (choice, sum) in (0..).zip(sums) {
            let (u, v) = qap.pair(choice);
            let exact = weights[u as usize][v as usize] / total;
            assert!((f64::from(sum) / 400.0 - exact).abs() < 0.05, "{} against {exact}", sum / 400.0);
        }
    });
}
