//! From a table's cell to a graph's node.

use unicode_normalization::UnicodeNormalization;

use crate::formats::error::quote;
use crate::formats::export::unguarded;
use crate::formats::interner::Interner;
use crate::formats::numbers::whole_float;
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
        self.find(cell, false).is_some()
    }

    pub fn node_count(&self) -> usize {
        self.names.len()
    }

    /// If the nodes are numbers, so that they can stand for this many rows: that of the first row, 0 or 1.
    pub fn first_number(&self, rows: usize) -> Option<usize> {
        // Numbers sort before other names, and by their size.
        let highest: usize = self.names.get(self.names.len().checked_sub(1)? as NodeId).parse().ok()?;
        let first = usize::from(highest == rows && self.names.get(0) != "0");
        (highest < rows + first && rows <= 2 * self.names.len()).then_some(first)
    }

    pub fn lacks(&self, cell: &str) -> ReadError {
        ReadError::new(Fault::UnknownNode, format!("{} has no node {}", self.graph, quote(cell)))
    }

    /// `'=x` is the node `=x` in an export, and otherwise only if no node has the apostrophe.
    pub fn find(&self, cell: &str, exported: bool) -> Option<NodeId> {
        let guarded = unguarded(cell).and_then(|name| self.exact(name));
        let node = guarded.filter(|_| exported).or_else(|| self.exact(cell)).or(guarded);
        node.or_else(|| match whole_float(cell) {
            Some(number) => self.exact(itoa::Buffer::new().format(number)),
            // An accent may be part of its letter, or follow it.
            None if cell.is_ascii() => None,
            None => self.exact(&cell.nfc().to_string()).or_else(|| self.exact(&cell.nfd().to_string())),
        })
    }

    fn exact(&self, name: &str) -> Option<NodeId> {
        self.index.as_ref().map_or_else(|| self.names.find(name), |index| index.find(name))
    }
}
