//! Results as files: CSV that keeps names, Parquet, a workbook and the merged graph.

use std::io::{Cursor, Read};

use iteralign::formats::{Hints, Limits, read_graph};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::{Value, json};

use crate::harness::Server;
use crate::samples::{request, rows};

const PLAIN: [&str; 9] = ["-4", "+1.5e-3", "@ann", "-x_2", "007", "1-2", "a<&>b", "名前", "_x0041_"];
const FORMULAS: [&str; 4] = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x!A0"];

pub fn fetch(server: &Server, path: &str) -> Vec<u8> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    agent.get(format!("{}{path}", server.url)).call().unwrap().body_mut().read_to_vec().unwrap()
}

/// A job that matches each of these names with itself.
fn same_names(server: &Server, names: &[&str]) -> (String, Value) {
    let star = json!({"edges": names.iter().map(|name| ["hub", name]).collect::<Vec<_>>()});
    server.run(&json!({"source": star, "target": star, "seed_equal_names": true}))
}

fn parquet_rows(file: Vec<u8>) -> Vec<Value> {
    let reader = SerializedFileReader::new(bytes::Bytes::from(file)).unwrap();
    let cell = |field: &Field| match field {
        Field::Str(text) => json!(text),
        Field::Long(number) => json!(number),
        Field::Double(number) => json!(number),
        Field::Null => Value::Null,
        other => panic!("{other:?}"),
    };
    let rows = reader.get_row_iter(None).unwrap().map(Result::unwrap);
    rows.map(|row| row.get_column_iter().map(|(name, field)| (name.clone(), cell(field))).collect()).collect()
}

fn sheet(file: Vec<u8>) -> String {
    let (mut archive, mut xml) = (zip::ZipArchive::new(Cursor::new(file)).unwrap(), String::new());
    archive.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    xml
}

#[test]
fn csv_changes_only_the_names_that_could_run_and_the_job_says_so() {
    let server = Server::start(&[]);
    let (path, job) = same_names(&server, &PLAIN);
    let csv = server.matches_csv(&path);
    assert!(PLAIN.iter().all(|name| csv.contains(&format!("\n{name},{name},"))), "{csv}");
    assert_eq!(job["warnings"], json!([]));

    let (path, job) = same_names(&server, &FORMULAS);
    let csv = server.matches_csv(&path);
    assert!(FORMULAS.iter().all(|name| csv.contains(&format!("\n'{name},'{name},"))), "{csv}");
    assert!(job["warnings"][0].as_str().unwrap().contains("apostrophe"), "{job}");
}

#[test]
fn parquet_and_the_workbook_hold_the_rows_of_every_list() {
    let server = Server::start(&[]);
    let (job, _) = server.run(&request("a,b\na,c\na,d\nd,e", "x,y\nx,z", json!({})));
    let lists = "matches unmatched candidates interchangeable diff questions ambiguities suspect_seeds types";
    for list in lists.split(' ').chain(["iterations/1/anchors"]) {
        let items = server.items(&format!("{job}/{list}"));
        assert_eq!(parquet_rows(fetch(&server, &format!("{job}/{list}?format=parquet"))), items, "{list}");
        let xml = sheet(fetch(&server, &format!("{job}/{list}?format=xlsx")));
        assert_eq!(xml.matches("<row ").count(), items.len() + 1, "{list}");
    }
}

#[test]
fn files_of_several_pieces_are_whole_and_always_the_same() {
    let server = Server::start(&[]);
    let star = server.upload((0..30_000).map(|leaf| format!("hub,n{leaf}\n")).collect::<String>());
    let (job, done) = server.run(&json!({"source": star, "target": server.upload("a b\n")}));
    let count = 30_000 - done["summary"]["conserved_edges"].as_u64().unwrap() as usize;
    let file = |format| fetch(&server, &format!("{job}/diff?graph=source&format={format}"));
    assert_eq!(parquet_rows(file("parquet")).len(), count);
    assert_eq!(sheet(file("xlsx")).matches("</row>").count(), count + 1);
    assert!(file("xlsx") == file("xlsx") && file("parquet") == file("parquet"));
}

#[test]
fn every_name_in_a_workbook_is_a_text_cell() {
    let server = Server::start(&[]);
    let (job, _) = same_names(&server, &[&PLAIN[..], &FORMULAS].concat());
    let xml = sheet(fetch(&server, &format!("{job}/matches?format=xlsx")));
    for text in ["=1+1", "007", "1-2", "a&lt;&amp;&gt;b", "_x005F_x0041_"] {
        assert!(xml.contains(&format!(r#"t="inlineStr"><is><t xml:space="preserve">{text}</t>"#)), "{text}");
    }
    assert!(!xml.contains("<f>"));
}

#[test]
fn the_merged_graph_has_each_node_and_edge_once_and_marks_it() {
    let server = Server::start(&[]);
    let fields = json!({"method": "fast", "seeds": rows("a<,x\nb,y\nc,z")});
    let (job, _) = server.run(&request("a<,b\nb,c\nc,spare", "x,y\ny,z\nx,z", fields));
    let xml = server.get(&format!("{job}/graph?format=graphml")).text;
    let graph = read_graph(xml.as_bytes(), &Hints::default(), &Limits::default()).unwrap().graph;
    assert_eq!((graph.node_count(), graph.edge_count()), (4, 4));
    let count = |text: &str| xml.matches(text).count();
    assert_eq!([count(r#""n_shared">true"#), count(r#""n_only_in">source"#)], [3, 1]);
    assert_eq!(
        [r#"shared">true"#, r#"only_in">source"#, r#"only_in">target"#]
            .map(|text| count(&format!("e_{text}"))),
        [2, 1, 1]
    );
    assert!(xml.contains(r#"<data key="n_source_name">a&lt;</data><data key="n_target_name">x</data>"#));
    server.get(&format!("{job}/graph?format=gexf")).problem(400, "invalid_parameter");
}
