//! The fast construction of a graph against a plain one, and the stored form.

use std::collections::BTreeMap;

use super::*;

fn random_list(random: &mut fastrand::Rng, nodes: u32, edges: usize) -> EdgeList {
    let mut numbers: Vec<u32> = (0..nodes).collect();
    random.shuffle(&mut numbers);
    let mut names = Names::default();
    let prefixes =
        [&["", "0", "é", "a very long shared prefix ", "00000000000000000"][..], &["9606.P", "9606"]];
    let prefixes = prefixes[random.usize(..2)];
    for number in numbers {
        names.push(&format!("{}{}", prefixes[random.usize(..prefixes.len())], number + 1));
    }
    let weights = random.bool().then(|| (0..edges).map(|_| f32::from(random.i8(..))).collect());
    let types = random.bool().then(|| EdgeTypes {
        names: ["to", "", "10", "9"].into_iter().collect(),
        kinds: (0..edges).map(|_| random.u32(..4)).collect(),
    });
    let lengths = names.iter().map(|name| if name.ends_with('1') { f64::NAN } else { name.len() as f64 });
    let columns =
        [("length", Values::Numbers(lengths.collect())), ("name", Values::Texts(names.iter().collect()))];
    let columns = columns.into_iter().take(random.usize(..3));
    let attributes = columns.map(|(name, values)| Attribute::new(name, values)).collect();
    let edges = (0..edges).map(|_| [random.u32(..nodes), random.u32(..nodes)]).collect();
    EdgeList { names, edges, weights, directed: random.bool(), types, attributes }
}

/// For each ordered pair of connected nodes: the directions, and the weight from the first.
type Entries = BTreeMap<[usize; 2], (u8, Option<f32>)>;

fn plain_build(list: &EdgeList) -> (Vec<&str>, Entries, Dropped) {
    let mut names: Vec<_> = list.names.iter().collect();
    names.sort_by(|a, b| Names::compare(a, b));
    let (mut entries, mut dropped) = (Entries::new(), Dropped::default());
    for (index, edge) in list.edges.iter().enumerate() {
        let [from, to] =
            edge.map(|end| names.binary_search_by(|name| Names::compare(name, list.names.get(end))).unwrap());
        if from == to {
            dropped.self_loops += 1;
            continue;
        }
        dropped.duplicate_edges += u64::from(entries.get(&[from, to]).is_some_and(|entry| entry.1.is_some()));
        let weight = list.weights.as_ref().map_or(0.0, |weights| weights[index]);
        for (pair, direction) in
            [([from, to], OUTGOING), ([to, from], if list.directed { INCOMING } else { OUTGOING })]
        {
            let entry = entries.entry(pair).or_default();
            entry.0 |= direction;
            if direction == OUTGOING {
                entry.1 = Some(entry.1.map_or(weight, |earlier| earlier.max(weight)));
            }
        }
    }
    (names, entries, dropped)
}

fn plain_typed_edges(list: &EdgeList, names: &Names) -> Option<Vec<TypedEdge>> {
    let mut edges = BTreeMap::<_, Vec<f32>>::new();
    for (index, (edge, &kind)) in list.edges.iter().zip(&list.types.as_ref()?.kinds).enumerate() {
        let mut ends = edge.map(|end| names.find(list.names.get(end)).unwrap());
        if !list.directed {
            ends.sort_unstable();
        }
        let weight = list.weights.as_ref().map_or(1.0, |weights| weights[index]);
        edges.entry((ends, [3, 0, 2, 1][kind as usize])).or_default().push(weight);
    }
    let merge = if list.weights.is_some() { f32::max } else { |left, right| left + right };
    let edges = edges.into_iter().map(|(([from, to], kind), weights)| TypedEdge {
        from,
        to,
        kind,
        weight: weights.into_iter().reduce(merge).unwrap(),
    });
    Some(edges.collect())
}

#[test]
fn the_fast_build_equals_the_plain_one_and_survives_storage() {
    let mut random = fastrand::Rng::with_seed(1);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let small = (0..300).map(|case| (1 + case % 30, case as usize % 70));
    for (nodes, edges) in small.chain([(1, 95_000), (2, 95_000), (400, 95_000), (25_000, 95_000)]) {
        let list = random_list(&mut random, nodes, edges);
        let (graph, dropped) = threads.install(|| list.clone().into_graph());
        let (adjacency, mut entries) = (graph.adjacency(), Entries::new());
        for node in adjacency.nodes() {
            for (entry, &other) in adjacency.entries(node).zip(adjacency.neighbours(node)) {
                let direction = graph.directions().map_or(OUTGOING, |directions| directions[entry]);
                let weight = graph.weights().map_or(0.0, |weights| weights[entry]);
                entries.insert(
                    [node as usize, other as usize],
                    (direction, (direction & OUTGOING != 0).then_some(weight)),
                );
            }
        }
        assert!((graph.names().iter().collect(), entries, dropped) == plain_build(&list), "{nodes} {edges}");
        assert!(
            graph.typed_edges().map(|typed| typed.edges().to_vec())
                == plain_typed_edges(&list, graph.names())
        );
        if let Some(values) = graph.attributes().get("name") {
            assert!(*values == Values::Texts(graph.names().iter().collect()));
        }
        assert!(codec::decode(&codec::encode(&graph)) == Ok(graph));
    }
}

