//! A partial embedding, and the host nodes that are left for each pattern node next to it.
//!
//! This is forward checking on sparse sets, with the counting all-different propagator of McCreesh and
//! Prosser (2015). A node gets its domain when its first neighbour is placed, so a vast host costs no more.

use super::rules::Rules;
use crate::align::hash::mix;
use crate::align::params::P;
use crate::graph::{NO_NODE, NodeId};

/// The most pairs whose fit is remembered, at a byte each.
const MOST_REMEMBERED: usize = 1 << 25;
/// What being the image of a node adds to `blocked`.
const TAKEN: u32 = 1 << 31;
const CLOSED: u32 = u32::MAX;

/// The lengths of the trail, the values and the open nodes, to go back to.
#[derive(Clone, Copy, Default)]
pub struct Level([usize; 3]);

pub struct Domains<'a> {
    pub rules: &'a Rules<'a>,
    pub is_induced: bool,
    /// For each pattern node, its host node or [`NO_NODE`].
    pub image: Vec<NodeId>,
    pub placed: usize,
    /// The nodes that have a domain, of which some have been placed since.
    open: Vec<NodeId>,
    /// Each domain's start in `values`, and its size or [`CLOSED`]. Removed values lie just past its end.
    spans: Vec<[u32; 2]>,
    pub values: Vec<NodeId>,
    /// Nodes and the sizes that their domains had.
    trail: Vec<(NodeId, u32)>,
    /// For each host node, whether it is taken, and if the embedding is induced, how many of its neighbours are.
    blocked: Vec<u32>,
    /// If the embedding is induced: for each pattern node, the number of its placed neighbours, and a hash of them.
    anchors: Vec<(u32, u32)>,
    /// For each node of either graph, one more than its entry in the row of the pair being placed.
    marks: [Vec<u32>; 2],
    /// For each host node, the last count that saw it.
    seen: Vec<u64>,
    counts: u64,
    by_size: Vec<(u32, u32, NodeId)>,
    fits: Vec<Option<bool>>,
    pub steps: u64,
}

impl<'a> Domains<'a> {
    pub fn new(rules: &'a Rules<'a>, is_induced: bool) -> Self {
        let [nodes, hosts] = rules.graphs.map(|graph| graph.len());
        Self {
            rules,
            is_induced,
            image: vec![NO_NODE; nodes],
            placed: 0,
            open: Vec::new(),
            spans: vec![[0, CLOSED]; nodes],
            values: Vec::new(),
            trail: Vec::new(),
            blocked: vec![0; hosts],
            anchors: vec![(0, 0); nodes],
            marks: [vec![0; nodes], vec![0; hosts]],
            seen: vec![0; hosts],
            counts: 0,
            by_size: Vec::new(),
            fits: vec![None; nodes.min(MOST_REMEMBERED / hosts) * hosts],
            steps: 0,
        }
    }

    #[inline]
    pub fn fits(&mut self, node: NodeId, image: NodeId) -> bool {
        let remembered = self.fits.get_mut(node as usize * self.blocked.len() + image as usize);
        let mut test = || {
            self.steps += 20 + self.rules.graphs[0].degree(node) as u64;
            self.rules.node_fits(node, image)
        };
        match remembered {
            Some(fits) => *fits.get_or_insert_with(test),
            None => test(),
        }
    }

    /// Notes that no embedding has this pair.
    pub fn refute(&mut self, node: NodeId, image: NodeId) {
        let remembered = self.fits.get_mut(node as usize * self.blocked.len() + image as usize);
        remembered.into_iter().for_each(|fits| *fits = Some(false));
    }

    /// The nodes that are next to a placed one and not placed themselves, with the sizes of their domains.
    pub fn frontier(&self) -> impl Iterator<Item = (NodeId, u32)> {
        let waiting = self.open.iter().filter(|&&node| self.image[node as usize] == NO_NODE);
        waiting.map(|&node| (node, self.spans[node as usize][1]))
    }

    /// A large domain may still hold values that are not [`Domains::is_free`].
    pub fn domain(&self, node: NodeId) -> Option<&[NodeId]> {
        let [start, size] = self.spans[node as usize];
        (size != CLOSED).then(|| &self.values[start as usize..][..size as usize])
    }

    /// Whether a host node is not taken, and has no placed neighbours too many.
    pub fn is_free(&self, node: NodeId, image: NodeId) -> bool {
        self.blocked[image as usize] == self.anchors[node as usize].0
    }

    pub fn allows(&mut self, node: NodeId, image: NodeId) -> bool {
        let listed = self.domain(node).map(|domain| domain.contains(&image));
        self.is_free(node, image) && listed.unwrap_or_else(|| self.fits(node, image))
    }

    pub fn level(&self) -> Level {
        Level([self.trail.len(), self.values.len(), self.open.len()])
    }

    /// Takes back the last node placed, given the level from before.
    pub fn undo(&mut self, node: NodeId, Level([trail, values, open]): Level) {
        let image = std::mem::replace(&mut self.image[node as usize], NO_NODE);
        self.block([node, image], -1);
        self.placed -= 1;
        self.trail.drain(trail..).rev().for_each(|(node, size)| self.spans[node as usize][1] = size);
        self.values.truncate(values);
        self.open.truncate(open);
    }

