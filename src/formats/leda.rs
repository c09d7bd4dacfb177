//! LEDA's graph format: types, a direction, then counted lists of nodes and of edges.

use super::builder::{Builder, numbered};
use super::edge_data::EdgeData;
use super::edges::Way;
use super::error::{Result, malformed, quote};
use super::input::lines;
use super::numbers::whole;

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let mut lines = lines(text).filter(|line| !line.starts_with('#'));
    let mut current = text;
    let next = |what: &str| {
        let line = lines.next().ok_or_else(|| malformed(format!("the file ends where {what} should be")))?;
        current = line;
        Ok(line)
    };
    read_sections(next, builder).map_err(|error| error.within(text, current))?;
    // GraphWin's drawing may follow.
    match lines.next().filter(|line| !line.starts_with("GraphWin")) {
        Some(line) => Err(malformed("there are more edges than declared").within(text, line)),
        None => Ok(()),
    }
}

fn read_sections<'a>(mut next: impl FnMut(&str) -> Result<&'a str>, builder: &mut Builder) -> Result<()> {
    if !next("LEDA.GRAPH")?.eq_ignore_ascii_case("LEDA.GRAPH") {
        return Err(malformed("expected LEDA.GRAPH"));
    }
    next("the type of the nodes")?;
    let weighted = ["int", "short", "long", "float", "double"].contains(&next("the type of the edges")?);
    // Older files have no line for the direction.
    let (way, count) = match next("the count of nodes")? {
        "-1" => (Way::Directed, next("the count of nodes")?),
        "-2" => (Way::Undirected, next("the count of nodes")?),
        count => (Way::Unstated, count),
    };
    let nodes = whole(count)?;
    builder.limits.check_nodes(nodes)?;
    let labels = (0..nodes).map(|_| braced(next("a node")?)).collect::<Result<Vec<_>>>()?;
    builder.numbered_nodes("", 1, nodes)?;
    (0..).zip(labels).for_each(|(node, label)| builder.attributes.set(node, "label", label));
    builder.name_nodes(&["label"], "position, from 1")?;
    for _ in 0..whole(next("the count of edges")?)? {
        let line = next("an edge")?;
        let (numbers, label) = line.split_at(line.find('|').unwrap_or(line.len()));
        let mut numbers = numbers.split_ascii_whitespace();
        let mut end = || numbered(numbers.next().unwrap_or_default(), nodes);
        let ends = [end()?, end()?];
        let mut data = EdgeData::default();
        builder.offer(&mut data, if weighted { "weight" } else { "label" }, braced(label)?)?;
        builder.edge_with(ends, &data, way)?;
    }
    Ok(())
}

fn braced(text: &str) -> Result<&str> {
    let label = text.strip_prefix("|{").and_then(|rest| rest.strip_suffix("}|"));
    label.ok_or_else(|| malformed(format!("expected a label such as |{{name}}|, found {}", quote(text))))
}
