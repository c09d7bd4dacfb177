//! The types of edges and the attributes of nodes, from every format that holds them.

use iteralign::graph::Graph;

use crate::tables::values;
use crate::{hints, read, show, try_read};

/// Each typed edge as `from type to`.
fn types(graph: &Graph) -> String {
    let Some(typed) = graph.typed_edges() else { return "untyped".into() };
    let edges = typed.edges().iter().map(|edge| {
        let repeats = if edge.weight == 1.0 { String::new() } else { format!(":{}", edge.weight) };
        format!(
            "{} {} {}{repeats}",
            graph.names().get(edge.from),
            typed.names().get(edge.kind),
            graph.names().get(edge.to)
        )
    });
    edges.collect::<Vec<_>>().join(", ")
}

fn attributes(graph: &Graph) -> String {
    let columns = graph.attributes().columns.iter().zip(values(graph.attributes().clone()));
    columns.map(|(column, values)| format!("{}={values}", column.name)).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_format_gives_the_same_types() {
    for file in [
        "source target weight type\na b 1 pd\na b 1 pp\nb c 1 pp\n",
        "Source,Target,Type,Relation\na,b,Undirected,pd\na,b,Undirected,pp\nb,c,Undirected,pp\n",
        "from,to,type,layer\na,b,link,pd\na,b,link,pp\nb,c,link,pp\n",
        "a pd b\nb pp a c\n",
        "a b {'kind': 'pd'}\na b {'kind': 'pp'}\nb c {'kind': 'pp'}\n",
        r#"{"edges": [["a", "b", null, "pd"], ["a", "b", 1, "pp"], ["b", "c", {"type": "pp"}]]}"#,
        r#"[{"Source":"a","Target":"b","Layer":"pd"},{"Source":"a","Target":"b","Layer":"pp"},{"Source":"b","Target":"c","Layer":"pp"}]"#,
        "*Vertices 3\n1 a\n2 b\n3 c\n*Edges :1 \"pd\"\n1 2\n*Edgeslist :2 \"pp\"\n2 1 3\n",
        "LEDA.GRAPH\nstring\nstring\n-2\n3\n|{a}|\n|{b}|\n|{c}|\n3\n1 2 0 |{pd}|\n1 2 0 |{pp}|\n2 3 0 |{pp}|\n",
        "graph [ node [ id a ] node [ id b ] node [ id c ] edge [ source a target b bond \"pd\" ]\n\
         edge [ source a target b bond \"pp\" ] edge [ source b target c bond \"pp\" ] ]",
        "<graphml><key id='t' for='edge' attr.name='interaction'><default>pp</default></key><graph>\
         <edge source='a' target='b'><data key='t'>pd</data></edge><edge source='a' target='b'/>\
         <edge source='b' target='c'/></graph></graphml>",
        "<gexf><graph><attributes class='edge'><attribute id='0' title='relation'><default>pp</default>\
         </attribute></attributes><edge source='a' target='b'><attvalue for='0' value='pd'/></edge>\
         <edge source='a' target='b'/><edge source='b' target='c'/></graph></gexf>",
    ] {
        let graph = read(file).graph;
        assert_eq!(
            (types(&graph), show(&graph)),
            ("a pd b, a pp b, b pp c".into(), "a-b b-c".into()),
            "{file}"
        );
    }
}

#[test]
fn triples_are_arcs_and_keep_their_loops_and_repeats() {
    for file in
        ["head,relation,tail\nb,p,a\nb,p,a\na,q,a\n", "<b> <p> <a> .\n<b> <p> <a> <g> .\n<a> <q> <a> .\n"]
    {
        assert_eq!(types(&read(file).graph), "a q a, b p a:2", "{file}");
    }
    let graph = read("_:x <p> <a> .\n<a> <name> \"A \\u00e9\"@fr .\n<a> <age> \"7\"^^<int> .\n").graph;
    assert_eq!((show(&graph), attributes(&graph)), ("_:x>a".into(), "age=NaN,7 name='','A é'".into()));
}

#[test]
fn types_must_tell_edges_apart_unless_a_hint_asks_for_them() {
    let typed = |file: &str, query| try_read(file, &hints(query)).map(|reading| types(&reading.graph));
    let ids: String = (0..20).map(|node| format!("{node},{},e{node}\n", node + 1)).collect();
    for (file, query) in [
        ("a pp b\nb pp c\n", ""),
        ("a pp b\nb pd c\n", "type_column=none"),
        (&format!("from,to,label\n{ids}"), ""),
    ] {
        assert_eq!(typed(file, query).unwrap(), "untyped", "{file}");
    }
    let file = "from,to,airline\na,b,LH\nb,c,\n";
    assert!(read(file).warnings[0].contains("\"airline\""));
    assert_eq!(typed(file, "type_column=Airline").unwrap(), "a LH b, b  c");
    assert_eq!(typed("graph [ node [ id 1 ] ]", "type_column=x").unwrap_err().field, Some("type_column"));
}

#[test]
fn types_survive_being_read_by_several_threads() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut rows: Vec<_> =
        (0..80_000).map(|row| [random.u32(..500), random.u32(..500), random.u32(..1 + row / 100)]).collect();
    let text: String = rows.iter().map(|[from, to, kind]| format!("{from} {to} 1 {kind}\n")).collect();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let graph = threads
        .install(|| try_read(format!("source target weight type\n{text}"), &hints("directed=true")))
        .unwrap()
        .graph;
    let typed = graph.typed_edges().unwrap();
    rows.sort_unstable();
    rows.dedup();
    assert!(
        typed
            .edges()
            .iter()
            .map(|edge| [edge.from, edge.to, typed.names().get(edge.kind).parse().unwrap()])
            .eq(rows)
    );
}

