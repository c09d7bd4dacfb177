use serde_json::{Value, json};

use crate::harness::{Server, path_of};
use crate::samples::{Pair, endless_job, request, rows, small_job};

const WAIT: (&str, &str) = ("Prefer", "wait=100");

#[test]
fn one_form_post_aligns_two_files() {
    let (server, pair) = (Server::start(&[]), Pair::new(200));
    let (source, target, truth) = (pair.source(), pair.target(), pair.truth());
    let parts = [
        ("source@a.csv", &*source),
        ("target@b.csv", &target),
        ("truth@t.csv", &truth),
        ("random_seed", "7"),
    ];
    let answer = server.post_form(&[&parts[..], &[("method", "fast"), ("seeds", "")]].concat(), &[WAIT]);
    let job = answer.expect(200);
    assert_eq!(answer.header("location"), Some(&*path_of(&job)));
    assert_eq!((&job["status"], &job["attempts"]), (&json!("succeeded"), &json!(1)));
    assert_eq!(
        (&job["options"]["random_seed"], &job["options"]["diffusion"]),
        (&json!(7), &json!("self_loop"))
    );
    assert_eq!((&job["progress"]["phase"], &job["progress"]["matched"]), (&json!("done"), &json!(200)));
    assert!(job["evaluation"]["hits_at_1"].as_f64().unwrap() > 0.95, "{job}");
    assert!(job["created_at"].as_str() <= job["started_at"].as_str());
    assert!(job["started_at"].as_str() <= job["finished_at"].as_str());
    assert_eq!(
        server.get(&format!("/graphs/{}", job["source"].as_str().unwrap())).expect(200)["name"],
        "a.csv"
    );
}

#[test]
fn every_way_to_submit_gives_the_same_matches_and_truth_changes_none() {
    let (server, pair) = (Server::start(&[]), Pair::new(120));
    let (source, target) = (server.upload(pair.source()), server.upload(pair.target()));
    let (by_id, job) = server.run(&json!({"source": source, "target": target, "method": null}));
    assert_eq!((&job["options"]["method"], &job["evaluation"]), (&json!("auto"), &Value::Null));
    let (inline, _) = server.run(&pair.request(json!({"truth": rows(&pair.truth())})));
    let form = server.post_form(&[("source", &source), ("target@b", &pair.target())], &[WAIT]).expect(200);
    assert_eq!(server.matches_csv(&by_id), server.matches_csv(&inline));
    assert_eq!(server.matches_csv(&by_id), server.matches_csv(&path_of(&form)));
}

#[test]
fn awkward_graphs_get_an_alignment_from_every_method() {
    let (server, large) = (Server::start(&[]), Pair::new(300).source());
    let pieces = "a,b\nb,c\nc,a\nd,e\nf,g\ng,h\nlonely,lonely\n";
    for method in ["auto", "fast", "optimal"] {
        for (source, target) in [("a,b", "x,y"), (pieces, pieces), ("a,b\nb,c", &large), (&large, "a,b\nb,c")]
        {
            let (path, job) = server.run(&request(source, target, json!({"method": method})));
            let matches = server.items(&format!("{path}/matches")).len();
            assert_eq!(job["summary"]["matched"], matches);
            assert!(matches as u64 <= job["progress"]["total"].as_u64().unwrap());
            assert!(source.len() != target.len() || job["summary"]["conserved_edges"] != 0, "{job}");
        }
    }
}

#[test]
fn bad_requests_name_their_field_and_store_nothing() {
    let server = Server::start(&[]);
    for (field, value, code) in [
        ("metod", json!("fast"), "unknown_field"),
        ("method", json!("quick"), "invalid_field"),
        ("steps", json!(3), "invalid_field"),
        ("random_seed", json!(-1), "invalid_field"),
        ("time_limit_seconds", json!(0), "invalid_field"),
        ("directed", json!("yes"), "invalid_field"),
        ("weighted", json!(true), "invalid_field"),
        ("seeds", json!("a,x"), "invalid_field"),
        ("target", Value::Null, "missing_field"),
        ("target", json!("b.csv"), "invalid_field"),
        ("target", json!("01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b"), "unknown_graph"),
        ("target", json!({"edges": [["x"]]}), "malformed_file"),
    ] {
        let mut request = request("a,b", "x,y", json!({}));
        request[field] = value;
        assert_eq!(server.post_job(&request, &[]).problem(422, code)["field"], field);
    }
    assert_eq!(
        server.send("POST", "/jobs", &[], "{\n\"source\": ]").problem(400, "malformed_request")["line"],
        2
    );
    let twice = [("source@a", "a b"), ("source@b", "a b")];
    assert_eq!(server.post_form(&twice, &[]).problem(422, "invalid_field")["field"], "source");
    let forgot_the_at_sign = [("source", "my graph.csv"), ("target@b", "a b")];
    assert_eq!(server.post_form(&forgot_the_at_sign, &[]).problem(422, "invalid_field")["field"], "source");
    assert!(server.items("/jobs").is_empty() && server.items("/graphs").is_empty());
}

