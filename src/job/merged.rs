//! Both graphs laid over each other, with each match as one node.

use super::Aligned;
use crate::graph::NodeId;

/// A node's place is its id in the source or, if only the target has it, comes after all of those.
/// The places of matched target nodes are left empty.
#[derive(Clone, Copy)]
pub struct Merged<'a>(pub &'a Aligned);

pub struct MergedEdge {
    pub places: [usize; 2],
    /// The edge's ends in the source and in the target, where that graph has it.
    pub ends: [Option<[NodeId; 2]>; 2],
}

impl<'a> Merged<'a> {
    pub fn places(self) -> usize {
        self.0.graphs.iter().map(|graph| graph.node_count()).sum()
    }

    fn place(self, side: usize, node: NodeId) -> usize {
        let source = if side == 0 { Some(node) } else { self.0.partner(1, node) };
        source.map_or(self.0.graphs[0].node_count() + node as usize, |source| source as usize)
    }

    /// The source's node and the target's at a place that is not empty.
    pub fn nodes(self, place: usize) -> Option<[Option<NodeId>; 2]> {
        match place.checked_sub(self.0.graphs[0].node_count()).map(|target| target as NodeId) {
            None => Some([Some(place as NodeId), self.0.partner(0, place as NodeId)]),
            Some(target) => self.0.partner(1, target).is_none().then_some([None, Some(target)]),
        }
    }

    /// The source's name for the node, if it has one.
    pub fn name(self, place: usize) -> &'a str {
        match place.checked_sub(self.0.graphs[0].node_count()) {
            None => self.0.name(0, place as NodeId),
            Some(target) => self.0.name(1, target as NodeId),
        }
    }

    /// The places next to this one in either graph; one that is so in both comes twice.
    pub fn neighbours(self, place: usize, mut visit: impl FnMut(usize)) {
        for (side, node) in self.nodes(place).unwrap_or_default().into_iter().enumerate() {
            let neighbours = node.map_or(&[][..], |node| self.0.graphs[side].adjacency().neighbours(node));
            neighbours.iter().for_each(|&neighbour| visit(self.place(side, neighbour)));
        }
    }

    /// The edges that start at this place. Over all places, each edge comes once.
    pub fn edges(self, place: usize, mut visit: impl FnMut(MergedEdge)) {
        let aligned = self.0;
        for (side, from) in self.nodes(place).unwrap_or_default().into_iter().enumerate() {
            let Some(from) = from else { continue };
            let neighbours = aligned.graphs[side].adjacency().neighbours(from).iter().enumerate();
            for (_, &to) in neighbours.filter(|&(index, _)| aligned.starts_edge(side, from, index)) {
                let (own, other) = (Some([from, to]), aligned.counterpart(side, [from, to]));
                let places = [place, self.place(side, to)];
                match (side, other) {
                    (0, _) => visit(MergedEdge { places, ends: [own, other] }),
                    (_, None) => visit(MergedEdge { places, ends: [None, own] }),
                    _ => {}
                }
            }
        }
    }
}
