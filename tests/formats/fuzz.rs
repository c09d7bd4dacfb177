//! Seeded mutations of every sample. `ITERALIGN_FUZZ_ROUNDS` makes the run longer.

use iteralign::formats::tables::{read_features, read_labels, read_pairs, read_scores};
use iteralign::formats::{FORMAT_NAMES, Hints, read_graph};
use iteralign::graph::{Names, codec};

use crate::{limits, read, samples};

const PIECES: &[&str] = &[
    "\n",
    "\r",
    "\t",
    " ",
    ",",
    ";",
    "|",
    "\"",
    "'",
    "\\",
    "#",
    "%",
    "*",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "/",
    "&",
    ":",
    "-",
    "0",
    "1",
    "é",
    "\u{feff}",
    "1e99",
    "NaN",
    "4294967296",
    "18446744073709551615",
    "source",
    "target",
    "sep=;\n",
    "null",
    "\n\n",
    "&#0;",
    "</graph>",
    "*Matrix\n",
];

const TABLES: &[&str] = &[
    "source,target,confidence,iteration\n1,2,0.5,1\n2,3,1,2\n",
    "# note\nTitle\n\nnode;x;y\n1;0,5;2\n2;1;3\n",
    "1 2\n2 3\n",
    ",1,2,3,4\n1,0.5,,1,0\n2,1,0,0,0\n",
    "0.5\nNA\n2\n3\n",
    r#"{"1": {"x": 1, "y": "a"}, "2": {"x": [1, 2]}}"#,
    r#"[["1", "2", 3], {"source": 2, "target": 3, "score": 1}]"#,
];

#[test]
fn mutated_files_are_read_or_refused() {
    let rounds = std::env::var("ITERALIGN_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let mut seeds = samples::all();
    seeds.extend(TABLES.iter().map(|table| table.as_bytes().to_vec()));
    let names = read(samples::TEXTS[0].1).graph.names().clone();
    for round in 0..rounds {
        let mut random = fastrand::Rng::with_seed(round);
        let mut file = seeds[random.usize(..seeds.len())].clone();
        (0..random.usize(1..5)).for_each(|_| mutate(&mut file, &seeds, &mut random));
        let hints = if random.bool() { Hints::default() } else { random_hints(&mut random) };
        let outcome = std::panic::catch_unwind(|| check(&file, &hints, &names));
        assert!(outcome.is_ok(), "round {round}, {hints:?}: {:?}", String::from_utf8_lossy(&file));
    }
}

fn mutate(file: &mut Vec<u8>, seeds: &[Vec<u8>], random: &mut fastrand::Rng) {
    let start = random.usize(..=file.len());
    let end = file.len().min(start + random.usize(..12));
    let other = &seeds[random.usize(..seeds.len())];
    let other = &other[random.usize(..other.len())..];
    match random.u8(..8) {
        0 => file.truncate(start),
        1 => drop(file.drain(start..end)),
        2 => drop(file.splice(start..end, other.iter().copied().take(30))),
        3 | 4 if start < file.len() => file[start] = random.u8(..) >> random.u8(..2),
        _ => drop(file.splice(start..end.min(start + 1), PIECES[random.usize(..PIECES.len())].bytes())),
    }
}

fn random_hints(random: &mut fastrand::Rng) -> Hints {
    let choices: [(_, &[_]); 10] = [
        ("format", FORMAT_NAMES),
        ("name", &["a.sif", "a.nt", "a.tsv", "a.edges"]),
        ("directed", &["true", "false"]),
        ("header", &["true", "false"]),
        ("source_column", &["1", "3", "source"]),
        ("target_column", &["1", "2", "0"]),
        ("weight_column", &["3", "none", "weight"]),
        ("type_column", &["2", "none", "kind"]),
        ("name_attribute", &["id", "name"]),
        ("sheet", &["1", "2"]),
    ];
    let pick = |(field, words): &(&str, &[&str])| {
        Some(format!("{field}={}&", words.get(random.usize(..4 * words.len()))?))
    };
    crate::hints(&choices.iter().filter_map(pick).collect::<String>())
}

fn check(file: &[u8], hints: &Hints, names: &Names) {
    let limits = limits(|most| (most.bytes, most.nodes, most.edges) = (1 << 20, 1000, 1000));
    let mut errors = vec![
        read_pairs(file, None, names, names, &limits).err(),
        read_scores(file, None, names, names, &limits).err(),
        read_labels(file, None, names, &limits).err(),
        read_features(file, None, names, &limits).err(),
    ];
    match read_graph(file, hints, &limits) {
        Ok(reading) => {
            let (graph, names) = (&reading.graph, reading.graph.names());
            assert!(
                names.iter().zip(0..).all(|(name, node)| !name.is_empty() && names.find(name) == Some(node))
            );
            assert!(graph.weights().unwrap_or_default().iter().all(|weight| weight.is_finite()));
            assert_eq!(codec::decode(&codec::encode(graph)).as_ref(), Ok(graph));
        }
        Err(error) => errors.push(Some(error)),
    }
    for error in errors.into_iter().flatten() {
        assert!(error.message.len() < 4000 && error.line.is_none_or(|line| line <= file.len() as u64 + 1));
    }
}
