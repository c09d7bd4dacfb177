//! API keys, and what protects a server that has none.

use std::process::Command;

use crate::harness::{BINARY, Database, Server};

#[test]
fn with_keys_only_the_public_routes_answer_without_one() {
    let server = Server::start(&["--api-keys", "first-secret, second-secret", "--log", "debug"]);
    for path in ["/", "/healthz", "/readyz", "/docs/", "/openapi.yaml"] {
        assert_eq!(server.get(path).status, 200, "{path}");
    }
    let with = |key: &str| server.send("GET", "/jobs", &[("Authorization", key)], "");
    for key in ["Bearer first-secret", "bearer second-secret"] {
        with(key).expect(200);
    }
    for key in ["Bearer first-secre", "Bearer first-secrets", "Bearer ", "Basic first-secret", "first-secret"]
    {
        with(key).problem(401, "unauthorized");
    }
    let spec = server.get("/openapi.json").expect(200);
    assert_eq!(spec["components"]["securitySchemes"]["api_key"]["scheme"], "bearer");
    for (path, item) in spec["paths"].as_object().unwrap().iter().filter(|(path, _)| !path.ends_with('z')) {
        for method in item.as_object().unwrap().keys() {
            let answer = server.send(&method.to_uppercase(), &path.replace(['{', '}'], ""), &[], "");
            answer.problem(401, "unauthorized");
            assert_eq!(answer.header("www-authenticate"), Some("Bearer"));
        }
    }
    let log = std::fs::read_to_string(server.database.folder.path().join("log")).unwrap();
    assert!(log.contains("/jobs") && !log.contains("-secre"));
}

#[test]
fn an_open_address_needs_keys_or_consent_and_help_shows_no_key() {
    let database = Database::sqlite();
    let serve = |variable, value, flag: &str| {
        let arguments = ["serve", "--database", &database.url, flag];
        let output = Command::new(BINARY).args(arguments).env(variable, value).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    for (variable, value) in [
        ("ITERALIGN_API_KEYS", " , "),
        ("ITERALIGN_ALLOW_ANONYMOUS", "false"),
        ("ITERALIGN_ALLOW_ANONYMOUS", ""),
        ("ITERALIGN_ALLOW_ANONYMOUS", "flase"),
    ] {
        let (code, said) = serve(variable, value, "--listen=0.0.0.0:0");
        assert!(code == Some(2) && said.contains("--allow-anonymous"), "{said}");
    }
    for flag in ["--help", "--listen=0.0.0.0:0"] {
        let (_, said) = serve("ITERALIGN_API_KEYS", "a hidden word", flag);
        assert!(said.contains("--api-keys") && !said.contains("hidden word"), "{said}");
    }
}

#[test]
fn a_list_of_keys_that_is_empty_is_refused_on_loopback_too() {
    let database = Database::sqlite();
    for flags in
        [&["--api-keys", ""][..], &["--api-keys", " ", "--allow-anonymous"], &["--read-only-keys", ","]]
    {
        assert!(crate::mishaps::refusal(&database.url, flags).contains("holds no key"), "{flags:?}");
    }
    Server::on(database, &[]).database.wait_for_log(r#"access="anonymous""#);
}

#[test]
fn a_read_only_key_reads_everything_and_changes_nothing() {
    let server = Server::start(&["--api-keys", "writer", "--read-only-keys", "reader"]);
    let [writer, reader] = ["Bearer writer", "Bearer reader"].map(|key| [("Authorization", key)]);
    let job = crate::harness::path_of(&server.post_job(&crate::samples::small_job(), &writer).expect(202));
    for (method, path) in
        [("POST", "/graphs"), ("POST", "/jobs"), ("POST", &format!("{job}/cancel")), ("DELETE", &job)]
    {
        server.send(method, path, &reader, "").problem(403, "read_only_key");
    }
    for path in ["/metrics", "/jobs", &job] {
        assert_eq!([server.send("GET", path, &reader, "").status, server.get(path).status], [200, 401]);
    }
}

#[test]
fn a_page_of_another_origin_cannot_drive_a_keyless_server() {
    let server = Server::start(&[]);
    let upload = |headers: &[_]| server.send("POST", "/graphs", headers, "a,b\n");
    for header in [
        ("Origin", "http://other.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
    ] {
        upload(&[header, ("Sec-Fetch-Dest", "document")]).problem(403, "cross_origin");
    }
    let read = |kind| {
        server.send("GET", "/graphs", &[("Sec-Fetch-Site", "cross-site"), ("Sec-Fetch-Dest", kind)], "")
    };
    read("script").problem(403, "cross_origin");
    assert_eq!(read("document").expect(200)["items"], serde_json::json!([]));
    upload(&[("Origin", &server.url)]).expect(201);
    upload(&[("Origin", &server.url), ("Sec-Fetch-Site", "same-origin")]).expect(201);
}

#[test]
fn a_keyless_server_answers_only_to_its_own_names() {
    let answers = |server: &Server, host| server.send("GET", "/jobs", &[("Host", host)], "").status == 200;
    let local = Server::start(&[]);
    let shared = Server::start(&["--allow-anonymous", "--allowed-hosts", "align.example"]);
    for (host, expected) in [
        ("localhost:8080", [true, true]),
        ("[::1]:8080", [true, true]),
        ("iteralign:8080", [false, true]),
        ("Align.example", [false, true]),
        ("rebound.example:8080", [false, false]),
        ("localhost.rebound.example", [false, false]),
        ("127.0.0.1.rebound.example", [false, false]),
    ] {
        assert_eq!([answers(&local, host), answers(&shared, host)], expected, "{host}");
    }
}
