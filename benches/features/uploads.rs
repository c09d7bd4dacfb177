//! One graph in every format, plain and gzipped.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::harness::Server;
use crate::{Bench, files, median, once, row};

const FORMATS: &str =
    "edgelist adjacency adjlist sif mtx graphml gml gexf pajek leda json node-link cytoscape parquet npz";
/// A matrix in text grows with the square of the nodes.
const MOST_MATRIX_NODES: usize = 10_000;

pub fn run(bench: &Bench) {
    let server = Server::start(&[]);
    bench.write("edge", "a,b\n");
    for format in FORMATS.split(' ') {
        let name = format!("upload/{format}");
        if !bench.wants(&name) || format == "adjacency" && bench.nodes > MOST_MATRIX_NODES {
            continue;
        }
        let plain = write(format, bench.nodes, &bench.source);
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(&plain).unwrap();
        for (name, file) in [(name.clone(), plain), (format!("{name}, gzipped"), gzip.finish().unwrap())] {
            let (http, graph) = median(|| server.send("POST", "/graphs", &[], &file).expect(201));
            assert_eq!(graph["edges"], bench.source.len(), "{name}");
            let path = format!("/graphs/{}", graph["id"].as_str().unwrap());
            let (deletion, _) = once(|| server.delete(&path).expect(204));
            bench.write("graph", &file);
            // With no memory for the job, the command ends once it has read the files.
            let command = bench.align(&["graph", "edge", "--job-memory", "1"], 4);
            let megabytes = file.len() as f64 / 1e6;
            row(&name, http, Some(command), format!("{megabytes:.1} MB, deleted in {deletion:.1?}"));
        }
    }
}

fn write(format: &str, count: usize, pairs: &[(usize, usize)]) -> Vec<u8> {
    // Nodes are numbered from 1, as Matrix Market, Pajek and LEDA need.
    let nodes = |line: fn(usize) -> String, between| (1..=count).map(line).collect::<Vec<_>>().join(between);
    let edges = |line: fn(usize, usize) -> String, between| {
        pairs.iter().map(|(u, v)| line(u + 1, v + 1)).collect::<Vec<_>>().join(between)
    };
    let ends =
        || -> [Vec<i32>; 2] { <(_, _)>::from_iter(pairs.iter().map(|&(u, v)| (u as i32, v as i32))).into() };
    let size = pairs.len();
    let text = match format {
        "edgelist" => edges(|u, v| format!("a{u},a{v}"), "\n"),
        "sif" => edges(|u, v| format!("a{u} pp a{v}"), "\n"),
        "adjacency" => {
            let mut matrix = format!("{}0\n", "0,".repeat(count - 1)).repeat(count).into_bytes();
            pairs.iter().for_each(|(u, v)| matrix[2 * (u * count + v)] = b'1');
            return matrix;
        }
        "adjlist" => {
            let mut lines: Vec<_> = (0..count).map(|u| format!("a{u}")).collect();
            pairs.iter().for_each(|&(u, v)| lines[u] += &format!(" a{v}"));
            let lines = lines.join("\n");
            format!("#make.py\n# GMT Thu Jan  1 00:00:00 1970\n# \n{lines}")
        }
        "mtx" => format!(
            "%%MatrixMarket matrix coordinate pattern symmetric\n{count} {count} {size}\n{}\n",
            edges(|u, v| format!("{v} {u}"), "\n")
        ),
        "graphml" => format!(
            r#"<graphml><graph edgedefault="undirected">{}{}</graph></graphml>"#,
            nodes(|u| format!(r#"<node id="a{u}"/>"#), "\n"),
            edges(|u, v| format!(r#"<edge source="a{u}" target="a{v}"/>"#), "\n")
        ),
        "gexf" => format!(
            "<gexf><graph><nodes>{}</nodes><edges>{}</edges></graph></gexf>",
            nodes(|u| format!(r#"<node id="{u}" label="a{u}"/>"#), "\n"),
            edges(|u, v| format!(r#"<edge source="{u}" target="{v}"/>"#), "\n")
        ),
        "gml" => format!(
            "graph [\n{}\n{}\n]",
            nodes(|u| format!(r#"node [ id {u} label "a{u}" ]"#), "\n"),
            edges(|u, v| format!("edge [ source {u} target {v} ]"), "\n")
        ),
        "pajek" => format!(
            "*Vertices {count}\n{}\n*Edges\n{}\n",
            nodes(|u| format!(r#"{u} "a{u}""#), "\n"),
            edges(|u, v| format!("{u} {v}"), "\n")
        ),
        "leda" => format!(
            "LEDA.GRAPH\nstring\nvoid\n-2\n{count}\n{}\n{size}\n{}\n",
            nodes(|u| format!("|{{a{u}}}|"), "\n"),
            edges(|u, v| format!("{u} {v} 0 |{{}}|"), "\n")
        ),
        "json" => format!(r#"{{"edges": [{}]}}"#, edges(|u, v| format!(r#"["a{u}", "a{v}"]"#), ", ")),
        "node-link" => format!(
            r#"{{"nodes": [{}], "links": [{}]}}"#,
            nodes(|u| format!(r#"{{"id": "a{u}"}}"#), ", "),
            edges(|u, v| format!(r#"{{"source": "a{u}", "target": "a{v}"}}"#), ", ")
        ),
        "cytoscape" => format!(
            r#"{{"elements": {{"nodes": [{}], "edges": [{}]}}}}"#,
            nodes(|u| format!(r#"{{"data": {{"id": "{u}", "name": "a{u}"}}}}"#), ", "),
            edges(|u, v| format!(r#"{{"data": {{"source": "{u}", "target": "{v}"}}}}"#), ", ")
        ),
        "parquet" => {
            let [from, to] = ends().map(|ends| ends.into_iter().map(i64::from).collect::<Vec<_>>());
            return files::parquet_of(&[(&vec![1.0; size], [&from, &to])], Default::default());
        }
        "npz" => {
            let ([rows, columns], length) = (ends(), &format!("{size},")[..]);
            let arrays: [(_, _, &[i32]); 4] = [
                ("shape", "2,", &[count as i32; 2]),
                ("row", length, &rows),
                ("col", length, &columns),
                ("data", length, &vec![1; size]),
            ];
            return files::npz("coo", &arrays);
        }
        _ => unreachable!("no writer for {format}"),
    };
    text.into()
}
