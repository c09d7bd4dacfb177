//! A small graph inside a large one.

use fastrand::Rng;
use iteralign::align::{Alignment, Doubt, Knowledge, Options, Unobserved, align};
use iteralign::graph::{Graph, GraphBuilder, NodeId, Values};

use crate::case::{features, graph};
use crate::generators::{Edges, mesh, node_count, path, side_by_side, uniform};

/// The first nodes that a breadth-first search from node 0 meets, and the edges among them, renumbered.
fn piece(whole: &Edges, size: usize) -> (Vec<NodeId>, Edges) {
    let mut nodes = vec![0];
    for next in 0..size {
        for &[from, to] in whole.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect::<Vec<_>>().iter() {
            if from == nodes[next] && nodes.len() < size && !nodes.contains(&to) {
                nodes.push(to);
            }
        }
    }
    let place = |end: u32| nodes.iter().position(|&node| node == end).map(|place| place as u32);
    let edges = whole.iter().filter_map(|&[a, b]| Some([place(a)?, place(b)?])).collect();
    (nodes, edges)
}

fn plain(edges: &Edges) -> Graph {
    graph(node_count(edges), edges.clone(), None, false)
}

fn run(source: &Graph, target: &Graph, knowledge: &Knowledge) -> Alignment {
    align(source, target, &Options::default(), knowledge, &Unobserved).unwrap()
}

fn right(alignment: &Alignment, truth: &[NodeId]) -> usize {
    alignment.matches().filter(|&(u, v)| truth[u as usize] == v).count()
}

#[test]
fn a_piece_is_found_in_either_order() {
    let whole = uniform(400, 4000, 1);
    let (nodes, edges) = piece(&whole, 60);
    let found = run(&plain(&edges), &plain(&whole), &Knowledge::default());
    assert_eq!((found.summary.s3, found.summary.doubt), (1.0, None));
    assert!(right(&found, &nodes) >= 55 && found.ambiguities.is_empty());

    let found = run(&plain(&whole), &plain(&edges), &Knowledge::default());
    assert!(found.matches().filter(|&(u, v)| nodes[v as usize] == u).count() >= 55);
    assert!(found.summary.reliable);
}

#[test]
fn a_piece_may_lack_edges() {
    let whole = uniform(200, 1600, 2);
    let (nodes, edges) = piece(&whole, 80);
    let fewer = edges.iter().enumerate().filter(|edge| edge.0 % 10 > 0).map(|edge| *edge.1).collect();
    let found = run(&graph(80, fewer, None, false), &plain(&whole), &Knowledge::default());
    assert_eq!(found.summary.edge_correctness, 1.0);
    assert!(right(&found, &nodes) >= 70 && found.summary.reliable);
}

#[test]
fn two_places_share_the_confidence_until_a_seed_chooses() {
    let (module, other) = (uniform(30, 120, 3), mesh(100, 4));
    // One more edge makes the two copies differ, though not as pieces.
    let whole = [side_by_side([module.clone(), module.clone(), other]), vec![[0, 70]]].concat();
    let found = run(&plain(&module), &plain(&whole), &Knowledge::default());
    assert_eq!((found.summary.s3, found.summary.doubt), (1.0, Some(Doubt::Ambiguous)));
    assert!(found.confidence.iter().all(|confidence| (0.35..0.65).contains(confidence)));
    assert_eq!(found.ambiguities[0].alternative.len(), 30);

    let seeded = Knowledge { seeds: vec![(5, 35)], ..Knowledge::default() };
    let found = run(&plain(&module), &plain(&whole), &seeded);
    assert_eq!(found.partner, (30..60).collect::<Vec<_>>());
    assert!(found.summary.reliable);
}

#[test]
fn labels_features_types_and_directions_choose_the_place() {
    let (short, long) = (path(6), path(40));
    let is_there = |found: Alignment| found.partner == [20, 21, 22, 23, 24, 25] && found.summary.reliable;
    let found = run(&plain(&short), &plain(&long), &Knowledge::default());
    assert!(!found.summary.reliable && found.confidence.iter().all(|&confidence| confidence < 0.15));

    let marks = [(6, 1), (40, 21)].map(|(nodes, at)| (0..nodes).map(|node| u32::from(node == at)).collect());
    let marks: [Vec<u32>; 2] = marks;
    // A mark on one node would leave the mirror image, so the next has one too.
    let marks = marks.map(|marks| (0..marks.len()).map(|at| marks[at] + 2 * marks[at.max(1) - 1]).collect());
    let labelled = Knowledge { labels: Some(marks.clone()), ..Knowledge::default() };
    assert!(is_there(run(&plain(&short), &plain(&long), &labelled)));
    let column = marks.map(|marks: Vec<u32>| Values::Numbers(marks.into_iter().map(f64::from).collect()));
    assert!(is_there(run(&plain(&short), &plain(&long), &features([column]))));

    let typed = |edges: &Edges, rare: u32| {
        let types = edges.iter().map(|edge| if edge[0] == rare { "rare" } else { "usual" });
        let builder = GraphBuilder::numbered(node_count(edges)).edges(edges.clone()).directed(true);
        builder.types(types).build().unwrap().graph
    };
    assert!(is_there(run(&typed(&short, 2), &typed(&long, 22), &Knowledge::default())));
}

/// All the embeddings that extend `partial`, by trying every node.
fn embeddings(graphs: [&Graph; 2], is_induced: bool, partial: Vec<NodeId>) -> Vec<Vec<NodeId>> {
    let ([small, large], node) = (graphs.map(Graph::adjacency), partial.len() as NodeId);
    if partial.len() == small.node_count() {
        return vec![partial];
    }
    let fits = |&image: &NodeId| {
        (0..).zip(&partial).all(|(other, &there)| {
            let edges = [small.entry(node, other).is_some(), large.entry(image, there).is_some()];
            there != image && (edges[0] == edges[1] || (edges[1] && !is_induced))
        })
    };
    let extended = |image| embeddings(graphs, is_induced, [&partial[..], &[image]].concat());
    large.nodes().filter(fits).flat_map(extended).collect()
}

#[test]
fn tiny_graphs_agree_with_brute_force() {
    let (mut rng, mut kinds) = (Rng::with_seed(5), [0; 3]);
    for seed in 0..60 {
        let small = graph(6, uniform(6, rng.usize(8..20), seed), None, false);
        let large = graph(10, uniform(10, rng.usize(15..45), 100 + seed), None, false);
        let found = run(&small, &large, &Knowledge::default());
        let all = [true, false].map(|is_induced| embeddings([&small, &large], is_induced, Vec::new()));
        let kind = all.iter().position(|all| !all.is_empty());
        kinds[kind.unwrap_or(2)] += 1;
        let Some(all) = kind.map(|kind| &all[kind]) else { continue };
        assert!(all.contains(&found.partner), "seed {seed}");
        // Only induced embeddings are all equally likely.
        for (node, &confidence) in found.confidence.iter().enumerate().filter(|_| kind == Some(0)) {
            let share =
                all.iter().filter(|one| one[node] == found.partner[node]).count() as f32 / all.len() as f32;
            assert!((confidence - share).abs() < 0.3, "seed {seed}: {confidence} for a share of {share}");
        }
    }
    assert!(kinds.iter().all(|&count| count >= 5), "{kinds:?}");
}
