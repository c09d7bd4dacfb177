//! Tables of pairs, scores, labels and features, and the exports that feed them.

use iteralign::formats::export::{Cell, RowFormat, write_header, write_row};
use iteralign::formats::tables::{read_features, read_labels, read_pairs, read_scores, read_seeds};
use iteralign::formats::{Fault, Limits, ReadError};
use iteralign::graph::{Attributes, Graph, Names, Values};

use crate::samples::{floats, xlsx};
use crate::{gzip, utf16};

pub fn names(names: &[&str]) -> Names {
    Graph::from_pairs(names.iter().map(|name| (name, name))).names().clone()
}

fn pairs(table: impl AsRef<[u8]>) -> Result<Vec<(u32, u32)>, ReadError> {
    let (source, target) = (names(&["a", "b", "c"]), names(&["x", "y", "z"]));
    Ok(read_seeds(table.as_ref(), None, &source, &target, &Limits::default())?.rows)
}

/// Each column as its values with commas between them. Texts are in quotes.
pub fn values(attributes: Attributes) -> Vec<String> {
    let cells = |values: &Values| match values {
        Values::Numbers(numbers) => numbers.iter().map(f64::to_string).collect::<Vec<_>>(),
        Values::Texts(texts) => texts.iter().map(|text| format!("'{text}'")).collect(),
        _ => unreachable!(),
    };
    attributes.columns.iter().map(|column| cells(&column.values).join(",")).collect()
}

#[test]
fn pairs_as_people_and_jobs_write_them() {
    for table in [
        "a y\nb x",
        "a\ty\r\n\r\nb\tx\r\na\ty\r\n",
        "\u{feff}Known pairs;\r;\rSource;Target\r\"a\";\"y\"\rb; x\r",
        "Known pairs\n\na,y\nb,x\n",
        "Made by,Ann\nOn,Monday\n\nsource,target\n------,------\na,y\nb,x\n",
        ";a;y\n;b;x\n",
        "Known pairs,,\n,,\n,a,y\n,b,x\n",
        "# yeast human\na y\nb x\n",
        "Target,note,Source\ny,,a\nx,sure,b\n",
        ",0,1\n0,a,y\n1,b,x\n",
        "yeast,human,identity\na,y,0.5\nb,x,1\n",
        "source,target,confidence,iteration,more\na,y,0.5,1,\nb,x,1.0,2,\n",
        r#"[["a", "y"], ["b", "x"]]"#,
        "{\"source\":\"a\",\"target\":\"y\",\"confidence\":1}\n{\"target\":\"x\",\"source\":\"b\"}\n",
        r#"{"items": [{"source": "a", "target": "y"}, {"source": "b", "target": "x"}], "next": null}"#,
    ] {
        for form in [table.into(), gzip(table), utf16(table.trim_start_matches('\u{feff}'), u16::to_le_bytes)]
        {
            assert_eq!(pairs(form).map_err(|error| error.to_string()), Ok(vec![(0, 1), (1, 0)]), "{table}");
        }
    }
    for table in ["[]", "source,target,confidence,iteration\n"] {
        assert_eq!(pairs(table).unwrap(), []);
    }
}

