//! What tells nodes apart, as the keys that colour refinement starts from and follows.

use super::colours::{Links, Partition};
use super::edge_codes::EdgeCode;
use super::{Problem, both};
use crate::align::budget::Budget;
use crate::align::hash::combine;
use crate::graph::NodeId;

/// The evidence that counts in telling nodes apart. By default only edges do.
#[derive(Clone, Default, PartialEq)]
pub struct Distinctions {
    pub labels: bool,
    pub arcs: bool,
    pub types: bool,
    /// Types of equal name are one type. Otherwise those with equally many edges are.
    pub type_names: bool,
    pub prior: bool,
    /// Places in [`super::Tables::columns`].
    pub columns: Vec<usize>,
}

impl Distinctions {
    /// What partners cannot differ in.
    pub fn hard(problem: &Problem) -> Self {
        Self {
            labels: problem.tables.labels.as_ref().is_some_and(|labels| labels.are_all_known),
            ..Self::default()
        }
    }

    pub fn all(problem: &Problem) -> Self {
        let tables = problem.tables;
        Self {
            labels: tables.labels.is_some(),
            arcs: problem.sides[0].has_arcs,
            types: tables.types.is_some(),
            type_names: tables.types.is_some(),
            prior: tables.prior.is_some(),
            columns: (0..tables.columns.len()).collect(),
        }
    }
}

impl Problem<'_> {
    /// Seeds are left out, since an attempt must not know those that are withheld from it.
    pub fn node_key(&self, by: &Distinctions, side: usize, node: NodeId) -> u64 {
        let (tables, original) = (self.tables, self.sides[side].original[node as usize]);
        let keys = [
            self.distance_profiles.as_ref().map(|profiles| profiles[side][node as usize]),
            tables
                .labels
                .as_ref()
                .filter(|_| by.labels)
                .map(|labels| labels.of_node[side][original as usize].into()),
            tables.prior.as_ref().filter(|_| by.prior).map(|prior| prior.keys[side][original as usize]),
            (tables.types.as_ref().filter(|_| by.types)).map(|types| {
                types[side].key(types[side].of_node.get(original).iter().copied(), by.type_names)
            }),
        ];
        let columns = by.columns.iter().map(|&column| tables.key(column, side, original));
        keys.into_iter().flatten().chain(columns).fold(self.sides[side].degree(node) as u64, combine)
    }

    #[inline]
    pub fn edge_key(&self, by: &Distinctions, side: usize, code: EdgeCode) -> u64 {
        let types = self.tables.types.as_ref().filter(|_| by.types);
        let types = types
            .map_or(0, |types| types[side].key(types[side].roles(code).map(|role| role.0), by.type_names));
        types ^ if by.arcs { code.levels() } else { 0 }
    }

    pub fn classes_by(&self, by: &Distinctions, budget: &Budget) -> [Partition; 2] {
        both(|side| {
            let key = |(node, &seed): (NodeId, &NodeId)| combine(self.node_key(by, side, node), seed.into());
            let keys = (0..).zip(self.seeds.of_side(side)).map(key);
            Partition::refined(&Edges { problem: self, by, side }, keys, || budget.cancelled())
        })
    }

    /// The classes of colour refinement on the edges alone.
    pub fn plain_classes(&self, side: usize, budget: &Budget) -> Partition {
        let degrees = self.sides[side].adjacency.nodes().map(|node| self.sides[side].degree(node) as u64);
        Partition::refined(&Edges { problem: self, by: &Distinctions::default(), side }, degrees, || {
            budget.cancelled()
        })
    }
}

struct Edges<'a> {
    problem: &'a Problem<'a>,
    by: &'a Distinctions,
    side: usize,
}

impl Links for Edges<'_> {
    #[inline]
    fn each(&self, node: NodeId, mut visit: impl FnMut(NodeId, u64)) {
        let Self { problem, by, side } = *self;
        problem.sides[side]
            .edges(node)
            .for_each(|(neighbour, code)| visit(neighbour, problem.edge_key(by, side, code)));
    }
}
