//! How good an alignment is: by its edges, and against a known answer.

mod difference;
mod edges;
mod truth;

pub use difference::{EdgeDifference, differing_edges};
pub(super) use edges::edge_scores;
pub use truth::{Evaluation, evaluate};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{EdgeList, Graph, NO_NODE, NodeId};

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
        assert_eq!((summary.edge_correctness, summary.ics, summary.s3), (2.0 / 5.0, 2.0 / 4.0, 2.0 / 7.0));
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
}
