//! The fast construction of a graph against a plain one, and the stored form.

use std::collections::BTreeMap;

use iteralign::graph::{Dropped, EdgeList, INCOMING, Names, OUTGOING, codec};

use crate::read;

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
    let edges = (0..edges).map(|_| [random.u32(..nodes), random.u32(..nodes)]).collect();
    EdgeList { names, edges, weights, directed: random.bool() }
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
        assert!(codec::decode(&codec::encode(&graph)) == Ok(graph));
    }
}

/// Spelled out from the documented layout, as databases hold such bytes.
fn version_1() -> Vec<u8> {
    let words = [1, 3, 2, 0, 2, 0, 3, 0, 1, 2, 1, 1, 1, 0, 2.5f32.to_bits(), 0];
    [b"IAGR", &words.map(u32::to_le_bytes).concat()[..], &[1, 2], "aé".as_bytes()].concat()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut crc = flate2::Crc::new();
    crc.update(&bytes);
    bytes.extend(crc.sum().to_le_bytes());
    bytes
}

#[test]
fn version_1_stays_readable() {
    let graph = read(r#"{"edges": [["a", "é", 2.5]], "directed": true}"#).graph;
    assert_eq!(codec::decode(&with_checksum(version_1())), Ok(graph));
}

#[test]
fn damage_is_noticed_and_never_panics() {
    let stored = with_checksum(version_1());
    for place in 0..stored.len() {
        assert!(codec::decode(&stored[..place]).is_err());
        for flip in [1, 2, 0x80, 0xff] {
            let mut damaged = stored.clone();
            damaged[place] ^= flip;
            assert!(codec::decode(&damaged).is_err());
            damaged.truncate(stored.len() - 4);
            assert!(codec::decode(&with_checksum(damaged)).ok().is_none_or(|graph| graph.node_count() == 2));
        }
    }
}
