//! The two graphs in the engine's numbering, what may match what, and the matching.

pub mod colours;
pub mod components;
mod distance_profile;
pub mod edge_codes;
mod interchangeable;
mod labels;
mod matching;
pub mod numbers;
pub mod prior;
mod seed_facts;
pub mod side;
mod tables;
pub mod texts;
pub mod triangles;
pub mod types;

pub use interchangeable::Distinctions;
pub use matching::{Guess, Matching};
pub use tables::Tables;

use std::sync::OnceLock;

use super::budget::Budget;
use super::lists::Lists;
use crate::graph::NodeId;
use colours::Partition;
use components::Components;
use edge_codes::EdgeCode;
use numbers::NumberTable;
use seed_facts::SeedFacts;
use side::Side;

/// Arrays of two hold the source's part, then the target's.
pub struct Problem<'a> {
    pub sides: [&'a Side; 2],
    pub tables: &'a Tables<'a>,
    pub seeds: Matching,
    pub seed_facts: SeedFacts,
    pub random_seed: u64,
    /// With direction or weights: what each node sends and receives, as features of its own.
    pub profiles: Option<NumberTable>,
    pub log_degree: [Vec<f32>; 2],
    pub components: [Components; 2],
    /// Interchangeable nodes: those that neither structure nor knowledge tells apart.
    pub classes: [Partition; 2],
    /// Set for regular graphs, whose classes are then finer than those of colour refinement.
    pub distance_profiles: Option<[Vec<u64>; 2]>,
    /// For each source node, the targets of most alike features. It is filled in when first needed.
    pub nearest: OnceLock<Lists<NodeId>>,
    /// Set for graphs with the same edges: a number for each node, which its partner must have too.
    pub orbits: OnceLock<[Vec<u32>; 2]>,
    /// For a decoy: matchings whose pairs it may not use.
    pub shunned: Vec<Matching>,
    surroundings: [OnceLock<[Vec<f32>; 2]>; 2],
}

/// Works out something for each side at once.
pub fn both<T: Send>(of_side: impl Fn(usize) -> T + Sync) -> [T; 2] {
    rayon::join(|| of_side(0), || of_side(1)).into()
}

