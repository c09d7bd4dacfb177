//! Databases of other releases. `tests/fixtures/VERSION` holds one of each engine as that release
//! wrote it, with the answers that it gave. Once a release is out, its fixtures never change.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::harness::{Database, Server, path_of};
use crate::mishaps::refusal;
use crate::samples::{Pair, pairs, rows};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const KEY: (&str, &str) = ("Idempotency-Key", "kept");

#[derive(Serialize, Deserialize)]
struct Record {
    /// What was sent under [`KEY`], and is still queued.
    request: Value,
    queued: String,
    /// By path.
    answers: BTreeMap<String, Value>,
}

/// The database and its record.
fn files(release: &Path, database: &Database) -> [PathBuf; 2] {
    let names =
        if database.is_postgres() { ["postgres.sql", "postgres.json"] } else { ["sqlite.db", "sqlite.json"] };
    names.map(|name| release.join(name))
}

#[test]
fn a_database_from_a_newer_release_is_refused_and_left_alone() {
    let database = Database::new();
    Server::on(database.clone(), &["--workers", "0"]).submit(&Pair::new(20).request(json!({})));
    database.execute(
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
        SELECT 9999, 'later', success, checksum, 0 FROM _sqlx_migrations WHERE version = 1",
    );
    assert!(refusal(&database.url, &[]).contains("a newer release of iteralign wrote it"));
    assert_eq!(database.count("jobs WHERE status = 'queued' AND attempts = 0"), 1);
}

#[test]
fn the_database_of_every_release_opens_whole() {
    assert!(Path::new(FIXTURES).join("0.1.0").is_dir());
    for release in fs::read_dir(FIXTURES).unwrap() {
        assert_opens_whole(&release.unwrap().path());
    }
}

fn assert_opens_whole(release: &Path) {
    let database = Database::new();
    let [stored, record] = files(release, &database);
    if database.is_postgres() {
        database.execute(&fs::read_to_string(stored).unwrap());
    } else {
        fs::copy(stored, database.folder.path().join("test.db")).unwrap();
    }
    let Record { request, queued, answers } = serde_json::from_slice(&fs::read(record).unwrap()).unwrap();
    let server = Server::on(database, &["--workers", "0"]);
    for (path, mut then) in answers {
        if path == "/jobs" && release.ends_with("0.1.0") {
            standardise_s3(&mut then);
        }
        assert_holds(&server.get(&path).expect(200), &then, &path);
    }
    assert_eq!(path_of(&server.post_job(&request, &[KEY]).expect(202)), queued);

    // What the engine makes of the job may change, but it must find the job's tables.
    let server = server.restart(&[]);
    assert!(server.wait(&queued)["evaluation"].is_object());
    let seed = [0, 1].map(|side| request["seeds"][0][side].as_str().unwrap().to_owned());
    assert!(pairs(&server.items(&format!("{queued}/matches"))).contains(&seed.into()));
    let again = server.run(&json!({"based_on": queued.trim_start_matches("/jobs/")})).1;
    let sizes = ["seeds", "prior", "source_labels", "target_labels", "source_features", "target_features"];
    assert_eq!(sizes.map(|table| &again["tables"][table]), [1; 6]);
    server.database.assert_sound();
}

/// Release 0.1 left the edges of unmatched source nodes out of S3. Two of its jobs have such nodes: the
/// source has 36 edges, and the target 35 among matched nodes.
fn standardise_s3(jobs: &mut Value) {
    for job in jobs["items"].as_array_mut().unwrap() {
        match job["summary"]["conserved_edges"].as_u64() {
            Some(32) => job["summary"]["s3"] = json!(0.8205128205),
            Some(35) => job["summary"]["s3"] = json!(0.9722222222),
            _ => {}
        }
    }
}

/// An answer may gain fields, and nothing else.
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(name, then)| assert_holds(&now[name], then, &format!("{place} {name}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, place));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

/// Before a release, run this on each engine with `UPDATE_FIXTURE=1`, to keep what it writes.
#[cfg(debug_assertions)]
#[test]
fn write_fixture() {
    let server = Server::launch(crate::harness::faulty("panic@seed-13"), Database::new(), &[]);
    let pair = Pair::new(12);
    // Twins, a name outside ASCII, and a node that the target lacks.
    let source = format!("{}a0,Zoë\na0,twin\na5,extra\n", pair.source());
    let target = format!("{}{1},x\n{1},y\n", pair.target(), pair.partner(0));
    let graphs = [source, target].map(|edges| {
        let weighted: String =
            (1..).zip(edges.lines()).map(|(row, edge)| format!("{edge},{}.5\n", row % 3)).collect();
        let file = format!("source,target,weight\n{weighted}");
        server.send("POST", "/graphs?name=weighted.csv&directed=true", &[], file).expect(201)["id"].clone()
    });
    let request = pair.request(json!({
        "truth": rows(&pair.truth()), "seeds": [["a1", pair.partner(1)]], "prior": [["a2", pair.partner(2), 0.5]],
        "source_labels": [["a3", "red"]], "target_labels": [[pair.partner(3), "red"]],
        "source_features": [["a4", 1, 2]], "target_features": [[pair.partner(4), 1, 2]],
    }));
    let succeeded = [
        json!({"source": graphs[0], "target": graphs[1], "weighted": false}),
        json!({"source": graphs[0], "target": graphs[1], "method": "optimal", "batch": 4}),
        request.clone(),
    ];
    let succeeded = succeeded.map(|request| server.run(&request).0);
    server.wait(&server.submit(&pair.request(json!({"random_seed": 13}))));
    let mut server = server.restart(&["--workers", "0"]);
    server.send("POST", &format!("{}/cancel", server.submit(&request)), &[], "").expect(200);
    let queued = path_of(&server.post_job(&request, &[KEY]).expect(202));

    let mut paths = vec!["/graphs".to_owned(), "/jobs".to_owned()];
    for job in succeeded {
        let lists = ["iterations", "matches", "unmatched", "candidates", "interchangeable", "diff"];
        paths.extend(lists.map(|list| format!("{job}/{list}?limit=1000")));
        let iterations = server.items(&format!("{job}/iterations")).len();
        paths.extend((1..=iterations).map(|number| format!("{job}/iterations/{number}/anchors")));
    }
    let answers = paths.into_iter().map(|path| (path.clone(), server.get(&path).expect(200))).collect();
    assert!(server.terminate().success());

    let database = &server.database;
    let release = match std::env::var_os("UPDATE_FIXTURE") {
        Some(_) => Path::new(FIXTURES).join(env!("CARGO_PKG_VERSION")),
        None => database.folder.path().join("fixture"),
    };
    fs::create_dir_all(&release).unwrap();
    let [stored, record] = files(&release, database);
    fs::write(record, json!(Record { request, queued, answers }).to_string()).unwrap();
    if database.is_postgres() {
        let dump = crate::postgres::program(database, "pg_dump")
            .args(["--inserts", "--no-owner", &database.url])
            .output();
        // Leaves out what only psql, or only this version of PostgreSQL, would understand.
        let plain =
            |line: &&str| !["\\", "--", "SET ", "SELECT "].iter().any(|start| line.starts_with(start));
        let dump = String::from_utf8(dump.unwrap().stdout).unwrap();
        fs::write(
            stored,
            dump.split_inclusive('\n').filter(|line| *line != "\n").filter(plain).collect::<String>(),
        )
        .unwrap();
    } else {
        fs::copy(database.folder.path().join("test.db"), stored).unwrap();
    }
    assert_opens_whole(&release);
}
