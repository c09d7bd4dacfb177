//! Tables of pairs, scores, labels and features, and the exports that feed them.

use iteralign::formats::export::{Cell, RowFormat, write_header, write_row};
use iteralign::formats::tables::{read_features, read_labels, read_pairs, read_scores, read_seeds};
use iteralign::formats::{Fault, Limits, ReadError};
use iteralign::graph::{Attributes, Graph, Names, Values};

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
            assert!(
                !cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell.starts_with(['\t', '\r']),
                "{cell:?}"
            );
        }
    }
}
