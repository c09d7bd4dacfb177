//! What an operator sees: metrics and logs.

use serde_json::Value;

use crate::harness::{Database, Server, eventually, path_of};
use crate::samples::small_job;

pub fn expect_metric(server: &Server, line: &str) {
    eventually(line, || server.get("/metrics").text.lines().any(|found| found == line).then_some(()));
}

#[test]
fn metrics_follow_jobs_through_the_queue() {
    // On PostgreSQL, the job below that is too large would be left to other workers.
    let server = Server::on(Database::sqlite(), &["--workers", "0"]);
    let job = server.submit(&small_job());
    server.get(&job).expect(200);
    expect_metric(&server, "iteralign_queue_depth 1");
    expect_metric(
        &server,
        r#"iteralign_http_request_seconds_count{method="GET",route="/jobs/{id}",status="200"} 1"#,
    );

    let server = server.restart(&[]);
    server.wait(&job);
    expect_metric(&server, "iteralign_queue_depth 0");
    expect_metric(&server, r#"iteralign_job_seconds_count{outcome="succeeded"} 1"#);
    expect_metric(&server, r#"iteralign_job_phase_seconds_count{phase="saving"} 1"#);

    let server = server.restart(&["--workers", "0"]);
    server.submit(&small_job());
    let server = server.restart(&["--job-memory", "1"]);
    expect_metric(&server, r#"iteralign_job_failures_total{code="job_too_large"} 1"#);
}

#[test]
fn the_log_leads_from_a_request_to_its_job() {
    let server = Server::start(&["--log-format", "json"]);
    let answer = server.post_job(&small_job(), &[("X-Request-Id", "nightly-7")]);
    assert_eq!(answer.header("x-request-id"), Some("nightly-7"));
    let job = answer.expect(202);
    assert!(server.get(&path_of(&job)).header("x-request-id").is_some());
    let line = |message: &str| {
        eventually(message, || {
            let log = std::fs::read_to_string(server.database.folder.path().join("log")).unwrap();
            let mut lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            lines.find(|line| line["message"] == message)
        })
    };
    let queued = line("job queued");
    assert_eq!((&queued["span"]["request_id"], &queued["job_id"]), (&"nightly-7".into(), &job["id"]));
    assert_eq!(line("job succeeded")["span"]["job_id"], job["id"]);
}
