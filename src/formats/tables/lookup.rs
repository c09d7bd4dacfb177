//! From a table's cell to a graph's node.

use crate::formats::error::{Result, quote};
use crate::formats::export::unguarded;
use crate::formats::interner::Interner;
use crate::formats::{Fault, ReadError};
use crate::graph::{Names, NodeId};

pub struct Lookup<'a> {
    names: &'a Names,
    index: Option<Interner>,
    /// The graph, as a message calls it.
    graph: &'static str,
}

impl<'a> Lookup<'a> {
    pub fn new(names: &'a Names, graph: &'static str, table_bytes: usize) -> Self {
        // Indexing all names pays only if the table will ask for a good part of them.
        let index = (table_bytes > names.len()).then(|| {
            let mut index = Interner::default();
            index.intern_all(names);
            index
        });
        Self { names, index, graph }
    }

    pub fn knows(&self, cell: &str) -> bool {
        self.exact(cell).or_else(|| self.exact(unguarded(cell)?)).is_some()
    }

    /// `'=x` is the node `=x` in an export, and otherwise only if no node has the apostrophe.
    pub fn node(&self, cell: &str, exported: bool) -> Result<NodeId> {
        let guarded = unguarded(cell).and_then(|name| self.exact(name));
        guarded.filter(|_| exported).or_else(|| self.exact(cell)).or(guarded).ok_or_else(|| {
            ReadError::new(Fault::UnknownNode, format!("{} has no node {}", self.graph, quote(cell)))
        })
    }

    fn exact(&self, name: &str) -> Option<NodeId> {
        self.index.as_ref().map_or_else(|| self.names.find(name), |index| index.find(name))
    }
}
