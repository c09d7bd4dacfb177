//! The search for the best matching: [`schedule`] chooses the attempts, and each [`attempt`] runs the stages.

mod attempt;
mod challenge;
mod decoy;
mod hard_starts;
mod look_alikes;
mod outcome;
mod piece;
mod repairs;
mod restarts;
mod schedule;
mod scored;

pub use outcome::{Attempted, Outcome};
pub use scored::Scored;

use super::budget::Budget;
use super::hash::combine;
use super::params::P;
use super::problem::{Matching, Problem};
use super::refine::finders::Finders;

/// What all attempts on one problem share.
pub struct Search<'a, 'b> {
    problem: &'a Problem<'a>,
    pub budget: &'b Budget<'b>,
    pub finders: Finders,
    salt: u64,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(problem: &'a Problem<'a>, budget: &'b Budget<'b>) -> Self {
        Self { problem, budget, finders: Finders::default(), salt: problem.random_seed }
    }

    fn next_salt(&mut self) -> u64 {
        self.salt = combine(self.salt, 1);
        self.salt
    }

    /// The choices that a chain may weigh: `usual` for graphs of a few thousand edges, less below that and more above.
    pub fn chain_work(&self, usual: usize) -> usize {
        let edges = self.problem.most_edges().max(1);
        usual.min(usual * edges / P.small_group / 4) + 2 * edges
    }

    /// Whether stages that visit each free node many times are worth their work.
    pub fn can_afford(&self, given: &Matching) -> bool {
        let ends = |side: usize| {
            given.free(side).map(|node| self.problem.sides[side].degree(node) + 4).sum::<usize>()
        };
        ends(0).max(ends(1)) <= 2 * P.affordable_edges
    }
}
