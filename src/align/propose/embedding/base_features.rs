//! The few numbers for each node that embeddings are made of.

use super::vectors::Entries;
use crate::align::budget::Budget;
use crate::align::problem::edge_codes::EdgeCode;
use crate::align::problem::side::Side;
use crate::align::problem::triangles::shared_share;
use crate::graph::NodeId;

pub struct BaseFeatures<'a> {
    side: &'a Side,
    /// For each node: its degree and clustering, the level and spread of its neighbours' degrees,
    /// and the level of their levels. Each is measured against the graph's own nodes.
    features: Vec<[f32; 5]>,
}

impl<'a> BaseFeatures<'a> {
    pub fn new(side: &'a Side, log_degree: &[f32], budget: &Budget) -> Option<Self> {
        let clustering = |node| {
            side.edges(node).map(|edge| closeness(side, node, edge)).sum::<f32>()
                / side.degree(node).max(1) as f32
        };
        let degree = standardised(log_degree.to_vec());
        let clustering = standardised(side.adjacency.nodes().map(clustering).collect());
        let level = around(side, |node| degree[node]);
        let spread = around(side, |node| degree[node] * degree[node]);
        let far_level = around(side, |node| level[node]);
        let columns = [degree, clustering, level, spread, far_level];
        let features = (0..side.len()).map(|node| columns.each_ref().map(|values| values[node])).collect();
        (!budget.must_stop()).then_some(Self { side, features })
    }

    /// Sums over a node's edges, from those that noise moves least to those that it moves most.
    /// The letters are the neighbour's features, and `e` is the edge's closeness.
    #[inline(always)]
    pub fn sketch(&self, node: NodeId) -> Entries {
        let mut sums = Entries::default();
        for edge in self.side.edges(node) {
            let ([d, c, l, s, f], e) = (self.features[edge.0 as usize], closeness(self.side, node, edge));
            #[rustfmt::skip]
            let products: Entries = [
                1.0, e, d, e * e, d * e, d * d, c, c * e,
                l, d * d * d, d * c, c * c, d * l, l * e, l * c, l * l, d * d * l,
                s, d * s, s * e, s * c, s * l, s * s,
                f, d * f, f * e, f * c, f * l, f * s, f * f, d * l * l, l * l * l,
            ];
            sums.iter_mut().zip(products).for_each(|(sum, product)| *sum += product);
        }
        let scale = evening_out(self.side, node);
        sums.map(|sum| sum * scale)
    }
}

#[inline(always)]
fn closeness(side: &Side, node: NodeId, (other, code): (NodeId, EdgeCode)) -> f32 {
    shared_share(&side.adjacency, [node, other], code.predictability)
}

/// The factor that makes a sum over a node's edges vary about equally at any degree.
fn evening_out(side: &Side, node: NodeId) -> f32 {
    1.0 / (side.degree(node).max(1) as f32).sqrt()
}

/// How far each node's neighbours lie above the usual neighbour in some value.
fn around(side: &Side, value: impl Fn(usize) -> f32 + Sync) -> Vec<f32> {
    let weighted = |node| side.degree(node) as f64 * f64::from(value(node as usize));
    let usual = (side.adjacency.nodes().map(weighted).sum::<f64>()
        / (2 * side.adjacency.edge_count()).max(1) as f64) as f32;
    standardised(
        side.gathered(|other| value(other as usize) - usual, |node, sum| sum * evening_out(side, node)),
    )
}

/// Standard scores, squeezed to within three, so that no one node drowns a sum.
fn standardised(mut values: Vec<f32>) -> Vec<f32> {
    let count = values.len() as f64;
    let mean = (values.iter().copied().map(f64::from).sum::<f64>() / count) as f32;
    let variance = values.iter().map(|&value| f64::from(value - mean).powi(2)).sum::<f64>() / count;
    let deviation = (variance.sqrt() as f32).max(1e-3);
    for value in &mut values {
        let score = (*value - mean) / deviation;
        *value = score / (1.0 + (score / 3.0).powi(2)).sqrt();
    }
    values
}
