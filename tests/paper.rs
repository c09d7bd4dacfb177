//! The paper's methods, and the checks that a job passes first, through the library's interface.

#[path = "../benches/accuracy/case.rs"]
mod case;

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use case::{Case, Pairs, Scrambled};
use iteralign::align::{
    Alignment, Diffusion, Error, Iteration, Knowledge, Method, Observer, Options, Shape, Unobserved, align,
    evaluate, plan,
};
use iteralign::graph::{Attribute, Graph, GraphBuilder, NO_NODE, Values};

fn both_methods() -> [Options; 2] {
    [Method::Fast, Method::Optimal].map(|method| Options { method, ..Options::default() })
}

/// Preferential attachment: each node links to `links` earlier ones.
fn social(nodes: usize, links: usize, seed: u64) -> Pairs {
    let (mut rng, mut edges) = (fastrand::Rng::with_seed(seed), vec![[0, 1]]);
    for node in 2..nodes {
        let earlier = edges.len();
        for _ in 0..links {
            edges.push([node, edges[rng.usize(..earlier)][rng.usize(..2)]]);
        }
    }
    edges
}

fn side_by_side(parts: impl IntoIterator<Item = Pairs>) -> Pairs {
    let mut edges = Pairs::new();
    for part in parts {
        let first = edges.iter().flatten().max().map_or(0, |last| last + 1);
        edges.extend(part.iter().map(|edge| edge.map(|end| first + end)));
    }
    edges
}

fn path(nodes: usize) -> Pairs {
    (1..nodes).map(|node| [node - 1, node]).collect()
}

fn star(leaves: usize) -> Pairs {
    (1..=leaves).map(|leaf| [0, leaf]).collect()
}

fn copies(edges: &Pairs, percent_removed: f64) -> Scrambled {
    Case::noisy_copy(edges, percent_removed, 1).scrambled(1)
}

fn graph(nodes: usize, edges: &[[usize; 2]]) -> Graph {
    let edges = edges.iter().map(|edge| edge.map(|end| end as u32));
    GraphBuilder::numbered(nodes).edges(edges).build().unwrap().graph
}

/// Aligns, and checks what holds of every finished alignment.
fn aligned([source, target]: &[Graph; 2], options: &Options, knowledge: &Knowledge) -> Alignment {
    let log = Log::default();
    let alignment = align(source, target, options, knowledge, &log).unwrap();
    let targets: HashSet<_> = alignment.matches().map(|(_, target)| target).collect();
    assert_eq!(targets.len(), source.node_count().min(target.node_count()), "one graph is used up");
    assert_eq!(targets.len(), alignment.matches().count(), "one-to-one");
    let replayed: HashMap<_, _> =
        log.iterations().into_iter().flat_map(|iteration| iteration.added).collect();
    assert_eq!(replayed, alignment.matches().collect());
    for (node, &partner) in (0..).zip(&alignment.partner) {
        let row: Vec<_> = alignment.candidates.row(node).collect();
        assert!(partner == NO_NODE || row[0].0 == partner);
        assert!(row.iter().all(|(_, score)| (0.0..=1.0).contains(score)));
        assert_eq!(row.iter().map(|candidate| candidate.0).collect::<HashSet<_>>().len(), row.len());
    }
    alignment
}

fn hits(case: &Scrambled, options: &Options) -> f64 {
    evaluate(&aligned(&case.graphs, options, &Knowledge::default()), &case.truth).hits_at_1
}

#[derive(Default)]
struct Log {
    iterations: Mutex<Vec<Iteration>>,
    cancel_after: Option<usize>,
    pause_after: Option<(u32, Duration)>,
}

impl Log {
    fn iterations(&self) -> Vec<Iteration> {
        self.iterations.lock().unwrap().clone()
    }
}

impl Observer for Log {
    fn iteration(&self, iteration: Iteration) {
        if let Some((_, pause)) = self.pause_after.filter(|&(number, _)| number == iteration.number) {
            std::thread::sleep(pause);
        }
        self.iterations.lock().unwrap().push(iteration);
    }

    fn cancelled(&self) -> bool {
        self.cancel_after.is_some_and(|count| self.iterations.lock().unwrap().len() >= count)
    }
}

