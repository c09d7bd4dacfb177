//! The attempts that keep what can be trusted, and match the rest anew.

use super::attempt::Attempt;
use super::{Attempted, Outcome, Search};
use crate::align::Error;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::progress::Silent;
use crate::align::propose::Proposer;
use crate::align::propose::softassign::Style;

impl<'a> Search<'a, '_> {
    /// Matches the doubtful nodes anew, with the rest as evidence. `None` if too few are in doubt for that to pay.
    pub(super) fn repair(&mut self, outcome: &mut Outcome<'a>) -> Result<Option<Matching>, Error> {
        let (is_proven, number) = (outcome.is_proven(), outcome.count(false));
        // Under heavy noise no region looks clean, but the attempts' errors differ while the truth does not.
        let is_noisy = outcome.best.model.best_survival() < P.proven_cover;
        let given = if outcome.count(true) > 0 && is_noisy {
            agreed_part(outcome)
        } else {
            outcome.best.trusted_part(is_proven)
        };
        let style = if is_proven || number % 2 == 0 { Style::REPAIR } else { Style::STRICT };
        let found = self.rematch(&outcome.best.model, &given, (number + 1).min(P.most_growth), style)?;
        outcome.attempts.extend(found.iter().map(|found| Attempted::new(found, &given, false)));
        Ok(found)
    }

    pub(super) fn rematch(
        &mut self,
        model: &Likelihood<'a>,
        given: &Matching,
        growth: usize,
        style: Style,
    ) -> Result<Option<Matching>, Error> {
        let free = given.free(0).count().min(given.free(1).count());
        if 100.0 * free as f32 <= self.paying_gain(true) {
            return Ok(None);
        }
        // A core of twice the root of the edges makes the cost linear.
        let core = (growth * (2 * self.problem.most_edges().isqrt()).clamp(P.first_core, P.largest_core / 2))
            .min(P.largest_core);
        // Softassign leans on degrees, which say little of partners once most edges are lost.
        let core = if model.best_survival() < P.least_survival { 0 } else { core };
        let proposers = proposers(core, style, free, Some(None));
        self.attempt(
            model,
            given,
            Attempt { proposers: &proposers, is_repair: true, ..Attempt::default() },
            &mut Silent,
        )
        .map(Some)
    }
}

/// A core that leaves most free nodes out sees too little of a graph with no hubs, so probes join it.
pub fn proposers(core: usize, style: Style, free: usize, probes: Option<Option<usize>>) -> Vec<Proposer> {
    let probes = probes
        .filter(|_| core > 0 && free > 2 * core)
        .map(|part| [Proposer::Colours, Proposer::Probes(part)]);
    [Proposer::Softassign(core, style)].into_iter().chain(probes.into_iter().flatten()).collect()
}

/// The seeds, and the pairs that two more attempts found than did not.
fn agreed_part(outcome: &Outcome) -> Matching {
    let best = &outcome.best.matching;
    let mut votes = vec![0i8; best.sizes()[0]];
    for &(source, target) in outcome.attempts.iter().flat_map(|attempt| &attempt.choices) {
        votes[source as usize] += if best.target(source) == Some(target) { 1 } else { -1 };
    }
    best.filtered(|source, _| votes[source as usize] >= 2 || outcome.best.model.problem.is_seed(source))
}
