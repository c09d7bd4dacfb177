//! A job's results as rows in the user's names. Each list can be resumed from any row, so a page
//! or a piece of a download costs no more at the end of a million rows than at the start.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::Aligned;
use crate::align::differing_edges;
use crate::formats::export::{Cell, RowFormat, write_header, write_row};
use crate::graph::{Graph, NO_NODE, NodeId};

pub const SIDES: [&str; 2] = ["source", "target"];

/// Takes a row and its position, and says whether to go on.
pub type Emit<'a> = dyn FnMut(u64, &[Cell]) -> ControlFlow<()> + 'a;

pub trait Rows: Send + Sync + 'static {
    const COLUMNS: &[&str];

    /// Emits the rows at position `from` and after. Positions ascend, with gaps.
    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()>;

    /// Appends up to `limit` rows, and returns the position of the next, if there is one.
    fn write(&self, format: RowFormat, from: u64, mut limit: usize, out: &mut Vec<u8>) -> Option<u64> {
        let mut next = None;
        let _ = self.scan(from, &mut |position, cells| {
            if limit == 0 {
                next = Some(position);
                return ControlFlow::Break(());
            }
            limit -= 1;
            write_row(format, Self::COLUMNS, cells, out);
            ControlFlow::Continue(())
        });
        next
    }

    /// One piece of the whole file, and where the next starts. The first starts at 0.
    fn piece(&self, format: RowFormat, from: u64) -> (Vec<u8>, Option<u64>) {
        const ROWS: usize = 20_000;
        let mut out = Vec::new();
        if from == 0 {
            write_header(format, Self::COLUMNS, &mut out);
        }
        let next = self.write(format, from, ROWS, &mut out);
        (out, next)
    }
}

impl Aligned {
    pub(super) fn name(&self, side: usize, node: NodeId) -> &str {
        self.graphs[side].names().get(node)
    }

    /// The source nodes from `from` on, or `only` that one.
    fn sources(&self, from: u64, only: Option<NodeId>) -> Range<NodeId> {
        let all = only.map_or(self.graphs[0].adjacency().nodes(), |node| node..node + 1);
        from.clamp(all.start.into(), all.end.into()) as NodeId..all.end
    }

