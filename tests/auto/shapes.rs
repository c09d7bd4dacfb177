//! Accuracy on many kinds of graph, from structure alone.

use iteralign::align::{Knowledge, Options, Unobserved, align};
use iteralign::formats::{Hints, Limits, read_graph};

use crate::case::{Case, graph};
use crate::generators::*;

#[test]
fn many_kinds_of_graph_align_under_noise_with_honest_confidence() {
    let bipartite = with_hubs(400, 4, 3).iter().map(|edge| [edge[1], 400 + edge[0]]).collect();
    let islands = side_by_side((0..40).map(|seed| [tree(16, seed), uniform(16, 16, seed + 100)].concat()));
    let base = with_hubs(600, 4, 5);
    let without = |remainder: u32| {
        base.iter().copied().filter(|edge| edge.iter().all(|end| end % 10 != remainder)).collect()
    };
    let rewired = [
        &base[..]
            .iter()
            .copied()
            .enumerate()
            .filter(|edge| edge.0 % 7 != 0)
            .map(|edge| edge.1)
            .collect::<Edges>()[..],
        &uniform(600, 340, 6),
    ]
    .concat();
    let cases = [
        ("hubs", Case::noisy(&with_hubs(800, 5, 1), 0.15), 0.9),
        ("no hubs", Case::noisy(&uniform(600, 3000, 2), 0.05), 0.98),
        ("dense", Case::noisy(&uniform(150, 4000, 2), 0.05), 0.99),
        ("mesh", Case::noisy(&mesh(500, 3), 0.03), 0.8),
        ("tree", Case::noisy(&tree(500, 4), 0.01), 0.6),
        ("bipartite", Case::noisy(&bipartite, 0.05), 0.7),
        ("islands", Case::noisy(&islands, 0.02), 0.85),
        ("added edges", Case::new(base.clone(), [base.clone(), uniform(600, 600, 6)].concat()), 0.95),
        ("rewired edges", Case::new(base.clone(), rewired), 0.9),
        ("missing nodes", Case::new(without(3), without(7)), 0.72),
    ];
    for (name, case, least) in cases {
        let alignment = case.align();
        assert!(case.accuracy(&alignment) >= least, "{name}: {}", case.accuracy(&alignment));
        assert!(alignment.summary.reliable, "{name}: {:?}", alignment.summary.advice);
        case.assert_calibrated(&alignment, name);
    }
}

#[test]
fn graphs_with_no_hubs_align_though_no_dense_pass_holds_them() {
    let cases = [
        ("uniform", Case::noisy(&uniform(25_000, 125_000, 1), 0.06), 0.99),
        ("small world", Case::noisy(&small_world(8000, 1), 0.03), 0.98),
        ("equal islands", Case::noisy(&side_by_side((0..200).map(|seed| uniform(20, 60, seed))), 0.04), 0.9),
    ];
    for (name, case, least) in cases {
        let alignment = case.align();
        assert!(case.accuracy(&alignment) >= least, "{name}: {}", case.accuracy(&alignment));
        assert!(alignment.summary.reliable, "{name}");
        case.assert_calibrated(&alignment, name);
    }
}

#[test]
fn a_part_of_a_graph_is_found_in_the_whole() {
    let whole = with_hubs(1500, 8, 2);
    let part: Edges = whole.iter().copied().filter(|edge| edge.iter().all(|&end| end < 500)).collect();
    let case = Case::new(part.clone(), whole);
    let source = graph(500, part, None, false);
    let alignment =
        align(&source, &case.target, &Options::default(), &Knowledge::default(), &Unobserved).unwrap();
    assert!(
        case.accuracy(&alignment) * 1500.0 >= 490.0 && alignment.summary.reliable,
        "{}",
        case.accuracy(&alignment)
    );
}

#[test]
fn exact_copies_conserve_every_edge() {
    let cycle = [path(60), vec![[59, 0]]].concat();
    let triangles = side_by_side(vec![clique(3); 50]);
    for edges in
        [path(2), path(500), cycle, grid(12), clique(20), star(300), tree(500, 1), triangles, mesh(300, 1)]
    {
        let case = Case::noisy(&edges, 0.0);
        assert_eq!(case.align().summary.conserved_edges as usize, case.source.edge_count());
    }
}

#[test]
fn exact_copies_of_regular_graphs_with_no_symmetry_are_matched_for_sure() {
    for (nodes, rings) in [(60, 2), (3000, 2), (500, 3)] {
        let case = Case::noisy(&regular(nodes, rings), 0.0);
        let alignment = case.align();
        assert!(case.accuracy(&alignment) == 1.0 && alignment.summary.expected_accuracy > 0.99, "{nodes}");
        assert!(alignment.summary.upper_bound * f64::from(nodes) < 1.5, "{nodes}");
    }
}

#[test]
#[ignore = "needs the real graphs in ITERALIGN_TEST_DATA"]
fn exact_copies_of_real_graphs_conserve_every_edge() {
    let folder = std::path::PathBuf::from(
        std::env::var_os("ITERALIGN_TEST_DATA").expect("ITERALIGN_TEST_DATA names the data's folder"),
    );
    let list = |name: &str| std::fs::read_dir(folder.join(name)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = list("graphs")
        .chain(list("pairs").flat_map(|pair| ["source.edges", "target.edges"].map(|name| pair.join(name))))
        .filter(|file| file.is_file())
        .collect();
    assert!(!files.is_empty());
    for file in files {
        let graph =
            read_graph(&std::fs::read(&file).unwrap(), &Hints::default(), &Limits::default()).unwrap().graph;
        let adjacency = graph.adjacency();
        let edges = adjacency
            .nodes()
            .flat_map(|node| adjacency.neighbours(node).iter().map(move |&other| [node, other]))
            .collect();
        assert_eq!(
            Case::noisy(&edges, 0.0).align().summary.conserved_edges as usize,
            graph.edge_count(),
            "{file:?}"
        );
    }
}

#[test]
fn small_and_lopsided_graphs_get_a_sensible_alignment_in_either_order() {
    let cases = [
        (path(2), path(3), 1),
        (path(2), with_hubs(300, 3, 1), 1),
        (path(6), path(8), 5),
        (path(12), path(15), 11),
        (path(100), path(130), 99),
        (path(1000), path(1300), 999),
        (star(30), star(40), 30),
        (star(9000), star(10_000), 9000),
        (clique(5), clique(6), 10),
        (clique(3), mesh(200, 1), 3),
        (side_by_side([clique(18), path(3)]), side_by_side([clique(18)[1..].to_vec(), path(3)]), 154),
    ];
    for (first, second, conserved) in cases {
        let [first, second] = [first, second].map(|edges| graph(node_count(&edges), edges, None, false));
        for (source, target) in [(&first, &second), (&second, &first)] {
            let summary = align(source, target, &Options::default(), &Knowledge::default(), &Unobserved)
                .unwrap()
                .summary;
            assert!(
                summary.conserved_edges >= conserved,
                "{} and {} nodes",
                source.node_count(),
                target.node_count()
            );
        }
    }
}