    fn block(&mut self, [node, image]: [NodeId; 2], change: i32) {
        self.blocked[image as usize] ^= TAKEN;
        if self.is_induced {
            for &other in self.rules.graphs[1].neighbours(image) {
                self.blocked[other as usize] = self.blocked[other as usize].wrapping_add_signed(change);
            }
            for &other in self.rules.graphs[0].neighbours(node) {
                let (count, hash) = self.anchors[other as usize];
                self.anchors[other as usize] =
                    (count.wrapping_add_signed(change), hash ^ mix(node.into()) as u32);
            }
        }
    }

    /// Places a pair that is allowed. The error is a node with nowhere left to go. It must be undone either way.
    pub fn place(&mut self, node: NodeId, image: NodeId) -> Result<(), NodeId> {
        self.image[node as usize] = image;
        self.placed += 1;
        self.mark([node, image], 1);
        self.block([node, image], 1);
        let result = self.narrow().and_then(|()| self.open_neighbours(node, image));
        self.mark([node, image], 0);
        self.steps += 60 + 4 * (self.open.len() + self.rules.graphs[1].degree(image)) as u64;
        result
    }

    fn mark(&mut self, pair: [NodeId; 2], factor: u32) {
        for ((graph, marks), node) in self.rules.graphs.iter().zip(&mut self.marks).zip(pair) {
            let row = graph.neighbours(node).iter().zip(graph.adjacency.entries(node));
            row.for_each(|(&other, entry)| marks[other as usize] = factor * (entry as u32 + 1));
        }
    }

    fn narrow(&mut self) -> Result<(), NodeId> {
        let Self { rules, is_induced, marks: [near, far], spans, values, trail, steps, blocked, .. } = self;
        for &other in self.open.iter().filter(|&&other| self.image[other as usize] == NO_NODE) {
            let ([start, size], entry) = (&mut spans[other as usize], near[other as usize].checked_sub(1));
            if entry.is_none() && *size > P.largest_narrowed {
                continue;
            }
            let domain = &mut values[*start as usize..][..*size as usize];
            *steps += 10 + 2 * u64::from(*size);
            let anchors = self.anchors[other as usize].0;
            let is_free = |value: NodeId| blocked[value as usize] == anchors;
            let kept = if let Some(entry) = entry {
                let fits = rules.edge_test(entry as usize, *is_induced);
                let is_next =
                    |value: NodeId| far[value as usize].checked_sub(1).is_some_and(|at| fits(at as usize));
                keep(domain, |value| is_free(value) && is_next(value))
            } else {
                keep(domain, is_free)
            };
            if kept < *size {
                trail.push((other, std::mem::replace(size, kept)));
            }
            if kept == 0 {
                return Err(other);
            }
        }
        Ok(())
    }

    fn open_neighbours(&mut self, node: NodeId, image: NodeId) -> Result<(), NodeId> {
        let (rules, [pattern, host]) = (self.rules, self.rules.graphs);
        for (&other, entry) in pattern.neighbours(node).iter().zip(pattern.adjacency.entries(node)) {
            if self.image[other as usize] != NO_NODE || self.spans[other as usize][1] != CLOSED {
                continue;
            }
            let (start, fits) = (self.values.len(), rules.edge_test(entry, self.is_induced));
            for (&value, at) in host.neighbours(image).iter().zip(host.adjacency.entries(image)) {
                if self.is_free(other, value) && fits(at) && self.fits(other, value) {
                    self.values.push(value);
                }
            }
            self.steps += 4 * host.degree(image) as u64;
            self.spans[other as usize] = [start as u32, (self.values.len() - start) as u32];
            self.trail.push((other, CLOSED));
            self.open.push(other);
            if self.values.len() == start {
                return Err(other);
            }
        }
        Ok(())
    }

    /// Where some nodes have only as many values among them as they are, no other node can have those.
    /// In an induced embedding, only nodes with the same placed neighbours compete, so each such cell is counted alone.
    pub fn all_different(&mut self) -> Result<(), NodeId> {
        let mut by_size = std::mem::take(&mut self.by_size);
        by_size.clear();
        by_size.extend(self.frontier().map(|(node, size)| (self.anchors[node as usize].1, size, node)));
        by_size.sort_unstable();
        self.steps += 20 * by_size.len() as u64;
        let result = by_size.chunk_by(|a, b| a.0 == b.0).try_for_each(|cell| self.count(cell));
        self.by_size = by_size;
        result
    }

    fn count(&mut self, cell: &[(u32, u32, NodeId)]) -> Result<(), NodeId> {
        self.counts += 1;
        // The counts from `first` up to the present one each found a Hall set.
        let (first, mut spare) = (self.counts, 0);
        for &(_, size, node) in cell.iter().take_while(|open| open.1 as usize <= cell.len()) {
            let span = &mut self.spans[node as usize];
            let domain = &mut self.values[span[0] as usize..][..size as usize];
            self.steps += 3 * u64::from(size);
            span[1] = keep(domain, |value| !(first..self.counts).contains(&self.seen[value as usize]));
            if span[1] < size {
                self.trail.push((node, size));
            }
            for &value in &domain[..span[1] as usize] {
                let last = std::mem::replace(&mut self.seen[value as usize], self.counts);
                spare += i32::from(last != self.counts);
            }
            spare -= 1;
            if spare < 0 || span[1] == 0 {
                return Err(node);
            }
            self.counts += u64::from(spare == 0);
        }
        Ok(())
    }
}

/// Moves the values that pass to the front, and counts them.
#[inline]
fn keep(values: &mut [NodeId], passes: impl Fn(NodeId) -> bool) -> u32 {
    let mut kept = 0;
    for at in 0..values.len() {
        let is_kept = passes(values[at]);
        values.swap(kept, at);
        kept += usize::from(is_kept);
    }
    kept as u32
}
