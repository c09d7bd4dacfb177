//! The two graphs and all that is known of their nodes, in the engine's numbering.

use std::sync::OnceLock;

use super::arcs;
use super::features::FeatureTable;
use super::prior::PriorTable;
use super::seeds::SeedFacts;
use crate::align::Knowledge;
use crate::align::colours::{Edges, Partition};
use crate::align::hash::combine;
use crate::align::pairing::Pairing;
use crate::align::rings;
use crate::align::run::Run;
use crate::align::side::Side;
use crate::graph::NodeId;

const CHEAP_EDGES: usize = 20_000;
const LARGE_EDGES: usize = 200_000;
const LARGE_NODES: usize = 20_000;

/// Which evidence counts in telling nodes apart. Labels always do.
#[derive(Clone, Copy)]
pub struct Uses {
    pub arcs: bool,
    pub features: bool,
    pub prior: bool,
}

impl Uses {
    pub const ALL: Self = Self { arcs: true, features: true, prior: true };
    pub const NONE: Self = Self { arcs: false, features: false, prior: false };
}

pub struct Problem<'a> {
    pub sides: [&'a Side; 2],
    pub seeds: Pairing,
    pub seed_facts: SeedFacts,
    pub labels: Option<[Vec<u32>; 2]>,
    pub prior: Option<PriorTable>,
    pub features: Option<FeatureTable>,
    /// With direction or weights: what each node sends and receives, as features of its own.
    pub profiles: Option<FeatureTable>,
    pub log_degree: [Vec<f32>; 2],
    /// Interchangeable nodes: those that neither structure nor knowledge tells apart.
    pub classes: [Partition; 2],
    /// Set for regular graphs, whose classes are then finer than those of colour refinement.
    pub rings: Option<[Vec<u64>; 2]>,
    surroundings: [OnceLock<[Vec<f32>; 2]>; 2],
}

impl<'a> Problem<'a> {
    pub fn new(sides: [&'a Side; 2], knowledge: &Knowledge, run: &Run) -> Self {
        let renumbered = |labels: &[Vec<u32>; 2]| {
            [0, 1].map(|side| sides[side].original.iter().map(|&node| labels[side][node as usize]).collect())
        };
        let log_degrees =
            |side: &Side| side.adjacency.nodes().map(|node| (side.degree(node) as f32 + 0.5).ln()).collect();
        let seeds = Pairing::new(sides.map(Side::len), knowledge.renumbered_seeds(sides));
        let mut problem = Self {
            sides,
            seed_facts: SeedFacts::new(sides, &seeds),
            seeds,
            labels: knowledge.labels.as_ref().map(renumbered),
            prior: (!knowledge.prior.is_empty()).then(|| PriorTable::new(sides, &knowledge.prior)),
            features: knowledge.features.as_ref().map(|features| FeatureTable::new(sides, features)),
            profiles: sides[0].has_arcs.then(|| FeatureTable::new(sides, &sides.map(arcs::profiles))),
            log_degree: sides.map(log_degrees),
            classes: Default::default(),
            rings: None,
            surroundings: Default::default(),
        };
        problem.classes = problem.classes_using(Uses::ALL, run);
        if (0..2).all(|side| rings::could_help(sides[side], &problem.classes[side])) {
            problem.rings = Some(sides.map(|side| rings::keys(side, run)));
            problem.classes = problem.classes_using(Uses::ALL, run);
        }
        problem
    }

    pub fn classes_using(&self, uses: Uses, run: &Run) -> [Partition; 2] {
        let classes = |side: usize| {
            let graph = self.sides[side];
            let key = |(node, &seed): (NodeId, &NodeId)| {
                combine(combine(self.key(uses, side, node), seed.into()), graph.degree(node) as u64)
            };
            let keys = (0..).zip(self.seeds.of_side(side)).map(key);
            Partition::refined(&Edges { side: graph, arcs: uses.arcs }, keys, || run.cancelled())
        };
        rayon::join(|| classes(0), || classes(1)).into()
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

    /// Whether an attempt that may well not pay is still worth making.
    pub fn is_cheap(&self) -> bool {
        self.most_edges() < CHEAP_EDGES
    }

    /// Whether soft rounds over every node would take more than a moment.
    pub fn is_large(&self) -> bool {
        self.most_edges() > LARGE_EDGES || self.sizes().iter().any(|&size| size > LARGE_NODES)
    }

    pub fn has_seeds(&self) -> bool {
        !self.seeds.is_empty()
    }

    #[inline]
    pub fn is_seed(&self, source: NodeId) -> bool {
        self.seeds.target(source).is_some()
    }

    #[inline]
    pub fn allows(&self, source: NodeId, target: NodeId) -> bool {
        self.labels.as_ref().is_none_or(|labels| {
            let labels = [labels[0][source as usize], labels[1][target as usize]];
            labels[0] == labels[1] || labels.contains(&Knowledge::NO_LABEL)
        })
    }

    pub fn has_arcs(&self) -> bool {
        self.sides[0].has_arcs
    }

    /// Whether there is evidence whose worth has to be learned.
    pub fn has_soft_evidence(&self) -> bool {
        self.has_arcs() || self.prior.is_some() || self.features.is_some()
    }

    /// Whether most nodes of a graph have one degree, and the rest about that. Such a graph fits
    /// itself well in many wrong places, so a good fit proves little.
    pub fn is_lattice(&self) -> bool {
        self.sides.iter().any(|side| {
            // Nodes are in order of degree, so a degree that most have is the median.
            let degree_at = |percent: usize| side.degree((side.len() * percent / 100) as NodeId);
            let commonest = side.adjacency.nodes().filter(|&node| side.degree(node) == degree_at(50)).count();
            2 * commonest > side.len() && degree_at(5) <= degree_at(50) + 1 && degree_at(50) > 1
        })
    }

    pub fn is_bare_lattice(&self) -> bool {
        self.is_structure_only() && self.is_lattice()
    }

    pub fn is_structure_only(&self) -> bool {
        !self.has_soft_evidence() && self.labels.is_none() && !self.has_seeds()
    }

    /// A hash of what the user said of a node: its label and the evidence in use, and also of its rings.
    /// Seeds are left out, since an attempt must not know those that are withheld from it.
    pub fn key(&self, uses: Uses, side: usize, node: NodeId) -> u64 {
        let label = self.labels.as_ref().map_or(0, |labels| labels[side][node as usize]);
        let features =
            self.features.as_ref().filter(|_| uses.features).map_or(0, |table| table.key(side, node));
        let prior = self.prior.as_ref().filter(|_| uses.prior).map_or(0, |table| table.key(side, node));
        let rings = self.rings.as_ref().map_or(0, |rings| rings[side][node as usize]);
        combine(label.into(), features ^ prior ^ rings)
    }
}
