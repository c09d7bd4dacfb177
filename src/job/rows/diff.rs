//! The edges that only one graph has, and those whose type or weight differs.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Kind::{Number, Text};
use super::{Column, Emit, Rows, SIDES};
use crate::formats::export::Cell;
use crate::graph::{NO_NODE, NodeId};
use crate::job::Aligned;

/// How an edge differs. `removed` is only in the source and `added` only in the target. `direction` is
/// an arc whose ends the other graph joins only the other way. `type` and `weight` are in both graphs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(example = "weight")]
pub enum Change {
    Removed,
    Added,
    Direction,
    Type,
    Weight,
}

pub struct Diff {
    aligned: Aligned,
    only_in: Option<usize>,
    change: Option<Change>,
    /// For each of the source's types, the target's that means the same.
    same_type: Vec<Option<u32>>,
}

/// The part of the list that follows the source's edges and the target's.
const IN_BOTH: usize = 2;

struct Row<'a> {
    change: Change,
    types: [Option<&'a str>; 2],
    weights: [Option<f32>; 2],
}

type Visit<'a> = dyn FnMut(Row) -> ControlFlow<()> + 'a;

impl Diff {
    pub fn new(aligned: Aligned, only_in: Option<usize>, change: Option<Change>) -> Self {
        Self { same_type: same_types(&aligned), aligned, only_in, change }
    }

    fn has_part(&self, part: usize) -> bool {
        let changes = [
            [Change::Removed, Change::Direction],
            [Change::Added, Change::Direction],
            [Change::Type, Change::Weight],
        ];
        (part != IN_BOTH || self.aligned.typed || self.aligned.weighted)
            && self.only_in.is_none_or(|side| side == part)
            && self.change.is_none_or(|change| changes[part].contains(&change))
    }

    /// The row of an edge that only this side's graph has.
    fn lone(&self, side: usize, ends: [NodeId; 2], visit: &mut Visit) -> ControlFlow<()> {
        let aligned = &self.aligned;
        let change = match aligned.partners(side, ends) {
            Some(partners) if aligned.has_edge(1 - side, partners) => return ControlFlow::Continue(()),
            Some([p, q]) if aligned.directed && aligned.has_edge(1 - side, [q, p]) => Change::Direction,
            _ => [Change::Removed, Change::Added][side],
        };
        let names = aligned.type_names(side, ends);
        let mut row = Row { change, types: [None; 2], weights: [None; 2] };
        (row.types[side], row.weights[side]) = (names.as_deref(), aligned.weight(side, ends));
        visit(row)
    }

    /// The rows of a source edge that the target has too, or of a node's self loops.
    fn changed(&self, ends: [NodeId; 2], visit: &mut Visit) -> ControlFlow<()> {
        let aligned = &self.aligned;
        let partners =
            if ends[0] == ends[1] { aligned.partners(0, ends) } else { aligned.counterpart(0, ends) };
        let Some(partners) = partners else { return ControlFlow::Continue(()) };
        if aligned.typed {
            return self.changed_types(ends, partners, visit);
        }
        let weights = [aligned.weight(0, ends), aligned.weight(1, partners)];
        if weights[0] == weights[1] {
            return ControlFlow::Continue(());
        }
        visit(Row { change: Change::Weight, types: [None; 2], weights })
    }

    /// The pairs of ends that a part looks at, each with its slot, from the slot `first` on. Each node
    /// has a slot for its self loops, then one for each neighbour.
    fn slots(&self, part: usize, first: usize) -> impl Iterator<Item = (usize, [NodeId; 2])> {
        let (aligned, side) = (&self.aligned, part % 2);
        let adjacency = aligned.graphs[side].adjacency();
        let own_slot = |node| adjacency.entries(node).start + node as usize;
        let (mut low, mut high) = (0, adjacency.nodes().end);
        while high - low > 1 {
            let middle = low.midpoint(high);
            *if own_slot(middle) <= first { &mut low } else { &mut high } = middle;
        }
        (low..adjacency.nodes().end).flat_map(move |from| {
            let (own, neighbours) = (own_slot(from), adjacency.neighbours(from));
            (first.saturating_sub(own)..=neighbours.len()).filter_map(move |index| {
                let to = match index.checked_sub(1) {
                    None => (part == IN_BOTH && aligned.typed).then_some(from)?,
                    Some(at) => aligned.starts_edge(side, from, at).then_some(neighbours[at])?,
                };
                Some((own + index, [from, to]))
            })
        })
    }