#[test]
fn every_diffusion_aligns_a_noisy_copy_with_or_without_normalisation() {
    let case = copies(&social(300, 4, 0), 1.0);
    for options in both_methods() {
        for diffusion in [Diffusion::SelfLoop, Diffusion::Symmetric, Diffusion::RandomWalk] {
            for normalize in [true, false] {
                let options =
                    Options { diffusion: Some(diffusion), normalize: Some(normalize), ..options.clone() };
                let hits = hits(&case, &options);
                assert!(hits > 0.9, "{hits} with {options:?}");
            }
        }
    }
}

#[test]
fn copies_of_plain_shapes_keep_every_edge() {
    let triangle = vec![[0, 1], [1, 2], [2, 0]];
    let shapes = [
        ("one edge", path(2)),
        ("a path", path(12)),
        ("a ring", [path(30), vec![[29, 0]]].concat()),
        ("a star", star(300)),
        ("triangles", side_by_side(vec![triangle.clone(); 60])),
        ("scraps", side_by_side([social(200, 3, 0), path(2), path(2), path(3), star(4), triangle])),
    ];
    for (name, edges) in shapes {
        for options in both_methods() {
            let alignment = aligned(&copies(&edges, 0.0).graphs, &options, &Knowledge::default());
            assert_eq!(alignment.summary.edge_correctness, 1.0, "{name} with {:?}", options.method);
        }
    }
}

#[test]
fn components_that_no_heat_reaches_get_anchors_of_their_own() {
    let case = copies(&side_by_side((0..12).map(|seed| social(40, 3, seed))), 0.0);
    for options in both_methods() {
        assert!(hits(&case, &Options { first_batch: Some(1), ..options }) > 0.97);
    }
}

#[test]
fn a_graph_with_no_node_of_the_first_degree_is_aligned() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut ends: Vec<_> = (0..300).collect();
    rng.shuffle(&mut ends);
    let chords = ends.as_chunks::<2>().0[..100].to_vec();
    let case = copies(&[path(300), chords].concat(), 0.0);
    for options in both_methods() {
        assert!(hits(&case, &options) > 0.97);
        assert!(hits(&case, &Options { min_degree: Some(6), ..options }) > 0.97);
    }
}

#[test]
fn isolated_nodes_match_each_other() {
    let edges = social(60, 3, 0);
    for options in both_methods() {
        for diffusion in [Diffusion::SelfLoop, Diffusion::Symmetric, Diffusion::RandomWalk] {
            let options = Options { diffusion: Some(diffusion), ..options.clone() };
            let alignment = aligned(&[graph(70, &edges), graph(75, &edges)], &options, &Knowledge::default());
            assert!(alignment.matches().all(|(u, v)| (u < 60) == (v < 60)));
            aligned(&[graph(3, &[]), graph(1, &[])], &options, &Knowledge::default());
            aligned(&[graph(60, &edges), graph(9, &[])], &options, &Knowledge::default());
        }
    }
}

#[test]
fn a_small_graph_is_found_in_a_large_one_in_either_order() {
    let small = social(30, 3, 1);
    let [small, large] = [graph(30, &small), graph(1030, &side_by_side([small.clone(), social(1000, 2, 2)]))];
    for options in both_methods() {
        for graphs in [[small.clone(), large.clone()], [large.clone(), small.clone()]] {
            let alignment = aligned(&graphs, &options, &Knowledge::default());
            assert_eq!(alignment.summary.conserved_edges as usize, small.edge_count());
        }
        for graphs in [[graph(2, &path(2)), large.clone()], [large.clone(), graph(2, &path(2))]] {
            assert_eq!(aligned(&graphs, &options, &Knowledge::default()).summary.conserved_edges, 1);
        }
    }
}

#[test]
fn iterations_follow_the_settings() {
    let Scrambled { graphs: [source, target], .. } = copies(&social(300, 3, 0), 0.0);
    for options in both_methods() {
        let options = Options { first_batch: Some(7), batch: Some(11), min_degree: Some(9), ..options };
        let log = Log::default();
        align(&source, &target, &options, &Knowledge::default(), &log).unwrap();
        let iterations = log.iterations();
        assert_eq!((iterations[0].added.len(), iterations[1].added.len()), (7, 11));
        assert!(iterations[0].added.iter().all(|&(u, _)| source.adjacency().degree(u) >= 9));
        assert!(
            iterations.iter().all(|iteration| iteration.added.len() <= 11 && iteration.removed.is_empty())
        );
    }
}

