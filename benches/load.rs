//! The server under load on loopback, while large jobs keep every core busy.
//!
//! `cargo bench --bench load` starts the binary on an empty SQLite database. It times clients that
//! poll, beside clients that only ask `/healthz`, and then a burst of small jobs.

// The tests' way to start the binary and to make graphs, of which this needs only a part.
#[allow(dead_code)]
#[path = "../tests/service/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../tests/service/samples.rs"]
mod samples;
#[path = "common/usage.rs"]
mod usage;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use harness::{Server, eventually};
use samples::{Pair, small_job};
use serde_json::json;
use usage::Usage;

const POLLERS: usize = 200;
/// Ten times as often as `Retry-After` asks.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const POLLS_EACH: u32 = 50;
const BURST_JOBS: usize = 2000;
const BURST_CLIENTS: usize = 48;
const LARGE_NODES: usize = 200_000;

fn main() {
    let server = Server::start(&[]);
    let pair = Pair::new(LARGE_NODES);
    let large = json!({"source": server.upload(pair.source()), "target": server.upload(pair.target())});
    let (watched, done) = (server.submit(&large), AtomicBool::new(false));
    scope(|threads| {
        threads.spawn(|| {
            let (mut last, deadline) = (watched.clone(), Instant::now() + Duration::from_secs(120));
            while !done.load(Relaxed) && Instant::now() < deadline {
                if server.get(&last).expect(200)["status"] != "queued" {
                    last = server.submit(&large);
                }
                sleep(Duration::from_millis(50));
            }
        });
        eventually("two large jobs run", || (server.items("/jobs?status=running").len() > 1).then_some(()));
        poll(&server, "/healthz");
        poll(&server, &watched);
        burst(&server);
        done.store(true, Relaxed);
    });
    println!("With no large jobs, whose memory would hide a leak:");
    let quiet = Server::start(&[]);
    (0..2).for_each(|_| burst(&quiet));
    let log = std::fs::read_to_string(server.database.folder.path().join("log")).unwrap();
    let complaints = log.lines().filter(|line| line.contains("WARN") || line.contains("ERROR"));
    println!("warnings and errors in the log: {}", complaints.count());
}

fn poll(server: &Server, path: &str) {
    let (request, usage) = (format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"), Usage::now(server));
    let start = Instant::now() + POLL_INTERVAL;
    let mut answers = crowd(server, POLLERS, |client, connection| {
        let first = start + POLL_INTERVAL * client as u32 / POLLERS as u32;
        let ask = |round| {
            // Timed from when it was due, so that a stall counts against every poll that it delays.
            let due: Instant = first + POLL_INTERVAL * round;
            sleep(due.saturating_duration_since(Instant::now()));
            (connection.call(&request), due.elapsed())
        };
        (0..POLLS_EACH).map(ask).collect()
    });
    answers.sort_by_key(|answer| answer.1);
    let [p50, p99, most] = [50, 99, 100].map(|share| answers[(answers.len() - 1) * share / 100].1);
    let errors = answers.iter().filter(|answer| answer.0 != 200).count();
    println!("{POLLERS} clients, {} polls of {path:.8}: {errors} errors", answers.len());
    println!("  p50 {p50:.1?}, p99 {p99:.1?}, slowest {most:.1?}; {}", describe(&usage, server));
}

fn burst(server: &Server) {
    let body = small_job().to_string();
    let request =
        format!("POST /jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    let is_small = |job: &serde_json::Value| job["progress"]["total"] != LARGE_NODES;
    let small = |status| {
        server.items(&format!("/jobs?status={status}&limit=1000")).into_iter().filter(is_small).count()
    };
    let (before, usage, sent) = (small("succeeded"), Usage::now(server), AtomicUsize::new(0));
    let statuses = crowd(server, BURST_CLIENTS, |_, connection| {
        std::iter::from_fn(|| (sent.fetch_add(1, Relaxed) < BURST_JOBS).then(|| connection.call(&request)))
            .collect()
    });
    let accepted = usage.at.elapsed();
    eventually("the burst ends", || {
        sleep(Duration::from_millis(100));
        let newest = |status| server.get(&format!("/jobs?status={status}&limit=5")).expect(200);
        let idle = |status| !newest(status)["items"].as_array().unwrap().iter().any(is_small);
        (idle("queued") && idle("running") && small("queued") == 0).then_some(())
    });
    let (ended, usage) = (usage.at.elapsed(), describe(&usage, server));
    let (refused, succeeded) =
        (statuses.iter().filter(|&&status| status != 202).count(), small("succeeded") - before);
    println!("{BURST_CLIENTS} clients, {BURST_JOBS} small jobs: {refused} refused, {succeeded} succeeded");
    let rate = succeeded as f64 / ended.as_secs_f64();
    println!("  accepted in {accepted:.1?}, ended in {ended:.1?}, {rate:.0} a second; {usage}");
}

/// Runs each client on its own thread and connection.
fn crowd<T: Send>(
    server: &Server,
    clients: usize,
    work: impl Fn(usize, &mut Connection) -> Vec<T> + Sync,
) -> Vec<T> {
    let connect = || Connection(BufReader::new(TcpStream::connect(&server.url["http://".len()..]).unwrap()));
    scope(|threads| {
        let (work, connect) = (&work, &connect);
        let running: Vec<_> =
            (0..clients).map(|client| threads.spawn(move || work(client, &mut connect()))).collect();
        running.into_iter().flat_map(|client| client.join().unwrap()).collect()
    })
}

/// A bare client, which leaves the shared cores to the server.
struct Connection(BufReader<TcpStream>);

impl Connection {
    /// The answer's status.
    fn call(&mut self, request: &str) -> u16 {
        self.0.get_mut().write_all(request.as_bytes()).unwrap();
        let head: Vec<_> =
            self.0.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        self.0.read_exact(&mut vec![0; length.parse().unwrap()]).unwrap();
        head[0][9..12].parse().unwrap()
    }
}

fn describe(before: &Usage, server: &Server) -> String {
    let now = Usage::now(server);
    let (cores, from, to) = (now.cores_since(before), before.mebibytes, now.mebibytes);
    format!("the server used {cores:.2} cores, and went from {from:.0} to {to:.0} MiB")
}
