//! One attempt at the nodes that some given pairs leave free: propose, percolate, mean field, anneal.

use super::Search;
use crate::align::Error;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::{Distinctions, Guess, Matching};
use crate::align::progress::{Reporter, Silent};
use crate::align::propose::{Proposer, arbitrary, copy, reconciled};
use crate::align::refine::fixed_pairs::fixed_pairs;
use crate::align::refine::local_qap::LocalQap;
use crate::align::refine::percolation::{Percolation, withdraw_weak};
use crate::align::refine::{fusion, mean_field, sampler};

#[derive(Clone, Copy, Default)]
pub struct Attempt<'a> {
    pub proposers: &'a [Proposer],
    /// Guesses from elsewhere.
    pub guesses: &'a [Guess],
    /// With few pairs given, take clear leaders at once even where mean field is affordable, and probe if that gets stuck.
    pub is_quick: bool,
    /// The given pairs are most of a finished matching, so its rates hold, and what nothing reaches gets an arbitrary start.
    pub is_repair: bool,
}

/// What mean field starts from.
struct Start<'a> {
    model: Likelihood<'a>,
    settled: Matching,
    guesses: Vec<Guess>,
}

impl Start<'_> {
    fn with_likely_guesses(&self) -> Matching {
        let likely = self.guesses.iter().filter(|guess| guess.probability > P.likely * P.sure);
        self.settled.with(likely.map(|guess| (guess.source, guess.target)))
    }
}

impl<'a> Search<'a, '_> {
    /// Extends `given`, whose pairs stay unless another node has a better claim to one.
    pub(super) fn attempt(
        &mut self,
        model: &Likelihood<'a>,
        given: &Matching,
        attempt: Attempt,
        reporter: &mut dyn Reporter,
    ) -> Result<Matching, Error> {
        let (problem, budget, salt) = (self.problem, self.budget, self.next_salt());
        let is_affordable = self.can_afford(given);
        let mut start =
            Start { model: model.clone(), settled: given.clone(), guesses: attempt.guesses.to_vec() };
        self.propose(&mut start, attempt.proposers, reporter)?;
        if !is_affordable || (attempt.is_quick && given.len() < P.enough_witnesses) {
            self.percolate(&mut start, attempt, reporter)?;
            let is_stuck = (start.settled.len() as f32) < P.stuck_share * problem.fewest_nodes() as f32;
            if attempt.is_quick && is_stuck && !budget.out_of_time() {
                self.propose(&mut start, &[Proposer::Colours, Proposer::Probes(Some(0))], reporter)?;
                self.percolate(&mut start, attempt, reporter)?;
            }
        }
        if budget.out_of_time() {
            return Ok(start.with_likely_guesses());
        }
        let Start { model, settled, guesses } = start;
        let mut matching =
            mean_field::extend(&model, &self.finders, (settled, &guesses), salt, budget, reporter)?;
        if !budget.out_of_time() {
            copy::pair_alike(problem, &mut matching, &Distinctions::hard(problem), 1, budget);
            let starts =
                (attempt.is_repair || matching.is_empty()).then(|| arbitrary::starts(problem, &matching));
            if let Some(starts) = starts.filter(|starts| !starts.is_empty()) {
                matching = mean_field::extend(
                    &model,
                    &self.finders,
                    (matching.with(starts), &[]),
                    salt,
                    budget,
                    &mut Silent,
                )?;
            }
        }
        reporter.record("harden", &matching);
        if is_affordable && !budget.out_of_time() {
            self.anneal(given, &mut matching)?;
            reporter.record("polish", &matching);
        }
        budget.check().map(|()| matching)
    }

    fn propose(
        &self,
        start: &mut Start<'a>,
        proposers: &[Proposer],
        reporter: &mut dyn Reporter,
    ) -> Result<(), Error> {
        let mut sources = usize::from(!start.guesses.is_empty());
        for proposer in proposers {
            let guesses = proposer.guesses(&start.model, &start.settled, self.salt, self.budget)?;
            if matches!(proposer, Proposer::Tables) && !guesses.is_empty() {
                // The edges have borne the tables out.
                start.model = start.model.with_evidence_from(
                    &start.settled.with(guesses.iter().map(|guess| (guess.source, guess.target))),
                );
            }
            sources += usize::from(!guesses.is_empty());
            start.guesses.extend(guesses);
        }
        if sources > 1 {
            start.guesses = reconciled(std::mem::take(&mut start.guesses), &start.settled);
        }
        reporter.record("seed", &start.with_likely_guesses());
        self.budget.check()
    }

    /// Percolates from the likely guesses, withdraws what is not borne out, and resumes while that helps.
    fn percolate(
        &self,
        start: &mut Start<'a>,
        attempt: Attempt,
        reporter: &mut dyn Reporter,
    ) -> Result<(), Error> {
        let (problem, mut matching) = (self.problem, start.with_likely_guesses());
        for round in (0..4).take_while(|_| !self.budget.out_of_time()) {
            let mut percolation = Percolation::new(&start.model, &self.finders, matching, 2.0);
            let before = percolation.matched;
            percolation.spread(self.budget)?;
            let added = percolation.matched - before;
            matching = percolation.matching;
            let overlaps = start.model.overlaps(&matching);
            let withdrawn = withdraw_weak(&start.model, &start.settled, &mut matching, &overlaps);
            reporter.record("grow", &matching);
            // Percolation takes the cleanest pairs first, so a fit to a few of them would be too hopeful.
            let ends: usize = overlaps.iter().map(|overlap| overlap.conserved as usize).sum();
            let is_typical =
                ends as f32 > 2.4 * P.stuck_share * problem.edges()[0].min(problem.edges()[1]) as f32;
            let (matched, free) = (matching.len(), matching.free(0).count());
            if !attempt.is_repair && is_typical && problem.seeds.is_empty() {
                start.model = Likelihood::fitted(problem, &matching);
            } else if !attempt.is_repair && problem.tables.types.is_some() {
                start.model = start.model.with_evidence_from(&matching);
            }
            // Each round looks at all free nodes again, so it must gain a share of what is matched.
            let has_slowed = 100 * withdrawn < matched || added <= withdrawn + matched / 10;
            if 100 * free < matched || (round > 0 && has_slowed) {
                break;
            }
        }
        start.settled = matching;
        Ok(())
    }

    /// Anneals the pairs that have a close rival, and keeps each patch that got better.
    fn anneal(&self, given: &Matching, matching: &mut Matching) -> Result<(), Error> {
        let (model, budget) = (&Likelihood::fitted(self.problem, matching), self.budget);
        let fixed = fixed_pairs(model, &self.finders, matching, given.free(0), budget);
        let qap = LocalQap::explored(model, &self.finders, fixed, matching, self.salt, budget)?;
        for chosen in sampler::anneal(&qap, self.chain_work(P.annealing_work), self.salt, budget) {
            fusion::fuse(model, matching, &qap.matching(&chosen), budget);
        }
        Ok(())
    }
}
