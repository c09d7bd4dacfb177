//! From the tables that come with a job, in node names, to what the engine takes.

use std::collections::BTreeMap;

use bytes::Bytes;

use super::{Refusal, Settings, labels};
use crate::align::{InvalidJob, Knowledge};
use crate::formats::{Fault, Limits, ReadError, tables};
use crate::graph::{Graph, Names, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Truth,
    Seeds,
    Prior,
    SourceLabels,
    TargetLabels,
    SourceFeatures,
    TargetFeatures,
}

impl Table {
    pub const ALL: [Self; 7] = [
        Self::Truth,
        Self::Seeds,
        Self::Prior,
        Self::SourceLabels,
        Self::TargetLabels,
        Self::SourceFeatures,
        Self::TargetFeatures,
    ];

    /// The table's field in a request.
    pub fn name(self) -> &'static str {
        match self {
            Self::Truth => "truth",
            Self::Seeds => "seeds",
            Self::Prior => "prior",
            Self::SourceLabels => "source_labels",
            Self::TargetLabels => "target_labels",
            Self::SourceFeatures => "source_features",
            Self::TargetFeatures => "target_features",
        }
    }
}

/// Each table as the user gave it: a file, or the text of a JSON array of rows.
pub type Tables = BTreeMap<Table, Bytes>;

/// A job's tables, with names resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    pub knowledge: Knowledge,
    /// For the evaluation, and nothing else.
    pub truth: Vec<(NodeId, NodeId)>,
}

impl Evidence {
    pub fn read(
        graphs: [&Graph; 2],
        given: &Tables,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self, Refusal> {
        let names @ [source, target] = graphs.map(Graph::names);
        let pairs = |table| read(given, table, |bytes| tables::read_pairs(bytes, source, target, limits));
        let truth = pairs(Table::Truth)?.unwrap_or_default();
        let mut seeds = pairs(Table::Seeds)?.unwrap_or_default();
        let prior = read(given, Table::Prior, |bytes| tables::read_scores(bytes, source, target, limits))?;
        let labels = read_both(given, [Table::SourceLabels, Table::TargetLabels], |side, bytes| {
            tables::read_labels(bytes, names[side], limits)
        })?;
        let features = read_both(given, [Table::SourceFeatures, Table::TargetFeatures], |side, bytes| {
            tables::read_features(bytes, names[side], limits)
        })?;

        let features = (features.map(tables::match_feature_columns).transpose())
            .map_err(|error| Refusal::Unreadable { field: Table::TargetFeatures.name(), error })?;
        let labels = labels
            .map(|rows| labels::number(rows, names))
            .transpose()
            .map_err(|message| contradiction(Table::TargetLabels.name(), message))?;
        check_labels("seeds", &seeds, labels.as_ref(), names)?;
        if settings.seed_equal_names == Some(true) {
            let equal = equal_names(names, &seeds)?;
            check_labels("seed_equal_names", &equal, labels.as_ref(), names)?;
            seeds.extend(equal);
        }
        Ok(Self {
            knowledge: Knowledge {
                seeds,
                prior: prior.unwrap_or_default(),
                labels,
                features,
                start: Vec::new(),
            },
            truth,
        })
    }
}

fn read<T>(
    given: &Tables,
    table: Table,
    reader: impl FnOnce(&[u8]) -> Result<T, ReadError>,
) -> Result<Option<T>, Refusal> {
    let rows = given.get(&table).map(|bytes| reader(bytes)).transpose();
    rows.map_err(|error| Refusal::Unreadable { field: table.name(), error })
}

/// Reads a kind of table that means nothing unless both graphs have one.
fn read_both<T: Send>(
    given: &Tables,
    tables: [Table; 2],
    reader: impl Fn(usize, &[u8]) -> Result<T, ReadError> + Sync,
) -> Result<Option<[T; 2]>, Refusal> {
    let side = |side: usize| read(given, tables[side], |bytes| reader(side, bytes));
    let (source, target) = rayon::join(|| side(0), || side(1));
    let missing = match (source?, target?) {
        (Some(source), Some(target)) => return Ok(Some([source, target])),
        (None, None) => return Ok(None),
        (None, Some(_)) => 0,
        (Some(_), None) => 1,
    };
    let message = format!("is needed too when {} is given", tables[1 - missing].name());
    Err(InvalidJob { field: tables[missing].name(), message }.into())
}

fn check_labels(
    field: &'static str,
    seeds: &[(NodeId, NodeId)],
    labels: Option<&[Vec<u32>; 2]>,
    [source, target]: [&Names; 2],
) -> Result<(), Refusal> {
    let Some(labels) = labels else { return Ok(()) };
    let crosses = |&(u, v): &(NodeId, NodeId)| labels[0][u as usize] != labels[1][v as usize];
    let Some(row) = seeds.iter().position(crosses) else { return Ok(()) };
    let (u, v) = (source.get(seeds[row].0), target.get(seeds[row].1));
    let message = format!("seed {} joins {u:?} and {v:?}, whose labels differ", row + 1);
    Err(contradiction(field, message))
}

fn contradiction(field: &'static str, message: String) -> Refusal {
    let error = ReadError { fault: Fault::Contradiction, message, line: None, field: None };
    Refusal::Unreadable { field, error }
}

/// The pairs of equally named nodes that no given seed has taken.
fn equal_names(names: [&Names; 2], seeds: &[(NodeId, NodeId)]) -> Result<Vec<(NodeId, NodeId)>, InvalidJob> {
    // Both lists are sorted, so one pass finds them.
    let mut targets = (0..).zip(names[1].iter()).peekable();
    let find = |(u, name)| {
        while targets.next_if(|(_, other)| Names::compare(other, name).is_lt()).is_some() {}
        targets.next_if(|(_, other)| *other == name).map(|(v, _)| (u, v))
    };
    let mut equal: Vec<_> = (0..).zip(names[0].iter()).filter_map(find).collect();
    if equal.is_empty() {
        let message = "the graphs have no node name in common".into();
        return Err(InvalidJob { field: "seed_equal_names", message });
    }
    let mut taken = names.map(|names| vec![false; names.len()]);
    for &(u, v) in seeds {
        (taken[0][u as usize], taken[1][v as usize]) = (true, true);
    }
    equal.retain(|&(u, v)| !taken[0][u as usize] && !taken[1][v as usize]);
    Ok(equal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{Hints, read_graph};

    #[test]
    fn feature_columns_are_compared_by_name() {
        let limits = Limits::default();
        let graph = read_graph(b"a,b\n", &Hints::default(), &limits).unwrap().graph;
        let given = Tables::from([
            (Table::SourceFeatures, "node,x,y\na,1,2\nb,3,4\n".into()),
            (Table::TargetFeatures, "node,y,x\na,2,1\nb,4,3\n".into()),
        ]);
        let evidence = Evidence::read([&graph; 2], &given, &Settings::default(), &limits).unwrap();
        assert_eq!(evidence.knowledge.features.unwrap().map(|side| side.values), [[1.0, 2.0, 3.0, 4.0]; 2]);
    }
}
