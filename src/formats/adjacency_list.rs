//! Adjacency lists: each row is a node and then its neighbours.

use super::builder::Builder;
use super::edges::Way;
use super::error::{Result, malformed};
use super::input::lines;

/// networkx opens the file with three comments, of which the second is the time.
pub fn is_from_networkx(text: &str) -> bool {
    text.starts_with('#') && lines(text).nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let networkx = is_from_networkx(text);
    // After networkx's own three comments, a line such as `#rust ann` is a node's.
    let rows =
        || lines(text).skip(if networkx { 3 } else { 0 }).filter(|line| networkx || !line.starts_with('#'));
    if let Some(row) = rows().find(|row| row.ends_with('}')) {
        let message =
            "a multiline adjacency list is not read; save the graph with write_edgelist or write_graphml";
        return Err(malformed(message).within(text, row));
    }
    let separator =
        ['\t', ';', ',', ' '].into_iter().find(|&separator| rows().any(|row| row.contains(separator)));
    let mut has_row = Vec::new();
    for row in rows() {
        let mut read_row = || {
            let mut names =
                row.split(separator.unwrap_or(' ')).map(str::trim_ascii).filter(|name| !name.is_empty());
            let node = builder.node(names.next().unwrap_or_default())?;
            has_row.resize(has_row.len().max(node as usize + 1), false);
            if std::mem::replace(&mut has_row[node as usize], true) && networkx {
                return Err(malformed(format!("this node has a row already; {DOUBT}")));
            }
            names.try_for_each(|name| {
                let neighbour = builder.node(name)?;
                builder.edge([node, neighbour], None, Way::Unstated)
            })
        };
        read_row().map_err(|error| error.within(text, row))?;
    }
    // networkx gives every node a row, and does not quote names.
    if networkx && has_row.iter().filter(|&&has| has).count() < builder.nodes.names().len() {
        return Err(malformed(format!("some neighbours have no row of their own; {DOUBT}")).at_end(text));
    }
    builder.note("Each row is a node and its neighbours.");
    Ok(())
}

const DOUBT: &str = "the file is cut short, or its names hold spaces, commas or semicolons";
