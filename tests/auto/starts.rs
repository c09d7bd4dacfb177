//! Graphs with no hubs under heavy noise, which only the hard starts align.

use iteralign::align::Knowledge;

use crate::case::Case;
use crate::generators::uniform;

/// Two uniform graphs that have this share of their edges in common.
fn correlated(nodes: u32, degree: usize, survival: f32) -> Case {
    let edges = nodes as usize * degree / 2;
    let common = uniform(nodes, (survival * edges as f32) as usize, 1);
    let with_own = |seed| [common.clone(), uniform(nodes, edges - common.len(), seed)].concat();
    Case::new(with_own(2), with_own(3))
}

fn assert_aligned(case: &Case, least: f32) {
    let alignment = case.align();
    assert!(case.accuracy(&alignment) > least, "{}", case.accuracy(&alignment));
    assert!(alignment.summary.reliable, "{:?}", alignment.summary);
    case.assert_seldom_sure_and_wrong(&alignment, "heavy noise");
}

#[test]
fn sparse_graphs_are_aligned_under_heavy_noise() {
    assert_aligned(&correlated(300, 4, 0.73), 0.75);
}

#[test]
fn dense_graphs_are_aligned_under_heavy_noise() {
    assert_aligned(&correlated(500, 40, 0.73), 0.98);
}

#[test]
fn hard_starts_keep_to_labels_and_seeds() {
    for case in [correlated(300, 4, 0.72), correlated(500, 40, 0.73)] {
        // Two nodes have labels that part them from their partners, and the seed is false.
        let labels = case.by_node(|side, node| u32::from(node == side));
        let seed = (2, case.truth[3]);
        let knowledge = Knowledge { labels: Some(labels.clone()), seeds: vec![seed], ..Knowledge::default() };
        let alignment = case.align_with(&knowledge);
        assert!(case.accuracy(&alignment) > 0.7, "{}", case.accuracy(&alignment));
        assert!(alignment.matches().any(|pair| pair == seed));
        assert!(alignment.matches().all(|(u, v)| labels[0][u as usize] == labels[1][v as usize]));
    }
}

#[test]
fn hard_starts_claim_nothing_of_unrelated_graphs() {
    for degree in [4, 30] {
        let summary = correlated(200, degree, 0.0).align().summary;
        assert!(!summary.reliable && summary.expected_accuracy < 0.05, "{summary:?}");
    }
}
