//! LEDA's graph format: types, a direction, then counted lists of nodes and of edges.

use super::builder::{Builder, Way, numbered};
use super::error::{Result, malformed, quote};
use super::input::lines;
use super::numbers::{real, whole};

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let mut lines = lines(text).filter(|line| !line.starts_with('#'));
    let mut current = text;
    let next = |what: &str| {
        let line = lines.next().ok_or_else(|| malformed(format!("the file ends where {what} should be")))?;
        current = line;
        Ok(line)
    };
    read_sections(next, builder).map_err(|error| error.within(text, current))?;
    match lines.next() {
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
    let labels = (0..nodes).map(|_| braced(next("a node")?).map(Some)).collect::<Result<Vec<_>>>()?;
    builder.numbered_nodes("", 1, nodes)?;
    if !builder.rename(&labels, "label") {
        builder.note("Nodes are named by their position, from 1.");
    }
    for _ in 0..whole(next("the count of edges")?)? {
        let line = next("an edge")?;
        let (numbers, label) = line.split_at(line.find('|').unwrap_or(line.len()));
        let mut numbers = numbers.split_ascii_whitespace();
        let mut end = || numbered(numbers.next().unwrap_or_default(), nodes);
        let ends = [end()?, end()?];
        let weight = Some(braced(label)?).filter(|label| weighted && !label.is_empty());
        builder.edge(ends, weight.map(real).transpose()?, way)?;
    }
    Ok(())
}

fn braced(text: &str) -> Result<&str> {
    let label = text.strip_prefix("|{").and_then(|rest| rest.strip_suffix("}|"));
    label.ok_or_else(|| malformed(format!("expected a label such as |{{name}}|, found {}", quote(text))))
}
