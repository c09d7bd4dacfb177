//! What the engine finds besides matches, from the request to the stored lists.

use serde_json::{Value, json};

use crate::harness::{Server, path_of};
use crate::samples::{Pair, pairs, request, rows, text};

/// The rows of a list, which must be the same in small pages and after a restart has emptied the cache.
fn stored(server: Server, list: &str) -> (Server, Vec<Value>) {
    let items = server.items(list);
    let server = server.restart(&[]);
    assert_eq!(server.items(&format!("{list}?limit=7")), items);
    (server, items)
}

#[test]
fn one_answer_settles_a_mirror_image() {
    let (server, half) = (Server::start(&[]), Pair::new(60));
    let halves = |[left, right]: [&str; 2]| {
        let edges = half.edges.iter().map(|(u, v)| format!("{left}{u},{left}{v}\n{right}{u},{right}{v}\n"));
        edges.chain((0..10).map(|node| format!("{left}{node},{right}{node}\n"))).collect::<String>()
    };
    let (job, first) = server.run(&request(&halves(["l", "r"]), &halves(["L", "R"]), json!({})));
    assert!(first["summary"]["reliable"] == false && first["summary"]["doubt"].is_string(), "{first}");
    let (server, changes) = stored(server, &format!("{job}/ambiguities"));
    let mirror = server.items(&format!("{job}/ambiguities?ambiguity=1"));
    assert!(mirror.len() > 100 && changes.starts_with(&mirror), "{}", mirror.len());
    for row in &mirror {
        let [target, other] = ["target", "alternative"].map(|column| text(&row[column]));
        assert!(target != other && target[1..] == other[1..] && row["size"] == mirror.len(), "{row}");
    }

    let (server, questions) = stored(server, &format!("{job}/questions"));
    assert!(questions[0]["settles"].as_u64().unwrap() > 50, "{}", questions[0]);
    let asked = text(&questions[0]["source"]);
    let (job, second) =
        server.run(&json!({"based_on": first["id"], "seeds": [[asked, asked.to_uppercase()]]}));
    assert_eq!([&second["summary"]["reliable"], &second["summary"]["doubt"]], [&json!(true), &Value::Null]);
    let matches = pairs(&server.items(&format!("{job}/matches")));
    assert_eq!(matches.iter().filter(|(source, target)| source.to_uppercase() == *target).count(), 120);
}

#[test]
fn a_wrong_seed_stays_and_is_listed_with_its_better_partner() {
    let (server, pair) = (Server::start(&[]), Pair::new(200));
    let (job, _) =
        server.run(&pair.request(json!({"seeds": [["a1", pair.partner(1)], ["a20", pair.partner(150)]]})));
    let (server, suspects) = stored(server, &format!("{job}/suspect_seeds"));
    let row = |row: &Value| ["source", "target", "better_target"].map(|column| text(&row[column]));
    assert_eq!(
        suspects.iter().map(row).collect::<Vec<_>>(),
        [["a20".into(), pair.partner(150), pair.partner(20)]]
    );
    let kept = &server.items(&format!("{job}/matches?source=a20"))[0];
    assert!(kept["target"] == pair.partner(150) && kept["confidence"].as_f64().unwrap() < 0.5, "{kept}");
}

#[test]
fn types_under_other_names_are_learned_and_a_changed_one_is_in_the_diff() {
    let (server, pair) = (Server::start(&[]), Pair::new(150));
    let (mut source, mut target) =
        (String::from("source,target,relation\n"), String::from("source,target,art\n"));
    for (row, &(u, v)) in pair.edges.iter().enumerate() {
        source += &format!("a{u},a{v},{}\n", ["red", "green", "blue"][row % 3]);
        let kind = if row == 0 { 2 } else { row % 3 };
        target += &format!("{},{},{}\n", pair.partner(u), pair.partner(v), ["rot", "grün", "blau"][kind]);
    }
    let parts = [("source@a.csv", &*source), ("target@b.csv", &target), ("target.type_column", "art")];
    let done = server.post_form(&parts, &[("Prefer", "wait=100")]).expect(200);
    assert!(done["options"]["typed"] == true && done["summary"]["evidence"][0]["name"].is_string(), "{done}");
    let (server, types) = stored(server, &format!("{}/types", path_of(&done)));
    let mut learned: Vec<_> =
        types[..3].iter().map(|row| text(&row["source_type"]) + &text(&row["target_type"])).collect();
    learned.sort();
    assert_eq!(learned, ["blueblau", "greengrün", "redrot"]);
    let diff = server.get(&format!("{}/diff?format=csv", path_of(&done))).text;
    let changed = format!(",a0,a1,{},{},type,red,blau,,", pair.partner(0), pair.partner(1));
    assert_eq!(diff.lines().skip(1).collect::<Vec<_>>(), [changed]);
}

