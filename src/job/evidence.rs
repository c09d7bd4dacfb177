//! From the tables that come with a job, in node names, to what the engine takes.

use std::collections::BTreeMap;

use super::tables::{Pairs, Rows};
use super::{Basis, Refusal, Settings, Table, Tables, features, labels};
use crate::align::Knowledge;
use crate::formats::{Fault, Limits, ReadError};
use crate::graph::{Names, NodeId};

/// A job's tables, with names resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    pub knowledge: Knowledge,
    /// For the evaluation, and nothing else.
    pub truth: Pairs,
    /// The label that each number stands for. Release 0.1 kept none.
    pub label_names: Vec<String>,
    /// How many of the last seeds come from `seed_equal_names`.
    pub equal_name_seeds: usize,
}

impl Evidence {
    pub(super) fn read(
        names: [&Names; 2],
        given: &Tables,
        basis: Option<&Basis>,
        settings: &Settings,
        limits: &Limits,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Refusal> {
        let mut rows =
            basis.map(|basis| basis.carry(given, names, warnings)).transpose()?.unwrap_or_default();
        let earlier_seeds = std::mem::take(&mut rows.seeds);
        rows.read(names, given, limits, warnings)?;
        let Rows { truth, mut seeds, start, prior, labels, features } = rows;

        let features = both(features, Table::FEATURES)?.map(|tables| features::pair(tables, warnings));
        let features =
            features.transpose().map_err(|message| Refusal::field(Table::TargetFeatures.name(), message))?;
        let labels = both(labels, Table::LABELS)?.map(|rows| labels::number(rows, names));
        let labels =
            labels.transpose().map_err(|message| contradiction(Table::TargetLabels.name(), message))?;
        let is_blank = |labels: &Vec<u32>| labels.iter().all(|&label| label == Knowledge::NO_LABEL);
        if labels.as_ref().is_some_and(|(labels, _)| labels.iter().any(is_blank)) {
            warnings.push("The labels tell nothing, as one of the two tables has none.".into());
        }
        let (labels, label_names) = labels.unzip();

        let (mut all, kept) =
            ([&earlier_seeds[..], &seeds].concat(), still_free(earlier_seeds, &seeds, names));
        all.sort_unstable();
        all.dedup();
        if let replaced @ 1.. = all.len() - seeds.len() - kept.len() {
            warnings.push(format!(
                "seeds: {replaced} of the earlier job's are replaced by new ones for the same nodes."
            ));
        }
        seeds.extend(kept);
        check_labels("seeds", &seeds, labels.as_ref(), names)?;
        let mut equal = Vec::new();
        if settings.seed_equal_names == Some(true) {
            equal = still_free(equal_names(names)?, &seeds, names);
            check_labels("seed_equal_names", &equal, labels.as_ref(), names)?;
        }
        seeds.extend(&equal);
        Ok(Self {
            knowledge: Knowledge { seeds, start, prior, labels, features },
            truth,
            label_names: label_names.unwrap_or_default(),
            equal_name_seeds: equal.len(),
        })
    }

    /// The rows in use of each table that has any.
    pub(super) fn sizes(&self) -> BTreeMap<String, usize> {
        let Knowledge { seeds, start, prior, labels, features, .. } = &self.knowledge;
        let known = |labels: &Vec<u32>| labels.iter().filter(|&&label| label != Knowledge::NO_LABEL).count();
        let labels = labels.as_ref().map_or([0; 2], |labels| labels.each_ref().map(known));
        let described = |table| features::described_nodes(table).count();
        let features = features.as_ref().map_or([0; 2], |tables| tables.each_ref().map(described));
        let sizes = [self.truth.len(), seeds.len(), start.len(), prior.len()]
            .into_iter()
            .chain(labels)
            .chain(features);
        Table::ALL
            .into_iter()
            .zip(sizes)
            .filter(|size| size.1 > 0)
            .map(|(table, rows)| (table.name().into(), rows))
            .collect()
    }
}

/// A kind of table that means nothing unless both graphs have one.
fn both<T>(sides: [Option<T>; 2], tables: [Table; 2]) -> Result<Option<[T; 2]>, Refusal> {
    let missing = match sides {
        [Some(source), Some(target)] => return Ok(Some([source, target])),
        [None, None] => return Ok(None),
        [None, Some(_)] => 0,
        [Some(_), None] => 1,
    };
    Err(Refusal::field(
        tables[missing].name(),
        format!("is needed too when {} is given", tables[1 - missing].name()),
    ))
}

fn check_labels(
    field: &'static str,
    seeds: &[(NodeId, NodeId)],
    labels: Option<&[Vec<u32>; 2]>,
    [source, target]: [&Names; 2],
) -> Result<(), Refusal> {
    let Some(labels) = labels else { return Ok(()) };
    let crosses = |&(u, v): &(NodeId, NodeId)| {
        let both = [labels[0][u as usize], labels[1][v as usize]];
        both[0] != both[1] && !both.contains(&Knowledge::NO_LABEL)
    };
    let Some(row) = seeds.iter().position(crosses) else { return Ok(()) };
    let (u, v) = (source.get(seeds[row].0), target.get(seeds[row].1));
    let message = format!("seed {} joins {u:?} and {v:?}, whose labels differ", row + 1);
    Err(contradiction(field, message))
}

fn contradiction(field: &'static str, message: String) -> Refusal {
    Refusal::Unreadable { field, error: ReadError::new(Fault::Contradiction, message) }
}

fn equal_names(names: [&Names; 2]) -> Result<Pairs, Refusal> {
    // Both lists are sorted, so one pass finds them.
    let mut targets = (0..).zip(names[1].iter()).peekable();
    let find = |(u, name)| {
        while targets.next_if(|(_, other)| Names::compare(other, name).is_lt()).is_some() {}
        targets.next_if(|(_, other)| *other == name).map(|(v, _)| (u, v))
    };
    let equal: Pairs = (0..).zip(names[0].iter()).filter_map(find).collect();
    if equal.is_empty() {
        return Err(Refusal::field("seed_equal_names", "the graphs have no node name in common"));
    }
    Ok(equal)
}

/// The pairs whose nodes no seed has taken.
fn still_free(mut pairs: Pairs, seeds: &[(NodeId, NodeId)], names: [&Names; 2]) -> Pairs {
    let mut taken = names.map(|names| vec![false; names.len()]);
    for &(u, v) in seeds {
        (taken[0][u as usize], taken[1][v as usize]) = (true, true);
    }
    pairs.retain(|&(u, v)| !taken[0][u as usize] && !taken[1][v as usize]);
    pairs
}