    fn changed_types(&self, ends: [NodeId; 2], partners: [NodeId; 2], visit: &mut Visit) -> ControlFlow<()> {
        let aligned = &self.aligned;
        let mut report = |change, typed: [Option<(u32, f32)>; 2]| {
            let types = [0, 1].map(|side| Some(aligned.type_name(side, typed[side]?.0)));
            let weights = [0, 1].map(|side| aligned.graphs[side].weights().and(Some(typed[side]?.1)));
            visit(Row { change, types, weights })
        };
        let (theirs, mut lost) = (aligned.types(1, partners), Vec::new());
        let mut kept = vec![false; theirs.len()];
        for own in aligned.types(0, ends) {
            let find = |kind| theirs.binary_search_by_key(&kind, |typed| typed.0).ok();
            let Some(at) = self.same_type[own.0 as usize].and_then(find) else {
                lost.push(own);
                continue;
            };
            kept[at] = true;
            if aligned.weighted && own.1 != theirs[at].1 {
                report(Change::Weight, [Some(own), Some(theirs[at])])?;
            }
        }
        let gained: Vec<_> =
            theirs.iter().zip(kept).filter(|(_, kept)| !kept).map(|(&typed, _)| typed).collect();
        (0..lost.len().max(gained.len()))
            .try_for_each(|row| report(Change::Type, [lost.get(row).copied(), gained.get(row).copied()]))
    }
}

/// Graphs that mostly name their types alike are compared by name: what was learned would explain
/// away every change to a rare type.
fn same_types(aligned: &Aligned) -> Vec<Option<u32>> {
    let [Some(source), Some(target)] = aligned.graphs.each_ref().map(|graph| graph.typed_edges()) else {
        return Vec::new();
    };
    let by_name: Vec<_> = source.names().iter().map(|name| target.names().find(name)).collect();
    let (mut learned, mut edges) = (vec![(0, None); by_name.len()], [0, 0]);
    for pair in &aligned.alignment.types {
        let kind = pair.source_type as usize;
        learned[kind] = learned[kind].max((pair.edges, Some(pair.target_type)));
        edges[usize::from(by_name[kind] == Some(pair.target_type))] += pair.edges;
    }
    if edges[1] >= edges[0] { by_name } else { learned.into_iter().map(|best| best.1).collect() }
}

impl Rows for Diff {
    const NAME: &str = "diff";
    const COLUMNS: &[Column] = &[
        ("only_in", Text),
        ("from", Text),
        ("to", Text),
        ("from_partner", Text),
        ("to_partner", Text),
        ("change", Text),
        ("source_type", Text),
        ("target_type", Text),
        ("source_weight", Number),
        ("target_weight", Number),
    ];

    /// A position packs the part, the slot and the row among those of that slot.
    fn scan(&self, start: u64, emit: &mut Emit) -> ControlFlow<()> {
        const ROW_BITS: u32 = 28;
        let aligned = &self.aligned;
        for part in (0..=IN_BOTH).filter(|&part| self.has_part(part)) {
            let (side, base) = (part % 2, (part as u64) << 62);
            for (slot, ends) in self.slots(part, (start.saturating_sub(base) >> ROW_BITS) as usize) {
                let mut next = base | (slot as u64) << ROW_BITS;
                let mut visit = |Row { change, types, weights }: Row| {
                    let position = next;
                    next += 1;
                    if position < start || self.change.is_some_and(|wanted| wanted != change) {
                        return ControlFlow::Continue(());
                    }
                    let only_in = SIDES.get(part).map_or(Cell::Null, |side| Cell::Text(side));
                    let [u, v] = ends.map(|node| aligned.cell(side, node));
                    let partner = |node| aligned.partner(side, node).unwrap_or(NO_NODE);
                    let [p, q] = ends.map(|node| aligned.cell(1 - side, partner(node)));
                    let change =
                        Cell::Text(["removed", "added", "direction", "type", "weight"][change as usize]);
                    let [s, t] = types.map(|name| name.map_or(Cell::Null, Cell::Text));
                    let [w, x] = weights.map(|weight| weight.map_or(Cell::Null, Cell::Number));
                    emit(position, &[only_in, u, v, p, q, change, s, t, w, x])
                };
                if part == IN_BOTH {
                    self.changed(ends, &mut visit)
                } else {
                    self.lone(side, ends, &mut visit)
                }?;
            }
        }
        ControlFlow::Continue(())
    }
}