#[test]
fn every_format_gives_the_same_attributes_without_the_drawing() {
    for file in [
        r#"{"nodes": [{"id": "b", "element": "Na", "mass": NaN, "same": "b"},
            {"id": "a", "element": "C", "mass": 12}], "links": []}"#,
        r#"{"options": {}, "nodes": [{"key": "a", "attributes": {"element": "C", "mass": 12.0}},
            {"key": "b", "attributes": {"element": "Na", "x": 1, "index": 1, "vx": 0, "vy": 0}}], "edges": []}"#,
        r#"{"elements": {"nodes": [{"data": {"id": "7", "SUID": 7, "name": "a", "element": "C", "mass": 12}},
            {"data": {"id": "8", "name": "b", "element": "Na", "selected": true}, "position": {"x": 1}}]}}"#,
        "graph [ node [ id 0 label \"a\" element \"C\" mass 12 graphics [ x 1 ] ] node [ id 1 label \"b\" element \"Na\" ] ]",
        "*Vertices 2\n1 a 0.1 0.2 ellipse bc Red element C\n2 b 0 0 element Na\n*Edges\n*Vector mass\n*Vertices 2\n12\nNA\n",
        "<graphml><key id='e' for='node' attr.name='element'><default>C</default></key><graph><node id='a'>\
         <data key='mass'>12</data><port name='p'><data key='e'>O</data></port></node>\
         <node id='b'><data key='e'>Na</data></node></graph></graphml>",
        "<gexf><graph><attributes class='node'><attribute id='0' title='element'><default>Na</default></attribute>\
         <attribute id='1' title='mass'/></attributes><node id='1' label='a'><attvalue for='0' value='C'/>\
         <attvalue for='1' value='12'/><viz:size value='3'/></node><node id='2' label='b'/></graph></gexf>",
    ] {
        let graph = read(file).graph;
        assert_eq!(
            (show(&graph), attributes(&graph)),
            ("a b".into(), "element='C','Na' mass=12,NaN".into()),
            "{file}"
        );
    }
    for file in [
        r#"{"nodes": [{"id": 5, "pos": [0.5, 2], "on": true}], "edges": []}"#,
        "graph [ node [ id 5 pos 0.5 pos 2 on 1 ] ]",
    ] {
        assert_eq!(attributes(&read(file).graph), "on=1 pos[0]=0.5 pos[1]=2");
    }
}

#[test]
fn colours_and_shapes_are_attributes() {
    for file in [
        r#"{"nodes": [{"id": "a", "color": "red", "shape": "round"}], "links": []}"#,
        "graph [ node [ id a color \"red\" shape \"round\" ] ]",
        "<graphml><graph><node id='a'><data key='color'>red</data><data key='shape'>round</data></node></graph></graphml>",
        "*Vertices 1\n1 a 0.0 0.0 round color red\n*Edges\n",
        "*Vertices 1\n1 a round ic red\n*Edges\n",
    ] {
        assert_eq!(attributes(&read(file).graph), "color='red' shape='round'", "{file}");
    }
    let pixel = read(r#"{"nodes": [{"id": 0, "r": 1, "g": 2, "b": 3, "x": 4}], "links": []}"#);
    assert_eq!(attributes(&pixel.graph), "b=3 g=2 r=1 x=4");
    assert!(read("from,to,colour\na,b,red\n").warnings[0].contains("\"colour\""));
}

#[test]
fn an_attribute_that_is_left_out_is_named() {
    let node = |data: &str| read(format!("<graphml><graph><node id='a'>{data}</node></graph></graphml>"));
    let numbered = node("<data key='id'>7</data><data key='index'>0</data>");
    assert!(matches!(&numbered.warnings[..], [warning] if warning.contains(r#""id", "index" are not used"#)));
    let drawn = node(&["size", "r", "g", "b", "x"].map(|key| format!("<data key='{key}'>1</data>")).concat());
    assert!(drawn.warnings.is_empty() && drawn.notes.iter().any(|note| note.contains(r#""x" are not used"#)));
    assert_eq!([attributes(&numbered.graph), attributes(&drawn.graph)], ["", ""]);
}

#[test]
fn the_ids_that_networkx_writes_are_the_names_unless_a_hint_picks_an_attribute() {
    for file in [
        r#"{"multigraph": false, "nodes": [{"label": 1, "id": 0}, {"label": 0, "id": 1}], "edges": []}"#,
        r#"{"multigraph": false, "elements": {"nodes": [{"data": {"label": 1, "id": "0", "value": 0, "name": "0"}},
            {"data": {"label": 0, "id": "1", "value": 1, "name": "1"}}]}}"#,
        "<graphml><key id='d0' attr.name='label'/><graph><node id='0'><data key='d0'>1</data></node>\
         <node id='1'><data key='d0'>0</data></node></graph></graphml>",
        "<gexf><meta><creator>NetworkX 3</creator></meta><graph><node id='0' label='1'/><node id='1' label='0'/></graph></gexf>",
    ] {
        assert_eq!(attributes(&read(file).graph), "label=1,0", "{file}");
        assert_eq!(attributes(&try_read(file, &hints("name_attribute=label")).unwrap().graph), "");
        assert_eq!(try_read(file, &hints("name_attribute=x")).unwrap_err().field, Some("name_attribute"));
    }
    assert_eq!(show(&read("graph [ node [ id 0 label \"(0,'a')\" ] ]").graph), "(0, 'a')");
}
