//! Each limit holds in each format, and no declared size is believed.

use iteralign::formats::{Fault, Hints, Limits, read_graph};

use crate::{gzip, limits, refusal, samples};

fn fault(file: impl AsRef<[u8]>, limits: Limits) -> Option<Fault> {
    read_graph(file.as_ref(), &Hints::default(), &limits).err().map(|error| error.fault)
}

#[test]
fn every_format_keeps_to_the_limits() {
    for file in samples::all() {
        let shown = String::from_utf8_lossy(&file);
        assert_eq!(fault(&file, limits(|most| (most.nodes, most.edges) = (4, 8))), None, "{shown}");
        for limits in
            [limits(|most| most.nodes = 3), limits(|most| most.edges = 3), limits(|most| most.name_bytes = 0)]
        {
            assert_eq!(fault(&file, limits), Some(Fault::OverLimit), "{limits:?} {shown}");
        }
        assert_eq!(fault(gzip(&file), limits(|most| most.bytes = file.len() - 1)), Some(Fault::TooLarge));
    }
}

#[test]
fn what_is_packed_counts_at_its_full_size() {
    let limits = limits(|most| most.bytes = 100_000);
    let zeros = samples::npz("coo", &[("shape", "2,", &[4, 4]), ("data", "100000,", &vec![0; 100_000])]);
    for file in [gzip("a b\n".repeat(100_000)), zeros] {
        assert!(file.len() < limits.bytes);
        assert_eq!(fault(file, limits), Some(Fault::TooLarge));
    }
}

#[test]
fn deep_nesting_is_refused() {
    for (start, level) in [("{\"edges\":", "["), ("graph [", " a ["), ("<graphml>", "<a>"), ("<gexf>", "<a>")]
    {
        assert_eq!(refusal(start.to_owned() + &level.repeat(100_000)).fault, Fault::OverLimit);
    }
    // A Parquet footer whose schema is a chain of groups, each named "a" and with one child.
    let footer = [&[0x29, 0xfc, 0xe8, 0x07][..], &[0x48, 1, b'a', 0x15, 2, 0].repeat(1000), &[0]].concat();
    let file = [b"PAR1", &footer[..], &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat();
    assert!(refusal(file).message.contains("nesting"));
}

#[test]
fn declared_sizes_are_not_believed() {
    let banner = "%%MatrixMarket matrix coordinate pattern general\n";
    for (file, words) in [
        (format!("{banner}19000000 19000000 0"), "far more"),
        (format!("{banner}2 2 999999999999999"), "ends after 0"),
        (format!("{banner}18446744073709551615 2 1"), "limit"),
        ("*Vertices 19000000\n*Edges".into(), "far more"),
        ("LEDA.GRAPH\nvoid\nvoid\n-1\n19000000\n|{}|".into(), "ends where a node"),
    ] {
        assert!(refusal(&file).message.contains(words), "{file}");
    }
}

#[test]
fn messages_quote_little() {
    let long = "x".repeat(100_000);
    let wide = "a,b,".repeat(10_000);
    for file in [format!("source,target,weight\na,b,{long}"), format!("<graphml><a></{long}>"), wide] {
        assert!(refusal(file).message.len() < 600);
    }
}
