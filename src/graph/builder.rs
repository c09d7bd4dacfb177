//! The checked way to make a graph from a program's own arrays.

use std::collections::{HashMap, HashSet};

use super::{Attribute, Dropped, EdgeList, EdgeTypes, Graph, MOST_ITEMS, Names, NodeId, Values};

/// Collects a graph whose edges and attributes refer to nodes by the caller's own indices.
///
/// ```
/// use iteralign::graph::GraphBuilder;
///
/// let built = GraphBuilder::named(["oxygen", "carbon"]).edges([[0, 1]]).types(["double"]).build()?;
/// assert_eq!(built.graph.names().get(built.ids[0]), "oxygen");
/// # Ok::<(), iteralign::graph::BuildError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct GraphBuilder {
    nodes: usize,
    list: EdgeList,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuiltGraph {
    pub graph: Graph,
    /// The [`NodeId`] of each of the caller's indices. They differ, as a graph sorts its nodes by name.
    pub ids: Vec<NodeId>,
    pub dropped: Dropped,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    #[error("a graph holds at most {MOST_ITEMS} nodes and as many edges")]
    TooLarge,
    #[error("the name of node {0} is empty or holds a NUL character")]
    InvalidName(usize),
    #[error("two nodes are named {0:?}")]
    RepeatedName(String),
    #[error("edge {edge} ends at node {node}, which the graph lacks")]
    UnknownNode { edge: usize, node: u32 },
    #[error("expected {expected} {what}, found {found}")]
    WrongLength { what: String, expected: usize, found: usize },
    #[error("the weight of edge {0} is not a finite number")]
    InvalidWeight(usize),
    #[error("two attributes are named {0:?}")]
    RepeatedAttribute(String),
    #[error("the attribute {0:?} holds an infinite number")]
    InfiniteAttribute(String),
}

impl GraphBuilder {
    /// A node for each name. Its index is its position among them.
    pub fn named<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        let names: Names = names.into_iter().collect();
        Self { nodes: names.len(), list: EdgeList { names, ..EdgeList::default() } }
    }

    /// Nodes named `0`, `1` and so on. Each one's index is also its [`NodeId`].
    pub fn numbered(nodes: usize) -> Self {
        Self { nodes, list: EdgeList::default() }
    }

    /// Adds edges, as pairs of indices. They may repeat and may be self loops.
    pub fn edges(mut self, edges: impl IntoIterator<Item = [u32; 2]>) -> Self {
        self.list.edges.extend(edges);
        self
    }

    /// A graph is undirected unless this says otherwise.
    pub fn directed(mut self, directed: bool) -> Self {
        self.list.directed = directed;
        self
    }

    /// One weight for each edge. Of repeated edges, the largest counts.
    pub fn weights(mut self, weights: impl IntoIterator<Item = f32>) -> Self {
        self.list.weights = Some(weights.into_iter().collect());
        self
    }

    /// One type for each edge.
    pub fn types<S: AsRef<str>>(mut self, types: impl IntoIterator<Item = S>) -> Self {
        let (mut names, mut known) = (Names::default(), HashMap::<String, u32>::new());
        let mut kind = |name: &str| match known.get(name) {
            Some(&kind) => kind,
            None => *known.entry(name.to_owned()).or_insert(names.push(name)),
        };
        let kinds = types.into_iter().map(|name| kind(name.as_ref())).collect();
        self.list.types = Some(EdgeTypes { names, kinds });
        self
    }

    /// Adds an attribute, with one value for each node in the order of the indices.
    pub fn attribute(mut self, name: impl Into<String>, values: Values) -> Self {
        self.list.attributes.columns.push(Attribute::new(name, values));
        self
    }

    pub fn build(self) -> Result<BuiltGraph, BuildError> {
        if self.nodes.max(self.list.edges.len()) > MOST_ITEMS {
            return Err(BuildError::TooLarge);
        }
        self.check_edges()?;
        self.check_attributes()?;
        let Self { nodes, mut list } = self;
        if list.names.is_empty() {
            list.names = (0..nodes).map(|node| node.to_string()).collect();
        }
        if let Some(node) = list.names.iter().position(|name| name.is_empty() || name.contains('\0')) {
            return Err(BuildError::InvalidName(node));
        }
        let (graph, dropped, ids) = list.into_graph_and_ids();
        let names = graph.names();
        if let Some((name, _)) = names.iter().zip(names.iter().skip(1)).find(|(name, next)| name == next) {
            return Err(BuildError::RepeatedName(name.to_owned()));
        }
        Ok(BuiltGraph { ids: ids.unwrap_or_else(|| graph.adjacency().nodes().collect()), graph, dropped })
    }

    fn check_edges(&self) -> Result<(), BuildError> {
        let EdgeList { edges, weights, types, .. } = &self.list;
        let ends = edges.as_flattened();
        if let Some(end) = ends.iter().position(|&node| node as usize >= self.nodes) {
            return Err(BuildError::UnknownNode { edge: end / 2, node: ends[end] });
        }
        if let Some(weights) = weights {
            check_length("weights", edges.len(), weights.len())?;
            if let Some(edge) = weights.iter().position(|weight| !weight.is_finite()) {
                return Err(BuildError::InvalidWeight(edge));
            }
        }
        types.as_ref().map_or(Ok(()), |types| check_length("types", edges.len(), types.kinds.len()))
    }

    fn check_attributes(&self) -> Result<(), BuildError> {
        let mut seen = HashSet::new();
        for Attribute { name, values } in &self.list.attributes.columns {
            check_length(&format!("values of {name:?}"), self.nodes, values.len())?;
            if !seen.insert(name) {
                return Err(BuildError::RepeatedAttribute(name.clone()));
            }
            if matches!(values, Values::Numbers(numbers) if numbers.iter().any(|number| number.is_infinite()))
            {
                return Err(BuildError::InfiniteAttribute(name.clone()));
            }
        }
        Ok(())
    }
}

fn check_length(what: &str, expected: usize, found: usize) -> Result<(), BuildError> {
    if found == expected {
        Ok(())
    } else {
        Err(BuildError::WrongLength { what: what.into(), expected, found })
    }
}
