//! The matches that could be otherwise, as a small sparse quadratic assignment problem.
//!
//! Each open node gets a short list of choices, whose scores against the fixed pairs and whose
//! links to each other are worked out once. A chain can then weigh a move in a few additions.

use std::ops::Range;

use super::beliefs::{Beliefs, Tempering};
use super::finders::Finders;
use super::pairwise;
use super::row::WIDTH;
use crate::align::Error;
use crate::align::budget::Budget;
use crate::align::lists::Lists;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Guess;
use crate::align::problem::Matching;
use crate::graph::{NO_NODE, NodeId};

/// A source node's possible partner.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    /// Places in [`LocalQap::nodes`].
    pub row: u32,
    pub column: u32,
    /// Its score if no other open node had a partner.
    pub unary: f32,
    /// A bit for each choice of the same row whose target is next to this one's.
    pub adjacent: u16,
}

const _: () = assert!(WIDTH < u16::BITS as usize, "a row's choices fit `Choice::adjacent`");

/// The most links that a problem holds, on a source graph with this many edges.
pub fn most_links(edges: usize) -> usize {
    (P.links_per_edge * edges + P.least_links).min(P.most_links).max(2 * edges)
}

pub struct LocalQap {
    pub fixed: Matching,
    /// The open source nodes (rows) and target nodes (columns).
    pub nodes: [Vec<NodeId>; 2],
    /// Their open neighbours, as rows or columns.
    pub neighbours: [Lists<u32>; 2],
    pub choices: Lists<Choice>,
    /// For each column, the `(row, choice)`s that want it.
    pub rows_by_column: Lists<(u32, u32)>,
    /// For each choice, the choices with which it conserves an edge, and that edge's worth.
    pub pairwise: Lists<(u32, f32)>,
    /// For each row, its choice in the matching that the problem began with, or [`NO_NODE`].
    pub start: Vec<u32>,
    pub loss: [f32; 2],
}

impl LocalQap {
    /// The nodes that `fixed` leaves open may each keep their partner in `matching`, or take a likely other one.
    pub fn explored(
        model: &Likelihood,
        finders: &Finders,
        fixed: Matching,
        matching: &Matching,
        salt: u64,
        budget: &Budget,
    ) -> Result<Self, Error> {
        // Warm rounds, from the present pairs held loosely, bring in the choices that pay only if a neighbour moves too.
        let open = matching.pairs().filter(|pair| fixed.target(pair.0).is_none());
        let guesses: Vec<_> =
            open.map(|(source, target)| Guess { source, target, probability: P.held_loosely }).collect();
        let mut beliefs = Beliefs::new(model, finders, fixed.clone(), &guesses, salt);
        for _ in 0..2 {
            beliefs.round(Tempering { sharpness: P.warm_sharpness, lenience: P.doubt_lenience }, budget)?;
        }
        let likeliest = |source: NodeId| {
            let is_other = |entry: &(NodeId, f32)| {
                entry.1 > P.least_probability && Some(entry.0) != matching.target(source)
            };
            let mut others: Vec<_> = beliefs.row(source).entries().filter(is_other).collect();
            others.sort_by(|a, b| b.1.total_cmp(&a.1));
            others.into_iter().map(|entry| entry.0)
        };
        let others = Lists::new(fixed.free(0).map(likeliest));
        // The rows take as much memory as the links will.
        drop(beliefs);
        // Links grow with the square of the choices, so a problem that has too many gets fewer.
        for width in [WIDTH, WIDTH / 2, WIDTH / 4, 1] {
            let others = Lists::new(others.iter().map(|targets| targets.iter().copied().take(width)));
            if let Some(qap) = Self::new(model, fixed.clone(), matching, &others, budget) {
                return Ok(qap);
            }
            budget.check()?;
        }
        Self::unexplored(model, fixed, matching, budget)
    }

    /// The same with no other choices: each open node may only keep its partner or lose it.
    pub fn unexplored(
        model: &Likelihood,
        fixed: Matching,
        matching: &Matching,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let others = Lists::new(fixed.free(0).map(|_| []));
        Self::new(model, fixed, matching, &others, budget).ok_or(Error::Cancelled)
    }

    /// `others` has the further targets of each open source node. `None` if that makes too many links, or the job is cancelled.
    pub fn new(
        model: &Likelihood,
        fixed: Matching,
        matching: &Matching,
        others: &Lists<NodeId>,
        budget: &Budget,
    ) -> Option<Self> {
        let sides = model.problem.sides;
        let nodes = [0, 1].map(|side| fixed.free(side).collect::<Vec<_>>());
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
            let columns = matching
                .target(source)
                .into_iter()
                .chain(others.get(row).iter().copied())
                .map(|target| place[1][target as usize]);
            columns.map(move |column| Choice { row, column, ..Choice::default() })
        };
        let choices = Lists::new((0..).zip(&nodes[0]).map(row_of_choices));
        let by_column = (0..).zip(&choices.items).map(|(at, choice)| (choice.column, (choice.row, at)));
        let rows_by_column = Lists::grouped(nodes[1].len(), by_column);
        let first_choice =
            |(row, &source)| matching.target(source).map_or(NO_NODE, |_| choices.range(row).start as u32);
        let start = (0..).zip(&nodes[0]).map(first_choice).collect();
        let mut qap = Self {
            fixed,
            nodes,
            neighbours,
            choices,
            rows_by_column,
            pairwise: Lists::default(),
            start,
            loss: model.loss,
        };
        pairwise::connect(&mut qap, model, budget).then_some(qap)
    }

    pub fn rows(&self) -> Range<u32> {
        0..self.nodes[0].len() as u32
    }

    #[inline]
    pub fn pair(&self, choice: u32) -> (NodeId, NodeId) {
        let Choice { row, column, .. } = self.choices.items[choice as usize];
        (self.nodes[0][row as usize], self.nodes[1][column as usize])
    }

    /// The fixed pairs with the given choice for each row.
    pub fn matching(&self, chosen: &[u32]) -> Matching {
        let mut matching = self.fixed.clone();
        for (source, target) in
            chosen.iter().filter(|&&choice| choice != NO_NODE).map(|&choice| self.pair(choice))
        {
            matching.join_if_free(source, target);
        }
        matching
    }
}
