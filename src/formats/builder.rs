//! What every reader fills: nodes and edges, held to the limits as they come.

use super::error::{Result, malformed, over_limit, quote};
use super::interner::Interner;
use super::numbers::{is_digits, whole_float};
use super::weights::EdgeWeight;
use super::{Hints, Limits, Reading};
use crate::graph::{EdgeList, Names, NodeId};

/// What a file says of an edge's direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Directed,
    Undirected,
    /// An arc only if the user says that the graph is directed.
    Unstated,
}

impl Way {
    /// From the word that GraphML, GEXF and Gephi's tables use.
    pub fn from_word(word: &str) -> Option<Self> {
        let is = |known: &str| known.eq_ignore_ascii_case(word);
        (is("directed") || is("undirected") || is("mutual")).then(|| Self::stated(is("directed")))
    }

    pub fn named(word: &str) -> Result<Self> {
        Self::from_word(word)
            .ok_or_else(|| malformed(format!("expected directed or undirected, found {}", quote(word))))
    }

    pub fn stated(directed: bool) -> Self {
        if directed { Self::Directed } else { Self::Undirected }
    }
}

/// Edges as they are listed. The per-edge arrays stop where the rest would hold the default.
#[derive(Default)]
pub struct Edges {
    pub ends: Vec<[NodeId; 2]>,
    weights: Vec<f32>,
    weights_given: usize,
    undirected: Vec<bool>,
    any_directed: bool,
}

impl Edges {
    #[inline]
    pub fn push(&mut self, ends: [NodeId; 2], weight: Option<f32>, way: Way) {
        if let Some(weight) = weight {
            self.weights.resize(self.ends.len(), 1.0);
            self.weights.push(weight);
            self.weights_given += 1;
        }
        match way {
            Way::Directed => self.any_directed = true,
            Way::Undirected => {
                self.undirected.resize(self.ends.len(), false);
                self.undirected.push(true);
            }
            Way::Unstated => {}
        }
        self.ends.push(ends);
    }

    pub fn append(&mut self, other: Self) {
        if self.ends.is_empty() {
            *self = other;
            return;
        }
        append_at(&mut self.weights, self.ends.len(), 1.0, &other.weights);
        append_at(&mut self.undirected, self.ends.len(), false, &other.undirected);
        self.weights_given += other.weights_given;
        self.any_directed |= other.any_directed;
        self.ends.extend(other.ends);
    }

    /// Gives the same direction to all edges, for files that state it once, perhaps last.
    pub fn set_way(&mut self, way: Way) {
        self.any_directed = way == Way::Directed;
        self.undirected = if way == Way::Undirected { vec![true; self.ends.len()] } else { Vec::new() };
    }

    /// In a directed graph, an undirected edge is an arc each way.
    fn mirror_undirected(&mut self) {
        for (edge, undirected) in std::mem::take(&mut self.undirected).into_iter().enumerate() {
            let [from, to] = self.ends[edge];
            if undirected && from != to {
                self.push([to, from], self.weights.get(edge).copied(), Way::Directed);
            }
        }
    }
}

fn append_at<T: Copy>(items: &mut Vec<T>, start: usize, default: T, more: &[T]) {
    if !more.is_empty() {
        items.resize(start, default);
        items.extend(more);
    }
}

