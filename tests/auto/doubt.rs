//! Inputs that invite a confident error, and the help that the engine gives with its doubt.

use iteralign::align::{Alignment, Doubt, Knowledge};
use iteralign::graph::{Graph, NodeId, Values};

use crate::case::{Case, features};
use crate::generators::*;

fn assert_claims_nothing(alignment: &Alignment, what: &str) {
    let Alignment { summary, confidence, .. } = alignment;
    assert!(!summary.reliable && summary.expected_accuracy < 0.12, "{what}: {summary:?}");
    assert!(confidence.iter().all(|&confidence| confidence < 0.9), "{what}");
}

#[test]
fn tables_and_weights_prove_nothing_of_unrelated_graphs() {
    let weighted = |side| (clique(40), Some((0..780).map(|edge| draw((side, edge, 0))).collect()));
    assert_claims_nothing(&Case::with_arcs([weighted(0), weighted(1)], false).align(), "weights");

    let case = Case::new(uniform(400, 2000, 1), uniform(400, 2000, 2));
    let prior = case.pairs().map(|(u, v)| (u, v, draw((0, u as usize, 0)))).collect();
    assert_claims_nothing(&case.align_with(&Knowledge { prior, ..Knowledge::default() }), "prior");

    let case = Case::new(tree(400, 1), tree(400, 2));
    let walks = |graph: &Graph, steps| {
        let adjacency = graph.adjacency();
        let step = |counts: Vec<f64>| {
            adjacency
                .nodes()
                .map(|node| adjacency.neighbours(node).iter().map(|&other| counts[other as usize]).sum())
                .collect()
        };
        Values::Numbers((0..steps).fold(vec![1.0; 400], |counts, _| step(counts)))
    };
    let knowledge = features((1..4).map(|steps| [walks(&case.source, steps), walks(&case.target, steps)]));
    assert_claims_nothing(&case.align_with(&knowledge), "features made from the graphs");
}

#[test]
fn equal_modules_share_their_confidence() {
    let alignment = Case::noisy(&side_by_side(vec![uniform(30, 90, 1); 30]), 0.05).align();
    assert_claims_nothing(&alignment, "modules");
    assert!(alignment.summary.doubt == Some(Doubt::Ambiguous) && alignment.ambiguities.len() > 20);
}

#[test]
fn guesses_fed_back_as_seeds_prove_nothing() {
    let case = Case::new(with_hubs(500, 3, 1), with_hubs(500, 3, 2));
    let guesses = case.align();
    for step in [1, 4] {
        let seeds = guesses.matches().step_by(step).collect();
        let alignment = case.align_with(&Knowledge { seeds, ..Knowledge::default() });
        assert_claims_nothing(&alignment, "guesses");
    }
    let alignment = case.align_with(&Knowledge { seeds: case.pairs().collect(), ..Knowledge::default() });
    assert_claims_nothing(&alignment, "false seeds");
}

#[test]
fn contradicted_seeds_stay_fixed_and_are_listed_with_their_better_partner() {
    let case = Case::noisy(&with_hubs(500, 5, 1), 0.03);
    let mut seeds: Vec<_> = case.pairs().collect();
    (seeds[100].1, seeds[300].1) = (seeds[300].1, seeds[100].1);
    let alignment = case.align_with(&Knowledge { seeds: seeds.clone(), ..Knowledge::default() });
    assert!(alignment.matches().eq(seeds) && alignment.summary.reliable);
    let mut suspects: Vec<_> =
        alignment.suspect_seeds.iter().map(|seed| (seed.source, seed.better)).collect();
    suspects.sort_unstable();
    assert_eq!(suspects, [100, 300].map(|node| (node as NodeId, Some(case.truth[node]))));
    assert_eq!(alignment.confidence.iter().filter(|&&confidence| confidence < 0.9).count(), 2);
}

#[test]
fn one_answer_settles_a_mirror_image() {
    let case = Case::noisy(&mirrored(&with_hubs(200, 5, 1)), 0.04);
    let doubtful = case.align();
    let (mirror, question) = (&doubtful.ambiguities[0], doubtful.questions[0]);
    assert!(
        mirror.alternative.len() > 380 && (0.3..0.7).contains(&mirror.probability) && question.settles > 100
    );
    let seeds = vec![(question.source, case.truth[question.source as usize])];
    let settled = case.align_with(&Knowledge { seeds, ..Knowledge::default() });
    assert!(case.accuracy(&settled) > 0.95 && settled.summary.reliable && settled.ambiguities.is_empty());
}

#[test]
fn an_exact_symmetry_is_an_ambiguity_too() {
    let edges = mirrored(&uniform(60, 300, 1));
    for target in [edges.clone(), edges[10..].to_vec()] {
        let case = Case::new(edges.clone(), target);
        let alignment = case.align();
        assert!(alignment.summary.doubt == Some(Doubt::Ambiguous) && alignment.questions[0].settles > 30);
        let is_mirrored = |&(u, v): &(NodeId, NodeId)| alignment.partner[(u as usize + 60) % 120] == v;
        assert!(
            alignment.ambiguities[0].alternative.len() == 120
                && alignment.ambiguities[0].alternative.iter().all(is_mirrored)
        );
    }
}

