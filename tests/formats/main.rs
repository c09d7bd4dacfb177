//! The readers, the stored form and the exports, through the library's public interface.

mod binary;
mod delimited;
mod documents;
mod evidence;
mod frames;
mod fuzz;
mod limits;
mod real_files;
mod rules;
mod samples;
mod tables;

use std::io::Write;

use iteralign::formats::{Hints, Limits, ReadError, Reading, read_graph};
use iteralign::graph::{Graph, OUTGOING};

/// Hints as a query gives them, such as `header=true&name=a.csv`.
fn hints(query: &str) -> Hints {
    let mut hints = Hints::default();
    for (field, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        let text = Some(value.to_owned());
        match field {
            "directed" => hints.directed = value.parse().ok(),
            "header" => hints.header = value.parse().ok(),
            "name" => hints.name = text,
            "format" => hints.format = text,
            "source_column" => hints.source_column = text,
            "target_column" => hints.target_column = text,
            "weight_column" => hints.weight_column = text,
            "type_column" => hints.type_column = text,
            "name_attribute" => hints.name_attribute = text,
            "sheet" => hints.sheet = text,
            _ => panic!("there is no hint {field}"),
        }
    }
    hints
}

fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

fn try_read(bytes: impl AsRef<[u8]>, hints: &Hints) -> Result<Reading, ReadError> {
    read_graph(bytes.as_ref(), hints, &Limits::default())
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Reading {
    try_read(&bytes, &Hints::default())
        .unwrap_or_else(|error| panic!("{error}\n{:.400}", String::from_utf8_lossy(bytes.as_ref())))
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> ReadError {
    match try_read(&bytes, &Hints::default()) {
        Ok(reading) => {
            panic!("read {}\n{:.400}", show(&reading.graph), String::from_utf8_lossy(bytes.as_ref()))
        }
        Err(error) => error,
    }
}

/// A graph in a line: `a-b` is an edge, `a>b` an arc, `:2` a weight, and a name alone has no edge.
fn show(graph: &Graph) -> String {
    let (adjacency, names, mut parts) = (graph.adjacency(), graph.names(), Vec::new());
    for node in adjacency.nodes() {
        if adjacency.degree(node) == 0 {
            parts.push(names.get(node).to_owned());
        }
        for (entry, &other) in adjacency.entries(node).zip(adjacency.neighbours(node)) {
            let link = match graph.directions() {
                Some(directions) if directions[entry] & OUTGOING != 0 => '>',
                None if node < other => '-',
                _ => continue,
            };
            let weight = graph.weights().map(|weights| format!(":{}", weights[entry])).unwrap_or_default();
            parts.push(format!("{}{link}{}{weight}", names.get(node), names.get(other)));
        }
    }
    parts.join(" ")
}

/// Checks every file against its graph, and reports all that differ.
#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    let outcome = |file: &str| {
        try_read(file, &Hints::default()).map_or_else(|error| error.to_string(), |r| show(&r.graph))
    };
    let wrong: Vec<_> =
        cases.iter().map(|case| (case, outcome(case.0))).filter(|(case, got)| case.1 != got).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Checks that every file is refused at its line, with a message that holds the given words.
#[track_caller]
fn assert_refuses(cases: &[(&str, u64, &str)]) {
    let outcome = |file: &str| try_read(file, &Hints::default()).map(|reading| show(&reading.graph));
    let wrong = cases.iter().map(|case| (case, outcome(case.0))).filter(|((_, line, words), got)| {
        !got.as_ref().is_err_and(|error| error.line == Some(*line) && error.message.contains(words))
    });
    let wrong: Vec<_> = wrong.map(|wrong| format!("{wrong:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(bytes_of).collect()
}
