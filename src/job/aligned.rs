//! A finished alignment, and what each graph says of a pair of nodes under it.

use std::sync::Arc;

use super::{Indexed, Settings};
use crate::graph::{Graph, NO_NODE, NodeId, OUTGOING, TypedEdge};

/// A finished alignment with the graphs that give its nodes their names. A `side` is 0 for the
/// source and 1 for the target.
#[derive(Clone)]
pub struct Aligned {
    pub graphs: [Arc<Graph>; 2],
    pub alignment: Arc<Indexed>,
    /// Whether the job used the edges' directions, weights and types.
    pub directed: bool,
    pub weighted: bool,
    pub typed: bool,
    /// Whether it used the node attributes of the graph files.
    pub attributes: bool,
}

impl Aligned {
    /// `options` have their defaults filled in.
    pub fn new(graphs: [Arc<Graph>; 2], alignment: Arc<Indexed>, options: &Settings) -> Self {
        let [directed, weighted, typed, attributes] =
            [options.directed, options.weighted, options.typed, options.use_attributes]
                .map(|used| used == Some(true));
        Self { graphs, alignment, directed, weighted, typed, attributes }
    }

    pub(super) fn name(&self, side: usize, node: NodeId) -> &str {
        self.graphs[side].names().get(node)
    }

    pub(super) fn partner(&self, side: usize, node: NodeId) -> Option<NodeId> {
        Some(self.alignment.partners(side)[node as usize]).filter(|&partner| partner != NO_NODE)
    }

    pub(super) fn partners(&self, side: usize, [from, to]: [NodeId; 2]) -> Option<[NodeId; 2]> {
        Some([self.partner(side, from)?, self.partner(side, to)?])
    }

    /// The probability of a match or of a candidate.
    pub(super) fn score(&self, source: NodeId, target: NodeId) -> Option<f32> {
        if self.partner(0, source) == Some(target) {
            return Some(self.alignment.confidence[source as usize]);
        }
        self.alignment.candidates.row(source).find(|&(candidate, _)| candidate == target).map(|found| found.1)
    }

    fn runs_forward(&self, side: usize, entry: usize) -> bool {
        self.graphs[side].directions().is_none_or(|arcs| arcs[entry] & OUTGOING != 0)
    }

    pub(super) fn has_edge(&self, side: usize, [from, to]: [NodeId; 2]) -> bool {
        let entry = self.graphs[side].adjacency().entry(from, to);
        entry.is_some_and(|entry| !self.directed || self.runs_forward(side, entry))
    }

    /// Whether an edge runs from a node to its neighbour at `index`. An undirected edge starts at its
    /// lesser end.
    pub(super) fn starts_edge(&self, side: usize, from: NodeId, index: usize) -> bool {
        let adjacency = self.graphs[side].adjacency();
        match self.directed {
            true => self.runs_forward(side, adjacency.entries(from).start + index),
            false => from < adjacency.neighbours(from)[index],
        }
    }

    /// The same edge in the other graph, if that has it.
    pub(super) fn counterpart(&self, side: usize, ends: [NodeId; 2]) -> Option<[NodeId; 2]> {
        self.partners(side, ends).filter(|&partners| self.has_edge(1 - side, partners))
    }

    /// If the job ignores a graph's directions, an edge has the greater weight of its two arcs.
    pub(super) fn weight(&self, side: usize, [from, to]: [NodeId; 2]) -> Option<f32> {
        let (graph, weights) = (&self.graphs[side], self.graphs[side].weights()?);
        let of = |from, to| {
            let entry = graph.adjacency().entry(from, to).filter(|&entry| self.runs_forward(side, entry))?;
            Some(weights[entry])
        };
        let back = (!self.directed && graph.directions().is_some()).then(|| of(to, from)).flatten();
        of(from, to).into_iter().chain(back).reduce(f32::max)
    }

    /// An edge's types in ascending order, each with its weight.
    pub(super) fn types(&self, side: usize, [from, to]: [NodeId; 2]) -> Vec<(u32, f32)> {
        let edges = self.graphs[side].typed_edges().map_or(&[][..], |typed| typed.edges());
        let of = |ends: (NodeId, NodeId)| {
            let rest = &edges[edges.partition_point(|edge| (edge.from, edge.to) < ends)..];
            rest.iter().take_while(move |edge| (edge.from, edge.to) == ends)
        };
        let back = (!self.directed).then(|| of((to, from))).into_iter().flatten();
        let mut types: Vec<_> =
            of((from, to)).chain(back).map(|&TypedEdge { kind, weight, .. }| (kind, weight)).collect();
        types.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        types.dedup_by_key(|(kind, _)| *kind);
        types
    }

    pub(super) fn type_name(&self, side: usize, kind: u32) -> &str {
        self.graphs[side].typed_edges().map_or("", |typed| typed.names().get(kind))
    }

    /// All of an edge's types in one text, if it has any.
    pub(super) fn type_names(&self, side: usize, ends: [NodeId; 2]) -> Option<String> {
        let names: Vec<_> =
            self.types(side, ends).iter().map(|&(kind, _)| self.type_name(side, kind)).collect();
        (!names.is_empty()).then(|| names.join("|"))
    }
}
