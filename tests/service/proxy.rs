//! Behind a reverse proxy.

use std::io::Read;

use serde_json::json;

use crate::harness::{Server, path_of};
use crate::limits::{open, rest};
use crate::programs::{Program, owned_folder, write_certificates};
use crate::receiver::Receiver;
use crate::samples::{Pair, small_job};
use crate::webhooks::{SECRET, job_for, wait_for_status};

/// The path of a download that is far longer than the sockets on its way can hold.
fn long_download(server: &Server) -> String {
    let (job, _) = server.run(&Pair::new(15_000).long_named(server, 1000));
    format!("{job}/matches?format=csv")
}

/// Sends the server's calls through nginx from now on.
fn put_behind(server: &mut Server, location: &str, prefix: &str) -> Program {
    let nginx = Program::nginx(&format!(
        "listen 127.0.0.1:PORT; {}",
        location.replace("http://127.0.0.1:8080", &server.url)
    ));
    server.url = format!("http://127.0.0.1:{}{prefix}", nginx.port);
    nginx
}

#[test]
fn a_download_over_http_1_0_has_its_length() {
    let server = Server::start(&[]);
    let (job, _) = server.run(&Pair::new(1000).long_named(&server, 500));
    for list in ["matches?format=csv", "candidates?format=ndjson"] {
        let said =
            rest(open(&server, &format!("GET {job}/{list} HTTP/1.0\r\nAccept-Encoding: gzip\r\n\r\n")));
        let (head, body) = said.split_once("\r\n\r\n").unwrap();
        assert!(head.lines().any(|line| line == format!("content-length: {}", body.len())), "{head}");
        assert!(body == server.get(&format!("{job}/{list}")).text);
    }
}

#[test]
fn a_path_prefix_works_whether_or_not_the_proxy_takes_it_off() {
    let server = Server::start(&["--path-prefix", "/align/", "--api-keys", "secret"]);
    for path in ["/align/graphs", "/graphs"] {
        server.send("POST", path, &[], "a,b\n").problem(401, "unauthorized");
        let stored =
            server.send("POST", &format!("{path}?name=a"), &[("Authorization", "Bearer secret")], "a,b\n");
        assert_eq!(
            stored.header("location").unwrap(),
            format!("/align/graphs/{}", stored.expect(201)["id"].as_str().unwrap())
        );
    }
    assert!(
        server.get("/align").text.contains("<html") && server.get("/align/docs").text.contains("swagger-ui")
    );
    server.get("/align/docs/nothing").problem(404, "not_found");
    assert_eq!(server.get("/align/openapi.json").expect(200)["servers"], json!([{"url": "."}]));
}

#[test]
#[ignore = "needs nginx"]
fn behind_nginx_as_it_comes_a_cut_download_is_an_error() {
    let mut server = Server::start(&[]);
    let path = long_download(&server);
    let whole = server.get(&path).text;
    // Without its temporary files, nginx reads no faster than its client.
    let _nginx =
        put_behind(&mut server, "location / { proxy_pass http://127.0.0.1:8080; proxy_buffering off; }", "");
    assert!(server.get(&path).text == whole);

    let response = ureq::get(format!("{}{path}", server.url)).config().proxy(None).build().call().unwrap();
    server.process.kill().unwrap();
    server.process.wait().unwrap();
    let mut received = Vec::new();
    let outcome = response.into_body().into_reader().read_to_end(&mut received);
    assert!(received.len() < whole.len() && outcome.is_err(), "{} bytes of {}", received.len(), whole.len());
}

#[test]
#[ignore = "needs nginx"]
fn the_nginx_settings_in_deploy_serve_everything_under_their_prefix() {
    let mut server = Server::start(&[]);
    let _nginx = put_behind(&mut server, include_str!("../../deploy/nginx.conf"), "/align");
    assert_eq!(server.get(&long_download(&server)).text.lines().count(), 15_001);
    let queued = server.post_job(&small_job(), &[]);
    let job = path_of(&queued.expect(202));
    assert_eq!(queued.header("location").unwrap(), format!("/align{job}"));
    assert!(server.get(&format!("{job}/events")).text.contains("event: done"));
    assert!(server.get("/docs").text.contains("swagger-ui"));
    let origin = server.url.trim_end_matches("/align");
    server.send("POST", "/graphs", &[("Origin", origin)], "a,b\n").expect(201);
}

#[test]
#[ignore = "needs nginx and openssl"]
fn a_webhook_goes_over_tls_only_to_a_receiver_that_is_trusted() {
    let (receiver, folder) = (Receiver::start(), owned_folder());
    write_certificates(folder.path());
    let folder = folder.path().display();
    let nginx = Program::nginx(&format!(
        "listen 127.0.0.1:PORT ssl; ssl_certificate {folder}/server.crt; ssl_certificate_key {folder}/server.key;
        location / {{ proxy_pass {}; }}",
        receiver.origin
    ));
    let origin = format!("https://127.0.0.1:{}", nginx.port);
    let flags = ["--webhook-origins", &origin, "--webhook-secret", SECRET];
    let server = Server::start(&flags);
    let job = server.submit(&job_for(&origin));
    server.database.wait_for_log("invalid peer certificate");
    assert!(receiver.has_nothing());
    let server = server.restart(&[&flags[..], &["--webhook-ca", &format!("{folder}/ours.crt")]].concat());
    receiver.next().respond("200 OK");
    wait_for_status(&server, &job, "delivered");
}
