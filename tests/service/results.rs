use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::Server;
use crate::samples::{Pair, pairs, request, rows, text};

/// A job whose every match is a seed, so that the right results follow by hand.
fn pinned_job(server: &Server) -> String {
    let source = "hub,ann\nhub,bob\nhub,Émile\nhub,tail\ntail,end\nend,spare";
    let target = "H,A\nH,B\nH,E\nH,T\nT,Z\nA,B";
    let seeds = rows("hub,H\nann,A\nbob,B\nÉmile,E\ntail,T\nend,Z");
    server.run(&request(source, target, json!({"method": "fast", "seeds": seeds}))).0
}

#[test]
fn every_list_is_the_same_in_pages_csv_and_ndjson() {
    let (server, pair) = (Server::start(&[]), Pair::new(80));
    let source = pair.source() + "a0,twin1\na0,twin2\n";
    let (job, _) =
        server.run(&request(&source, &(Pair::new(70).target() + "b0,x\nb0,y\n"), json!({"method": "fast"})));
    for list in ["matches", "unmatched", "candidates", "interchangeable", "diff", "iterations/1/anchors"] {
        let paged = server.items(&format!("{job}/{list}?limit=3"));
        assert!(paged.len() > 3, "{list}");
        let ndjson = server.get(&format!("{job}/{list}?format=ndjson")).text;
        let streamed: Vec<Value> = ndjson.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(paged, streamed, "{list}");
        assert_eq!(server.get(&format!("{job}/{list}?format=csv")).text.lines().count(), paged.len() + 1);
        assert!(server.items(&format!("{job}/{list}?cursor={}", u64::MAX)).is_empty());
        server.get(&format!("{job}/{list}?format=csv&limit=3")).problem(400, "invalid_parameter");
    }
}

#[test]
fn a_download_of_several_pieces_is_whole() {
    let server = Server::start(&[]);
    let star = server.upload((0..45_000).map(|leaf| format!("hub,n{leaf}\n")).collect::<String>());
    let (job, done) = server.run(&json!({"source": star, "target": server.upload("a b\n")}));
    let csv = server.get(&format!("{job}/diff?graph=source&format=csv")).text;
    let rows = 45_000 - done["summary"]["conserved_edges"].as_u64().unwrap() as usize;
    assert_eq!((csv.lines().count(), csv.lines().collect::<BTreeSet<_>>().len()), (rows + 1, rows + 1));
}

#[test]
fn replaying_the_iterations_gives_the_matches() {
    let server = Server::start(&[]);
    for method in ["auto", "optimal"] {
        let (job, _) = server.run(&Pair::new(150).request(json!({"method": method})));
        let mut anchors = BTreeSet::new();
        for iteration in server.items(&format!("{job}/iterations?limit=2")) {
            for row in server.items(&format!("{job}/iterations/{}/anchors", iteration["number"])) {
                let pair = (text(&row["source"]), text(&row["target"]));
                assert!(if row["change"] == "added" { anchors.insert(pair) } else { anchors.remove(&pair) });
            }
            assert_eq!(iteration["matched"], anchors.len());
        }
        assert_eq!(anchors, pairs(&server.items(&format!("{job}/matches"))));
        server.get(&format!("{job}/iterations/9999/anchors")).problem(404, "not_found");
    }
}

#[test]
fn confidence_filters_agree_with_the_histogram() {
    let (server, pair) = (Server::start(&[]), Pair::new(100));
    let (source, target) =
        (pair.source() + "a0,p\na0,q\n", format!("{}{1},p\n{1},q\n", pair.target(), pair.partner(0)));
    let (job, done) = server.run(&request(&source, &target, json!({})));
    let bins: Vec<usize> = serde_json::from_value(done["summary"]["confidence_histogram"].clone()).unwrap();
    for bin in 0..10 {
        let above = server.items(&format!("{job}/matches?min_confidence=0.{bin}"));
        assert_eq!(above.len(), bins[bin..].iter().sum::<usize>());
    }
    let doubtful = pairs(&server.items(&format!("{job}/matches?max_confidence=0.6")));
    assert!(["p", "q"].iter().all(|twin| doubtful.iter().any(|pair| pair.0 == *twin)), "{doubtful:?}");
    server.get(&format!("{job}/matches?min_confidence=90")).problem(400, "invalid_parameter");

    let groups = server.items(&format!("{job}/interchangeable?source=q"));
    let row = |graph, node| json!({"graph": graph, "node": node, "group": "p"});
    assert_eq!(groups, [row("source", "p"), row("source", "q"), row("target", "p"), row("target", "q")]);
    let around = server.get(&format!("{job}/neighbourhood?source=q")).expect(200);
    assert_eq!(around["source"]["interchangeable"], json!(["p"]));
}

#[test]
fn matches_are_found_by_name_and_by_part_of_either_name() {
    let server = Server::start(&[]);
    let job = pinned_job(&server);
    let sources = |query| -> Vec<_> {
        server.items(&format!("{job}/matches?{query}")).iter().map(|row| text(&row["source"])).collect()
    };
    assert_eq!(sources("source=bob"), ["bob"]);
    assert_eq!(sources("search=B&limit=1"), ["bob", "hub"]);
    assert_eq!(sources("search=z"), ["end"]);
    assert_eq!(sources("search=%C3%A9MI"), ["Émile"]);
    assert!(sources("source=spare").is_empty());
    server.get(&format!("{job}/matches?source=nobody")).problem(404, "unknown_node");
    let best = &server.items(&format!("{job}/candidates?source=bob"))[0];
    assert_eq!((&best["target"], &best["rank"]), (&json!("B"), &json!(1)));
}

#[test]
fn the_diff_and_the_unmatched_nodes_are_in_the_users_names() {
    let server = Server::start(&[]);
    let job = pinned_job(&server);
    assert_eq!(server.items(&format!("{job}/unmatched")), [json!({"graph": "source", "node": "spare"})]);
    let found = |text| server.items(&format!("{job}/unmatched?search={text}")).len();
    assert_eq!([found("PAR"), found("hub")], [1, 0]);
    assert_eq!(
        server.get(&format!("{job}/diff?format=csv")).text.lines().collect::<Vec<_>>(),
        [
            "only_in,from,to,from_partner,to_partner,change,source_type,target_type,source_weight,target_weight",
            "source,end,spare,Z,,removed,,,,",
            "target,A,B,ann,bob,added,,,,"
        ]
    );
}

#[test]
fn a_neighbourhood_marks_what_differs_and_stays_small() {
    let server = Server::start(&[]);
    let job = pinned_job(&server);
    let around = server.get(&format!("{job}/neighbourhood?source=hub&limit=2")).expect(200);
    let names = |side: &str| -> Vec<_> {
        around[side]["nodes"].as_array().unwrap().iter().map(|node| text(&node["name"])).collect()
    };
    assert_eq!([names("source"), names("target")], [["hub", "ann", "bob"], ["H", "A", "B"]]);
    assert_eq!(around["source"]["truncated"], true);
    let edge = |from, to, conserved| json!({"from": from, "to": to, "conserved": conserved});
    assert_eq!(
        around["target"]["edges"],
        json!([edge("A", "H", true), edge("A", "B", false), edge("B", "H", true)])
    );
    assert_eq!(around["candidates"][0]["target"], "H");

    let alone = server.get(&format!("{job}/neighbourhood?source=spare")).expect(200);
    assert_eq!((&alone["target"], &alone["source"]["truncated"]), (&Value::Null, &json!(false)));
}
