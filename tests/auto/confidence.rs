//! What the engine says of its own result.

use std::collections::HashMap;

use iteralign::align::{Alignment, Doubt, Knowledge, Method, Options, Unobserved, align};
use iteralign::graph::{NO_NODE, NodeId};

use crate::case::Case;
use crate::generators::*;

#[test]
fn graphs_that_give_nothing_to_go_on_are_called_unreliable() {
    let islands = |first: u64| side_by_side((first..first + 40).map(|seed| uniform(20, 60, seed)));
    let cases = [
        ("uniform", Case::new(uniform(400, 1600, 1), uniform(400, 1600, 2))),
        ("dense", Case::new(uniform(100, 1800, 1), uniform(100, 1800, 2))),
        ("hubs", Case::new(with_hubs(400, 3, 1), with_hubs(400, 3, 2))),
        ("meshes", Case::new(mesh(300, 1), mesh(300, 2))),
        ("islands", Case::new(islands(0), islands(1000))),
        ("trees", Case::new(tree(400, 1), tree(400, 2))),
        ("a clique with holes", Case::noisy(&clique(80), 0.02)),
        ("a grid with holes", Case::noisy(&grid(20), 0.02)),
        ("a large grid with holes", Case::noisy(&grid(150), 0.05)),
        ("a star", Case::noisy(&star(200), 0.02)),
    ];
    for (name, case) in cases {
        let Alignment { summary, confidence, .. } = case.align();
        assert!(summary.expected_accuracy <= 0.2, "{name}: {summary:?}");
        let is_symmetric = name.contains("holes") || name == "a star";
        let expected =
            if is_symmetric { &[Doubt::Symmetric, Doubt::Ambiguous][..] } else { &[Doubt::Unrelated] };
        assert!(!summary.reliable && expected.contains(&summary.doubt.unwrap()), "{name}: {summary:?}");
        assert!(confidence.iter().filter(|&&confidence| confidence >= 0.9).count() <= 4, "{name}");
    }
}

#[test]
fn halves_that_mirror_each_other_get_even_odds_until_seeds_tell_them_apart() {
    for (name, half) in
        [("small", uniform(30, 90, 1)), ("hubs", with_hubs(500, 5, 1)), ("mesh", mesh(400, 1))]
    {
        let case = Case::noisy(&mirrored(&half), 0.04);
        let Alignment { summary, confidence, .. } = case.align();
        assert!(confidence.iter().all(|&confidence| confidence < 0.75), "{name}");
        assert_eq!(summary.doubt, Some(Doubt::Ambiguous), "{name}");

        let seeds =
            (0..case.truth.len()).step_by(10).map(|node| (node as NodeId, case.truth[node])).collect();
        let alignment = case.align_with(&Knowledge { seeds, ..Knowledge::default() });
        assert!(case.accuracy(&alignment) > 0.85 && alignment.summary.reliable, "{name} with seeds");
        case.assert_calibrated(&alignment, name);
    }
}

#[test]
fn halves_that_differ_a_little_are_told_apart() {
    for seed in 0..4 {
        let edges = mirrored(&with_hubs(500, 8, seed));
        let edges =
            edges.iter().zip(0..).filter(|edge| draw((0, edge.1, 0)) > 0.03).map(|edge| *edge.0).collect();
        let case = Case::noisy(&edges, 0.08);
        let alignment = case.align();
        assert!(case.accuracy(&alignment) > 0.99 && alignment.summary.reliable, "seed {seed}");
        case.assert_calibrated(&alignment, "halves");
    }
}

