//! The edges that an alignment does not conserve.

use crate::graph::{Graph, NO_NODE, NodeId, OUTGOING};

/// An edge that one graph has and the other lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeDifference {
    /// The ends in the graph that has the edge. If directed, the arc runs from the first.
    pub ends: [NodeId; 2],
    /// Their partners in the other graph, or [`NO_NODE`].
    pub partners: [NodeId; 2],
}

/// The edges of `graph` that `other` lacks, in order of their ends, from the ends `first` on.
/// `partner` maps the nodes of `graph` to those of `other`.
pub fn differing_edges<'a>(
    graph: &'a Graph,
    other: &'a Graph,
    partner: &'a [NodeId],
    directed: bool,
    first: [NodeId; 2],
) -> impl Iterator<Item = EdgeDifference> + Send + 'a {
    let runs_forward = move |graph: &Graph, entry: usize| {
        !directed || graph.directions().is_none_or(|directions| directions[entry] & OUTGOING != 0)
    };
    let other_has = move |[from, to]: [NodeId; 2]| {
        from != NO_NODE && other.adjacency().entry(from, to).is_some_and(|entry| runs_forward(other, entry))
    };
    let adjacency = graph.adjacency();
    (first[0]..adjacency.nodes().end).flat_map(move |from| {
        let passed = adjacency.neighbours(from).partition_point(|&to| [from, to] < first);
        (adjacency.entries(from).skip(passed).zip(&adjacency.neighbours(from)[passed..]))
            .filter(move |&(entry, &to)| if directed { runs_forward(graph, entry) } else { from < to })
            .map(move |(_, &to)| [from, to])
            .map(|ends| EdgeDifference { ends, partners: ends.map(|end| partner[end as usize]) })
            .filter(move |edge| !other_has(edge.partners))
    })
}
