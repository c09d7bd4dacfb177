//! An alignment with the tables that reading it needs. Each is built once, when first asked for,
//! or every page of a list would cost as much as the whole graph.

use std::ops::Deref;
use std::sync::OnceLock;

use super::Overview;
use crate::align::Alignment;
use crate::graph::{NO_NODE, NodeId};

pub struct Indexed {
    alignment: Alignment,
    backward: OnceLock<Vec<NodeId>>,
    group_sizes: [OnceLock<Vec<u32>>; 2],
    pub(super) overview: OnceLock<Overview>,
}

impl Indexed {
    pub fn new(alignment: Alignment) -> Self {
        Self {
            alignment,
            backward: OnceLock::new(),
            group_sizes: Default::default(),
            overview: OnceLock::new(),
        }
    }

    /// The most memory that the tables add.
    pub fn table_bytes(&self) -> u64 {
        (size_of::<u32>() * (self.classes[0].len() + 2 * self.classes[1].len())) as u64
    }

    /// The partner of each node of this side.
    pub(super) fn partners(&self, side: usize) -> &[NodeId] {
        let backward = || {
            let mut backward = vec![NO_NODE; self.classes[1].len()];
            self.matches().for_each(|(source, target)| backward[target as usize] = source);
            backward
        };
        if side == 0 { &self.partner } else { self.backward.get_or_init(backward) }
    }

    /// How many other nodes are interchangeable with this one.
    pub(super) fn twin_count(&self, side: usize, node: NodeId) -> usize {
        let classes = &self.classes[side];
        let sizes = self.group_sizes[side].get_or_init(|| {
            let mut sizes = vec![0; classes.len()];
            classes.iter().for_each(|&first| sizes[first as usize] += 1);
            sizes
        });
        sizes[classes[node as usize] as usize] as usize - 1
    }
}

impl Deref for Indexed {
    type Target = Alignment;

    fn deref(&self) -> &Alignment {
        &self.alignment
    }
}
