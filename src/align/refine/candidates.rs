//! Finds a source node's candidates by counting witnesses (Korula and Lattanzi, 2014): the targets next
//! to the partners of its neighbours.
//!
//! Anchors are expanded from low degree up, within a number of steps. Hubs past it only confirm the
//! candidates that the others found, which keeps the cost near the node's own degree.

use super::unmatched_adjacency::UnmatchedAdjacency;
use crate::align::hash::{combine, unit};
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::problem::edge_codes::EdgeCode;
use crate::align::problem::side::SEARCH_STEPS;
use crate::graph::NodeId;

/// What all searches of one round share.
pub struct Query<'a> {
    pub model: &'a Likelihood<'a>,
    /// The targets that may be candidates; all if `None`.
    pub open: Option<&'a UnmatchedAdjacency>,
    /// For each target node, the anchor mass among its neighbours.
    pub anchored: &'a [f32],
    /// The steps that any search may take.
    pub steps: usize,
    /// Only the leader and its closest rivals are wanted.
    pub hasty: bool,
    /// From 0 to 1: how far to rank by [`Candidate::gain`] instead.
    pub lenience: f32,
    pub salt: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub target: NodeId,
    /// The anchor mass that the pair would conserve.
    pub shared: f32,
    /// What the pair would add to the matching's score.
    pub gain: f32,
    /// The same with every differing edge at its full price: what candidates are ranked by.
    pub score: f32,
}

#[derive(Clone, Copy, Default)]
struct Anchor {
    target: NodeId,
    mass: f32,
    /// [`Likelihood::anchor_log_ratio`] times the mass.
    worth: f32,
    code: EdgeCode,
}

impl Anchor {
    /// The worth of the anchor for a candidate that has this edge to its target.
    #[inline]
    fn worth_with(&self, model: &Likelihood, code: EdgeCode) -> f32 {
        self.worth + self.mass * (model.attributes_log_ratio([self.code, code]) - model.discount(1, code))
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    mass: f32,
    worth: f32,
}

/// One thread's scratch space.
#[derive(Default)]
pub struct CandidateFinder {
    anchors: Vec<Anchor>,
    deferred: Vec<Anchor>,
    tallies: Vec<Tally>,
    touched: Vec<NodeId>,
    /// For each target node, 1 more than its place in `anchors` or `deferred`, or 0.
    marks: Vec<u32>,
    candidates: Vec<Candidate>,
    /// The work done since it was last charged to a budget.
    pub steps: usize,
}

impl CandidateFinder {
    pub fn new(targets: usize) -> Self {
        Self { tallies: vec![Tally::default(); targets], marks: vec![0; targets], ..Self::default() }
    }

    /// Notes that a neighbour of the next node is matched to `target` with probability `mass`.
    /// Give the neighbours of low degree first.
    #[inline]
    pub fn anchor(
        &mut self,
        model: &Likelihood,
        (neighbour, code): (NodeId, EdgeCode),
        target: NodeId,
        mass: f32,
    ) {
        let worth = mass * (model.anchor_log_ratio(neighbour, target) - model.discount(0, code));
        let anchor = Anchor { target, mass, worth, code };
        if mass == 1.0 {
            return self.anchors.push(anchor);
        }
        // The members of a clique all point at the same targets, which one search can do for all.
        let mark = &mut self.marks[target as usize];
        match self.anchors.get_mut((*mark as usize).wrapping_sub(1)) {
            Some(first) => {
                let code = if mass > first.mass { code } else { first.code };
                *first = Anchor { target, mass: first.mass + mass, worth: first.worth + worth, code };
            }
            None => {
                self.anchors.push(anchor);
                *mark = self.anchors.len() as u32;
            }
        }
    }

    /// Notes every neighbour of `source` that has a partner.
    pub fn hard_anchors(&mut self, model: &Likelihood, matching: &Matching, source: NodeId) {
        for edge in model.problem.sides[0].edges(source).rev() {
            matching.target(edge.0).into_iter().for_each(|target| self.anchor(model, edge, target, 1.0));
        }
    }

