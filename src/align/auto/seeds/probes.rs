//! Anchors from probes: nodes of unusual surroundings that have one clear lookalike.
//! They start large graphs with no hubs, and each of many components.

use std::cmp::Reverse;

use crate::align::auto::probe::{Prober, Star};
use crate::align::hash::{combine, unit};
use crate::align::model::Problem;
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::Guess;
use crate::align::run::Run;
use crate::align::side::{FreeGroup, LARGEST_ISLAND, Side};
use crate::graph::NodeId;

/// Fresh attempts probe different parts. Otherwise they would all find the same chance likenesses,
/// and their agreement would prove nothing.
pub const PARTS: usize = 3;
/// A group of free nodes gets a probe for each so many of them, up to a number that starts most graphs.
const NODES_PER_PROBE: usize = 3;
const ENOUGH_PROBES: usize = 512;
/// A vast group gets more, since growth carries only so far from each.
const NODES_PER_FURTHER_PROBE: usize = 80;
/// A group of this many nodes has nothing to be known by.
const TOO_SMALL: usize = 5;
/// The most pairs of portraits that one attempt compares.
const MOST_COMPARISONS: usize = 4_000_000_000;
/// A star is believed if its lead over the next, times the root of its size, is this much.
/// On an island, where nothing else can help, nearly any lead is worth a try.
const CLEAR_LEAD: f32 = 0.6;
const ISLAND_LEAD: f32 = 0.1;
/// The probability of a pair of a believed star: if it has a close rival there, and if it leads by this much.
const PROBABILITY: [f32; 2] = [0.4, 0.9];
const PAIR_LEAD: f32 = 0.3;

/// One-to-one guesses among the nodes that `settled` leaves free.
pub fn guesses(
    problem: &Problem,
    settled: &Pairing,
    part: Option<usize>,
    salt: u64,
    run: &Run,
) -> Vec<Guess> {
    let mut groups = problem.sides[0].free_groups(settled.of_side(0));
    // A small group next to anchors is better served by them.
    groups.retain(|group| group.nodes.len() > if group.is_anchored { LARGEST_ISLAND } else { TOO_SMALL });
    // A path has nothing to be known by.
    groups.retain(|group| problem.sides[0].degree(group.nodes[0]) > 2);
    for group in groups.iter_mut().filter(|group| group.nodes.len() > PARTS * LARGEST_ISLAND) {
        // A group's nodes are in the order of a search, so each part lies together.
        let nodes = part.and_then(|part| group.nodes.chunks(group.nodes.len().div_ceil(PARTS)).nth(part));
        if let Some(nodes) = nodes {
            group.nodes = nodes.to_vec();
        }
    }
    if groups.is_empty() {
        return Vec::new();
    }
    let Some(prober) = Prober::new(problem, run) else { return Vec::new() };
    let targets: Vec<NodeId> = settled.free(1).collect();
    let mut probes = choose(problem.sides[0], &prober, groups, salt);
    probes.truncate(MOST_COMPARISONS / targets.len().max(1));
    probes.sort_unstable_by_key(|probe| probe.0);
    let (sources, wanted_leads): (Vec<_>, Vec<_>) = probes.into_iter().unzip();
    let mut leaders = prober.probe([&sources, &targets], run, |at, lookalikes| {
        let mut stars: Vec<Star> =
            lookalikes.into_iter().map(|target| prober.star(sources[at], target)).collect();
        stars.sort_by(|a, b| a.fit.total_cmp(&b.fit));
        let best = stars.pop()?;
        let lead =
            (best.fit - stars.last().map_or(0.0, |next| next.fit)) * (1.0 + best.rays.len() as f32).sqrt();
        (lead > wanted_leads[at]).then_some((lead, best))
    });
    leaders.sort_by(|a, b| b.0.total_cmp(&a.0));
    let pairs = leaders.iter().flat_map(|(_, star)| {
        [(star.centre, true)].into_iter().chain(star.rays.iter().map(|ray| (ray.pair, ray.lead > PAIR_LEAD)))
    });
    let mut taken = settled.clone();
    pairs
        .filter(|&((source, target), _)| taken.join_if_free(source, target))
        .map(|((source, target), leads)| Guess {
            source,
            target,
            probability: PROBABILITY[usize::from(leads)],
        })
        .collect()
}

/// Free source nodes of high degree and unusual surroundings, from the largest group down, each with the lead that it needs.
fn choose(side: &Side, prober: &Prober, mut groups: Vec<FreeGroup>, salt: u64) -> Vec<(NodeId, f32)> {
    groups.sort_by_key(|group| (Reverse(group.nodes.len()), combine(salt, group.nodes[0].into())));
    // The draw makes each attempt try other nodes.
    let promise = |node: NodeId| {
        prober.portraits.of(0, node).oddness.sqrt()
            * side.degree(node) as f32
            * (1.0 + unit(combine(salt, node.into())))
    };
    let mut probes = Vec::new();
    for mut group in groups {
        let size = group.nodes.len();
        let lead = if size <= LARGEST_ISLAND { ISLAND_LEAD } else { CLEAR_LEAD };
        group.nodes.sort_by_cached_key(|&node| Reverse(promise(node).to_bits()));
        probes.extend(
            group.nodes
                [..size.div_ceil(NODES_PER_PROBE).min(ENOUGH_PROBES.max(size / NODES_PER_FURTHER_PROBE))]
                .iter()
                .map(|&node| (node, lead)),
        );
    }
    probes
}
