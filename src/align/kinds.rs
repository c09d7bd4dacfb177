//! Direction and weight, reduced to a small code for each end of an edge.

use super::Plan;
use crate::graph::{Graph, OUTGOING};

/// Level 0 is "no arc". The others are equal shares of a graph's arcs, from light to heavy:
/// ranks, so that the scale of the weights on either side cannot matter.
pub const LEVELS: usize = 8;

/// About this many weights decide where the levels begin.
const SAMPLE: usize = 1 << 16;

/// The levels of an edge's outgoing and incoming arcs, as one of its ends sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    levels: u8,
    /// See [`super::closure`].
    pub predictability: u8,
}

impl Kind {
    fn new(outgoing: usize, incoming: usize) -> Self {
        Self { levels: (outgoing * LEVELS + incoming) as u8, predictability: 0 }
    }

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
        Self { predictability: self.predictability, ..Self::new(self.incoming(), self.outgoing()) }
    }

    pub fn code(self) -> u64 {
        self.levels.into()
    }
}

/// The kind of each entry of the graph's adjacency; none if the job ignores direction and weights.
pub fn of_entries(graph: &Graph, plan: &Plan) -> Vec<Kind> {
    if !plan.directed && !plan.weighted {
        return Vec::new();
    }
    let adjacency = graph.adjacency();
    let levels = outgoing_levels(graph, plan.weighted);
    // Rows ascend, so a walk over all of them meets each row's entries in order.
    let mut opposite: Vec<usize> = adjacency.nodes().map(|node| adjacency.entries(node).start).collect();
    let ends = adjacency.nodes().flat_map(|node| adjacency.neighbours(node));
    let kind = |(&neighbour, &outgoing): (&u32, &u8)| {
        let incoming = levels[opposite[neighbour as usize]];
        opposite[neighbour as usize] += 1;
        let either = outgoing.max(incoming).into();
        if plan.directed { Kind::new(outgoing.into(), incoming.into()) } else { Kind::new(either, either) }
    };
    ends.zip(&levels).map(kind).collect()
}

fn outgoing_levels(graph: &Graph, weighted: bool) -> Vec<u8> {
    let entries = 0..2 * graph.edge_count();
    let is_arc = |entry: usize| graph.directions().is_none_or(|directions| directions[entry] & OUTGOING != 0);
    let Some(weights) = graph.weights().filter(|_| weighted) else {
        return entries.map(|entry| is_arc(entry).into()).collect();
    };
    let arcs = entries.clone().filter(|&entry| is_arc(entry));
    let mut sample: Vec<f32> = arcs.step_by(1 + entries.len() / SAMPLE).map(|entry| weights[entry]).collect();
    sample.sort_unstable_by(f32::total_cmp);
    let level = |weight: f32| {
        // Equal weights take the middle of their ranks.
        let ranks = sample.partition_point(|&other| other < weight)
            + sample.partition_point(|&other| other <= weight);
        1 + (ranks * (LEVELS - 1) / (2 * sample.len() + 1)) as u8
    };
    entries.map(|entry| if is_arc(entry) { level(weights[entry]) } else { 0 }).collect()
}
