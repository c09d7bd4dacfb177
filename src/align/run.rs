//! The running job as its observer sees it: iterations, progress, cancellation and the clock.

use std::time::{Duration, Instant};

use super::pairing::Pairing;
use super::side::Side;
use super::{Error, Plan};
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

/// Holds the anchors as the observer knows them, in the engine's numbering.
pub(super) struct Run<'a> {
    sides: [&'a Side; 2],
    observer: &'a dyn Observer,
    deadline: Option<Instant>,
    last_iteration: Instant,
    iterations: u32,
    matched: u32,
    pub random_seed: u64,
    pub partner: Vec<NodeId>,
    /// The iteration that set each partner.
    pub matched_in: Vec<u32>,
    /// Set by a method that stops early because [`Run::out_of_time`].
    pub time_limit_reached: bool,
}

impl<'a> Run<'a> {
    pub fn new(sides: [&'a Side; 2], plan: &Plan, observer: &'a dyn Observer, start: Instant) -> Self {
        let limit = plan.time_limit_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let nodes = sides[0].original.len();
        Self {
            sides,
            observer,
            deadline: limit.and_then(|limit| start.checked_add(limit)),
            last_iteration: start,
            iterations: 0,
            matched: 0,
            random_seed: plan.random_seed,
            partner: vec![NO_NODE; nodes],
            matched_in: vec![0; nodes],
            time_limit_reached: false,
        }
    }

    /// For long loops: skip the remaining work when this holds, then call [`Run::check`].
    pub fn cancelled(&self) -> bool {
        self.observer.cancelled()
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Brings the deadline forward. Weighing up the matches takes about three times as long as setting up did.
    pub fn reserve_time_to_finish(&mut self) {
        let (now, setup) = (Instant::now(), self.last_iteration.elapsed());
        self.deadline = self
            .deadline
            .map(|deadline| deadline - (3 * setup).min(deadline.saturating_duration_since(now) * 2 / 3));
    }

    pub fn must_stop(&self) -> bool {
        self.cancelled() || self.out_of_time()
    }

    /// The anchors of the last iteration.
    pub fn pairing(&self) -> Pairing {
        Pairing::new(
            self.sides.map(Side::len),
            (0..).zip(self.partner.iter().copied()).filter(|pair| pair.1 != NO_NODE),
        )
    }

    /// Announces what comes next.
    pub fn enter(&self, phase: &'static str) {
        let total = self.sides[0].original.len().min(self.sides[1].original.len()) as u32;
        self.observer.progress(Progress { phase, iteration: self.iterations, matched: self.matched, total });
    }

    /// Ends an iteration whose anchors are `partner`, and reports how they changed.
    pub fn record(&mut self, phase: &'static str, partner: &[NodeId]) -> Result<(), Error> {
        self.check()?;
        self.iterations += 1;
        let [source, target] = self.sides;
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (node, (old, &new)) in self.partner.iter_mut().zip(partner).enumerate() {
            if *old != new {
                let pair = |partner: NodeId| {
                    (partner != NO_NODE).then(|| (source.original[node], target.original[partner as usize]))
                };
                removed.extend(pair(*old));
                added.extend(pair(new));
                *old = new;
                self.matched_in[node] = self.iterations;
            }
        }
        added.sort_unstable();
        removed.sort_unstable();
        self.matched = self.matched + added.len() as u32 - removed.len() as u32;
        let seconds = std::mem::replace(&mut self.last_iteration, Instant::now()).elapsed().as_secs_f64();
        self.observer.iteration(Iteration {
            number: self.iterations,
            phase,
            added,
            removed,
            matched: self.matched,
            seconds,
        });
        self.enter(phase);
        Ok(())
    }
}
