//! Files from other tools, against the counts of an independent reader.

use std::path::Path;

use crate::{gzip, read};

#[test]
fn real_files_have_their_expected_counts() {
    let Some(data) = std::env::var_os("ITERALIGN_TEST_DATA") else { return };
    let folder = Path::new(&data).join("formats");
    let expected = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    for row in expected.lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let bytes = std::fs::read(folder.join(cells[0])).unwrap();
        let graph = read(&bytes).graph;
        assert_eq!(
            [graph.node_count().to_string(), graph.edge_count().to_string()],
            cells[1..3],
            "{}",
            cells[0]
        );
        assert!(read(gzip(&bytes)).graph == graph);
    }
}
