//! From the two tables of features to columns that stand in the same order and are of the same kind.

use std::collections::HashMap;

use super::warnings::listed;
use crate::graph::{Attribute, Attributes, NodeId, Values};

/// Columns go by name where both tables have headers. The others go by position, if the tables are
/// equally wide.
pub fn pair(tables: [Attributes; 2], warnings: &mut Vec<String>) -> Result<[Attributes; 2], String> {
    let widths = tables.each_ref().map(|table| table.columns.len());
    let has_header = |table: &Attributes| {
        (table.columns.iter().enumerate())
            .any(|(at, column)| !column.name.is_empty() && column.name != unnamed(at))
    };
    let named = tables.iter().all(has_header);
    let mut pairs = if named { common_columns(tables.each_ref()) } else { Vec::new() };
    let mut is_paired = widths.map(|width| vec![false; width]);
    pairs.iter().for_each(|&[own, theirs]| (is_paired[0][own], is_paired[1][theirs]) = (true, true));
    let name = |side: usize, at: usize| &*tables[side].columns[at].name;
    let left = [0, 1].map(|side| (0..widths[side]).filter(|&at| !is_paired[side][at]).collect::<Vec<_>>());
    let [source, target] = [0, 1].map(|side| listed(left[side].iter().map(|&at| name(side, at))));
    if left[0] == left[1] {
        pairs.extend(left[0].iter().map(|&at| [at; 2]));
        warnings.extend((named && !left[0].is_empty()).then(|| {
            format!(
                "The source's feature columns {source} are compared by position with the target's {target}."
            )
        }));
    } else if pairs.is_empty() {
        return Err(format!(
            "the table has {} columns of features and the source's has {}; give both the same columns, or headers \
            with the same names",
            widths[1], widths[0]
        ));
    } else {
        for (side, names) in
            [("source", source), ("target", target)].into_iter().filter(|own| !own.1.is_empty())
        {
            warnings.push(format!(
                "The feature columns {names} are not used, as only the {side}'s table has them."
            ));
        }
    }

    pairs.sort_unstable();
    let mut columns = tables.map(|table| table.columns.into_iter().map(Some).collect::<Vec<_>>());
    let mut paired = [Attributes::default(), Attributes::default()];
    for (at, pair) in pairs.into_iter().enumerate() {
        let both = [0, 1].map(|side| columns[side][pair[side]].take().expect("no column is in two pairs"));
        let name = both.iter().map(|column| column.name.clone()).find(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| unnamed(at));
        let values = of_one_kind(both.map(|column| column.values), &name, warnings);
        for (table, values) in paired.iter_mut().zip(values) {
            table.columns.push(Attribute::new(&name, values));
        }
    }
    Ok(paired)
}

/// The name of a column that has no header.
pub fn unnamed(position: usize) -> String {
    format!("feature {}", position + 1)
}

/// The positions of the columns that have the same name in both, in any letter case.
pub fn common_columns([source, target]: [&Attributes; 2]) -> Vec<[usize; 2]> {
    let key = |column: &Attribute| column.name.trim().to_lowercase();
    let mut free: HashMap<String, Vec<usize>> = HashMap::new();
    target
        .columns
        .iter()
        .enumerate()
        .rev()
        .for_each(|(at, column)| free.entry(key(column)).or_default().push(at));
    let find = |(at, column)| Some([at, free.get_mut(&key(column))?.pop()?]);
    source.columns.iter().enumerate().filter_map(find).collect()
}

/// A few words among numbers, such as `unknown`, are gaps. Otherwise numbers beside text are categories.
fn of_one_kind(mut both: [Values; 2], name: &str, warnings: &mut Vec<String>) -> [Values; 2] {
    let (side, texts) = match &both {
        [Values::Texts(texts), Values::Numbers(_)] => (0, texts),
        [Values::Numbers(_), Values::Texts(texts)] => (1, texts),
        _ => return both,
    };
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let present = || texts.iter().filter(|text| !text.is_empty());
    let words = || present().filter(|text| number(text).is_none());
    if 10 * words().count() <= present().count() {
        warnings.extend(words().next().map(|word| {
            format!(
                "The feature column {name:?} holds numbers, so text in it such as {} counts as missing.",
                listed([word].into_iter())
            )
        }));
        both[side] = Values::Numbers(texts.iter().map(|text| number(text).unwrap_or(f64::NAN)).collect());
    } else {
        let numbers = &both[1 - side];
        let texts = (0..numbers.len() as NodeId).map(|node| text_of(numbers, node).unwrap_or_default());
        both[1 - side] = Values::Texts(texts.collect());
    }
    both
}

/// A node's value, if it has one.
pub fn text_of(values: &Values, node: NodeId) -> Option<String> {
    match values {
        Values::Numbers(numbers) => {
            numbers.get(node as usize).filter(|number| !number.is_nan()).map(f64::to_string)
        }
        Values::Texts(texts) => Some(texts.get(node)).filter(|text| !text.is_empty()).map(String::from),
        _ => None,
    }
}

/// The nodes that have a value in any column.
pub fn described_nodes(table: &Attributes) -> impl Iterator<Item = NodeId> {
    let has = |values: &Values, node: NodeId| match values {
        Values::Numbers(numbers) => !numbers[node as usize].is_nan(),
        Values::Texts(texts) => !texts.get(node).is_empty(),
        _ => false,
    };
    let nodes = table.columns.first().map_or(0, |column| column.values.len());
    (0..nodes as NodeId).filter(move |&node| table.columns.iter().any(|column| has(&column.values, node)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each column holds its own position.
    fn table(header: &str) -> Attributes {
        (header.split(',').zip(0..))
            .map(|(name, at)| Attribute::new(name, Values::Numbers(vec![at.into()])))
            .collect()
    }

    /// The positions that were paired, and the number of warnings.
    fn paired(source: &str, target: &str) -> Option<(String, usize)> {
        let mut warnings = Vec::new();
        let [source, target] = pair([table(source), table(target)], &mut warnings).ok()?;
        let at = |column: &Attribute| text_of(&column.values, 0).unwrap();
        let pairs: Vec<_> =
            source.columns.iter().zip(&target.columns).map(|(own, theirs)| at(own) + &at(theirs)).collect();
        Some((pairs.join(" "), warnings.len()))
    }

    #[test]
    fn columns_go_by_name_and_otherwise_by_position() {
        assert_eq!(paired("x,y", "Y,x"), Some(("01 10".into(), 0)));
        assert_eq!(paired("x,y", ","), Some(("00 11".into(), 0)));
        assert_eq!(paired("x,height", "x,Höhe"), Some(("00 11".into(), 1)));
        assert_eq!(paired("x,y,z", "w,y,x,v"), Some(("02 11".into(), 2)));
        assert_eq!([paired("x,y", "a,b,c"), paired(",", ",,")], [None, None]);
    }

    #[test]
    fn a_column_gets_one_kind_on_both_sides() {
        let texts = |cells: &[&str]| Values::Texts(cells.iter().collect());
        let mut warnings = Vec::new();
        let codes =
            of_one_kind([Values::Numbers(vec![7.0, f64::NAN]), texts(&["7", "7b"])], "code", &mut warnings);
        assert_eq!((codes, warnings.len()), ([texts(&["7", ""]), texts(&["7", "7b"])], 0));
        let cells = [&["unknown"][..], &["2"; 9]].concat();
        let [ages, _] = of_one_kind([texts(&cells), Values::Numbers(vec![1.0])], "age", &mut warnings);
        assert_eq!((ages, warnings.len()), (Values::Numbers([&[f64::NAN][..], &[2.0; 9]].concat()), 1));
    }
}
