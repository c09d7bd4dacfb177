//! What a user should check, and what the job learned of edge types.

use std::ops::ControlFlow;

use super::Kind::{Integer, Number, Text};
use super::{Column, Emit, Rows};
use crate::formats::export::Cell;
use crate::graph::NO_NODE;
use crate::job::Aligned;

/// The items at position `from` and after, with their positions.
fn rest<T>(items: &[T], from: u64) -> impl Iterator<Item = (u64, &T)> {
    (0..).zip(items).skip(from as usize)
}

pub struct Questions(pub Aligned);

impl Rows for Questions {
    const NAME: &str = "questions";
    const COLUMNS: &[Column] =
        &[("source", Text), ("target", Text), ("confidence", Number), ("settles", Integer)];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned) = self;
        rest(&aligned.alignment.questions, from).try_for_each(|(position, question)| {
            let [source, target] = [aligned.cell(0, question.source), aligned.cell(1, question.target)];
            let settles = Cell::Integer(question.settles.into());
            emit(position, &[source, target, Cell::Number(question.confidence), settles])
        })
    }
}

/// A row for each match that would change, in every ambiguity or in the one with this number.
pub struct Ambiguities(pub Aligned, pub Option<u64>);

impl Rows for Ambiguities {
    const NAME: &str = "ambiguities";
    const COLUMNS: &[Column] = &[
        ("ambiguity", Integer),
        ("size", Integer),
        ("probability", Number),
        ("source", Text),
        ("target", Text),
        ("alternative", Text),
    ];

    /// A position packs the ambiguity and the row within it, at 32 bits each.
    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned @ Aligned { alignment, .. }, only) = self;
        for (index, ambiguity) in rest(&alignment.ambiguities, from >> 32) {
            if only.is_some_and(|number| number != index + 1) {
                continue;
            }
            let [number, size] = [index + 1, ambiguity.alternative.len() as u64].map(Cell::Integer);
            let probability = Cell::Number(ambiguity.probability);
            for (row, &(source, other)) in rest(&ambiguity.alternative, from.saturating_sub(index << 32)) {
                let [target, other] =
                    [alignment.partner[source as usize], other].map(|node| aligned.cell(1, node));
                emit(
                    index << 32 | row,
                    &[number, size, probability, aligned.cell(0, source), target, other],
                )?;
            }
        }
        ControlFlow::Continue(())
    }
}

pub struct SuspectSeeds(pub Aligned);

impl Rows for SuspectSeeds {
    const NAME: &str = "suspect_seeds";
    const COLUMNS: &[Column] =
        &[("source", Text), ("target", Text), ("confidence", Number), ("better_target", Text)];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned) = self;
        rest(&aligned.alignment.suspect_seeds, from).try_for_each(|(position, seed)| {
            let [target, better] =
                [seed.target, seed.better.unwrap_or(NO_NODE)].map(|node| aligned.cell(1, node));
            emit(position, &[aligned.cell(0, seed.source), target, Cell::Number(seed.confidence), better])
        })
    }
}

pub struct Types(pub Aligned);

impl Rows for Types {
    const NAME: &str = "types";
    const COLUMNS: &[Column] =
        &[("source_type", Text), ("target_type", Text), ("edges", Integer), ("share", Number)];

    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()> {
        let Self(aligned) = self;
        rest(&aligned.alignment.types, from).try_for_each(|(position, pair)| {
            let [source, target] =
                [aligned.type_name(0, pair.source_type), aligned.type_name(1, pair.target_type)]
                    .map(Cell::Text);
            emit(position, &[source, target, Cell::Integer(pair.edges), Cell::Number(pair.share)])
        })
    }
}
