//! Names in an edge list that may be meant, but more often come from how the file was saved.

use foldhash::HashSet;

use crate::formats::builder::Builder;
use crate::formats::error::quote_some;
use crate::formats::numbers::{is_digits, is_missing};
use crate::graph::Names;

/// More words than this among numbered nodes are a second kind of node.
const MOST_STRAYS: usize = 4;

pub fn warn(builder: &mut Builder) {
    let found = [
        (
            strays(builder.names()),
            "are read as nodes",
            "If they are missing values, titles or totals, remove their rows.",
        ),
        (
            padded(builder.names()),
            "are each read as two nodes",
            "Remove the spaces, byte-order marks or semicolons around them.",
        ),
    ];
    let warnings = found.map(|(mut names, fact, advice)| {
        names.sort_unstable();
        (!names.is_empty()).then(|| format!("These names {fact}: {}. {advice}", quote_some(&names)))
    });
    builder.warnings.extend(warnings.into_iter().flatten());
}

/// A few words among numbers, or else the words for a missing value.
fn strays(names: &Names) -> Vec<&str> {
    let words: Vec<_> = names.iter().filter(|name| !is_digits(name)).take(MOST_STRAYS + 1).collect();
    match words.len() <= MOST_STRAYS && names.len() >= 5 * MOST_STRAYS {
        true => words,
        false => names.iter().filter(|name| is_missing(name)).collect(),
    }
}

/// The names that also occur with padding. Excel adds semicolons to a file of commas that it did not split.
fn padded(names: &Names) -> Vec<&str> {
    let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | ';');
    let bare: HashSet<_> = (names.iter())
        .filter(|name| name.starts_with(is_padding) || name.ends_with(is_padding))
        .map(|name| name.trim_matches(is_padding))
        .collect();
    if bare.is_empty() { Vec::new() } else { names.iter().filter(|name| bare.contains(name)).collect() }
}
