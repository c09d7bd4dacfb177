//! A first row that may be a header or an edge: two unusual words, such as `boss,worker`, or the `0,1`
//! that pandas writes for columns with no names.

use std::collections::HashSet;

use super::rows::Row;
use super::sample::{Sample, TELLING_ROWS};
use crate::formats::builder::Edges;
use crate::graph::{NO_NODE, Names, NodeId};

#[derive(PartialEq)]
pub enum FirstRow {
    Edge,
    Header,
    /// With the reason why it may be a header.
    Unclear(&'static str),
}

/// `edges` are all of the file's, read as if it had no header; `ends` are their columns.
pub fn judge(sample: &Sample, rows: &[Row], ends: [usize; 2], edges: &Edges, names: &Names) -> FirstRow {
    match rows.first().is_some_and(Row::counts_from_zero) {
        true if sample.may_be_from_pandas() => judge_numbers(sample.separator, &edges.ends, names),
        true => FirstRow::Edge,
        false => judge_words(rows, ends, edges, names.len()),
    }
}

/// Many lists do start with the edge from 0 to 1, but then the rest shows how its nodes were numbered.
fn judge_numbers(separator: u8, edges: &[[NodeId; 2]], names: &Names) -> FirstRow {
    let [_, others @ ..] = edges else { return FirstRow::Edge };
    let node = |number| names.iter().position(|name| name == number).map_or(NO_NODE, |node| node as NodeId);
    let lowest @ [zero, one, ..] = ["0", "1", "2", "3"].map(node);
    let touches = |edge: &[NodeId; 2], nodes: &[NodeId]| edge.iter().any(|end| nodes.contains(end));
    if others.is_empty() || (others.contains(&[one, zero]) && !others.contains(&[zero, one])) {
        return FirstRow::Edge;
    }
    if others.contains(&[zero, one]) || !others.iter().any(|edge| touches(edge, &lowest[..3])) {
        return FirstRow::Header;
    }
    // SNAP's lists are sorted. So are many of pandas's, but it parts its cells by commas.
    let goes_on = touches(&others[0], &lowest[..3]) && (separator == b'\t' || others.len() < TELLING_ROWS);
    let starts_at_zero = others.iter().any(|edge| edge.contains(&zero));
    let is_path = edges.iter().all(|&[u, v]| u.abs_diff(v) == 1);
    match goes_on || is_path || (starts_at_zero && links_close_numbers(others, lowest, names.len())) {
        true => FirstRow::Edge,
        false => FirstRow::Unclear("pandas calls columns so by default"),
    }
}

/// Generators link the first nodes, and so does numbering by first mention. A lattice links each to the next.
fn links_close_numbers(edges: &[[NodeId; 2]], lowest: [NodeId; 4], nodes: usize) -> bool {
    let links = |is_close: &dyn Fn(NodeId, NodeId) -> bool| {
        let close = edges.iter().filter(|&&[u, v]| u != v && is_close(u, v));
        close.map(|&[u, v]| [u.min(v), u.max(v)]).collect::<HashSet<_>>().len()
    };
    let thrice_chance = |pairs: usize| 3 * pairs * 2 * edges.len() / nodes.pow(2);
    // Besides 0 and 1, the lowest four make five pairs. Numbered nodes are in the order of their numbers.
    links(&|u, v| lowest.contains(&u) && lowest.contains(&v)) >= (2 + thrice_chance(5)).min(5)
        || links(&|u, v| u.abs_diff(v) == 1) > thrice_chance(nodes).max(nodes / 2)
}

fn judge_words(rows: &[Row], ends: [usize; 2], edges: &Edges, nodes: usize) -> FirstRow {
    let ([first, rest @ ..], [edge, others @ ..]) = (rows, &edges.ends[..]) else { return FirstRow::Edge };
    let cells = ends.map(|column| first.cell(column));
    let words = match (cells[0].strip_suffix('1'), cells[1].strip_suffix('2')) {
        (Some(source), Some(target)) if source == target => [source, target],
        _ => cells,
    };
    let names = || rest.iter().flat_map(|row| ends.map(|column| row.cell(column)));
    let has_digit = |name: &str| name.contains(|letter: char| letter.is_ascii_digit());
    let is_word =
        |word: &&str| !has_digit(word) && word.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
    // A header names no node. In a graph of lone edges, though, no row does.
    if !words.iter().all(is_word)
        || words != cells && names().any(|name| name.starts_with(words[0]))
        || edge[0] == edge[1]
        || nodes >= 2 * edges.ends.len()
        || others.as_flattened().iter().any(|node| edge.contains(node))
    {
        return FirstRow::Edge;
    }
    let styles: [fn(&str) -> bool; 3] =
        [has_digit, |name| name.contains(char::is_uppercase), |name| name.contains(char::is_lowercase)];
    let stands_out = |style: &fn(&str) -> bool| {
        style(words[0]) == style(words[1])
            && 20 * names().filter(|name| style(name) == style(words[0])).count() <= rest.len()
    };
    if rest.len() >= TELLING_ROWS && styles.iter().any(stands_out) {
        FirstRow::Header
    } else {
        FirstRow::Unclear("its cells occur nowhere else")
    }
}
