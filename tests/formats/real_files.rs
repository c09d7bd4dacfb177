//! Files from other tools, against the counts of an independent reader.

use std::path::Path;

use iteralign::formats::Fault;

use crate::{gzip, hints, try_read};

#[test]
#[ignore = "needs ITERALIGN_TEST_DATA"]
fn real_files_have_their_expected_counts() {
    let data = std::env::var_os("ITERALIGN_TEST_DATA").expect("the folder of test data");
    for folder in ["formats", "saved"].map(|folder| Path::new(&data).join(folder)) {
        let expected = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
        for row in expected.lines().skip(1) {
            let cells: Vec<_> = row.split('\t').collect();
            let (bytes, hints) =
                (std::fs::read(folder.join(cells[0])).unwrap(), hints(&format!("name={}", cells[0])));
            let graph = match try_read(&bytes, &hints) {
                Err(error) if cells[3] == "yes" && error.fault == Fault::Ambiguous => continue,
                reading => reading.unwrap_or_else(|error| panic!("{}: {error}", cells[0])).graph,
            };
            for (found, wanted) in [graph.node_count(), graph.edge_count()].iter().zip(&cells[1..]) {
                assert!(
                    wanted.is_empty() || found.to_string() == *wanted,
                    "{}: {found}, not {wanted}",
                    cells[0]
                );
            }
            assert!(try_read(gzip(&bytes), &hints).unwrap().graph == graph);
        }
    }
}
