//! Colour refinement (the Weisfeiler-Lehman test): the classes of nodes that structure cannot
//! tell apart. Only the smaller parts of a split class tell their neighbours, as in Hopcroft's
//! algorithm, so even a long path takes near-linear time.

use std::ops::Range;

use crate::align::hash::mix;
use crate::graph::NodeId;

/// The edges that refinement follows.
pub trait Links {
    /// Calls `visit` with each neighbour, and a code that tells kinds of edge apart.
    fn each(&self, node: NodeId, visit: impl FnMut(NodeId, u64));
}

/// Classes of nodes, each a range of `order`.
#[derive(Default)]
pub struct Partition {
    order: Vec<NodeId>,
    position: Vec<u32>,
    pub class: Vec<u32>,
    ranges: Vec<Range<u32>>,
    /// The sum of what each node's neighbours told it in this round; 0 if nothing.
    heard: Vec<u64>,
    /// Nodes that changed class and have not told their neighbours yet.
    changed: Vec<NodeId>,
}

impl Partition {
    /// The coarsest stable partition that keeps nodes with different keys apart.
    /// It is left unfinished if `stop` says so.
    pub fn refined(links: &impl Links, keys: impl Iterator<Item = u64>, stop: impl Fn() -> bool) -> Self {
        let mut keyed: Vec<(u32, u64, NodeId)> = keys.zip(0..).map(|(key, node)| (0, key, node)).collect();
        let nodes = 0..keyed.len() as u32;
        let mut partition = Self {
            order: nodes.clone().collect(),
            position: nodes.clone().collect(),
            class: vec![0; nodes.len()],
            ranges: vec![nodes.clone()],
            heard: vec![0; nodes.len()],
            changed: Vec::new(),
        };
        keyed.sort_unstable();
        if !keyed.is_empty() {
            partition.split(&keyed);
        }
        partition.changed = nodes.collect();
        partition.refine(links, stop);
        partition
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    pub fn members(&self, class: u32) -> &[NodeId] {
        let range = &self.ranges[class as usize];
        &self.order[range.start as usize..range.end as usize]
    }

    /// The members of a node's class.
    pub fn class_of(&self, node: NodeId) -> &[NodeId] {
        self.members(self.class[node as usize])
    }

    #[inline]
    pub fn same(&self, first: NodeId, second: NodeId) -> bool {
        self.class[first as usize] == self.class[second as usize]
    }

    /// Gives two nodes of one class a class of their own, and refines again.
    pub fn single_out(&mut self, links: &impl Links, pair: [NodeId; 2]) {
        self.split(&pair.map(|node| (self.class[node as usize], 0, node)));
        self.refine(links, || false);
    }

    fn refine(&mut self, links: &impl Links, stop: impl Fn() -> bool) {
        let mut touched = Vec::new();
        while !self.changed.is_empty() && self.count() < self.order.len() && !stop() {
            for node in self.changed.drain(..) {
                let message = mix(self.class[node as usize].into());
                links.each(node, |neighbour, code| {
                    let heard = &mut self.heard[neighbour as usize];
                    if *heard == 0 {
                        touched.push((0, 0, neighbour));
                    }
                    *heard = heard.wrapping_add(if code == 0 { message } else { mix(message ^ code) });
                });
            }
            touched.retain_mut(|(class, heard, node)| {
                *class = self.class[*node as usize];
                *heard = std::mem::take(&mut self.heard[*node as usize]);
                self.ranges[*class as usize].len() > 1
            });
            touched.sort_unstable();
            touched.chunk_by(|a, b| a.0 == b.0).for_each(|members| self.split(members));
            touched.clear();
        }
    }

    /// Splits a class by the keys of some of its members, given as sorted `(class, key, node)`.
    fn split(&mut self, keyed: &[(u32, u64, NodeId)]) {
        let class = keyed[0].0;
        let whole = self.ranges[class as usize].clone();
        let first_keyed = whole.end - keyed.len() as u32;
        for (place, &(.., node)) in (first_keyed..whole.end).zip(keyed) {
            let (from, other) = (self.position[node as usize], self.order[place as usize]);
            self.order.swap(from as usize, place as usize);
            (self.position[other as usize], self.position[node as usize]) = (from, place);
        }
        let (mut largest, mut start) = (whole.start..first_keyed, first_keyed);
        for group in keyed.chunk_by(|a, b| a.1 == b.1) {
            let mut part = start..start + group.len() as u32;
            start = part.end;
            if part.len() > largest.len() {
                std::mem::swap(&mut part, &mut largest);
            }
            if !part.is_empty() {
                for &node in &self.order[part.start as usize..part.end as usize] {
                    self.class[node as usize] = self.ranges.len() as u32;
                    self.changed.push(node);
                }
                self.ranges.push(part);
            }
        }
        self.ranges[class as usize] = largest;
    }
}
