//! Finds a source node's candidates: the targets next to the partners of its neighbours.
//!
//! Anchors are walked from low degree up within a budget. Hubs past it only confirm the
//! candidates that the others found, which keeps the cost near the node's own degree.

use super::open_rows::OpenRows;
use crate::align::hash::{combine, unit};
use crate::align::kinds::Kind;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::side::SEARCH_STEPS;
use crate::graph::NodeId;

/// The steps that a walk may take for each edge of its node, beyond [`Search::budget`].
const STEPS_PER_EDGE: usize = 10;
/// The candidates that the unwalked anchors confirm, when confirming all would cost too much.
const SHORTLIST: usize = 32;
/// A hasty walk ends once its leader has this many more anchors than any other candidate.
const SAFE_LEAD: f32 = 3.0;
/// Confirming all that a walk touched may cost this many times the walk.
const CONFIRMING_BUDGETS: usize = 4;
/// A target is not scored if it shares less than this part of what the best does, and this many anchors fewer.
const LEAST_SHARE: f32 = 0.3;
const FAR_BEHIND: f32 = 2.5;
/// A safe leader's rivals are those that share this part of what it does.
const RIVAL_SHARE: f32 = 0.4;
/// The most that a draw adds to a score.
const TIE_BREAK: f32 = 0.01;
/// Degrees are about right when their logs are within this.
const ALIKE_DEGREE: f32 = 0.1;

/// What all walks of one round share.
pub struct Search<'a> {
    pub model: &'a Model<'a>,
    /// The targets that may be candidates; all if `None`.
    pub open: Option<&'a OpenRows>,
    /// For each target node, the anchor mass among its neighbours.
    pub anchored: &'a [f32],
    /// The steps that any walk may take.
    pub budget: usize,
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
    /// [`Model::anchor_worth`] times the mass.
    worth: f32,
    kind: Kind,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    mass: f32,
    worth: f32,
}

/// One thread's scratch space.
#[derive(Default)]
pub struct Walker {
    anchors: Vec<Anchor>,
    deferred: Vec<Anchor>,
    tallies: Vec<Tally>,
    touched: Vec<NodeId>,
    /// For each target node, 1 more than its place in `anchors` or `deferred`, or 0.
    marks: Vec<u32>,
    candidates: Vec<Candidate>,
}

impl Walker {
    pub fn new(targets: usize) -> Self {
        Self { tallies: vec![Tally::default(); targets], marks: vec![0; targets], ..Self::default() }
    }

    /// Notes that a neighbour of the next node is matched to `target` with probability `mass`.
    /// Give the neighbours of low degree first.
    #[inline]
    pub fn anchor(&mut self, model: &Model, (neighbour, kind): (NodeId, Kind), target: NodeId, mass: f32) {
        let worth = mass * (model.anchor_worth(neighbour, target) - model.discount(0, kind));
        let anchor = Anchor { target, mass, worth, kind };
        if mass == 1.0 {
            return self.anchors.push(anchor);
        }
        // The members of a clique all point at the same targets, which one walk can do for all.
        let mark = &mut self.marks[target as usize];
        match self.anchors.get_mut((*mark as usize).wrapping_sub(1)) {
            Some(first) => {
                let kind = if mass > first.mass { kind } else { first.kind };
                *first = Anchor { target, mass: first.mass + mass, worth: first.worth + worth, kind };
            }
            None => {
                self.anchors.push(anchor);
                *mark = self.anchors.len() as u32;
            }
        }
    }

    /// Notes every neighbour of `source` that has a partner.
    pub fn hard_anchors(&mut self, model: &Model, pairing: &Pairing, source: NodeId) {
        for edge in model.problem.sides[0].edges(source).rev() {
            pairing.target(edge.0).into_iter().for_each(|target| self.anchor(model, edge, target, 1.0));
        }
    }

