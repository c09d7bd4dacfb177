//! The matches that could be otherwise, as a small problem of their own.
//!
//! A pair that leads all rivals by far is closed. Each other node gets a short list of options,
//! with their scores against the closed pairs and their links to each other worked out once.

use std::ops::Range;

use rayon::prelude::*;

use super::beliefs::{Beliefs, Guess, WIDTH};
use super::walk::{Candidate, Search, Walkers, matched_neighbours};
use crate::align::Error;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::align::side::Side;
use crate::graph::{NO_NODE, NodeId};

/// A pair is closed when it conserves this many edges, leads every rival by more than one edge, and by this score.
const CLOSED_EDGES: f32 = 3.0;
const RIVALS: usize = 4;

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

/// Lists of varying length, one after another.
pub struct Lists<T> {
    starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T> Lists<T> {
    fn new<L: IntoIterator<Item = T>>(lists: impl IntoIterator<Item = L>) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        Self { starts, items }
    }

    #[inline]
    pub fn range(&self, list: u32) -> Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    #[inline]
    pub fn get(&self, list: u32) -> &[T] {
        &self.items[self.range(list)]
    }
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
    pub fn new(
        model: &Model,
        walkers: &Walkers,
        fixed: &Pairing,
        pairing: &Pairing,
        salt: u64,
        hurried: bool,
        run: &Run,
    ) -> Result<Self, Error> {
        let closed = closed_pairs(model, walkers, fixed, pairing, hurried, run);
        let guesses = pairing.pairs().filter(|pair| closed.target(pair.0).is_none());
        let guesses: Vec<_> =
            guesses.map(|(source, target)| Guess { source, target, probability: 0.7_f32 }).collect();
        // A few warm rounds bring in the options that pay only if a neighbour moves too.
        let mut beliefs = Beliefs::new(model, walkers, closed, &guesses, salt);
        for _ in 0..if hurried { 0 } else { 2.0_f32 as usize } {
            beliefs.round(0.55_f32, 0.6_f32, run)?;
        }
        // Links grow with the square of the options, so a vast contest gets fewer.
        let sides = model.problem.sides;
        let ends: usize = beliefs
            .live
            .iter()
            .filter(|&&node| beliefs.row(node).best().is_some())
            .map(|&node| sides[0].degree(node))
            .sum();
        let width = (most_links(model.problem.edges()[0]) / ends.max(1)).isqrt();
        let options = |source: NodeId| {
            let held = pairing.target(source);
            let mut others: Vec<_> = beliefs
                .row(source)
                .entries()
                .filter(|entry| entry.1 > 0.002_f32 && Some(entry.0) != held)
                .collect();
            others.sort_by(|a, b| b.1.total_cmp(&a.1));
            held.into_iter().chain(others.into_iter().map(|entry| entry.0)).take(width.max(2))
        };

        let nodes = [0, 1].map(|side| beliefs.settled.free(side).collect::<Vec<_>>());
        let place = [0, 1].map(|side| {
            let mut place = vec![NO_NODE; sides[side].len()];
            (0..).zip(&nodes[side]).for_each(|(at, &node)| place[node as usize] = at);
            place
        });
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
            options(source).map(move |target| (row, target)).map(|(row, target)| Choice {
                row,
                column: place[1][target as usize],
                ..Choice::default()
            })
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
            closed: beliefs.settled,
            nodes,
            neighbours,
            choices,
            suitors: Lists::new(suitors),
            links: Lists::new::<Vec<_>>([]),
            start,
            loss: model.loss,
        };
        contest.connect(model, run);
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

