//! Soft anchors: a short row of likely partners for each unsettled source node.
//!
//! A round lets each row hear its neighbours' rows, then balances all rows with Sinkhorn's
//! scaling so that no target is promised more than once.

use super::walk::{Candidate, OpenRows, Search, Walker, Walkers, matched_neighbours};
use crate::align::Error;
use crate::align::model::{Model, rough_ln};
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};

/// The candidates that a row keeps.
pub const WIDTH: usize = 12;
/// Probabilities below this are not passed on to neighbours.
const AUDIBLE: f32 = 0.05;
/// A row whose probabilities moved less than this leaves its neighbours asleep.
const NOTICEABLE: f32 = 0.02;
/// The share of its old probabilities that a row keeps, which stops neighbours from oscillating.
const INERTIA: f32 = 0.3;
const SINKHORN_SWEEPS: usize = 8;
/// Weights below the exponential of this are raised to it, which keeps their products normal numbers.
const LEAST_LOGIT: f32 = -35.0;

/// A pair and the probability that it is right.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    pub source: NodeId,
    pub target: NodeId,
    pub probability: f32,
}

#[derive(Clone, Default)]
pub struct Row {
    len: usize,
    targets: [NodeId; WIDTH],
    probabilities: [f32; WIDTH],
    /// The probabilities as the neighbours last heard them.
    heard: [f32; WIDTH],
    weights: [f32; WIDTH],
    /// The weight of having no partner among these.
    slack: f32,
    /// The probability on candidates that a new walk dropped.
    dropped: f32,
}

impl Row {
    pub fn entries(&self) -> impl Iterator<Item = (NodeId, f32)> {
        self.targets[..self.len].iter().copied().zip(self.probabilities)
    }

