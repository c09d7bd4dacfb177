//! Starts the binary on loopback with an empty database, and calls it.
//!
//! The database is SQLite. With `ITERALIGN_TEST_POSTGRES` set to the URL of a server, it is a new
//! database there.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

use crate::samples::ENDLESS_SEED;

pub const BINARY: &str = env!("CARGO_BIN_EXE_iteralign");
/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

pub type Headers<'a> = &'a [(&'a str, &'a str)];

/// The binary, with faults such as `kill@before-finish`, which only a debug build heeds.
pub fn faulty(faults: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.env("ITERALIGN_FAULT", format!("hold@seed-{ENDLESS_SEED},{faults}"));
    command
}

/// A database that lasts as long as any server on it.
pub struct Database {
    pub url: String,
    /// Holds the SQLite file and the log.
    pub folder: TempDir,
    /// The server's URL and the database's name.
    postgres: Option<(String, String)>,
}

impl Database {
    pub fn new() -> Arc<Self> {
        let Ok(server) = std::env::var("ITERALIGN_TEST_POSTGRES") else { return Self::sqlite() };
        let name = format!("test_{}", uuid::Uuid::now_v7().simple());
        administer(&server, format!("CREATE DATABASE {name}")).unwrap();
        let url = format!("{server}{}dbname={name}", if server.contains('?') { '&' } else { '?' });
        Arc::new(Self { url, folder: TempDir::new().unwrap(), postgres: Some((server, name)) })
    }

    /// For the tests that are ignored because they need PostgreSQL.
    pub fn postgres() -> Arc<Self> {
        std::env::var("ITERALIGN_TEST_POSTGRES").expect("ITERALIGN_TEST_POSTGRES names a server");
        Self::new()
    }

    pub fn sqlite() -> Arc<Self> {
        let folder = TempDir::new().unwrap();
        Self::at(format!("sqlite://{}/test.db", folder.path().display()), folder)
    }

    /// A database that the caller looks after.
    pub fn at(url: String, folder: TempDir) -> Arc<Self> {
        Arc::new(Self { url, folder, postgres: None })
    }

    pub fn log(&self) -> File {
        File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(self.folder.path().join("log")).unwrap_or_default());
        }
        if let Some((server, name)) = &self.postgres {
            let _ = administer(server, format!("DROP DATABASE {name} WITH (FORCE)"));
        }
    }
}

fn administer(server: &str, sql: String) -> sqlx::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(async { PgConnection::connect(server).await?.execute(AssertSqlSafe(sql)).await.map(drop) })
}

