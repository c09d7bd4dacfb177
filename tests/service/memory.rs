//! The peak memory of a real server, against what it has reserved.

use std::io::Read;
use std::process::Command;
use std::thread;

use crate::harness::{BINARY, Server, eventually};
use crate::limits::open;
use crate::samples::{Pair, small_job};

const MIB: u64 = 1 << 20;

fn status_bytes(server: &Server, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    status.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap() << 10
}

fn peak_bytes(server: &Server) -> u64 {
    status_bytes(server, "VmHWM:")
}

/// Runs the pair as a job on a server whose `--job-memory` is the job's estimate. The server is
/// also under a hard cap, with room for memory that is allocated and never touched.
fn assert_keeps_to_its_estimate(pair: &Pair, name_bytes: usize, threads: &str) {
    /// For the database's page cache, and code that a small job does not touch.
    const SLACK: u64 = 12 * MIB;
    let flags = ["--workers", "1", "--threads", threads];
    let idle = Server::start(&flags);
    idle.run(&small_job());

    let server = Server::start(&["--workers", "0", "--threads", threads]);
    let job = server.submit(&pair.long_named(&server, name_bytes));
    let estimate = server.database.sql::<i64>("SELECT memory_bytes FROM jobs").unwrap() as u64;
    let mut capped = Command::new("prlimit");
    capped.arg(format!("--data={}", status_bytes(&idle, "VmData:") + 2 * estimate + 64 * MIB)).arg(BINARY);
    let database = server.database.clone();
    drop(server);
    let server =
        Server::launch(capped, database, &[&flags[..], &["--job-memory", &estimate.to_string()]].concat());
    assert_eq!(server.wait(&job)["status"], "succeeded");
    let used = peak_bytes(&server).saturating_sub(peak_bytes(&idle));
    println!("{} MiB used, {} MiB estimated", used / MIB, estimate / MIB);
    assert!(
        used <= estimate + SLACK,
        "the job took {} MiB, and its estimate was {} MiB",
        used / MIB,
        estimate / MIB
    );
}

/// The pairs of nodes that `is_edge` picks, but for one in fifty.
fn picked(nodes: usize, is_edge: impl Fn(usize, usize) -> bool) -> Pair {
    let mut rng = fastrand::Rng::with_seed(1);
    let pairs = (0..nodes).flat_map(|v| (0..v).map(move |u| (u, v)));
    Pair::of(nodes, pairs.filter(|&(u, v)| is_edge(u, v) && rng.u8(..50) > 0).collect())
}

#[test]
fn a_dense_job_keeps_to_its_estimate() {
    assert_keeps_to_its_estimate(&picked(300, |_, _| true).with_noise(), 0, "2");
}

#[test]
fn a_dense_bipartite_job_keeps_to_its_estimate() {
    assert_keeps_to_its_estimate(&picked(400, |u, v| u < 200 && v >= 200).with_noise(), 0, "2");
}

#[test]
fn a_sparse_job_keeps_to_its_estimate() {
    assert_keeps_to_its_estimate(&Pair::new(30_000).with_noise(), 0, "2");
}

#[test]
fn a_job_of_stars_keeps_to_its_estimate() {
    let leaves = (8..20_000usize).map(|leaf| (leaf.ilog2() as usize % 8, leaf));
    let stars = Pair::of(20_000, (1..8).map(|hub| (hub - 1, hub)).chain(leaves).collect());
    assert_keeps_to_its_estimate(&stars.with_noise(), 0, "2");
}

#[test]
fn a_job_with_long_names_keeps_to_its_estimate() {
    let tree = Pair::of(30_000, (1..30_000).map(|node| (node / 3, node)).collect());
    assert_keeps_to_its_estimate(&tree, 1000, "2");
}

#[test]
fn a_job_on_many_threads_keeps_to_its_estimate() {
    assert_keeps_to_its_estimate(&Pair::new(5000).with_noise(), 0, "32");
}

#[test]
fn clients_that_read_nothing_hold_no_more_than_the_memory_for_requests() {
    const MEMORY: u64 = 96 * MIB;
    let mut server = Server::start(&[]);
    let (job, _) = server.run(&Pair::new(20_000).long_named(&server, 200));
    for list in
        ["matches?format=ndjson", "matches?limit=10000", "matches?format=parquet", "matches?format=xlsx"]
    {
        server = server.restart(&["--upload-memory", &MEMORY.to_string(), "--threads", "2"]);
        let idle = peak_bytes(&server);
        let stalled: Vec<_> =
            (0..100).map(|_| open(&server, &format!("GET {job}/{list} HTTP/1.1\r\n\r\n"))).collect();
        for mut client in &stalled {
            let mut status = [0; b"HTTP/1.1 200".len()];
            client.read_exact(&mut status).unwrap();
            assert!(status.ends_with(b"200") || status.ends_with(b"429"));
        }
        server.get(&format!("{job}/matches?limit=1")).expect(200);
        let used = peak_bytes(&server) - idle;
        println!("{list}: {} MiB", used / MIB);
        assert!(used < MEMORY, "{list}: {} MiB", used / MIB);
        drop(stalled);
        eventually("the memory is free", || {
            (server.send("HEAD", &format!("{job}/{list}"), &[], "").status == 200).then_some(())
        });
    }
}

#[test]
fn results_that_are_asked_for_at_once_are_loaded_in_turn() {
    let (server, pair) = (Server::start(&[]), Pair::new(5000));
    // Each has ten megabytes of names.
    let jobs = [(); 10].map(|()| server.run(&pair.long_named(&server, 1000)).0);
    let server = server.restart(&["--upload-memory", "64MiB", "--job-memory", "16MiB", "--threads", "8"]);
    let idle = peak_bytes(&server);
    thread::scope(|scope| {
        for job in &jobs {
            scope.spawn(|| server.get(&[job, "/matches?limit=1"].concat()).expect(200));
        }
    });
    let used = peak_bytes(&server) - idle;
    println!("{} MiB", used / MIB);
    assert!(used < 64 * MIB, "{} MiB", used / MIB);
}
