//! Aligns two graph files with the library, and prints the matches that it is sure of.
//!
//!     cargo run --release --example align_files examples/source.csv examples/target.csv

use std::error::Error;

use iteralign::align::{Knowledge, Options, Unobserved, align};
use iteralign::formats::{Hints, Limits, read_graph};
use iteralign::graph::Graph;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args().skip(1).collect();
    let [source, target] = &paths[..] else { return Err("give two graph files".into()) };
    let (source, target) = (read(source)?, read(target)?);

    let alignment = align(&source, &target, &Options::default(), &Knowledge::default(), &Unobserved)?;
    if !alignment.summary.reliable {
        return Err(alignment.summary.advice.unwrap_or_default().into());
    }
    for (node, partner) in alignment.matches() {
        if alignment.confidence[node as usize] >= 0.9 {
            println!("{}\t{}", source.names().get(node), target.names().get(partner));
        }
    }
    Ok(())
}

fn read(path: &str) -> Result<Graph, Box<dyn Error>> {
    Ok(read_graph(&std::fs::read(path)?, &Hints::default(), &Limits::default())?.graph)
}
