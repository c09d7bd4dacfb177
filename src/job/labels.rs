//! From the two tables of labels to numbers that are equal where the labels are.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph::{Names, NodeId};

/// Gives equal labels equal numbers, whatever their case, padding or row order. No label is 0.
///
/// Tables that spell their labels differently would leave whole classes unmatched without a word,
/// so that is an error.
pub fn number(mut rows: [Vec<(NodeId, String)>; 2], names: [&Names; 2]) -> Result<[Vec<u32>; 2], String> {
    for (_, label) in rows.iter_mut().flatten() {
        // pandas writes whole numbers so in a column that has a gap.
        let whole = label.trim().strip_suffix(".0").filter(|number| number.parse::<i64>().is_ok());
        *label = whole.unwrap_or(label.trim()).to_lowercase();
    }
    let [source, target] =
        [0, 1].map(|side| rows[side].iter().map(|row| row.1.as_str()).collect::<BTreeSet<_>>());
    let only_source: BTreeMap<_, _> =
        source.difference(&target).map(|label| (skeleton(label), label)).collect();
    if let Some((ours, theirs)) =
        target.difference(&source).find_map(|label| Some((label, only_source.get(&skeleton(label))?)))
    {
        return Err(format!("the label {ours:?} is {theirs:?} in the source's table; spell them alike"));
    }
    if source.is_disjoint(&target) && !(source.is_empty() && target.is_empty()) {
        return Err("the two tables have no label in common, so no labelled node could be matched".into());
    }
    let distinct: BTreeSet<&str> = source.into_iter().chain(target).chain([""]).collect();
    let numbers: BTreeMap<&str, u32> = distinct.into_iter().zip(0..).collect();
    Ok([0, 1].map(|side| {
        let mut labels = vec![0; names[side].len()];
        for (node, label) in &rows[side] {
            labels[*node as usize] = numbers[label.as_str()];
        }
        labels
    }))
}

/// A label without what parts or ends its words. In `1.2` and `cd4-` the same marks mean something.
fn skeleton(label: &str) -> String {
    let is_mark = |letter: &char| letter.is_whitespace() || "._-".contains(*letter);
    let is_plain = !label.contains(|letter: char| letter.is_numeric()) && !label.ends_with('-');
    label.trim_end_matches('.').chars().filter(|letter| !(is_plain && is_mark(letter))).collect()
}

#[cfg(test)]
#[test]
fn labels_spelt_differently_are_equal_or_refused() {
    let graph = crate::graph::Graph::from_pairs([("a", "b")]);
    let number = |source: &str, target: &str| {
        let rows = [source, target].map(|label| vec![(0, label.to_owned()), (1, "shared".to_owned())]);
        number(rows, [graph.names(); 2]).map(|[source, target]| source == target).ok()
    };
    assert_eq!([number(" Pump", "pump"), number("3.0", "3")], [Some(true); 2]);
    assert_eq!([number("1.2", "12"), number("cd4-", "cd4"), number("pump", "gate")], [Some(false); 3]);
    assert_eq!([number("t cell", "T_cell"), number("pump.", "pump")], [None; 2]);
    assert!(self::number([vec![(0, "red".into())], vec![(0, "1".into())]], [graph.names(); 2]).is_err());
}
