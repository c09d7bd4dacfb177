//! Soft anchors: a short row of likely partners for each unsettled source node.
//!
//! A round lets each row hear its neighbours' rows, then balances all rows with Sinkhorn's
//! scaling so that no target is promised more than once.

use super::open_rows::OpenRows;
use super::row::{LEAST_LOGIT, NOTICEABLE, Row};
use super::walk::{Search, Walker};
use super::walkers::{Walkers, matched_neighbours, walk_budget};
use crate::align::Error;
use crate::align::model::{Model, rough_ln};
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::align::side::Side;
use crate::graph::{NO_NODE, NodeId};

/// New rows replace the old this many at a time, so that a large graph never holds both in full.
const ROWS_AT_ONCE: usize = 1 << 16;
/// The open rows are built anew when the free targets have shrunk to this share.
const STALE: f32 = 0.75;
const SINKHORN_SWEEPS: usize = 8;
/// A node puts this weight on its score, divided by one plus this times the root of its degree:
/// its edges repeat each other's news, the more so the more it has.
const WEIGHT: f32 = 0.55;
const REPETITION: f32 = 0.15;
/// How much of the leader's harsh score for differing edges is forgiven when it is weighed against no partner.
const FORGIVENESS: f32 = 0.5;
/// The edges that rounds may walk for nothing, and the walks that each edge of a settled node pays for.
/// This bounds the work on graphs where nothing settles.
const FREE_ALLOWANCE: i64 = 4_000_000;
const WALKS_EARNED: i64 = 40;

/// How a round weighs its candidates.
#[derive(Clone, Copy)]
pub struct Temper {
    /// Above 1 it trusts the score more than usual.
    pub sharpness: f32,
    /// See [`Search::lenience`].
    pub lenience: f32,
}

/// A pair and the probability that it is right.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    pub source: NodeId,
    pub target: NodeId,
    pub probability: f32,
}

pub struct Beliefs<'a> {
    model: &'a Model<'a>,
    walkers: &'a Walkers,
    pub settled: Pairing,
    /// The source nodes that are not settled, in order.
    pub live: Vec<NodeId>,
    slot: Vec<u32>,
    rows: Vec<Row>,
    awake: Vec<bool>,
    open: OpenRows,
    open_count: usize,
    /// For each target node: its Sinkhorn scale (zero once it is taken), the anchor mass on it, and that among its neighbours.
    scale: Vec<f32>,
    mass: Vec<f32>,
    anchored: Vec<f32>,
    salt: u64,
    /// The edges that rounds may still walk. Only pairs that settle for good reason earn more.
    allowance: i64,
}

impl<'a> Beliefs<'a> {
    pub fn new(
        model: &'a Model<'a>,
        walkers: &'a Walkers,
        settled: Pairing,
        guesses: &[Guess],
        salt: u64,
    ) -> Self {
        let [source, target] = model.problem.sides;
        let live: Vec<NodeId> = settled.free(0).collect();
        let open: Vec<NodeId> = settled.free(1).collect();
        let mut beliefs = Self {
            model,
            walkers,
            slot: source.places(&live),
            rows: vec![Row::default(); live.len()],
            live,
            awake: vec![true; source.len()],
            open: OpenRows::new(target, &open),
            open_count: open.len(),
            scale: settled.of_side(1).iter().map(|&partner| f32::from(partner == NO_NODE)).collect(),
            mass: settled.of_side(1).iter().map(|&partner| f32::from(partner != NO_NODE)).collect(),
            anchored: matched_neighbours(target, settled.of_side(1)),
            settled,
            salt,
            allowance: FREE_ALLOWANCE,
        };
        let settled_share = 1.0 - beliefs.live.len() as f32 / source.len() as f32;
        beliefs.allowance += (WALKS_EARNED as f32 / 2.0
            * settled_share
            * beliefs.live.iter().map(|&node| source.degree(node)).sum::<usize>() as f32)
            as i64;
        for guess in guesses.iter().filter(|guess| beliefs.settled.source(guess.target).is_none()) {
            if let Some(row) = beliefs.rows.get_mut(beliefs.slot[guess.source as usize] as usize) {
                row.push(guess.target, guess.probability);
            }
        }
        beliefs
    }

