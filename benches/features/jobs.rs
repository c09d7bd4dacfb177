//! A job with each method and each kind of knowledge, from sending its files to its end.

use serde_json::{Value, json};

use crate::harness::{Answer, Server};
use crate::usage::Usage;
use crate::{Bench, WAIT, median, row, samples, stored};

const KINDS: &str = "auto fast optimal truth seeds equal-names prior labels features directed weighted";
/// The paper's methods compare every pair of nodes.
const MOST_PAPER_NODES: usize = 10_000;

/// A form's parts. The name of a file ends in `@`.
type Parts = Vec<(&'static str, String)>;

pub fn run(bench: &Bench) {
    let server = Server::start(&[]);
    for kind in KINDS.split(' ') {
        let name = format!("job/{kind}");
        if !bench.wants(&name) || matches!(kind, "fast" | "optimal") && bench.nodes > MOST_PAPER_NODES {
            continue;
        }
        let parts = parts(bench, kind);
        let arguments: Vec<_> = parts.iter().map(|(name, content)| argument(bench, name, content)).collect();
        let form: Vec<_> = parts.iter().map(|(name, content)| (*name, content.as_str())).collect();
        let command = bench.align(&arguments, 0);
        time(&name, &server, Some(command), || server.post_form(&form, WAIT));
    }
    if bench.wants("job/stored") {
        let request = stored(&server, bench.edge_lists());
        time("job/stored graphs", &server, None, || server.post_job(&request, WAIT));
    }
    if bench.wants("job/inline") {
        let [source, target] = bench.edge_lists();
        let body = samples::request(&source, &target, json!({})).to_string();
        let headers = [WAIT[0], ("Content-Type", "application/json")];
        time("job/inline JSON", &server, None, || server.send("POST", "/jobs", &headers, &body));
    }
}

fn time(name: &str, server: &Server, command: Option<std::time::Duration>, send: impl Fn() -> Answer) {
    let before = Usage::now(server);
    let (http, job) = median(|| send().expect(200));
    let after = Usage::now(server);
    assert_eq!(job["status"], "succeeded", "{job}");
    let (running, cores) =
        (moment(&job["finished_at"]).duration_since(moment(&job["started_at"])), after.cores_since(&before));
    row(name, http, command, format!("ran {running:#}, {cores:.1} cores, {:.0} MiB after", after.mebibytes));
}

fn moment(text: &Value) -> jiff::Timestamp {
    text.as_str().unwrap().parse().unwrap()
}

fn parts(bench: &Bench, kind: &str) -> Parts {
    let Bench { nodes, pair, .. } = bench;
    let [mut source, mut target] = bench.edge_lists();
    let table =
        |line: &dyn Fn(usize) -> String, step| (0..*nodes).step_by(step).map(line).collect::<String>();
    let both = |names: [&'static str; 2], cells: fn(usize) -> String| {
        vec![
            (names[0], table(&|u| format!("a{u},{}\n", cells(u)), 1)),
            (names[1], table(&|u| format!("{},{}\n", pair.partner(u), cells(u)), 1)),
        ]
    };
    let others = match kind {
        "truth" => vec![("truth@", pair.truth())],
        "seeds" => vec![("seeds@", table(&|u| format!("a{u},{}\n", pair.partner(u)), 20))],
        "equal-names" => {
            target = pair.source();
            vec![("seed_equal_names", "true".into())]
        }
        "prior" => {
            let score =
                |u, rank| format!("a{u},{},{}\n", pair.partner((u + rank) % nodes), 1 + (u + rank) % 7);
            vec![("prior@", table(&|u| (0..5).map(|rank| score(u, rank)).collect(), 1))]
        }
        "labels" => both(["source_labels@", "target_labels@"], |u| format!("kind{}", u % 10)),
        "features" => both(["source_features@", "target_features@"], |u| {
            let mut random = fastrand::Rng::with_seed(u as u64);
            [(); 8].map(|()| format!("{:.3}", random.f32())).join(",")
        }),
        "directed" => vec![("directed", "true".into())],
        "weighted" => {
            let weight = |u: usize, v: usize| 1 + (u * 31 + v) % 9;
            source = bench.source.iter().map(|&(u, v)| format!("a{u},a{v},{}\n", weight(u, v))).collect();
            let line = |&(u, v): &_| format!("{},{},{}\n", pair.partner(u), pair.partner(v), weight(u, v));
            target = pair.edges.iter().map(line).collect();
            vec![("weighted", "true".into())]
        }
        method => vec![("method", method.into())],
    };
    [("source@", source), ("target@", target)].into_iter().chain(others).collect()
}

/// The command line's form of a part.
fn argument(bench: &Bench, name: &str, content: &str) -> String {
    let value = name.strip_suffix('@').inspect(|file| bench.write(file, content)).unwrap_or(content);
    match name.trim_end_matches('@') {
        "source" | "target" => value.into(),
        field => format!("--{}={value}", field.replace('_', "-")),
    }
}
