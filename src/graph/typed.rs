//! Edges with their types: relations, layers, kinds of bond.

use super::{Names, NodeId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TypedEdge {
    pub from: NodeId,
    pub to: NodeId,
    /// A position in [`TypedEdges::names`].
    pub kind: u32,
    /// The largest weight given for it or, in a graph without weights, how often it was listed.
    pub weight: f32,
}

/// A graph's edges as they were listed, where two nodes may be connected by several types.
#[derive(Clone, Debug, PartialEq)]
pub struct TypedEdges {
    pub(super) names: Names,
    pub(super) edges: Vec<TypedEdge>,
}

/// The type of each edge of an [`super::EdgeList`].
#[derive(Clone, Debug, Default)]
pub(crate) struct EdgeTypes {
    /// Unique names in any order.
    pub names: Names,
    /// Positions in `names`.
    pub kinds: Vec<u32>,
}

impl TypedEdges {
    /// The types, in the order of [`Names::compare`]. Edges that were given none have the empty name.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Sorted by `(from, to, kind)`, each once, with self loops. In an undirected graph `from <= to`.
    pub fn edges(&self) -> &[TypedEdge] {
        &self.edges
    }

    /// A counting sort by `from`, then a sort of each node's few edges.
    pub(super) fn new(
        types: EdgeTypes,
        ends: &[[NodeId; 2]],
        weights: Option<&[f32]>,
        nodes: usize,
        directed: bool,
    ) -> Self {
        let (names, new_kinds) = types.names.sorted();
        let ends =
            ends.iter().map(|&[from, to]| if directed { [from, to] } else { [from.min(to), from.max(to)] });
        let mut cursors = vec![0u32; nodes + 1];
        ends.clone().for_each(|[from, _]| cursors[from as usize + 1] += 1);
        (0..nodes).for_each(|node| cursors[node + 1] += cursors[node]);
        let mut edges = vec![TypedEdge::default(); ends.len()];
        for (index, ([from, to], kind)) in ends.zip(types.kinds).enumerate() {
            let kind = new_kinds.as_ref().map_or(kind, |new_kinds| new_kinds[kind as usize]);
            let weight = weights.map_or(1.0, |weights| weights[index]);
            edges[cursors[from as usize] as usize] = TypedEdge { from, to, kind, weight };
            cursors[from as usize] += 1;
        }
        for row in edges.chunk_by_mut(|left, right| left.from == right.from) {
            row.sort_unstable_by_key(|edge| u64::from(edge.to) << 32 | u64::from(edge.kind));
        }
        edges.dedup_by(|next, kept| {
            let repeats = next.key() == kept.key();
            if repeats {
                kept.weight =
                    if weights.is_some() { kept.weight.max(next.weight) } else { kept.weight + 1.0 };
            }
            repeats
        });
        edges.shrink_to_fit();
        Self { names, edges }
    }

    /// Whether every arc has a reverse of the same type and weight.
    pub(super) fn is_symmetric(&self) -> bool {
        self.edges.iter().all(|edge| {
            let reverse = self.edges.binary_search_by_key(&(edge.to, edge.from, edge.kind), TypedEdge::key);
            reverse.is_ok_and(|reverse| self.edges[reverse].weight == edge.weight)
        })
    }
}

impl TypedEdge {
    pub(super) fn key(&self) -> (NodeId, NodeId, u32) {
        (self.from, self.to, self.kind)
    }
}
