//! The overlap objectives: S3, edge correctness and the sum of the lesser weights, each with a share for the prior.
//!
//! All three are a sum over conserved edges, less a cost for each target edge among matched nodes. S3 is a
//! ratio, which Dinkelbach's method (1967) turns into that form at the value that it has reached.

use crate::align::problem::edge_codes::{is_arc, opposite_entries, outgoing_weights};
use crate::align::problem::{Matching, Problem, both};
use crate::align::scores::edge_scores;
use crate::align::{Objective, Plan};
use crate::graph::{Graph, NodeId};

pub struct OverlapObjective<'a> {
    pub problem: &'a Problem<'a>,
    kind: Objective,
    /// For `weight_overlap`: the weights of each entry's outgoing and incoming arc, in the engine's numbering.
    weights: Option<[Vec<[f32; 2]>; 2]>,
    prior_weight: f64,
    /// The prior's scores are scaled from these to 0 and 1.
    prior_range: [f32; 2],
    /// The weight of a typical edge, and of all edges of the lighter graph.
    pub unit: f32,
    total: f64,
}

/// The objective as a sum, near some matching, in units of conserved weight.
#[derive(Clone, Copy)]
pub struct Terms {
    pub conserved: f32,
    /// The cost of a target edge among matched nodes.
    pub covered: f32,
    pub prior: f32,
}

impl<'a> OverlapObjective<'a> {
    pub fn new(problem: &'a Problem<'a>, graphs: [&Graph; 2], plan: &Plan, prior_weight: f64) -> Self {
        let weights = (plan.objective == Objective::WeightOverlap)
            .then(|| both(|side| arc_weights(problem, side, graphs[side], plan)));
        let sums = [0, 1].map(|side| match &weights {
            Some(weights) => weights[side].iter().map(|arcs| f64::from(arcs[0] + arcs[1])).sum::<f64>() / 2.0,
            None => problem.edges()[side] as f64,
        });
        let lighter = usize::from(sums[1] < sums[0]);
        let scores =
            problem.tables.prior.iter().flat_map(|prior| &prior.rows.items).map(|listed| listed.score);
        let prior_range =
            scores.fold([0.0, f32::MIN], |[least, most], score| [score.min(least), score.max(most)]);
        let (total, unit) =
            (sums[lighter].max(f64::MIN_POSITIVE), sums[lighter] / problem.edges()[lighter].max(1) as f64);
        Self {
            problem,
            kind: plan.objective,
            weights,
            prior_weight,
            prior_range,
            unit: (unit as f32).max(f32::MIN_POSITIVE),
            total,
        }
    }

    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// What an edge conserves, by its entry on each side.
    #[inline]
    pub fn conserved(&self, entries: [usize; 2]) -> f32 {
        self.weights.as_ref().map_or(1.0, |[source, target]| {
            let (a, b) = (source[entries[0]], target[entries[1]]);
            a[0].min(b[0]) + a[1].min(b[1])
        })
    }

    /// From 0 to 1.
    #[inline]
    pub fn prior(&self, source: NodeId, target: NodeId) -> f32 {
        let ([least, most], (source, target)) = (self.prior_range, self.problem.original(source, target));
        let listed = self.problem.tables.prior.as_ref().and_then(|prior| prior.get(source, target));
        listed.map_or(0.0, |listed| if most > least { (listed.score - least) / (most - least) } else { 1.0 })
    }

    pub fn terms(&self, matching: &Matching) -> Terms {
        let (s3, edges) =
            (edge_scores(self.problem, matching, false).s3, self.problem.edges()[0].max(1) as f64);
        let (covered, whole) = match self.kind {
            Objective::S3 => (s3 / (1.0 + s3), edges / (1.0 + s3)),
            Objective::EdgeCorrectness => (0.0, edges),
            _ => (0.0, self.total),
        };
        let (structure, prior) =
            (1.0 - self.prior_weight, self.prior_weight * whole / self.problem.fewest_nodes() as f64);
        let scale = structure
            + self.prior_weight * f64::from(self.unit).recip() * whole / self.problem.fewest_nodes() as f64;
        Terms {
            conserved: (structure / scale) as f32,
            covered: (structure * covered / scale) as f32,
            prior: (prior / scale) as f32,
        }
    }

    /// With a prior's share, this mixes the score, as a share of the most that it could be, with the pairs' mean prior.
    pub fn value(&self, matching: &Matching) -> f64 {
        let (problem, scores) = (self.problem, edge_scores(self.problem, matching, false));
        let [source, target] = problem.sides.map(|side| &side.adjacency);
        let of_pair = |(u, v): (NodeId, NodeId)| {
            let edges = problem.conserved_among(matching, u, v, u);
            edges.filter_map(move |(w, x, _)| {
                Some(f64::from(self.conserved([source.entry(u, w)?, target.entry(v, x)?])))
            })
        };
        let (score, most) = match self.kind {
            Objective::S3 => (scores.s3, 1.0),
            Objective::EdgeCorrectness => (scores.edge_correctness, 1.0),
            _ => (matching.pairs().flat_map(of_pair).sum(), self.total),
        };
        if self.prior_weight == 0.0 {
            return score;
        }
        let prior: f64 = matching.pairs().map(|(u, v)| f64::from(self.prior(u, v))).sum();
        (1.0 - self.prior_weight) * score / most + self.prior_weight * prior / problem.fewest_nodes() as f64
    }
}

/// An undirected edge is one arc. An arc with no weight has 1, and one with a negative weight 0.
fn arc_weights(problem: &Problem, side: usize, graph: &Graph, plan: &Plan) -> Vec<[f32; 2]> {
    let (given, side) = (outgoing_weights(graph, plan).filter(|_| plan.weighted), problem.sides[side]);
    let outgoing = |entry: usize| {
        if is_arc(graph, entry) { given.as_ref().map_or(1.0, |weights| weights[entry].max(0.0)) } else { 0.0 }
    };
    let opposite: Vec<usize> = opposite_entries(graph.adjacency()).collect();
    let arcs = |from: NodeId, to: NodeId| {
        let entry = graph
            .adjacency()
            .entry(side.original[from as usize], side.original[to as usize])
            .expect("the same edge");
        let arcs = [outgoing(entry), outgoing(opposite[entry])];
        if plan.directed { arcs } else { [arcs[0].max(arcs[1]), 0.0] }
    };
    side.adjacency
        .nodes()
        .flat_map(|node| side.neighbours(node).iter().map(move |&other| arcs(node, other)))
        .collect()
}
