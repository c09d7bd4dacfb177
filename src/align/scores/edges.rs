//! Edge correctness, ICS and S3.

use rayon::prelude::*;

use crate::align::Summary;
use crate::graph::{Adjacency, NO_NODE, NodeId};

/// A summary with `matched` and the edge scores filled in.
///
/// Each matched pair marks the target's neighbours and looks the source's up, so a pair costs the
/// sum of its degrees, however large they are.
pub fn edge_scores(source: &Adjacency, target: &Adjacency, partner: &[NodeId]) -> Summary {
    let mut taken = NodeSet::new(target.node_count());
    let matched = partner.iter().filter(|&&v| v != NO_NODE).inspect(|&&v| taken.flip(v)).count() as u64;
    let count_edges = |marked: &mut NodeSet, (u, &v): (usize, &NodeId)| {
        let (mut conserved, mut in_source, mut in_target) = (0, 0, 0);
        for &x in target.neighbours(v) {
            marked.flip(x);
            in_target += u64::from(x < v && taken.contains(x));
        }
        for &w in source.neighbours(u as NodeId).iter().take_while(|&&w| (w as usize) < u) {
            let x = partner[w as usize];
            if x != NO_NODE {
                in_source += 1;
                conserved += u64::from(marked.contains(x));
            }
        }
        target.neighbours(v).iter().for_each(|&x| marked.flip(x));
        [conserved, in_source, in_target]
    };
    let [conserved, _, in_target] = (partner.par_iter().enumerate())
        .with_min_len((partner.len() / 256).max(1024))
        .filter(|&(_, &v)| v != NO_NODE)
        .map_init(|| NodeSet::new(target.node_count()), count_edges)
        .reduce(|| [0; 3], |a, b| std::array::from_fn(|i| a[i] + b[i]));
    let share_of = |edges: u64| conserved as f64 / edges.max(1) as f64;
    Summary {
        matched,
        conserved_edges: conserved,
        edge_correctness: share_of(source.edge_count() as u64),
        ics: share_of(in_target),
        s3: share_of(source.edge_count() as u64 + in_target - conserved),
        ..Summary::default()
    }
}

/// A bit for each node: a million nodes stay in the second-level cache.
struct NodeSet(Vec<u64>);

impl NodeSet {
    fn new(nodes: usize) -> Self {
        Self(vec![0; nodes.div_ceil(64)])
    }

    fn flip(&mut self, node: NodeId) {
        self.0[node as usize / 64] ^= 1 << (node % 64);
    }

    fn contains(&self, node: NodeId) -> bool {
        self.0[node as usize / 64] >> (node % 64) & 1 == 1
    }
}
