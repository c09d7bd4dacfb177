//! Seeds, priors, labels, features, direction and weights.

use fastrand::Rng;
use iteralign::align::{Knowledge, Objective, Options, Unobserved, align};
use iteralign::graph::{NodeId, Values};

use crate::case::{Case, features, graph};
use crate::generators::*;

#[test]
fn each_kind_of_knowledge_settles_what_structure_cannot() {
    let edges = grid(14);
    let case = Case::noisy(&edges, 0.03);
    let nodes = case.truth.len();
    let seeds = (0..nodes as NodeId).step_by(9).map(|node| (node, case.truth[node as usize])).collect();
    // The prior lists five targets for each node. It misses the right one for a third of them, and ranks it at random.
    let listed = |node: usize, rank: usize| {
        if rank == 0 && !node.is_multiple_of(3) {
            case.truth[node]
        } else {
            (draw((0, node, rank)) * nodes as f32) as NodeId
        }
    };
    let prior = (0..nodes * 5)
        .map(|at| ((at / 5) as NodeId, listed(at / 5, at % 5), 1e3 * draw((1, at, 0))))
        .collect();
    let mut labels =
        [(0..nodes).map(|node| (draw((2, node, 0)) * 12.0) as u32).collect::<Vec<_>>(), vec![0; nodes]];
    (0..nodes).for_each(|node| labels[1][case.truth[node] as usize] = labels[0][node]);
    let cases = [
        ("seeds", Knowledge { seeds, ..Knowledge::default() }),
        ("prior", Knowledge { prior, ..Knowledge::default() }),
        ("labels", Knowledge { labels: Some(labels), ..Knowledge::default() }),
        (
            "features",
            case.features(3, |side, node, column| {
                draw((3, node, column)) + 0.2 * draw((4 + side, node, column))
            }),
        ),
    ];
    for (name, knowledge) in cases {
        let alignment = case.align_with(&knowledge);
        assert!(
            case.accuracy(&alignment) > 0.95 && alignment.summary.reliable,
            "{name}: {} {:?}",
            case.accuracy(&alignment),
            alignment.summary
        );
    }

    // Weights on any rising scale, and a little noise in them, tell the nodes of a clique apart.
    let weights = |side: usize| {
        (0..clique(40).len()).map(move |edge| draw((6, edge, 0)) + 0.1 * draw((7 + side, edge, 0)))
    };
    let case = Case::with_arcs(
        [
            (clique(40), Some(weights(0).collect())),
            (clique(40), Some(weights(1).map(|weight| 1e4 * weight.powi(3)).collect())),
        ],
        false,
    );
    assert!(case.accuracy(&case.align()) > 0.95, "weights");
    let arcs: Edges = edges
        .iter()
        .zip(0..)
        .map(|(&[a, b], at)| if draw((9, at, 0)) < 0.5 { [a, b] } else { [b, a] })
        .collect();
    let case = Case::with_arcs([(arcs[5..].to_vec(), None), (arcs[..arcs.len() - 5].to_vec(), None)], true);
    assert!(case.accuracy(&case.align()) > 0.95, "direction");
}

#[test]
fn knowledge_that_is_pure_noise_does_no_harm() {
    let mut rng = Rng::with_seed(1);
    let edges = with_hubs(900, 3, 1);
    let copies = [(); 2].map(|()| edges.iter().copied().filter(|_| rng.f32() >= 0.1).collect::<Edges>());
    let plain = Case::new(copies[0].clone(), copies[1].clone());
    let weighted = Case::with_arcs(
        copies.map(|edges| (edges.clone(), Some(edges.iter().map(|_| rng.f32()).collect()))),
        false,
    );
    let mut noise = weighted.features(4, |side, node, column| draw((side, node, column)));
    noise.prior = (0..3000).map(|_| (rng.u32(..900), rng.u32(..900), rng.f32())).collect();
    let alignment = weighted.align_with(&noise);
    assert!(weighted.accuracy(&alignment) > plain.accuracy(&plain.align()) - 0.015);
    weighted.assert_calibrated(&alignment, "noise");
}

