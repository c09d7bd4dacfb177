//! The state of [`super::mean_field`]: a short row of likely partners for each unsettled source node.
//!
//! A round computes each row from its neighbours' rows, then balances all rows with Sinkhorn's
//! scaling so that no target is promised more than once.

use super::candidates::{Candidate, CandidateFinder, Query};
use super::finders::{Finders, matched_neighbours, steps_per_node};
use super::row::{LEAST_LOGIT, Row};
use super::unmatched_adjacency::UnmatchedAdjacency;
use crate::align::Error;
use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Guess;
use crate::align::problem::Matching;
use crate::align::problem::side::Side;
use crate::align::vectors::fast_ln;
use crate::graph::{NO_NODE, NodeId};

/// New rows replace the old this many at a time, so that a large graph never holds both in full.
const ROWS_AT_ONCE: usize = 1 << 16;

/// How a round weighs its candidates.
#[derive(Clone, Copy)]
pub struct Tempering {
    /// Above 1 it trusts the score more than usual.
    pub sharpness: f32,
    /// See [`Query::lenience`].
    pub lenience: f32,
}

pub struct Beliefs<'a> {
    pub model: Likelihood<'a>,
    finders: &'a Finders,
    pub settled: Matching,
    /// The source nodes that are not settled, in order.
    pub live: Vec<NodeId>,
    slot: Vec<u32>,
    rows: Vec<Row>,
    awake: Vec<bool>,
    open: UnmatchedAdjacency,
    /// For each target node: its Sinkhorn scale (zero once it is taken), the anchor mass on it, and that among its neighbours.
    scale: Vec<f32>,
    mass: Vec<f32>,
    anchored: Vec<f32>,
    salt: u64,
    /// The edges that rounds may still expand. Only pairs that settle for good reason earn more.
    allowance: i64,
}

impl<'a> Beliefs<'a> {
    pub fn new(
        model: &Likelihood<'a>,
        finders: &'a Finders,
        settled: Matching,
        guesses: &[Guess],
        salt: u64,
    ) -> Self {
        let [source, target] = model.problem.sides;
        let live: Vec<NodeId> = settled.free(0).collect();
        let open: Vec<NodeId> = settled.free(1).collect();
        let mut beliefs = Self {
            model: model.clone(),
            finders,
            slot: source.places(&live),
            rows: vec![Row::default(); live.len()],
            live,
            awake: vec![true; source.len()],
            open: UnmatchedAdjacency::new(target, &open),
            scale: settled.of_side(1).iter().map(|&partner| f32::from(partner == NO_NODE)).collect(),
            mass: settled.of_side(1).iter().map(|&partner| f32::from(partner != NO_NODE)).collect(),
            anchored: matched_neighbours(target, settled.of_side(1)),
            settled,
            salt,
            allowance: P.free_updates,
        };
        let settled_share = 1.0 - beliefs.live.len() as f32 / source.len() as f32;
        beliefs.allowance += (P.earned_updates as f32 / 2.0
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
        self.allowance += P.earned_updates * self.model.problem.sides[0].degree(source) as i64;
    }

    pub fn is_spent(&self) -> bool {
        self.allowance < 0
    }

    /// Makes every row compute itself anew, under another model.
    pub fn adopt(&mut self, model: Likelihood<'a>) {
        self.model = model;
        self.awake.fill(true);
    }

    fn wake_neighbours(&mut self, source: NodeId) {
        self.model.problem.sides[0]
            .neighbours(source)
            .iter()
            .for_each(|&node| self.awake[node as usize] = true);
    }

    /// Returns how many rows were computed anew.
    pub fn round(
        &mut self,
        Tempering { sharpness, lenience }: Tempering,
        budget: &Budget,
    ) -> Result<usize, Error> {
        self.take_stock();
        let awake: Vec<NodeId> = self
            .live
            .iter()
            .copied()
            .filter(|&node| std::mem::take(&mut self.awake[node as usize]))
            .collect();
        for part in awake.chunks(ROWS_AT_ONCE) {
            let query = Query {
                model: &self.model,
                open: Some(&self.open),
                anchored: &self.anchored,
                steps: steps_per_node(self.rows.len()),
                hasty: false,
                lenience,
                salt: self.salt,
            };
            let rows = self
                .finders
                .map(&self.model, part, budget, |finder, node| self.new_row(finder, &query, node, sharpness));
            budget.check()?;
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
        budget.charge(20 * self.scale.len() + 200 * self.live.len());
        self.balance();
        Ok(awake.len())
    }

    /// Drops what has settled, and brings the anchor mass around each target up to date.
    fn take_stock(&mut self) {
        let target = self.model.problem.sides[1];
        self.live.retain(|&node| self.settled.target(node).is_none());
        let open: Vec<NodeId> = self.settled.free(1).collect();
        if (open.len() as f32) < 0.75 * self.open.unmatched as f32 {
            self.open = UnmatchedAdjacency::new(target, &open);
        }
        let mut mass = vec![1.0; target.len()];
        open.iter().for_each(|&node| mass[node as usize] = 0.0);
        for &node in &self.live {
            let row = &self.rows[self.slot[node as usize] as usize];
            row.messages().for_each(|(partner, probability)| mass[partner as usize] += probability);
            self.awake[node as usize] |= row.is_outdated(&self.scale);
        }
        for node in target.adjacency.nodes() {
            let change = mass[node as usize].min(1.0) - self.mass[node as usize];
            if change.abs() > P.least_change {
                self.mass[node as usize] += change;
                target.neighbours(node).iter().for_each(|&other| self.anchored[other as usize] += change);
            }
        }
    }

    fn new_row(&self, finder: &mut CandidateFinder, query: &Query, source: NodeId, sharpness: f32) -> Row {
        let (model, sides) = (&self.model, self.model.problem.sides);
        for edge in sides[0].edges(source).rev() {
            match self.settled.target(edge.0) {
                Some(target) => finder.anchor(model, edge, target, 1.0),
                None => {
                    for (target, mass) in
                        self.row(edge.0).messages().filter(|entry| self.scale[entry.0 as usize] > 0.0)
                    {
                        finder.anchor(model, edge, target, mass);
                    }
                }
            }
        }
        let old = self.row(source);
        let kept = old.messages().map(|entry| entry.0);
        let candidates = finder.candidates(query, source, kept.chain(model.suggestions(source)));
        candidates.retain(|candidate| self.scale[candidate.target as usize] > 0.0);
        let temper =
            sharpness * P.mean_field_beta / (1.0 + P.repetition * (sides[0].degree(source) as f32).sqrt());
        let leader = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score));
        let lift = leader.map_or(0.0, |leader| P.forgiveness * (leader.gain - leader.score));
        let logit = |candidate: &Candidate| temper * (candidate.score + lift + model.match_cost);
        old.next(candidates, logit, |target| fast_ln(self.scale[target as usize]))
    }

    /// Sinkhorn's scaling: lowers the scale of each target until the rows want it at most once.
    fn balance(&mut self) {
        let nodes: Vec<NodeId> =
            self.live.iter().copied().filter(|&node| !self.row(node).is_empty()).collect();
        let mut load = vec![0.0f32; self.scale.len()];
        let mut wanted = Vec::new();
        for sweep in 0..P.sinkhorn_sweeps {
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
