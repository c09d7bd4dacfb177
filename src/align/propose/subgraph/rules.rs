//! Which nodes and edges of the host can stand for which of the pattern, whatever the other nodes do.
//!
//! A host node needs as many neighbours, whose degrees are as high (Zampelli, Deville and Solnon, 2010).
//! A host edge needs as many triangles, as in the supplemental graphs of McCreesh and Prosser (2015).

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use crate::align::hash::combine;
use crate::align::problem::edge_codes::opposite_entries;
use crate::align::problem::side::Side;
use crate::align::problem::types::DIRECTIONS;
use crate::align::problem::{Problem, both, triangles};
use crate::graph::NodeId;

/// An edge's kinds have two bits for its arcs, and two for each of this many types. Further types share bits.
const TYPE_PLACES: usize = 31;

/// Arrays of two hold the pattern's part, then the host's.
pub struct Rules<'a> {
    pub problem: &'a Problem<'a>,
    /// The pattern's side of the problem.
    pub small: usize,
    pub graphs: [&'a Side; 2],
    /// For each entry, the triangles on its edge, and the same with each row in falling order.
    triangles: [[Vec<u16>; 2]; 2],
    /// For each entry, its directions and types as bits. Empty for plain graphs.
    kinds: [Vec<u64>; 2],
    /// For each node, a hash of the features that partners must share. Empty if there are none.
    features: [Vec<u64>; 2],
    /// How many of the types and the columns of features are demanded.
    pub demands: usize,
}

impl<'a> Rules<'a> {
    /// Demands the types and the columns of which the host has every value that the pattern has.
    pub fn new(problem: &'a Problem<'a>, small: usize) -> Self {
        let (tables, sides) = (problem.tables, [small, 1 - small]);
        let graphs = sides.map(|side| problem.sides[side]);
        let values = |column: usize, part: usize| {
            graphs[part].original.iter().map(move |&node| tables.key(column, sides[part], node))
        };
        let agrees = |&column: &usize| {
            let known: HashSet<u64> = values(column, 1).collect();
            values(column, 0).all(|value| known.contains(&value))
        };
        let columns: Vec<usize> = (0..tables.columns.len()).filter(agrees).collect();
        let features = |part: usize| {
            let key =
                |&node| columns.iter().map(|&column| tables.key(column, sides[part], node)).fold(0, combine);
            graphs[part].original.iter().filter(|_| !columns.is_empty()).map(key).collect()
        };
        let types = tables.types.as_ref().and_then(|types| {
            let places: HashMap<u64, usize> = types[small].types.iter().map(|kind| kind.0).zip(0..).collect();
            let shared = types[1 - small].types.iter().filter(|kind| places.contains_key(&kind.0)).count();
            (shared == places.len()).then_some((types, places))
        });
        let kinds = |part: usize| {
            let graph = graphs[part];
            let of_entry = |entry: usize| {
                let code = graph.codes.get(entry);
                let roles = types.iter().flat_map(|(types, places)| {
                    let table = &types[sides[part]];
                    table.roles(code).filter_map(|(role, _)| {
                        let place = places.get(&table.types[(role / DIRECTIONS) as usize].0)?;
                        Some(u64::from(role % DIRECTIONS) << (2 + 2 * (place % TYPE_PLACES)))
                    })
                });
                roles.fold(u64::from(code.outgoing() > 0) | u64::from(code.incoming() > 0) << 1, |a, b| a | b)
            };
            (0..if graph.has_arcs { 2 * graph.adjacency.edge_count() } else { 0 }).map(of_entry).collect()
        };
        Self {
            problem,
            small,
            graphs,
            triangles: both(|part| triangle_counts(graphs[part])),
            kinds: both(kinds),
            features: both(features),
            demands: columns.len() + usize::from(types.is_some()),
        }
    }

    /// Demands only labels and directions from now on.
    pub fn relax(&mut self) {
        self.kinds.iter_mut().flatten().for_each(|kinds| *kinds &= 3);
        (self.features, self.demands) = Default::default();
    }

    /// A node of the pattern and one of the host, as a source and a target.
    pub fn pair(&self, node: NodeId, image: NodeId) -> (NodeId, NodeId) {
        if self.small == 0 { (node, image) } else { (image, node) }
    }

    /// How many host nodes have as many neighbours as a node of the pattern. They come first.
    pub fn large_enough(&self, node: NodeId) -> NodeId {
        let starts = self.graphs[1].adjacency.nodes();
        let (mut low, mut high) = (0, starts.end);
        while low < high {
            let middle = low.midpoint(high);
            let is_large = self.graphs[1].degree(middle) >= self.graphs[0].degree(node);
            (low, high) = if is_large { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    /// The triangles on an entry of the pattern or the host.
    pub fn triangles(&self, part: usize, entry: usize) -> f32 {
        self.triangles[part][0][entry].into()
    }

    pub fn node_fits(&self, node: NodeId, image: NodeId) -> bool {
        let ([pattern, host], (source, target)) = (self.graphs, self.pair(node, image));
        let rows = [pattern.adjacency.entries(node), host.adjacency.entries(image)];
        let sorted = |part: usize| &self.triangles[part][1][rows[part].clone()];
        let mut neighbours = pattern.neighbours(node).iter().zip(host.neighbours(image));
        rows[0].len() <= rows[1].len()
            && self.features[0].get(node as usize) == self.features[1].get(image as usize)
            && self.problem.allows(source, target)
            && sorted(0).iter().zip(sorted(1)).all(|(needed, there)| needed <= there)
            && neighbours.all(|(&near, &far)| pattern.degree(near) <= host.degree(far))
    }

    /// The test of the host's entries that one of the pattern's entries sets.
    #[inline]
    pub fn edge_test(&self, entry: usize, is_induced: bool) -> impl Fn(usize) -> bool {
        let (triangles, kinds) = (self.triangles[0][0][entry], self.kinds[0].get(entry).copied());
        move |image| {
            let has = |kinds: u64| self.kinds[1][image] & if is_induced { !0 } else { kinds } == kinds;
            triangles <= self.triangles[1][0][image] && kinds.is_none_or(has)
        }
    }
}

fn triangle_counts(graph: &Side) -> [Vec<u16>; 2] {
    let at_one_end = triangles::shared_neighbours(&graph.adjacency);
    let ends = at_one_end.iter().zip(opposite_entries(&graph.adjacency));
    let counts: Vec<u16> = ends.map(|(&count, opposite)| count.max(at_one_end[opposite])).collect();
    let mut sorted = counts.clone();
    for node in graph.adjacency.nodes() {
        sorted[graph.adjacency.entries(node)].sort_unstable_by_key(|&count| Reverse(count));
    }
    [counts, sorted]
}
