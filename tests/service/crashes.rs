//! Kills at no chosen moment, and clients that retry.

use std::collections::HashSet;
use std::io::Write;
use std::net::TcpStream;
use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Database, Server, faulty, path_of};
use crate::mishaps::{HOLD, SHORT_LEASE, lasting_job, outcome, signal, undisturbed};
use crate::samples::{Pair, small_job};

#[test]
fn every_accepted_job_ends_once_and_alike_across_200_random_kills() {
    let requests = [
        small_job(),
        Pair::new(100).request(json!({"seeds": [["a1", Pair::new(100).partner(1)]]})),
        Pair::new(400).request(json!({"method": "fast", "batch": 8})),
        Pair::new(150).request(json!({"method": "optimal"})),
    ];
    let request = |number: usize| &requests[number % requests.len()];
    // A job whose answer is lost is sent again, under the same key.
    let submit = |server: &Server, number: usize| {
        let headers = [("Idempotency-Key", &*number.to_string())];
        let answer = server.try_send("POST", "/jobs", &headers, request(number).to_string()).ok()?;
        Some(path_of(&answer.expect(if answer.status == 200 { 200 } else { 202 })))
    };
    let (database, mut rng) = (Database::new(), fastrand::Rng::with_seed(200));
    let (mut accepted, mut seen_ended) = (Vec::new(), HashSet::new());
    for kill in 0..200 {
        let server = Server::on(database.clone(), SHORT_LEASE);
        // However slow the machine, some kills find a job that was just accepted.
        if kill % 10 == 0 {
            accepted.push(submit(&server, accepted.len()).unwrap());
        }
        let delay = Duration::from_micros(rng.u64(..80_000));
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(delay);
                signal(&server.process, libc::SIGKILL);
            });
            if let Ok(page) = server.try_send("GET", "/jobs?status=succeeded", &[], "") {
                seen_ended.extend(page.expect(200)["items"].as_array().unwrap().iter().cloned());
            }
            accepted.extend(submit(&server, accepted.len()));
        });
    }

    let server = Server::on(database, SHORT_LEASE);
    accepted.push(submit(&server, accepted.len()).unwrap());
    let expected = requests.each_ref().map(undisturbed);
    for (number, job) in accepted.iter().enumerate() {
        assert_eq!(outcome(&server, job), expected[number % expected.len()], "job {number}");
    }
    let jobs: HashSet<Value> = server.items("/jobs").into_iter().collect();
    assert_eq!(jobs.len(), accepted.len());
    assert!(seen_ended.is_subset(&jobs), "a job changed after it had ended");
    let interrupted = jobs.iter().filter(|job| job["attempts"] != 1).count();
    println!("{} jobs, {interrupted} of them interrupted", jobs.len());
    assert!(interrupted > 0);
    server.database.assert_sound();
}

#[test]
fn sigterm_waits_for_no_stalled_client_and_the_job_ends_alike_later() {
    let mut server = Server::launch(faulty(HOLD), Database::new(), &["--lease-seconds", "3600"]);
    let mut stalled = TcpStream::connect(server.url.strip_prefix("http://").unwrap()).unwrap();
    stalled.write_all(b"POST /graphs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\na,b").unwrap();
    let job = server.submit(&lasting_job());
    server.wait_for_progress(&job);
    assert!(server.terminate().success());
    server.database.wait_for_log("job handed back");
    let server = server.restart(&["--max-attempts", "1"]);
    assert_eq!(outcome(&server, &job), undisturbed(&lasting_job()));
}

#[test]
fn concurrent_retries_with_one_key_make_one_job() {
    let first = Server::start(&["--workers", "0"]);
    let second =
        first.database.is_postgres().then(|| Server::on(first.database.clone(), &["--workers", "0"]));
    let servers = [&first, second.as_ref().unwrap_or(&first)];
    let requests = [small_job(), Pair::new(61).request(json!({}))];
    for round in 0..5 {
        let (key, start) = (format!("round {round}"), Barrier::new(16));
        let send = |client: usize| {
            start.wait();
            (client % 2, servers[client / 8].post_job(&requests[client % 2], &[("Idempotency-Key", &key)]))
        };
        let answers: Vec<_> = thread::scope(|scope| {
            let clients: Vec<_> = (0..16).map(|client| scope.spawn(move || send(client))).collect();
            clients.into_iter().map(|client| client.join().unwrap()).collect()
        });
        let (winner, job) = answers.iter().find(|(_, answer)| answer.status == 202).unwrap();
        for (request, answer) in &answers {
            if request == winner {
                assert_eq!(answer.expect(202)["id"], job.expect(202)["id"]);
            } else {
                answer.problem(422, "idempotency_key_reused");
            }
        }
    }
    assert_eq!([first.items("/jobs").len(), first.items("/graphs").len()], [5, 10]);
    first.database.assert_sound();
}
