//! What a server refuses, and how it sheds slow clients.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use flate2::{Compression, GzBuilder};
use serde_json::json;

use crate::harness::{Answer, Server, eventually};
use crate::samples::small_job;

/// A connection on which this much was sent.
pub fn open(server: &Server, sent: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(sent.as_bytes()).unwrap();
    stream
}

/// All that the server says until it hangs up.
pub fn rest(mut stream: TcpStream) -> String {
    let mut said = String::new();
    stream.read_to_string(&mut said).unwrap();
    said
}

fn upload(server: &Server, body: impl AsRef<[u8]>) -> Answer {
    server.send("POST", "/graphs", &[], body)
}

fn gzip(text: &str) -> Vec<u8> {
    gzip_at(text, 0)
}

/// With this time in its header.
pub fn gzip_at(text: &str, time: u32) -> Vec<u8> {
    let mut encoder = GzBuilder::new().mtime(time).write(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_body_past_the_limit_is_refused_however_it_is_sent() {
    let server = Server::start(&["--max-upload", "100kB", "--max-file", "200kB"]);
    // Far more than the sockets hold, so the client is still sending when it is refused.
    upload(&server, "a b\n".repeat(5_000_000)).problem(413, "too_large");
    upload(&server, gzip(&"a b\n".repeat(60_000))).problem(413, "too_large");
    let part =
        format!("--x\r\nContent-Disposition: form-data; name=\"source\"\r\n\r\n{}", "a b\n".repeat(30_000));
    for path in ["/graphs", "/jobs"] {
        let head = "Transfer-Encoding: chunked\r\nContent-Type: multipart/form-data; boundary=x";
        let sent = format!("POST {path} HTTP/1.1\r\n{head}\r\n\r\n{:x}\r\n{part}\r\n", part.len());
        assert!(rest(open(&server, &sent)).starts_with("HTTP/1.1 413"), "{path}");
    }
}

#[test]
fn the_upload_memory_bounds_what_a_file_may_grow_into() {
    let server = Server::start(&["--upload-memory", "64MiB"]);
    // Too tightly packed for the room of a small upload, but within the room of a large one.
    assert_eq!(upload(&server, gzip(&"a b\n".repeat(400_000))).expect(201)["edges"], 1);
    let problem = upload(&server, gzip(&"a b\n".repeat(2_000_000))).problem(422, "over_limit");
    assert!(problem["detail"].as_str().unwrap().contains("--upload-memory"));
    upload(&server, gzip(&" ".repeat(20_000_000))).problem(413, "too_large");
    upload(&server, vec![b' '; 17 << 20]).problem(413, "too_large");
}

#[test]
fn a_stalled_upload_holds_its_place_only_until_it_times_out() {
    let stall = |timeout| {
        let server = Server::start(&["--max-uploads", "1", "--client-timeout-seconds", timeout]);
        let mut stalled =
            open(&server, "POST /graphs HTTP/1.1\r\nContent-Length: 99\r\nExpect: 100-continue\r\n\r\n");
        stalled.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
        (server, stalled)
    };
    let (server, _stalled) = stall("3600");
    let refused = upload(&server, "a b\n");
    refused.problem(429, "too_many_uploads");
    assert!(refused.header("retry-after").is_some());

    let (server, stalled) = stall("2");
    assert!(rest(stalled).starts_with("HTTP/1.1 408"));
    assert!(rest(open(&server, "POST /graphs HTTP/1.0\r\nContent-Length: 4\r\n\r\na b\n")).contains(" 201 "));
}

#[test]
fn a_slow_uploader_keeps_no_other_upload_waiting() {
    let server = Server::start(&["--upload-memory", "56MiB", "--upload-disk", "16MiB"]);
    let mut slow = open(&server, "POST /graphs HTTP/1.1\r\nContent-Length: 14000000\r\n\r\n");
    slow.write_all(&[b'a'; 300_000]).unwrap();
    upload(&server, "aaa bbb\n".repeat(400_000)).expect(201);
    let problem = upload(&server, vec![b' '; 17 << 20]).problem(413, "too_large");
    assert!(problem["detail"].as_str().unwrap().contains("--upload-disk"));
}

#[test]
fn a_form_with_the_wrong_boundary_is_refused_early() {
    let server = Server::start(&[]);
    let head = "Content-Length: 900000000\r\nContent-Type: multipart/form-data; boundary=right";
    let sent = format!("POST /jobs HTTP/1.1\r\n{head}\r\n\r\n--wrong\r\n{}", "a b\n".repeat(500_000));
    assert!(rest(open(&server, &sent)).contains("does not use the boundary"));
}

#[test]
fn a_refusal_that_ends_the_connection_says_so() {
    let server = Server::start(&[]);
    for path in ["/graphs?unknown=1", "/nothing"] {
        let said = rest(open(&server, &format!("POST {path} HTTP/1.1\r\nContent-Length: 4\r\n\r\n")));
        assert!(said.contains("connection: close"), "{said}");
    }
    assert_eq!(server.get("/nothing").header("connection"), None);
}

#[test]
fn clients_that_never_finish_their_headers_or_never_read_are_dropped() {
    let server = Server::start(&["--max-connections", "1", "--client-timeout-seconds", "1"]);
    // Each is accepted only once the one before it has been dropped.
    let _silent = open(&server, "GET /healthz HTTP/1.1\r\n");
    let _deaf = open(&server, &"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\n\r\n".repeat(40));
    assert!(rest(open(&server, "GET /healthz HTTP/1.0\r\n\r\n")).contains(" 200 "));
}

#[test]
fn a_full_queue_refuses_new_jobs_but_answers_retries() {
    let server = Server::start(&["--workers", "0", "--max-queue", "2"]);
    let keyed = |key| server.post_job(&small_job(), &[("Idempotency-Key", key)]);
    let (first, second) = (keyed("first").expect(202), server.submit(&small_job()));
    server.post_job(&small_job(), &[]).problem(429, "queue_full");
    keyed("other").problem(429, "queue_full");
    assert_eq!(keyed("first").expect(202)["id"], first["id"]);
    server.delete(&second).expect(204);
    keyed("other").expect(202);
}

#[test]
fn waiting_is_limited_but_never_hides_a_new_job() {
    let server = Server::start(&["--workers", "0", "--max-waiting", "1"]);
    let job = server.submit(&small_job());
    let mut follower = open(&server, &format!("GET {job}/events HTTP/1.1\r\n\r\n"));
    follower.read_exact(&mut [0]).unwrap();
    assert_eq!(server.send("GET", &job, &[("Prefer", "wait=600")], "").expect(200)["status"], "queued");
    server.get(&format!("{job}/events")).problem(429, "too_many_waiting");
    assert_eq!(
        server.post_job(&small_job(), &[("Prefer", "wait=600")]).expect(202)["status"],
        json!("queued")
    );
    drop(follower);
    eventually("the place is free", || {
        let mut status = [0; b"HTTP/1.1 200".len()];
        open(&server, &format!("GET {job}/events HTTP/1.1\r\n\r\n")).read_exact(&mut status).unwrap();
        status.ends_with(b"200").then_some(())
    });
}