#[test]
fn unrelated_distance_matrices_and_noisy_lattices_claim_nothing() {
    let distances = |side| {
        let gap = |[a, b]: [u32; 2], axis| draw((side, a as usize, axis)) - draw((side, b as usize, axis));
        (clique(60), Some(clique(60).into_iter().map(|pair| gap(pair, 0).hypot(gap(pair, 1))).collect()))
    };
    assert_claims_nothing(&Case::with_arcs([distances(0), distances(1)], false).align(), "distances");
    let diagonals = (0..20 * 19).filter(|node| node % 20 < 19).map(|node| [node, node + 21]).collect();
    for lattice in [grid(12), [grid(20), diagonals].concat()] {
        assert_claims_nothing(&Case::noisy(&lattice, 0.02).align(), "lattice");
    }
}

#[test]
fn places_with_no_counterpart_are_not_matched_with_confidence() {
    // Two maps share the middle rows of a town.
    let streets: Edges =
        grid(20).into_iter().zip(0..).filter(|edge| draw((0, edge.1, 0)) > 0.15).map(|edge| edge.0).collect();
    let spans = [0..280, 120..400];
    let [source, target] = spans.clone().map(|span| {
        streets.iter().copied().filter(|edge| edge.iter().all(|end| span.contains(end))).collect()
    });
    let case = Case::new(source, target);
    let place = |side: usize, node: usize, axis: usize| match spans[side].contains(&(node as u32)) {
        true => {
            [node / 20, node % 20][axis] as f32
                + 0.3 * draw((1, node, axis))
                + 0.04 * draw((2 + side, node, axis))
        }
        false => f32::NAN,
    };
    let alignment = case.align_with(&case.features(2, place));
    assert!(case.accuracy(&alignment) > 0.38);
    case.assert_seldom_sure_and_wrong(&alignment, "maps");
}

#[test]
fn advice_never_suggests_what_the_job_has() {
    let case = Case::new(uniform(200, 800, 1), uniform(200, 800, 2));
    let advice = |knowledge: &Knowledge| case.align_with(knowledge).summary.advice.unwrap();
    assert!(advice(&Knowledge::default()).contains("features"));
    assert!(!advice(&case.features(1, |side, node, _| draw((side, node, 0)))).contains("features"));
}

#[test]
fn a_few_small_equal_parts_of_a_sure_graph_are_seldom_sure_and_wrong() {
    let (mut in_parts, mut wrong) = (0, 0);
    for (size, count) in [(8, 3), (12, 6), (30, 3)] {
        for seed in 0..3 {
            let parts = (0..count).map(|_| uniform(size, 3 * size as usize, seed));
            let mut edges = side_by_side([uniform(500, 2000, seed)].into_iter().chain(parts));
            edges.extend((0..count).flat_map(|part| (0..3).map(move |at| [at, 500 + part * size + at])));
            let case = Case::noisy(&edges, 0.05);
            let Alignment { summary, confidence, partner, .. } = case.align();
            let sure = || (0..partner.len()).filter(|&node| confidence[node] >= 0.9);
            in_parts += partner.len() - 500;
            wrong += sure().filter(|&node| partner[node] != case.truth[node]).count();
            assert!(summary.reliable && sure().count() > 450, "{count} of {size}, seed {seed}");
        }
    }
    assert!(50 * wrong < in_parts, "{wrong} of {in_parts}");
}

/// Six layers of 16 nodes, with this share of the arcs from each layer to the next.
fn layers(density: f32, seed: usize) -> Edges {
    let arcs = (0..80).flat_map(|from: u32| (0..16).map(move |to| [from, (from / 16 + 1) * 16 + to]));
    arcs.filter(|arc| draw((seed, arc[0] as usize, arc[1] as usize)) < density).collect()
}

#[test]
fn dense_layers_that_only_correspond_as_layers_prove_nothing() {
    for (density, directed) in [(0.9, true), (0.9, false), (0.6, true), (0.6, false)] {
        let case = Case::with_arcs([0, 1].map(|side| (layers(density, side), None)), directed);
        assert_claims_nothing(&case.align(), &format!("density {density}, directed {directed}"));
    }
}

#[test]
fn directions_are_not_learned_backwards() {
    for seed in 0..4 {
        let case = Case::with_arcs([0, 1].map(|side| (layers(0.95, 2 * seed + side), None)), true);
        let summary = case.align().summary;
        assert!(2 * summary.conserved_arcs.unwrap() > summary.conserved_edges, "{summary:?}");
    }
}

#[test]
fn matches_from_the_wrong_rows_of_a_table_are_doubted() {
    let case = Case::noisy(&with_hubs(400, 2, 1), 0.2);
    // Three rows in ten name the partner of the node ten places on.
    let listed = |node: usize| case.truth[if node % 10 < 3 { (node + 10) % 400 } else { node }];
    let prior = (0..400).map(|node| (node as NodeId, listed(node), 1.0)).collect();
    let alignment = case.align_with(&Knowledge { prior, ..Knowledge::default() });
    case.assert_seldom_sure_and_wrong(&alignment, "prior");
    assert!(alignment.confidence.iter().filter(|&&confidence| confidence >= 0.9).count() > 100);
}