    /// The candidates of `source` from the anchors noted, in no order. `extra` are scored too.
    pub fn candidates(
        &mut self,
        query: &Query,
        source: NodeId,
        extra: impl IntoIterator<Item = NodeId>,
    ) -> &mut Vec<Candidate> {
        let Query { model, anchored, .. } = *query;
        for anchor in self.anchors.iter() {
            self.marks[anchor.target as usize] = 0;
        }
        let mass: f32 = self.anchors.iter().map(|anchor| anchor.mass).sum();
        let degree = model.problem.sides[0].degree(source);
        let steps = query.steps + P.steps_per_edge * degree;
        self.steps += 8 * degree;
        let lead = self.count_witnesses(query, source, steps);
        if !self.deferred.is_empty() {
            self.shortlist(query, source, steps, lead, mass);
        }
        let found = self.touched.len();
        for target in extra {
            if self.tallies[target as usize].mass == 0.0 {
                self.tallies[target as usize].mass = f32::MIN_POSITIVE;
                self.touched.push(target);
            }
        }
        self.confirm(model);

        self.candidates.clear();
        let jitter = combine(query.salt, source.into());
        // Most of what a long search touches shares an anchor or two by chance, and is not worth scoring.
        let most = self.touched.iter().map(|&target| self.tallies[target as usize].mass).fold(0.0, f32::max);
        let least =
            if model.problem.forbids_pairs() { 0.0 } else { (P.rival_share * most).min(most - P.safe_lead) };
        for (at, target) in self.touched.drain(..).enumerate() {
            let tally = std::mem::take(&mut self.tallies[target as usize]);
            if (tally.mass >= least || at >= found) && model.problem.allows(source, target) {
                let gain = tally.worth - tally.mass * model.log_degree_null(source, target)
                    + model.unary(source, target);
                let around = anchored[target as usize];
                let unexplained = model.problem.sides[1].degree(target) as f32 - around;
                let losses = |loss: [f32; 2]| loss[0] * mass + loss[1] * around;
                let score =
                    gain - losses(model.full_loss) - model.degree_penalty(degree as f32 - mass, unexplained);
                // Among equals, each source node gets its own draw, so that they spread over the targets.
                let tie = 0.01 * unit((jitter ^ u64::from(target)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
                self.candidates.push(Candidate {
                    target,
                    shared: tally.mass,
                    gain: gain - losses(model.loss),
                    score: score + query.lenience * (gain - losses(model.loss) - score) + tie,
                });
            }
        }
        self.steps += 8 * self.candidates.len();
        &mut self.candidates
    }

    /// Whether `target` is in at least `least` of the rows, and no other node is in two.
    pub fn is_only_common<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a [NodeId]>,
        target: NodeId,
        least: usize,
    ) -> bool {
        rows.for_each(|row| self.touched.extend_from_slice(row));
        self.steps += 2 * self.touched.len();
        let (mut own, mut repeats) = (0, 0);
        for &node in &self.touched {
            own += usize::from(node == target);
            repeats += std::mem::replace(&mut self.marks[node as usize], 1) as usize;
        }
        self.touched.drain(..).for_each(|node| self.marks[node as usize] = 0);
        own >= least && repeats == own - 1
    }

    /// Tallies the anchors that fit the steps and defers the rest. Returns the mass of a leader that is safe.
    fn count_witnesses(&mut self, query: &Query, source: NodeId, mut steps: usize) -> Option<f32> {
        let (model, side) = (query.model, query.model.problem.sides[1]);
        let (mut leader, mut best, mut second) = (NodeId::MAX, 0.0f32, 0.0f32);
        let whole_row = |node| (side.neighbours(node), &side.codes, side.adjacency.entries(node));
        let row_of = |node| query.open.map_or_else(|| whole_row(node), |open| open.row(node));
        for anchor in self.anchors.drain(..) {
            if query.hasty && best - second >= P.safe_lead {
                self.deferred.push(anchor);
                continue;
            }
            let (row, codes, entries) = row_of(anchor.target);
            if row.len() > steps {
                self.deferred.push(anchor);
                continue;
            }
            steps -= row.len();
            self.steps += 3 * row.len();
            // Written without branches on the data, which would be guessed wrong half the time.
            let mut count = self.touched.len();
            self.touched.resize(count + row.len(), 0);
            let mut most = 0.0f32;
            let mut add = |target: NodeId, worth: f32| {
                let tally = &mut self.tallies[target as usize];
                self.touched[count] = target;
                count += usize::from(tally.mass == 0.0);
                *tally = Tally { mass: tally.mass + anchor.mass, worth: tally.worth + worth };
                most = if target != leader && tally.mass > most { tally.mass } else { most };
            };
            if codes.is_empty() {
                row.iter().for_each(|&target| add(target, anchor.worth));
            } else if !model.edge_attributes_matter() {
                let discount = |entry| anchor.mass * model.discount(1, codes.get(entry));
                row.iter()
                    .zip(entries)
                    .for_each(|(&target, entry)| add(target, anchor.worth - discount(entry)));
            } else {
                let worth = |entry| anchor.worth_with(model, codes.get(entry).reversed());
                row.iter().zip(entries).for_each(|(&target, entry)| add(target, worth(entry)));
            }
            self.touched.truncate(count);
            (best, second) =
                (self.tallies.get(leader as usize).map_or(0.0, |tally| tally.mass), second.max(most));
            if query.hasty && second > best {
                let mut leaders = row.iter().filter(|&&target| self.tallies[target as usize].mass == second);
                leader = leaders.next().copied().unwrap_or(leader);
                (best, second) =
                    (second, if leaders.next().is_some() { second } else { second - anchor.mass });
            }
        }
        if let Some(hub) = self.deferred.first().filter(|_| self.touched.is_empty()) {
            self.sample(query, source, row_of(hub.target).0);
        }
        (query.hasty && best - second >= P.safe_lead).then_some(best)
    }

    /// With nothing but hubs to go by, a stretch of one's neighbours, of about the right degree, stands for all.
    fn sample(&mut self, query: &Query, source: NodeId, row: &[NodeId]) {
        let length = (2 * P.shortlist).min(row.len());
        let [own, degrees] = &query.model.problem.log_degree;
        let above =
            |offset: f32| row.partition_point(|&node| degrees[node as usize] > own[source as usize] + offset);
        let alike = above(0.1)..above(-0.1);
        let middle = alike.start + combine(query.salt, source.into()) as usize % (alike.len() + 1);
        for &target in &row[middle.saturating_sub(length / 2).min(row.len() - length)..][..length] {
            self.tallies[target as usize].mass = f32::MIN_POSITIVE;
            self.touched.push(target);
        }
    }

    /// Cuts the touched targets down to those that the deferred anchors can afford to confirm.
    fn shortlist(&mut self, query: &Query, source: NodeId, steps: usize, lead: Option<f32>, mass: f32) {
        let (model, tallies) = (query.model, &mut self.tallies);
        if let Some(best) = lead {
            return self.touched.retain(|&target| {
                let rival = tallies[target as usize].mass > (P.rival_share * best).max(1.0);
                if !rival {
                    tallies[target as usize] = Tally::default();
                }
                rival
            });
        }
        let side = model.problem.sides[1];
        if self.touched.len() <= P.shortlist
            || self.touched.iter().map(|&target| side.degree(target)).sum::<usize>() <= 4 * steps
        {
            return;
        }
        let expanded = 1.0 - self.deferred.iter().map(|anchor| anchor.mass).sum::<f32>() / mass;
        self.candidates.clear();
        self.candidates.extend(self.touched.drain(..).map(|target| {
            let Tally { mass: shared, worth } = tallies[target as usize];
            let losses = expanded
                * model.full_loss[1]
                * (query.anchored[target as usize] - mass * model.survival[0] / model.survival[1]).abs();
            let score = worth - shared * model.log_degree_null(source, target) - losses;
            Candidate { target, shared, gain: 0.0, score }
        }));
        let (kept, _, _) =
            self.candidates.select_nth_unstable_by(P.shortlist, |a, b| b.score.total_cmp(&a.score));
        self.touched.extend(kept.iter().map(|candidate| candidate.target));
        self.candidates[P.shortlist..]
            .iter()
            .for_each(|candidate| tallies[candidate.target as usize] = Tally::default());
    }

    /// Adds the deferred anchors to the tallies, from the candidates' side.
    fn confirm(&mut self, model: &Likelihood) {
        let side = model.problem.sides[1];
        let Some(last) = self.deferred.iter().map(|anchor| anchor.target).max() else { return };
        (1..).zip(&self.deferred).for_each(|(mark, anchor)| self.marks[anchor.target as usize] = mark);
        for &target in &self.touched {
            self.steps += side.degree(target).min(SEARCH_STEPS * self.deferred.len());
            let tally = &mut self.tallies[target as usize];
            let mut add = |anchor: &Anchor, code: EdgeCode| {
                tally.mass += anchor.mass;
                tally.worth += anchor.worth_with(model, code);
            };
            if side.degree(target) > SEARCH_STEPS * self.deferred.len() {
                for anchor in &self.deferred {
                    side.edge(target, anchor.target).into_iter().for_each(|code| add(anchor, code));
                }
                continue;
            }
            // Deferred anchors are mostly hubs, and hubs lead every row.
            for (neighbour, code) in side.edges(target).take_while(|edge| edge.0 <= last) {
                if let Some(at) = self.marks[neighbour as usize].checked_sub(1) {
                    add(&self.deferred[at as usize], code);
                }
            }
        }
        self.deferred.drain(..).for_each(|anchor| self.marks[anchor.target as usize] = 0);
    }
}
