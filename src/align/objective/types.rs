//! Edge types as evidence. The two graphs may name them differently, so the conserved edges say which
//! role corresponds to which, as in PARIS (Suchanek, Abiteboul and Senellart, 2011).

use foldhash::HashMap;
use rayon::prelude::*;

use super::role_profiles::RoleProfiles;
use crate::align::TypeMatch;
use crate::align::params::P;
use crate::align::problem::edge_codes::EdgeCode;
use crate::align::problem::types::{DIRECTIONS, TypeTable, reversed};
use crate::align::problem::{Matching, Problem};
use crate::graph::NodeId;

pub struct TypeModel {
    /// For a source role and a target role, the log of the geometric mean of each one's share of the other's edges.
    correspondence: HashMap<u64, f32>,
    pub profiles: RoleProfiles,
    /// The mutual information of a conserved edge's roles on the two sides.
    pub information: f32,
}

fn key(source: u32, target: u32) -> u64 {
    u64::from(source) << 32 | u64::from(target)
}

impl TypeModel {
    /// `None` if the types of conserved edges agree no more than by chance.
    pub fn fitted(problem: &Problem, tables: &[TypeTable; 2], matching: &Matching) -> Option<Self> {
        let counts = role_counts(problem, tables, matching);
        let mut totals = tables.each_ref().map(|table| vec![0.0f32; table.role_count()]);
        counts
            .iter()
            .for_each(|&(roles, count)| (0..2).for_each(|side| totals[side][roles[side] as usize] += count));
        let all: f32 = totals[0].iter().sum();
        let information = |&([a, b], count): &([u32; 2], f32)| {
            // Each edge is judged by the others, and chance gets half the weight.
            let expected = totals[0][a as usize] * totals[1][b as usize] / all;
            count * (((count - 1.0).max(0.0) + expected) / (2.0 * expected)).ln()
        };
        let information = counts.iter().map(information).sum::<f32>() / all.max(1.0);
        let counts = with_equal_names(counts, tables, all);
        let has_witnesses = all >= 4.0 * P.enough_witnesses as f32;
        if counts.is_empty() || (has_witnesses && information < P.least_type_information) {
            return None;
        }

        let log_share = |([a, b], count): ([u32; 2], f32)| {
            let shrunk =
                (totals[0][a as usize] + P.role_pseudocount) * (totals[1][b as usize] + P.role_pseudocount);
            // Half of one edge may be luck.
            (key(a, b), ((count - count.min(1.0) / 2.0) / shrunk.sqrt()).min(1.0).ln())
        };
        let profiles = RoleProfiles::fitted(tables, matching.pairs().map(|(u, v)| problem.original(u, v)));
        Some(Self { correspondence: counts.into_iter().map(log_share).collect(), profiles, information })
    }

    /// What the types of its two copies add to a conserved edge: each source role counts with the target role that suits it best.
    #[inline]
    pub fn edge_log_ratio(&self, tables: &[TypeTable; 2], [source, target]: [EdgeCode; 2]) -> f32 {
        let above_floor = |(a, own): (u32, f32)| {
            let log_ratio =
                |(b, other): (u32, f32)| Some(self.correspondence.get(&key(a, b))? + (own + other) / 2.0);
            tables[1].roles(target).filter_map(log_ratio).fold(P.role_floor, f32::max) - P.role_floor
        };
        P.role_floor + tables[0].roles(source).map(above_floor).sum::<f32>()
    }

    /// The types that conserved edges have. Of several on one edge, each source type takes the target type that suits it best.
    pub fn matches(&self, problem: &Problem, tables: &[TypeTable; 2], matching: &Matching) -> Vec<TypeMatch> {
        let mut counts = HashMap::<[u32; 2], u64>::default();
        let mut totals = vec![0; tables[0].types.len()];
        for (source, target) in matching.pairs() {
            for (.., codes) in problem.conserved_among(matching, source, target, source) {
                for (a, _) in tables[0].roles(codes[0]) {
                    let suitability =
                        |b: &u32| self.correspondence.get(&key(a, *b)).copied().unwrap_or(f32::MIN);
                    let targets = tables[1].roles(codes[1]).map(|role| role.0);
                    let Some(b) = targets.max_by(|x, y| suitability(x).total_cmp(&suitability(y))) else {
                        continue;
                    };
                    *counts.entry([a / DIRECTIONS, b / DIRECTIONS]).or_default() += 1;
                    totals[(a / DIRECTIONS) as usize] += 1;
                }
            }
        }
        let row = |([source_type, target_type], edges): ([u32; 2], u64)| TypeMatch {
            source_type,
            target_type,
            edges,
            share: edges as f32 / totals[source_type as usize] as f32,
        };
        let mut rows: Vec<_> = counts.into_iter().map(row).collect();
        rows.sort_unstable_by_key(|row| (std::cmp::Reverse(row.edges), row.source_type, row.target_type));
        rows
    }
}

/// How often conserved edges have each pair of roles, in order of the roles. An edge with several shares its count among them.
fn role_counts(problem: &Problem, tables: &[TypeTable; 2], matching: &Matching) -> Vec<([u32; 2], f32)> {
    // Whole numbers add up the same in any order.
    const UNIT: u64 = 5040;
    let count = |mut counts: HashMap<[u32; 2], u64>, source: NodeId| {
        let edges = matching
            .target(source)
            .into_iter()
            .flat_map(|target| problem.conserved_among(matching, source, target, source));
        for (.., codes) in edges {
            let [sources, targets] = [0, 1].map(|side| tables[side].roles(codes[side]).map(|role| role.0));
            let share = UNIT / sources.clone().count().max(targets.clone().count()) as u64;
            sources.for_each(|a| targets.clone().for_each(|b| *counts.entry([a, b]).or_default() += share));
        }
        counts
    };
    let nodes = problem.sides[0].adjacency.nodes().into_par_iter().with_min_len(4096);
    let both_ways = |([a, b], count): ([u32; 2], u64)| [([a, b], count), ([reversed(a), reversed(b)], count)];
    let mut counts: Vec<_> = nodes
        .fold(HashMap::default, count)
        .flat_map_iter(|counts| counts.into_iter().flat_map(both_ways))
        .collect();
    counts.sort_unstable();
    let sum = |equal: &[([u32; 2], u64)]| {
        (equal[0].0, equal.iter().map(|count| count.1).sum::<u64>() as f32 / UNIT as f32)
    };
    counts.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}

/// Adds pseudo-counts for types of equal name, as far as the conserved edges bear such names out.
fn with_equal_names(
    mut counts: Vec<([u32; 2], f32)>,
    tables: &[TypeTable; 2],
    all: f32,
) -> Vec<([u32; 2], f32)> {
    let name = |side: usize, role: u32| tables[side].types[(role / DIRECTIONS) as usize].0;
    let agreeing: f32 =
        counts.iter().filter(|([a, b], _)| name(0, *a) == name(1, *b)).map(|count| count.1).sum();
    let trust = (agreeing + P.role_pseudocount) / (all + P.role_pseudocount);
    let roles = |side: usize| {
        (0..tables[side].role_count() as u32).map(move |role| ((name(side, role), role % DIRECTIONS), role))
    };
    let by_name: HashMap<_, _> = roles(1).collect();
    counts.extend(
        roles(0).filter_map(|(name, a)| Some(([a, *by_name.get(&name)?], trust * P.role_pseudocount))),
    );
    counts.sort_by_key(|count| count.0);
    counts
        .chunk_by(|a, b| a.0 == b.0)
        .map(|equal| (equal[0].0, equal.iter().map(|count| count.1).sum()))
        .collect()
}
