//! Tables about the nodes of known graphs: truth, seeds, priors, labels and features.
//!
//! Each reader takes delimited text, JSON rows, Parquet, a workbook or a NumPy array, plain or gzipped.
//! `name` is the file's name, if it has one. Rows for nodes that a graph lacks are skipped with a warning,
//! unless most rows are such.

mod by_place;
mod features;
mod header;
mod layout;
mod lookup;
mod records;

use super::error::quote;
use super::numbers::is_missing;
use super::{Fault, Limits, ReadError};
use crate::graph::{Attributes, NO_NODE, Names, NodeId};
use layout::Kind;
use records::{Records, open};

/// A matrix of scores keeps the best of each row, so many in all, but at least [`LEAST_SCORES_A_ROW`].
const MOST_MATRIX_SCORES: usize = 4_000_000;
const LEAST_SCORES_A_ROW: usize = 100;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table<T> {
    pub rows: T,
    /// What the user should check: guesses, and rows that were left unused.
    pub warnings: Vec<String>,
}

/// A source, a target, and how likely they are to be partners.
pub type Score = (NodeId, NodeId, f32);

/// One-to-one `[source, target]` rows. A job's matches are such a table.
pub fn read_pairs(
    bytes: &[u8],
    name: Option<&str>,
    source: &Names,
    target: &Names,
    limits: &Limits,
) -> Result<Table<Vec<(NodeId, NodeId)>>, ReadError> {
    open(bytes, name, Kind::Pairs, &[source, target], limits, |records| pairs(records, source, target))
}

/// Like [`read_pairs`], but an unknown node, or a first row that may be a header, is an error.
pub fn read_seeds(
    bytes: &[u8],
    name: Option<&str>,
    source: &Names,
    target: &Names,
    limits: &Limits,
) -> Result<Table<Vec<(NodeId, NodeId)>>, ReadError> {
    open(bytes, name, Kind::Seeds, &[source, target], limits, |records| pairs(records, source, target))
}

fn pairs(records: &mut Records, source: &Names, target: &Names) -> Result<Vec<(NodeId, NodeId)>, ReadError> {
    let (mut targets, mut sources) = (vec![NO_NODE; source.len()], vec![NO_NODE; target.len()]);
    let mut pairs = Vec::new();
    let paired = |names: [&str; 3]| {
        let [node, first, second] = names.map(quote);
        contradiction(format!("{node} is paired with both {first} and {second}"))
    };
    records.for_each(|[from, to], _, _| {
        match (targets[from as usize], sources[to as usize]) {
            (NO_NODE, NO_NODE) => pairs.push((from, to)),
            (earlier, _) if earlier == to => {}
            (NO_NODE, earlier) => {
                return Err(paired([target.get(to), source.get(earlier), source.get(from)]));
            }
            (earlier, _) => return Err(paired([source.get(from), target.get(earlier), target.get(to)])),
        }
        (targets[from as usize], sources[to as usize]) = (to, from);
        Ok(())
    })?;
    Ok(pairs)
}

/// `[source, target, score]` rows, or a matrix with a row for each source and a column for each target.
/// The result is ordered by node. A pair that repeats, as in BLAST's output, keeps its best score.
pub fn read_scores(
    bytes: &[u8],
    name: Option<&str>,
    source: &Names,
    target: &Names,
    limits: &Limits,
) -> Result<Table<Vec<Score>>, ReadError> {
    open(bytes, name, Kind::Scores, &[source, target], limits, |records| {
        let mut scores = Vec::new();
        if records.layout.is_matrix {
            scores =
                matrix_scores(records, LEAST_SCORES_A_ROW.max(MOST_MATRIX_SCORES / source.len().max(1)))?;
        } else {
            records.for_each(|[from, to], row, layout| {
                scores.extend(
                    layout.decimals.parse(row.cell(layout.values[0]))?.map(|score| (from, to, score)),
                );
                Ok(())
            })?;
        }
        scores.sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
        scores.dedup_by_key(|score| (score.0, score.1));
        Ok(scores)
    })
}

fn matrix_scores(records: &mut Records, most_a_row: usize) -> Result<Vec<Score>, ReadError> {
    let targets: Vec<_> =
        records.layout.titles.iter().map(|title| records.graphs[1].find(title, false)).collect();
    let (mut scores, mut is_cut) = (Vec::new(), false);
    records.for_each(|[from, _], row, layout| {
        let start = scores.len();
        for (&column, &target) in layout.values.iter().zip(&targets) {
            let score = layout.decimals.parse(row.cell(column))?.filter(|&score| score != 0.0);
            scores.extend(target.zip(score).map(|(to, score)| (from, to, score)));
        }
        if scores.len() - start > most_a_row {
            // Equal scores go together, so that the order of the columns cannot favour one.
            let bound = scores[start..].select_nth_unstable_by(most_a_row, |a, b| b.2.total_cmp(&a.2)).1.2;
            let kept: Vec<_> = scores.drain(start..).filter(|score| score.2 > bound).collect();
            scores.extend(kept);
            is_cut = true;
        }
        Ok(())
    })?;
    let skipped = targets.iter().filter(|target| target.is_none()).count();
    if skipped > 0 {
        records
            .warnings
            .push(format!("Columns for unknown nodes are skipped: {skipped} of {}.", targets.len()));
    }
    if is_cut {
        records
            .warnings
            .push(format!("Of each row of the matrix, at most the {most_a_row} highest scores are used."));
    }
    Ok(scores)
}

/// `[node, label]` rows, each node at most once. A node whose label is missing is left out: it is unknown.
pub fn read_labels(
    bytes: &[u8],
    name: Option<&str>,
    names: &Names,
    limits: &Limits,
) -> Result<Table<Vec<(NodeId, String)>>, ReadError> {
    open(bytes, name, Kind::Labels, &[names], limits, |records| {
        let (mut labels, mut places) = (Vec::<(NodeId, String)>::new(), vec![NO_NODE; names.len()]);
        records.for_each(|[node, _], row, layout| {
            let label = row.cell(layout.values[0]);
            match labels.get(places[node as usize] as usize) {
                _ if is_missing(label.trim()) => {}
                Some((_, earlier)) if earlier == label => {}
                Some((_, earlier)) => {
                    let [node, earlier, label] = [names.get(node), earlier, label].map(quote);
                    return Err(contradiction(format!("{node} is labelled both {earlier} and {label}")));
                }
                None => {
                    limits.check_name(label)?;
                    places[node as usize] = labels.len() as NodeId;
                    labels.push((node, label.to_owned()));
                }
            }
            Ok(())
        })?;
        Ok(labels)
    })
}

/// `[node, value, …]` rows, each node at most once. A value is a number, a text or missing. Columns are
/// named as in the header, and have the empty name without one.
pub fn read_features(
    bytes: &[u8],
    name: Option<&str>,
    names: &Names,
    limits: &Limits,
) -> Result<Table<Attributes>, ReadError> {
    open(bytes, name, Kind::Features, &[names], limits, |records| features::read(records, names, limits))
}

fn contradiction(message: String) -> ReadError {
    ReadError::new(Fault::Contradiction, message)
}
