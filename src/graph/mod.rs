//! The immutable sparse graph and its node names.

mod adjacency;
mod attributes;
mod builder;
#[doc(hidden)]
pub mod codec;
mod edge_list;
mod names;
mod shares;
#[cfg(test)]
mod tests;
mod typed;

pub use adjacency::Adjacency;
pub use attributes::{Attribute, Attributes, Texts, Values};
pub use builder::{BuildError, BuiltGraph, GraphBuilder};
pub use edge_list::Dropped;
pub(crate) use edge_list::EdgeList;
pub use names::Names;
pub(crate) use shares::{map_shares, share_count};
pub(crate) use typed::EdgeTypes;
pub use typed::{TypedEdge, TypedEdges};

/// A node's position in its graph. Nodes are in name order, so no id depends on line order.
pub type NodeId = u32;

/// Stands for "no node" in per-node arrays, such as the partner of an unmatched node.
pub const NO_NODE: NodeId = NodeId::MAX;

/// The most nodes, and the most edges: ids, and positions among four entries an edge, fit 32 bits.
pub(crate) const MOST_ITEMS: usize = (1 << 30) - 1;

/// In [`Graph::directions`]: there is an arc from the row's node to the neighbour.
pub const OUTGOING: u8 = 1;
/// In [`Graph::directions`]: there is an arc from the neighbour to the row's node.
pub const INCOMING: u8 = 2;

/// A simple graph: no self loops, and each pair of nodes connected at most once. Where edges have
/// types, [`Graph::typed_edges`] lists them in full. [`GraphBuilder`] makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    names: Names,
    adjacency: Adjacency,
    directions: Option<Vec<u8>>,
    weights: Option<Vec<f32>>,
    typed_edges: Option<TypedEdges>,
    attributes: Attributes,
}

impl Graph {
    /// An undirected, unweighted graph from pairs of node names.
    pub fn from_pairs<S: AsRef<str>>(pairs: impl IntoIterator<Item = (S, S)>) -> Self {
        let mut list = EdgeList::default();
        let mut ids = std::collections::HashMap::new();
        for (from, to) in pairs {
            let edge = [from, to].map(|name| {
                *ids.entry(name.as_ref().to_owned()).or_insert_with(|| list.names.push(name.as_ref()))
            });
            list.edges.push(edge);
        }
        list.into_graph().0
    }

    pub fn node_count(&self) -> usize {
        self.names.len()
    }

    /// Connected pairs of nodes, whatever their direction.
    pub fn edge_count(&self) -> usize {
        self.adjacency.edge_count()
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Who is next to whom, whatever the direction.
    pub fn adjacency(&self) -> &Adjacency {
        &self.adjacency
    }

    /// If directed: [`OUTGOING`], [`INCOMING`] or both for each entry of the adjacency.
    pub fn directions(&self) -> Option<&[u8]> {
        self.directions.as_deref()
    }

    /// If weighted: for each entry of the adjacency, the weight from the row's node to the
    /// neighbour. It means nothing where the only arc runs the other way.
    pub fn weights(&self) -> Option<&[f32]> {
        self.weights.as_deref()
    }

    pub fn typed_edges(&self) -> Option<&TypedEdges> {
        self.typed_edges.as_ref()
    }

    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }

    /// Forgets the directions if they say nothing: if every arc has a reverse of the same weight and type.
    pub(crate) fn undirect_if_symmetric(&mut self) {
        let Self { adjacency, directions, weights, typed_edges, .. } = self;
        let mutual = directions.iter().flatten().all(|&direction| direction == OUTGOING | INCOMING);
        let mirrored = |weights: &Vec<f32>| {
            adjacency.nodes().all(|node| {
                adjacency.entries(node).zip(adjacency.neighbours(node)).all(|(entry, &neighbour)| {
                    adjacency.entry(neighbour, node).is_some_and(|back| weights[back] == weights[entry])
                })
            })
        };
        if directions.is_some()
            && mutual
            && weights.as_ref().is_none_or(mirrored)
            && typed_edges.as_ref().is_none_or(TypedEdges::is_symmetric)
        {
            *directions = None;
            if let Some(typed) = typed_edges {
                typed.edges.retain(|edge| edge.from <= edge.to);
            }
        }
    }
}