/// A running `iteralign serve`, killed when dropped.
pub struct Server {
    pub process: Child,
    /// Such as `http://127.0.0.1:40123`.
    pub url: String,
    pub database: Arc<Database>,
    agent: ureq::Agent,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        Self::on(Database::new(), flags)
    }

    pub fn on(database: Arc<Database>, flags: &[&str]) -> Self {
        Self::launch(faulty(""), database, flags)
    }

    /// `command` runs the binary with the arguments that are added here.
    pub fn launch(mut command: Command, database: Arc<Database>, flags: &[&str]) -> Self {
        command.args(["serve", "--listen", "127.0.0.1:0", "--database", &database.url]).args(flags);
        Self::attach(&mut command, database)
    }

    /// Starts any command that says where it listens.
    pub fn attach(command: &mut Command, database: Arc<Database>) -> Self {
        let log = database.log();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("Listening on ").expect("the server starts").to_owned();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        Self { process, url, database, agent: agent.timeout_global(Some(PATIENCE)).build().into() }
    }

    /// Kills the process as `kill -9` does, unless it has ended, and starts another on its database.
    pub fn restart(self, flags: &[&str]) -> Self {
        let database = self.database.clone();
        drop(self);
        Self::on(database, flags)
    }

    /// Sends SIGTERM and waits for the end.
    pub fn terminate(&mut self) -> ExitStatus {
        // SAFETY: the call takes no pointer, and the id is that of a child not yet waited for.
        unsafe { libc::kill(self.process.id() as i32, libc::SIGTERM) };
        eventually("the server exits", || self.process.try_wait().unwrap())
    }

    pub fn send(&self, method: &str, path: &str, headers: Headers, body: impl AsRef<[u8]>) -> Answer {
        self.try_send(method, path, headers, body).unwrap()
    }

    /// Fails if the server dies before it has answered.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: Headers,
        body: impl AsRef<[u8]>,
    ) -> Result<Answer, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let (head, mut body) = self.agent.run(request.body(body.as_ref()).unwrap())?.into_parts();
        let text = body.with_config().limit(u64::MAX).read_to_string()?;
        Ok(Answer { status: head.status.as_u16(), headers: head.headers, text })
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], "")
    }

    pub fn delete(&self, path: &str) -> Answer {
        self.send("DELETE", path, &[], "")
    }

    /// Stores a graph and returns its id.
    pub fn upload(&self, file: impl AsRef<[u8]>) -> String {
        self.send("POST", "/graphs", &[], file).expect(201)["id"].as_str().unwrap().into()
    }

    pub fn post_job(&self, request: &Value, headers: Headers) -> Answer {
        let headers = [headers, &[("Content-Type", "application/json")]].concat();
        self.send("POST", "/jobs", &headers, request.to_string())
    }

    /// A part named `field@name.csv` is a file.
    pub fn post_form(&self, parts: &[(&str, &str)], headers: Headers) -> Answer {
        let boundary = uuid::Uuid::now_v7();
        let part = |(name, content): &(&str, &str)| {
            let name = name.replace('@', "\"; filename=\"");
            format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{content}\r\n")
        };
        let body = format!("{}--{boundary}--\r\n", parts.iter().map(part).collect::<String>());
        let media_type = format!("multipart/form-data; boundary={boundary}");
        self.send("POST", "/jobs", &[headers, &[("Content-Type", &media_type)]].concat(), body)
    }

    /// Queues a job and returns its path.
    pub fn submit(&self, request: &Value) -> String {
        path_of(&self.post_job(request, &[]).expect(202))
    }

    /// The job at this path, once it has ended.
    pub fn wait(&self, job: &str) -> Value {
        eventually("the job ends", || {
            let job = self.send("GET", job, &[("Prefer", "wait=5")], "").expect(200);
            (!job["finished_at"].is_null()).then_some(job)
        })
    }

    /// Runs a job that must succeed, and returns its path and the job.
    pub fn run(&self, request: &Value) -> (String, Value) {
        let path = self.submit(request);
        let job = self.wait(&path);
        assert_eq!(job["status"], "succeeded", "{job}");
        (path, job)
    }

    /// The job, once it is running and has committed an iteration.
    pub fn wait_for_progress(&self, job: &str) -> Value {
        eventually("the job makes progress", || {
            let job = self.get(job).expect(200);
            assert!(job["finished_at"].is_null(), "the job ended too soon: {job}");
            (job["progress"]["iteration"] != 0).then_some(job)
        })
    }

    /// Every item of a list, page by page.
    pub fn items(&self, path: &str) -> Vec<Value> {
        let (mut items, mut page) = (Vec::new(), self.get(path).expect(200));
        loop {
            items.append(page["items"].as_array_mut().unwrap());
            let Some(cursor) = page["next"].as_str() else { return items };
            let separator = if path.contains('?') { '&' } else { '?' };
            page = self.get(&format!("{path}{separator}cursor={cursor}")).expect(200);
        }
    }

    pub fn matches_csv(&self, job: &str) -> String {
        let answer = self.get(&format!("{job}/matches?format=csv"));
        assert_eq!(answer.status, 200, "{}", answer.text);
        answer.text
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    /// The JSON of an answer that must have this status.
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        if self.text.is_empty() { Value::Null } else { serde_json::from_str(&self.text).unwrap() }
    }

    /// The JSON of an answer that must be this problem.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> Value {
        let problem = self.expect(status);
        assert_eq!(self.header("content-type"), Some("application/problem+json"));
        assert_eq!((&problem["code"], &problem["status"]), (&code.into(), &status.into()), "{problem}");
        problem
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }
}

pub fn path_of(job: &Value) -> String {
    format!("/jobs/{}", job["id"].as_str().unwrap())
}

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
