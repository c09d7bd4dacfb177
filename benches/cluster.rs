//! The queue on PostgreSQL: jobs a second, and how soon an idle worker starts a job.
//!
//! `cargo bench --bench cluster -- postgres://USER@HOST/postgres` makes and drops databases there.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tokio::time::sleep;

const BINARY: &str = env!("CARGO_BIN_EXE_iteralign");
const PICKUPS: usize = 100;
/// The nodes of each graph, and the number of jobs.
const JOBS: [(usize, usize); 2] = [(20, 2000), (1000, 300)];

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [server] = &arguments[..] else {
        return eprintln!("usage: cargo bench --bench cluster -- postgres://USER@HOST/postgres");
    };
    for (nodes, jobs) in JOBS {
        for processes in [1, 2] {
            let mut bench = Bench::new(server).await;
            bench.fill(nodes, jobs).await;
            bench.start_workers(processes);
            bench.wait_until_none("status IN ('queued', 'running')").await;
            let succeeded = "count(*) FILTER (WHERE status = 'succeeded')";
            let rate =
                bench.measure(&format!("1000.0 * {succeeded} / (max(finished_at) - min(started_at))")).await;
            println!("jobs of {nodes} nodes a second, {processes} single-threaded workers: {rate:.1}");
            bench.end().await;
        }
    }
    pickup(Bench::new(server).await).await;
}

async fn pickup(mut bench: Bench) {
    bench.start_workers(1);
    sleep(Duration::from_millis(500)).await;
    for _ in 0..PICKUPS {
        bench.submit(20);
        bench.wait_until_none("finished_at IS NULL").await;
    }
    let median = bench.measure("percentile_disc(0.5) WITHIN GROUP (ORDER BY started_at - created_at)").await;
    let worst = bench.measure("max(started_at - created_at)").await;
    println!("milliseconds from queued to claimed, {PICKUPS} jobs: median {median}, worst {worst}");
    bench.end().await;
}

/// A new database with an API process on it.
struct Bench {
    administrator: PgConnection,
    connection: PgConnection,
    name: String,
    url: String,
    api: String,
    processes: Vec<Process>,
}

impl Bench {
    async fn new(server: &str) -> Self {
        let name = format!("bench_{}", uuid::Uuid::now_v7().simple());
        let mut administrator = PgConnection::connect(server).await.unwrap();
        administrator.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
        let url = format!("{server}{}dbname={name}", if server.contains('?') { '&' } else { '?' });
        let mut serve = iteralign("serve", &url);
        let mut process = Process(serve.args(["--listen", "127.0.0.1:0", "--workers", "0"]).spawn().unwrap());
        let line = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (api, connection) =
            (line.replace("Listening on ", ""), PgConnection::connect(&url).await.unwrap());
        Self { administrator, connection, name, url, api, processes: vec![process] }
    }

    /// Aligns a random graph with a copy that lacks a tenth of its edges.
    fn submit(&self, nodes: usize) {
        let mut rng = fastrand::Rng::with_seed(1);
        let edges = (1..nodes)
            .flat_map(|node| [(); 4].map(|()| [rng.usize(..node), node].map(|end| format!("n{end}"))));
        let source: Vec<_> = edges.collect();
        let target: Vec<_> = source.iter().filter(|_| rng.u8(..10) > 0).collect();
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        agent
            .post(format!("{}/jobs", self.api))
            .send_json(json!({"source": {"edges": source}, "target": {"edges": target}}))
            .unwrap();
    }

    /// Queues one job and copies it.
    async fn fill(&mut self, nodes: usize, jobs: usize) {
        const SAME: &str = "status, source, target, settings, options, lane, memory_bytes, total, created_at";
        self.submit(nodes);
        let copy = format!(
            "INSERT INTO jobs (id, {SAME})
            SELECT left(id, 24) || lpad(copy::text, 12, '0'), {SAME} FROM jobs, generate_series(2, {jobs}) copy"
        );
        self.connection.execute(AssertSqlSafe(copy)).await.unwrap();
    }

    fn start_workers(&mut self, count: usize) {
        self.start(count, iteralign("worker", &self.url).args(["--workers", "1", "--threads", "1"]));
    }

    fn start(&mut self, count: usize, command: &mut Command) {
        self.processes.extend((0..count).map(|_| Process(command.spawn().unwrap())));
    }

    async fn wait_until_none(&mut self, condition: &str) {
        let start = Instant::now();
        loop {
            sleep((start.elapsed() / 4).clamp(Duration::from_millis(20), Duration::from_millis(250))).await;
            if self.measure(&format!("count(*) FILTER (WHERE {condition})")).await == 0.0 {
                return;
            }
        }
    }

    async fn measure(&mut self, aggregate: &str) -> f64 {
        let select = AssertSqlSafe(format!("SELECT ({aggregate})::float8 FROM jobs"));
        sqlx::query_scalar(select).fetch_one(&mut self.connection).await.unwrap()
    }

    async fn end(mut self) {
        self.processes.clear();
        let drop = format!("DROP DATABASE {} WITH (FORCE)", self.name);
        self.administrator.execute(AssertSqlSafe(drop)).await.unwrap();
    }
}

fn iteralign(role: &str, url: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args([role, "--database", url, "--log", "error"]).stdout(Stdio::piped());
    command
}

/// Killed when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
