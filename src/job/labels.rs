//! From the two tables of labels to numbers that are equal where the labels are.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::rows::SIDES;
use crate::align::Knowledge;
use crate::graph::{Names, NodeId};

/// What R, pandas, spreadsheets and databases write for a missing value.
const MISSING: [&str; 6] = ["na", "<na>", "n/a", "#n/a", "nan", "null"];

/// How many nodes have each label.
type Classes<'a> = BTreeMap<&'a str, usize>;

/// A number for each node of both graphs, and the label that each number stands for.
pub type Numbered = ([Vec<u32>; 2], Vec<String>);

/// Gives equal labels equal numbers, whatever their form or row order. A node with no label gets
/// [`Knowledge::NO_LABEL`].
///
/// Tables that spell their labels differently would leave whole classes unmatched without a word,
/// so that is an error.
pub fn number(mut rows: [Vec<(NodeId, String)>; 2], names: [&Names; 2]) -> Result<Numbered, String> {
    for rows in &mut rows {
        rows.iter_mut().for_each(|(_, label)| *label = normal(label));
        rows.retain(|(_, label)| !label.is_empty() && !MISSING.contains(&label.as_str()));
    }
    let classes = rows.each_ref().map(|rows| {
        let mut classes = Classes::new();
        rows.iter().for_each(|(_, label)| *classes.entry(label).or_default() += 1);
        classes
    });
    check_agreement(&classes)?;
    let distinct: BTreeSet<&str> = classes.iter().flat_map(Classes::keys).copied().collect();
    let numbers: BTreeMap<&str, u32> = distinct.into_iter().zip(0..).collect();
    let labels = [0, 1].map(|side| {
        let mut labels = vec![Knowledge::NO_LABEL; names[side].len()];
        for (node, label) in &rows[side] {
            labels[*node as usize] = numbers[label.as_str()];
        }
        labels
    });
    Ok((labels, numbers.into_keys().map(String::from).collect()))
}

/// One form for all that differs only in case, width, composition, padding or quotes.
fn normal(label: &str) -> String {
    let label = match label.is_ascii() {
        true => label.to_ascii_lowercase(),
        // By way of capitals, ß is ss and ς is σ.
        false => {
            label.nfkc().filter(is_visible).collect::<String>().to_uppercase().to_lowercase().nfkc().collect()
        }
    };
    let label = label.trim().trim_matches('"');
    // pandas writes whole numbers so in a column that has a gap.
    label.strip_suffix(".0").filter(|number| number.parse::<i64>().is_ok()).unwrap_or(label).into()
}

fn is_visible(letter: &char) -> bool {
    !matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// One graph may well have classes that the other lacks. Where both have, they are often the same ones.
fn check_agreement(classes: &[Classes; 2]) -> Result<(), String> {
    let own = [0, 1].map(|side| {
        let own = classes[side].iter().filter(|(label, _)| !classes[1 - side].contains_key(*label));
        own.map(|(&label, &nodes)| (label, nodes)).collect::<Classes>()
    });
    for side in [1, 0].into_iter().filter(|&side| !own[side].is_empty()) {
        let skeletons: BTreeMap<_, _> =
            classes[1 - side].keys().map(|label| (skeleton(label), label)).collect();
        if let Some((label, other)) =
            own[side].keys().find_map(|label| Some((label, skeletons.get(&skeleton(label))?)))
        {
            let [here, there] = [SIDES[side], SIDES[1 - side]];
            return Err(format!(
                "the {here}'s label {label:?} is {other:?} in the {there}'s table; spell them alike"
            ));
        }
    }
    let largest = own.each_ref().map(|own| own.iter().max_by_key(|(_, nodes)| **nodes));
    let [Some((source, source_nodes)), Some((target, target_nodes))] = largest else { return Ok(()) };
    let is_much = |side: usize, largest: usize| {
        let [own, all] = [&own[side], &classes[side]].map(|classes| classes.values().sum::<usize>());
        2 * own > all || (largest >= 10 && 10 * largest >= all)
    };
    if !is_much(0, *source_nodes) || !is_much(1, *target_nodes) {
        return Ok(());
    }
    let [source_all, target_all] = own.each_ref().map(|own| own.values().sum::<usize>());
    Err(format!(
        "{source_all} source nodes and {target_all} target nodes could not be matched, as their labels, such as \
        {source:?} and {target:?}, are not in the other table; spell them alike, or leave those rows out"
    ))
}

/// A label without its accents, or what parts or ends its words. In `1.2` and `cd4-` the same marks
/// mean something. A whole number is its value, since spreadsheets turn `01` into `1`.
fn skeleton(label: &str) -> String {
    if let Ok(number) = label.parse::<i64>() {
        return number.to_string();
    }
    let is_mark = |letter: &char| letter.is_whitespace() || "._-–".contains(*letter);
    let is_plain = !label.contains(|letter: char| letter.is_numeric()) && !label.ends_with('-');
    let letters =
        label.trim_end_matches('.').nfd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter));
    letters.filter(|letter| !(is_plain && is_mark(letter))).collect()
}

#[cfg(test)]
mod tests {
    use crate::graph::Graph;

    /// Whether the two lists of labels get equal numbers; `None` if they are refused.
    fn are_equal(labels: [&[&str]; 2]) -> Option<bool> {
        let graph = Graph::from_pairs((0..100).map(|node| (node.to_string(), "0".to_owned())));
        let rows = labels.map(|labels| (0..).zip(labels.iter().map(|&label| label.to_owned())).collect());
        super::number(rows, [graph.names(); 2]).map(|([source, target], _)| source == target).ok()
    }

    #[test]
    fn labels_spelt_differently_are_equal_or_refused() {
        let compare = |(source, target)| are_equal([&[source, "shared"], &[target, "shared"]]);
        for pair in [
            (" Pump", "pump"),
            ("3.0", "3"),
            ("ＣＤ４", "cd4"),
            ("café", "CAFE\u{301}"),
            ("t\u{a0}cell\u{200b}", "T cell"),
            ("Straße", "STRASSE"),
            ("\"pump\"", "pump"),
            ("NA", ""),
        ] {
            assert_eq!(compare(pair), Some(true), "{pair:?}");
        }
        assert_eq!([("1.2", "12"), ("cd4-", "cd4"), ("pump", "gate")].map(compare), [Some(false); 3]);
        assert_eq!([compare(("shared.", "shared")), compare(("shared", "shared."))], [None; 2]);
        assert_eq!(
            [("t cell", "T_cell"), ("pump.", "pump"), ("café", "cafe"), ("01", "1")].map(compare),
            [None; 4]
        );
    }

    #[test]
    fn tables_that_share_few_labels_are_refused() {
        assert_eq!([are_equal([&["red"], &["1"]]), are_equal([&["red"], &[]])], [None, Some(false)]);
        assert_eq!(are_equal([&["a", "b", "shared"], &["x", "y", "shared"]]), None);
        let with = |label, nodes| [vec![label; nodes], vec!["male"; 60]].concat();
        assert_eq!(are_equal([&with("female", 20), &with("f", 20)]), None);
        // A rare class on each side, or any on one side, may be the truth.
        assert_eq!(are_equal([&with("rare", 3), &with("scarce", 3)]), Some(false));
        assert_eq!(are_equal([&with("female", 30), &with("male", 30)]), Some(false));
    }
}
