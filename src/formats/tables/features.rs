//! A table of features as attributes: numbers where a column holds nothing else, and otherwise texts.

use super::contradiction;
use super::records::Records;
use crate::formats::Limits;
use crate::formats::error::{Result, quote};
use crate::formats::limits::at_most;
use crate::formats::numbers::is_missing;
use crate::graph::{Attribute, Attributes, NO_NODE, Names, NodeId, Texts, Values};

pub fn read(records: &mut Records, names: &Names, limits: &Limits) -> Result<Attributes> {
    let (nodes, width) = (names.len(), records.layout.values.len());
    at_most(nodes.saturating_mul(width), limits.bytes / 8, "features of all nodes together")?;
    let (mut numbers, mut text_cells) = (vec![vec![f64::NAN; nodes]; width], vec![0; width]);
    // A cell such as 1,234 is an error only in a column of numbers.
    let mut doubts = vec![None; width];
    let (mut seen, mut rows) = (vec![false; nodes], 0);
    records.for_each(|[node, _], row, layout| {
        let repeats = std::mem::replace(&mut seen[node as usize], true);
        rows += 1;
        for (place, &column) in layout.values.iter().enumerate() {
            let slot = &mut numbers[place][node as usize];
            match layout.decimals.attribute(row.cell(column)) {
                Ok(Some(number)) if repeats && number.total_cmp(slot).is_ne() => {
                    return Err(two_rows(names, node));
                }
                Ok(Some(number)) => *slot = number,
                Ok(None) => text_cells[place] += 1,
                Err(error) => _ = doubts[place].get_or_insert((error, row.start)),
            }
        }
        Ok(())
    })?;
    let doubt = doubts.into_iter().zip(&text_cells).find_map(|(doubt, &texts)| doubt.filter(|_| texts == 0));
    if let Some((error, offset)) = doubt {
        return Err(error.at(records.text(), offset));
    }

    let mut texts = read_texts(records, &text_cells, names)?.into_iter();
    let mut columns = Vec::new();
    for ((title, numbers), text_cells) in records.layout.titles.iter().zip(numbers).zip(text_cells) {
        if text_cells > 0 && numbers.iter().filter(|number| !number.is_nan()).count() > text_cells {
            let title = if title.is_empty() { (columns.len() + 1).to_string() } else { quote(title) };
            let reason = format!("some of its cells ({text_cells} of {rows}) are not numbers");
            records.warnings.push(format!("The column {title} is taken as text, as {reason}."));
        }
        let texts = if text_cells > 0 { texts.next() } else { None };
        columns.push(Attribute::new(title, texts.unwrap_or(Values::Numbers(numbers))));
    }
    Ok(columns.into_iter().collect())
}

/// Goes through the table again, for the columns that turned out to hold text.
fn read_texts(records: &mut Records, text_cells: &[usize], names: &Names) -> Result<Vec<Values>> {
    let columns = records.layout.values.iter().zip(text_cells).filter(|(_, count)| **count > 0);
    let mut columns: Vec<_> = columns.map(|(&column, _)| (column, Texts::default())).collect();
    if columns.is_empty() {
        return Ok(Vec::new());
    }
    let mut places = vec![NO_NODE; names.len()];
    records.for_each(|[node, _], row, _| {
        let cell = |column| Some(row.cell(column)).filter(|cell| !is_missing(cell)).unwrap_or_default();
        match places[node as usize] {
            NO_NODE => {
                places[node as usize] = columns[0].1.len() as NodeId;
                columns.iter_mut().for_each(|(column, texts)| texts.push(cell(*column)));
            }
            place if columns.iter().all(|(column, texts)| texts.get(place) == cell(*column)) => {}
            _ => return Err(two_rows(names, node)),
        }
        Ok(())
    })?;
    Ok(columns.into_iter().map(|(_, texts)| Values::Texts(texts).select(&places)).collect())
}

fn two_rows(names: &Names, node: NodeId) -> crate::formats::ReadError {
    contradiction(format!("{} has two different rows", quote(names.get(node))))
}
