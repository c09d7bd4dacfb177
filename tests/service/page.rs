//! How the page is served. What it does is tested in a browser, by web/tests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::Server;

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn every_file_of_the_page_is_in_the_binary() {
    let (server, web) = (Server::start(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("web"));
    let mut assets = files(web.join("assets"));
    assets.retain(|file| file.extension().is_some_and(|extension| extension != "ts"));
    assert!(assets.len() > 20);
    for file in assets {
        let path = format!("/{}", file.strip_prefix(&web).unwrap().display());
        assert!(server.get(&path).text == fs::read_to_string(&file).unwrap(), "{path}");
    }
    server.get("/assets/missing.js").problem(404, "not_found");
}

#[test]
fn the_page_may_load_nothing_inline_or_from_elsewhere() {
    let page = Server::start(&[]).get("/");
    assert_eq!((page.status, page.header("content-type")), (200, Some("text/html; charset=utf-8")));
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'none';"), "{policy}");
    assert!(!policy.contains("unsafe") && !policy.contains(['*', ':']), "{policy}");
}