#[test]
fn a_given_matching_is_scored_as_it_is_and_as_a_start_it_is_mended() {
    let (server, pair) = (Server::start(&[]), Pair::new(150));
    let swapped = |node| if node < 2 { 1 - node } else { node };
    let start: Vec<_> = (0..150).map(|node| (format!("a{node}"), pair.partner(swapped(node)))).collect();
    let (job, given) =
        server.run(&pair.request(json!({"method": "given", "start": start, "truth": rows(&pair.truth())})));
    assert_eq!(pairs(&server.items(&format!("{job}/matches"))), start.into_iter().collect());
    let doubtful = pairs(&server.items(&format!("{job}/matches?max_confidence=0.5")));
    assert_eq!(doubtful.iter().map(|pair| &pair.0).collect::<Vec<_>>(), ["a0", "a1"]);
    let (_, mended) = server.run(&json!({"based_on": given["id"], "method": "auto"}));
    assert_eq!(mended["evaluation"]["hits_at_1"], 1.0);
    let problem =
        server.post_job(&pair.request(json!({"method": "given"})), &[]).problem(422, "invalid_field");
    assert_eq!(problem["field"], "start");
}

#[test]
fn an_objective_matches_every_node_and_reports_its_value() {
    let server = Server::start(&[]);
    let fields = json!({"objective": "s3", "directed": true});
    let (_, job) = server.run(&request(&Pair::new(40).source(), &Pair::new(50).target(), fields));
    let summary = &job["summary"];
    assert_eq!([&summary["matched"], &job["options"]["objective"]], [&json!(40), &json!("s3")]);
    assert!(summary["objective_value"].as_f64().unwrap() > 0.1, "{summary}");
    assert!(summary["conserved_arcs"].as_u64().unwrap() <= summary["conserved_edges"].as_u64().unwrap());
}

#[test]
fn text_and_names_settle_what_structure_cannot() {
    let server = Server::start(&[]);
    let words =
        ["amsterdam", "bordeaux", "cologne", "dubrovnik", "edinburgh", "florence", "geneva", "helsinki"];
    let star = |name: &dyn Fn(usize) -> String| json!({"edges": (0..8).map(|leaf| ["hub".into(), name(leaf)]).collect::<Vec<_>>()});
    let table = |name: &dyn Fn(usize) -> String| -> Vec<_> {
        (0..8).map(|leaf| json!([name(leaf), words[leaf], (leaf % 2 == 0).then_some(leaf)])).collect()
    };
    let (own, other) = (|leaf| format!("s{leaf}"), |leaf| format!("t{}", leaf * 3 % 8));
    let (plain, shouted) =
        (|leaf: usize| words[leaf].to_owned(), |leaf: usize| words[leaf].to_uppercase() + " CITY");
    let truth = |a: &dyn Fn(usize) -> String, b: &dyn Fn(usize) -> String| -> Vec<_> {
        (0..8).map(|leaf| [a(leaf), b(leaf)]).collect()
    };
    for request in [
        json!({"source": star(&own), "target": star(&other), "truth": truth(&own, &other),
            "source_features": table(&own), "target_features": table(&other)}),
        json!({"source": star(&plain), "target": star(&shouted), "truth": truth(&plain, &shouted), "compare_names": true}),
    ] {
        let (_, job) = server.run(&request);
        assert!(job["evaluation"]["hits_at_1"] == 1.0 && job["summary"]["evidence"][0].is_object(), "{job}");
    }
}
