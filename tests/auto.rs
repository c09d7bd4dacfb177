//! `auto` on generated graphs whose answer is known, through the library.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use iteralign::align::{
    Alignment, Error, Iteration, Knowledge, Method, Observer, Options, Unobserved, align,
};
use iteralign::formats::{Hints, Limits, read_graph};
use iteralign::graph::{EdgeList, Features, Graph, NO_NODE, NodeId};

type Edges = Vec<[u32; 2]>;

/// Two graphs on nodes numbered from 0. The target's node `u` is named `truth[u]`.
struct Case {
    source: Graph,
    target: Graph,
    truth: Vec<NodeId>,
}

fn graph(nodes: usize, edges: Edges, weights: Option<Vec<f32>>, directed: bool) -> Graph {
    let mut list = EdgeList { edges, weights, directed, ..EdgeList::default() };
    (0..nodes).for_each(|node| _ = list.names.push(&node.to_string()));
    list.into_graph().0
}

fn node_count(edges: &Edges) -> usize {
    edges.iter().flatten().max().map_or(0, |&last| last as usize + 1)
}

impl Case {
    fn new(source: Edges, target: Edges) -> Self {
        Self::with_arcs([source, target].map(|edges| (edges, None)), false)
    }

    fn with_arcs([source, target]: [(Edges, Option<Vec<f32>>); 2], directed: bool) -> Self {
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
    fn noisy(edges: &Edges, noise: f32) -> Self {
        let mut rng = Rng::with_seed(7);
        let mut copy = || edges.iter().copied().filter(|_| rng.f32() >= noise).collect();
        Self::new(copy(), copy())
    }

    fn align(&self) -> Alignment {
        self.align_with(&Knowledge::default())
    }

    fn align_with(&self, knowledge: &Knowledge) -> Alignment {
        align(&self.source, &self.target, &Options::default(), knowledge, &Unobserved).unwrap()
    }

    fn accuracy(&self, alignment: &Alignment) -> f32 {
        alignment.partner.iter().zip(&self.truth).filter(|(found, right)| found == right).count() as f32
            / self.truth.len() as f32
    }

    fn assert_calibrated(&self, alignment: &Alignment, what: &str) {
        let expected = alignment.confidence.iter().sum::<f32>() / self.truth.len() as f32;
        assert!(
            (expected - self.accuracy(alignment)).abs() < 0.08,
            "{what}: expected {expected}, got {}",
            self.accuracy(alignment)
        );
        let sure: Vec<_> =
            alignment.matches().filter(|pair| alignment.confidence[pair.0 as usize] >= 0.9).collect();
        let wrong = sure.iter().filter(|pair| self.truth[pair.0 as usize] != pair.1).count();
        assert!(
            100 * wrong <= 7 * sure.len(),
            "{what}: {wrong} of {} confident matches are wrong",
            sure.len()
        );
    }

    fn features(&self, width: usize, value: impl Fn(usize, usize, usize) -> f32) -> Knowledge {
        let table = |side: usize| Features {
            width,
            nodes: if side == 0 { (0..self.truth.len() as NodeId).collect() } else { self.truth.clone() },
            values: (0..self.truth.len() * width).map(|at| value(side, at / width, at % width)).collect(),
        };
        Knowledge { features: Some([table(0), table(1)]), ..Knowledge::default() }
    }
}

fn draw(key: (usize, usize, usize)) -> f32 {
    Rng::with_seed(Rng::with_seed((key.0 * 1_000_003 + key.1 * 101 + key.2) as u64).u64(..)).f32()
}

fn uniform(nodes: u32, edges: usize, seed: u64) -> Edges {
    let mut rng = Rng::with_seed(seed);
    (0..edges).map(|_| [rng.u32(..nodes), rng.u32(..nodes)]).collect()
}

/// Each new node links to the ends of random earlier edges, which makes hubs.
fn with_hubs(nodes: u32, links: usize, seed: u64) -> Edges {
    let (mut rng, mut edges) = (Rng::with_seed(seed), vec![[0, 1]]);
    for node in 2..nodes {
        let earlier = edges.len();
        (0..links).for_each(|_| edges.push([node, edges[rng.usize(..earlier)][rng.usize(..2)]]));
    }
    edges
}

fn tree(nodes: u32, seed: u64) -> Edges {
    let mut rng = Rng::with_seed(seed);
    (1..nodes).map(|node| [node, rng.u32(..node)]).collect()
}

/// Random points of a square, linked when near.
fn mesh(nodes: usize, seed: u64) -> Edges {
    let mut rng = Rng::with_seed(seed);
    let points: Vec<[f32; 2]> = (0..nodes).map(|_| [rng.f32(), rng.f32()]).collect();
    let is_near = |a: usize, b: usize| {
        (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]).powi(2) < 3.0 / nodes as f32
    };
    (0..nodes)
        .flat_map(|a| (0..a).filter(move |&b| is_near(a, b)).map(move |b| [a as u32, b as u32]))
        .collect()
}

fn grid(side: u32) -> Edges {
    let right = (0..side * side).filter(|node| node % side + 1 < side).map(|node| [node, node + 1]);
    right.chain((0..side * (side - 1)).map(|node| [node, node + side])).collect()
}

fn clique(nodes: u32) -> Edges {
    (0..nodes).flat_map(|a| (0..a).map(move |b| [a, b])).collect()
}

fn path(nodes: u32) -> Edges {
    (1..nodes).map(|node| [node - 1, node]).collect()
}

fn star(leaves: u32) -> Edges {
    (1..=leaves).map(|leaf| [0, leaf]).collect()
}