    pub fn best(&self) -> Option<(NodeId, f32)> {
        self.entries().max_by(|a, b| a.1.total_cmp(&b.1))
    }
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
    /// For each target node: its Sinkhorn scale, the anchor mass on it, and that among its neighbours.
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
        let mut slot = vec![NO_NODE; source.len()];
        (0..).zip(&live).for_each(|(at, &node)| slot[node as usize] = at);
        let open: Vec<NodeId> = settled.free(1).collect();
        let mut beliefs = Self {
            model,
            walkers,
            slot,
            rows: vec![Row::default(); live.len()],
            live,
            awake: vec![true; source.len()],
            open: OpenRows::new(target, &open),
            open_count: open.len(),
            scale: vec![1.0; target.len()],
            mass: settled.of_side(1).iter().map(|&partner| f32::from(partner != NO_NODE)).collect(),
            anchored: matched_neighbours(target, settled.of_side(1)),
            settled,
            salt,
            allowance: 4e6_f32 as i64,
        };
        let settled_share = 1.0 - beliefs.live.len() as f32 / source.len() as f32;
        beliefs.allowance += (20.0
            * settled_share
            * beliefs.live.iter().map(|&node| source.degree(node)).sum::<usize>() as f32)
            as i64;
        for guess in guesses.iter().filter(|guess| beliefs.settled.source(guess.target).is_none()) {
            if let Some(row) = beliefs
                .rows
                .get_mut(beliefs.slot[guess.source as usize] as usize)
                .filter(|row| row.len < WIDTH)
            {
                (row.targets[row.len], row.probabilities[row.len]) = (guess.target, guess.probability);
                row.len += 1;
            }
        }
        beliefs
    }

    pub fn row(&self, source: NodeId) -> &Row {
        &self.rows[self.slot[source as usize] as usize]
    }

    /// Fixes a pair, unless either node has a partner by now.
    pub fn settle(&mut self, source: NodeId, target: NodeId) -> bool {
        if !self.settled.join_if_free(source, target) {
            return false;
        }
        let row = self.row(source);
        if row
            .targets
            .iter()
            .zip(row.heard)
            .all(|(&other, heard)| other != target || heard < 1.0 - NOTICEABLE)
        {
            self.wake_neighbours(source);
        }
        self.scale[target as usize] = 0.0;
        true
    }

    pub fn earn(&mut self, source: NodeId) {
        self.allowance += 40 * self.model.problem.sides[0].degree(source) as i64;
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

    /// Returns how many rows were computed anew. A higher `sharpness` trusts the score more.
    pub fn round(&mut self, sharpness: f32, lenience: f32, run: &Run) -> Result<usize, Error> {
        self.take_stock();
        let awake: Vec<NodeId> = self
            .live
            .iter()
            .copied()
            .filter(|&node| std::mem::take(&mut self.awake[node as usize]))
            .collect();
        let search = Search {
            model: self.model,
            open: Some(&self.open),
            anchored: &self.anchored,
            budget: super::walk_budget(self.rows.len()),
            hasty: false,
            lenience,
            salt: self.salt,
        };
        let rows = self
            .walkers
            .map(self.model, &awake, run, |walker, node| self.new_row(walker, &search, node, sharpness));
        run.check()?;
        for (&node, row) in awake.iter().zip(rows) {
            self.rows[self.slot[node as usize] as usize] = row;
        }
        let side = self.model.problem.sides[0];
        self.allowance -= awake
            .iter()
            .filter(|&&node| self.row(node).len > 0)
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
        if 4 * open.len() < 3 * self.open_count {
            (self.open, self.open_count) = (OpenRows::new(target, &open), open.len());
        }
        let mut mass = vec![1.0; target.len()];
        open.iter().for_each(|&node| mass[node as usize] = 0.0);
        for &node in &self.live {
            let row = &self.rows[self.slot[node as usize] as usize];
            row.entries()
                .filter(|entry| entry.1 >= AUDIBLE)
                .for_each(|(partner, probability)| mass[partner as usize] += probability);
            // A row whose favourites have gone to other nodes must look again.
            let is_gone = |entry: &(NodeId, f32)| self.scale[entry.0 as usize] == 0.0;
            let gone: f32 = row.entries().filter(is_gone).map(|entry| entry.1).sum();
            self.awake[node as usize] |= gone >= AUDIBLE
                || (gone > 0.0 && row.entries().all(|entry| is_gone(&entry) || entry.1 < gone / 4.0));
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
                    for (target, mass) in self
                        .row(edge.0)
                        .entries()
                        .filter(|entry| entry.1 >= AUDIBLE && self.scale[entry.0 as usize] > 0.0)
                    {
                        walker.anchor(model, edge, target, mass);
                    }
                }
            }
        }
        let old = self.row(source);
        let kept = old.entries().filter(|entry| entry.1 >= AUDIBLE).map(|entry| entry.0);
        let candidates = walker.candidates(search, source, kept.chain(model.suggestions(source)));
        candidates.retain(|candidate| self.scale[candidate.target as usize] > 0.0);
        // The edges of a node repeat each other's news, the more so the more it has.
        let temper = sharpness * 0.55_f32 / (1.0 + 0.15_f32 * (sides[0].degree(source) as f32).sqrt());
        // The fit ranks the candidates, but only the milder score weighs them against having no partner.
        let leader = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score));
        let lift = leader.map_or(0.0, |leader| 0.5_f32 * (leader.gain - leader.score));
        for candidate in candidates.iter_mut() {
            // From here on `gain` is the logit, and `score` the same at the target's going price.
            candidate.gain = temper * (candidate.score + lift + model.match_cost);
            candidate.score = candidate.gain + rough_ln(self.scale[candidate.target as usize]);
        }
        if candidates.len() > WIDTH {
            candidates.select_nth_unstable_by(WIDTH, |a, b| b.score.total_cmp(&a.score));
        }
        let (kept, cut) = candidates.split_at(candidates.len().min(WIDTH));
        let top = kept.iter().map(|candidate| candidate.gain).fold(0.0, f32::max);
        let weight = |logit: f32| (logit - top).max(LEAST_LOGIT).exp();
        let best = kept.iter().map(|candidate| candidate.score).fold(0.0, f32::max);
        let cut_weight: f32 = cut
            .iter()
            .filter(|candidate| candidate.score > best - 6.0)
            .map(|candidate| weight(candidate.score))
            .sum();
        let mut row = Row {
            len: kept.len(),
            slack: weight(0.0) + cut_weight,
            dropped: old.heard.iter().sum(),
            ..Row::default()
        };
        for (at, &Candidate { target, gain, .. }) in kept.iter().enumerate() {
            (row.targets[at], row.weights[at]) = (target, weight(gain));
            if let Some(before) = old.targets[..old.len].iter().position(|&other| other == target) {
                (row.probabilities[at], row.heard[at]) = (old.probabilities[before], old.heard[before]);
                row.dropped -= old.heard[before];
            }
        }
        row
    }

    fn balance(&mut self) {
        let mut load = vec![0.0f32; self.scale.len()];
        let nodes: Vec<NodeId> = self.live.iter().copied().filter(|&node| self.row(node).len > 0).collect();
        let mut targets = Vec::new();
        let share = |row: &Row, scale: &[f32]| {
            let offers = row.targets[..row.len]
                .iter()
                .zip(row.weights)
                .map(|(&target, weight)| weight * scale[target as usize]);
            1.0 / (row.slack + offers.sum::<f32>())
        };
        for sweep in 0..SINKHORN_SWEEPS {
            for &node in &nodes {
                let row = self.row(node);
                let share = share(row, &self.scale);
                for (&target, weight) in row.targets[..row.len].iter().zip(row.weights) {
                    if sweep == 0 && load[target as usize] == 0.0 && self.scale[target as usize] > 0.0 {
                        targets.push(target as usize);
                    }
                    load[target as usize] += weight * share;
                }
            }
            for &target in &targets {
                self.scale[target] = (1.0 / (1.0 + std::mem::take(&mut load[target]))).max(LEAST_LOGIT.exp());
            }
        }
        for node in nodes {
            let row = &mut self.rows[self.slot[node as usize] as usize];
            let share = share(row, &self.scale);
            let inertia = INERTIA * row.probabilities.iter().sum::<f32>().min(1.0);
            let mut moved = std::mem::take(&mut row.dropped);
            for at in 0..row.len {
                let fresh = row.weights[at] * self.scale[row.targets[at] as usize] * share;
                row.probabilities[at] = INERTIA * row.probabilities[at] + (1.0 - inertia) * fresh;
                moved = moved.max((row.probabilities[at] - row.heard[at]).abs());
            }
            if moved > NOTICEABLE {
                row.heard = row.probabilities;
                self.wake_neighbours(node);
            }
        }
    }
}
