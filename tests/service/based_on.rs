//! Jobs that carry on from an earlier one.

use serde_json::{Value, json};

use crate::harness::{Server, path_of};
use crate::samples::{Pair, endless_job, pairs, request, rows};

const SOURCE: &str = "hub,a\nhub,b\nhub,c\nhub,d\nhub,e\n";
const TARGET: &str = "hub,x\nhub,z\nhub,v\nhub,y\nhub,w\n";

fn after(server: &Server, earlier: &Value, mut fields: Value) -> (String, Value) {
    fields["based_on"] = earlier["id"].clone();
    server.run(&fields)
}

fn has(server: &Server, job: &str, source: &str, target: &str) -> bool {
    pairs(&server.items(&format!("{job}/matches"))).contains(&(source.into(), target.into()))
}

#[test]
fn graphs_tables_and_options_carry_over_and_outlive_their_first_job() {
    let (server, pair) = (Server::start(&[]), Pair::new(60));
    let (path, first) = server.run(&pair.request(json!({
        "random_seed": 5, "truth": rows(&pair.truth()), "prior": [["a2", pair.partner(2), 0.5]],
        "start": [["a5", pair.partner(5)]], "seeds": [["a1", pair.partner(1)]],
        "source_labels": [["a3", "red"]], "target_labels": [[pair.partner(3), "red"]],
        "source_features": [["a4", 1, 2]], "target_features": [[pair.partner(4), 1, 2]],
    })));
    assert_eq!((first["tables"].as_object().unwrap().len(), &first["based_on"]), (8, &Value::Null));
    let server = server.restart(&[]);
    let (again, second) = after(&server, &first, json!({}));
    for field in ["source", "target", "options", "tables", "summary", "evaluation"] {
        assert_eq!(second[field], first[field], "{field}");
    }
    assert_eq!((server.matches_csv(&again), &second["based_on"]), (server.matches_csv(&path), &first["id"]));

    server.delete(&path).expect(204);
    let (_, third) =
        after(&server, &second, json!({"random_seed": 6, "prior": [], "truth": [["a0", pair.partner(0)]]}));
    assert_eq!(third["options"]["random_seed"], 6);
    assert_eq!([&third["tables"]["prior"], &third["tables"]["truth"]], [&Value::Null, &json!(1)]);
}

#[test]
fn seeds_are_added_and_a_new_one_corrects_an_old_one() {
    let server = Server::start(&[]);
    let (_, first) = server.run(&request(SOURCE, TARGET, json!({"seeds": rows("a,x\nb,y")})));
    let (path, second) = after(&server, &first, json!({"seeds": rows("a,x\nc,w")}));
    assert!([("a", "x"), ("b", "y"), ("c", "w")].iter().all(|(u, v)| has(&server, &path, u, v)));
    assert_eq!([&second["tables"], &second["warnings"]], [&json!({"seeds": 3}), &json!([])]);

    let (path, third) = after(&server, &second, json!({"seeds": rows("b,z")}));
    assert!(has(&server, &path, "b", "z") && has(&server, &path, "c", "w"));
    assert!(third["warnings"][0].as_str().unwrap().starts_with("seeds: 1 of"), "{third}");
}

#[test]
fn seeds_from_equal_names_go_when_the_option_does() {
    let server = Server::start(&[]);
    let (_, first) =
        server.run(&request(SOURCE, SOURCE, json!({"seed_equal_names": true, "seeds": rows("a,a")})));
    let (_, second) = after(&server, &first, json!({"seed_equal_names": false}));
    assert_eq!([&first["tables"]["seeds"], &second["tables"]["seeds"]], [6, 1]);
}

#[test]
fn tables_follow_their_names_into_a_new_graph() {
    let server = Server::start(&[]);
    let tables = json!({
        "seeds": rows("a,x\nb,y"), "source_labels": rows("c,red\nd,blue"), "target_labels": rows("w,red\nv,blue"),
    });
    let (_, first) = server.run(&request(SOURCE, TARGET, tables));
    // The first new name moves every other node to a new place.
    let target = json!({"edges": rows("hub,0\nhub,x\nhub,z\nhub,v\nhub,w")});
    let (path, second) = after(&server, &first, json!({"target": target}));
    assert!(has(&server, &path, "a", "x"));
    assert_eq!(second["tables"], json!({"seeds": 1, "source_labels": 2, "target_labels": 2}));
    assert!(second["warnings"][0].as_str().unwrap().contains("the new graph lacks"), "{second}");
    let same_label = |job: &str, target| {
        server.get(&format!("{job}/neighbourhood?source=c&target={target}")).expect(200)["support"]["same_label"].clone()
    };
    assert_eq!(
        [same_label(&path, "w"), same_label(&path, "v"), same_label(&path, "z")],
        [json!(true), json!(false), Value::Null]
    );

    let (path, _) = after(&server, &second, json!({"target_labels": rows("v,Red\nw,blue")}));
    assert_eq!(same_label(&path, "v"), true);
    let unrelated = json!({"based_on": first["id"], "target": {"edges": [["p", "q"]]}});
    assert_eq!(server.post_job(&unrelated, &[]).problem(422, "invalid_field")["field"], "target_labels");
}

#[test]
fn a_setting_goes_with_its_method() {
    let server = Server::start(&[]);
    let (_, first) = server.run(&request(SOURCE, TARGET, json!({"method": "fast", "steps": 3})));
    assert_eq!(after(&server, &first, json!({"method": "optimal"})).1["options"]["steps"], 3);
    assert_eq!(after(&server, &first, json!({"method": "auto"})).1["options"]["steps"], Value::Null);
    let form =
        server.post_form(&[("based_on", first["id"].as_str().unwrap()), ("seeds@s.csv", "a,w\n")], &[]);
    let path = path_of(&form.expect(202));
    assert_eq!(server.wait(&path)["options"]["method"], "fast");
    assert!(has(&server, &path, "a", "w"));
}

#[test]
fn a_time_limit_carries_over_until_it_is_lifted() {
    let server = Server::start(&[]);
    let (_, first) = server.run(&request(SOURCE, TARGET, json!({"time_limit_seconds": 50})));
    let limit = |fields| after(&server, &first, fields).1["options"]["time_limit_seconds"].as_f64();
    assert_eq!([limit(json!({})), limit(json!({"time_limit_seconds": 0}))], [Some(50.0), None]);
}

#[test]
fn the_earlier_job_must_exist_and_have_ended() {
    let server = Server::start(&["--workers", "0"]);
    let refused = |id: &str, status, code| {
        assert_eq!(server.post_job(&json!({"based_on": id}), &[]).problem(status, code)["field"], "based_on");
    };
    refused("last", 422, "invalid_field");
    refused("01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b", 422, "unknown_job");
    refused(server.submit(&endless_job()).trim_start_matches("/jobs/"), 409, "job_not_finished");
}
