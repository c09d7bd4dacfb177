//! A fault at a chosen point. Only a debug build has such points.

use std::os::unix::process::ExitStatusExt;
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use crate::harness::{Database, Server, eventually, faulty, path_of};
use crate::mishaps::{
    HOLD, SHORT_LEASE, Worker, bulky_graph, lasting_job, outcome, signal, undisturbed, wait_until_frozen,
};
use crate::samples::{Pair, endless_job, small_job};

const IDLE: &[&str] = &["--workers", "0"];

static EXPECTED: LazyLock<Value> = LazyLock::new(|| undisturbed(&lasting_job()));

/// Starts a server, calls it, and waits until it has died at `point`.
fn die_at(point: &str, database: &Arc<Database>, flags: &[&str], call: impl FnOnce(&Server)) {
    // A job that ends at once commits no progress.
    let hold = if point.ends_with("advance") { HOLD } else { "" };
    let mut server = Server::launch(faulty(&format!("kill@{point},{hold}")), database.clone(), flags);
    call(&server);
    assert_eq!(eventually(point, || server.process.try_wait().unwrap()).signal(), Some(libc::SIGKILL));
}

fn unanswered(method: &str, path: &str, body: &str) -> impl FnOnce(&Server) {
    move |server| assert!(server.try_send(method, path, &[("Idempotency-Key", "once")], body).is_err())
}

fn queued(request: &Value) -> (Arc<Database>, String) {
    let server = Server::start(IDLE);
    (server.database.clone(), server.submit(request))
}

#[test]
fn a_job_ends_once_and_alike_after_a_kill_at_each_commit_of_its_run() {
    for points in [
        &["after-claim", "before-requeue", "after-requeue", "before-advance", "after-advance"][..],
        &["before-finish"],
        &["after-finish"],
    ] {
        let (database, job) = queued(&lasting_job());
        points.iter().for_each(|point| die_at(point, &database, SHORT_LEASE, |_| ()));
        let attempts: i64 = database.sql("SELECT attempts FROM jobs").unwrap();
        let server = Server::on(database, SHORT_LEASE);
        assert_eq!(outcome(&server, &job), *EXPECTED, "{points:?}");
        assert_eq!(server.wait(&job)["attempts"], attempts + i64::from(points != ["after-finish"]));
        server.database.assert_sound();
    }
}

#[test]
fn a_submission_that_is_killed_is_whole_or_absent_and_its_retry_makes_one_job() {
    let expected = undisturbed(&small_job());
    for (point, jobs) in [("before-submit", 0), ("after-submit", 1)] {
        let (database, request) = (Database::new(), small_job().to_string());
        die_at(point, &database, IDLE, unanswered("POST", "/jobs", &request));
        assert_eq!([database.count("jobs"), database.count("graphs")], [jobs, 2 * jobs]);
        let server = Server::on(database, &[]);
        let job =
            server.send("POST", "/jobs", &[("Idempotency-Key", "once"), ("Prefer", "wait=100")], request);
        assert_eq!(outcome(&server, &path_of(&job.expect(200))), expected);
        assert_eq!([server.items("/jobs").len(), server.items("/graphs").len()], [1, 2]);
        server.database.assert_sound();
    }
}

#[test]
fn a_large_upload_that_is_killed_is_whole_or_absent() {
    let (database, graph) = (Database::new(), bulky_graph(9_000_000));
    for (point, graphs) in
        [("before-stage", 0), ("after-stage", 0), ("before-upload", 0), ("after-upload", 1)]
    {
        die_at(point, &database, IDLE, unanswered("POST", "/graphs", &graph));
        assert_eq!(database.count("graphs"), graphs, "{point}");
        database.assert_sound();
    }
    let server = Server::on(database, IDLE);
    // Checking a job reads the graph back, checksum and all.
    let id = &server.items("/graphs")[0]["id"];
    server.submit(&json!({"source": id, "target": id}));
    if !server.database.is_postgres() {
        eventually("the halves are swept", || (server.database.count("loose_blobs") == 0).then_some(()));
    }
}

