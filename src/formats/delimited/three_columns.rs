//! What three columns with no telling names hold: `u v weight`, `u v type`, triples, or an edge after
//! its number or label.
//!
//! The two ends draw on one set of names, so their columns have more values in common than any other two.

use foldhash::HashSet;

use super::edge_columns::EdgeColumns;
use super::header::Header;
use super::sample::{Sample, TELLING_ROWS, is_numeric};
use crate::formats::builder::Builder;
use crate::formats::columns::are_placeholders;
use crate::formats::error::{Result, ambiguous};
use crate::formats::numbers::is_whole;

/// So few values may be a scale of ratings, which share some with any small numbering of nodes.
const MOST_RATINGS: usize = 10;

/// Whole numbers from here on are seconds since 1970 rather than the numbers of nodes.
const EARLIEST_TIME: f32 = 1e8;

/// The better reading, if the edges that `builder` holds show that `columns` were wrong.
pub fn reconsider(
    sample: &Sample,
    header: &Header,
    columns: &EdgeColumns,
    builder: &mut Builder,
) -> Result<Option<EdgeColumns>> {
    let Some(first) = columns.guessed_from else { return Ok(None) };
    let Some(values) = Values::of(columns, builder) else { return Ok(None) };
    let ([sources, middles, lasts], rows) = (values.distinct, builder.edges.ends.len());
    let (as_edges, as_triples, as_numbered) =
        (values.overlap(0, 1), values.overlap(0, 2), values.overlap(1, 2));
    let [one, two, three] = [1, 2, 3].map(|place| first + place);
    let ask = |field, reading: &str| {
        let usual = if columns.weight.is_some() { "weight" } else { "type" };
        let hint = match field {
            "source_column" => format!("source_column={two} and target_column={three}"),
            _ => format!("{field}={two}"),
        };
        let message = format!(
            "each row may be {reading} (set {hint}), \
             or an edge and its {usual} (set source_column={one} and target_column={two})"
        );
        Err(ambiguous(field, message).at(sample.text, header.body[0].start))
    };
    let triples = "a subject, a relation and an object";
    let may_be_targets = lasts > MOST_RATINGS && 2 * lasts >= middles;
    // Relations are far fewer than the things that they relate, even where no subject is also an object.
    let has_few_middles = 3 * middles <= lasts && 2 * middles <= sources;
    // Small weights are the numbers of nodes by chance, so it takes a large overlap to doubt them.
    let shares_nodes = as_triples >= if has_few_middles { 0.1 } else { 0.3 }
        && middles < lasts
        && as_triples > if 3 * middles <= lasts { as_edges } else { 2.0 * as_edges };

    let may_number_rows = rows >= TELLING_ROWS && sources == rows && is_numeric(header.body, first);
    if may_number_rows && as_edges < 0.8 && !has_few_middles && (may_be_targets || as_numbered > as_edges) {
        return ask("source_column", "a row number, as pandas and R write them, and an edge");
    }
    let ends_come_last = as_numbered > 2.0 * as_edges.max(as_triples);
    if ends_come_last && (columns.weight.is_none() || (may_be_targets && as_numbered >= 0.6)) {
        return ask("source_column", "a label and an edge");
    }
    let has_fractions = header.body.iter().any(|row| !is_whole(row.cell(first + 1)));
    let are_triples = match (columns.weight.is_some(), is_numeric(header.body, first + 1)) {
        (true, true) if has_fractions && as_triples >= 0.3 && as_triples > 2.0 * as_edges => {
            return ask("weight_column", "a source, a weight and a target");
        }
        (true, false) if shares_nodes => true,
        (true, _) if !is_numeric(header.body, first) => return Ok(None),
        (true, are_numbers) => {
            // A list between two kinds of node has each pair once, while a subject often repeats a relation.
            let has_each_pair_once = || {
                let mut pairs = HashSet::default();
                rows >= 2 * sources && builder.edges.ends.iter().all(|pair| pairs.insert(pair))
            };
            let is_named = header.names.as_ref().is_some_and(|names| !are_placeholders(&names[first..]));
            let are_times = builder.edges.weights.iter().all(|&weight| weight >= EARLIEST_TIME);
            let is_open = match shares_nodes || (!are_numbers && as_triples >= 0.3) {
                true => as_edges > 0.0 || !are_numbers || !has_each_pair_once(),
                false => has_few_middles && !is_named && !are_times && !has_each_pair_once(),
            };
            if is_open && lasts > MOST_RATINGS {
                return ask("type_column", triples);
            }
            if rows >= TELLING_ROWS && middles < sources.min(lasts) && as_edges < 0.5 {
                builder.warn(format!(
                    "Each row is taken as an edge and its weight. If it is {triples}, set type_column={two}."
                ));
            }
            return Ok(None);
        }
        _ if as_edges.max(as_triples) > 2.0 * as_edges.min(as_triples) => as_triples > as_edges,
        _ if as_edges == 0.0 && middles.max(lasts) >= 4 * middles.min(lasts) => middles < lasts,
        _ => return ask("type_column", triples),
    };
    builder.warn(match are_triples {
        true => format!("Each row is taken as {triples}. If it is not, set source_column and target_column."),
        false => "The last column is taken as the edge's type. If it is not, set type_column.".into(),
    });
    Ok((are_triples != columns.are_triples).then(|| EdgeColumns::typed(header, first, are_triples)))
}

/// How many different values each column has, and how many of them each other column has too.
struct Values {
    distinct: [usize; 3],
    /// By the column that is left out.
    shared: [usize; 3],
}

impl Values {
    /// `None` where the last column is surely weights, as no other reading has fractions or gaps there.
    fn of(columns: &EdgeColumns, builder: &Builder) -> Option<Self> {
        let (edges, names) = (&builder.edges, builder.names());
        let is_whole = |weight: &f32| *weight >= 0.0 && (*weight as i32 as f32 == *weight || *weight > 1e9);
        if columns.weight.is_some()
            && (edges.weights_given < edges.ends.len() || !edges.weights.iter().all(is_whole))
        {
            return None;
        }
        let [target, other] = if columns.are_triples { [2, 1] } else { [1, 2] };
        let mut marks = vec![0u8; names.len()];
        for &[from, to] in &edges.ends {
            marks[from as usize] |= 1;
            marks[to as usize] |= 1 << target;
        }
        let count = |marks: &[u8], bits: u8| marks.iter().filter(|&&mark| mark & bits == bits).count();
        if columns.weight.is_some() && 5 * count(&marks, 0b011) >= 4 * names.len() {
            return None;
        }
        let (mut weights, types) = (HashSet::default(), edges.types.first());
        edges.weights.iter().for_each(|weight| _ = weights.insert(weight.to_bits()));
        let is_weight =
            |name: &str| name.parse().is_ok_and(|number: f32| weights.contains(&number.to_bits()));
        for (mark, name) in marks.iter_mut().zip(names.iter()) {
            *mark |=
                u8::from(types.map_or_else(|| is_weight(name), |types| types.find(name).is_some())) << other;
        }
        let mut distinct = [0b001, 0b010, 0b100].map(|bits| count(&marks, bits));
        distinct[other] = distinct[other].max(types.map_or(weights.len(), |types| types.names().len() - 1));
        Some(Self { distinct, shared: [0b110, 0b101, 0b011].map(|bits| count(&marks, bits)) })
    }

    /// The Jaccard index of two columns' sets of values.
    fn overlap(&self, left: usize, right: usize) -> f64 {
        let shared = self.shared[3 - left - right];
        shared as f64 / (self.distinct[left] + self.distinct[right] - shared).max(1) as f64
    }
}
