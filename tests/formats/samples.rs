//! One small weighted graph, written in every format.

use std::io::{Cursor, Write};
use std::sync::Arc;

use parquet::data_type::{DoubleType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

pub const GRAPH: &str = "1-2:1.5 1-3:2 2-3:1 3-4:4";

pub const TEXTS: &[(&str, &str)] = &[
    ("edgelist", "# a comment\n3 4 4\n2 1 1.5\n1 3 2\n2 3 1\n"),
    ("edgelist", "Weight;Target;Source\n\"1,5\";2;1\n2;3;1\n1;3;2\n4;4;3\n"),
    (
        "edgelist",
        "1 2 {'weight': 1.5, 'note': 'a, b'}\n1 3 {'weight': np.int64(2)}\n2 3 {}\n3 4 {'weight': 4}\n",
    ),
    ("adjacency", ",1,2,3,4\n1,0,1.5,2,\n2,1.5,0,1,\n3,2,1,0,4\n4,,,4,0\n"),
    ("mtx", "%%MatrixMarket matrix coordinate real symmetric\n%\n4 4 4\n2 1 1.5\n3 1 2\n3 2 1\n4 3 4\n"),
    ("mtx", "%%MatrixMarket matrix array real symmetric\n4 4\n0\n1.5\n2\n0\n0\n1\n0\n0\n4\n0\n"),
    (
        "graphml",
        r#"<?xml version="1.0"?>
<graphml><key id="w" for="edge" attr.name="weight"><default>1</default></key>
<key id="n" for="node" attr.name="name"/><graph edgedefault="undirected">
<edge source="n0" target="n1"><data key="w">1.5</data></edge>
<node id="n0"><data key="n">&#49;</data></node><node id="n1"><data key="n"><![CDATA[2]]></data></node>
<node id="n2"><data key="n">3</data></node><node id="n3"><data key="n">4</data></node>
<edge source="n0" target="n2"><data key="w">2</data></edge><edge source="n1" target="n2"/>
<edge source="n2" target="n3"><data key="w">4</data></edge>
</graph></graphml>"#,
    ),
    (
        "gexf",
        r#"<gexf><graph><nodes>
<node id="a" label="1"/><node id="b" label="2"/><node id="c" label="3"/><node id="d" label="4"/></nodes>
<edges><edge source="a" target="b" weight="1.5"/><edge source="a" target="c" weight="2"/>
<edge source="b" target="c"/><edge source="c" target="d"><attvalues><attvalue for="weight" value="4"/>
</attvalues></edge></edges></graph></gexf>"#,
    ),
    (
        "gml",
        "Creator \"x [y]\"\ngraph [\nnode [ id 0 label \"1\" graphics [ x 1 ] ]\nnode [ id 1 label \"2\" ]\n\
         node [ id 2 label \"3\" ] node [ id 3 label \"4\" ]\nedge [ source 0 target 1 value 1.5 ]\n\
         edge [ source 0 target 2 weight 2 ]\nedge [ source 1 target 2 ]\nedge [ source 2 target 3 weight 4 ]\n]",
    ),
    (
        "pajek",
        "*Vertices 4\n1 \"4\"\n2 3 0.1 0.2\n3 \"2\"\n4 \"1\"\n*Edges\n4 3 1.5\n4 2 2 c Blue\n2 1 4\n*Edgeslist\n3 2\n",
    ),
    (
        "pajek",
        "*Network n\n*Vertices 4\n*Matrix\n0 1.5 2 0\n1.5 0 1 0\n2 1 0 4\n0 0 4 0\n*Partition p\n*Vertices 4\n1\n",
    ),
    (
        "leda",
        "#header\nLEDA.GRAPH\nstring\ndouble\n-2\n4\n|{1}|\n|{2}|\n|{3}|\n|{4}|\n4\n\
         1 2 0 |{1.5}|\n1 3 0 |{2}|\n2 3 0 |{}|\n3 4 0 |{4}|",
    ),
    ("json", r#"{"edges": [["1", "2", 1.5], [1, 3, 2], ["2", "\u0033"], [3, 4, 4e0]]}"#),
    (
        "json",
        r#"{"nodes": [{"name": "1"}, {"name": "2"}, {"name": "3"}, {"name": "4"}],
"links": [{"source": 0, "target": 1, "value": 1.5}, {"source": 0, "target": 2, "value": 2},
{"source": 1, "target": 2}, {"source": 2, "target": 3, "weight": 4}], "directed": false}"#,
    ),
    (
        "cytoscape",
        r#"{"elements": [{"data": {"source": "a", "target": "b", "weight": 1.5}},
{"data": {"id": "a", "name": "1"}}, {"data": {"id": "b", "name": "2"}}, {"data": {"id": "c", "name": "3"}},
{"data": {"id": "d", "name": "4"}}, {"data": {"source": "a", "target": "c", "weight": 2}},
{"data": {"source": "b", "target": "c"}}, {"data": {"source": "c", "target": "d", "weight": 4}}]}"#,
    ),
];