#[test]
fn random_tiny_jobs_with_any_knowledge_obey_their_constraints() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (sizes, directed, weighted) = ([rng.u32(2..14), rng.u32(2..14)], rng.bool(), rng.bool());
        let [source, target] = sizes.map(|nodes| {
            let edges = [vec![[0, 1]], uniform(nodes, rng.usize(..30), rng.u64(..))].concat();
            let weights = weighted.then(|| edges.iter().map(|_| rng.f32() - 0.2).collect());
            graph(nodes as usize, edges, weights, directed)
        });
        let column = |nodes: u32| {
            Values::Numbers((0..nodes).map(|node| [f64::NAN, 1.0, 2.0][node as usize % 3]).collect())
        };
        let knowledge = Knowledge {
            seeds: if rng.bool() { vec![(0, 0)] } else { Vec::new() },
            prior: (0..rng.usize(..4))
                .map(|_| (rng.u32(..sizes[0]), rng.u32(..sizes[1]), rng.f32()))
                .collect(),
            labels: rng.bool().then(|| sizes.map(|nodes| (0..nodes).map(|node| node % 2).collect())),
            features: features([sizes.map(column)]).features.filter(|_| rng.bool()),
            ..Knowledge::default()
        };
        let objective = [Objective::Accuracy, Objective::S3, Objective::WeightOverlap]
            [(seed as usize % 20).saturating_sub(17)];
        let alignment =
            align(&source, &target, &Options { objective, ..Options::default() }, &knowledge, &Unobserved)
                .unwrap();
        let mut targets: Vec<_> = alignment.matches().map(|pair| pair.1).collect();
        targets.sort_unstable();
        assert!(targets.windows(2).all(|pair| pair[0] < pair[1]), "seed {seed}");
        assert!(knowledge.seeds.iter().all(|&(u, v)| alignment.partner[u as usize] == v), "seed {seed}");
        assert!(
            knowledge.labels.is_none() || alignment.matches().all(|(u, v)| u % 2 == v % 2),
            "seed {seed}"
        );
        assert!(
            alignment
                .confidence
                .iter()
                .chain(&alignment.candidates.scores)
                .all(|value| (0.0..=1.0).contains(value)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_blank_label_forbids_nothing() {
    let case = Case::noisy(&with_hubs(600, 2, 1), 0.1);
    let label = |side, node| {
        if side == 1 && node % 10 == 0 { Knowledge::NO_LABEL } else { (draw((0, node, 0)) * 8.0) as u32 }
    };
    let labelled = case.align_with(&Knowledge { labels: Some(case.by_node(label)), ..Knowledge::default() });
    assert!(case.accuracy(&labelled) > case.accuracy(&case.align()));
}

#[test]
fn a_label_for_each_node_gives_a_sure_result_under_any_noise() {
    let case = Case::noisy(&uniform(1500, 2500, 1), 0.4);
    let labels = Some(case.by_node(|_, node| node as u32));
    let alignment = case.align_with(&Knowledge { labels, ..Knowledge::default() });
    assert!(
        case.accuracy(&alignment) == 1.0
            && alignment.summary.reliable
            && alignment.summary.expected_accuracy > 0.85
    );
}

#[test]
fn a_good_prior_gives_a_sure_result_at_any_size() {
    for side in [30, 145] {
        let case = Case::noisy(&grid(side), 0.03);
        let prior = case.pairs().map(|(u, v)| (u, if u % 10 == 0 { u } else { v }, 1.0)).collect();
        let alignment = case.align_with(&Knowledge { prior, ..Knowledge::default() });
        assert!(case.accuracy(&alignment) > 0.99 && alignment.summary.expected_accuracy > 0.95, "{side}");
    }
}

#[test]
fn an_exact_weighted_copy_aligns_at_any_size() {
    for edges in [grid(20), grid(135)] {
        let weights = Some((0..edges.len()).map(|edge| draw((0, edge, 0))).collect::<Vec<_>>());
        let case = Case::with_arcs([(edges.clone(), weights.clone()), (edges, weights)], false);
        assert_eq!(case.accuracy(&case.align()), 1.0);
    }
}

#[test]
fn seeds_carry_along_a_path() {
    let [source, target] = [1000, 1300].map(|nodes| graph(nodes, path(nodes as u32), None, false));
    let knowledge = Knowledge { seeds: (0..10).map(|node| (node, node)).collect(), ..Knowledge::default() };
    let alignment = align(&source, &target, &Options::default(), &knowledge, &Unobserved).unwrap();
    assert!(alignment.partner.iter().copied().eq(0..1000) && alignment.summary.reliable);
}

#[test]
fn text_with_typos_and_gaps_starts_graphs_that_structure_cannot() {
    let case = Case::noisy(&uniform(5000, 12_000, 1), 0.4);
    let name = |side: usize, node: usize| {
        let letter = |at: usize| {
            char::from(b'a' + (26.0 * draw((usize::from(side == 1 && at == node % 12), node, at))) as u8)
        };
        if node % 9 == side { String::new() } else { (0..12).map(letter).collect() }
    };
    let junk = |side: usize, node: usize| ((5.0 * draw((2 + side, node, 0))) as u8).to_string();
    let columns = [case.by_node(name), case.by_node(junk)]
        .map(|column| column.map(|texts| Values::Texts(texts.iter().collect())));
    let alignment = case.align_with(&features(columns));
    assert!(case.accuracy(&alignment) > 0.85 && alignment.summary.reliable, "{}", case.accuracy(&alignment));
    case.assert_seldom_sure_and_wrong(&alignment, "text");
    let worths: Vec<_> =
        alignment.summary.evidence.iter().map(|worth| (worth.name.as_str(), worth.bits_per_match)).collect();
    assert!(matches!(worths[..], [("feature:0", 8.0..), ("feature:1", 0.0)]), "{worths:?}");
}

#[test]
fn a_prior_chooses_among_the_symmetries_of_an_exact_copy() {
    let ring = graph(12, [path(12), vec![[11, 0]]].concat(), None, false);
    let knowledge = Knowledge {
        prior: (0..12).map(|node| (node, (17 - node) % 12, 1.0)).collect(),
        ..Knowledge::default()
    };
    let alignment = align(&ring, &ring, &Options::default(), &knowledge, &Unobserved).unwrap();
    assert!(alignment.matches().all(|(u, v)| v == (17 - u) % 12) && alignment.summary.reliable);
}
