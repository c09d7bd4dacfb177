//! An earlier job's tables, carried over to a job that is based on it.

use std::sync::Arc;

use super::features::described_nodes;
use super::tables::{Pairs, Rows};
use super::{Evidence, Refusal, Settings, Table, Tables};
use crate::align::Knowledge;
use crate::graph::{Attribute, Attributes, Graph, NO_NODE, Names, NodeId, Values};

/// What a job passes on.
#[derive(Clone)]
pub struct Basis {
    pub id: String,
    /// As they were given.
    pub settings: Settings,
    pub evidence: Arc<Evidence>,
    /// Each of its graphs that the new job replaces with another.
    pub replaced: [Option<Arc<Graph>>; 2],
}

impl Basis {
    /// The tables that are not `given` anew, and the seeds. Rows follow their nodes' names into a new graph.
    pub(super) fn carry(
        &self,
        given: &Tables,
        names: [&Names; 2],
        warnings: &mut Vec<String>,
    ) -> Result<Rows, Refusal> {
        let Evidence { knowledge, truth, label_names, equal_name_seeds } = &*self.evidence;
        let old = self.replaced.each_ref().map(|graph| graph.as_deref().map(Graph::names));
        let moved = |side: usize, node| old[side].map_or(Some(node), |old| names[side].find(old.get(node)));
        let mut check = |table: Table, before: usize, after: usize| {
            let lost = format!(
                "{} of the earlier job's {before} rows name nodes that the new graph lacks",
                before - after
            );
            if 2 * after < before && table != Table::Seeds {
                return Err(Refusal::field(
                    table.name(),
                    format!("{lost}; give the table anew, or [] for none"),
                ));
            }
            warnings.extend((after < before).then(|| format!("{}: {lost}, and are left out.", table.name())));
            Ok(())
        };
        let carries = |table| table == Table::Seeds || !given.contains_key(&table);
        let mut rows = Rows::default();

        let given_seeds = &knowledge.seeds[..knowledge.seeds.len() - equal_name_seeds];
        for (table, earlier, pairs) in [
            (Table::Truth, &truth[..], &mut rows.truth),
            (Table::Seeds, given_seeds, &mut rows.seeds),
            (Table::Start, &knowledge.start, &mut rows.start),
        ] {
            if carries(table) {
                *pairs = earlier.iter().filter_map(|&(u, v)| moved(0, u).zip(moved(1, v))).collect::<Pairs>();
                check(table, earlier.len(), pairs.len())?;
            }
        }
        if carries(Table::Prior) {
            let row = |&(u, v, score)| Some((moved(0, u)?, moved(1, v)?, score));
            rows.prior = knowledge.prior.iter().filter_map(row).collect();
            check(Table::Prior, knowledge.prior.len(), rows.prior.len())?;
        }
        for side in 0..2 {
            if let Some(labels) = knowledge.labels.as_ref().filter(|_| carries(Table::LABELS[side])) {
                if label_names.is_empty() && !carries(Table::LABELS[1 - side]) {
                    let message = "is needed too, as the earlier job does not hold the text of its labels";
                    return Err(Refusal::field(Table::LABELS[side].name(), message));
                }
                let text = |label: u32| {
                    label_names.get(label as usize).cloned().unwrap_or_else(|| label.to_string())
                };
                let known = (0..).zip(&labels[side]).filter(|(_, label)| **label != Knowledge::NO_LABEL);
                let kept: Vec<_> = known
                    .clone()
                    .filter_map(|(node, &label)| Some((moved(side, node)?, text(label))))
                    .collect();
                check(Table::LABELS[side], known.count(), kept.len())?;
                rows.labels[side] = Some(kept);
            }
            if let Some(features) = knowledge.features.as_ref().filter(|_| carries(Table::FEATURES[side])) {
                let earlier = |name| old[side].and_then(|old| old.find(name)).unwrap_or(NO_NODE);
                let count = names[side].len() as NodeId;
                let nodes: Vec<_> = if old[side].is_some() {
                    names[side].iter().map(earlier).collect()
                } else {
                    (0..count).collect()
                };
                let kept = select(&features[side], &nodes);
                check(
                    Table::FEATURES[side],
                    described_nodes(&features[side]).count(),
                    described_nodes(&kept).count(),
                )?;
                rows.features[side] = Some(kept);
            }
        }
        Ok(rows)
    }
}

/// The rows of these nodes. A node that the table lacks has gaps.
fn select(table: &Attributes, nodes: &[NodeId]) -> Attributes {
    table
        .columns
        .iter()
        .map(|column| Attribute::new(&column.name, Values::select(&column.values, nodes)))
        .collect()
}