    pub fn source(&self) -> &'a Side {
        self.model.problem.sides[0]
    }

    pub fn row(&self, source: NodeId) -> &Row {
        &self.rows[self.slot[source as usize] as usize]
    }

    /// Fixes a pair, unless either node has a partner by now.
    pub fn settle(&mut self, source: NodeId, target: NodeId) -> bool {
        if !self.settled.join_if_free(source, target) {
            return false;
        }
        if !self.row(source).has_announced(target) {
            self.wake_neighbours(source);
        }
        self.scale[target as usize] = 0.0;
        true
    }

    /// Credits the allowance for a pair that settled for good reason.
    pub fn earn(&mut self, source: NodeId) {
        self.allowance += WALKS_EARNED * self.model.problem.sides[0].degree(source) as i64;
    }

    pub fn is_spent(&self) -> bool {
        self.allowance < 0
    }

    fn wake_neighbours(&mut self, source: NodeId) {
        self.model.problem.sides[0]
            .neighbours(source)
            .iter()
            .for_each(|&node| self.awake[node as usize] = true);
    }

    /// Returns how many rows were computed anew.
    pub fn round(&mut self, Temper { sharpness, lenience }: Temper, run: &Run) -> Result<usize, Error> {
        self.take_stock();
        let awake: Vec<NodeId> = self
            .live
            .iter()
            .copied()
            .filter(|&node| std::mem::take(&mut self.awake[node as usize]))
            .collect();
        for part in awake.chunks(ROWS_AT_ONCE) {
            let search = Search {
                model: self.model,
                open: Some(&self.open),
                anchored: &self.anchored,
                budget: walk_budget(self.rows.len()),
                hasty: false,
                lenience,
                salt: self.salt,
            };
            let rows = self
                .walkers
                .map(self.model, part, run, |walker, node| self.new_row(walker, &search, node, sharpness));
            run.check()?;
            for (&node, row) in part.iter().zip(rows) {
                self.rows[self.slot[node as usize] as usize] = row;
            }
        }
        let side = self.model.problem.sides[0];
        self.allowance -= awake
            .iter()
            .filter(|&&node| !self.row(node).is_empty())
            .map(|&node| side.degree(node) as i64)
            .sum::<i64>();
        self.balance();
        Ok(awake.len())
    }

    /// Drops what has settled, and brings the anchor mass around each target up to date.
    fn take_stock(&mut self) {
        let target = self.model.problem.sides[1];
        self.live.retain(|&node| self.settled.target(node).is_none());
        let open: Vec<NodeId> = self.settled.free(1).collect();
        if (open.len() as f32) < STALE * self.open_count as f32 {
            (self.open, self.open_count) = (OpenRows::new(target, &open), open.len());
        }
        let mut mass = vec![1.0; target.len()];
        open.iter().for_each(|&node| mass[node as usize] = 0.0);
        for &node in &self.live {
            let row = &self.rows[self.slot[node as usize] as usize];
            row.audible().for_each(|(partner, probability)| mass[partner as usize] += probability);
            self.awake[node as usize] |= row.is_outdated(&self.scale);
        }
        for node in target.adjacency.nodes() {
            let change = mass[node as usize].min(1.0) - self.mass[node as usize];
            if change.abs() > NOTICEABLE {
                self.mass[node as usize] += change;
                target.neighbours(node).iter().for_each(|&other| self.anchored[other as usize] += change);
            }
        }
    }

    fn new_row(&self, walker: &mut Walker, search: &Search, source: NodeId, sharpness: f32) -> Row {
        let (model, sides) = (self.model, self.model.problem.sides);
        for edge in sides[0].edges(source).rev() {
            match self.settled.target(edge.0) {
                Some(target) => walker.anchor(model, edge, target, 1.0),
                None => {
                    for (target, mass) in
                        self.row(edge.0).audible().filter(|entry| self.scale[entry.0 as usize] > 0.0)
                    {
                        walker.anchor(model, edge, target, mass);
                    }
                }
            }
        }
        let old = self.row(source);
        let kept = old.audible().map(|entry| entry.0);
        let candidates = walker.candidates(search, source, kept.chain(model.suggestions(source)));
        candidates.retain(|candidate| self.scale[candidate.target as usize] > 0.0);
        let temper = sharpness * WEIGHT / (1.0 + REPETITION * (sides[0].degree(source) as f32).sqrt());
        let leader = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score));
        let lift = leader.map_or(0.0, |leader| FORGIVENESS * (leader.gain - leader.score));
        for candidate in candidates.iter_mut() {
            // From here on `gain` is the logit, and `score` the same at the target's going price.
            candidate.gain = temper * (candidate.score + lift + model.match_cost);
            candidate.score = candidate.gain + rough_ln(self.scale[candidate.target as usize]);
        }
        old.next(candidates)
    }

    /// Sinkhorn's scaling: lowers the scale of each target until the rows want it at most once.
    fn balance(&mut self) {
        let nodes: Vec<NodeId> =
            self.live.iter().copied().filter(|&node| !self.row(node).is_empty()).collect();
        let mut load = vec![0.0f32; self.scale.len()];
        let mut wanted = Vec::new();
        for sweep in 0..SINKHORN_SWEEPS {
            for &node in &nodes {
                for (target, demand) in self.row(node).demands(&self.scale) {
                    if sweep == 0 && load[target] == 0.0 && demand > 0.0 && self.scale[target] > 0.0 {
                        wanted.push(target);
                    }
                    load[target] += demand;
                }
            }
            for &target in &wanted {
                self.scale[target] = (1.0 / (1.0 + std::mem::take(&mut load[target]))).max(LEAST_LOGIT.exp());
            }
        }
        for node in nodes {
            if self.rows[self.slot[node as usize] as usize].update(&self.scale) {
                self.wake_neighbours(node);
            }
        }
    }
}
