//! What an operator does to a server: stopping it gently, limiting jobs, and copying its database.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use serde_json::json;
use sqlx::{Connection, Executor};

use crate::harness::{BINARY, Database, Server, eventually, faulty};
use crate::mishaps::{bulky_graph, lasting_job, outcome, refusal, signal, wait_until_frozen};
use crate::samples::{ENDLESS_SEED, Pair, endless_job, small_job};

fn slow_job() -> serde_json::Value {
    Pair::new(4000).request(json!({"method": "fast", "batch": 1, "first_batch": 1, "steps": 32}))
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be frozen at a chosen point")]
fn a_draining_server_finishes_its_jobs_and_starts_no_more() {
    let api = Server::start(&["--workers", "0"]);
    let mut endless = lasting_job();
    endless["random_seed"] = ENDLESS_SEED.into();
    let ([running, waiting], database) =
        ([lasting_job(), endless].map(|job| api.submit(&job)), api.database.clone());
    drop(api);
    // The signal arrives just as the first job starts.
    let mut server =
        Server::launch(faulty("freeze@seed-5"), database, &["--drain-seconds", "3600", "--workers", "1"]);
    wait_until_frozen(&server.process);
    signal(&server.process, libc::SIGTERM);
    signal(&server.process, libc::SIGCONT);
    assert!(server.process.wait().unwrap().success());
    let server = server.restart(&["--workers", "0"]);
    let states = [running, waiting]
        .map(|job| server.get(&job).expect(200))
        .map(|job| json!([job["status"], job["attempts"]]));
    assert_eq!(states, [json!(["succeeded", 1]), json!(["queued", 0])]);
}

#[test]
fn draining_ends_with_its_time_or_a_second_signal() {
    for seconds in ["3600", "1"] {
        let mut server = Server::start(&["--drain-seconds", seconds]);
        let job = server.submit(&endless_job());
        server.wait_for_progress(&job);
        if seconds == "3600" {
            signal(&server.process, libc::SIGTERM);
            eventually("it drains", || (server.get("/readyz").status == 503).then_some(()));
            assert_eq!(server.get(&job).expect(200)["status"], "running");
        }
        assert!(server.terminate().success());
        assert_eq!(server.database.count("jobs WHERE status = 'queued' AND crashes = 0"), 1);
    }
}

#[test]
fn the_servers_time_limit_ends_a_job_with_its_best_result() {
    let server = Server::start(&["--max-job-seconds", "0.05"]);
    for own_limit in [json!(null), json!(3600)] {
        let mut request = slow_job();
        request["time_limit_seconds"] = own_limit;
        assert_eq!(server.run(&request).1["summary"]["time_limit_reached"], true);
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can hold a job back")]
fn a_job_with_no_result_long_past_the_servers_time_limit_fails_and_frees_its_worker() {
    let flags = ["--max-job-seconds", "0.05", "--workers", "1"];
    let server = Server::launch(faulty("hold@start-5"), Database::new(), &flags);
    let mut request = small_job();
    request["random_seed"] = 5.into();
    let path = server.submit(&request);
    let job = server.wait(&path);
    let ending = json!([job["status"], job["error"]["code"], job["attempts"]]);
    assert_eq!(ending, json!(["failed", "time_limit_exceeded", 1]));
    server.get(&format!("{path}/matches")).problem(409, "no_result");
    server.run(&small_job());
}

#[test]
fn jobs_that_nothing_runs_show_in_the_log_and_the_metrics() {
    let server = Server::start(&["--workers", "0"]);
    server.submit(&endless_job());
    server.database.execute("UPDATE jobs SET created_at = created_at - 100000");
    let metrics = server.get("/metrics?_=1").text;
    let age = |lane| {
        let line = format!("iteralign_oldest_queued_seconds{{lane=\"{lane}\"}} ");
        metrics.lines().find_map(|found| found.strip_prefix(&line)?.parse::<f64>().ok()).unwrap()
    };
    assert!(age("large") >= 100.0 && age("small") == 0.0, "{metrics}");
    server.database.wait_for_log("no process runs jobs");
}

#[test]
fn a_worker_runs_no_job_that_it_does_not_understand() {
    let server = Server::start(&["--workers", "0"]);
    let [later, odd] = [(); 2].map(|()| server.submit(&small_job()));
    let change = |job: &str, change| {
        server.database.execute(&format!("UPDATE jobs SET {change} WHERE id = '{}'", &job[6..]))
    };
    change(&later, "version = version + 1");
    change(&odd, r#"settings = '{"invented": 1}'"#);
    let server = server.restart(&[]);
    assert_eq!(server.wait(&odd)["error"]["code"], "invalid_job");
    assert_eq!(server.get(&later).expect(200)["attempts"], 0);
}

fn back_up(url: &str, copy: &std::path::Path) -> Output {
    Command::new(BINARY).args(["backup", "--database", url]).arg(copy).output().unwrap()
}

#[test]
fn a_backup_of_a_running_server_restores_whole_and_is_never_empty() {
    let (server, restored) = (Server::on(Database::sqlite(), &[]), Database::sqlite());
    let copy = restored.folder.path().join("test.db");
    let missing = Database::sqlite();
    assert_eq!(back_up(&missing.url, &copy).status.code(), Some(1));
    assert!(!copy.exists() && missing.folder.path().read_dir().unwrap().next().is_none());
    assert_eq!(
        back_up(&server.database.url, &server.database.folder.path().join("test.db")).status.code(),
        Some(1)
    );

    let jobs = [(); 2].map(|()| {
        let (job, _) = server.run(&small_job());
        let output = back_up(&server.database.url, &copy);
        assert!(output.status.success(), "{output:?}");
        job
    });
    let restored = Server::on(restored, &[]);
    assert!(jobs.iter().all(|job| outcome(&restored, job) == outcome(&server, job)));
    restored.database.assert_sound();
}

#[test]
fn a_sqlite_file_is_private_and_has_one_lock_under_any_name() {
    let server = Server::on(Database::sqlite(), &[]);
    server.upload("a,b\n");
    let folder = server.database.folder.path();
    for name in ["test.db", "test.db-wal"] {
        assert_eq!(folder.join(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
    std::os::unix::fs::symlink("test.db", folder.join("link.db")).unwrap();
    assert!(
        refusal(&server.database.url.replace("test.db", "link.db"), &[])
            .contains("another iteralign process")
    );
    assert!(refusal(&format!("{}?mode=rwc", server.database.url), &[]).contains("no parameters"));
    assert!(refusal(&server.database.url, &["--log", "warning"]).contains("--log"));
}

#[tokio::test]
async fn deleting_beside_a_long_reader_frees_the_space_later() {
    let server = Server::on(Database::sqlite(), &[]);
    let [first, second] = [(); 2].map(|()| format!("/graphs/{}", server.upload(bulky_graph(3_000_000))));
    let mut reader = sqlx::SqliteConnection::connect(&server.database.url).await.unwrap();
    reader.execute("BEGIN; SELECT count(*) FROM chunks").await.unwrap();
    server.delete(&first).expect(204);
    server.run(&small_job());
    reader.close().await.unwrap();
    server.delete(&second).expect(204);
    assert!(server.database.folder.path().join("test.db").metadata().unwrap().len() < 1_000_000);
}
