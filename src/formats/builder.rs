//! What every reader fills: nodes and edges, held to the limits as they come.

use super::attributes::NodeAttributes;
use super::edge_data::EdgeData;
use super::edges::{Edges, Way};
use super::error::{Result, malformed, quote, quote_some};
use super::interner::Interner;
use super::numbers::{is_digits, whole_float};
use super::{Hints, Limits, Reading};
use crate::graph::{EdgeList, Graph, INCOMING, Names, NodeId, OUTGOING};

pub struct Builder<'a> {
    pub hints: &'a Hints,
    pub limits: &'a Limits,
    pub nodes: Interner,
    /// Replaces the names in `nodes`: for readers that number the nodes themselves, or have better names.
    pub names: Option<Names>,
    pub edges: Edges,
    pub attributes: NodeAttributes,
    /// The file can only list arcs, as a matrix does, so it is undirected if it is symmetric.
    pub undirected_if_symmetric: bool,
    pub is_matrix: bool,
    pub warnings: Vec<String>,
    input_bytes: usize,
    notes: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(hints: &'a Hints, limits: &'a Limits, input_bytes: usize) -> Self {
        let (nodes, names, edges, attributes, warnings, notes) = Default::default();
        Self {
            hints,
            limits,
            nodes,
            names,
            edges,
            attributes,
            undirected_if_symmetric: false,
            is_matrix: false,
            warnings,
            input_bytes,
            notes,
        }
    }

    /// Forgets all that was read, but for the warnings.
    pub fn restart(&mut self) {
        let warnings = std::mem::take(&mut self.warnings);
        *self = Self { warnings, ..Self::new(self.hints, self.limits, self.input_bytes) };
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub fn names(&self) -> &Names {
        self.names.as_ref().unwrap_or(self.nodes.names())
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

    /// Takes in one attribute of an edge.
    pub fn offer(&mut self, data: &mut EdgeData, attribute: &str, text: &str) -> Result<()> {
        data.offer(attribute, text, &mut self.edges.types, self.hints)
    }

    pub fn edge_with(&mut self, ends: [NodeId; 2], data: &EdgeData, way: Way) -> Result<()> {
        self.limits.check_edges(self.edges.ends.len() + 1)?;
        self.edges.push_with(ends, data, way);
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
        (self.undirected_if_symmetric, self.is_matrix) = (true, true);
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

    /// Names the nodes by the hinted attribute, or else by the first of these that gives each a name of
    /// its own. `otherwise` says what names them if none does.
    pub fn name_nodes(&mut self, candidates: &[&str], otherwise: &str) -> Result<()> {
        self.attributes.drop_copies_of(self.names.as_ref().unwrap_or(self.nodes.names()));
        let hinted = self.hints.name_attribute.as_deref();
        for &title in if hinted.is_some() { hinted.as_slice() } else { candidates } {
            let Some(labels) = self.attributes.as_names(title, self.names().len(), self.limits) else {
                continue;
            };
            let labels = labels.into_names();
            self.note(format!("Nodes are named by their {title}."));
            self.attributes.drop_copies_of(&labels);
            self.names = Some(labels);
            return Ok(());
        }
        if let Some(title) = hinted.filter(|title| !title.eq_ignore_ascii_case("id")) {
            let message = format!("not every node has a value of its own under {}", quote(title));
            return Err(malformed(message).about("name_attribute"));
        }
        self.note(format!("Nodes are named by their {otherwise}."));
        Ok(())
    }

    /// Where every name is a whole number, `7.0` is the node `7`, or one column of floats would split
    /// the graph in two.
    pub fn merge_whole_floats(&mut self) {
        let names = self.names();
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
        let (hints, notes, warnings) = (self.hints, &mut self.notes, &mut self.warnings);
        let names = self.names.unwrap_or(self.nodes.into_names());
        if names.is_empty() {
            return Err(malformed("the file holds no nodes or edges"));
        }
        let attributes = self.attributes.finish(names.len(), self.input_bytes, notes, warnings);
        if !attributes.columns.is_empty() {
            let titles: Vec<_> = attributes.columns.iter().map(|column| &column.name).collect();
            notes.push(format!("Nodes have the attributes {}.", quote_some(&titles)));
        }
        let list = EdgeList { names, attributes, ..self.edges.finish(hints, notes, warnings)? };
        let (mut graph, dropped) = list.into_graph();
        if graph.directions().is_some() && self.undirected_if_symmetric && hints.directed.is_none() {
            graph.undirect_if_symmetric();
            if graph.directions().is_none() {
                notes.push("Every edge is listed both ways, so the graph is undirected.".into());
            } else if self.is_matrix && is_triangular(&graph) {
                warnings.push(
                    "Only one triangle of the matrix is filled, so the graph is directed. If the other mirrors \
                     it, set directed=false."
                        .into(),
                );
            }
        }
        Ok(Reading { graph, format, dropped, notes: self.notes, warnings: self.warnings })
    }
}

fn is_triangular(graph: &Graph) -> bool {
    let (adjacency, directions) = (graph.adjacency(), graph.directions().unwrap_or_default());
    [OUTGOING, INCOMING].iter().any(|&direction| {
        adjacency.nodes().all(|node| {
            let mut entries = adjacency.entries(node).zip(adjacency.neighbours(node));
            entries.all(|(entry, &other)| other < node || directions[entry] == direction)
        })
    })
}

/// The node with this number, where `count` nodes are numbered from 1.
#[inline]
pub fn numbered(word: &str, count: usize) -> Result<NodeId> {
    match super::numbers::whole(word)? {
        number if (1..=count).contains(&number) => Ok(number as NodeId - 1),
        number => Err(malformed(format!("{number} is outside the declared range, 1 to {count}"))),
    }
}
