//! Data frames as pandas, Polars, R, Gephi, Cytoscape and Neo4j save them, among numbered nodes, where a
//! header or a row's number looks like data.

use iteralign::formats::tables::{read_features, read_labels, read_pairs, read_scores, read_seeds};
use iteralign::formats::{Fault, Limits, ReadError};
use iteralign::graph::{Graph, Names};

use crate::tables::{names, values};
use crate::{assert_reads, assert_refuses, read, refusal};

/// The nodes 0 to 39.
fn numbered() -> Names {
    Graph::from_pairs((0..40).map(|node| (node.to_string(), node.to_string()))).names().clone()
}

/// Twenty rows of `node(row), partner(row)` and more, in which neither column starts at 0 or counts.
fn body(row: impl Fn(usize, usize, usize) -> String) -> String {
    (0..20).map(|index| row(index, 2 + (7 * index + 3) % 37, 2 + (11 * index + 20) % 37) + "\n").collect()
}

/// What a table of this kind holds, as text.
fn table(kind: &str, text: &str) -> Result<String, ReadError> {
    let (nodes, limits, bytes) = (numbered(), Limits::default(), text.as_bytes());
    Ok(match kind {
        "pairs" => format!("{:?}", read_pairs(bytes, None, &nodes, &nodes, &limits)?.rows),
        "seeds" => format!("{:?}", read_seeds(bytes, None, &nodes, &nodes, &limits)?.rows),
        "scores" => format!("{:?}", read_scores(bytes, None, &nodes, &nodes, &limits)?.rows),
        "labels" => format!("{:?}", read_labels(bytes, None, &nodes, &limits)?.rows),
        _ => format!("{:?}", values(read_features(bytes, None, &nodes, &limits)?.rows)),
    })
}

#[track_caller]
fn assert_same(kind: &str, clean: &str, files: &[String]) {
    let wanted = table(kind, clean).unwrap();
    for file in files {
        assert_eq!(table(kind, file).map_err(|error| error.to_string()).as_ref(), Ok(&wanted), "{file}");
    }
}

#[test]
fn a_first_row_of_0_and_1_is_an_edge_with_a_warning() {
    let rest = body(|_, u, v| format!("{u},{v}"));
    let grid: String = (0..30).map(|node| format!("{node},{}\n{node},{}\n", node + 1, node + 6)).collect();
    for file in [
        "0,1\n1,2\n2,3\n".into(),
        grid,
        format!("0,1\n{rest}"),
        format!("0,1\n0,2\n0,3\n{rest}"),
        format!("0 1\n{}", rest.replace(',', " ")),
        format!("0,1\n0,17\n{rest}").replace(',', "\t"),
        format!("0,1,2\n{}", body(|_, u, v| format!("{u},{v},0.5"))),
    ] {
        let reading = read(&file);
        assert!(
            reading.graph.names().get(1) == "1" && reading.graph.adjacency().neighbours(0).contains(&1),
            "{file}"
        );
        assert!(matches!(&reading.warnings[..], [warning] if warning.contains("header=true")), "{file}");
    }
    assert!(read(format!("# Undirected graph\n0,1\n{rest}")).warnings.is_empty());
}

#[test]
fn the_default_header_of_pandas_is_no_edge_above_words() {
    for (header, rows) in
        [("0,1", body(|_, u, v| format!("{u},film{v}"))), ("0,1,2", body(|_, u, v| format!("a{u},a{v},0.5")))]
    {
        assert!(read(format!("{header}\n{rows}")).graph == read(&rows).graph, "{rows}");
    }
}

#[test]
fn row_numbers_and_floats_are_no_nodes() {
    let clean = read(body(|_, u, v| format!("{u},{v}"))).graph;
    for (header, rows) in [
        ("index,0,1", body(|row, u, v| format!("{row},{u},{v}"))),
        (",Unnamed: 0,0,1", body(|row, u, v| format!("{row},{row},{u},{v}"))),
        ("X,boss,worker", body(|row, u, v| format!("{},{u},{v}", row + 1))),
        ("\"a\" \"b_\"", body(|_, u, v| format!("\"{}\" {u} {v}", u + 100))),
        ("column_0,column_1", body(|_, u, v| format!("{u},{v}"))),
        ("source,target", body(|_, u, v| format!("{u},{v}.0"))),
        ("", body(|_, u, v| format!("{u}.000e+00 {v}.000e+00"))),
        ("", body(|_, u, v| format!("[{u}, {v}.0]")).replacen('[', "[[", 1).replace("]\n[", "],[") + "]"),
    ] {
        assert!(read(format!("{header}\n{rows}")).graph == clean, "{header}\n{rows}");
    }
    assert_reads(&[("1.0 1\n1 1.1\n", "1-1.0 1-1.1"), ("1e50 1\n", "1-1e50"), ("1e+05 07\n", "07-100000")]);
    assert_refuses(&[(&body(|row, u, v| format!("{row},{u},{v}")), 1, "row number")]);
    assert_eq!(read(body(|row, _, _| format!("{row} {} {row}", row + 1))).graph.edge_count(), 20);
}

