//! The whole alignment as a few groups of nodes, small enough to draw whatever the graphs' size.
//!
//! Groups of equal size are grown breadth first in the merged graph, then tightened by label
//! propagation (Raghavan, Albert and Kumara) with a cap on their size.

use std::cmp::Reverse;
use std::collections::VecDeque;

use serde::Serialize;
use utoipa::ToSchema;

use super::Aligned;
use super::merged::{Merged, MergedEdge};

const MOST_GROUPS: usize = 60;
const NO_GROUP: u8 = u8::MAX;
/// Propagation visits about this many edges at most, beyond its first round.
const EDGE_VISITS: usize = 20_000_000;
const MOST_ROUNDS: usize = 10;

/// Both graphs merged, in at most 60 groups of nodes that are close together.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Overview {
    /// Largest first. Every node of both graphs is in one.
    groups: Vec<NodeGroup>,
    /// The pairs of groups that have edges between them.
    links: Vec<GroupLink>,
}

/// Some nodes of both graphs. A node is in the group of its partner.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
struct NodeGroup {
    /// The name of its best connected node: in the source, if that has it.
    #[schema(example = "ada")]
    name: String,
    /// Its matches.
    #[schema(example = 16)]
    matched: u64,
    /// Its source nodes with no partner.
    #[schema(example = 1)]
    only_in_source: u64,
    /// Its target nodes with no partner.
    #[schema(example = 0)]
    only_in_target: u64,
    /// The mean confidence of its matches, if it has any.
    #[schema(example = 0.97)]
    confidence: Option<f32>,
    /// The source node of its least confident match.
    #[schema(example = "bea")]
    least_confident: Option<String>,
    /// Its source node with the most edges that only one graph has, if any has such an edge.
    #[schema(example = "cyd")]
    most_changed: Option<String>,
    /// The edges within it.
    edges: EdgeCounts,
}

/// The edges between two groups, in either direction.
#[derive(Clone, Debug, Serialize, ToSchema)]
struct GroupLink {
    /// A position in `groups`, from 0.
    #[schema(example = 0)]
    from: usize,
    /// A later position.
    #[schema(example = 3)]
    to: usize,
    /// The edges between them.
    edges: EdgeCounts,
}

/// Edges, or in a directed job arcs, by the graphs that have them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
struct EdgeCounts {
    /// In both graphs.
    #[schema(example = 40)]
    shared: u64,
    /// Only in the source.
    #[schema(example = 3)]
    only_in_source: u64,
    /// Only in the target.
    #[schema(example = 2)]
    only_in_target: u64,
}

pub fn overview(aligned: &Aligned) -> Overview {
    let make = || {
        let merged = Merged(aligned);
        let members = partition(merged);
        let mut group_of = vec![0; merged.places()];
        for (group, places) in members.iter().enumerate() {
            places.iter().for_each(|&place| group_of[place as usize] = group as u8);
        }
        let mut counts = vec![[EdgeCounts::default(); MOST_GROUPS]; members.len()];
        let mut changes = vec![0u32; merged.places()];
        let mut count = |MergedEdge { places, ends }| {
            let [from, to] = places.map(|place| usize::from(group_of[place]));
            let counts = &mut counts[from.min(to)][from.max(to)];
            match ends {
                [Some(_), Some(_)] => return counts.shared += 1,
                [Some(_), None] => counts.only_in_source += 1,
                _ => counts.only_in_target += 1,
            }
            places.into_iter().for_each(|place| changes[place] += 1);
        };
        (0..merged.places()).for_each(|place| merged.edges(place, &mut count));
        let pairs = (0..members.len()).flat_map(|from| (from + 1..members.len()).map(move |to| (from, to)));
        let links = pairs.map(|(from, to)| GroupLink { from, to, edges: counts[from][to] });
        let group = |(at, places): (usize, &Vec<u32>)| describe(merged, places, &changes, counts[at][at]);
        Overview {
            groups: members.iter().enumerate().map(group).collect(),
            links: links.filter(|link| link.edges != EdgeCounts::default()).collect(),
        }
    };
    aligned.alignment.overview.get_or_init(make).clone()
}

/// The places of each group, largest first.
fn partition(merged: Merged) -> Vec<Vec<u32>> {
    let places = || (0..merged.places()).filter(|&place| merged.nodes(place).is_some());
    let size = places().count().div_ceil(MOST_GROUPS);
    let (mut group_of, mut sizes) = (vec![NO_GROUP; merged.places()], [0; MOST_GROUPS]);
    let (mut group, mut frontier) = (0, VecDeque::new());
    for start in places() {
        frontier.push_back(start);
        while let Some(place) = frontier.pop_front() {
            if group_of[place] != NO_GROUP {
                continue;
            }
            if sizes[group] == size {
                group += 1;
                frontier.clear();
            }
            (group_of[place], sizes[group]) = (group as u8, sizes[group] + 1);
            merged.neighbours(place, |next| frontier.extend((group_of[next] == NO_GROUP).then_some(next)));
        }
    }

    let visits: usize = merged.0.graphs.iter().map(|graph| 2 * graph.edge_count()).sum();
    let rounds = if size == 1 { 0 } else { (EDGE_VISITS / visits.max(1)).clamp(1, MOST_ROUNDS) };
    for place in (0..rounds).flat_map(|_| places()) {
        let (own, mut votes) = (usize::from(group_of[place]), [0u32; MOST_GROUPS]);
        merged.neighbours(place, |next| votes[usize::from(group_of[next])] += 1);
        let is_better = |best: usize, other: usize| votes[other] > votes[best] && sizes[other] < 4 * size;
        let best =
            (0..MOST_GROUPS).fold(own, |best, other| if is_better(best, other) { other } else { best });
        sizes[own] -= 1;
        sizes[best] += 1;
        group_of[place] = best as u8;
    }

    let mut members = vec![Vec::new(); MOST_GROUPS];
    places().for_each(|place| members[usize::from(group_of[place])].push(place as u32));
    members.retain(|places| !places.is_empty());
    members.sort_by_key(|places| Reverse(places.len()));
    members
}

fn describe(merged: Merged, places: &[u32], changes: &[u32], edges: EdgeCounts) -> NodeGroup {
    let (aligned, places) = (merged.0, places.iter().map(|&place| place as usize));
    let nodes = |place| merged.nodes(place).unwrap_or_default();
    let those =
        |wanted| places.clone().filter(move |&place| nodes(place).map(|node| node.is_some()) == wanted);
    let degree = |place: &usize| -> usize {
        (0..2).filter_map(|side| Some(aligned.graphs[side].adjacency().degree(nodes(*place)[side]?))).sum()
    };
    let (name, confidence) = (|place| merged.name(place).to_owned(), &aligned.alignment.confidence);
    let matched = those([true; 2]).count();
    let total: f64 = those([true; 2]).map(|place| f64::from(confidence[place])).sum();
    let changed = places.clone().filter(|&place| nodes(place)[0].is_some() && changes[place] > 0);
    NodeGroup {
        name: places.clone().max_by_key(degree).map(name).unwrap_or_default(),
        matched: matched as u64,
        only_in_source: those([true, false]).count() as u64,
        only_in_target: those([false, true]).count() as u64,
        confidence: (matched > 0).then(|| (total / matched as f64) as f32),
        least_confident: those([true; 2]).min_by(|&a, &b| confidence[a].total_cmp(&confidence[b])).map(name),
        most_changed: changed.max_by_key(|&place| changes[place]).map(name),
        edges,
    }
}
