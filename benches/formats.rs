//! Times reading, storing and exporting: `cargo bench --bench formats`.

use std::collections::HashMap;
use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use iteralign::formats::export::{Cell, RowFormat, write_row};
use iteralign::formats::{Hints, Limits, read_graph, tables};
use iteralign::graph::{Graph, codec};

const NODES: u32 = 1_000_000;
const EDGES: usize = 10_000_000;

fn main() {
    let numbers = edge_list(NODES, EDGES, |text, from, to| writeln!(text, "{from} {to}"));
    let graph = time("edge list, numbers", numbers.len(), 3, || read(&numbers));
    time("  baseline: csv and a HashMap, with no graph built", numbers.len(), 1, || plain_read(&numbers));
    drop(numbers);
    let text = edge_list(NODES, EDGES, |text, from, to| writeln!(text, "gene{from},gene{to}"));
    time("edge list, text names", text.len(), 2, || read(&text));
    let text = edge_list(NODES, EDGES, |text, from, to| writeln!(text, "{from}\t{to}\t0.{}", to % 1000));
    time("edge list, weights", text.len(), 2, || read(&text));
    let text = edge_list(20_000, EDGES / 4, |text, from, to| {
        writeln!(text, "9606.ENSP{from:011} 9606.ENSP{to:011} {to}")
    });
    time("edge list, long names", text.len(), 2, || read(&text));
    let typed = edge_list(NODES, EDGES / 2, |text, from, to| writeln!(text, "{from} {to} 1 {}", to % 1000));
    let text = format!("source target weight type\n{typed}");
    time("edge list, types", text.len(), 2, || read(&text));
    let text = edge_list(NODES, EDGES / 2, |text, from, to| writeln!(text, "e{from}\tr{}\te{to}", to % 1000));
    time("triples", text.len(), 2, || read(&text));
    let rows = edge_list(NODES / 10, EDGES / 10, |text, from, to| write!(text, r#",["n{from}","n{to}"]"#));
    let text = format!(r#"{{"edges":[{}]}}"#, &rows[1..]);
    time("inline JSON", text.len(), 2, || read(&text));
    let text = edge_list(1000, 5000, |text, from, to| writeln!(text, "{from} {to}"));
    time("edge list, small", text.len(), 200, || read(&text));

    let stored = codec::encode(&graph);
    time("encode", stored.len(), 2, || codec::encode(&graph));
    time("decode", stored.len(), 2, || codec::decode(&stored).expect("its own bytes"));
    let csv = export(&graph, RowFormat::Csv);
    time("export a million rows, CSV", csv.len(), 2, || export(&graph, RowFormat::Csv));
    let bytes = export(&graph, RowFormat::Ndjson).len();
    time("export a million rows, NDJSON", bytes, 2, || export(&graph, RowFormat::Ndjson));
    let pairs = || tables::read_pairs(&csv, None, graph.names(), graph.names(), &Limits::default());
    time("read a million pairs", csv.len(), 2, pairs).expect("an export reads back");
}

/// Prints the best of several runs.
fn time<T>(name: &str, bytes: usize, runs: usize, work: impl Fn() -> T) -> T {
    let timed = |_| {
        let start = Instant::now();
        (black_box(work()), start.elapsed())
    };
    let (result, best) = (0..runs).map(timed).min_by_key(|run| run.1).expect("at least one run");
    let megabytes = bytes as f64 / 1e6;
    println!("{name:52} {megabytes:7.2} MB {best:10.2?} {:6.0} MB/s", megabytes / best.as_secs_f64());
    result
}

fn edge_list(nodes: u32, edges: usize, line: impl Fn(&mut String, u32, u32) -> std::fmt::Result) -> String {
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for _ in 0..edges {
        line(&mut text, random.u32(..nodes), random.u32(..nodes)).expect("a String takes any write");
    }
    text
}

fn read(text: &str) -> Graph {
    read_graph(text.as_bytes(), &Hints::default(), &Limits::default()).expect("a valid file").graph
}

fn plain_read(text: &str) -> Vec<usize> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b' ').has_headers(false).from_reader(text.as_bytes());
    let (mut ids, mut ends, mut row) = (HashMap::new(), Vec::new(), csv::StringRecord::new());
    while reader.read_record(&mut row).expect("a valid file") {
        for name in &row {
            let next = ids.len();
            ends.push(ids.get(name).copied().unwrap_or_else(|| *ids.entry(name.to_owned()).or_insert(next)));
        }
    }
    ends
}

fn export(graph: &Graph, format: RowFormat) -> Vec<u8> {
    let (mut random, mut out) = (fastrand::Rng::with_seed(2), Vec::new());
    for name in graph.names().iter() {
        let cells = [Cell::Text(name), Cell::Text(name), Cell::Number(random.f32()), Cell::Integer(7)];
        write_row(format, &["source", "target", "confidence", "iteration"], &cells, &mut out);
    }
    out
}