#[test]
fn the_headers_of_a_matrix_from_r_and_of_a_stacked_frame_are_no_edges() {
    for header in [r#""","V1","V2""#, ",boss,worker"] {
        assert_reads(&[(&format!("{header}\n1,ann,bob\n2,ann,cyd\n"), "ann-bob ann-cyd")]);
    }
    for header in [",,0", "level_0,level_1,0", "boss,worker,0"] {
        assert_reads(&[(&format!("{header}\n4,5,2.5\n4,6,3\n"), "4-5:2.5 4-6:3")]);
    }
    assert_reads(&[(",level_0,level_1,0\n0,ann,bob,2.5\n1,ann,cyd,3\n", "ann-bob:2.5 ann-cyd:3")]);
}

#[test]
fn a_weight_is_found_under_the_names_that_tools_give_it() {
    let headers = [
        "V1,V2,V3",
        "column_0,column_1,column_2",
        ",partner,flights",
        "a.name,b.name,r.weight",
        ":START_ID(Person),:END_ID(Person),weight:float",
    ];
    for header in headers {
        assert_reads(&[(&format!("{header}\nann,bob,2\nann,cyd,3\n"), "ann-bob:2 ann-cyd:3")]);
    }
}

#[test]
fn a_matrix_may_list_its_numbered_nodes_in_any_order() {
    let row =
        |node| (0..8).map(|other| if other == 7 - node { "1" } else { "0" }).collect::<Vec<_>>().join(",");
    let matrix = format!("5,3,1,7,2,4,6,0\n{}", (0..8).map(row).collect::<Vec<_>>().join("\n"));
    assert_reads(&[(&matrix, "0-5 1-4 2-7 3-6")]);
}

#[test]
fn the_columns_of_a_matrix_from_r_are_its_rows() {
    let matrix = |columns: &str, rows: [&str; 4]| {
        let cells = ["0,1,0,0", "1,0,0,0", "0,0,0,2", "0,0,2,0"];
        rows.iter()
            .zip(cells)
            .fold(format!("{columns}\n"), |text, (row, cells)| text + &format!("{row},{cells}\n"))
    };
    assert_reads(&[
        (&matrix(",V1,V2,V3,V4", ["1", "2", "3", "4"]), "1-2:1 3-4:2"),
        (&matrix("X9,X1,X2,X5", ["9", "1", "2", "5"]), "1-9:1 2-5:2"),
        (&matrix(",Ann.Lee,Bo,Cy.Wu,Di", ["Ann Lee", "Bo", "Cy-Wu", "Di"]), "Ann Lee-Bo:1 Cy-Wu-Di:2"),
    ]);
    assert_reads(&[("V1,V2,V3,V4\n1,1,0,0\n1,1,0,0\n0,0,1,1\n0,0,1,1\n", "V1-V2 V3-V4")]);
}

#[test]
fn the_default_header_of_pandas_is_no_row_of_a_table() {
    for (kind, clean, header, cells, own_row) in [
        ("pairs", "source,target", "0,1", 2, "0,39"),
        ("seeds", "source,target", "0,1", 2, "0,39"),
        ("scores", "source,target,score", "0,1,2", 3, "0,1,7"),
        ("labels", "node,label", "0,1", 2, "0,4"),
        ("features", "node,x,y", "0,1,2", 3, "0,4,4"),
    ] {
        // Features that are all different nodes would be another doubt.
        let second = |v| if kind == "features" { v % 3 } else { v };
        let tail = if cells == 2 { "" } else { ",2" };
        let rows = body(|_, u, v| format!("{u},{}{tail}", second(v)));
        // The node 0 has a row of its own, so the first is not that.
        let whole = format!("{rows}{own_row}\n");
        assert_same(kind, &format!("{clean}\n{whole}"), &[format!("{header}\n{whole}")]);

        let with_first = format!("{header}\n{rows}");
        assert_same(kind, &format!("{clean}\n{with_first}"), &[with_first.replace(',', " ")]);
        match table(kind, &with_first) {
            Ok(read) => {
                assert!(kind != "seeds" && read == table(kind, &format!("{clean}\n{with_first}")).unwrap())
            }
            Err(error) => assert_eq!((kind, error.fault, error.line), ("seeds", Fault::Ambiguous, Some(1))),
        }
    }
    for (kind, header, rows) in [
        ("labels", "0,1", body(|_, u, _| format!("{u},red"))),
        ("features", "0,1,2,3", body(|_, u, _| format!("{u},1,0,1"))),
    ] {
        assert_same(kind, &rows, &[format!("{header}\n{rows}")]);
    }
}

