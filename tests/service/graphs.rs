use std::io::Write;

use serde_json::json;

use crate::harness::{Database, Server};
use crate::samples::{Pair, small_job, text};

#[test]
fn an_upload_says_how_it_was_read() {
    let server = Server::start(&[]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(b"source,target,weight\na,b,1\nb,a,2\nb,c,1\nc,c,5\n").unwrap();
    let answer = server.send("POST", "/graphs?name=caf%C3%A9.csv", &[], gzip.finish().unwrap());
    let graph = answer.expect(201);
    let expected = json!({"name": "café.csv", "format": "edgelist", "nodes": 3, "edges": 2, "directed": false,
        "weighted": true, "dropped": {"self_loops": 1, "duplicate_edges": 1}});
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&graph[field], value, "{field}");
    }
    assert_eq!(server.get(answer.header("location").unwrap()).expect(200), graph);
    assert_eq!(server.send("POST", "/graphs?directed=true", &[], "a b\n").expect(201)["directed"], true);
}

#[test]
fn graphs_list_newest_first_in_pages() {
    let server = Server::start(&[]);
    let mut ids: Vec<_> = (0..5).map(|_| server.upload("a b\n")).collect();
    ids.reverse();
    assert_eq!(
        server.items("/graphs?limit=2").iter().map(|graph| text(&graph["id"])).collect::<Vec<_>>(),
        ids
    );
    assert_eq!(server.get("/graphs?limit=5").expect(200)["next"], json!(null));
}

#[test]
fn bad_uploads_are_refused_by_line_or_parameter() {
    let server = Server::start(&["--max-upload", "1kB", "--max-nodes", "5"]);
    let post = |path, body: &str| server.send("POST", path, &[], body);
    assert_eq!(post("/graphs", "a,b\nb,c\nc\nc,d\n").problem(422, "malformed_file")["line"], 3);
    assert_eq!(post("/graphs?drected=true", "a b\n").problem(400, "unknown_parameter")["field"], "drected");
    assert_eq!(
        post("/graphs?directed=maybe", "a b\n").problem(400, "invalid_parameter")["field"],
        "directed"
    );
    post("/graphs", "").problem(422, "malformed_file");
    post("/graphs", "a b\nc d\ne f\n").problem(422, "over_limit");
    post("/graphs", &"a b\n".repeat(300)).problem(413, "too_large");
    let form = "--x\r\nContent-Disposition: form-data; name=\"f\"\r\n\r\na b\r\n--x--\r\n";
    post("/graphs", form).problem(400, "malformed_request");
    assert!(server.items("/graphs").is_empty());
}

#[test]
fn a_graph_outlives_the_jobs_that_need_it() {
    let server = Server::start(&[]);
    let id = server.upload("a b\nb c\n");
    let (path, (job, _)) = (format!("/graphs/{id}"), server.run(&json!({"source": id, "target": id})));
    server.delete(&path).problem(409, "graph_in_use");
    server.delete(&job).expect(204);
    server.get(&path).expect(200);
    server.delete(&path).expect(204);
    server.get(&path).problem(404, "not_found");
    server.delete(&path).problem(404, "not_found");
    server.post_job(&json!({"source": id, "target": id}), &[]).problem(422, "unknown_graph");
}

#[test]
fn an_inline_graph_goes_with_the_last_job_that_uses_it() {
    let server = Server::start(&[]);
    let (first, job) = server.run(&small_job());
    let (second, _) = server.run(&json!({"source": job["source"], "target": job["source"]}));
    server.delete(&first).expect(204);
    assert_eq!(
        server.items("/graphs").iter().map(|graph| &graph["id"]).collect::<Vec<_>>(),
        [&job["source"]]
    );
    server.delete(&second).expect(204);
    assert!(server.items("/graphs").is_empty());
}

/// Nine thousand long names: more than one transaction's worth of chunks, yet little to align.
fn bulky_graph() -> String {
    Pair::new(9000).source().replace('a', &"a".repeat(1000))
}

#[test]
fn a_graph_of_many_chunks_survives_a_restart() {
    let server = Server::start(&[]);
    let (bulky, small) = (server.upload(bulky_graph()), server.upload("a b\n"));
    let server = server.restart(&[]);
    let (job, done) = server.run(&json!({"source": bulky, "target": small}));
    let unmatched = server.get(&format!("{job}/unmatched?graph=source&format=ndjson")).text;
    assert_eq!(unmatched.lines().count() as u64, 9000 - done["summary"]["matched"].as_u64().unwrap());
    assert!(unmatched.lines().all(|line| line.contains(&"a".repeat(1000))));
}

#[test]
fn deleting_shrinks_the_sqlite_file() {
    let server = Server::on(Database::sqlite(), &[]);
    let files = || std::fs::read_dir(server.database.folder.path()).unwrap();
    let size = || files().map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>();
    let id = server.upload(bulky_graph());
    assert!(size() > 9_000_000);
    server.delete(&format!("/graphs/{id}")).expect(204);
    assert!(size() < 500_000, "{} bytes are left", size());
}
