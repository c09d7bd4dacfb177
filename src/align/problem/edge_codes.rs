//! Direction, weight and types, reduced to a small code for each end of an edge.

use rayon::prelude::*;

use crate::align::Plan;
use crate::graph::{Adjacency, Graph, OUTGOING};

/// Level 0 is "no arc". The others are equal shares of a graph's arcs, from light to heavy:
/// ranks, so that the scale of the weights on either side cannot matter.
pub const LEVELS: usize = 8;

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EdgeCode {
    /// The levels of the outgoing and the incoming arc.
    levels: u8,
    /// See [`super::triangles`].
    pub predictability: u8,
    /// Twice the edge's entry in the user's graph, plus one if this is that entry's other end.
    pub typed_entry: u32,
}

impl EdgeCode {
    #[inline]
    pub fn outgoing(self) -> usize {
        self.levels as usize / LEVELS % LEVELS
    }

    #[inline]
    pub fn incoming(self) -> usize {
        self.levels as usize % LEVELS
    }

    /// The same edge from its other end.
    #[inline]
    pub fn reversed(self) -> Self {
        let levels = (self.incoming() * LEVELS + self.outgoing()) as u8;
        Self { levels, typed_entry: self.typed_entry ^ 1, ..self }
    }

    pub fn unpredicted(self) -> Self {
        Self { predictability: 0, ..self }
    }

    pub fn levels(self) -> u64 {
        self.levels.into()
    }
}

/// A code for each entry of an adjacency. A part that the job does not use takes no memory.
#[derive(Default)]
pub struct EdgeCodes {
    /// Levels and predictability.
    plain: Vec<[u8; 2]>,
    typed_entries: Vec<u32>,
}

impl EdgeCodes {
    pub fn of_graph(graph: &Graph, plan: &Plan) -> Self {
        if !(plan.directed || plan.weighted || plan.typed) {
            return Self::default();
        }
        let levels = outgoing_levels(graph, plan);
        let plain = |(&outgoing, opposite): (&u8, usize)| {
            let (incoming, either) = (levels[opposite], outgoing.max(levels[opposite]));
            let [outgoing, incoming] = if plan.directed { [outgoing, incoming] } else { [either; 2] };
            [outgoing * LEVELS as u8 + incoming, 0]
        };
        let typed_entries = 0..if plan.typed { levels.len() as u32 } else { 0 };
        Self {
            plain: levels.iter().zip(opposite_entries(graph.adjacency())).map(plain).collect(),
            typed_entries: typed_entries.map(|entry| 2 * entry).collect(),
        }
    }

    /// Room for this many codes with the same parts.
    pub fn like(&self, entries: usize) -> Self {
        let length = |is_empty: bool| if is_empty { 0 } else { entries };
        Self {
            plain: vec![[0; 2]; length(self.plain.is_empty())],
            typed_entries: vec![0; length(self.typed_entries.is_empty())],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.plain.is_empty()
    }

    /// Whether any arc has a level that it would lack with no weights.
    pub fn has_weights(&self) -> bool {
        (0..self.plain.len()).any(|entry| self.get(entry).outgoing() > 1)
    }

    #[inline(always)]
    pub fn get(&self, entry: usize) -> EdgeCode {
        let [levels, predictability] = self.plain.get(entry).copied().unwrap_or_default();
        EdgeCode { levels, predictability, typed_entry: self.typed_entries.get(entry).copied().unwrap_or(0) }
    }

    #[inline]
    pub fn set(&mut self, entry: usize, code: EdgeCode) {
        self.plain.get_mut(entry).into_iter().for_each(|plain| *plain = [code.levels, code.predictability]);
        self.typed_entries.get_mut(entry).into_iter().for_each(|typed| *typed = code.typed_entry);
    }

    pub fn set_predictability(&mut self, values: Vec<u8>) {
        self.plain.resize(values.len(), [0; 2]);
        self.plain.iter_mut().zip(values).for_each(|(plain, value)| plain[1] = value);
    }
}

/// For each entry, the entry of the same edge in its other end's row.
pub fn opposite_entries(adjacency: &Adjacency) -> impl Iterator<Item = usize> {
    // Rows ascend, so a pass over all of them meets each row's entries in order.
    let mut next: Vec<u32> = adjacency.nodes().map(|node| adjacency.entries(node).start as u32).collect();
    adjacency.nodes().flat_map(|node| adjacency.neighbours(node)).map(move |&neighbour| {
        next[neighbour as usize] += 1;
        next[neighbour as usize] as usize - 1
    })
}

/// Each entry's outgoing weight, if the job uses weights. That of a typed pair is the sum over its types.
pub fn outgoing_weights(graph: &Graph, plan: &Plan) -> Option<Vec<f32>> {
    let Some(typed) =
        graph.typed_edges().filter(|_| plan.typed && plan.weighted == graph.weights().is_some())
    else {
        return graph.weights().filter(|_| plan.weighted).map(<[f32]>::to_vec);
    };
    let mut weights = vec![0.0; 2 * graph.edge_count()];
    for edge in typed.edges() {
        let back = graph.directions().is_none().then_some([edge.to, edge.from]);
        for [from, to] in back.into_iter().chain([[edge.from, edge.to]]) {
            graph.adjacency().entry(from, to).into_iter().for_each(|entry| weights[entry] += edge.weight);
        }
    }
    Some(weights)
}

pub fn is_arc(graph: &Graph, entry: usize) -> bool {
    graph.directions().is_none_or(|directions| directions[entry] & OUTGOING != 0)
}

fn outgoing_levels(graph: &Graph, plan: &Plan) -> Vec<u8> {
    let entries = 0..2 * graph.edge_count();
    let Some(weights) = outgoing_weights(graph, plan) else {
        return entries.map(|entry| is_arc(graph, entry).into()).collect();
    };
    let mut sorted: Vec<f32> =
        entries.clone().filter(|&entry| is_arc(graph, entry)).map(|entry| weights[entry]).collect();
    sorted.par_sort_unstable_by(f32::total_cmp);
    // The least weight of each level above the first. Equal weights take the middle of their ranks.
    let (mut bounds, mut below) = (Vec::new(), 0);
    for equal in sorted.chunk_by(|a, b| a == b) {
        bounds.resize((2 * below + equal.len()) * (LEVELS - 1) / (2 * sorted.len() + 1), equal[0]);
        below += equal.len();
    }
    let level = |weight: f32| 1 + bounds.iter().filter(|&&bound| bound <= weight).count() as u8;
    entries.map(|entry| if is_arc(graph, entry) { level(weights[entry]) } else { 0 }).collect()
}