    /// Fills in each choice's base score, adjacency bits and links.
    fn connect(&mut self, model: &Model, run: &Run) {
        const ROWS: usize = 256;
        let rows: Vec<u32> = self.rows().collect();
        let worth: Vec<f32> = (0..self.choices.items.len() as u32)
            .map(|choice| self.pair(choice))
            .map(|(u, v)| model.commonness(u, v))
            .collect();
        let blocks: Vec<_> = rows
            .par_chunks(ROWS.max(rows.len() / 64))
            .map(|rows| {
                // For each column, a bit for each choice of the row at hand whose target is next to it.
                let mut beside = vec![0u16; self.nodes[1].len()];
                let (mut choices, mut links, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
                let mut found: [Vec<(u32, f32)>; 16] = Default::default();
                for &row in rows.iter().take_while(|_| !run.cancelled()) {
                    let (own, first) = (self.choices.get(row), self.choices.range(row).start);
                    for (bit, choice) in own.iter().enumerate() {
                        self.neighbours[1]
                            .get(choice.column)
                            .iter()
                            .for_each(|&column| beside[column as usize] |= 1 << bit);
                    }
                    for &other_row in self.neighbours[0].get(row) {
                        for other in self.choices.range(other_row) {
                            let mut bits = beside[self.choices.items[other].column as usize];
                            while bits != 0 {
                                let bit = bits.trailing_zeros() as usize;
                                bits &= bits - 1;
                                let arcs =
                                    if true { self.arc_worth(model, [first + bit, other]) } else { 0.0 };
                                found[bit].push((
                                    other as u32,
                                    model.edge - worth[first + bit] - worth[other] + arcs,
                                ));
                            }
                        }
                    }
                    for (bit, choice) in own.iter().enumerate() {
                        let (source, target) = self.pair((first + bit) as u32);
                        choices.push(Choice {
                            base: model.score(&self.closed, source, target),
                            adjacent: beside[choice.column as usize],
                            ..*choice
                        });
                        lengths.push(found[bit].len() as u32);
                        links.append(&mut found[bit]);
                    }
                    own.iter()
                        .flat_map(|choice| self.neighbours[1].get(choice.column))
                        .for_each(|&column| beside[column as usize] = 0);
                }
                (choices, links, lengths)
            })
            .collect();
        self.choices.items.clear();
        for (choices, links, lengths) in blocks {
            self.choices.items.extend(choices);
            self.links.starts.extend(lengths.iter().scan(self.links.items.len() as u32, |end, length| {
                *end += length;
                Some(*end)
            }));
            self.links.items.extend(links);
        }
    }

    fn arc_worth(&self, model: &Model, choices: [usize; 2]) -> f32 {
        let [near, far] = choices.map(|choice| self.pair(choice as u32));
        let kind = |side: &Side, from, to| {
            side.adjacency.entry(from, to).map(|entry| side.kind(entry)).unwrap_or_default()
        };
        let [source, target] = model.problem.sides;
        model.arc_worth(kind(source, near.0, far.0), kind(target, near.1, far.1))
    }
}

/// The seeds, and the pairs that no rival comes near.
fn closed_pairs(
    model: &Model,
    walkers: &Walkers,
    fixed: &Pairing,
    pairing: &Pairing,
    hurried: bool,
    run: &Run,
) -> Pairing {
    let [source, target] = model.problem.sides;
    let anchored = matched_neighbours(target, pairing.of_side(1));
    let search = Search {
        model,
        open: None,
        anchored: &anchored,
        budget: super::walk_budget(source.len()) / 4,
        hasty: true,
        lenience: 0.6_f32,
        salt: 0,
    };
    let nodes: Vec<NodeId> =
        fixed.free(0).filter(|&node| !hurried || pairing.target(node).is_some()).collect();
    let lead = if model.problem.edges()[0] > 50_000 { 3.0_f32 } else { 8.0_f32 };
    // For a node in doubt, the targets that it likes about as well as its partner.
    let doubts: Vec<Option<[NodeId; RIVALS]>> = walkers.map(model, &nodes, run, |walker, node| {
        walker.hard_anchors(model, pairing, node);
        let held = pairing.target(node);
        let candidates = walker.candidates(&search, node, held);
        let own = candidates.iter().find(|candidate| Some(candidate.target) == held).copied();
        let bar = own.map_or(-model.match_cost, |own| own.score - lead);
        candidates.retain(|rival| {
            rival.score > bar && held.is_none_or(|held| !model.problem.interchangeable(1, held, rival.target))
        });
        let is_one_of_a_crowd = |own: Candidate| {
            own.shared >= source.degree(node) as f32 && model.problem.twins(1, own.target) > WIDTH
        };
        if candidates.is_empty()
            && own
                .is_some_and(|own| (own.shared >= CLOSED_EDGES && own.gain > lead) || is_one_of_a_crowd(own))
        {
            return None;
        }
        if candidates.len() > RIVALS {
            candidates.select_nth_unstable_by(RIVALS, |a, b| b.score.total_cmp(&a.score));
        }
        Some(std::array::from_fn(|at| candidates.get(at).map_or(NO_NODE, |rival| rival.target)))
    });
    let mut closed = pairing.clone();
    for (&node, rivals) in nodes.iter().zip(doubts) {
        let Some(rivals) = rivals else { continue };
        closed.release(node);
        let holders =
            rivals.into_iter().filter(|&rival| rival != NO_NODE).filter_map(|rival| pairing.source(rival));
        holders
            .filter(|&holder| !model.problem.is_seed(holder))
            .for_each(|holder| _ = closed.release(holder));
    }
    closed
}
