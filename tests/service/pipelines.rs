//! What a program that calls the service leans on: names, retries, compression and CORS.

use std::io::Read;

use serde_json::{Value, json};

use crate::harness::{Server, path_of};
use crate::limits::{gzip_at, open, rest};
use crate::samples::{Pair, small_job};

const NO_WORKERS: &[&str] = &["--workers", "0"];

#[test]
fn a_job_keeps_its_name_and_metadata_and_is_found_by_them() {
    let (server, pair) = (Server::start(NO_WORKERS), Pair::new(20));
    let metadata = json!({"Run": "7", "owner": "Zoë \"Z\""});
    let named =
        server.post_job(&pair.request(json!({"name": "it's 100%", "metadata": metadata})), &[]).expect(202);
    assert_eq!((&named["name"], &named["metadata"]), (&json!("it's 100%"), &metadata));
    assert_eq!(server.get(&path_of(&named)).expect(200), named);
    let graph = named["target"].as_str().unwrap();
    let form = [
        ("source", graph),
        ("target@b.csv", &pair.target()),
        ("name", "True"),
        ("metadata", &metadata.to_string()),
    ];
    let from_form = server.post_form(&form, &[]).expect(202);
    assert_eq!((&from_form["name"], &from_form["metadata"]), (&json!("True"), &metadata));
    let plain = server.post_job(&small_job(), &[]).expect(202);
    assert_eq!((&plain["name"], &plain["metadata"]), (&Value::Null, &json!({})));

    let found = |query: &str| server.items(&format!("/jobs?limit=1&{query}"));
    assert_eq!(found("name=it%27s+100%25"), std::slice::from_ref(&named));
    assert_eq!(found(&format!("graph={graph}")), [from_form.clone(), named.clone()]);
    assert_eq!(found(&format!("graph={graph}&name=True&status=queued")), [from_form]);
    assert!(found("name=true").is_empty());
    for query in ["graph=7", "name=%00"] {
        server.get(&format!("/jobs?{query}")).problem(400, "invalid_parameter");
    }
    for fields in [
        json!({"name": 7}),
        json!({"name": "\0"}),
        json!({"name": "x".repeat(1025)}),
        json!({"metadata": {"run": 7}}),
    ] {
        server.post_job(&pair.request(fields), &[]).problem(422, "invalid_field");
    }
}

#[test]
fn a_retry_is_known_whatever_its_spacing_or_the_quotes_around_its_key() {
    let server = Server::start(NO_WORKERS);
    let post = |key, body: String| server.send("POST", "/jobs", &[("Idempotency-Key", key)], body);
    let request =
        |node: &str| json!({"source": {"edges": [["a\\", node]]}, "target": {"edges": [["x", "y"]]}});
    let first = post("k1", request("b \" c").to_string()).expect(202);
    assert_eq!(post("\"k1\"", format!("{:#}", request("b \" c"))).expect(202)["id"], first["id"]);
    post("k1", request("b\" c").to_string()).problem(422, "idempotency_key_reused");
    post("k1", request("b \"c").to_string()).problem(422, "idempotency_key_reused");

    server.send("POST", &format!("{}/cancel", path_of(&first)), &[], "").expect(200);
    assert_ne!(post("k1", request("b \" c").to_string()).expect(202)["id"], first["id"]);
}

#[test]
fn an_upload_is_stored_once_however_its_retries_are_gzipped() {
    let (server, file) = (Server::start(NO_WORKERS), Pair::new(20_000).source());
    let upload = |query: &str, body: &[u8]| {
        server.send("POST", &format!("/graphs?{query}"), &[("Idempotency-Key", "k")], body)
    };
    let bodies = [gzip_at(&file, 1), gzip_at(&file, 2), file.clone().into_bytes()];
    let graphs = std::thread::scope(|scope| {
        let retries =
            bodies.each_ref().map(|body| scope.spawn(|| upload("name=a&directed=true", body).expect(201)));
        retries.map(|retry| retry.join().unwrap())
    });
    assert_eq!(upload("directed=true&name=a", &bodies[0]).expect(201), graphs[0]);
    assert!(graphs.iter().all(|graph| server.items("/graphs") == std::slice::from_ref(graph)));
    upload("name=a", &bodies[0]).problem(422, "idempotency_key_reused");
    upload("name=a&directed=true", b"a,b\n").problem(422, "idempotency_key_reused");
    server.database.assert_sound();
}