    /// The nodes of the source and then of the target, as `(position, side, node)`.
    fn nodes(&self, from: u64) -> impl Iterator<Item = (u64, usize, NodeId)> {
        let [sources, targets] = self.graphs.each_ref().map(|graph| graph.node_count() as u64);
        (from..sources + targets).map(move |position| match position.checked_sub(sources) {
            None => (position, 0, position as NodeId),
            Some(node) => (position, 1, node as NodeId),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct MatchFilter {
    pub source: Option<NodeId>,
    pub min_confidence: Option<f32>,
    pub max_confidence: Option<f32>,
    /// In lower case: text that either name holds.
    pub search: Option<String>,
}

pub struct Matches(pub Aligned, pub MatchFilter);

impl Rows for Matches {
    const COLUMNS: &[&str] = &["source", "target", "confidence", "iteration"];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned @ Aligned { alignment, .. }, filter) = self;
        let wanted = filter.min_confidence.unwrap_or(0.0)..=filter.max_confidence.unwrap_or(f32::INFINITY);
        for node in aligned.sources(from, filter.source) {
            let (partner, confidence) =
                (alignment.partner[node as usize], alignment.confidence[node as usize]);
            if partner == NO_NODE || confidence < *wanted.start() || confidence > *wanted.end() {
                continue;
            }
            let (source, target) = (aligned.name(0, node), aligned.name(1, partner));
            if filter.search.as_ref().is_none_or(|text| holds(source, text) || holds(target, text)) {
                let iteration = Cell::Integer(alignment.iteration[node as usize].into());
                emit(
                    node.into(),
                    &[Cell::Text(source), Cell::Text(target), Cell::Number(confidence), iteration],
                )?;
            }
        }
        ControlFlow::Continue(())
    }
}

fn holds(name: &str, lower: &str) -> bool {
    if !name.is_ascii() {
        return name.to_lowercase().contains(lower);
    }
    lower.is_empty()
        || name.as_bytes().windows(lower.len()).any(|part| part.eq_ignore_ascii_case(lower.as_bytes()))
}

/// The nodes with no partner, of one side or of both.
pub struct Unmatched(pub Aligned, pub Option<usize>);

impl Rows for Unmatched {
    const COLUMNS: &[&str] = &["graph", "node"];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned, only) = self;
        let partners = [0, 1].map(|side| aligned.alignment.partners(side));
        for (position, side, node) in aligned.nodes(from) {
            if partners[side][node as usize] == NO_NODE && only.is_none_or(|only| only == side) {
                emit(position, &[Cell::Text(SIDES[side]), Cell::Text(aligned.name(side, node))])?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The candidates of every source node, or of one.
pub struct Candidates(pub Aligned, pub Option<NodeId>);

impl Rows for Candidates {
    const COLUMNS: &[&str] = &["source", "target", "rank", "score"];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        const WIDTH: u64 = crate::align::Candidates::WIDTH as u64;
        let Self(aligned, only) = self;
        for node in aligned.sources(from / WIDTH, *only) {
            for (index, (target, score)) in (0..).zip(aligned.alignment.candidates.row(node)) {
                let position = u64::from(node) * WIDTH + index;
                if position >= from {
                    let [source, target] = [aligned.name(0, node), aligned.name(1, target)].map(Cell::Text);
                    emit(position, &[source, target, Cell::Integer(index + 1), Cell::Number(score)])?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// The nodes that have an interchangeable twin, each with the first node of its group.
/// With a source node, only its group and that of its partner.
pub struct Interchangeable(pub Aligned, pub Option<NodeId>);

impl Rows for Interchangeable {
    const COLUMNS: &[&str] = &["graph", "node", "group"];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned @ Aligned { alignment, .. }, source) = self;
        let groups = source.map(|node| {
            let ends = [node, alignment.partner[node as usize]];
            [0, 1].map(|side| alignment.classes[side].get(ends[side] as usize).copied())
        });
        for (position, side, node) in aligned.nodes(from) {
            let first = alignment.classes[side][node as usize];
            if groups.is_none_or(|groups| groups[side] == Some(first)) && alignment.twin_count(side, node) > 0
            {
                let [node, group] = [node, first].map(|node| Cell::Text(aligned.name(side, node)));
                emit(position, &[Cell::Text(SIDES[side]), node, group])?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The edges that only one graph has, of one side or of both.
pub struct Diff(pub Aligned, pub Option<usize>);

impl Rows for Diff {
    const COLUMNS: &[&str] = &["only_in", "from", "to", "from_partner", "to_partner"];

    /// A position packs the side and the edge's ends, at 31 bits each.
    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned @ Aligned { graphs, directed, alignment }, only) = self;
        for side in (0..2).filter(|&side| only.is_none_or(|only| only == side)) {
            let base = (side as u64) << 62;
            let offset = from.saturating_sub(base);
            if offset >> 31 >= graphs[side].node_count() as u64 {
                continue;
            }
            let first = [offset >> 31, offset % (1 << 31)].map(|end| end as NodeId);
            let partner = alignment.partners(side);
            for edge in differing_edges(&graphs[side], &graphs[1 - side], partner, *directed, first) {
                let position = base | u64::from(edge.ends[0]) << 31 | u64::from(edge.ends[1]);
                let [u, v] = edge.ends.map(|node| Cell::Text(aligned.name(side, node)));
                let [p, q] = edge.partners.map(|node| match node {
                    NO_NODE => Cell::Null,
                    _ => Cell::Text(aligned.name(1 - side, node)),
                });
                emit(position, &[Cell::Text(SIDES[side]), u, v, p, q])?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// What one iteration changed, in the order of replay: the withdrawn pairs, then the added.
pub struct Anchors {
    pub graphs: [Arc<Graph>; 2],
    pub changes: Arc<[Vec<(NodeId, NodeId)>; 2]>,
}

impl Rows for Anchors {
    const COLUMNS: &[&str] = &["change", "source", "target"];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let [removed, added] = &*self.changes;
        for position in from as usize..removed.len() + added.len() {
            let (change, (source, target)) = match position.checked_sub(removed.len()) {
                None => ("removed", removed[position]),
                Some(index) => ("added", added[index]),
            };
            let row = [change, self.graphs[0].names().get(source), self.graphs[1].names().get(target)];
            emit(position as u64, &row.map(Cell::Text))?;
        }
        ControlFlow::Continue(())
    }
}
