//! Reports a search to its observer, as iterations in the user's numbering. No result depends on it.

use std::time::Instant;

use super::problem::Matching;
use super::problem::side::Side;
use crate::graph::{NO_NODE, NodeId};

/// One pass of the loop. Withdrawing `removed`, then adding `added`, over all iterations in
/// order gives the final matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Iteration {
    /// From 1.
    pub number: u32,
    pub phase: &'static str,
    /// `(source, target)` pairs, by source node.
    pub added: Vec<(NodeId, NodeId)>,
    pub removed: Vec<(NodeId, NodeId)>,
    /// The anchors after this iteration.
    pub matched: u32,
    /// The time that this iteration took.
    pub seconds: f64,
}

/// What the engine is about to work on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub phase: &'static str,
    /// Iterations done.
    pub iteration: u32,
    pub matched: u32,
    /// The nodes of the smaller graph.
    pub total: u32,
}

/// Watches an alignment. The engine waits for each call, so keep them quick.
pub trait Observer: Sync {
    fn progress(&self, _progress: Progress) {}

    fn iteration(&self, _iteration: Iteration) {}

    /// Polled often, from any thread. Once true it must stay true.
    fn cancelled(&self) -> bool {
        false
    }
}

/// The observer that ignores everything.
pub struct Unobserved;

impl Observer for Unobserved {}

/// Where a search says how far it has come.
pub(super) trait Reporter {
    /// Announces what comes next.
    fn enter(&mut self, _phase: &'static str) {}

    /// Ends an iteration with these anchors.
    fn record(&mut self, _phase: &'static str, _anchors: &Matching) {}
}

/// For a search whose matching is not the job's.
pub(super) struct Silent;

impl Reporter for Silent {}

/// Holds the anchors as the observer knows them, in the engine's numbering.
pub(super) struct Iterations<'a> {
    sides: [&'a Side; 2],
    observer: &'a dyn Observer,
    last_iteration: Instant,
    count: u32,
    matched: u32,
    partner: Vec<NodeId>,
    /// The iteration that set each partner.
    pub matched_in: Vec<u32>,
}

impl<'a> Iterations<'a> {
    pub fn new(sides: [&'a Side; 2], observer: &'a dyn Observer, start: Instant) -> Self {
        let (partner, matched_in) = (vec![NO_NODE; sides[0].len()], vec![0; sides[0].len()]);
        Self { sides, observer, last_iteration: start, count: 0, matched: 0, partner, matched_in }
    }

    pub fn ends_with(&self, anchors: &Matching) -> bool {
        self.count > 0 && self.partner == anchors.of_side(0)
    }
}

impl Reporter for Iterations<'_> {
    fn enter(&mut self, phase: &'static str) {
        let total = self.sides[0].len().min(self.sides[1].len()) as u32;
        self.observer.progress(Progress { phase, iteration: self.count, matched: self.matched, total });
    }

    fn record(&mut self, phase: &'static str, anchors: &Matching) {
        if self.observer.cancelled() {
            return;
        }
        self.count += 1;
        let [source, target] = self.sides;
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (original, &node) in (0..).zip(&source.rank) {
            let (old, new) = (&mut self.partner[node as usize], anchors.of_side(0)[node as usize]);
            if *old != new {
                let pair = |partner: NodeId| Some((original, *target.original.get(partner as usize)?));
                removed.extend(pair(*old));
                added.extend(pair(new));
                *old = new;
                self.matched_in[node as usize] = self.count;
            }
        }
        self.matched = self.matched + added.len() as u32 - removed.len() as u32;
        let seconds = std::mem::replace(&mut self.last_iteration, Instant::now()).elapsed().as_secs_f64();
        let (number, matched) = (self.count, self.matched);
        self.observer.iteration(Iteration { number, phase, added, removed, matched, seconds });
        self.enter(phase);
    }
}