#[test]
fn a_cancellation_or_deletion_that_is_killed_is_whole_or_absent() {
    let (database, job) = queued(&small_job());
    let graph = format!("/graphs/{}", Server::on(database.clone(), IDLE).upload("a,b\nb,c\n"));
    die_at("after-cancel", &database, IDLE, unanswered("POST", &format!("{job}/cancel"), ""));
    assert_eq!(database.count("jobs WHERE status = 'cancelled'"), 1);
    for (point, path, left) in [
        ("before-delete-graph", &graph, [1, 3]),
        ("after-delete-graph", &graph, [1, 2]),
        ("before-delete-job", &job, [1, 2]),
        ("after-delete-job", &job, [0, 0]),
    ] {
        die_at(point, &database, IDLE, unanswered("DELETE", path, ""));
        assert_eq!([database.count("jobs"), database.count("graphs")], left, "{point}");
        database.assert_sound();
    }
    for point in ["before-sweep", "after-sweep"] {
        die_at(point, &database, IDLE, |_| ());
        database.assert_sound();
    }
    let server = Server::on(database, IDLE);
    eventually("all is swept", || (server.database.count("chunks") == 0).then_some(()));
}

#[test]
fn a_panic_fails_one_job_and_spares_the_rest() {
    let server = Server::launch(faulty("panic@seed-13"), Database::new(), &["--workers", "1"]);
    let neighbour = server.submit(&endless_job());
    server.wait_for_progress(&neighbour);
    let job = server.wait(&server.submit(&Pair::new(60).request(json!({"random_seed": 13}))));
    assert_eq!(
        json!([job["status"], job["error"]["code"], job["attempts"]]),
        json!(["failed", "internal_error", 1])
    );
    server.run(&small_job());
    assert_eq!(server.wait_for_progress(&neighbour)["attempts"], 1);
}

#[test]
fn a_job_that_keeps_killing_its_worker_fails_and_takes_no_neighbour_along() {
    let flags = ["--lease-seconds", "1", "--max-attempts", "4"];
    let (database, neighbour) = queued(&endless_job());
    let killer =
        Server::on(database.clone(), IDLE).submit(&Pair::new(60).request(json!({"random_seed": 13})));
    // Both were running in two crashes. From now on they run apart, whichever is first.
    database.execute("UPDATE jobs SET attempts = 2, crashes = 2");
    let mut server = Server::launch(faulty("kill@seed-13"), database.clone(), &flags);
    eventually("the killer fails", || {
        if database.count("jobs WHERE status = 'running' AND iteration > 0") == 1 {
            // The neighbour would never end, so hand it back and keep it out of the way.
            server.terminate();
            database.execute(&format!("UPDATE jobs SET lane = 'none' WHERE '/jobs/' || id = '{neighbour}'"));
        }
        if server.process.try_wait().unwrap().is_some() {
            server = Server::launch(faulty("kill@seed-13"), database.clone(), &flags);
        }
        (database.count("jobs WHERE status = 'failed'") > 0).then_some(())
    });
    let job = server.wait(&killer);
    assert_eq!(json!([job["error"]["code"], job["attempts"]]), json!(["worker_lost", 4]));
    assert!(job["error"]["message"].as_str().unwrap().contains("died in 4 attempts"));
    assert!(server.get(&neighbour).expect(200)["finished_at"].is_null());
    assert_eq!(database.count("jobs WHERE crashes = 2"), 1);
}

#[test]
fn a_job_that_is_given_up_stays_so_after_a_kill() {
    let flags = ["--lease-seconds", "1", "--max-attempts", "1"];
    let (database, job) = queued(&small_job());
    die_at("after-claim", &database, &flags, |_| ());
    die_at("after-give-up", &database, &flags, |_| ());
    assert_eq!(Server::on(database, &[]).wait(&job)["error"]["code"], "worker_lost");
}

/// The worst moment: it holds the job's row, and has only the commit left to send.
#[test]
fn a_worker_that_freezes_while_it_publishes_holds_nothing_up_and_publishes_nothing() {
    let (database, job) = queued(&small_job());
    if !database.is_postgres() {
        return;
    }
    let frozen = Worker::launch(faulty("freeze@before-finish"), &database, SHORT_LEASE);
    wait_until_frozen(&frozen.0);
    let server = Server::on(database, SHORT_LEASE);
    let published = server.wait(&job);
    assert_eq!(published["attempts"], 2);
    signal(&frozen.0, libc::SIGCONT);
    server.database.wait_for_log("given to another worker");
    assert_eq!(server.wait(&job), published);
    assert_eq!(outcome(&server, &job), undisturbed(&small_job()));
    server.database.assert_sound();
}
