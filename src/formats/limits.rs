//! How much a file may hold.

use super::error::{Result, malformed, over_limit};
use crate::graph::MOST_ITEMS;

/// The largest input that is read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// After decompression.
    pub bytes: usize,
    pub nodes: usize,
    pub edges: usize,
    pub name_bytes: usize,
    pub nesting: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { bytes: 2 << 30, nodes: 20_000_000, edges: 100_000_000, name_bytes: 1024, nesting: 64 }
    }
}

impl Limits {
    /// These limits, lowered so that reading a file takes about this much memory at most, besides
    /// the file as it was given.
    pub fn within_memory(self, bytes: usize) -> Self {
        Self {
            bytes: self.bytes.min(bytes / 4),
            nodes: self.nodes.min(bytes / 400),
            edges: self.edges.min(bytes / 56),
            ..self
        }
    }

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
        at_most(count, self.nodes.min(MOST_ITEMS), "nodes")
    }

    #[inline]
    pub(super) fn check_edges(&self, count: usize) -> Result<()> {
        at_most(count, self.edges.min(MOST_ITEMS), "edges")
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
