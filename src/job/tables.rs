//! The tables that come with a job, each read by itself.

use std::collections::BTreeMap;

use bytes::Bytes;

use super::Refusal;
use crate::formats::{Limits, ReadError, tables};
use crate::graph::{Attributes, Names, NodeId};

pub type Pairs = Vec<(NodeId, NodeId)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Truth,
    Seeds,
    Start,
    Prior,
    SourceLabels,
    TargetLabels,
    SourceFeatures,
    TargetFeatures,
}

impl Table {
    pub const ALL: [Self; 8] = [
        Self::Truth,
        Self::Seeds,
        Self::Start,
        Self::Prior,
        Self::SourceLabels,
        Self::TargetLabels,
        Self::SourceFeatures,
        Self::TargetFeatures,
    ];
    pub(super) const LABELS: [Self; 2] = [Self::SourceLabels, Self::TargetLabels];
    pub(super) const FEATURES: [Self; 2] = [Self::SourceFeatures, Self::TargetFeatures];

    /// The table's field in a request.
    pub fn name(self) -> &'static str {
        [
            "truth",
            "seeds",
            "start",
            "prior",
            "source_labels",
            "target_labels",
            "source_features",
            "target_features",
        ][self as usize]
    }
}

/// A file, or the text of a JSON value.
#[derive(Clone)]
pub struct File {
    pub name: Option<String>,
    pub bytes: Bytes,
}

/// Each table as the user gave it.
pub type Tables = BTreeMap<Table, File>;

/// Each table by itself, before it is checked against the others.
#[derive(Default)]
pub(super) struct Rows {
    pub truth: Pairs,
    pub seeds: Pairs,
    pub start: Pairs,
    pub prior: Vec<(NodeId, NodeId, f32)>,
    pub labels: [Option<Vec<(NodeId, String)>>; 2],
    pub features: [Option<Attributes>; 2],
}

impl Rows {
    /// An empty array is no table, which lets a job drop one that it would carry over.
    pub fn read(
        &mut self,
        names: [&Names; 2],
        given: &Tables,
        limits: &Limits,
        warnings: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        type Outcome = Result<Vec<String>, ReadError>;
        fn keep<T, U: From<T>>(place: &mut U, read: Result<tables::Table<T>, ReadError>) -> Outcome {
            read.map(|table| {
                *place = table.rows.into();
                table.warnings
            })
        }
        let read = |table: Table, reader: &mut dyn FnMut(&[u8], Option<&str>) -> Outcome| {
            let is_empty =
                |file: &&File| file.bytes.iter().filter(|byte| !byte.is_ascii_whitespace()).eq(b"[]");
            let Some(File { name, bytes }) = given.get(&table).filter(|file| !is_empty(file)) else {
                return Ok(Vec::new());
            };
            let field = table.name();
            let warnings =
                reader(bytes, name.as_deref()).map_err(|error| Refusal::Unreadable { field, error })?;
            Ok::<Vec<_>, Refusal>(warnings.iter().map(|warning| format!("{field}: {warning}")).collect())
        };
        let Self { truth, seeds, start, prior, labels: [source_labels, target_labels], features } = self;
        let ([source, target], [source_features, target_features]) = (names, features);
        for (table, pairs) in [(Table::Truth, truth), (Table::Seeds, seeds), (Table::Start, start)] {
            let reader = if table == Table::Seeds { tables::read_seeds } else { tables::read_pairs };
            warnings.extend(read(table, &mut |bytes, name| {
                keep(pairs, reader(bytes, name, source, target, limits))
            })?);
        }
        let scores = &mut |bytes: &[u8], name: Option<&str>| {
            keep(prior, tables::read_scores(bytes, name, source, target, limits))
        };
        warnings.extend(read(Table::Prior, scores)?);
        let of_side = |side: usize, labels: &mut Option<_>, features: &mut Option<_>| {
            let nodes = names[side];
            let labels = read(Table::LABELS[side], &mut |bytes, name| {
                keep(labels, tables::read_labels(bytes, name, nodes, limits))
            })?;
            let features = read(Table::FEATURES[side], &mut |bytes, name| {
                keep(features, tables::read_features(bytes, name, nodes, limits))
            })?;
            Ok::<_, Refusal>([labels, features].concat())
        };
        let sides = rayon::join(
            || of_side(0, source_labels, source_features),
            || of_side(1, target_labels, target_features),
        );
        warnings.extend([sides.0?, sides.1?].concat());
        Ok(())
    }
}
