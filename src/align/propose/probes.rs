//! Probes: nodes of unusual surroundings that have one clear nearest neighbour among the [`super::embedding`]s.
//! They start large graphs with no hubs, and each of many components.

use std::cmp::Reverse;

use super::embedding::{EgoMatch, EmbeddingIndex};
use crate::align::budget::Budget;
use crate::align::hash::{combine, unit};
use crate::align::params::P;
use crate::align::problem::Guess;
use crate::align::problem::Matching;
use crate::align::problem::Problem;
use crate::align::problem::side::{FreeGroup, Side};
use crate::graph::NodeId;

/// Fresh attempts probe different parts. Otherwise they would all find the same chance likenesses,
/// and their agreement would prove nothing.
const PARTS: usize = 3;

/// One-to-one guesses among the nodes that `settled` leaves free.
pub fn guesses(
    problem: &Problem,
    settled: &Matching,
    part: Option<usize>,
    salt: u64,
    budget: &Budget,
) -> Vec<Guess> {
    let mut groups = problem.sides[0].free_groups(settled.of_side(0));
    // A small group next to anchors is better served by them.
    groups.retain(|group| group.nodes.len() > if group.is_anchored { P.small_group } else { 5 });
    // A path has nothing to be known by.
    groups.retain(|group| problem.sides[0].degree(group.nodes[0]) > 2);
    for group in groups.iter_mut().filter(|group| group.nodes.len() > PARTS * P.small_group) {
        // A group's nodes are in the order of a query, so each part lies together.
        let nodes = part.and_then(|part| group.nodes.chunks(group.nodes.len().div_ceil(PARTS)).nth(part));
        if let Some(nodes) = nodes {
            group.nodes = nodes.to_vec();
        }
    }
    if groups.is_empty() {
        return Vec::new();
    }
    let Some(index) = EmbeddingIndex::new(problem, budget) else { return Vec::new() };
    let targets: Vec<NodeId> = settled.free(1).collect();
    let mut probes = choose(problem.sides[0], &index, groups, salt);
    probes.sort_unstable_by_key(|probe| probe.0);
    let (sources, wanted_leads): (Vec<_>, Vec<_>) = probes.into_iter().unzip();
    let mut leaders = index.probe([&sources, &targets], budget, |at, nearest| {
        let mut egos: Vec<EgoMatch> =
            nearest.into_iter().map(|target| index.ego_match(sources[at], target)).collect();
        egos.sort_by(|a, b| a.fit.total_cmp(&b.fit));
        let best = egos.pop()?;
        let lead = (best.fit - egos.last().map_or(0.0, |next| next.fit))
            * (1.0 + best.neighbours.len() as f32).sqrt();
        (lead > wanted_leads[at]).then_some((lead, best))
    });
    leaders.sort_by(|a, b| b.0.total_cmp(&a.0));
    let pairs = leaders.iter().flat_map(|(_, ego)| {
        [(ego.centre, true)].into_iter().chain(
            ego.neighbours.iter().map(|neighbour| (neighbour.pair, neighbour.lead > P.least_similarity)),
        )
    });
    let mut taken = settled.clone();
    pairs
        .filter(|&((source, target), _)| taken.join_if_free(source, target))
        .map(|((source, target), leads)| Guess {
            source,
            target,
            probability: if leads { P.sure } else { 1.0 - P.likely },
        })
        .collect()
}

/// Free source nodes of high degree and unusual surroundings, from the largest group down, each with the lead that it needs.
fn choose(side: &Side, index: &EmbeddingIndex, mut groups: Vec<FreeGroup>, salt: u64) -> Vec<(NodeId, f32)> {
    groups.sort_by_key(|group| (Reverse(group.nodes.len()), combine(salt, group.nodes[0].into())));
    // The draw makes each attempt try other nodes.
    let promise = |node: NodeId| {
        index.embeddings.of(0, node).norm_squared.sqrt()
            * side.degree(node) as f32
            * (1.0 + unit(combine(salt, node.into())))
    };
    let mut probes = Vec::new();
    for mut group in groups {
        let size = group.nodes.len();
        // In a small group, where nothing else can help, nearly any lead is worth a try.
        let lead = if size <= P.small_group { P.probe_lead / 6.0 } else { P.probe_lead };
        group.nodes.sort_by_cached_key(|&node| Reverse(promise(node).to_bits()));
        probes.extend(
            group.nodes[..size.div_ceil(3).min(P.enough_probes.max(size / P.nodes_per_probe))]
                .iter()
                .map(|&node| (node, lead)),
        );
    }
    probes
}
