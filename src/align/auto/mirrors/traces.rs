//! Signs of a mirror: stretches of the source that fit elsewhere in the target about as well as where they are.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::align::Error;
use crate::align::auto::dense::{Pass, Style};
use crate::align::auto::probe::{Prober, Star};
use crate::align::hash::combine;
use crate::align::model::{Model, Problem};
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::graph::NodeId;

/// Up to this many nodes, portraits say too little and a dense pass costs next to nothing.
const SMALL_GRAPH: usize = 200;
/// The matched nodes that are probed, drawn from the half of higher degree.
const SAMPLE: u64 = 32;
/// The first few lookalikes are followed, if they are within this of the partner's likeness.
const MOST_LOOKALIKES: usize = 5;
const NEARLY_AS_ALIKE: f32 = 0.7;
/// The stars of a trace have this share of the fit of the matching's own, and at least this fit.
const NEARLY_AS_FIT: f32 = 0.85;
const LEAST_FIT: f32 = 0.8;
/// Their sum may fall short by this times the root of their number.
const SLACK: f32 = 0.1;
/// A trace follows only the rays with this lead.
const LEAST_LEAD: f32 = 0.1;
/// A trace moves a fifth of the nodes, within these bounds. Fewer could be chance.
const LENGTH: [usize; 2] = [4, 40];
/// Its nodes may differ from their new partners this many times as much as from their own, and by one edge more.
const NEARLY_AS_CLEAN: f32 = 1.5;
/// Two nodes are in the same place if, of about this many neighbours, one in so many is common to both.
const NEIGHBOURS_TRIED: usize = 16;
const COMMON_ONE_IN: usize = 4;

/// Some pairs that would follow from a mirror.
pub type Trace = Vec<(NodeId, NodeId)>;

pub fn find(model: &Model, pairing: &Pairing, run: &Run) -> Result<Vec<Trace>, Error> {
    let problem = model.problem;
    let length = (problem.fewest_nodes() / 5).clamp(LENGTH[0], LENGTH[1]);
    let tracer = Tracer { problem, pairing, length };
    let mut traces = probed(&tracer, run);
    if problem.sizes().iter().all(|&size| size <= SMALL_GRAPH) {
        traces.extend(next_best(&tracer, model, run)?);
    }
    Ok(traces)
}

/// What a dense pass over the whole graphs finds if it must keep away from the matching.
fn next_best(tracer: &Tracer, model: &Model, run: &Run) -> Result<Option<Trace>, Error> {
    let seeds = &model.problem.seeds;
    let free = [0, 1].map(|side| seeds.free(side).collect::<Vec<_>>());
    let nodes = free.each_ref().map(Vec::as_slice);
    let pass = Pass {
        model,
        settled: seeds,
        shunned: Some(tracer.pairing),
        nodes,
        style: Style::QUICK,
        salt: run.random_seed,
    };
    let likely = pass.guesses(run)?.into_iter().filter(|guess| guess.probability > 0.5);
    let moves = likely
        .map(|guess| (guess.source, guess.target))
        .filter(|&(source, target)| tracer.partner_elsewhere(source, target).is_some());
    Ok(tracer.borne_out(moves.collect()))
}

fn probed(tracer: &Tracer, run: &Run) -> Vec<Trace> {
    let Some(prober) = Prober::new(tracer.problem, run) else { return Vec::new() };
    let matched: Vec<NodeId> = tracer.pairing.pairs().map(|pair| pair.0).collect();
    let draw = |draw| matched.get(combine(run.random_seed, draw) as usize % (1 + matched.len() / 2)).copied();
    let mut sample: Vec<NodeId> = (0..SAMPLE).filter_map(draw).collect();
    sample.sort_unstable();
    sample.dedup();
    let targets: Vec<NodeId> = tracer.problem.sides[1].adjacency.nodes().collect();
    let traces = prober.probe([&sample, &targets], run, |at, lookalikes| {
        let source = sample[at];
        let likeness = |target| prober.portraits.likeness(source, target);
        let bar = likeness(tracer.pairing.target(source)?) - NEARLY_AS_ALIKE;
        let alike = lookalikes.into_iter().take(MOST_LOOKALIKES).filter(|&target| likeness(target) > bar);
        Some(alike.filter_map(|target| tracer.trace(&prober, (source, target))).collect::<Vec<_>>())
    });
    traces.concat()
}

struct Tracer<'a> {
    problem: &'a Problem<'a>,
    pairing: &'a Pairing,
    length: usize,
}

impl Tracer<'_> {
    /// Goes from star to star for as long as they fit about as well as the matching's own.
    fn trace(&self, prober: &Prober, start: (NodeId, NodeId)) -> Option<Trace> {
        let mut queue = VecDeque::from([start]);
        let mut seen = [start.0, start.1].map(|node| HashSet::from_iter([node]));
        let (mut moved, mut surplus) = (Vec::new(), 0.0);
        while moved.len() < self.length {
            let (source, target) = queue.pop_front()?;
            let Some(partner) = self.partner_elsewhere(source, target) else { continue };
            let Star { rays, fit, .. } = prober.star(source, target);
            surplus += fit - LEAST_FIT.max(NEARLY_AS_FIT * prober.star(source, partner).fit);
            if surplus < -SLACK * (moved.len() as f32).sqrt() {
                return None;
            }
            moved.push((source, target));
            let pairs = rays.iter().filter(|ray| ray.lead > LEAST_LEAD).map(|ray| ray.pair);
            queue.extend(pairs.filter(|pair| seen[0].insert(pair.0) && seen[1].insert(pair.1)));
        }
        self.borne_out(moved)
    }

    fn borne_out(&self, moved: Trace) -> Option<Trace> {
        let own: Trace =
            moved.iter().filter_map(|pair| Some((pair.0, self.pairing.target(pair.0)?))).collect();
        let is_clean =
            || self.differing_edges(&moved) <= NEARLY_AS_CLEAN * (self.differing_edges(&own) + 1.0);
        (moved.len() >= self.length && is_clean()).then_some(moved)
    }

    /// The source node's partner, if going to `target` instead is more than the classes and the sampler allow for.
    fn partner_elsewhere(&self, source: NodeId, target: NodeId) -> Option<NodeId> {
        let partner = self.pairing.target(source).filter(|_| !self.problem.is_seed(source))?;
        let moves_a_seed = self.problem.seeds.source(target).is_some();
        if moves_a_seed || self.pairing.holds_up_to_twins(&self.problem.classes, source, target) {
            return None;
        }
        let side = self.problem.sides[1];
        let tried = side.neighbours(target).iter().step_by(1 + side.degree(target) / NEIGHBOURS_TRIED);
        let common = tried.clone().filter(|&&other| side.adjacency.entry(partner, other).is_some()).count();
        (COMMON_ONE_IN * common <= tried.len()).then_some(partner)
    }

    /// The edges that only one side has: among these pairs, and as far as their degrees show.
    fn differing_edges(&self, pairs: &[(NodeId, NodeId)]) -> f32 {
        let [source, target] = self.problem.sides;
        let ends = |&(a, b): &(NodeId, NodeId)| {
            let differs = |&&(c, d): &&(NodeId, NodeId)| {
                source.adjacency.entry(a, c).is_some() != target.adjacency.entry(b, d).is_some()
            };
            pairs.iter().filter(differs).count() + source.degree(a).abs_diff(target.degree(b))
        };
        pairs.iter().map(ends).sum::<usize>() as f32 / 2.0
    }
}
