//! Tables about the nodes of known graphs: truth, seeds, priors, labels and features.
//!
//! Each reader takes a delimited file, plain or gzipped, or JSON rows: in an array, one to a line,
//! or in a page of a list.

mod header;
mod layout;
mod lookup;
mod records;

use std::collections::{HashMap, HashSet};

use super::error::{malformed, quote};
use super::{Fault, Limits, ReadError};
use crate::graph::{Features, NO_NODE, Names, NodeId};
use layout::Kind;
use records::for_each_record;

/// One-to-one `[source, target]` rows. A job's matches, as CSV or NDJSON, are such a table.
pub fn read_pairs(
    bytes: &[u8],
    source: &Names,
    target: &Names,
    limits: &Limits,
) -> Result<Vec<(NodeId, NodeId)>, ReadError> {
    let (mut targets, mut sources) = (vec![NO_NODE; source.len()], vec![NO_NODE; target.len()]);
    let mut pairs = Vec::new();
    for_each_record(bytes, Kind::Pairs, &[source, target], limits, |record| {
        let [from, to] = record.nodes;
        let paired = |node, first, second| {
            contradiction(format!(
                "{} is paired with both {} and {}",
                quote(node),
                quote(first),
                quote(second)
            ))
        };
        match (targets[from as usize], sources[to as usize]) {
            (NO_NODE, NO_NODE) => pairs.push((from, to)),
            (earlier, _) if earlier == to => {}
            (NO_NODE, earlier) => return Err(paired(target.get(to), source.get(earlier), source.get(from))),
            (earlier, _) => return Err(paired(source.get(from), target.get(earlier), target.get(to))),
        }
        (targets[from as usize], sources[to as usize]) = (to, from);
        Ok(())
    })?;
    Ok(pairs)
}

/// `[source, target, score]` rows, ordered by node. A pair that repeats, as in BLAST's output, keeps
/// its best score.
pub fn read_scores(
    bytes: &[u8],
    source: &Names,
    target: &Names,
    limits: &Limits,
) -> Result<Vec<(NodeId, NodeId, f32)>, ReadError> {
    let mut scores = Vec::new();
    for_each_record(bytes, Kind::Scores, &[source, target], limits, |record| {
        scores.push((
            record.nodes[0],
            record.nodes[1],
            record.decimals.parse(record.only_value("a score")?)?,
        ));
        Ok(())
    })?;
    scores.sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
    scores.dedup_by_key(|score| (score.0, score.1));
    Ok(scores)
}

/// `[node, label]` rows, each node at most once. An empty cell is no label.
pub fn read_labels(bytes: &[u8], names: &Names, limits: &Limits) -> Result<Vec<(NodeId, String)>, ReadError> {
    let mut labels: Vec<(NodeId, String)> = Vec::new();
    let mut places = vec![NO_NODE; names.len()];
    for_each_record(bytes, Kind::Labels, &[names], limits, |record| {
        if record.values == [""] {
            return Ok(());
        }
        let (node, label) = (record.nodes[0], record.only_value("a label")?);
        limits.check_name(label)?;
        match labels.get(places[node as usize] as usize) {
            Some((_, earlier)) if earlier == label => {}
            Some((_, earlier)) => {
                let [node, earlier, label] = [names.get(node), earlier, label].map(quote);
                return Err(contradiction(format!("{node} is labelled both {earlier} and {label}")));
            }
            None => {
                places[node as usize] = labels.len() as NodeId;
                labels.push((node, label.to_owned()));
            }
        }
        Ok(())
    })?;
    Ok(labels)
}

/// Features, and what their table's header calls them.
#[derive(Clone, Debug)]
pub struct NamedFeatures {
    pub features: Features,
    pub columns: Vec<String>,
}

/// Puts the target's columns in the source's order, if both headers have the same names. Other
/// columns go by position, which must not part two of one name.
pub fn match_feature_columns([source, mut target]: [NamedFeatures; 2]) -> Result<[Features; 2], ReadError> {
    let places: HashMap<_, _> = target.columns.iter().zip(0..).collect();
    let order: Vec<usize> = source.columns.iter().filter_map(|name| places.get(name).copied()).collect();
    let width = target.features.width;
    let parted = |(place, name): &(usize, &String)| {
        places.contains_key(name) && target.columns.get(*place) != Some(name)
    };
    if let Some((_, name)) = source.columns.iter().enumerate().find(parted) {
        if source.columns.len() != width || order.iter().collect::<HashSet<_>>().len() != width {
            let message = format!(
                "the column {} has another place in the source's table, and the headers differ; \
                give both tables the same column names",
                quote(name)
            );
            return Err(ReadError::new(Fault::Ambiguous, message));
        }
        let rows = target.features.values.chunks(width);
        target.features.values = rows.flat_map(|row| order.iter().map(|&column| row[column])).collect();
    }
    Ok([source.features, target.features])
}

/// `[node, number, …]` rows, each node at most once. Two such tables go on to [`match_feature_columns`].
pub fn read_features(bytes: &[u8], names: &Names, limits: &Limits) -> Result<NamedFeatures, ReadError> {
    let (mut features, mut columns) = (Features::default(), Vec::<String>::new());
    let mut places = vec![NO_NODE; names.len()];
    for_each_record(bytes, Kind::Features, &[names], limits, |record| {
        let Features { width, nodes, values } = &mut features;
        let (node, found) = (record.nodes[0], record.values.len());
        if nodes.is_empty() {
            *width = found.max(1);
            columns.clone_from(&record.value_names);
        }
        if found != *width {
            return Err(malformed(format!("this row has {found} numbers, but each needs {width}")));
        }
        let start = values.len();
        for (column, value) in record.values.iter().enumerate() {
            values.push(record.decimals.parse(value).map_err(|mut error| {
                error
                    .message
                    .extend(columns.get(column).map(|name| format!(" in the column {}", quote(name))));
                error
            })?);
        }
        match places[node as usize] {
            NO_NODE => {
                places[node as usize] = nodes.len() as NodeId;
                nodes.push(node);
            }
            place if values[place as usize * found..][..found] == values[start..] => values.truncate(start),
            _ => return Err(contradiction(format!("{} has two different rows", quote(names.get(node))))),
        }
        Ok(())
    })?;
    Ok(NamedFeatures { features, columns })
}

fn contradiction(message: String) -> ReadError {
    ReadError::new(Fault::Contradiction, message)
}
