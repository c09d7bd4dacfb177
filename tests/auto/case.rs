//! A pair of graphs with a known answer.

use fastrand::Rng;
use iteralign::align::{Alignment, Knowledge, Options, Unobserved, align};
use iteralign::graph::{Attribute, Attributes, Graph, GraphBuilder, NodeId, Values};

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
        self.run(&Options::default(), knowledge)
    }

    pub fn run(&self, options: &Options, knowledge: &Knowledge) -> Alignment {
        align(&self.source, &self.target, options, knowledge, &Unobserved).unwrap()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        (0..).zip(self.truth.iter().copied())
    }

    /// For each side, a value for each of its nodes, from the side and the node's number in the source.
    pub fn by_node<T: Clone + Default>(&self, value: impl Fn(usize, usize) -> T) -> [Vec<T>; 2] {
        let mut target = vec![T::default(); self.truth.len()];
        self.pairs().for_each(|(u, v)| target[v as usize] = value(1, u as usize));
        [(0..self.truth.len()).map(|node| value(0, node)).collect(), target]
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
        // In each third of the scale, the share that is right is about the confidence.
        for bin in 0..3 {
            let is_in_bin =
                |pair: &(NodeId, NodeId)| (alignment.confidence[pair.0 as usize] * 2.999) as usize == bin;
            let matches: Vec<_> = alignment.matches().filter(is_in_bin).collect();
            let error = |&(u, v): &(NodeId, NodeId)| {
                alignment.confidence[u as usize] - f32::from(self.truth[u as usize] == v)
            };
            let (excess, count) = (matches.iter().map(error).sum::<f32>(), matches.len() as f32);
            let allowed = if bin == 2 { 0.07 } else { 0.2 } * count + 1.5 * count.sqrt();
            assert!(excess <= allowed, "{what}: bin {bin} expects {excess} too many of {count}");
        }
        self.assert_seldom_sure_and_wrong(alignment, what);
    }

    pub fn assert_seldom_sure_and_wrong(&self, alignment: &Alignment, what: &str) {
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
        let column =
            |column| self.by_node(|side, node| f64::from(value(side, node, column))).map(Values::Numbers);
        features((0..width).map(column))
    }
}

/// The columns are named 0, 1 and so on.
pub fn features(columns: impl IntoIterator<Item = [Values; 2]>) -> Knowledge {
    let mut tables = <[Attributes; 2]>::default();
    for (name, values) in columns.into_iter().enumerate() {
        tables
            .iter_mut()
            .zip(values)
            .for_each(|(table, values)| table.columns.push(Attribute::new(name.to_string(), values)));
    }
    Knowledge { features: Some(tables), ..Knowledge::default() }
}
