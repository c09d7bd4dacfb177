//! The formats that have a specification.

use crate::samples::{GRAPH, TEXTS};
use crate::{assert_reads, assert_refuses, gzip, hints, read, refusal, show, try_read, utf16};

#[test]
fn every_format_and_encoding_gives_the_same_graph() {
    let wanted = read(TEXTS[0].1).graph;
    assert_eq!(show(&wanted), GRAPH);
    for &(format, text) in TEXTS {
        let (start, end) = text.split_at(text.len() / 2);
        let forms = [
            text.into(),
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "\n \n").into(),
            utf16(text, u16::to_le_bytes),
            gzip(utf16(text, u16::to_be_bytes)),
            [gzip(start), gzip(end)].concat(),
        ];
        for form in forms {
            let reading = read(&form);
            assert_eq!((reading.format, &reading.graph), (format, &wanted), "{text}");
        }
        let hints = hints(&format!("format={format}&weight_column=none"));
        assert_eq!(show(&try_read(text, &hints).unwrap().graph), "1-2 1-3 2-3 3-4");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let closed = |format: &&str| ["graphml", "gexf", "gml", "leda", "json", "cytoscape"].contains(format);
    for (format, text) in TEXTS.iter().filter(|(format, _)| closed(format)) {
        for end in 30..text.len() {
            assert!(refusal(&text[..end]).line.is_some(), "{format} cut at {end}");
        }
    }
    let packed = gzip(TEXTS[0].1);
    (2..packed.len()).for_each(|end| assert!(refusal(&packed[..end]).message.contains("gzip")));
}

#[test]
fn directions_follow_the_file() {
    assert_reads(&[
        ("*Vertices 3\n*Arcs :1 \"a\"\n1 2\n*Edges\n2: 2 3\n", "1>2 2>3 3>2"),
        ("*Vertices 3 1\n*Matrix\n1 1\n", "1-2 1-3"),
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] directed 1 ]", "2>1"),
        (r#"{"edges": [["b", "a"]], "nodes": ["c"], "directed": true}"#, "b>a c"),
        ("{\"source\": 1, \"target\": 2}\n{\"target\": 3, \"source\": 2}\n", "1-2 2-3"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 1\n2 1\n", "2>1 3"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n2 1\n1 2\n", "1-2"),
        ("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n", "column:1-row:1 column:2"),
        ("%%MatrixMarket matrix array integer general\n2 2\n0\n3\n0\n0\n", "2>1:3"),
        ("%%MatrixMarket matrix array real skew-symmetric\n2 2\n3\n", "1>2:-3 2>1:3"),
        ("%%MatrixMarket matrix coordinate complex hermitian\n2 2 1\n2 1 3 4\n", "1-2:5"),
        (
            "<graphml><graph edgedefault='undirected'><node id='a'><graph edgedefault='directed'><node id='b'/>\
             <node id='c'/><edge source='b' target='c'/></graph></node><edge source='a' target='b'/></graph></graphml>",
            "a>b b>a b>c",
        ),
    ]);
}

