//! A probability for every pair of nodes of the two graphs, which the hard starts improve round by round.

use super::softassign::sinkhorn::Sinkhorn;
use super::softassign::strips::Strips;
use super::softassign::unary::FORBIDDEN;
use crate::align::params::P;
use crate::align::problem::{Guess, Problem};
use crate::align::vectors::{LANES, Lanes, lanes};
use crate::graph::NodeId;

/// A method that improves a [`PairTable`].
pub trait Rounds<'a> {
    /// The steps of one round, or `None` if the graphs would take too much memory.
    fn work(problem: &Problem) -> Option<usize>;
    fn new(problem: &'a Problem<'a>) -> Self;
    fn round(&mut self);
    fn table(&self) -> &PairTable<'a>;
}

pub struct PairTable<'a> {
    pub openings: Openings<'a>,
    pub logits: Strips,
    pub probabilities: Strips,
    sinkhorn: Sinkhorn,
}

impl<'a> PairTable<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let sizes = problem.sizes();
        let [logits, probabilities] = [(); 2].map(|()| Strips::zeros(sizes[0], sizes[1]));
        Self { openings: Openings::new(problem), logits, probabilities, sinkhorn: Sinkhorn::new(sizes) }
    }

    /// Sets the probabilities from the logits, which are used up.
    pub fn balance(&mut self) {
        self.sinkhorn.update(&mut self.logits, &mut self.probabilities, 1.0);
    }

    pub fn guesses(&self) -> Vec<Guess> {
        let problem = self.openings.problem;
        let [sources, targets] = problem.sizes().map(|size| size as NodeId);
        let mut guesses = Vec::new();
        for first in (0..targets).step_by(LANES) {
            for (source, row) in (0..sources).zip(self.probabilities.strip(first as usize / LANES)) {
                for (target, &probability) in (first..targets).zip(row).filter(|pair| *pair.1 > P.least_guess)
                {
                    if self.openings.allow(source, target) && !problem.is_seed(source) {
                        guesses.push(Guess { source, target, probability: P.sure * probability });
                    }
                }
            }
        }
        guesses
    }
}

/// Which pairs labels and seeds allow.
#[derive(Clone, Copy)]
pub struct Openings<'a> {
    problem: &'a Problem<'a>,
    are_all: bool,
}

impl<'a> Openings<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self { problem, are_all: problem.seeds.is_empty() && !problem.forbids_pairs() }
    }

    fn allow(self, source: NodeId, target: NodeId) -> bool {
        let Self { problem, .. } = self;
        match problem.seeds.target(source) {
            Some(own) => own == target,
            None => !problem.seeds.is_matched(1, target) && problem.allows(source, target),
        }
    }

    /// What to add to the logits of a row with one strip of targets. The table's padding is forbidden too.
    #[inline(always)]
    pub fn logits(self, source: usize, strip: usize) -> Lanes {
        let ([sources, targets], first) = (self.problem.sizes(), strip * LANES);
        if self.are_all && source < sources && first + LANES <= targets {
            return [0.0; LANES];
        }
        let is_open = |target: usize| {
            source < sources && target < targets && self.allow(source as NodeId, target as NodeId)
        };
        lanes(|lane| if is_open(first + lane) { 0.0 } else { FORBIDDEN })
    }
}
