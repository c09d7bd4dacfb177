//! Seeds, priors, labels, features, direction and weights, from the request to the engine.

use serde_json::{Value, json};

use crate::harness::{Server, path_of};
use crate::samples::{pairs, request, rows};

/// Nothing in a star's structure tells its leaves apart, so only knowledge can.
const SOURCE: &str = "hub,a\nhub,b\nhub,c\nhub,d\nhub,e\n";
const TARGET: &str = "hub,x\nhub,z\nhub,v\nhub,y\nhub,w\n";
const ANSWER: &str = "a,x\nb,z\nc,v\nd,y\ne,w\nhub,hub\n";

fn answer(server: &Server, job: &str) -> String {
    pairs(&server.items(&format!("{job}/matches"))).iter().map(|(u, v)| format!("{u},{v}\n")).collect()
}

#[test]
fn each_table_settles_what_structure_cannot_in_json_and_in_a_form() {
    let server = Server::start(&[]);
    let cases: [&[(&str, &str)]; 4] = [
        &[("seeds", ANSWER)],
        &[("prior", "a,x,9\nb,z,9\nc,v,9\nd,y,9\ne,w,9\nhub,hub,9\na,z,1\n")],
        &[
            ("source_labels", "a,Red\nb,green\nc,blue\nd,grey\n"),
            ("target_labels", "y,grey\nv,BLUE\nz,green \nx,red\n"),
        ],
        &[
            ("source_features", "a,1,0\nb,2,5\nc,3,1\nd,4,9\ne,5,3\nhub,9,9\n"),
            ("target_features", "x,1,0\nz,2,5\nv,3,1\ny,4,9\nw,5,3\nhub,9,9\n"),
        ],
    ];
    for tables in cases {
        let fields = tables.iter().map(|(name, table)| (*name, rows(table))).collect();
        let (job, _) = server.run(&request(SOURCE, TARGET, fields));
        assert_eq!(answer(&server, &job), ANSWER, "{tables:?}");
        let parts = [&[("source@s", SOURCE), ("target@t", TARGET)], tables].concat();
        let form = server.post_form(&parts, &[("Prefer", "wait=100")]).expect(200);
        assert_eq!(server.matches_csv(&path_of(&form)), server.matches_csv(&job));
    }
}

#[test]
fn a_blank_label_forbids_nothing() {
    let server = Server::start(&[]);
    let fields = json!({
        "seeds": rows("a,x\nb,z"),
        "source_labels": [["a", "red"], ["b", ""], ["c", "blue"]],
        "target_labels": [["z", "red"], ["v", "blue"]],
    });
    let (job, _) = server.run(&request(SOURCE, TARGET, fields));
    assert!(answer(&server, &job).starts_with("a,x\nb,z\n"));
}

#[test]
fn directed_reads_the_jobs_files_as_directed_and_weights_count_by_default() {
    let server = Server::start(&[]);
    let (job, done) = server.run(&request("a,b\nb,c", "z,y\ny,x", json!({"directed": true})));
    assert_eq!(
        (answer(&server, &job), &done["options"]["directed"]),
        ("a,z\nb,y\nc,x\n".into(), &json!(true))
    );

    let parts = [("source@s", "a,b,1\nb,c,50\n"), ("target@t", "x,y,5\ny,z,0.1\n")];
    for (extra, weighted) in [(&[][..], true), (&[("weighted", "False")], false)] {
        let job = server.post_form(&[&parts, extra].concat(), &[("Prefer", "wait=100")]).expect(200);
        assert_eq!(job["options"]["weighted"], weighted);
    }
}

#[test]
fn equal_names_become_seeds_unless_a_given_seed_says_otherwise() {
    let server = Server::start(&[]);
    let (job, _) = server.run(&request(
        SOURCE,
        SOURCE,
        json!({"method": "fast", "seed_equal_names": true, "seeds": [["a", "b"]]}),
    ));
    assert_eq!(answer(&server, &job), "a,b\nb,a\nc,c\nd,d\ne,e\nhub,hub\n");
}

#[test]
fn matches_feed_back_as_seeds_whatever_the_names() {
    let server = Server::start(&[]);
    let names = ["=1+1", "-2", "a,\"b\"", "two\nlines", "'quoted", "007", "名前"];
    let star = json!({"edges": names.map(|name| ["hub", name])});
    let (first, job) = server.run(&json!({"source": star, "target": star, "seed_equal_names": true}));
    let expected = answer(&server, &first);
    assert!(names.iter().all(|name| expected.contains(&format!("{name},{name}\n"))));
    for format in ["csv", "ndjson"] {
        let seeds = server.get(&format!("{first}/matches?format={format}&min_confidence=0.9")).text;
        let [source, target] = ["source", "target"].map(|side| job[side].as_str().unwrap());
        let parts = [("source", source), ("target", target), ("seeds@matches", &seeds)];
        let second = server.post_form(&parts, &[("Prefer", "wait=100")]).expect(200);
        assert_eq!(answer(&server, &path_of(&second)), expected);
    }
}

#[test]
fn bad_knowledge_is_refused_by_field_and_row() {
    let server = Server::start(&[]);
    let refused = |fields: Value, code, field: &str| {
        let problem =
            server.post_job(&request(SOURCE, &TARGET.replace("hub", "h"), fields), &[]).problem(422, code);
        assert_eq!(problem["field"], field);
        problem
    };
    assert_eq!(refused(json!({"seeds": rows("a,x\nb,nobody")}), "unknown_node", "seeds")["line"], 2);
    assert_eq!(refused(json!({"truth": rows("a,x\nb,x")}), "contradiction", "truth")["line"], 2);
    refused(json!({"source_labels": rows("a,red")}), "invalid_field", "target_labels");
    refused(json!({"seed_equal_names": true}), "invalid_field", "seed_equal_names");
    refused(json!({"method": "fast", "prior": [["a", "x", 1]]}), "invalid_field", "prior");
    let crossing = json!({"seeds": rows("a,x\nb,z"), "source_labels": rows("b,red"), "target_labels": rows("y,red\nz,blue")});
    let problem = refused(crossing, "contradiction", "seeds");
    assert_eq!(problem["detail"], r#"seeds: seed 2 joins "b" and "z", whose labels differ"#);
}
