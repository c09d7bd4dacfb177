//! A pair of graphs with a known answer.

use fastrand::Rng;
use iteralign::align::{Alignment, Knowledge, Options, Unobserved, align};
use iteralign::graph::{Features, Graph, GraphBuilder, NodeId};

use crate::generators::{Edges, node_count};

/// Two graphs on nodes numbered from 0. The target's node `u` is named `truth[u]`.
pub struct Case {
    pub source: Graph,
    pub target: Graph,
    pub truth: Vec<NodeId>,
}

pub fn graph(nodes: usize, edges: Edges, weights: Option<Vec<f32>>, directed: bool) -> Graph {
    let builder = GraphBuilder::numbered(nodes).edges(edges).directed(directed);
    weights.into_iter().fold(builder, GraphBuilder::weights).build().unwrap().graph
}

impl Case {
    pub fn new(source: Edges, target: Edges) -> Self {
        Self::with_arcs([source, target].map(|edges| (edges, None)), false)
    }

    pub fn with_arcs([source, target]: [(Edges, Option<Vec<f32>>); 2], directed: bool) -> Self {
        let nodes = node_count(&source.0).max(node_count(&target.0));
        let mut truth: Vec<NodeId> = (0..nodes as NodeId).collect();
        Rng::with_seed(99).shuffle(&mut truth);
        let renamed = target.0.iter().map(|edge| edge.map(|end| truth[end as usize])).collect();
        Self {
            source: graph(nodes, source.0, source.1, directed),
            target: graph(nodes, renamed, target.1, directed),
            truth,
        }
    }

    /// Each copy loses this share of the edges on its own.
    pub fn noisy(edges: &Edges, noise: f32) -> Self {
        let mut rng = Rng::with_seed(7);
        let mut copy = || edges.iter().copied().filter(|_| rng.f32() >= noise).collect();
        Self::new(copy(), copy())
    }

    pub fn align(&self) -> Alignment {
        self.align_with(&Knowledge::default())
    }

    pub fn align_with(&self, knowledge: &Knowledge) -> Alignment {
        align(&self.source, &self.target, &Options::default(), knowledge, &Unobserved).unwrap()
    }

    pub fn accuracy(&self, alignment: &Alignment) -> f32 {
        alignment.partner.iter().zip(&self.truth).filter(|(found, right)| found == right).count() as f32
            / self.truth.len() as f32
    }

    pub fn assert_calibrated(&self, alignment: &Alignment, what: &str) {
        let expected = alignment.confidence.iter().sum::<f32>() / self.truth.len() as f32;
        assert!(
            (expected - self.accuracy(alignment)).abs() < 0.08,
            "{what}: expected {expected}, got {}",
            self.accuracy(alignment)
        );
        let sure: Vec<_> =
            alignment.matches().filter(|pair| alignment.confidence[pair.0 as usize] >= 0.9).collect();
        let wrong = sure.iter().filter(|pair| self.truth[pair.0 as usize] != pair.1).count();
        assert!(
            100 * wrong <= 7 * sure.len(),
            "{what}: {wrong} of {} confident matches are wrong",
            sure.len()
        );
    }

    pub fn features(&self, width: usize, value: impl Fn(usize, usize, usize) -> f32) -> Knowledge {
        let table = |side: usize| Features {
            width,
            nodes: if side == 0 { (0..self.truth.len() as NodeId).collect() } else { self.truth.clone() },
            values: (0..self.truth.len() * width).map(|at| value(side, at / width, at % width)).collect(),
        };
        Knowledge { features: Some([table(0), table(1)]), ..Knowledge::default() }
    }
}
