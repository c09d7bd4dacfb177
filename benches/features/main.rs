//! Times every feature through HTTP and the command line.
//!
//! `cargo bench --bench features -- NODES [PREFIX]...` prints the rows whose names start with a
//! prefix, such as `upload` or `job/seeds`, or else all. The database is SQLite, or a new one on the
//! PostgreSQL server at `ITERALIGN_TEST_POSTGRES`.

// The tests' ways to start the binary and to make graphs and files, of which this needs only a part.
#[allow(dead_code)]
#[path = "../../tests/formats/samples.rs"]
mod files;
#[allow(dead_code)]
#[path = "../../tests/service/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../../tests/service/samples.rs"]
mod samples;
#[path = "../common/usage.rs"]
mod usage;

mod jobs;
mod results;
mod stopping;
mod uploads;

use std::process::Command;
use std::time::{Duration, Instant};

use harness::{BINARY, Headers, Server};
use samples::Pair;
use serde_json::{Value, json};
use tempfile::TempDir;

const WAIT: Headers = &[("Prefer", "wait=110")];

struct Bench {
    nodes: usize,
    prefixes: Vec<String>,
    pair: Pair,
    /// The pair's source, less about one edge in twenty.
    source: Vec<(usize, usize)>,
    /// For the command line's files.
    folder: TempDir,
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let nodes = arguments.next().map_or(10_000, |nodes| nodes.parse().expect("a number of nodes"));
    let pair = Pair::new(nodes);
    // Each node keeps its first edge to an earlier one, so that the tables can name every node.
    let (mut linked, mut random) = (vec![false; nodes], fastrand::Rng::with_seed(1));
    let mut keep = |node: usize| !std::mem::replace(&mut linked[node], true) || random.u32(..15) > 0;
    let source = pair.edges.iter().copied().filter(|edge| keep(edge.1)).collect();
    let bench = Bench { nodes, prefixes: arguments.collect(), pair, source, folder: TempDir::new().unwrap() };
    println!("{nodes} nodes, {} edges{:>26}{:>12}", bench.source.len(), "HTTP", "command");
    uploads::run(&bench);
    jobs::run(&bench);
    results::run(&bench);
    stopping::run(&bench);
}

impl Bench {
    /// Whether this row, or any row of this group, is asked for.
    fn wants(&self, name: &str) -> bool {
        let asks = |prefix: &String| name.starts_with(prefix) || prefix.starts_with(&format!("{name}/"));
        self.prefixes.is_empty() || self.prefixes.iter().any(asks)
    }

    fn edge_lists(&self) -> [String; 2] {
        [self.source.iter().map(|(u, v)| format!("a{u},a{v}\n")).collect(), self.pair.target()]
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), content).unwrap();
    }

    /// Times `iteralign align`, which must exit with `code`.
    fn align(&self, arguments: &[impl AsRef<std::ffi::OsStr>], code: i32) -> Duration {
        let mut command = Command::new(BINARY);
        command.current_dir(self.folder.path()).args(["align", "--quiet"]).args(arguments);
        let run = || {
            let output = command.output().unwrap();
            assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stderr));
        };
        median(run).0
    }
}

/// Uploads two graphs, and gives the request of a job on them.
fn stored(server: &Server, [source, target]: [String; 2]) -> Value {
    json!({"source": server.upload(source), "target": server.upload(target)})
}

fn once<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

/// The median of as many runs as start within a tenth of a second.
fn median<T>(mut work: impl FnMut() -> T) -> (Duration, T) {
    let (start, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < 21 && start.elapsed() < Duration::from_millis(100) {
        runs.push(once(&mut work));
    }
    runs.sort_by_key(|run| run.0);
    runs.swap_remove(runs.len() / 2)
}

fn row(name: &str, http: Duration, command: Option<Duration>, note: impl std::fmt::Display) {
    let show = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1e3);
    println!("{name:40}{:>12}{:>12}  {note}", show(http), command.map(show).unwrap_or_default());
}