#[test]
fn a_bad_pair_is_an_error_that_names_its_row() {
    for (table, fault, line) in [
        ("a,x\nb,nobody\n", Fault::UnknownNode, 2),
        ("n1,n5\nb,x\n", Fault::UnknownNode, 1),
        ("source,target\n\nx,a\n", Fault::UnknownNode, 3),
        ("a,x\nb,y\na,z\n", Fault::Contradiction, 3),
        ("a,x\nb", Fault::Malformed, 2),
        (r#"[["a", "x"], ["b", "x"]]"#, Fault::Contradiction, 2),
        (r#"[["a", "x"], ["b", "y"], ["c"]]"#, Fault::Malformed, 3),
    ] {
        let error = pairs(table).unwrap_err();
        assert_eq!((error.fault, error.line), (fault, Some(line)), "{table}: {error}");
    }
}

#[test]
fn an_accent_may_be_composed_in_one_file_and_not_in_the_other() {
    let (source, target) = (names(&["Zoë"]), names(&["Zoe\u{308}"]));
    assert_eq!(
        read_pairs("Zoe\u{308},Zoë".as_bytes(), None, &source, &target, &Limits::default()).unwrap().rows,
        [(0, 0)]
    );
}

#[test]
fn scores_also_from_blast() {
    let scores = |table: &str| {
        read_scores(table.as_bytes(), None, &names(&["a", "b"]), &names(&["x"]), &Limits::default())
            .map(|table| table.rows)
    };
    let hit = |query, bits| format!("{query}\tx\t98.5\t100\t1\t0\t1\t100\t1\t100\t1e-50\t{bits}\n");
    let blast = format!("# BLASTP\n# 3 hits found\n{}{}{}", hit("b", 7.0), hit("a", 1.0), hit("a", 2.5));
    for table in [
        &blast,
        "a;x;2,5\nb;x;7\n",
        "evalue,query,subject,bitscore\n0,a,x,2.5\n0,b,x,7",
        r#"[["a","x",2.5],["b","x",7]]"#,
    ] {
        assert_eq!(scores(table).unwrap(), [(0, 0, 2.5), (1, 0, 7.0)], "{table}");
    }
    assert_eq!(scores("a,x,1,2\n").unwrap_err().fault, Fault::Ambiguous);
    assert_eq!(scores("source,target,evalue\na,x,1e-9\n").unwrap_err().fault, Fault::Ambiguous);
    assert_eq!(scores("a,x,1\nb,x,inf\n").unwrap_err().line, Some(2));
}

#[test]
fn labels_and_features() {
    let (nodes, limits) = (names(&["1", "2"]), Limits::default());
    let labels = |table: &str| read_labels(table.as_bytes(), None, &nodes, &limits).map(|table| table.rows);
    for table in
        ["1,motor neuron\n2,7\n", "Class\tNode\nmotor neuron\t1\n7\t2", r#"[["1","motor neuron"],[2,7]]"#]
    {
        assert_eq!(labels(table).unwrap(), [(0, "motor neuron".into()), (1, "7".into())], "{table}");
    }
    assert_eq!(labels("1,a\n1,b\n").unwrap_err().fault, Fault::Contradiction);

    let features =
        |table: &str| read_features(table.as_bytes(), None, &nodes, &limits).map(|table| values(table.rows));
    let wanted = ["-3,0.5", "4,1"];
    for table in [
        "2 0.5 1\n1 -3 4",
        "2 0,5 1\n1 -3 4,0",
        "cell;x;y\n2;0,5;1\n1;-3;4",
        ",0,1\n2,.5,1\n1,-3,4",
        "[[2,0.5,1],[1,[-3,4]]]",
    ] {
        assert_eq!(features(table).unwrap(), wanted, "{table}");
    }
    assert_eq!(features("9 1 2\n8 3 4").unwrap_err().fault, Fault::UnknownNode);
    assert_eq!(features("[[1,1,2],[2,3]]").unwrap_err().line, Some(2));
    assert_eq!(features("node x y\n1 1 2\n1 3 4").unwrap_err().fault, Fault::Contradiction);
}

#[test]
fn features_may_be_numbers_texts_or_missing() {
    let read =
        |table: &[u8]| read_features(table, None, &names(&["a", "b", "c"]), &Limits::default()).unwrap();
    for table in [
        &b"node,age,element\nb,NA,Na\na,3.5,\n"[..],
        b"age;Node;element\n3,5;a;NULL\n;b;Na\n",
        br#"[{"node": "a", "age": 3.5, "element": null}, {"element": "Na", "node": "b"}]"#,
        br#"{"a": {"age": 3.5}, "b": {"age": null, "element": "Na"}}"#,
        &xlsx(&[("a", "node,age,element\na,3.5\nb,,Na")]),
    ] {
        let table = read(table);
        assert!(
            table.rows.columns.iter().map(|column| &column.name).eq(["age", "element"])
                && table.warnings.is_empty()
        );
        assert_eq!(values(table.rows), ["3.5,NaN,NaN", "'','Na',''"]);
    }
    assert_eq!(values(read(br#"[["a", null, "x"], ["c", 2, null]]"#).rows), ["NaN,NaN,2", "'x','',''"]);
    assert_eq!(values(read(b"node,selected\na,1\nb,0\n").rows), ["1,0,NaN"]);
    assert!(read(b"node,age\na,1\nb,2\nc,3 years\n").warnings[0].contains("\"age\""));
}

#[test]
fn rows_for_unknown_nodes_are_skipped_unless_they_are_seeds_or_most() {
    let (nodes, limits) = (names(&["a", "b", "c"]), Limits::default());
    let truth = |table: &str| read_pairs(table.as_bytes(), None, &nodes, &nodes, &limits);
    let table = truth("a,b\nghost,a\nb,c\nc,\n").unwrap();
    assert_eq!(table.rows, [(0, 1), (1, 2)]);
    assert!(
        matches!(&table.warnings[..], [warning] if warning.contains("1 of 4") && warning.contains("line 2"))
    );
    assert_eq!(truth("a,b\nghost,a\nb,ghost\n").unwrap_err().fault, Fault::UnknownNode);
    assert_eq!(pairs("a,x\nb,y\nghost,z\n").unwrap_err().fault, Fault::UnknownNode);
    assert_eq!(pairs(r#"{"a": "y", "b": "x"}"#).unwrap(), [(0, 1), (1, 0)]);
}

#[test]
fn without_a_column_of_nodes_the_rows_are_the_numbered_nodes() {
    let limits = Limits::default();
    for nodes in [names(&["0", "1", "2"]), names(&["1", "2", "3"])] {
        for table in [
            &b"0.5 1\n1.5 2\n2.5 3\n"[..],
            b"x,y\n0.5,1\n1.5,2\n2.5,3\n",
            &floats("3, 2", &[0.5, 1.0, 1.5, 2.0, 2.5, 3.0]),
        ] {
            assert_eq!(
                values(read_features(table, None, &nodes, &limits).unwrap().rows),
                ["0.5,1.5,2.5", "1,2,3"]
            );
        }
        let labels = read_labels(br#"["x", null, "y"]"#, None, &nodes, &limits).unwrap();
        assert_eq!((labels.rows, labels.warnings.len()), (vec![(0, "x".into()), (2, "y".into())], 1));
        for matrix in [
            &b"0.5 0 0\n0 0 0.25\n0 0 0\n"[..],
            &floats("3, 3", &[0.5, 0.0, 0.0, 0.0, 0.0, 0.25, 0.0, 0.0, 0.0]),
        ] {
            assert_eq!(
                read_scores(matrix, None, &nodes, &nodes, &limits).unwrap().rows,
                [(0, 0, 0.5), (1, 2, 0.25)]
            );
        }
        assert!(
            read_features(b"0.5 1\n1.5 2\n", None, &nodes, &limits).unwrap_err().message.contains("2 rows")
        );
    }
    let (numbered, named) = (names(&["0", "1", "2"]), names(&["a", "b"]));
    assert_eq!(
        read_seeds(b"[2, -1, 0]", None, &numbered, &numbered, &limits).unwrap().rows,
        [(0, 2), (2, 0)]
    );
    assert_eq!(
        read_scores(b",b,a\na,1,\nb,2,3\n", None, &named, &named, &limits).unwrap().rows,
        [(0, 1, 1.0), (1, 0, 3.0), (1, 1, 2.0)]
    );
}

const COLUMNS: [&str; 4] = ["source", "target", "confidence", "iteration"];

fn export<'a>(format: RowFormat, names: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let mut out = Vec::new();
    write_header(format, &COLUMNS, &mut out);
    for name in names {
        let cells = [Cell::Text(name), Cell::Text(name), Cell::Number(0.97), Cell::Integer(3)];
        write_row(format, &COLUMNS, &cells, &mut out);
    }
    out
}

#[test]
fn exports_are_plain_where_they_can_be() {
    let text = |format| String::from_utf8(export(format, ["=1"].into_iter())).unwrap();
    assert_eq!(text(RowFormat::Csv), "source,target,confidence,iteration\n'=1,'=1,0.97,3\n");
    assert_eq!(
        text(RowFormat::Ndjson),
        "{\"source\":\"=1\",\"target\":\"=1\",\"confidence\":0.97,\"iteration\":3}\n"
    );
}

#[test]
fn every_name_survives_an_export_and_none_is_a_formula() {
    let pieces = [
        "'", "=", "-", "+", "@", "#", "%", " ", "\"", "\n", "\r", "\t", ",", ";", "|", "{", "\\", "é", "1",
        "source", "\u{a0}",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for count in (0..300).map(|case| 1 + case % 7 * (case % 50)) {
        let mut name =
            || (0..random.usize(1..4)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let list: Vec<_> = (0..count).map(|_| name()).collect();
        let nodes = names(&list.iter().map(String::as_str).collect::<Vec<_>>());
        let wanted: Vec<_> = (0..nodes.len() as u32).map(|node| (node, node)).collect();
        for format in [RowFormat::Csv, RowFormat::Ndjson] {
            let read = read_seeds(&export(format, nodes.iter()), None, &nodes, &nodes, &Limits::default())
                .map(|table| table.rows);
            assert_eq!(read.map_err(|error| error.to_string()).as_ref(), Ok(&wanted), "{list:?}");
        }
        for row in csv::Reader::from_reader(&export(RowFormat::Csv, nodes.iter())[..]).records() {
            let cell = &row.unwrap()[0];
            let is_word = |rest: &str| rest.chars().all(char::is_alphanumeric);
            let is_signed_word = cell.strip_prefix(['+', '-', '@']).is_some_and(is_word);
            let is_formula =
                cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
            assert!(is_signed_word || !is_formula, "{cell:?}");
        }
    }
}