pub struct Builder<'a> {
    pub hints: &'a Hints,
    pub limits: &'a Limits,
    pub nodes: Interner,
    /// Replaces the names in `nodes`: for readers that number the nodes themselves, or have better names.
    pub names: Option<Names>,
    pub edges: Edges,
    /// The file can only list arcs, as a matrix does, so it is undirected if it is symmetric.
    pub undirected_if_symmetric: bool,
    input_bytes: usize,
    notes: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(hints: &'a Hints, limits: &'a Limits, input_bytes: usize) -> Self {
        let (nodes, edges, notes) = Default::default();
        Self { hints, limits, nodes, names: None, edges, undirected_if_symmetric: false, input_bytes, notes }
    }

    /// Forgets all that was read.
    pub fn restart(&mut self) {
        *self = Self::new(self.hints, self.limits, self.input_bytes);
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub fn edge_weight(&self) -> EdgeWeight<'a> {
        EdgeWeight::new(self.hints)
    }

    pub fn node(&mut self, name: &str) -> Result<NodeId> {
        self.limits.check_name(name)?;
        if name.contains('\0') {
            return Err(malformed(format!("the name {} holds a NUL character", quote(name))));
        }
        let node = self.nodes.intern(name);
        self.limits.check_nodes(node as usize + 1)?;
        Ok(node)
    }

    #[inline]
    pub fn edge(&mut self, ends: [NodeId; 2], weight: Option<f32>, way: Way) -> Result<()> {
        self.limits.check_edges(self.edges.ends.len() + 1)?;
        self.edges.push(ends, weight, way);
        Ok(())
    }

    /// Refuses a declared node count that is past the limit, or out of all proportion to the file.
    pub fn check_declared_nodes(&self, count: usize) -> Result<()> {
        self.limits.check_nodes(count)?;
        if count > 1_000_000 + 4 * self.input_bytes {
            return Err(malformed(format!("the file declares {count} nodes, far more than it describes")));
        }
        Ok(())
    }

    /// Adds `count` nodes, named by the prefix and a number from `first`.
    pub fn numbered_nodes(&mut self, prefix: &str, first: usize, count: usize) -> Result<()> {
        self.check_declared_nodes(count.saturating_add(self.names.as_ref().map_or(0, Names::len)))?;
        let (names, mut name) = (self.names.get_or_insert_default(), prefix.to_owned());
        for number in first..first + count {
            name.truncate(prefix.len());
            name.push_str(itoa::Buffer::new().format(number));
            names.push(&name);
        }
        self.limits.check_name(if count > 0 { &name } else { "0" })
    }

    /// Adds the nodes of a matrix that has no labels, and returns the node of its first column.
    pub fn matrix_nodes(&mut self, rows: usize, columns: usize, first: usize) -> Result<NodeId> {
        self.undirected_if_symmetric = true;
        if rows == columns {
            self.note(format!("Nodes are named by their row, from {first}."));
            return self.numbered_nodes("", first, rows).map(|()| 0);
        }
        self.note(format!(
            "The matrix is not square, so rows and columns are separate nodes, from row:{first} and column:{first}."
        ));
        self.numbered_nodes("row:", first, rows)?;
        self.numbered_nodes("column:", first, columns).map(|()| rows as NodeId)
    }

    /// Names the nodes by their labels, if each has one of its own. Returns whether it did.
    pub fn rename<S: AsRef<str>>(&mut self, labels: &[Option<S>], origin: &str) -> bool {
        let count = self.names.as_ref().unwrap_or(self.nodes.names()).len();
        let mut unique = Interner::default();
        for label in labels.iter().flatten().map(AsRef::as_ref) {
            if self.limits.check_name(label).is_ok() && !label.contains('\0') {
                unique.intern(label);
            }
        }
        let usable = count > 0 && unique.names().len() == count;
        if usable {
            self.note(format!("Nodes are named by their {origin}."));
            self.names = Some(unique.into_names());
        } else if !unique.names().is_empty() {
            self.note(format!("Not every node has a {origin} of its own, so it does not name them."));
        }
        usable
    }

    /// Where every name is a whole number, `7.0` is the node `7`, or one column of floats would split
    /// the graph in two.
    pub fn merge_whole_floats(&mut self) {
        let names = self.names.as_ref().unwrap_or(self.nodes.names());
        let mut others = names.iter().filter(|name| !is_digits(name)).peekable();
        if others.peek().is_none() || !others.all(|name| whole_float(name).is_some()) {
            return;
        }
        drop(others);
        let mut merged = Interner::default();
        let merge = |name| match whole_float(name) {
            Some(number) => merged.intern(itoa::Buffer::new().format(number)),
            None => merged.intern(name),
        };
        let nodes: Vec<_> = names.iter().map(merge).collect();
        self.edges.ends.as_flattened_mut().iter_mut().for_each(|end| *end = nodes[*end as usize]);
        self.names = Some(merged.into_names());
        self.note("Every name is a whole number, so those written as floats are read as such: 7.0 is 7.");
    }

    pub fn finish(mut self, format: &'static str) -> Result<Reading> {
        let directed = self.hints.directed.unwrap_or(self.edges.any_directed);
        let weighted = self.keeps_weights()?;
        if directed {
            self.edges.mirror_undirected();
        }
        let names = self.names.unwrap_or(self.nodes.into_names());
        if names.is_empty() {
            return Err(malformed("the file holds no nodes or edges"));
        }
        let Edges { ends, mut weights, .. } = self.edges;
        weights.resize(if weighted { ends.len() } else { 0 }, 1.0);
        let list = EdgeList {
            names,
            edges: ends,
            weights: weighted.then_some(weights),
            directed,
            ..EdgeList::default()
        };
        let (mut graph, dropped) = list.into_graph();
        if directed && self.undirected_if_symmetric && self.hints.directed.is_none() {
            graph.undirect_if_symmetric();
            if graph.directions().is_none() {
                self.notes.push("Every edge is listed both ways, so the graph is undirected.".into());
            }
        }
        Ok(Reading { warnings: Vec::new(), graph, format, dropped, notes: self.notes })
    }

    /// Weights that are all 1 are no weights, so a 0/1 matrix equals its edge list.
    fn keeps_weights(&mut self) -> Result<bool> {
        let (given, edges) = (self.edges.weights_given, self.edges.ends.len());
        if self.hints.refuses_weights() {
            return Ok(false);
        }
        if let Some(name) = self.hints.weight_column.as_deref().filter(|_| given == 0) {
            return Err(
                malformed(format!("no edge has a number under {}", quote(name))).about("weight_column")
            );
        }
        let weighted = self.edges.weights.iter().any(|&weight| weight != 1.0);
        if weighted && given < edges {
            self.note(format!("Edges without a weight ({} of {edges}) count as 1.", edges - given));
        } else if !weighted && given > 0 {
            self.note("Every weight is 1, so the graph is unweighted.");
        }
        Ok(weighted)
    }
}

