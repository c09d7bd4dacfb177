//! Nodes in formats that declare each by an id, and refer to it from edges in any order.

use super::builder::Builder;
use super::error::{Result, malformed, quote, quote_some};
use crate::graph::NodeId;

#[derive(Default)]
pub struct Declared {
    /// For each node that is not declared yet, the offset of its first mention.
    awaited: Vec<Option<usize>>,
}

impl Declared {
    pub fn declare(&mut self, id: &str, builder: &mut Builder) -> Result<NodeId> {
        let node = self.refer(id, 0, builder)?;
        match self.awaited[node as usize].take() {
            Some(_) => Ok(node),
            None => Err(malformed(format!("two nodes have the id {}", quote(id)))),
        }
    }

    pub fn refer(&mut self, id: &str, offset: usize, builder: &mut Builder) -> Result<NodeId> {
        let node = builder.node(id)?;
        if node as usize == self.awaited.len() {
            self.awaited.push(Some(offset));
        }
        Ok(node)
    }

    /// Checks that every edge ends at a declared node.
    pub fn check(&self, text: &str, builder: &Builder) -> Result<()> {
        let Some((offset, id)) = self.undeclared(builder).next() else { return Ok(()) };
        Err(malformed(format!("an edge ends at {}, but no node has that id", quote(id))).at(text, offset))
    }

    /// Lets edges end at nodes that are not declared, as networkx and igraph do. If no edge ends at one
    /// that is, though, the edges must mean something else by their ends.
    pub fn forgive(&self, text: &str, builder: &mut Builder) -> Result<()> {
        let ids: Vec<_> = self.undeclared(builder).map(|(_, id)| id).collect();
        if ids.is_empty() {
            return Ok(());
        }
        let is_declared = |&node: &NodeId| self.awaited[node as usize].is_none();
        if ids.len() < self.awaited.len() && !builder.edges.ends.as_flattened().iter().any(is_declared) {
            return self.check(text, builder);
        }
        builder.warn(format!("Edges end at nodes that the file does not declare: {}.", quote_some(&ids)));
        Ok(())
    }

    fn undeclared<'b>(&self, builder: &'b Builder) -> impl Iterator<Item = (usize, &'b str)> {
        self.awaited.iter().zip(builder.nodes.names().iter()).filter_map(|(offset, id)| offset.zip(Some(id)))
    }
}
