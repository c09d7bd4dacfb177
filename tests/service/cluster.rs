//! Several processes on one PostgreSQL database. `ITERALIGN_TEST_POSTGRES` must name a server.

use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Database, Server, eventually, faulty};
use crate::mishaps::{HOLD, Worker, freeze, lasting_job, outcome, signal, undisturbed};
use crate::operations::expect_metric;
use crate::samples::{Pair, endless_job, small_job};

const API_ALONE: &[&str] = &["--workers", "0"];

fn api() -> Server {
    Server::on(Database::postgres(), API_ALONE)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn processes_that_start_together_migrate_once_and_share_out_the_jobs() {
    let database = Database::postgres();
    let _workers = [(); 4].map(|()| Worker::on(&database, &[]));
    let servers = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| Server::on(database.clone(), &[]))).map(|start| start.join().unwrap())
    });
    let request = Pair::new(20).request(json!({}));
    let jobs: Vec<_> = (0..60).map(|number| servers[number % 4].submit(&request)).collect();
    let expected = undisturbed(&request);
    for job in jobs {
        assert_eq!(outcome(&servers[0], &job), expected);
    }
    assert_eq!(database.count("jobs WHERE attempts = 1"), 60);
    database.assert_sound();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn any_process_serves_progress_events_waiting_and_cancellation() {
    let first = api();
    let [second, third] = [(); 2].map(|()| Server::on(first.database.clone(), API_ALONE));
    let job = first.submit(&endless_job());
    let _worker = Worker::on(&first.database, &["--workers", "1"]);
    thread::scope(|scope| {
        let events = scope.spawn(|| second.get(&format!("{job}/events")).text);
        let waiting = scope.spawn(|| first.send("GET", &job, &[("Prefer", "wait=100")], "").expect(200));
        second.wait_for_progress(&job);
        third.send("POST", &format!("{job}/cancel"), &[], "").expect(200);
        assert_eq!(waiting.join().unwrap()["status"], "cancelled");
        let events = events.join().unwrap();
        assert!(events.contains("event: iteration") && events.contains("event: done"), "{events}");
    });
    // The only worker has let go.
    third.wait_for_progress(&second.submit(&endless_job()));
}

/// A worker that only looked once a second would take most of that second every time.
#[test]
#[ignore = "needs PostgreSQL"]
fn an_idle_worker_is_woken_for_a_new_job() {
    let api = api();
    let _worker = Worker::on(&api.database, &[]);
    eventually("five jobs have started within 100 ms", || {
        api.run(&Pair::new(20).request(json!({})));
        thread::sleep(Duration::from_millis(100));
        (api.database.count("jobs WHERE started_at - created_at < 100") >= 5).then_some(())
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_job_of_a_killed_worker_ends_alike_elsewhere() {
    let api = api();
    let job = api.submit(&lasting_job());
    let doomed = Worker::launch(faulty(HOLD), &api.database, &[]);
    api.wait_for_progress(&job);
    drop(doomed);
    // Read from the lease, so that the default is tested and the machine's load is not.
    let now = "extract(epoch FROM clock_timestamp()) * 1000";
    assert_eq!(api.database.count(&format!("jobs WHERE lease_until <= {now} + 15001")), 1);
    let _heir = Worker::on(&api.database, &[]);
    assert_eq!(outcome(&api, &job), undisturbed(&lasting_job()));
    assert_eq!(api.wait(&job)["attempts"], 2);
    api.database.assert_sound();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_that_wakes_after_its_lease_cannot_write() {
    let api = api();
    let job = api.submit(&lasting_job());
    let frozen = Worker::launch(faulty(HOLD), &api.database, &["--lease-seconds", "2"]);
    api.wait_for_progress(&job);
    freeze(&frozen.0);
    // On a busy machine so short a lease may also have run out before.
    let taken_away = || Some(api.get(&job).expect(200)).filter(|job| job["status"] == "queued");
    let next_attempt = eventually("the job is taken away", taken_away)["attempts"].as_u64().unwrap() + 1;

    // The job is running again when the first worker wakes, so only the attempt's number stops it.
    let heir = Worker::on(&api.database, &["--threads", "1", "--lease-seconds", "3600"]);
    eventually("the job is retaken", || {
        (api.get(&job).expect(200)["attempts"] == next_attempt).then_some(())
    });
    signal(&frozen.0, libc::SIGCONT);
    api.database.wait_for_log("given to another worker");
    assert_eq!(outcome(&api, &job), undisturbed(&lasting_job()));
    assert_eq!(api.wait(&job)["attempts"], next_attempt);
    api.database.assert_sound();
    drop(heir);
    api.run(&small_job());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_leaves_a_job_that_is_too_large_for_it_to_another() {
    let api = api();
    let _small = Worker::on(&api.database, &["--job-memory", "60MB"]);
    let large = api.submit(&endless_job());
    api.run(&small_job());
    assert_eq!(api.get(&large).expect(200)["attempts"], 0);
    let _large = Worker::on(&api.database, &[]);
    api.wait_for_progress(&large);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_job_that_is_too_large_for_every_worker_fails_after_a_while() {
    let api = Server::on(Database::postgres(), &["--workers", "0", "--unfit-timeout-seconds", "1"]);
    let _small = Worker::on(&api.database, &["--job-memory", "60MB"]);
    let error = api.wait(&api.submit(&endless_job()))["error"].take();
    assert_eq!(error["code"], "job_too_large");
    assert!(error["message"].as_str().unwrap().contains("the largest worker has 57.22 MiB"), "{error}");
    api.database.wait_for_log("no worker has the memory for a job");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_serves_its_own_metrics_and_no_api() {
    let api = api();
    let flags = ["worker", "--metrics-listen", "127.0.0.1:0", "--database", &api.database.url];
    let worker = Server::attach(faulty("").args(flags), api.database.clone());
    api.run(&small_job());
    expect_metric(&worker, r#"iteralign_job_seconds_count{outcome="succeeded"} 1"#);
    worker.get("/readyz").expect(200);
    worker.get("/jobs").problem(404, "not_found");
}

/// The statements are those of release 0.1, cut down.
#[test]
#[ignore = "needs PostgreSQL"]
fn in_a_rolling_upgrade_an_old_worker_finds_no_job_and_an_old_api_loses_none() {
    let api = api();
    api.submit(&small_job());
    let columns = "source, target, memory_bytes, total, status, created_at";
    api.database.execute(&format!(
        "INSERT INTO jobs (id, lane, settings, options, {columns})
        SELECT '01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b', 'small', '{{}}', '{{}}', {columns} FROM jobs"
    ));
    assert_eq!(api.database.count("jobs WHERE status = 'queued' AND lane IN ('small', 'large')"), 0);
    let _worker = Worker::on(&api.database, &[]);
    assert_eq!(api.wait("/jobs/01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b")["status"], "succeeded");
}