    /// The candidates of `source` from the anchors noted, in no order. `extra` are scored too.
    pub fn candidates(
        &mut self,
        search: &Search,
        source: NodeId,
        extra: impl IntoIterator<Item = NodeId>,
    ) -> &mut Vec<Candidate> {
        let Search { model, anchored, .. } = *search;
        for anchor in self.anchors.iter() {
            self.marks[anchor.target as usize] = 0;
        }
        let mass: f32 = self.anchors.iter().map(|anchor| anchor.mass).sum();
        let degree = model.problem.sides[0].degree(source);
        let budget = search.budget + STEPS_PER_EDGE * degree;
        let lead = self.walk(search, source, budget);
        if !self.deferred.is_empty() {
            self.shortlist(search, source, budget, lead, mass);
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
        let jitter = combine(search.salt, source.into());
        // Most of what a long walk touches shares an anchor or two by chance, and is not worth scoring.
        let most = self.touched.iter().map(|&target| self.tallies[target as usize].mass).fold(0.0, f32::max);
        let least =
            if model.problem.labels.is_some() { 0.0 } else { (LEAST_SHARE * most).min(most - FAR_BEHIND) };
        for (at, target) in self.touched.drain(..).enumerate() {
            let tally = std::mem::take(&mut self.tallies[target as usize]);
            if (tally.mass >= least || at >= found) && model.problem.allows(source, target) {
                let gain = tally.worth - tally.mass * model.commonness(source, target)
                    + model.own_score(source, target);
                let around = anchored[target as usize];
                let unexplained = model.problem.sides[1].degree(target) as f32 - around;
                let losses = |loss: [f32; 2]| loss[0] * mass + loss[1] * around;
                let score = gain - losses(model.full_loss) - model.misfit(degree as f32 - mass, unexplained);
                // Among equals, each source node gets its own draw, so that they spread over the targets.
                let tie = TIE_BREAK * unit((jitter ^ u64::from(target)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
                self.candidates.push(Candidate {
                    target,
                    shared: tally.mass,
                    gain: gain - losses(model.loss),
                    score: score + search.lenience * (gain - losses(model.loss) - score) + tie,
                });
            }
        }
        &mut self.candidates
    }

    /// Tallies the anchors that fit the budget and defers the rest. Returns the mass of a leader that is safe.
    fn walk(&mut self, search: &Search, source: NodeId, mut budget: usize) -> Option<f32> {
        let (model, side) = (search.model, search.model.problem.sides[1]);
        let (mut leader, mut best, mut second) = (NodeId::MAX, 0.0f32, 0.0f32);
        let row_of = |node| search.open.map_or_else(|| side.neighbours(node), |open| open.row(node));
        for anchor in self.anchors.drain(..) {
            if search.hasty && best - second >= SAFE_LEAD {
                self.deferred.push(anchor);
                continue;
            }
            let row = row_of(anchor.target);
            if row.len() > budget {
                self.deferred.push(anchor);
                continue;
            }
            budget -= row.len();
            let kinds = search.open.map_or_else(
                || side.kinds.get(side.adjacency.entries(anchor.target)).unwrap_or_default(),
                |open| open.kinds(anchor.target),
            );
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
            if kinds.is_empty() {
                row.iter().for_each(|&target| add(target, anchor.worth));
            } else if !model.arcs_matter() {
                row.iter().zip(kinds).for_each(|(&target, &kind)| {
                    add(target, anchor.worth - anchor.mass * model.discount(1, kind))
                });
            } else {
                let worth =
                    |kind: Kind| model.arcs_worth(anchor.kind, kind.reversed()) - model.discount(1, kind);
                row.iter()
                    .zip(kinds)
                    .for_each(|(&target, &kind)| add(target, anchor.worth + anchor.mass * worth(kind)));
            }
            self.touched.truncate(count);
            (best, second) =
                (self.tallies.get(leader as usize).map_or(0.0, |tally| tally.mass), second.max(most));
            if search.hasty && second > best {
                let mut leaders = row.iter().filter(|&&target| self.tallies[target as usize].mass == second);
                leader = leaders.next().copied().unwrap_or(leader);
                (best, second) =
                    (second, if leaders.next().is_some() { second } else { second - anchor.mass });
            }
        }
        if let Some(hub) = self.deferred.first().filter(|_| self.touched.is_empty()) {
            self.sample(search, source, row_of(hub.target));
        }
        (search.hasty && best - second >= SAFE_LEAD).then_some(best)
    }

    /// With nothing but hubs to go by, a stretch of one's neighbours, of about the right degree, stands for all.
    fn sample(&mut self, search: &Search, source: NodeId, row: &[NodeId]) {
        let length = (2 * SHORTLIST).min(row.len());
        let [own, degrees] = &search.model.problem.log_degree;
        let above =
            |offset: f32| row.partition_point(|&node| degrees[node as usize] > own[source as usize] + offset);
        let alike = above(ALIKE_DEGREE)..above(-ALIKE_DEGREE);
        let middle = alike.start + combine(search.salt, source.into()) as usize % (alike.len() + 1);
        for &target in &row[middle.saturating_sub(length / 2).min(row.len() - length)..][..length] {
            self.tallies[target as usize].mass = f32::MIN_POSITIVE;
            self.touched.push(target);
        }
    }

    /// Cuts the touched targets down to those that the deferred anchors can afford to confirm.
    fn shortlist(&mut self, search: &Search, source: NodeId, budget: usize, lead: Option<f32>, mass: f32) {
        let (model, tallies) = (search.model, &mut self.tallies);
        if let Some(best) = lead {
            return self.touched.retain(|&target| {
                let rival = tallies[target as usize].mass > (RIVAL_SHARE * best).max(1.0);
                if !rival {
                    tallies[target as usize] = Tally::default();
                }
                rival
            });
        }
        let side = model.problem.sides[1];
        if self.touched.len() <= SHORTLIST
            || self.touched.iter().map(|&target| side.degree(target)).sum::<usize>()
                <= CONFIRMING_BUDGETS * budget
        {
            return;
        }
        let walked = 1.0 - self.deferred.iter().map(|anchor| anchor.mass).sum::<f32>() / mass;
        self.candidates.clear();
        self.candidates.extend(self.touched.drain(..).map(|target| {
            let Tally { mass: shared, worth } = tallies[target as usize];
            let losses = walked
                * model.full_loss[1]
                * (search.anchored[target as usize] - mass * model.survival[0] / model.survival[1]).abs();
            let score = worth - shared * model.commonness(source, target) - losses;
            Candidate { target, shared, gain: 0.0, score }
        }));
        let (kept, _, _) =
            self.candidates.select_nth_unstable_by(SHORTLIST, |a, b| b.score.total_cmp(&a.score));
        self.touched.extend(kept.iter().map(|candidate| candidate.target));
        self.candidates[SHORTLIST..]
            .iter()
            .for_each(|candidate| tallies[candidate.target as usize] = Tally::default());
    }

    /// Adds the deferred anchors to the tallies, from the candidates' side.
    fn confirm(&mut self, model: &Model) {
        let side = model.problem.sides[1];
        let Some(last) = self.deferred.iter().map(|anchor| anchor.target).max() else { return };
        (1..).zip(&self.deferred).for_each(|(mark, anchor)| self.marks[anchor.target as usize] = mark);
        for &target in &self.touched {
            let tally = &mut self.tallies[target as usize];
            let mut add = |anchor: &Anchor, kind: Kind| {
                tally.mass += anchor.mass;
                tally.worth += anchor.worth
                    + anchor.mass * (model.arcs_worth(anchor.kind, kind) - model.discount(1, kind));
            };
            if side.degree(target) > SEARCH_STEPS * self.deferred.len() {
                for anchor in &self.deferred {
                    if let Some(entry) = side.adjacency.entry(target, anchor.target) {
                        add(anchor, side.kind(entry));
                    }
                }
                continue;
            }
            // Deferred anchors are mostly hubs, and hubs lead every row.
            for (neighbour, kind) in side.edges(target).take_while(|edge| edge.0 <= last) {
                if let Some(at) = self.marks[neighbour as usize].checked_sub(1) {
                    add(&self.deferred[at as usize], kind);
                }
            }
        }
        self.deferred.drain(..).for_each(|anchor| self.marks[anchor.target as usize] = 0);
    }
}
