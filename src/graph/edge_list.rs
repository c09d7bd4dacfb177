//! From edges as a file lists them to the canonical graph.
//!
//! A counting sort puts each edge in the rows of both its ends; then each row is sorted, and its
//! repeats are merged in place. Threads own ranges of rows, so they share nothing that they write.

use std::ops::Range;

use super::{Adjacency, Attributes, EdgeTypes, Graph, INCOMING, Names, NodeId, OUTGOING, TypedEdges};
use super::{map_shares, share_count};

/// Edges in any order, with loops and repeats. Nothing here is checked: see [`super::GraphBuilder`].
#[derive(Clone, Debug, Default)]
pub(crate) struct EdgeList {
    /// Unique names in any order. A name in no edge is an isolated node.
    pub names: Names,
    /// Positions in `names`.
    pub edges: Vec<[NodeId; 2]>,
    /// One for each edge. Of repeated edges the largest counts, so that line order cannot matter.
    pub weights: Option<Vec<f32>>,
    pub directed: bool,
    pub types: Option<EdgeTypes>,
    /// By position in `names`.
    pub attributes: Attributes,
}

/// What a file listed that a simple graph cannot hold. [`TypedEdges`] still has these edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    pub self_loops: u64,
    pub duplicate_edges: u64,
}

/// Fewer edges than this are not worth waking a thread for.
const EDGES_PER_SHARE: usize = 30_000;

impl EdgeList {
    pub fn into_graph(self) -> (Graph, Dropped) {
        let (graph, dropped, _) = self.into_graph_and_ids();
        (graph, dropped)
    }

    /// Also returns the new position of each name, if any moved.
    pub(super) fn into_graph_and_ids(mut self) -> (Graph, Dropped, Option<Vec<NodeId>>) {
        let (names, new_ids) = std::mem::take(&mut self.names).sorted();
        let shares = share_count(self.edges.len() / EDGES_PER_SHARE);
        let starts = self.renumber_and_count(new_ids.as_deref(), names.len(), shares);
        let entries = starts[names.len()] as usize;
        let self_loops = (self.edges.len() - entries / 2) as u64;

        let mut keys = vec![0; entries];
        let mut weights = vec![0.0; if self.weights.is_some() { entries } else { 0 }];
        map_shares(Rows::split(&starts, &mut keys, &mut weights, shares), |mut rows| {
            rows.fill(&self, &starts);
            rows.sort(&starts);
        });
        let (directed, weighted) = (self.directed, self.weights.is_some());
        let typed_edges = (self.types.take())
            .map(|types| TypedEdges::new(types, &self.edges, self.weights.as_deref(), names.len(), directed));
        let mut attributes = std::mem::take(&mut self.attributes);
        drop(self);
        if let Some(new_ids) = new_ids.as_deref().filter(|_| !attributes.columns.is_empty()) {
            let mut old_ids = vec![0; new_ids.len()];
            (0..).zip(new_ids).for_each(|(old, &new)| old_ids[new as usize] = old);
            attributes.columns.iter_mut().for_each(|column| column.values = column.values.select(&old_ids));
        }

        let (graph, duplicate_edges) = merge(names, starts, keys, weighted.then_some(weights), directed);
        (Graph { typed_edges, attributes, ..graph }, Dropped { self_loops, duplicate_edges }, new_ids)
    }

    /// Gives the edges their final node ids, and returns where each node's row starts.
    fn renumber_and_count(&mut self, new_ids: Option<&[NodeId]>, nodes: usize, shares: usize) -> Vec<u32> {
        let share = self.edges.len().div_ceil(shares).max(1);
        let counts = map_shares(self.edges.chunks_mut(share).collect(), |edges| {
            if let Some(new_ids) = new_ids {
                edges.as_flattened_mut().iter_mut().for_each(|end| *end = new_ids[*end as usize]);
            }
            let mut degrees = vec![0u32; nodes];
            for &[from, to] in edges.iter().filter(|[from, to]| from != to) {
                degrees[from as usize] += 1;
                degrees[to as usize] += 1;
            }
            degrees
        });
        let mut starts = vec![0; nodes + 1];
        for node in 0..nodes {
            starts[node + 1] = starts[node] + counts.iter().map(|degrees| degrees[node]).sum::<u32>();
        }
        starts
    }
}

/// One thread's rows. A key is twice the neighbour, plus one if the arc points at the row's node.
struct Rows<'a> {
    nodes: Range<usize>,
    keys: &'a mut [u32],
    /// Empty if the graph has none.
    weights: &'a mut [f32],
}

