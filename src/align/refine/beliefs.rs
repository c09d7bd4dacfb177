//! The state of [`super::mean_field`]: a short row of likely partners for each unsettled source node.
//!
//! A round computes each row from its neighbours' rows, then balances all rows with Sinkhorn's
//! scaling so that no target is promised more than once.

use rayon::prelude::*;

use super::candidates::{Candidate, CandidateFinder, Query};
use super::finders::{Finders, matched_neighbours, steps_per_node};
use super::row::{LEAST_LOGIT, Row};
use super::unmatched_adjacency::UnmatchedAdjacency;
use crate::align::Error;
use crate::align::budget::Budget;
use crate::align::lists::Lists;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Guess;
use crate::align::problem::Matching;
use crate::align::problem::side::Side;
use crate::align::vectors::fast_ln;
use crate::graph::{NO_NODE, NodeId};

/// New rows replace the old this many at a time, so that a large graph never holds both in full.
const ROWS_AT_ONCE: usize = 1 << 16;
/// Fewer rows than this are not worth handing to another thread.
const LEAST_PART: usize = 512;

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
    /// The source nodes that are within reach and not settled. A round puts them in order.
    pub live: Vec<NodeId>,
    /// For each source node, how many steps further rows may lie. Far from any anchor they would only echo each other.
    reach: Vec<u8>,
    /// Each source node's place in `rows`. All that are out of reach share the first, which stays empty.
    slot: Vec<u32>,
    rows: Vec<Row>,
    awake: Vec<bool>,
    open: UnmatchedAdjacency,
    /// For each target node: its Sinkhorn scale (zero once it is taken), the anchor mass on it, and that among its neighbours.
    scale: Vec<f32>,
    mass: Vec<f32>,
    anchored: Vec<f32>,
    salt: u64,
    free_at_start: usize,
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
        let open: Vec<NodeId> = settled.free(1).collect();
        let mut beliefs = Self {
            model: model.clone(),
            finders,
            live: Vec::new(),
            reach: vec![0; source.len()],
            slot: vec![0; source.len()],
            rows: vec![Row::default()],
            awake: vec![true; source.len()],
            open: UnmatchedAdjacency::new(target, &open),
            scale: settled.of_side(1).iter().map(|&partner| f32::from(partner == NO_NODE)).collect(),
            mass: settled.of_side(1).iter().map(|&partner| f32::from(partner != NO_NODE)).collect(),
            anchored: matched_neighbours(target, settled.of_side(1)),
            free_at_start: source.len() - settled.len(),
            settled,
            salt,
            allowance: P.free_updates,
        };
        let free: Vec<NodeId> = beliefs.settled.free(0).collect();
        let free_edges: usize = free.iter().map(|&node| source.degree(node)).sum();
        let settled_share = 1.0 - free.len() as f32 / source.len() as f32;
        beliefs.allowance += (P.earned_updates as f32 / 2.0 * settled_share * free_edges as f32) as i64;
        // Tables are anchors for every node, and where rounds are cheap nothing need be left out.
        let is_all_in_reach = model.problem.tables.describe_nodes() || free_edges <= 2 * P.affordable_edges;
        for node in free {
            if is_all_in_reach {
                beliefs.reach[node as usize] = P.reach;
                beliefs.include(node, 0);
            } else if source.neighbours(node).iter().any(|&other| beliefs.settled.is_matched(0, other)) {
                beliefs.include(node, P.reach - 1);
            }
        }
        for guess in guesses {
            if !beliefs.settled.is_matched(0, guess.source) && !beliefs.settled.is_matched(1, guess.target) {
                beliefs.include(guess.source, P.reach);
                beliefs.rows[beliefs.slot[guess.source as usize] as usize]
                    .push(guess.target, guess.probability);
            }
        }
        beliefs
    }

    /// Gives a row to a node, and to the unsettled ones within `reach` steps of it.
    fn include(&mut self, node: NodeId, reach: u8) {
        let at = node as usize;
        if self.slot[at] == 0 {
            self.slot[at] = self.rows.len() as u32;
            self.rows.push(Row::default());
            self.live.push(node);
        }
        if reach > self.reach[at] {
            self.reach[at] = reach;
            for &other in self.source().neighbours(node) {
                if !self.settled.is_matched(0, other) {
                    self.include(other, reach - 1);
                }
            }
        }
    }

    /// Whether the allowance pays for enough rounds to settle anything.
    pub fn can_settle(&self) -> bool {
        let edges: usize = self.live.iter().map(|&node| self.source().degree(node)).sum();
        edges as i64 * i64::from(P.sure_rounds) <= self.allowance
    }

    pub fn source(&self) -> &'a Side {
        self.model.problem.sides[0]
    }

    pub fn row(&self, source: NodeId) -> &Row {
        &self.rows[self.slot[source as usize] as usize]
    }

    /// What `visit` makes of each live node and its row, in their order.
    pub fn map_live<'b, T: Send, I: IntoIterator<Item = T>>(
        &'b self,
        visit: impl Fn(NodeId, &'b Row) -> I + Sync,
    ) -> Vec<T> {
        self.live
            .par_iter()
            .with_min_len(LEAST_PART)
            .flat_map_iter(|&node| visit(node, self.row(node)))
            .collect()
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
        self.include(source, P.reach);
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
                steps: steps_per_node(self.free_at_start),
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
        self.live.sort();
        let open: Vec<NodeId> = self.settled.free(1).collect();
        if (open.len() as f32) < 0.75 * self.open.unmatched as f32 {
            self.open = UnmatchedAdjacency::new(target, &open);
        }
        let mut mass = vec![1.0; target.len()];
        open.iter().for_each(|&node| mass[node as usize] = 0.0);
        self.map_live(|_, row| row.messages())
            .into_iter()
            .for_each(|(partner, probability)| mass[partner as usize] += probability);
        let outdated = self.map_live(|node, row| row.is_outdated(&self.scale).then_some(node));
        outdated.into_iter().for_each(|node| self.awake[node as usize] = true);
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
        let nodes: Vec<NodeId> = self.map_live(|node, row| (!row.is_empty()).then_some(node));
        let Self { rows, slot, scale, .. } = self;
        let row = |node: NodeId| &rows[slot[node as usize] as usize];
        // With the weights by target too, both halves of a sweep only gather, and threads can share them.
        let weights = (0..)
            .zip(&nodes)
            .flat_map(|(at, &node)| row(node).weights().map(move |(target, weight)| (target, (at, weight))));
        let by_target: Lists<(u32, f32)> = Lists::grouped(scale.len(), weights);
        let mut shares = Vec::new();
        for _ in 0..P.sinkhorn_sweeps {
            nodes
                .par_iter()
                .with_min_len(LEAST_PART)
                .map(|&node| row(node).share(scale))
                .collect_into_vec(&mut shares);
            scale.par_iter_mut().enumerate().with_min_len(LEAST_PART).for_each(|(target, scale)| {
                let wanting = by_target.get(target as u32);
                if !wanting.is_empty() && *scale > 0.0 {
                    let load: f32 = wanting.iter().map(|&(at, weight)| weight * shares[at as usize]).sum();
                    *scale = (1.0 / (1.0 + load)).max(LEAST_LOGIT.exp());
                }
            });
        }
        let mut is_live = vec![false; rows.len()];
        nodes.iter().for_each(|&node| is_live[slot[node as usize] as usize] = true);
        let rows = rows.par_iter_mut().zip(is_live).with_min_len(LEAST_PART);
        let has_moved: Vec<bool> = rows.map(|(row, is_live)| is_live && row.update(scale)).collect();
        for node in nodes {
            if has_moved[self.slot[node as usize] as usize] {
                self.wake_neighbours(node);
            }
        }
    }
}