#[test]
fn a_job_whose_graph_is_being_deleted_is_queued_or_told_so() {
    let server = Server::start(NO_WORKERS);
    for _ in 0..30 {
        let graph = server.upload("a,b\nb,c\n");
        std::thread::scope(|scope| {
            scope.spawn(|| server.delete(&format!("/graphs/{graph}")));
            let answer = server.post_job(&json!({"source": graph, "target": graph}), &[]);
            if answer.status != 202 {
                answer.problem(422, "unknown_graph");
            }
        });
    }
}

#[test]
fn a_response_is_compressed_only_when_that_is_asked_for() {
    let server = Server::start(&[]);
    let (job, _) = server.run(&Pair::new(4000).request(json!({})));
    for list in ["matches?limit=1000", "candidates?format=ndjson"] {
        let (path, url) = (format!("{job}/{list}"), format!("{}{job}/{list}", server.url));
        let plain = server.get(&path);
        assert_eq!(plain.header("content-encoding"), None);
        let response =
            ureq::get(url).config().proxy(None).build().header("Accept-Encoding", "gzip").call().unwrap();
        assert_eq!(response.headers()["content-encoding"], "gzip");
        let mut text = String::new();
        flate2::read::GzDecoder::new(response.into_body().into_reader()).read_to_string(&mut text).unwrap();
        assert!(text == plain.text);
    }
    let events = server.send("GET", &format!("{job}/events"), &[("Accept-Encoding", "gzip")], "");
    assert!(events.text.contains("event: done"));
    let gzipped = gzip_at(&small_job().to_string(), 0);
    server
        .send("POST", "/jobs", &[("Content-Encoding", "gzip")], gzipped)
        .problem(415, "unsupported_encoding");
}

#[test]
fn only_the_pages_of_listed_origins_may_call() {
    const LISTED: &str = "https://app.example";
    for keys in [&[][..], &["--api-keys", "secret"]] {
        let server = Server::start(&[keys, &["--cors-origins", "https://App.example:443/"]].concat());
        let from = |origin, method, header| {
            server.send(
                method,
                "/graphs",
                &[("Origin", origin), ("Sec-Fetch-Site", "cross-site"), header],
                "a,b\n",
            )
        };
        let preflight = |origin| from(origin, "OPTIONS", ("Access-Control-Request-Headers", "authorization"));
        let allowed = preflight(LISTED);
        assert_eq!((allowed.status, allowed.header("access-control-allow-origin")), (200, Some(LISTED)));
        assert_eq!(allowed.header("access-control-allow-headers"), Some("authorization"));
        assert_eq!(preflight("https://other.example").header("access-control-allow-origin"), None);

        let upload = |origin| from(origin, "POST", ("Authorization", "Bearer secret"));
        let stored = upload(LISTED);
        assert_eq!((stored.status, stored.header("access-control-allow-origin")), (201, Some(LISTED)));
        assert!(stored.header("access-control-expose-headers").unwrap().contains("location"));
        let other = upload("https://other.example");
        assert_eq!(other.header("access-control-allow-origin"), None);
        assert_eq!(other.status, if keys.is_empty() { 403 } else { 201 });
    }
}

#[test]
fn a_wait_that_is_no_number_is_ignored_and_a_client_that_leaves_is_logged() {
    let server = Server::start(NO_WORKERS);
    let job = server.submit(&small_job());
    let ask = |wait| open(&server, &format!("GET {job} HTTP/1.0\r\nPrefer: wait={wait}\r\n\r\n"));
    assert!(rest(ask("nan")).contains("cache-control: no-store"));
    let waiting = ask("600");
    server.get(&job).expect(200);
    drop(waiting);
    server.database.wait_for_log("status=499");
}
