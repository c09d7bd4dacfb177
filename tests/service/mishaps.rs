//! What the tests of failure share: ways to hurt a process, and ways to see that nothing was lost.

use std::process::{Child, Command};
use std::sync::Arc;

use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor, Row};

use crate::harness::{BINARY, Database, Server, eventually, faulty};
use crate::samples::Pair;

/// On PostgreSQL only the end of a lease frees a dead worker's job. However often a slow machine
/// lets a lease run out, no job may fail for it.
pub const SHORT_LEASE: &[&str] = &["--lease-seconds", "1", "--max-attempts", "1000"];

/// A job that commits progress before its result, and yet ends soon.
pub fn lasting_job() -> Value {
    Pair::new(1500)
        .request(json!({"method": "fast", "batch": 8, "first_batch": 8, "steps": 32, "random_seed": 5}))
}

/// The fault of a process that must still be running [`lasting_job`] when the test gets to hurt it.
pub const HOLD: &str = "hold@seed-5";

/// A graph of about this many bytes that is quick to read.
pub fn bulky_graph(bytes: usize) -> String {
    let padding = "x".repeat(1000);
    (0..bytes / 1000).map(|node| format!("0,{padding}{node}\n")).collect()
}

/// All that a job has published, but for ids and times.
pub fn outcome(server: &Server, path: &str) -> Value {
    let job = server.wait(path);
    assert_eq!(job["status"], "succeeded", "{job}");
    let mut iterations = server.items(&format!("{path}/iterations?limit=1000"));
    iterations.iter_mut().for_each(|iteration| iteration["seconds"] = Value::Null);
    let candidates = server.get(&format!("{path}/candidates?format=csv")).text;
    json!([job["summary"], job["progress"], iterations, server.matches_csv(path), candidates])
}

/// The outcome of a run that nothing interrupts.
pub fn undisturbed(request: &Value) -> Value {
    let server = Server::on(Database::sqlite(), &[]);
    outcome(&server, &server.submit(request))
}

impl Database {
    pub fn is_postgres(&self) -> bool {
        self.url.starts_with("postgres")
    }

    /// The first value of the first row, if there is one.
    pub fn sql<T>(&self, sql: &str) -> Option<T>
    where
        T: sqlx::Type<sqlx::Any> + for<'r> sqlx::Decode<'r, sqlx::Any>,
    {
        sqlx::any::install_default_drivers();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let mut connection = AnyConnection::connect(&self.url).await.unwrap();
            let rows = connection.fetch_all(AssertSqlSafe(sql)).await.unwrap();
            connection.close().await.unwrap();
            rows.first().map(|row| row.get(0))
        })
    }

    pub fn execute(&self, sql: &str) {
        self.sql::<String>(sql);
    }

    pub fn count(&self, rows: &str) -> i64 {
        self.sql(&format!("SELECT count(*) FROM {rows}")).unwrap()
    }

    /// Every blob has an owner or is due to be swept, so no result was stored twice; and every
    /// owner has its blob.
    pub fn assert_sound(&self) {
        let owners = "SELECT id FROM graphs UNION SELECT result_blob FROM jobs WHERE result_blob IS NOT NULL
            UNION SELECT evidence_blob FROM jobs WHERE evidence_blob IS NOT NULL";
        assert_eq!(
            self.count(&format!("chunks WHERE blob_id NOT IN ({owners} UNION SELECT id FROM loose_blobs)")),
            0
        );
        assert_eq!(
            self.count(&format!("({owners}) AS owners WHERE id NOT IN (SELECT blob_id FROM chunks)")),
            0
        );
        if !self.is_postgres() {
            assert_eq!(self.sql::<String>("PRAGMA integrity_check").unwrap(), "ok");
        }
    }

    pub fn wait_for_log(&self, text: &str) {
        let log = self.folder.path().join("log");
        eventually(text, || std::fs::read_to_string(&log).unwrap().contains(text).then_some(()));
    }
}

/// The standard error of a server that must refuse to start.
pub fn refusal(url: &str, flags: &[&str]) -> String {
    let output = Command::new(BINARY)
        .args(["serve", "--listen", "127.0.0.1:0", "--database", url])
        .args(flags)
        .output()
        .unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

/// A running `iteralign worker`, killed when dropped.
pub struct Worker(pub Child);

impl Worker {
    pub fn on(database: &Arc<Database>, flags: &[&str]) -> Self {
        Self::launch(faulty(""), database, flags)
    }

    pub fn launch(mut command: Command, database: &Arc<Database>, flags: &[&str]) -> Self {
        command.args(["worker", "--database", &database.url]).args(flags);
        Self(command.stderr(database.log()).spawn().unwrap())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Only for a child that has not been waited for.
pub fn signal(process: &Child, signal: i32) {
    // SAFETY: the call takes no pointer.
    assert_eq!(unsafe { libc::kill(process.id() as i32, signal) }, 0);
}

/// Sends SIGSTOP, and waits until it has reached every thread.
pub fn freeze(process: &Child) {
    signal(process, libc::SIGSTOP);
    wait_until_frozen(process);
}

pub fn wait_until_frozen(process: &Child) {
    let (id, flags) = (process.id() as i32, libc::WUNTRACED | libc::WNOHANG);
    // SAFETY: the pointer for the status may be null.
    eventually("it freezes", || {
        (unsafe { libc::waitpid(id, std::ptr::null_mut(), flags) } == id).then_some(())
    });
}
