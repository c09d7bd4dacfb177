//! What differs, why a match was made, and what a job warns of.

use serde_json::{Value, json};

use crate::harness::{Server, path_of};
use crate::samples::{Pair, request, rows, text};

/// Runs two files whose equal names are the answer.
fn versions(server: &Server, source: &str, target: &str, extra: &[(&str, &str)]) -> (String, Value) {
    let parts = [("source@a.csv", source), ("target@b.csv", target), ("seed_equal_names", "true")];
    let job = server.post_form(&[&parts, extra].concat(), &[("Prefer", "wait=100")]).expect(200);
    assert_eq!(job["status"], "succeeded", "{job}");
    (path_of(&job), job)
}

/// The rows of the diff, which must be the same when read one to a page.
fn diff(server: &Server, job: &str, filter: &str) -> Vec<String> {
    let csv = server.get(&format!("{job}/diff?format=csv{filter}")).text;
    let paged = server.items(&format!("{job}/diff?limit=1{filter}"));
    assert_eq!(paged, server.items(&format!("{job}/diff?limit=999{filter}")));
    assert_eq!(paged.len() + 1, csv.lines().count());
    csv.lines().skip(1).map(String::from).collect()
}

#[test]
fn the_diff_shows_changed_weights_and_directions() {
    let server = Server::start(&[]);
    let files = ["a,b,2\nb,c,1\nc,d,3\n", "a,b,50\nc,b,1\nc,d,3\nd,a,4\n"]
        .map(|rows| format!("source,target,weight\n{rows}"));
    let (job, _) = versions(&server, &files[0], &files[1], &[("directed", "true")]);
    let expected = [
        "source,b,c,b,c,direction,,,1.0,",
        "target,c,b,c,b,direction,,,,1.0",
        "target,d,a,d,a,added,,,,4.0",
        ",a,b,a,b,weight,,,2.0,50.0",
    ];
    assert_eq!(diff(&server, &job, ""), expected);
    assert_eq!(diff(&server, &job, "&change=weight"), expected[3..]);
    assert_eq!(diff(&server, &job, "&graph=target"), expected[1..3]);
    let (job, _) = versions(&server, &files[0], &files[1], &[("weighted", "false")]);
    assert_eq!(diff(&server, &job, ""), ["target,a,d,a,d,added,,,,4.0"]);
}

#[test]
fn a_rival_shows_which_neighbours_and_values_decide() {
    let server = Server::start(&[]);
    let fields = json!({
        "seeds": rows("p,P\nq,Q\nr,R\na,A\nb,B"), "prior": [["a", "A", 0.75]],
        "source_features": [["a", 1.5, "red"], ["b", 2, null]], "target_features": [["A", 1.5, "red"], ["B", null, "blue"]],
    });
    let (job, _) = server.run(&request("a,p\na,q\nb,q\nb,r", "A,P\nA,Q\nB,Q\nB,R", fields));
    let around = server.get(&format!("{job}/neighbourhood?source=a&target=B")).expect(200);
    let facts = |support: &Value| {
        let decisive: Vec<_> =
            support["decisive"].as_array().unwrap().iter().map(|row| text(&row["target"])).collect();
        let same: Vec<_> = support["attributes"].as_array().unwrap().iter().map(|row| &row["same"]).collect();
        json!([
            support["target"],
            support["shared_neighbours"],
            support["only_in_target"],
            decisive,
            support["seed"],
            support["prior"],
            same
        ])
    };
    assert_eq!(facts(&around["support"]), json!(["B", 1, 1, [], false, null, [null, false]]));
    assert_eq!(facts(&around["rival"]), json!(["A", 2, 0, ["P"], true, 0.75, [true, true]]));
    assert_eq!([&around["target"]["nodes"][0]["name"], &around["target"]["nodes"][0]["partner"]], ["B", "a"]);
    let edge = |from, to, conserved| json!({"from": from, "to": to, "conserved": conserved});
    assert_eq!(around["source"]["edges"], json!([edge("a", "p", false), edge("a", "q", true)]));
    assert_eq!(
        server.get(&format!("{job}/neighbourhood?source=a&target=a")).problem(404, "unknown_node")["field"],
        "target"
    );

    assert_eq!(server.get(&format!("{job}/neighbourhood?source=a")).expect(200)["rival"]["target"], "B");

    assert_eq!(server.items(&format!("{job}/matches?target=B"))[0]["source"], "b");
    assert!(server.items(&format!("{job}/matches?target=B&source=a")).is_empty());
}

#[test]
fn the_overview_counts_every_node_and_edge_once() {
    let server = Server::start(&[]);
    for nodes in [20, 700] {
        let pair = Pair::new(nodes);
        let (job, done) = server.run(&request(
            &(pair.source() + "a0,p\np,q\nq,r\n"),
            &(pair.target() + "x,y\n"),
            json!({}),
        ));
        let overview = server.get(&format!("{job}/overview")).expect(200);
        let [groups, links] = ["groups", "links"].map(|list| overview[list].as_array().unwrap());
        assert!((20..=60).contains(&groups.len()), "{}", groups.len());
        let nodes = |field: &str| groups.iter().map(|group| group[field].as_u64().unwrap()).sum::<u64>();
        let edges = |field: &str| {
            groups.iter().chain(links).map(|row| row["edges"][field].as_u64().unwrap()).sum::<u64>()
        };
        assert_eq!(
            [&done["summary"]["matched"], &done["summary"]["conserved_edges"]],
            [nodes("matched"), edges("shared")]
        );
        for side in ["source", "target"] {
            let count = |list| server.items(&format!("{job}/{list}?graph={side}")).len() as u64;
            let field = format!("only_in_{side}");
            assert_eq!([nodes(&field), edges(&field)], [count("unmatched"), count("diff")]);
        }
    }
}