#[test]
fn wrong_routes_and_parameters_are_problems_too() {
    let server = Server::start(&[]);
    server.get("/nothing").problem(404, "not_found");
    server.get("/jobs/%00").problem(404, "not_found");
    server.send("PUT", "/jobs", &[], "").problem(405, "method_not_allowed");
    for query in ["status=lost", "limit=0", "limit=1001", "cursor=x", "limit=1&limit=2"] {
        let problem = server.get(&format!("/jobs?{query}")).problem(400, "invalid_parameter");
        assert!(query.starts_with(problem["field"].as_str().unwrap()));
    }
}

#[test]
fn a_job_that_cannot_fit_is_refused_with_its_estimate() {
    let server = Server::start(&["--job-memory", "20MiB"]);
    let problem = server.post_job(&endless_job(), &[]).problem(422, "job_too_large");
    let detail = problem["detail"].as_str().unwrap();
    assert!(["needs about", "20.00 MiB", "`auto`"].iter().all(|part| detail.contains(part)), "{detail}");
}

#[test]
fn an_unfinished_job_has_no_result_and_can_be_cancelled() {
    let server = Server::start(&["--workers", "0"]);
    let job = path_of(&server.post_job(&small_job(), &[("Prefer", "wait=0.05")]).expect(202));
    let other = server.submit(&small_job());
    assert_eq!(server.get(&job).header("retry-after"), Some("1"));
    server.get(&format!("{job}/matches")).problem(409, "job_not_finished");
    for _ in 0..2 {
        assert_eq!(server.send("POST", &format!("{job}/cancel"), &[], "").expect(200)["status"], "cancelled");
    }
    server.get(&format!("{job}/matches")).problem(409, "no_result");
    let listed = |path| server.items(path).iter().map(path_of).collect::<Vec<_>>();
    assert_eq!(listed("/jobs?limit=1"), [&*other, &*job]);
    assert_eq!(listed("/jobs?status=cancelled"), [job]);
}

#[test]
fn a_running_job_shows_its_iterations_and_keeps_them_when_cancelled() {
    let server = Server::start(&["--workers", "1"]);
    let (job, next) = (server.submit(&endless_job()), server.submit(&endless_job()));
    server.wait_for_progress(&job);
    assert_eq!(server.items(&format!("{job}/iterations/1/anchors")).len(), 1);
    assert_eq!(server.get(&next).expect(200)["status"], "queued");
    let cancelled = server.send("POST", &format!("{job}/cancel"), &[], "").expect(200);
    // The only worker is free again, so the engine has stopped.
    server.wait_for_progress(&next);
    assert_eq!(cancelled["progress"]["iteration"], server.items(&format!("{job}/iterations")).len());
    server.delete(&next).expect(204);
    server.get(&next).problem(404, "not_found");
}

#[test]
fn a_time_limit_gives_the_best_result_so_far() {
    let (server, mut request) = (Server::start(&[]), endless_job());
    (request["time_limit_seconds"], request["random_seed"]) = (json!(0.2), json!(0));
    let (path, job) = server.run(&request);
    assert_eq!(job["summary"]["time_limit_reached"], true);
    server.send("POST", &format!("{path}/cancel"), &[], "").problem(409, "job_finished");
}

#[test]
fn an_idempotency_key_gives_one_job_to_concurrent_retries() {
    let (server, key) = (Server::start(&["--workers", "0"]), [("Idempotency-Key", "once")]);
    let post = |target| server.post_form(&[("source@a", "a b\n"), ("target@b", target)], &key);
    let jobs = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| post("x y\n").expect(202))).map(|thread| thread.join().unwrap())
    });
    assert!(jobs.iter().all(|job| job["id"] == jobs[0]["id"]));
    post("x z\n").problem(422, "idempotency_key_reused");
    assert_eq!((server.items("/jobs").len(), server.items("/graphs").len()), (1, 2));
}

/// The name, id and data of each event, until the stream closes.
fn events(server: &Server, job: &str, last: &str) -> Vec<(String, Option<String>, Value)> {
    let stream = server.send("GET", &format!("{job}/events"), &[("Last-Event-ID", last)], "").text;
    let event = |event: &str| {
        let field = |name| event.lines().find_map(|line| line.strip_prefix(name).map(String::from));
        Some((field("event: ")?, field("id: "), serde_json::from_str(&field("data: ")?).unwrap()))
    };
    stream.split("\n\n").filter_map(event).collect()
}

#[test]
fn events_follow_a_job_to_its_end_and_resume() {
    let server = Server::start(&[]);
    let job = server.submit(&Pair::new(600).request(json!({"method": "fast", "batch": 1})));
    let live = events(&server, &job, "");
    let iterations = server.items(&format!("{job}/iterations?limit=1000"));
    let streamed: Vec<_> =
        live.iter().filter(|event| event.0 == "iteration").map(|event| event.2.clone()).collect();
    assert_eq!(streamed, iterations);
    let done = ("done".into(), Some((iterations.len() + 1).to_string()), server.get(&job).expect(200));
    assert_eq!(live.last(), Some(&done));

    let count = iterations.len();
    let last = ("iteration".into(), Some(count.to_string()), iterations[count - 1].clone());
    assert_eq!(events(&server, &job, &(count - 1).to_string()), [last, done]);
    assert_eq!(events(&server, &job, "0").len(), count + 1);
    server
        .send("GET", &format!("{job}/events"), &[("Last-Event-ID", &(count + 1).to_string())], "")
        .expect(204);
}
