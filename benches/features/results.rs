//! Every way to read a result, on an ordinary pair and on awkward shapes.

use crate::harness::Server;
use crate::{Bench, median, once, row, stored};

const LISTS: [&str; 6] =
    ["matches", "unmatched", "candidates", "diff", "interchangeable", "iterations/1/anchors"];

pub fn run(bench: &Bench) {
    // The target is a tenth smaller, so that there is something unmatched and a difference.
    let shape = |earlier: fn(usize) -> Option<usize>| {
        [("a", bench.nodes), ("b", bench.nodes / 10 * 9)].map(|(side, nodes)| {
            (1..nodes).filter_map(|v| Some(format!("{side}{},{side}{v}\n", earlier(v)?))).collect()
        })
    };
    read(bench, "results", || bench.edge_lists());
    read(bench, "star", || shape(|_| Some(0)));
    read(bench, "components", || shape(|v| (v % 5 > 0).then(|| v - 1)));
}

fn read(bench: &Bench, group: &str, graphs: impl Fn() -> [String; 2]) {
    if !bench.wants(group) {
        return;
    }
    let server = Server::start(&[]);
    let request = stored(&server, graphs());
    let (time, (job, _)) = once(|| server.run(&request));
    row(&format!("{group}/job"), time, None, "");
    let server = server.restart(&[]);
    let get = |path: &str| {
        let answer = server.get(&format!("{job}/{path}"));
        assert_eq!(answer.status, 200, "{path}: {}", answer.text);
        answer.text.len()
    };
    let show =
        |name: &str, (time, bytes)| row(&format!("{group}/{name}"), time, None, format!("{bytes} bytes"));
    show("first page after a restart", once(|| get("matches")));
    for list in LISTS {
        show(list, median(|| get(list)));
        show(&format!("{list}, CSV"), median(|| get(&format!("{list}?format=csv"))));
    }
    let last = bench.nodes / 100 * 99;
    for (name, path) in [
        ("matches, NDJSON", "matches?format=ndjson"),
        ("matches, deep page", &format!("matches?cursor={last}")),
        ("matches, one node", "matches?source=a7"),
        ("matches, doubtful", "matches?max_confidence=0.001"),
        ("search with no hit", "matches?search=zz"),
        ("candidates, one node", "candidates?source=a7"),
        ("interchangeable, one node", "interchangeable?source=a7"),
        ("neighbourhood of a hub", "neighbourhood?source=a0&limit=200"),
        ("neighbourhood", &format!("neighbourhood?source=a{last}")),
        ("iterations", "iterations"),
        ("events", "events"),
    ] {
        show(name, median(|| get(path)));
    }
    for list in ["matches", "diff"] {
        let (time, pages) = once(|| count_pages(&server, &format!("{job}/{list}?limit=1000")));
        row(&format!("{group}/{list}, every page"), time, None, format!("{pages} pages"));
    }
    row(&format!("{group}/deletion"), once(|| server.delete(&job).expect(204)).0, None, "");
}

/// Looks only at the end of each page, to keep the client's parsing out of the time.
fn count_pages(server: &Server, path: &str) -> usize {
    let next = |page: &String| {
        let cursor = page.rsplit_once(r#""next":"#)?.1.split('"').nth(1)?;
        Some(server.get(&format!("{path}&cursor={cursor}")).text)
    };
    std::iter::successors(Some(server.get(path).text), next).count()
}
