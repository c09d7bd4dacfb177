//! Formats that are not read, but that could pass for an edge list or SIF.

use super::input::{after_keyword, lines};

/// Only the start of a file is looked at.
const MOST_LINES: usize = 200;

pub fn name(text: &str, extension: &str) -> Option<&'static str> {
    Some(match extension {
        _ if is_dot(text) => "Graphviz DOT",
        _ if extension == "tgf" || is_tgf(text) => "TGF",
        _ if extension == "lgl" || is_lgl(text) => "LGL",
        _ if extension == "ttl" || text.starts_with("@prefix ") => "Turtle",
        _ if is_dimacs(text) => "DIMACS",
        _ if is_apoc(text) => "Neo4j's export of nodes and relationships in one table",
        _ => return None,
    })
}

/// Comments, then `[strict] graph|digraph [name] {`.
fn is_dot(text: &str) -> bool {
    let mut rest = text.trim_ascii_start();
    loop {
        let end = match rest.as_bytes() {
            [b'/', b'*', ..] => rest.split_once("*/"),
            [b'/', b'/', ..] | [b'#', ..] => rest.split_once(['\n', '\r']),
            _ => break,
        };
        rest = end.unwrap_or_default().1.trim_ascii_start();
    }
    let rest = after_keyword(rest, "strict").unwrap_or(rest).trim_ascii_start();
    let rest = after_keyword(rest, "digraph").or_else(|| after_keyword(rest, "graph"));
    rest.and_then(|rest| rest.split_once('{')).is_some_and(|(name, body)| {
        let (spaced, name) = (name.starts_with(char::is_whitespace), name.trim());
        let is_name = name.starts_with('"') || spaced && !name.contains(char::is_whitespace);
        // `graph b {'weight': 1}` is networkx's edge.
        (name.is_empty() || is_name) && !body.starts_with(['\'', '}'])
    })
}

/// Nodes numbered in order, a line with `#` alone, then edges between those numbers.
fn is_tgf(text: &str) -> bool {
    let number = |line: &str, place| line.split_ascii_whitespace().nth(place)?.parse::<u32>().ok();
    let mut lines = lines(text);
    let Some(first @ 0..=1) = lines.next().and_then(|line| number(line, 0)) else { return false };
    let end = lines.by_ref().zip(first + 1..).find(|&(line, next)| number(line, 0) != Some(next));
    end.is_some_and(|(line, _)| line == "#") && lines.next().is_some_and(|edge| number(edge, 1).is_some())
}

/// `# node` above each node's neighbours, which would be read as comments above edges.
fn is_lgl(text: &str) -> bool {
    let head: Vec<_> = lines(text).take(MOST_LINES).collect();
    let is_neighbour = |name| head.iter().any(|line| line.split(' ').next() == Some(name));
    let mut nodes = head.iter().filter_map(|line| line.strip_prefix("# "));
    head.first().is_some_and(|line| line.starts_with("# "))
        && head.iter().all(|line| line.split(' ').count() <= 2)
        && nodes.clone().count() > 1
        && nodes.any(is_neighbour)
}

/// Comments that start with `c`, then a problem such as `p edge 5 6`.
fn is_dimacs(text: &str) -> bool {
    let first = lines(text).take(MOST_LINES).find(|line| line.split_ascii_whitespace().next() != Some("c"));
    let words: Vec<_> = first.unwrap_or_default().split_ascii_whitespace().take(5).collect();
    matches!(words[..], ["p", "edge" | "col" | "sp" | "max" | "min", _, _])
}

fn is_apoc(text: &str) -> bool {
    text.starts_with("\"_id\",\"_labels\",") || text.starts_with("_id,_labels,")
}