impl<'a> Rows<'a> {
    /// Ranges of rows with about equal numbers of entries.
    fn split(
        starts: &[u32],
        mut keys: &'a mut [u32],
        mut weights: &'a mut [f32],
        shares: usize,
    ) -> Vec<Self> {
        let entries = keys.len();
        let bound =
            |share: usize| starts.partition_point(|&start| (start as usize) < entries * share / shares);
        let mut take = |nodes: Range<usize>| {
            let size = (starts[nodes.end] - starts[nodes.start]) as usize;
            let keys = keys.split_off_mut(..size).unwrap_or_default();
            Rows { nodes, keys, weights: weights.split_off_mut(..size).unwrap_or_default() }
        };
        (0..shares).map(|share| take(bound(share)..bound(share + 1))).collect()
    }

    fn fill(&mut self, list: &EdgeList, starts: &[u32]) {
        const BLOCK: usize = 512;
        let base = starts[self.nodes.start];
        let mut cursors: Vec<u32> = starts[self.nodes.clone()].iter().map(|start| start - base).collect();
        let mut own = [(0u32, 0u32, 0.0f32); 2 * BLOCK + 1];
        for (block, edges) in list.edges.chunks(BLOCK).enumerate() {
            // Whose row an end falls in is a coin toss, so pick ours without branching.
            let mut count = 0;
            for (index, &[from, to]) in edges.iter().enumerate() {
                let weight = list.weights.as_ref().map_or(0.0, |weights| weights[block * BLOCK + index]);
                for (node, key) in [(from, to << 1), (to, from << 1 | u32::from(list.directed))] {
                    let row = node.wrapping_sub(self.nodes.start as u32);
                    own[count] = (row, key, weight);
                    count += usize::from(((row as usize) < cursors.len()) & (from != to));
                }
            }
            // Places first, stores after: each loop then has many cache misses in flight.
            for (row, ..) in &mut own[..count] {
                let cursor = &mut cursors[*row as usize];
                *row = std::mem::replace(cursor, *cursor + 1);
            }
            for &(place, key, weight) in &own[..count] {
                self.keys[place as usize] = key;
                if let Some(slot) = self.weights.get_mut(place as usize) {
                    *slot = weight;
                }
            }
        }
    }

    fn sort(&mut self, starts: &[u32]) {
        let base = starts[self.nodes.start];
        let mut packed = Vec::new();
        for node in self.nodes.clone() {
            let row = (starts[node] - base) as usize..(starts[node + 1] - base) as usize;
            let keys = &mut self.keys[row.clone()];
            let Some(weights) = self.weights.get_mut(row) else {
                keys.sort_unstable();
                continue;
            };
            let pack = |(&key, weight): (&u32, &f32)| u64::from(key) << 32 | u64::from(weight.to_bits());
            packed.clear();
            packed.extend(keys.iter().zip(&*weights).map(pack));
            packed.sort_unstable();
            for ((key, weight), &both) in keys.iter_mut().zip(weights).zip(&packed) {
                (*key, *weight) = ((both >> 32) as u32, f32::from_bits(both as u32));
            }
        }
    }
}

/// Leaves one entry for each neighbour in the sorted rows. Also returns how many edges were repeats.
fn merge(
    names: Names,
    mut starts: Vec<u32>,
    mut keys: Vec<u32>,
    mut weights: Option<Vec<f32>>,
    directed: bool,
) -> (Graph, u64) {
    let mut directions = vec![0; if directed { keys.len() } else { 0 }];
    let (mut read, mut kept, mut repeats) = (0, 0, 0);
    for end in &mut starts[1..] {
        let mut previous = u32::MAX;
        for entry in read..*end as usize {
            let key = keys[entry];
            let (new, outgoing) = (key >> 1 != previous >> 1, key & 1 == 0);
            repeats += u64::from(key == previous);
            previous = key;
            kept += usize::from(new);
            keys[kept - 1] = key >> 1;
            if directed {
                directions[kept - 1] |= if outgoing { OUTGOING } else { INCOMING };
            }
            if let Some(weights) = &mut weights {
                weights[kept - 1] = match (new, outgoing) {
                    (true, true) => weights[entry],
                    (true, false) => 0.0,
                    (false, true) => weights[kept - 1].max(weights[entry]),
                    (false, false) => weights[kept - 1],
                };
            }
        }
        read = std::mem::replace(end, kept as u32) as usize;
    }
    let graph = Graph {
        names,
        adjacency: Adjacency::from_rows(starts, cut(keys, kept)),
        directions: directed.then(|| cut(directions, kept)),
        weights: weights.map(|weights| cut(weights, kept)),
        typed_edges: None,
        attributes: Attributes::default(),
    };
    (graph, repeats / 2)
}

fn cut<T>(mut items: Vec<T>, length: usize) -> Vec<T> {
    items.truncate(length);
    items.shrink_to_fit();
    items
}
