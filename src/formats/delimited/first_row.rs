//! A first row of two unusual words, such as `boss,worker`: a header, or an edge?

use super::rows::Row;
use crate::formats::builder::Edges;

/// Fewer rows than this show no style.
const TELLING_ROWS: usize = 8;

#[derive(PartialEq)]
pub enum FirstRow {
    Edge,
    Header,
    Unclear,
}

/// `edges` are all of the file's, read as if it had no header; `ends` are their columns.
pub fn judge(rows: &[Row], ends: [usize; 2], edges: &Edges, nodes: usize) -> FirstRow {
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
        FirstRow::Unclear
    }
}