#[test]
fn the_papers_methods_are_judged_by_the_same_code() {
    let options = Options { method: Method::Fast, ..Options::default() };
    let run = |case: &Case| {
        align(&case.source, &case.target, &options, &Knowledge::default(), &Unobserved).unwrap()
    };
    let (clean, unrelated) =
        (Case::noisy(&with_hubs(400, 4, 1), 0.005), Case::new(with_hubs(400, 4, 1), with_hubs(400, 4, 2)));
    assert!(run(&clean).summary.reliable);
    clean.assert_calibrated(&run(&clean), "clean");
    let summary = run(&unrelated).summary;
    assert!(summary.doubt == Some(Doubt::Unrelated) && summary.expected_accuracy < 0.05);
    let noisy = Case::noisy(&with_hubs(400, 4, 1), 0.2);
    let failure = run(&noisy);
    assert_eq!(failure.summary.doubt, Some(Doubt::Outscored));
    noisy.assert_calibrated(&failure, "noisy");
    assert!(
        (0..400).all(|node| failure.candidates.row(node).map(|candidate| candidate.1).sum::<f32>() < 1.1)
    );
    for noise in [0.002, 0.02] {
        assert!(!run(&Case::noisy(&grid(24), noise)).summary.reliable, "a grid that lost {noise}");
    }
}

#[test]
fn a_few_seeds_that_lead_nowhere_are_no_reliable_result() {
    // Only the seeds have a label in common.
    let case = Case::new(path(40), path(40));
    let mut labels = [vec![1; 40], vec![2; 40]];
    (labels[0][0], labels[1][case.truth[0] as usize]) = (0, 0);
    let knowledge =
        Knowledge { seeds: vec![(0, case.truth[0])], labels: Some(labels), ..Knowledge::default() };
    let summary = case.align_with(&knowledge).summary;
    assert!(summary.matched == 1 && !summary.reliable, "{summary:?}");
}

#[test]
fn regions_of_a_sparse_graph_that_fit_by_chance_are_doubted() {
    let case = Case::noisy(&[tree(1200, 1), uniform(1200, 250, 2)].concat(), 0.1);
    let alignment = case.align();
    assert!((0.2..0.7).contains(&case.accuracy(&alignment)), "{}", case.accuracy(&alignment));
    case.assert_calibrated(&alignment, "sparse");
}

#[test]
fn no_confidence_lies_a_rounding_error_from_a_tenth() {
    let twins = (0..200).map(|leaf| [leaf / 2, 600 + leaf]).collect();
    let confidence = Case::noisy(&[with_hubs(600, 8, 1), twins].concat(), 0.0).align().confidence;
    assert!(confidence.contains(&0.5));
    for tenth in (1..=10).map(|tenths| tenths as f32 / 10.0) {
        assert!(confidence.iter().all(|&value| value == tenth || (value - tenth).abs() > 5e-7), "{tenth}");
    }
}

#[test]
fn interchangeable_nodes_share_their_confidence_and_a_stranger_stays_unmatched() {
    let base = with_hubs(200, 4, 1);
    let twins: Edges = (200..204).map(|leaf| [0, leaf]).collect();
    let case = Case::new(
        [&base[..], &twins, &[[204, 50], [204, 90], [204, 130]]].concat(),
        [&base[..], &twins, &[[204, 60], [204, 100], [204, 140]]].concat(),
    );
    let alignment = case.align();
    assert_eq!(alignment.classes[0][200..205], [200, 200, 200, 200, 204]);
    assert!(
        alignment.confidence[200..204]
            .iter()
            .all(|&confidence| confidence == alignment.confidence[200] && (confidence - 0.25).abs() < 0.02)
    );
    assert_eq!(alignment.partner[204], NO_NODE);
}

#[test]
fn the_upper_bound_counts_the_classes_of_plain_colour_refinement() {
    for edges in [tree(300, 1), path(41), grid(7), mesh(120, 2), side_by_side(vec![star(4); 9])] {
        let case = Case::noisy(&edges, 0.0);
        let adjacency = case.source.adjacency();
        let (mut colours, mut count) = (vec![0; adjacency.node_count()], 0);
        loop {
            let mut names = HashMap::new();
            let recolour = |node: NodeId| {
                let mut heard: Vec<usize> =
                    adjacency.neighbours(node).iter().map(|&other| colours[other as usize]).collect();
                heard.sort_unstable();
                let next = names.len();
                *names.entry((colours[node as usize], heard)).or_insert(next)
            };
            colours = adjacency.nodes().map(recolour).collect();
            if std::mem::replace(&mut count, names.len()) == names.len() {
                break;
            }
        }
        assert!((case.align().summary.upper_bound - count as f64 / colours.len() as f64).abs() < 1e-6);
    }
}
