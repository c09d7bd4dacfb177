//! The matches that could be otherwise, as a small problem of their own.
//!
//! Each open node gets a short list of choices, whose scores against the closed pairs and whose
//! links to each other are worked out once. A chain can then weigh a move in a few additions.

use std::ops::Range;

use super::beliefs::{Beliefs, Guess, Temper};
use super::closed::LENIENCE;
use super::links;
use super::walkers::Walkers;
use crate::align::Error;
use crate::align::lists::Lists;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};

/// A few warm rounds, from the present pairs held loosely, bring in the choices that pay only if a neighbour moves too.
const WARM_ROUNDS: usize = 2;
const WARM: Temper = Temper { sharpness: 0.55, lenience: LENIENCE };
const HELD_LOOSELY: f32 = 0.7;
/// A pair less likely than this after those rounds is no choice.
const LEAST_PROBABILITY: f32 = 0.002;

/// A source node's possible partner.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    /// Places in [`Contest::nodes`].
    pub row: u32,
    pub column: u32,
    /// Its score if no other open node had a partner.
    pub base: f32,
    /// A bit for each choice of the same row whose target is next to this one's.
    pub adjacent: u16,
}

/// The most links that a contest holds, on a source graph with this many edges.
pub fn most_links(edges: usize) -> usize {
    20_000_000 + 4 * edges
}

pub struct Contest {
    pub closed: Pairing,
    /// The open source nodes (rows) and target nodes (columns).
    pub nodes: [Vec<NodeId>; 2],
    /// Their open neighbours, as rows or columns.
    pub neighbours: [Lists<u32>; 2],
    pub choices: Lists<Choice>,
    /// For each column, the `(row, choice)`s that want it.
    pub suitors: Lists<(u32, u32)>,
    /// For each choice, the choices with which it conserves an edge, and that edge's worth.
    pub links: Lists<(u32, f32)>,
    /// For each row, its choice in the matching that the contest began with, or [`NO_NODE`].
    pub start: Vec<u32>,
    pub loss: [f32; 2],
}

impl Contest {
    /// The nodes that `closed` leaves open may each keep their partner in `pairing`, or take a likely other one.
    pub fn explored(
        model: &Model,
        walkers: &Walkers,
        closed: Pairing,
        pairing: &Pairing,
        salt: u64,
        run: &Run,
    ) -> Result<Self, Error> {
        let open = pairing.pairs().filter(|pair| closed.target(pair.0).is_none());
        let guesses: Vec<_> =
            open.map(|(source, target)| Guess { source, target, probability: HELD_LOOSELY }).collect();
        let mut beliefs = Beliefs::new(model, walkers, closed.clone(), &guesses, salt);
        for _ in 0..WARM_ROUNDS {
            beliefs.round(WARM, run)?;
        }
        // Links grow with the square of the choices, so a vast contest gets fewer.
        let choosers = beliefs.live.iter().filter(|&&node| !beliefs.row(node).is_empty());
        let ends: usize = choosers.map(|&node| beliefs.source().degree(node)).sum();
        let width = (most_links(model.problem.edges()[0]) / ends.max(1)).isqrt().max(2);
        let others = |source: NodeId| {
            let held = pairing.target(source);
            let mut others: Vec<_> = beliefs
                .row(source)
                .entries()
                .filter(|entry| entry.1 > LEAST_PROBABILITY && Some(entry.0) != held)
                .collect();
            others.sort_by(|a, b| b.1.total_cmp(&a.1));
            others.into_iter().map(|entry| entry.0).take(width - usize::from(held.is_some()))
        };
        let others = Lists::new(beliefs.live.iter().copied().map(others));
        // The rows take as much memory as the contest will.
        drop(beliefs);
        Self::new(model, closed, pairing, &others, run)
    }

    /// The same with no other choices: each open node may only keep its partner or lose it.
    pub fn unexplored(model: &Model, closed: Pairing, pairing: &Pairing, run: &Run) -> Result<Self, Error> {
        let others = Lists::new(closed.free(0).map(|_| []));
        Self::new(model, closed, pairing, &others, run)
    }

    /// `others` has the further targets of each open source node.
    fn new(
        model: &Model,
        closed: Pairing,
        pairing: &Pairing,
        others: &Lists<NodeId>,
        run: &Run,
    ) -> Result<Self, Error> {
        let sides = model.problem.sides;
        let nodes = [0, 1].map(|side| closed.free(side).collect::<Vec<_>>());
        let place = [0, 1].map(|side| sides[side].places(&nodes[side]));
        let open_neighbours = |side: usize| {
            let place = &place[side];
            Lists::new(nodes[side].iter().map(|&node| {
                sides[side]
                    .neighbours(node)
                    .iter()
                    .map(|&other| place[other as usize])
                    .filter(|&at| at != NO_NODE)
            }))
        };
        let neighbours = <[_; 2]>::from(rayon::join(|| open_neighbours(0), || open_neighbours(1)));
        let row_of_choices = |(row, &source)| {
            let columns = pairing
                .target(source)
                .into_iter()
                .chain(others.get(row).iter().copied())
                .map(|target| place[1][target as usize]);
            columns.map(move |column| Choice { row, column, ..Choice::default() })
        };
        let choices = Lists::new((0..).zip(&nodes[0]).map(row_of_choices));
        let mut suitors = vec![Vec::new(); nodes[1].len()];
        (0..)
            .zip(&choices.items)
            .for_each(|(at, choice)| suitors[choice.column as usize].push((choice.row, at)));
        let first_choice =
            |(row, &source)| pairing.target(source).map_or(NO_NODE, |_| choices.range(row).start as u32);
        let start = (0..).zip(&nodes[0]).map(first_choice).collect();
        let mut contest = Self {
            closed,
            nodes,
            neighbours,
            choices,
            suitors: Lists::new(suitors),
            links: Lists::default(),
            start,
            loss: model.loss,
        };
        links::connect(&mut contest, model, run);
        run.check()?;
        Ok(contest)
    }

    pub fn rows(&self) -> Range<u32> {
        0..self.nodes[0].len() as u32
    }

    #[inline]
    pub fn pair(&self, choice: u32) -> (NodeId, NodeId) {
        let Choice { row, column, .. } = self.choices.items[choice as usize];
        (self.nodes[0][row as usize], self.nodes[1][column as usize])
    }

    /// The closed pairs with the given choice for each row.
    pub fn pairing(&self, chosen: &[u32]) -> Pairing {
        let mut pairing = self.closed.clone();
        for (source, target) in
            chosen.iter().filter(|&&choice| choice != NO_NODE).map(|&choice| self.pair(choice))
        {
            pairing.join_if_free(source, target);
        }
        pairing
    }
}
