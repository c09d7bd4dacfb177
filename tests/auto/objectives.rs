//! Given matchings, starts and the overlap objectives.

use iteralign::align::{Knowledge, Method, Objective, Options, Unobserved, align};

use crate::case::{Case, graph};
use crate::generators::*;

fn given() -> Options {
    Options { method: Method::Given, ..Options::default() }
}

#[test]
fn the_scores_follow_their_definitions() {
    let source =
        graph(5, vec![[0, 1], [1, 2], [2, 3], [3, 4], [0, 4]], Some(vec![2.0, 5.0, 1.0, 1.0, 1.0]), true);
    let target =
        graph(5, vec![[4, 3], [2, 3], [4, 2], [4, 1], [1, 0]], Some(vec![3.0, 4.0, 1.0, 1.0, 1.0]), true);
    let knowledge = Knowledge { start: vec![(0, 4), (1, 3), (2, 2), (3, 1)], ..Knowledge::default() };
    let options = Options { objective: Objective::WeightOverlap, ..given() };
    let summary = align(&source, &target, &options, &knowledge, &Unobserved).unwrap().summary;
    assert_eq!((summary.matched, summary.conserved_edges, summary.conserved_arcs), (4, 2, Some(1)));
    assert_eq!((summary.edge_correctness, summary.ics, summary.s3), (2.0 / 5.0, 2.0 / 4.0, 2.0 / 7.0));
    assert_eq!(summary.objective_value, Some(2.0));
}

#[test]
fn a_given_matching_is_judged_pair_by_pair_and_a_start_is_mended() {
    // Too noisy to align with no start.
    let case = Case::noisy(&uniform(3000, 24_000, 1), 0.3);
    let start = case
        .pairs()
        .map(|(u, v)| (u, if u % 4 == 0 { case.truth[(u as usize + 4) % 3000] } else { v }))
        .collect();
    let knowledge = Knowledge { start, ..Knowledge::default() };
    let judged = case.run(&given(), &knowledge);
    assert!(judged.matches().eq(knowledge.start.iter().copied()));
    case.assert_calibrated(&judged, "given");
    assert!(case.accuracy(&case.align_with(&knowledge)) > 0.98);
}

#[test]
fn each_objective_beats_the_default_on_its_own_score_and_matches_the_smaller_graph() {
    let [small, large] =
        [(60, 1), (90, 2)].map(|(nodes, seed)| graph(nodes, with_hubs(nodes as u32, 3, seed), None, false));
    for (source, target) in [(&small, &large), (&large, &small)] {
        let run = |objective| {
            align(
                source,
                target,
                &Options { objective, ..Options::default() },
                &Knowledge::default(),
                &Unobserved,
            )
            .unwrap()
            .summary
        };
        let [plain, s3, edges] = [Objective::Accuracy, Objective::S3, Objective::EdgeCorrectness].map(run);
        assert!(s3.s3 > plain.s3 && s3.objective_value == Some(s3.s3) && s3.matched == 60 && !s3.reliable);
        assert!(
            edges.edge_correctness > plain.edge_correctness
                && edges.objective_value == Some(edges.edge_correctness)
        );
    }
}

#[test]
fn the_priors_share_trades_edges_for_listed_pairs() {
    let case = Case::new(with_hubs(60, 3, 1), with_hubs(60, 3, 2));
    let knowledge =
        Knowledge { prior: case.pairs().map(|(u, v)| (u, v, 40.0)).collect(), ..Knowledge::default() };
    let run = |share| {
        case.run(
            &Options { objective: Objective::S3, prior_weight: Some(share), ..Options::default() },
            &knowledge,
        )
    };
    let [none, all] = [0.0, 1.0].map(run);
    assert!(case.accuracy(&none) < 0.2 && case.accuracy(&all) == 1.0 && none.summary.s3 > all.summary.s3);
    assert_eq!(all.summary.objective_value, Some(1.0));
}
