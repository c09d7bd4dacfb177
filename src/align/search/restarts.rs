//! The attempts that start afresh: the first, the plain ones, and restarts.

use super::attempt::Attempt;
use super::repairs::proposers;
use super::{Attempted, Outcome, Scored, Search};
use crate::align::Error;
use crate::align::hash::combine;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::{Distinctions, Guess, Matching};
use crate::align::progress::{Reporter, Silent};
use crate::align::propose::softassign::Style;
use crate::align::propose::{Proposer, copy, tables};

/// The share of the largest softassign that each restart takes, and its style. They differ, so that they fail on different graphs.
pub const RESTARTS: [(f32, Style); 3] =
    [(0.37, Style::THOROUGH), (1.0, Style::STRICT), (0.67, Style::THOROUGH)];

impl<'a> Search<'a, '_> {
    /// The quick attempt, from `start` if that has any pairs.
    pub(super) fn begin(
        &mut self,
        start: &Matching,
        reporter: &mut dyn Reporter,
    ) -> Result<Outcome<'a>, Error> {
        let problem = self.problem;
        reporter.enter("seed");
        let copy = problem.shunned.is_empty().then(|| copy::isomorphism(problem, self.budget)).flatten();
        let mut is_exact = copy.as_ref().is_some_and(|copy| copy.preserves == Distinctions::all(problem));
        if let Some(copy) = copy.as_ref().filter(|_| !is_exact) {
            // The evidence that differs between two copies only chooses among the nodes that are alike in all the rest.
            let [classes, _] = problem.classes_by(&copy.preserves, self.budget);
            let of_targets =
                copy.matching.of_side(1).iter().map(|&source| classes.class[source as usize]).collect();
            is_exact = classes.count() == problem.sizes()[0];
            _ = problem.orbits.set([classes.class, of_targets]);
        }
        if !is_exact && !problem.tables.columns.is_empty() {
            _ = problem.nearest.set(tables::nearest(problem, self.budget));
        }
        let found = match &copy {
            Some(copy) if is_exact => {
                reporter.record("copy", &copy.matching);
                copy.matching.clone()
            }
            _ => {
                let guess = |(source, target)| Guess { source, target, probability: P.sure };
                let guesses: Vec<_> =
                    start.pairs().filter(|pair| problem.allows(pair.0, pair.1)).map(guess).collect();
                let has_witnesses = problem.seeds.len() >= P.enough_witnesses;
                let proposers =
                    [Proposer::Tables, Proposer::Softassign(P.first_core, Style::QUICK), Proposer::Colours];
                let attempt = Attempt {
                    proposers: &proposers[..if has_witnesses { 1 } else { 3 }],
                    guesses: &guesses,
                    is_quick: true,
                    is_repair: false,
                };
                let model = Likelihood::initial(problem);
                let model = if has_witnesses { model.with_evidence_from(&problem.seeds) } else { model };
                self.attempt(&model, &problem.seeds, attempt, reporter)?
            }
        };
        let attempts = vec![Attempted::new(&found, &problem.seeds, start.is_empty())];
        let mut outcome = Outcome {
            best: Scored::new(problem, found),
            attempts,
            beats_decoy: true,
            fit_at_decoy: None,
            is_homogeneous: false,
            is_exact,
            piece: None,
            table_overcount: 0.0,
            agreement: 0.0,
            is_beyond_restarts: false,
        };
        let start = problem.seeds.with(start.pairs().filter(|pair| problem.allows(pair.0, pair.1)));
        for other in copy
            .map(|copy| copy.matching)
            .into_iter()
            .chain([start])
            .filter(|other| !is_exact && *other != problem.seeds)
        {
            self.fuse(&mut outcome.best, &other);
        }
        self.budget.check().map(|()| outcome)
    }

    /// Two matchings that no proposer has a say in, since those mislead where structure tells little.
    pub(super) fn try_plain_starts(
        &mut self,
        best: &mut Scored<'a>,
        reporter: &mut dyn Reporter,
    ) -> Result<(), Error> {
        let problem = self.problem;
        // What grows from the seeds, or from one arbitrary pair, as along a path. It must be as large as the best.
        let is_worth_trying = problem.seeds.len() < P.enough_witnesses
            && (!problem.seeds.is_empty() || self.can_afford(&problem.seeds))
            && (!best.is_lost() || problem.fewest_nodes() < P.small_group);
        let grown = is_worth_trying.then(|| {
            self.attempt(&Likelihood::initial(problem), &problem.seeds, Attempt::default(), &mut Silent)
        });
        let grown = grown
            .transpose()?
            .map(|found| Scored::new(problem, found))
            .filter(|grown| grown.evidence.conserved > best.evidence.conserved);
        for other in grown.into_iter().chain(self.listed()) {
            if other.evidence.total() > best.evidence.total() {
                *best = other;
                reporter.record("restart", &best.matching);
            }
        }
        Ok(())
    }

    /// What the tables alone say, if edges bear it out.
    pub(super) fn listed(&self) -> Option<Scored<'a>> {
        let (problem, listed) =
            (self.problem, tables::guesses(self.problem, &self.problem.seeds, self.budget));
        let pairs = listed.iter().map(|guess| (guess.source, guess.target));
        (!listed.is_empty()).then(|| Scored::new(problem, problem.seeds.with(pairs)))
    }

    pub(super) fn start_hard(&mut self, outcome: &mut Outcome<'a>) -> Result<(), Error> {
        let Some(found) = self.try_hard_starts(outcome.best.evidence.total())? else { return Ok(()) };
        if outcome.best.is_lost() && found.is_significant() {
            // Attempts that found nothing at all are no witnesses against it, and more of them would be pointless.
            outcome.attempts = vec![Attempted::new(&found.matching, &self.problem.seeds, true)];
            outcome.is_beyond_restarts = true;
        }
        (outcome.best, outcome.fit_at_decoy) = (found, None);
        Ok(())
    }

    /// Starts from the seeds alone. Keeps the better of the result and the best, and returns the other.
    pub(super) fn restart(&mut self, outcome: &mut Outcome<'a>) -> Result<Matching, Error> {
        let (problem, number) = (self.problem, outcome.count(true));
        let model = match number {
            0 => Likelihood::hopeful(problem),
            _ if !outcome.best.is_lost() && problem.has_soft_evidence() => outcome.best.model.clone(),
            _ => Likelihood::initial(problem),
        };
        let is_lopsided = problem.sizes().iter().any(|&size| 2 * size > 3 * problem.fewest_nodes());
        let (share, style) = RESTARTS[number % RESTARTS.len()];
        let style = if number == 0 && is_lopsided { Style::PART } else { style };
        let part = (number < 2).then_some(Some(number + 1));
        // Many seeds tell more than degrees can, so every other restart grows from them alone.
        let is_seeded = problem.seeds.len() >= P.enough_witnesses && number % 2 == 0;
        let core = (share * P.largest_core as f32) as usize;
        let proposers = if is_seeded {
            vec![Proposer::Tables]
        } else {
            proposers(core, style, problem.fewest_nodes(), part)
        };
        // Given enough seeds, each restart goes without an eighth of them, to see if it finds them.
        let can_spare = problem.seeds.len() >= 2 * P.enough_witnesses;
        let given = problem
            .seeds
            .filtered(|source, _| !can_spare || combine(source.into(), 0) % 8 != number as u64 % 8);
        let found = self.attempt(
            &model,
            &given,
            Attempt { proposers: &proposers, ..Attempt::default() },
            &mut Silent,
        )?;
        let withheld = problem.seeds.pairs().filter(|seed| !given.is_matched(0, seed.0));
        let recovered = withheld.map(|(source, target)| found.target(source) == Some(target)).collect();

        // Each is judged by its own fit, since a wrong matching misjudges the right one.
        let (best, mut other) = (&mut outcome.best, Scored::new(problem, problem.seeds.with(found.pairs())));
        outcome
            .attempts
            .push(Attempted { recovered, ..Attempted::new(&other.matching, &problem.seeds, true) });
        let agreed = other
            .matching
            .pairs()
            .filter(|&(u, v)| !problem.is_seed(u) && best.matching.target(u) == Some(v))
            .count();
        let open = problem.fewest_nodes() - problem.seeds.len();
        outcome.agreement =
            outcome.agreement.max((agreed as f32 - P.small_group as f32) / open.max(1) as f32);
        if other.evidence.total() > best.evidence.total() {
            std::mem::swap(best, &mut other);
            outcome.fit_at_decoy = outcome.fit_at_decoy.filter(|_| 2 * agreed > open);
        }
        Ok(other.matching)
    }
}
