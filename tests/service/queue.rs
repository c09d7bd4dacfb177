//! Who runs when, and what becomes of a job when its process does not last.

use std::process::Command;

use serde_json::json;

use crate::harness::{BINARY, Database, Server};
use crate::samples::{Pair, endless_job, small_job};

#[test]
fn a_small_job_does_not_wait_behind_a_large_one() {
    let server = Server::start(&["--workers", "1"]);
    let large = [(); 2].map(|()| server.submit(&endless_job()));
    server.wait_for_progress(&large[0]);
    server.run(&small_job());
    assert_eq!(large.map(|job| server.get(&job).expect(200)["status"].clone()), ["running", "queued"]);
}

#[test]
fn a_job_waits_for_memory_though_a_worker_is_free() {
    let server = Server::start(&["--workers", "0"]);
    let first = server.submit(&endless_job());
    let estimate = server.database.sql::<i64>("SELECT memory_bytes FROM jobs").unwrap();
    let server = server.restart(&["--workers", "2", "--job-memory", &(estimate * 3 / 2).to_string()]);
    let second = server.submit(&endless_job());
    server.wait_for_progress(&first);
    assert_eq!(server.get(&second).expect(200)["status"], "queued");
    server.delete(&first).expect(204);
    server.wait_for_progress(&second);
}

#[test]
fn queued_jobs_and_results_survive_a_kill() {
    let request = Pair::new(100).request(json!({"seeds": [["a1", Pair::new(100).partner(1)]]}));
    let server = Server::start(&[]);
    let (finished, _) = server.run(&request);
    let matches = server.matches_csv(&finished);
    let server = server.restart(&["--workers", "0"]);
    let queued = server.submit(&request);
    let server = server.restart(&[]);
    server.wait(&queued);
    assert_eq!([server.matches_csv(&finished), server.matches_csv(&queued)], [&*matches, &matches]);
}

#[test]
fn sigterm_hands_a_running_job_back_without_blame() {
    let mut server = Server::start(&[]);
    let job = server.submit(&endless_job());
    server.wait_for_progress(&job);
    assert!(server.terminate().success());
    let server = server.restart(&["--workers", "0", "--max-attempts", "1"]);
    assert_eq!(server.get(&job).expect(200)["status"], "queued");
    assert!(server.items(&format!("{job}/iterations")).is_empty());
}

#[test]
fn a_restarted_server_retakes_its_job_at_once_until_it_has_died_too_often() {
    // A lease that outlasts the test, so that only the restart can free the job.
    let flags = ["--lease-seconds", "3600", "--max-attempts", "2"];
    let server = Server::on(Database::sqlite(), &flags);
    let job = server.submit(&endless_job());
    server.wait_for_progress(&job);
    let server = server.restart(&flags);
    assert_eq!(server.wait_for_progress(&job)["attempts"], 2);
    let failed = server.restart(&flags).wait(&job);
    assert_eq!((&failed["status"], &failed["error"]["code"]), (&json!("failed"), &json!("worker_lost")));
}

#[test]
fn a_sqlite_file_serves_one_process() {
    let server = Server::on(Database::sqlite(), &[]);
    for (command, code) in [(&["serve", "--listen", "127.0.0.1:0"][..], 1), (&["worker"], 2)] {
        let output =
            Command::new(BINARY).args(command).args(["--database", &server.database.url]).output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert!(String::from_utf8_lossy(&output.stderr).to_lowercase().contains("postgres"));
    }
    server.get("/readyz").expect(200);
}

#[test]
fn the_health_command_says_whether_the_server_is_ready() {
    let mut server = Server::start(&[]);
    let address = server.url.replace("http://", "");
    let health = || Command::new(BINARY).args(["health", "--listen", &address]).output().unwrap();
    assert!(health().status.success());
    crate::mishaps::freeze(&server.process);
    assert_eq!(health().status.code(), Some(1));
    server.process.kill().unwrap();
}
