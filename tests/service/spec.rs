use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::Server;
use crate::samples::{request, small_job};

#[test]
fn the_committed_spec_is_the_one_that_is_served() {
    let (path, served) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml"), Server::start(&[]).get("/openapi.yaml").text);
    if std::env::var_os("UPDATE_SPEC").is_some() {
        std::fs::write(path, &served).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == served,
        "run: UPDATE_SPEC=1 cargo test --test service spec"
    );
}

#[test]
fn every_route_and_field_has_a_description_and_an_example() {
    let spec = Server::start(&[]).get("/openapi.json").expect(200);
    let entries = |value: &Value| value.as_object().cloned().unwrap_or_default();
    for (path, item) in entries(&spec["paths"]) {
        for (method, operation) in entries(&item) {
            assert!(
                operation["summary"].is_string() && operation["description"].is_string(),
                "{method} {path}"
            );
            for parameter in operation["parameters"].as_array().into_iter().flatten() {
                let has_example =
                    !parameter["example"].is_null() || !parameter["schema"]["examples"][0].is_null();
                assert!(parameter["description"].is_string() && has_example, "{parameter}");
            }
        }
    }
    for (name, schema) in entries(&spec["components"]["schemas"]) {
        for (field, property) in entries(&schema["properties"]) {
            // A field that refers to a schema takes its example from there.
            let text = property.to_string();
            assert!(text.contains("\"description\""), "{name}.{field}");
            assert!(text.contains("\"example") || text.contains("$ref"), "{name}.{field}");
        }
    }
}

#[test]
fn the_rows_of_each_list_have_the_fields_that_the_spec_gives() {
    let server = Server::start(&[]);
    let spec = server.get("/openapi.json").expect(200);
    let (job, _) = server.run(&request("a,b\na,c\na,d", "x,y\nx,z", json!({"method": "fast"})));
    server.run(&small_job());
    let fields = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let follow = |schema: &Value| spec.pointer(&schema["$ref"].as_str().unwrap()[1..]).unwrap();
    let mut lists = 0;
    for (path, item) in spec["paths"].as_object().unwrap() {
        let page = &item["get"]["responses"]["200"]["content"]["application/json"]["schema"];
        if page["$ref"].as_str().is_some_and(|name| name.contains("/Page_")) {
            let row = follow(&follow(page)["properties"]["items"]["items"]);
            let items = server.items(&path.replace("/jobs/{id}", &job).replace("{number}", "1"));
            let found = items.first().map(fields).unwrap_or_else(|| {
                let csv = server.get(&format!("{}?format=csv", path.replace("/jobs/{id}", &job))).text;
                csv.trim().split(',').map(String::from).collect()
            });
            assert_eq!(found, fields(&row["properties"]), "{path}");
            lists += 1;
        }
    }
    assert_eq!(lists, 13);
}

#[test]
fn the_example_job_runs() {
    let server = Server::start(&[]);
    let spec = server.get("/openapi.json").expect(200);
    let (_, job) =
        server.run(&spec["paths"]["/jobs"]["post"]["requestBody"]["content"]["application/json"]["example"]);
    assert_eq!(job["summary"]["edge_correctness"], 1.0);
}

#[test]
fn the_spec_browser_needs_no_network() {
    let server = Server::start(&[]);
    let page = server.get("/docs").text;
    assert!(page.contains("swagger-ui") && !page.contains("https://"));
    let settings = server.get("/assets/docs.js").text;
    assert!(
        settings.contains("../openapi.yaml") && settings.contains(r#"validatorUrl: "none""#),
        "{settings}"
    );
    assert_eq!(server.get("/healthz").expect(200)["status"], "ok");
}