#[test]
fn labels_name_the_nodes_only_where_they_are_unique() {
    assert_reads(&[
        (
            "graph [ node [ id 1 label \"caf&eacute; &#945; &yuml;\" ] node [ id 2 label \"R&D\" ] ]",
            "R&D café α ÿ",
        ),
        ("graph [ node [ id 1 label \"a\" ] node [ id 2 label \"a\" ] ]", "1 2"),
        ("graph [ node [ id 1 label \"a\" ] node [ id 2 ] ]", "1 2"),
        (r#"{"multigraph": false, "nodes": [{"id": [0, "a"], "name": "x"}], "edges": []}"#, "(0, 'a')"),
        (
            "<graphml><key id='d0' for='node' attr.name='name'/><graph><node id='P53'><data key='d0'>x</data>\
             </node></graph></graphml>",
            "P53",
        ),
        (
            "<graphml><graph><node id='n0'><data key='d6'><y:Shape>\n<y:NodeLabel>A &amp; B<y:Model>x</y:Model>\n\
             </y:NodeLabel><y:NodeLabel>z</y:NodeLabel><node id='q'/></y:Shape></data></node></graph></graphml>",
            "A & B",
        ),
    ]);
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><gexf><graph><node id='\xe9'/></graph></gexf>";
    assert_eq!(show(&read(latin).graph), "é");
}

#[test]
fn files_that_other_readers_accept() {
    assert_reads(&[
        (r#"{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "b", "target": "a"}]}"#, "a-b"),
        (r#"{"nodes": [{"id": 1}, {"id": 2}], "links": [{"Source": 0, "Target": 1}]}"#, "1-2"),
        (
            r#"{"nodes": [{"id": 1}, {"id": 2}], "adjacency": [[{"id": 2, "weight": 3}], [{"id": 1, "weight": 3}]]}"#,
            "1-2:3",
        ),
        (
            r#"{"options": {"type": "directed"}, "nodes": [{"key": "a"}, {"key": "b"}],
            "edges": [{"source": "b", "target": "a", "attributes": {"weight": 2}}]}"#,
            "b>a:2",
        ),
        (r#"[{"group": "nodes", "data": {"id": "a", "source": "x", "target": "y"}}]"#, "a"),
        (r#"{"a": ["b"], "b": ["a"], "c": []}"#, "a-b c"),
        (r#"{"a": {"b": {"weight": 2}}, "b": {}}"#, "a>b:2"),
        ("graph [ node [ id 1 label \"say \\\"hi\\\"\" ] node [ label \"C:\\\" ] ]", "C:\\ say \"hi\""),
        ("My class\n*Vertices 2\n*Edges\n1 2\n", "1-2"),
        ("LEDA.GRAPH\nvoid\nvoid\n-2\n2\n|{}|\n|{}|\n1\n1 2 0 |{}|\n# version\nGraphWin 1.4\n1 -10\n", "1-2"),
    ]);
    assert_eq!(show(&read(b"graph [ node [ id 1 label \"caf\xe9\" ] ]").graph), "café");
}

#[test]
fn a_flaw_that_other_readers_pass_over_is_a_warning() {
    for (file, graph, words) in [
        ("<graphml><graph><node id='a'/><edge source='a' target='b'/></graph></graphml>", "a-b", "declare"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1 4\n", "1-2", "pattern"),
        ("*Vertices 2\r1 \"a\"\r", "2 a", "cut short"),
        ("*Vertices 2\n*Notes\nby me\n*Edges\n1 2\n", "1-2", "*Notes"),
        ("*Vertices 2\n*Matrix\n0 1 1\n1 0 1\n", "1-2", "more cells"),
        ("a pp b\nb pp c\nd pp", "a-b b-c d", "without a target"),
    ] {
        let reading = read(file);
        assert_eq!(show(&reading.graph), graph);
        assert!(
            matches!(&reading.warnings[..], [warning] if warning.contains(words)),
            "{:?}",
            reading.warnings
        );
    }
}

#[test]
fn a_malformed_file_is_refused_at_its_line() {
    assert_refuses(&[
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n", 3, "1 of 2 entries"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n2 1\n", 4, "more entries"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n0 2\n", 3, "outside"),
        ("%%MatrixMarket matrix coordinate real general\n", 1, "size line"),
        ("*Vertices 2\r\n*Edges\r\n1 3\r\n", 3, "outside"),
        ("*Vertices 2\n*Matrix\n0 1\n1\n", 4, "3 of its"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 9 ]\n]", 3, "\"9\""),
        ("graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]", 3, "two nodes"),
        ("<graphml>\n<graph>\n<hyperedge/></graph></graphml>", 3, "hyperedges"),
        ("<graphml>\n<graph/>\n<graph/></graphml>", 3, "more than one"),
        ("<graphml>\n<graph>\n</node></graphml>", 3, "well-formed"),
        (r#"{"edges": [["a", "b"], ["a"]]}"#, 2, "[source, target]"),
        (r#"{"edges": [["a", "b", "heavy"]]}"#, 1, "number"),
        (r#"{"edgs": [["a", "b"]]}"#, 1, "edgs"),
        (r#"{"edges": [["a", null]]}"#, 1, "null"),
        (r#"{"edges": [["a", "b"]], "direted": true}"#, 1, "direted"),
        ("{\"edges\": [\n[\"a\", \"b\"],\n]}", 3, "JSON"),
    ]);
}

#[test]
fn entities_of_a_dtd_are_never_expanded() {
    let dtd = "<!DOCTYPE graphml [<!ENTITY x 'text'>]>\n<graphml><graph>\n";
    assert_refuses(&[
        (&format!("{dtd}<node id='&x;'/></graph></graphml>"), 3, "entity"),
        (&format!("{dtd}<node id='a'><data key='name'>&x;</data></node></graph></graphml>"), 3, "entity"),
    ]);
}