impl Limits {
    /// Keeps ids, and positions among four entries for each edge, within 32 bits whatever the limits.
    const MOST: usize = (1 << 30) - 1;

    #[inline]
    pub(super) fn check_name(&self, name: &str) -> Result<()> {
        match name.len() {
            0 => Err(malformed("a node's name is empty")),
            length if length > self.name_bytes => Err(over_limit(self.name_bytes, "bytes in a name")),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn check_nodes(&self, count: usize) -> Result<()> {
        at_most(count, self.nodes.min(Self::MOST), "nodes")
    }

    #[inline]
    pub(super) fn check_edges(&self, count: usize) -> Result<()> {
        at_most(count, self.edges.min(Self::MOST), "edges")
    }

    #[inline]
    pub(super) fn check_nesting(&self, depth: usize) -> Result<()> {
        at_most(depth, self.nesting, "levels of nesting")
    }
}

#[inline]
pub fn at_most(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit { Err(over_limit(limit, what)) } else { Ok(()) }
}

/// The node with this number, where `count` nodes are numbered from 1.
#[inline]
pub fn numbered(word: &str, count: usize) -> Result<NodeId> {
    match super::numbers::whole(word)? {
        number if (1..=count).contains(&number) => Ok(number as NodeId - 1),
        number => Err(malformed(format!("{number} is outside the declared range, 1 to {count}"))),
    }
}