#[test]
fn seeds_stay_fixed_and_start_what_signatures_cannot() {
    let case = copies(&social(400, 6, 0), 35.0);
    let mut seeds = case.truth[..60].to_vec();
    (seeds[58].1, seeds[59].1) = (seeds[59].1, seeds[58].1);
    for options in both_methods() {
        let alignment =
            aligned(&case.graphs, &options, &Knowledge { seeds: seeds.clone(), ..Knowledge::default() });
        assert!(
            seeds
                .iter()
                .all(|&(u, v)| alignment.partner[u as usize] == v && alignment.iteration[u as usize] == 1)
        );
        let (with, without) = (evaluate(&alignment, &case.truth[60..]).hits_at_1, hits(&case, &options));
        assert!(with > 0.7 && without < 0.3, "{with} with seeds, {without} without");
    }
}

#[test]
fn twins_are_among_each_others_candidates() {
    let leaves = (0..90).map(|leaf| [100 + leaf / 3, 200 + leaf]);
    let case = copies(&social(200, 3, 0).into_iter().chain(leaves).collect(), 0.0);
    for options in both_methods() {
        let scores = evaluate(&aligned(&case.graphs, &options, &Knowledge::default()), &case.truth);
        assert!(scores.hits_at_1 < 0.9 && scores.hits_at_5 == 1.0, "{scores:?}");
    }
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let case = copies(&side_by_side([social(500, 2, 0), social(30, 1, 1), star(9)]), 5.0);
    for options in both_methods() {
        let [one, several] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| aligned(&case.graphs, &options, &Knowledge::default()))
        });
        assert_eq!(one, several);
    }
}

#[test]
fn cancelling_ends_the_run_after_the_iterations_so_far() {
    let [source, target] = copies(&social(200, 3, 0), 0.0).graphs;
    for options in both_methods() {
        for count in [0, 3] {
            let log = Log { cancel_after: Some(count), ..Log::default() };
            let outcome = align(&source, &target, &options, &Knowledge::default(), &log);
            assert!(matches!(outcome, Err(Error::Cancelled)));
            assert_eq!(log.iterations().len(), count);
        }
    }
}

#[test]
fn the_time_limit_ends_with_the_best_so_far() {
    let Scrambled { graphs: [source, target], truth } = copies(&social(100, 3, 0), 0.0);
    let options =
        |seconds| Options { method: Method::Fast, time_limit_seconds: Some(seconds), ..Options::default() };
    let log = Log { pause_after: Some((3, Duration::from_secs(2))), ..Log::default() };
    let alignment = align(&source, &target, &options(2.0), &Knowledge::default(), &log).unwrap();
    assert!(alignment.summary.time_limit_reached);
    assert_eq!(log.iterations().len(), 4);
    assert!(evaluate(&alignment, &truth).hits_at_1 > 0.9);

    let at_once = align(&source, &target, &options(1e-9), &Knowledge::default(), &Unobserved).unwrap();
    assert!(at_once.summary.time_limit_reached);
}

const SHAPE: Shape =
    Shape { nodes: 4, edges: 4, directed: false, weighted: false, typed_edges: 0, attribute_columns: 0 };