#[test]
fn a_table_numbered_from_0_does_not_pass_for_a_header_over_nodes_from_1() {
    let labels =
        |text: &str| read_labels(text.as_bytes(), None, &names(&["1", "2", "3"]), &Limits::default());
    assert_eq!(labels("0,1\n1,0\n2,0\n").unwrap_err().fault, Fault::UnknownNode);
    assert_eq!(labels("0,1\n1,0\n2,0\n3,1\n").unwrap().rows.len(), 3);
}

#[test]
fn row_numbers_are_no_nodes_of_a_table() {
    type Row = fn(usize, usize) -> String;
    let kinds: [(_, _, _, Row); 3] = [
        ("pairs", "yeast,human", "0,1", |u, v| format!("{u},{v}")),
        ("scores", "yeast,human,bits", "0,1,2", |u, v| format!("{u},{v},0.5")),
        ("labels", "employee,dept", "0,1", |u, v| format!("{u},{}", v % 3)),
    ];
    for (kind, words, numbers, cells) in kinds {
        let (plain, indexed) =
            (body(|_, u, v| cells(u, v)), body(|row, u, v| format!("{row},{}", cells(u, v))));
        let files = [
            format!(",{numbers}\n{indexed}"),
            format!("index,{numbers}\n{indexed}"),
            format!("Unnamed: 0,{words}\n{indexed}"),
            format!("X,{words}\n{indexed}"),
            format!("{words}\n{indexed}"),
            // Here the index is the nodes.
            format!("{}\n{plain}", &words[words.find(',').unwrap()..]),
            format!("{words}\n{}", body(|_, u, v| cells(u, v).replacen(',', ".0,", 1))),
        ];
        assert_same(kind, &plain, &files);
        match table(kind, &indexed) {
            Ok(read) => assert_eq!(read, table(kind, &plain).unwrap()),
            Err(error) => assert_eq!((kind, error.fault), ("pairs", Fault::Ambiguous)),
        }
    }
    let mistyped = format!(",0,1\n{}20,nobody,0\n", body(|row, u, v| format!("{row},{u},{v}")));
    assert_eq!(table("seeds", &mistyped).unwrap_err().line, Some(22));
    let features = body(|row, u, _| format!("{row},{u},0.5"));
    assert_eq!(table("features", &features).unwrap_err().fault, Fault::Ambiguous);
}

#[test]
fn tables_of_nodes_from_gephi_cytoscape_and_neo4j() {
    let files = |value: &str| {
        [
            format!("Id,Label,timeset,x\n{}", body(|row, u, _| format!("n{row},{u},,{value}"))),
            format!("Id,Label,x\n{}", body(|_, u, _| format!("{u},Ann {u},{value}"))),
            format!(
                "SUID,name,selected,shared name,x\n{}",
                body(|row, u, _| format!("{row},{u},false,{u},{value}"))
            ),
            format!("x:int,person:ID\n{}", body(|_, u, _| format!("{value},{u}"))),
            format!("index,node,x\n{}", body(|row, u, _| format!("{row},{u},{value}"))),
        ]
    };
    for kind in ["labels", "features"] {
        assert_same(kind, &body(|_, u, _| format!("{u},4")), &files("4"));
    }
    assert_same("labels", "5,red\n", &["node,label\n4,\n5,red\n".into()]);
}

#[test]
fn a_frame_in_json_may_have_any_orientation() {
    let files = [
        r#"[{"From":"a","To":"b"},{"To":"c","From":"b","weight":2}]"#,
        r#"[["a","b",null],["b","c",2]]"#,
        r#"{"source":{"0":"a","1":"b"},"target":{"0":"b","1":"c"},"weight":{"0":null,"1":2}}"#,
        r#"{"source":["a","b"],"target":["b","c"],"weight":[NaN,2]}"#,
        r#"{"columns":["source","target","weight"],"index":[0,1],"data":[["a","b",1],["b","c",2]]}"#,
        r#"{"schema":{},"data":[{"index":0,"src":"a","dst":"b","w":1},{"index":1,"src":"b","dst":"c","w":2}]}"#,
        r#"{"a":{"a":0,"b":1,"c":0},"b":{"a":1,"b":0,"c":2},"c":{"a":0,"b":2,"c":0}}"#,
    ];
    assert_reads(&files.map(|file| (file, "a-b:1 b-c:2")));
    assert_reads(&[
        (r#"{"0":{"boss":5,"aide":6},"1":{"boss":6,"aide":7},"2":{"boss":7,"aide":9}}"#, "5-6 6-7 7-9"),
        (r#"{"0":{"0":5,"1":6},"1":{"0":6,"1":7},"2":{"0":7,"1":9}}"#, "5-6 6-7 7-9"),
    ]);
}

#[test]
fn other_exports_are_refused_by_name() {
    for (file, words) in [
        (&b"\"_id\",\"_labels\",\"_start\",\"_end\",\"_type\"\n"[..], "Neo4j"),
        (b"@prefix a: <http://example.org/> .\n", "Turtle"),
        (b"\xd0\xcf\x11\xe0", ".xls"),
    ] {
        assert!(refusal(file).message.contains(words), "{}", refusal(file));
    }
}
