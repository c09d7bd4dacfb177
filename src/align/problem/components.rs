//! Connected components, by union-find that skips the giant one (Afforest: Sutton, Ben-Nun and Barak, 2018).

use super::side::Side;
use crate::graph::NodeId;

pub struct Components {
    /// For each node, the number of its component.
    pub of_node: Vec<u32>,
    /// For each component, its nodes and the ends of its edges.
    sizes: Vec<[u32; 2]>,
}

impl Components {
    pub fn new(side: &Side) -> Self {
        // Rows ascend, so each node starts under its neighbour of highest degree, and most end up under node 0.
        let first_parent = |node: NodeId| side.neighbours(node).first().map_or(node, |&hub| hub.min(node));
        let mut parent: Vec<NodeId> = side.adjacency.nodes().map(first_parent).collect();
        for node in side.adjacency.nodes() {
            if root(&mut parent, node) == 0 {
                continue;
            }
            for &other in side.neighbours(node) {
                let roots = [root(&mut parent, node), root(&mut parent, other)];
                parent[roots[0].max(roots[1]) as usize] = roots[0].min(roots[1]);
            }
        }
        // A parent precedes its children, so it has its number by the time that they need it.
        let mut sizes = Vec::new();
        for node in 0..parent.len() {
            parent[node] = if parent[node] as usize == node {
                sizes.len() as u32
            } else {
                parent[parent[node] as usize]
            };
            sizes.resize(sizes.len().max(parent[node] as usize + 1), [0; 2]);
            let [nodes, ends] = &mut sizes[parent[node] as usize];
            (*nodes, *ends) = (*nodes + 1, *ends + side.degree(node as NodeId) as u32);
        }
        Self { of_node: parent, sizes }
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The nodes, and the ends of edges, in a node's component.
    #[inline]
    pub fn size(&self, node: NodeId) -> [u32; 2] {
        self.sizes[self.of_node[node as usize] as usize]
    }
}

/// The root of an item's tree in a union-find forest, with path halving.
pub fn root(parent: &mut [u32], mut item: u32) -> u32 {
    while parent[item as usize] != item {
        parent[item as usize] = parent[parent[item as usize] as usize];
        item = parent[item as usize];
    }
    item
}
