//! How good an alignment is: by its edges, and against a known answer.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Alignment, Summary};
use crate::graph::{Adjacency, Graph, NO_NODE, NodeId, OUTGOING};

/// A summary with `matched` and the edge scores filled in.
///
/// Each matched pair marks the target's neighbours and looks the source's up, so a pair costs the
/// sum of its degrees, however large they are.
pub(super) fn edge_scores(source: &Adjacency, target: &Adjacency, partner: &[NodeId]) -> Summary {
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
    let [conserved, in_source, in_target] = (partner.par_iter().enumerate())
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
        s3: share_of(in_source + in_target - conserved),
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

/// Each figure is a mean over the right pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// The pair is among the matches.
    pub hits_at_1: f64,
    /// The target is among the source's first five candidates.
    pub hits_at_5: f64,
    /// One over the target's place among the candidates, or 0 if it is not there.
    pub mrr: f64,
}

/// Scores a finished alignment against the right pairs. A pair of unknown nodes is a miss.
pub fn evaluate(alignment: &Alignment, truth: &[(NodeId, NodeId)]) -> Evaluation {
    let mut matches = 0;
    // Whole counts keep the figures independent of the order of the pairs.
    let mut found_at = [0u64; super::Candidates::WIDTH];
    for &(source, target) in truth {
        let Some(&partner) = alignment.partner.get(source as usize) else { continue };
        matches += u64::from(partner == target);
        if let Some(place) = alignment.candidates.row(source).position(|(node, _)| node == target) {
            found_at[place] += 1;
        }
    }
    let pairs = truth.len().max(1) as f64;
    Evaluation {
        hits_at_1: matches as f64 / pairs,
        hits_at_5: found_at[..5].iter().sum::<u64>() as f64 / pairs,
        mrr: (1..).zip(found_at).map(|(rank, count)| count as f64 / f64::from(rank)).sum::<f64>() / pairs,
    }
}

/// An edge that one graph has and the other lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeDifference {
    /// The ends in the graph that has the edge. If directed, the arc runs from the first.
    pub ends: [NodeId; 2],
    /// Their partners in the other graph, or [`crate::graph::NO_NODE`].
    pub partners: [NodeId; 2],
}

/// The edges of `graph` that `other` lacks, in order of their ends, from the ends `first` on.
/// `partner` maps the nodes of `graph` to those of `other`.
pub fn differing_edges<'a>(
    graph: &'a Graph,
    other: &'a Graph,
    partner: &'a [NodeId],
    directed: bool,
    first: [NodeId; 2],
) -> impl Iterator<Item = EdgeDifference> + Send + 'a {
    let runs_forward = move |graph: &Graph, entry: usize| {
        !directed || graph.directions().is_none_or(|directions| directions[entry] & OUTGOING != 0)
    };
    let other_has = move |[from, to]: [NodeId; 2]| {
        from != NO_NODE && other.adjacency().entry(from, to).is_some_and(|entry| runs_forward(other, entry))
    };
    let adjacency = graph.adjacency();
    (first[0]..adjacency.nodes().end).flat_map(move |from| {
        let passed = adjacency.neighbours(from).partition_point(|&to| [from, to] < first);
        (adjacency.entries(from).skip(passed).zip(&adjacency.neighbours(from)[passed..]))
            .filter(move |&(entry, &to)| if directed { runs_forward(graph, entry) } else { from < to })
            .map(move |(_, &to)| [from, to])
            .map(|ends| EdgeDifference { ends, partners: ends.map(|end| partner[end as usize]) })
            .filter(move |edge| !other_has(edge.partners))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::Candidates;
    use crate::graph::EdgeList;

    fn graph(nodes: u32, edges: Vec<[NodeId; 2]>, directed: bool) -> Graph {
        let mut list = EdgeList { edges, directed, ..EdgeList::default() };
        for node in 0..nodes {
            list.names.push(&node.to_string());
        }
        list.into_graph().0
    }

    #[test]
    fn edge_scores_follow_their_definitions() {
        let source = graph(5, vec![[0, 1], [1, 2], [2, 3], [3, 4], [0, 4]], false);
        let target = graph(5, vec![[4, 3], [3, 2], [4, 2], [4, 1], [1, 0]], false);
        let summary = edge_scores(source.adjacency(), target.adjacency(), &[4, 3, 2, 1, NO_NODE]);
        assert_eq!((summary.matched, summary.conserved_edges), (4, 2));
        assert_eq!((summary.edge_correctness, summary.ics, summary.s3), (2.0 / 5.0, 2.0 / 4.0, 2.0 / 5.0));
    }

    #[test]
    fn every_edge_is_conserved_or_differs() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random =
            || graph(3000, (0..60_000).map(|_| [rng.u32(..200), rng.u32(..3000)]).collect(), false);
        let (source, target) = (random(), random());
        let partner: Vec<_> = (0..3000).map(|u| if u % 7 == 0 { NO_NODE } else { u ^ 1 }).collect();
        let conserved =
            edge_scores(source.adjacency(), target.adjacency(), &partner).conserved_edges as usize;
        assert!(conserved > 1000);
        assert_eq!(
            conserved + differing_edges(&source, &target, &partner, false, [0, 0]).count(),
            source.edge_count()
        );
    }

    #[test]
    fn a_reversed_arc_differs_only_when_direction_counts() {
        let source = graph(4, vec![[0, 1], [1, 0], [2, 1], [2, 3]], true);
        let target = graph(3, vec![[0, 1], [1, 2]], true);
        let ends = |directed, first| -> Vec<_> {
            differing_edges(&source, &target, &[0, 1, 2, NO_NODE], directed, [first, 0])
                .map(|edge| edge.ends)
                .collect()
        };
        assert_eq!(ends(false, 0), [[2, 3]]);
        assert_eq!(ends(true, 0), [[1, 0], [2, 1], [2, 3]]);
        assert_eq!(ends(true, 2), [[2, 1], [2, 3]]);
    }

    #[test]
    fn hits_count_matches_and_ranks_count_candidates() {
        let mut candidates = Candidates::default();
        for row in [&[0, 1][..], &[2, 1], &[3], &[1, 0, 2, 3, 5, 4]] {
            candidates.push_row(row.iter().map(|&target| (target, 0.5)));
        }
        let alignment = Alignment {
            partner: vec![0, 2, NO_NODE, 1],
            confidence: Vec::new(),
            iteration: Vec::new(),
            candidates,
            classes: Default::default(),
            summary: Summary::default(),
        };
        let scores = evaluate(&alignment, &[(0, 0), (1, 1), (2, 3), (3, 4)]);
        assert_eq!(scores, Evaluation { hits_at_1: 0.25, hits_at_5: 0.75, mrr: (2.5 + 1.0 / 6.0) / 4.0 });
        assert_eq!(evaluate(&alignment, &[]), Evaluation::default());
    }
}
