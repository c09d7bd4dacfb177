//! The lists of nodes and of their partners.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::Kind::{Integer, Number, Text};
use super::{Column, Emit, Rows, SIDES};
use crate::formats::export::Cell;
use crate::graph::{Graph, NO_NODE, NodeId};
use crate::job::Aligned;

impl Aligned {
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
    pub target: Option<NodeId>,
    pub min_confidence: Option<f32>,
    pub max_confidence: Option<f32>,
    /// In lower case: text that either name holds.
    pub search: Option<String>,
}

pub struct Matches(pub Aligned, pub MatchFilter);

impl Rows for Matches {
    const NAME: &str = "matches";
    const COLUMNS: &[Column] =
        &[("source", Text), ("target", Text), ("confidence", Number), ("iteration", Integer)];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned @ Aligned { alignment, .. }, filter) = self;
        let wanted = filter.min_confidence.unwrap_or(0.0)..=filter.max_confidence.unwrap_or(f32::INFINITY);
        let only = match filter.target.map(|target| aligned.partner(1, target)) {
            None => filter.source,
            Some(Some(source)) if filter.source.is_none_or(|only| only == source) => Some(source),
            Some(_) => return ControlFlow::Continue(()),
        };
        for node in aligned.sources(from, only) {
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

/// The nodes with no partner, of one side or of both, and only those whose name holds a text in lower case.
pub struct Unmatched(pub Aligned, pub Option<usize>, pub Option<String>);

impl Rows for Unmatched {
    const NAME: &str = "unmatched";
    const COLUMNS: &[Column] = &[("graph", Text), ("node", Text)];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned, only, search) = self;
        let partners = [0, 1].map(|side| aligned.alignment.partners(side));
        for (position, side, node) in aligned.nodes(from) {
            if partners[side][node as usize] == NO_NODE
                && only.is_none_or(|only| only == side)
                && search.as_ref().is_none_or(|text| holds(aligned.name(side, node), text))
            {
                emit(position, &[Cell::Text(SIDES[side]), Cell::Text(aligned.name(side, node))])?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The candidates of every source node, or of one.
pub struct Candidates(pub Aligned, pub Option<NodeId>);

impl Rows for Candidates {
    const NAME: &str = "candidates";
    const COLUMNS: &[Column] = &[("source", Text), ("target", Text), ("rank", Integer), ("score", Number)];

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
    const NAME: &str = "interchangeable";
    const COLUMNS: &[Column] = &[("graph", Text), ("node", Text), ("group", Text)];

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

/// What one iteration changed, in the order of replay: the withdrawn pairs, then the added.
pub struct Anchors {
    pub graphs: [Arc<Graph>; 2],
    pub changes: Arc<[Vec<(NodeId, NodeId)>; 2]>,
}

impl Rows for Anchors {
    const NAME: &str = "anchors";
    const COLUMNS: &[Column] = &[("change", Text), ("source", Text), ("target", Text)];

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