fn side_by_side(parts: impl IntoIterator<Item = Edges>) -> Edges {
    parts.into_iter().fold(Vec::new(), |mut all, part| {
        let offset = node_count(&all) as u32;
        all.extend(part.iter().map(|edge| edge.map(|end| end + offset)));
        all
    })
}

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
        ("a star", Case::noisy(&star(200), 0.02)),
    ];
    for (name, case) in cases {
        let Alignment { summary, confidence, .. } = case.align();
        assert!(
            !summary.reliable
                && summary.advice.as_ref().is_some_and(|advice| advice.to_lowercase().contains("seeds")),
            "{name}: {summary:?}"
        );
        assert!(confidence.iter().filter(|&&confidence| confidence >= 0.9).count() <= 4, "{name}");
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
    assert!(
        !summary.reliable && summary.expected_accuracy < 0.05 && summary.advice.unwrap().contains("auto")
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
fn exact_copies_of_real_graphs_conserve_every_edge() {
    let Some(folder) = std::env::var_os("ITERALIGN_TEST_DATA").map(std::path::PathBuf::from) else { return };
    let list = |name: &str| std::fs::read_dir(folder.join(name)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = list("graphs")
        .chain(list("pairs").flat_map(|pair| ["source.edges", "target.edges"].map(|name| pair.join(name))))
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
        (path(12), path(15), 10),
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
        let features = |nodes: u32| Features {
            width: 2,
            nodes: (1..nodes).collect(),
            values: (2..2 * nodes).map(|at| (at % 3) as f32).collect(),
        };
        let knowledge = Knowledge {
            seeds: if rng.bool() { vec![(0, 0)] } else { Vec::new() },
            prior: (0..rng.usize(..4))
                .map(|_| (rng.u32(..sizes[0]), rng.u32(..sizes[1]), rng.f32()))
                .collect(),
            labels: rng.bool().then(|| sizes.map(|nodes| (0..nodes).map(|node| node % 2).collect())),
            features: rng.bool().then(|| sizes.map(features)),
        };
        let alignment = align(&source, &target, &Options::default(), &knowledge, &Unobserved).unwrap();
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

#[test]
fn threads_and_line_order_change_nothing_and_equal_names_break_no_ties() {
    let edges = [with_hubs(1500, 2, 1), mesh(300, 1)].concat();
    let case = Case::noisy(&edges, 0.1);
    let on_threads = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| case.align())
    };
    assert!(on_threads(1) == on_threads(3));

    let names: Vec<(String, String)> =
        star(400).iter().map(|edge| (edge[0].to_string(), edge[1].to_string())).collect();
    let [forwards, backwards] =
        [Graph::from_pairs(names.clone()), Graph::from_pairs(names.into_iter().rev().map(|(a, b)| (b, a)))];
    let run =
        |source| align(source, &forwards, &Options::default(), &Knowledge::default(), &Unobserved).unwrap();
    assert!(run(&forwards) == run(&backwards));
    assert!(run(&forwards).matches().filter(|(source, target)| source == target).count() < 10);
}

#[derive(Default)]
struct Recorder {
    iterations: Mutex<Vec<Iteration>>,
    polls: AtomicUsize,
    cancel_after: Option<usize>,
}

impl Observer for Recorder {
    fn iteration(&self, iteration: Iteration) {
        self.iterations.lock().unwrap().push(iteration);
    }

    fn cancelled(&self) -> bool {
        self.polls.fetch_add(1, Ordering::Relaxed) >= self.cancel_after.unwrap_or(usize::MAX)
    }
}

#[test]
fn iterations_withdraw_anchors_and_replay_to_the_matches_and_a_cancel_lands_anywhere() {
    let case = Case::noisy(&mesh(400, 5), 0.08);
    let run = |observer: &Recorder| {
        align(&case.source, &case.target, &Options::default(), &Knowledge::default(), observer)
    };
    let recorder = Recorder::default();
    let alignment = run(&recorder).unwrap();
    let iterations = recorder.iterations.into_inner().unwrap();
    let mut partner = vec![NO_NODE; case.truth.len()];
    for iteration in &iterations {
        iteration
            .removed
            .iter()
            .for_each(|&(u, v)| assert_eq!(std::mem::replace(&mut partner[u as usize], NO_NODE), v));
        iteration
            .added
            .iter()
            .for_each(|&(u, v)| assert_eq!(std::mem::replace(&mut partner[u as usize], v), NO_NODE));
    }
    assert_eq!(partner, alignment.partner);
    assert!(iterations.iter().any(|iteration| !iteration.removed.is_empty()));

    let polls = recorder.polls.into_inner();
    for cancel_after in (0..12).chain((1..30).map(|part| part * polls / 30)) {
        assert!(
            matches!(
                run(&Recorder { cancel_after: Some(cancel_after), ..Recorder::default() }),
                Err(Error::Cancelled)
            ),
            "{cancel_after}"
        );
    }
}

#[test]
fn a_time_limit_gives_the_best_so_far_and_says_so() {
    let case = Case::noisy(&with_hubs(3000, 8, 1), 0.03);
    let options = Options { time_limit_seconds: Some(1e-6), ..Options::default() };
    let alignment = align(&case.source, &case.target, &options, &Knowledge::default(), &Unobserved).unwrap();
    let right = alignment.matches().filter(|pair| case.truth[pair.0 as usize] == pair.1).count();
    assert!(
        alignment.summary.time_limit_reached && right >= 50 && 10 * right >= 8 * alignment.matches().count(),
        "{right} right"
    );
}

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