/// Spelled out from the documented layout, as databases hold such bytes.
fn version_1() -> Vec<u8> {
    let words = [1, 3, 2, 0, 2, 0, 3, 0, 1, 2, 1, 1, 1, 0, 2.5f32.to_bits(), 0];
    [b"IAGR", &words.map(u32::to_le_bytes).concat()[..], &[1, 2], "aé".as_bytes()].concat()
}

fn version_2() -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let typed = [words(&[1, 0, 1, 0, 1, 0, 2]), b"is".into(), words(&[1, 0, 1, 0, 2.5f32.to_bits()])];
    let numbers =
        [words(&[2, 0, 1, 1]), b"xt".into(), words(&[0]), [0.5, 7.0].map(f64::to_le_bytes).concat()];
    let plain = [b"IAGR".into(), words(&[2, 15]), version_1()[12..].into()];
    [plain.concat(), typed.concat(), numbers.concat(), words(&[1, 0, 1]), b"N".into()].concat()
}

fn two_nodes() -> GraphBuilder {
    GraphBuilder::named(["é", "a"]).edges([[1, 0]]).weights([2.5]).directed(true)
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut crc = flate2::Crc::new();
    crc.update(&bytes);
    bytes.extend(crc.sum().to_le_bytes());
    bytes
}

#[test]
fn version_1_stays_readable() {
    let graph = two_nodes().build().unwrap().graph;
    assert_eq!(codec::encode(&graph), with_checksum(version_1()));
    assert_eq!(codec::decode(&with_checksum(version_1())), Ok(graph));
}

#[test]
fn version_2_stays_readable() {
    let builder = two_nodes().types(["is"]).attribute("x", Values::Numbers(vec![7.0, 0.5]));
    let built = builder.attribute("t", Values::Texts(["N", ""].into_iter().collect())).build().unwrap();
    assert_eq!(built.ids, [1, 0]);
    assert_eq!(codec::decode(&with_checksum(version_2())), Ok(built.graph));
}

#[test]
fn damage_is_noticed_and_never_panics() {
    for stored in [version_1(), version_2()].map(with_checksum) {
        for place in 0..stored.len() {
            assert!(codec::decode(&stored[..place]).is_err());
            for flip in [1, 2, 0x80, 0xff] {
                let mut damaged = stored.clone();
                damaged[place] ^= flip;
                assert!(codec::decode(&damaged).is_err());
                damaged.truncate(stored.len() - 4);
                assert!(
                    codec::decode(&with_checksum(damaged)).ok().is_none_or(|graph| graph.node_count() == 2)
                );
            }
        }
    }
}

#[test]
fn bad_input_is_an_error() {
    let numbers = |numbers: &[f64]| Values::Numbers(numbers.to_vec());
    let cases = [
        (GraphBuilder::numbered(usize::MAX), "a graph holds at most"),
        (GraphBuilder::numbered(2).edges([[0, 1], [0, 5]]), "edge 1 ends at node 5"),
        (GraphBuilder::named(["b", "a", "b"]), "two nodes are named \"b\""),
        (GraphBuilder::named(["b", ""]), "the name of node 1"),
        (two_nodes().weights([]), "expected 1 weights, found 0"),
        (two_nodes().weights([f32::NAN]), "the weight of edge 0"),
        (two_nodes().types(["a", "b"]), "expected 1 types, found 2"),
        (two_nodes().attribute("x", numbers(&[1.0])), "expected 2 values of \"x\", found 1"),
        (two_nodes().attribute("x", numbers(&[1.0, f64::INFINITY])), "infinite"),
        (two_nodes().attribute("x", numbers(&[1.0; 2])).attribute("x", numbers(&[2.0; 2])), "two attributes"),
    ];
    for (builder, message) in cases {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_node_that_the_graph_lacks_has_no_name_and_no_neighbours() {
    for graph in [two_nodes(), GraphBuilder::numbered(0)].map(|builder| builder.build().unwrap().graph) {
        for node in [2, 3, NO_NODE] {
            assert_eq!(graph.names().get(node), "");
            assert!(graph.adjacency().neighbours(node).is_empty());
            assert_eq!(graph.adjacency().entry(node, 0), None);
        }
    }
}