#[test]
fn the_evaluation_is_also_given_without_the_seeds() {
    let (server, pair) = (Server::start(&[]), Pair::new(60));
    let truth = rows(&format!("a0,{}\na1,{}", pair.partner(0), pair.partner(2)));
    let (_, job) = server.run(&pair.request(json!({"truth": truth, "seeds": [truth[0]]})));
    assert_eq!(
        [&job["evaluation"]["hits_at_1"], &job["evaluation"]["without_seeds"]["hits_at_1"]],
        [0.5, 0.0]
    );
    assert_eq!(
        server.run(&pair.request(json!({"truth": truth}))).1["evaluation"]["without_seeds"],
        Value::Null
    );
}

#[test]
fn each_file_of_a_job_has_its_own_hints() {
    let server = Server::start(&[]);
    let (source, target) =
        ("year,mentor,pupil\n1990,a,b\n1991,b,c\n", "source,target,weight\na,b,1\nb,c,2\n");
    let hints =
        [("source.source_column", "mentor"), ("source.target_column", "3"), ("source.weight_column", "none")];
    let (path, job) = versions(&server, source, target, &hints);
    assert_eq!(server.items(&format!("{path}/matches")).len(), 3);
    assert!(
        job["warnings"]
            .as_array()
            .unwrap()
            .contains(&json!("The edges' weights are not used, as only the target has them.")),
        "{job}"
    );

    let refused = |extra: &[(&str, &str)], code| {
        let parts = [("source", job["source"].as_str().unwrap()), ("target@b.csv", target)];
        text(&server.post_form(&[&parts, extra].concat(), &[]).problem(422, code)["field"])
    };
    assert_eq!(refused(&[("source.header", "true")], "invalid_field"), "source.header");
    assert_eq!(refused(&[("target.header", "maybe")], "invalid_field"), "target.header");
    assert_eq!(refused(&[("target.method", "fast")], "unknown_field"), "target.method");
    assert_eq!(refused(&[("weight_column", "cost")], "malformed_file"), "target.weight_column");
}

#[test]
fn the_diff_shows_changed_types_and_the_weights_of_each_type() {
    let server = Server::start(&[]);
    let same: String = (0..8).map(|node| format!("n{node},n{},single,1\n", node + 1)).collect();
    let own = [
        "a,b,single,1\nb,c,single,2\nb,c,ionic,1\nc,c,ring,1\nc,d,single,1\nc,d,ionic,4\n",
        "b,a,double,1\nb,c,single,9\nb,c,ionic,1\nb,c,ring,3\nd,a,single,1\n",
    ];
    let [source, target] = own.map(|rows| format!("source,target,relation,weight\n{same}{rows}"));
    let (path, job) = versions(&server, &source, &target, &[]);
    let expected = [
        "source,c,d,c,d,removed,ionic|single,,4.0,",
        "target,a,d,a,d,added,,single,,1.0",
        ",a,b,a,b,type,single,double,1.0,1.0",
        ",b,c,b,c,weight,single,single,2.0,9.0",
        ",b,c,b,c,type,,ring,,3.0",
        ",c,c,c,c,type,ring,,1.0,",
    ];
    assert_eq!(diff(&server, &path, ""), expected);
    assert_eq!(server.get(&format!("/graphs/{}", text(&job["target"]))).expect(200)["types"], 4);
    let (path, _) = versions(&server, &source, &target, &[("typed", "false"), ("weighted", "false")]);
    assert_eq!(diff(&server, &path, ""), expected[..2]);
}

#[test]
fn guesses_and_skipped_rows_are_warnings_of_the_upload_and_the_job() {
    let server = Server::start(&[]);
    let upload = server.send("POST", "/graphs?name=a.csv", &[], "0,1\n1,2\n2,3\n1,3\n").expect(201);
    assert_eq!((upload["warnings"].as_array().unwrap().len(), &upload["edges"]), (1, &json!(4)));
    let target = json!({"edges": rows("w,x\nx,y\ny,z\nx,z")});
    let (_, job) = server
        .run(&json!({"source": upload["id"], "target": target, "truth": {"0": "w", "1": "x", "9": "y"}}));
    assert_eq!(job["warnings"][0], format!("source: {}", text(&upload["warnings"][0])));
    assert!(text(&job["warnings"][1]).starts_with("truth: "), "{job}");
    assert_eq!(job["tables"], json!({"truth": 2}));
}

#[test]
fn a_files_name_tells_how_to_read_it() {
    let server = Server::start(&[]);
    let file = "1 7 2\n2 7 3\n3 8 4\n";
    assert_eq!(server.send("POST", "/graphs?name=net.sif", &[], file).expect(201)["nodes"], 4);
    let job = server.post_form(&[("source@a.sif", file), ("target@b.SIF", file)], &[]).expect(202);
    assert_eq!(job["progress"]["total"], 4);
}
