//! From a table's cell to a graph's node.

use unicode_normalization::UnicodeNormalization;

use crate::formats::error::{Result, quote};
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

    pub fn node(&self, cell: &str, exported: bool) -> Result<NodeId> {
        self.find(cell, exported).ok_or_else(|| {
            ReadError::new(Fault::UnknownNode, format!("{} has no node {}", self.graph, quote(cell)))
        })
    }

    /// `'=x` is the node `=x` in an export, and otherwise only if no node has the apostrophe.
    fn find(&self, cell: &str, exported: bool) -> Option<NodeId> {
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
