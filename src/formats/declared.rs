//! Nodes in formats that declare each by an id, label it, and refer to it from edges in any order.

use super::builder::Builder;
use super::error::{Result, malformed, quote};
use crate::graph::NodeId;

pub struct Declared {
    /// For each node that is not declared yet, the offset of its first mention.
    awaited: Vec<Option<usize>>,
    /// Each kind of label, the preferred first, with its text for each node.
    labels: Vec<(&'static str, Vec<Option<Box<str>>>)>,
}

impl Declared {
    pub fn new(label_kinds: &[&'static str]) -> Self {
        Self { awaited: Vec::new(), labels: label_kinds.iter().map(|&kind| (kind, Vec::new())).collect() }
    }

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

    /// Keeps a node's first label of a kind, given by its position among the kinds.
    pub fn label(&mut self, node: NodeId, kind: usize, text: &str) {
        let labels = &mut self.labels[kind].1;
        labels.resize(labels.len().max(node as usize + 1), None);
        if !text.trim().is_empty() {
            labels[node as usize].get_or_insert_with(|| text.into());
        }
    }

    pub fn forget_labels(&mut self) {
        self.labels.clear();
    }

    /// Checks that every edge ends at a node, and names the nodes.
    pub fn finish(self, text: &str, builder: &mut Builder) -> Result<()> {
        if let Some((offset, node)) = self.awaited.iter().zip(0..).find_map(|(at, node)| at.zip(Some(node))) {
            let id = quote(builder.nodes.names().get(node));
            return Err(malformed(format!("an edge ends at {id}, but no node has that id")).at(text, offset));
        }
        if !self.labels.iter().any(|(kind, labels)| builder.rename(labels, kind)) {
            builder.note("Nodes are named by their id.");
        }
        Ok(())
    }
}
