//! One side's part of softassign: some unmatched nodes, and the edges among them.

use crate::align::lists::Lists;
use crate::align::problem::edge_codes::EdgeCode;
use crate::align::problem::side::Side;
use crate::align::vectors::{LANES, Lanes, lanes};
use crate::graph::{NO_NODE, NodeId};

/// Which edges a [`Relation`] holds.
#[derive(Clone, Copy)]
pub enum Filter {
    All,
    Outgoing,
    Incoming,
    /// The level of the heavier arc is within these.
    Levels(usize, usize),
    Bridge,
}

impl Filter {
    fn admits(self, code: EdgeCode) -> bool {
        match self {
            Self::All => true,
            Self::Outgoing => code.outgoing() > 0,
            Self::Incoming => code.incoming() > 0,
            Self::Bridge => code.predictability == 0,
            Self::Levels(least, most) => (least..=most).contains(&code.outgoing().max(code.incoming())),
        }
    }
}

/// Sparse rows over the region's places, with empty rows up to a whole number of strips.
pub struct Relation(Lists<u32>);

impl Relation {
    #[inline(always)]
    pub fn row(&self, place: usize) -> &[u32] {
        self.0.get(place as u32)
    }

    /// The sum of the strip's rows at one node's neighbours.
    #[inline(always)]
    pub fn sum(&self, place: usize, strip: &[Lanes]) -> Lanes {
        let mut sum = [0.0; LANES];
        for &other in self.row(place) {
            let row = &strip[other as usize];
            sum = lanes(|lane| sum[lane] + row[lane]);
        }
        sum
    }

    pub fn entries(&self) -> usize {
        self.0.items.len()
    }
}

pub struct Region<'a> {
    pub side: &'a Side,
    pub nodes: &'a [NodeId],
    /// Each node's place in `nodes`, or [`NO_NODE`].
    pub place: Vec<u32>,
}

impl<'a> Region<'a> {
    pub fn new(side: &'a Side, nodes: &'a [NodeId]) -> Self {
        Self { side, nodes, place: side.places(nodes) }
    }

    pub fn relation(&self, filter: Filter) -> Relation {
        let mut rows = Lists::new(self.nodes.iter().map(|&node| {
            let edges = self.side.edges(node).filter(move |edge| filter.admits(edge.1));
            edges.map(|edge| self.place[edge.0 as usize]).filter(|&place| place != NO_NODE)
        }));
        (self.nodes.len()..self.nodes.len().next_multiple_of(LANES)).for_each(|_| rows.push([]));
        Relation(rows)
    }

    /// A value for each node, padded to a whole number of strips.
    pub fn values(&self, value: impl Fn(NodeId) -> f32) -> Vec<f32> {
        let mut values: Vec<f32> = self.nodes.iter().map(|&node| value(node)).collect();
        values.resize(self.nodes.len().next_multiple_of(LANES), 0.0);
        values
    }
}
