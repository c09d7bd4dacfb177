//! The types on each edge of one graph. A role is a type and a direction, as one end of the edge sees it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::edge_codes::{EdgeCode, opposite_entries};
use crate::align::hash::{combine, mix, of_multiset, of_text};
use crate::align::lists::Lists;
use crate::align::params::P;
use crate::graph::{Graph, INCOMING, NodeId, OUTGOING, TypedEdges};

/// A role is its type times this, plus its directions. A self loop has no direction.
pub const DIRECTIONS: u32 = 4;
/// A table of this many squared stays in cache.
const COMMON_ROLES: usize = 1024;

/// In the user's numbering.
pub struct TypeTable {
    /// For each entry, its roles, each with its specificity: the log of how much the role narrows
    /// down its ends' edges. A hub's one rare edge tells as much as a leaf's.
    roles: Lists<(u32, f32)>,
    /// For each node, its distinct roles, self loops included.
    pub of_node: Lists<u32>,
    /// For each node, a few of those that are among the `common_roles`, by their rank there.
    pub profiles: Lists<u16>,
    pub common_roles: usize,
    /// For each type, the hash of its name, and its number of edges.
    pub types: Vec<(u64, u32)>,
}

impl TypeTable {
    pub fn new(graph: &Graph, typed: &TypedEdges, directed: bool) -> Self {
        let adjacency = graph.adjacency();
        let mut types: Vec<_> = typed.names().iter().map(|name| (of_text(name), 0)).collect();
        typed.edges().iter().for_each(|edge| types[edge.kind as usize].1 += 1);
        let [outgoing, incoming] = if directed { [OUTGOING, INCOMING] } else { [OUTGOING | INCOMING; 2] };
        let ends = typed.edges().par_iter().flat_map_iter(|edge| {
            let end = |(from, to, direction): (NodeId, NodeId, u8)| {
                Some((adjacency.entry(from, to)? as u32, edge.kind * DIRECTIONS + u32::from(direction)))
            };
            [(edge.from, edge.to, outgoing), (edge.to, edge.from, incoming)].into_iter().filter_map(end)
        });
        let mut ends: Vec<(u32, u32)> = ends.collect();
        ends.par_sort_unstable();
        ends.dedup_by(|next, kept| {
            let is_mutual = next.0 == kept.0 && next.1 / DIRECTIONS == kept.1 / DIRECTIONS;
            kept.1 |= if is_mutual { next.1 } else { 0 };
            is_mutual
        });
        let mut roles =
            Lists::grouped(2 * graph.edge_count(), ends.iter().map(|&(entry, role)| (entry, (role, 0.0))));
        drop(ends);

        let mut loops = typed.edges().iter().filter(|edge| edge.from == edge.to).peekable();
        let (mut of_node, mut counts) = (Lists::default(), vec![0u32; types.len() * DIRECTIONS as usize]);
        for node in adjacency.nodes() {
            let entries = adjacency.entries(node);
            let span = entries.clone().map(|entry| roles.range(entry as u32)).reduce(|a, b| a.start..b.end);
            let own = &mut roles.items[span.unwrap_or_default()];
            own.iter().for_each(|&(role, _)| counts[role as usize] += 1);
            for (role, specificity) in own.iter_mut() {
                *specificity =
                    P.role_specificity * (entries.len() as f32 / counts[*role as usize] as f32).ln();
            }
            let distinct =
                own.iter().map(|end| end.0).filter(|&role| std::mem::take(&mut counts[role as usize]) > 0);
            let own_loops = std::iter::from_fn(|| loops.next_if(|edge| edge.from == node));
            of_node.push(distinct.chain(own_loops.map(|edge| edge.kind * DIRECTIONS)));
        }
        for (entry, opposite) in opposite_entries(adjacency).enumerate().filter(|ends| ends.0 < ends.1) {
            for (near, far) in roles.range(entry as u32).zip(roles.range(opposite as u32)) {
                let share =
                    types[(roles.items[near].0 / DIRECTIONS) as usize].1 as f32 / typed.edges().len() as f32;
                let both = roles.items[near].1 + roles.items[far].1 + P.role_frequency * share.ln();
                (roles.items[near].1, roles.items[far].1) = (both, both);
            }
        }
        // Ties go by the number of edges, and only then by name.
        of_node.items.iter().for_each(|&role| counts[role as usize] += 1);
        let mut common: Vec<usize> = (0..counts.len()).filter(|&role| counts[role] > 1).collect();
        common.sort_by_key(|&role| Reverse((counts[role], types[role / DIRECTIONS as usize].1)));
        common.truncate(COMMON_ROLES);
        let mut ranks = vec![None; counts.len()];
        (0..).zip(&common).for_each(|(rank, &role)| ranks[role] = Some(rank));
        let profiles = Lists::new(of_node.iter().map(|roles| {
            let mut profile: Vec<u16> = roles.iter().filter_map(|&role| ranks[role as usize]).collect();
            profile.sort_unstable();
            profile.into_iter().take(P.profile_roles)
        }));
        Self { roles, of_node, profiles, common_roles: common.len(), types }
    }

    pub fn role_count(&self) -> usize {
        self.types.len() * DIRECTIONS as usize
    }

    /// An edge's roles, each with its specificity.
    #[inline]
    pub fn roles(&self, code: EdgeCode) -> impl Iterator<Item = (u32, f32)> + Clone {
        let oriented = move |&(role, specificity): &(u32, f32)| {
            (if code.typed_entry & 1 == 1 { reversed(role) } else { role }, specificity)
        };
        self.roles.get(code.typed_entry / 2).iter().map(oriented)
    }

    /// A hash of some roles, in which a type is known by its name, or else by its number of edges.
    pub fn key(&self, roles: impl Iterator<Item = u32>, by_name: bool) -> u64 {
        of_multiset(roles.map(|role| {
            let (name, edges) = self.types[(role / DIRECTIONS) as usize];
            combine(if by_name { name } else { mix(edges.into()) }, (role % DIRECTIONS).into())
        }))
    }
}

/// The same role from the edge's other end.
#[inline]
pub fn reversed(role: u32) -> u32 {
    role & !3 | (role & 1) << 1 | (role & 2) >> 1
}