/// Every sample, also of the formats that cannot hold [`GRAPH`]. Each has four nodes and four edges.
pub fn all() -> Vec<Vec<u8>> {
    let others = [
        b"a pp b c\nb pd c\nc pp d\n".to_vec(),
        b"<a> <p> <b> .\n<a> <q> <c> .\n<b> <p> <c> .\n<c> <p> _:d .\n<a> <n> \"x\" .\n".to_vec(),
        b"a\tp\tb\na\tq\tc\nb\tp\tc\nc\tp\td\n".to_vec(),
        br#"{"a": ["b", "c"], "b": ["c"], "c": ["d"]}"#.to_vec(),
        br#"{"from": {"0": 1, "1": 1, "2": 2, "3": 3}, "to": {"0": 2, "1": 3, "2": 3, "3": 4}}"#.to_vec(),
        parquet(WriterProperties::default()),
        csr(),
        floats("2, 4", &[1.0, 1.0, 2.0, 3.0, 2.0, 3.0, 3.0, 4.0]),
        xlsx(&[("a", "from,to\n1,2\n1,3\n2,3\n3,4")]),
    ];
    TEXTS.iter().map(|(_, text)| text.as_bytes().to_vec()).chain(others).collect()
}

pub fn parquet(properties: WriterProperties) -> Vec<u8> {
    let groups: [RowGroup; 2] = [(&[1.5, 2.0], [&[1, 1], &[2, 3]]), (&[1.0, 4.0], [&[2, 3], &[3, 4]])];
    parquet_of(&groups, properties)
}

/// The weights, and the two columns of ends.
type RowGroup<'a> = (&'a [f64], [&'a [i64]; 2]);

pub fn parquet_of(groups: &[RowGroup], properties: WriterProperties) -> Vec<u8> {
    let schema = "message edges { required double weight; optional int64 src; required int64 dst; }";
    let schema = Arc::new(parquet::schema::parser::parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties)).unwrap();
    for (weights, ends) in groups {
        let mut group = writer.next_row_group().unwrap();
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<DoubleType>().write_batch(weights, None, None).unwrap();
        column.close().unwrap();
        for (values, levels) in ends.iter().zip([Some(&vec![1; weights.len()][..]), None]) {
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<Int64Type>().write_batch(values, levels, None).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

pub fn csr() -> Vec<u8> {
    npz(
        "csr",
        &[
            ("shape", "2,", &[4, 4]),
            ("indptr", "5,", &[0, 2, 3, 4, 4]),
            ("indices", "4,", &[1, 2, 2, 3]),
            ("data", "4,", &[1; 4]),
        ],
    )
}

/// Each array is a name, a shape and its items.
pub fn npz(format: &str, arrays: &[(&str, &str, &[i32])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, dtype: &str, shape: &str, items: &[u8]| {
        zip.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&npy(dtype, shape, false, items)).unwrap();
    };
    add("format", "|S3", "", format.as_bytes());
    for (name, shape, items) in arrays {
        add(name, "<i4", shape, &items.iter().flat_map(|item| item.to_le_bytes()).collect::<Vec<_>>());
    }
    zip.finish().unwrap().into_inner()
}

pub fn npy(dtype: &str, shape: &str, fortran_order: bool, items: &[u8]) -> Vec<u8> {
    let order = if fortran_order { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), items].concat()
}

pub fn floats(shape: &str, items: &[f64]) -> Vec<u8> {
    npy("<f8", shape, false, &items.iter().flat_map(|item| item.to_le_bytes()).collect::<Vec<_>>())
}

/// Each sheet is a name and its cells as CSV. The parts are not compressed, so that mutations reach them.
pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, text: String| {
        let options =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    };
    let link = |id: usize, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!("<Relationship Id='r{id}' Type='{kinds}/{kind}' Target='{target}'/>")
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (id, (name, cells)) in sheets.iter().enumerate() {
        let row = |(line, row): (&str, usize)| {
            let cell = |(cell, column): (&str, char)| match cell.parse::<f64>() {
                Ok(_) => format!("<c r='{column}{row}'><v>{cell}</v></c>"),
                Err(_) => format!("<c r='{column}{row}' t='inlineStr'><is><t>{cell}</t></is></c>"),
            };
            let cells = line.split(',').zip('B'..).filter(|(cell, _)| !cell.is_empty());
            format!("<row r='{row}'>{}</row>", cells.map(cell).collect::<String>())
        };
        let rows: String = cells.lines().zip(1..).map(row).collect();
        add(
            &format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
        listed += &format!("<sheet name='{name}' sheetId='{id}' r:id='r{id}'/>");
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    add("[Content_Types].xml", "<Types/>".into());
    add(
        "_rels/.rels",
        format!("<Relationships>{}</Relationships>", link(0, "officeDocument", "xl/workbook.xml")),
    );
    add("xl/workbook.xml", format!("<workbook><sheets>{listed}</sheets></workbook>"));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    zip.finish().unwrap().into_inner()
}