#[test]
fn a_bad_option_is_refused_by_name() {
    let rich = Shape { directed: true, weighted: true, ..SHAPE };
    for (json, shape, field) in [
        (r#"{"method": "fast", "steps": 0}"#, SHAPE, "steps"),
        (r#"{"method": "fast", "steps": 65}"#, SHAPE, "steps"),
        (r#"{"method": "optimal", "batch": 0}"#, SHAPE, "batch"),
        (r#"{"method": "optimal", "first_batch": 10001}"#, SHAPE, "first_batch"),
        (r#"{"time_limit_seconds": 0}"#, SHAPE, "time_limit_seconds"),
        (r#"{"method": "given"}"#, SHAPE, "start"),
        (r#"{"typed": true}"#, SHAPE, "typed"),
        (r#"{"prior_weight": 0.5}"#, SHAPE, "prior_weight"),
        (r#"{"objective": "s3", "prior_weight": 0.5}"#, SHAPE, "prior_weight"),
        (r#"{"method": "fast", "objective": "s3"}"#, SHAPE, "objective"),
        (r#"{"steps": 5}"#, SHAPE, "steps"),
        (r#"{"normalize": true}"#, SHAPE, "normalize"),
        (r#"{"diffusion": "symmetric"}"#, SHAPE, "diffusion"),
        (r#"{"directed": true}"#, SHAPE, "directed"),
        (r#"{"weighted": true}"#, SHAPE, "weighted"),
        (r#"{"method": "fast", "directed": true}"#, rich, "directed"),
        (r#"{"method": "fast", "weighted": true}"#, rich, "weighted"),
        ("{}", Shape { nodes: 0, edges: 0, ..SHAPE }, "target"),
    ] {
        let outcome = plan(rich, shape, &serde_json::from_str(json).unwrap(), &Knowledge::default());
        assert_eq!(outcome.unwrap_err().field, field, "{json}");
    }
    let unasked = plan(rich, rich, &both_methods()[0], &Knowledge::default()).unwrap();
    assert!(!unasked.directed && !unasked.weighted);
}

#[test]
fn bad_knowledge_is_refused_by_name() {
    let seeds = |seeds: &[_]| Knowledge { seeds: seeds.to_vec(), ..Knowledge::default() };
    let prior = |row| Knowledge { prior: vec![row], ..Knowledge::default() };
    let labels =
        |target: &[u32]| Knowledge { labels: Some([vec![0, 0, 1, 1], target.to_vec()]), ..seeds(&[(0, 0)]) };
    let features = |width, length| {
        let table = |width, length| {
            vec![Attribute::new("x", Values::Numbers(vec![1.0; length])); width].into_iter().collect()
        };
        Knowledge { features: Some([table(1, 4), table(width, length)]), ..Knowledge::default() }
    };
    for (knowledge, field) in [
        (seeds(&[(0, 4)]), "seeds"),
        (seeds(&[(0, 1), (0, 2)]), "seeds"),
        (seeds(&[(0, 1), (2, 1)]), "seeds"),
        (labels(&[1, 1, 0, 0]), "seeds"),
        (labels(&[0, 1]), "target_labels"),
        (prior((4, 0, 1.0)), "prior"),
        (prior((0, 0, f32::NAN)), "prior"),
        (features(2, 4), "target_features"),
        (features(1, 3), "target_features"),
        (Knowledge { start: vec![(0, 1), (2, 1)], ..Knowledge::default() }, "start"),
    ] {
        assert_eq!(
            plan(SHAPE, SHAPE, &Options::default(), &knowledge).unwrap_err().field,
            field,
            "{knowledge:?}"
        );
    }
    for (knowledge, field) in [
        (prior((0, 0, 1.0)), "prior"),
        (labels(&[0, 1, 0, 1]), "source_labels"),
        (features(1, 4), "source_features"),
    ] {
        assert!(plan(SHAPE, SHAPE, &Options::default(), &knowledge).is_ok());
        assert_eq!(plan(SHAPE, SHAPE, &both_methods()[0], &knowledge).unwrap_err().field, field);
    }
    assert!(plan(SHAPE, SHAPE, &both_methods()[0], &seeds(&[(0, 1), (0, 1)])).is_ok());
}

#[test]
fn a_job_too_large_to_compare_every_pair_is_refused_with_its_estimate() {
    let large = Shape { nodes: 100_000, edges: 1_000_000, ..SHAPE };
    let refusal = plan(large, large, &both_methods()[0], &Knowledge::default()).unwrap_err();
    assert_eq!(refusal.field, "method");
    assert!(refusal.message.contains("38.2 GiB") && refusal.message.contains("`auto`"), "{refusal}");
    assert!(plan(large, large, &Options::default(), &Knowledge::default()).is_ok());
}

#[test]
#[ignore = "needs the real graphs in ITERALIGN_TEST_DATA"]
fn the_papers_pairs_reach_about_its_accuracy_untuned() {
    let data = std::env::var_os("ITERALIGN_TEST_DATA").expect("ITERALIGN_TEST_DATA names the data's folder");
    for (pair, least) in [("facebook-twitter", [0.94, 0.955]), ("dblp", [0.84, 0.85])] {
        let case = Case::read(&std::path::Path::new(&data).join("pairs").join(pair)).unwrap().scrambled(0);
        for (options, least) in both_methods().iter().zip(least) {
            let hits = hits(&case, options);
            assert!(hits >= least, "{hits} on {pair} with {:?}", options.method);
        }
    }
}