impl<'a> Problem<'a> {
    pub fn new(
        sides: [&'a Side; 2],
        tables: &'a Tables,
        seeds: Matching,
        random_seed: u64,
        budget: &Budget,
    ) -> Self {
        let log_degrees =
            |side: &Side| side.adjacency.nodes().map(|node| (side.degree(node) as f32 + 0.5).ln()).collect();
        let mut problem = Self {
            sides,
            tables,
            seed_facts: SeedFacts::new(sides, &seeds),
            seeds,
            random_seed,
            profiles: sides[0].has_arcs.then(|| profiles(sides)),
            log_degree: both(|side| log_degrees(sides[side])),
            components: both(|side| Components::new(sides[side])),
            classes: Default::default(),
            distance_profiles: None,
            nearest: OnceLock::new(),
            orbits: OnceLock::new(),
            shunned: Vec::new(),
            surroundings: Default::default(),
        };
        let all = Distinctions::all(&problem);
        problem.classes = problem.classes_by(&all, budget);
        if (0..2).all(|side| distance_profile::could_help(sides[side], &problem.classes[side])) {
            problem.distance_profiles = Some(sides.map(|side| distance_profile::keys(side, budget)));
            problem.classes = problem.classes_by(&all, budget);
        }
        problem
    }

    /// For each node, its log degree against the mean, averaged over its neighbours once and twice.
    pub fn surroundings(&self, side: usize) -> &[Vec<f32>; 2] {
        self.surroundings[side].get_or_init(|| {
            let graph = self.sides[side];
            let mean = (2.0 * graph.adjacency.edge_count() as f32 / graph.len() as f32 + 0.5).ln();
            let average = |values: &[f32], offset: f32| {
                let mean = |node, sum: f32| sum / graph.degree(node).max(1) as f32;
                graph.gathered(|other| values[other as usize] - offset, mean)
            };
            let once = average(&self.log_degree[side], mean);
            let twice = average(&once, 0.0);
            [once, twice]
        })
    }

    pub fn sizes(&self) -> [usize; 2] {
        self.sides.map(Side::len)
    }

    pub fn edges(&self) -> [usize; 2] {
        self.sides.map(|side| side.adjacency.edge_count())
    }

    pub fn fewest_nodes(&self) -> usize {
        self.sizes()[0].min(self.sizes()[1])
    }

    pub fn most_edges(&self) -> usize {
        self.edges()[0].max(self.edges()[1])
    }

    #[inline]
    pub fn is_seed(&self, source: NodeId) -> bool {
        self.seeds.target(source).is_some()
    }

    /// A pair in the user's numbering, which the tables keep.
    #[inline]
    pub fn original(&self, source: NodeId, target: NodeId) -> (NodeId, NodeId) {
        (self.sides[0].original[source as usize], self.sides[1].original[target as usize])
    }

    #[inline]
    pub fn allows(&self, source: NodeId, target: NodeId) -> bool {
        self.shunned.iter().all(|shunned| shunned.target(source) != Some(target))
            && self.orbits.get().is_none_or(|orbits| orbits[0][source as usize] == orbits[1][target as usize])
            && self.tables.labels.as_ref().is_none_or(|labels| {
                let (source, target) = self.original(source, target);
                labels.allow(source, target)
            })
    }

    pub fn forbids_pairs(&self) -> bool {
        self.tables.labels.is_some() || self.orbits.get().is_some() || !self.shunned.is_empty()
    }

    /// The edges of a pair's source that `matching` conserves: the neighbour, its partner, and the edge on each side.
    #[inline]
    pub fn conserved(
        &self,
        matching: &Matching,
        source: NodeId,
        target: NodeId,
    ) -> impl Iterator<Item = (NodeId, NodeId, [EdgeCode; 2])> {
        self.conserved_among(matching, source, target, NodeId::MAX)
    }

    /// The same towards the neighbours before `end`. With the source itself as the end, each edge comes up once.
    #[inline]
    pub fn conserved_among(
        &self,
        matching: &Matching,
        source: NodeId,
        target: NodeId,
        end: NodeId,
    ) -> impl Iterator<Item = (NodeId, NodeId, [EdgeCode; 2])> {
        let (row, first) = (self.sides[1].neighbours(target), self.sides[1].adjacency.entries(target).start);
        self.sides[0].edges(source).take_while(move |edge| edge.0 < end).filter_map(
            move |(neighbour, code)| {
                let image = matching.target(neighbour)?;
                Some((
                    neighbour,
                    image,
                    [code, self.sides[1].codes.get(first + row.binary_search(&image).ok()?)],
                ))
            },
        )
    }

    /// Whether there is evidence whose worth has to be learned.
    pub fn has_soft_evidence(&self) -> bool {
        self.sides[0].has_arcs || self.tables.prior.is_some() || !self.tables.columns.is_empty()
    }
}

/// For each node: its summed levels in each direction, the share that goes out, and its mean level.
fn profiles(sides: [&Side; 2]) -> NumberTable {
    let columns = both(|side| {
        let mut columns: [Vec<f64>; 4] = Default::default();
        for node in sides[side].adjacency.nodes() {
            let sum = |value: fn(EdgeCode) -> usize| {
                sides[side].edges(node).map(|edge| value(edge.1)).sum::<usize>() as f64
            };
            let (outgoing, incoming) = (sum(EdgeCode::outgoing), sum(EdgeCode::incoming));
            let arcs = sum(|code| code.outgoing().min(1) + code.incoming().min(1));
            let row = [
                outgoing,
                incoming,
                (outgoing + 0.5) / (outgoing + incoming + 1.0),
                (outgoing + incoming) / arcs.max(1.0),
            ];
            columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        }
        columns
    });
    NumberTable::new(&columns[0].iter().zip(&columns[1]).map(|(a, b)| [&a[..], b]).collect::<Vec<_>>())
}
