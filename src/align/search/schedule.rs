//! Which attempts to make, and when to stop.
//!
//! A quick attempt does most pairs of graphs. Repairs then match anew the regions that it explains badly.
//! While the whole is in doubt, restarts begin afresh. Each result is fused into the best so far, and the
//! search ends when the attempts that did not pay have used up its patience.

use super::restarts::RESTARTS;
use super::{Outcome, Scored, Search};
use crate::align::Error;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::progress::Reporter;
use crate::align::refine::fusion;

/// The attempts since one last paid.
#[derive(Default)]
struct Idle {
    attempts: usize,
    work: u64,
    was_repair: bool,
}

impl<'a> Search<'a, '_> {
    pub fn run(&mut self, start: &Matching, reporter: &mut dyn Reporter) -> Result<Outcome<'a>, Error> {
        let mut outcome = self.begin(start, reporter)?;
        self.find_piece(&mut outcome, reporter);
        if !outcome.is_exact && !outcome.best.is_strong() && !self.budget.out_of_time() {
            self.try_plain_starts(&mut outcome.best, reporter)?;
        }
        // A first attempt that found nothing at all did not pay either.
        let mut idle = Idle {
            work: if outcome.is_beyond_repair() { self.budget.spent() } else { 0 },
            ..Idle::default()
        };
        while !outcome.is_exact {
            self.meet_decoy(&mut outcome)?;
            if self.is_done(&outcome, &idle) {
                break;
            }
            let (is_proven, before, began_at) =
                (outcome.is_proven(), outcome.best.evidence.total(), self.budget.spent());
            let Some((phase, found)) = self.next_attempt(&mut outcome, &idle, reporter)? else { break };
            let gain = self.fuse(&mut outcome.best, &found);
            reporter.record(phase, &outcome.best.matching);

            // Any matching can be polished, so one that is no better than chance must come nearer to that.
            let (progress, work) = (outcome.best.evidence.total() - before, self.budget.spent() - began_at);
            let gain = match outcome.is_void() {
                true if outcome.is_beyond_repair() => 0.0,
                true => progress / 2.0,
                false => gain.max(progress),
            };
            // An attempt that takes much of the patience must pay in proportion.
            let patience = if is_proven { P.patience_proven } else { P.patience / 4 };
            idle = match gain > self.paying_gain(is_proven) * (work as f32 / patience as f32).max(1.0) {
                true => Idle::default(),
                false => Idle {
                    attempts: idle.attempts + 1,
                    work: idle.work + work,
                    was_repair: phase == "repair",
                },
            };
        }
        // A fit that is no better than chance is worth less than a table that the edges bear out at all.
        if !outcome.is_exact && outcome.best.evidence.given_seeds() < 0.0 && !self.budget.out_of_time() {
            outcome.best = self.listed().unwrap_or(outcome.best);
        }
        self.budget.check().map(|()| outcome)
    }

    /// Tests the best against a decoy, unless it has hardly changed since the last test.
    pub fn meet_decoy(&mut self, outcome: &mut Outcome<'a>) -> Result<(), Error> {
        let fit = outcome.best.evidence.fit();
        if outcome.fit_at_decoy.is_none_or(|before| fit * f64::from(P.decoy_share) > before)
            && !outcome.best.is_lost()
        {
            outcome.is_homogeneous = self.is_homogeneous(&outcome.best);
            outcome.beats_decoy = !outcome.is_homogeneous
                && !outcome.best.is_loose_piece()
                && self.beats_decoy(&outcome.best)?;
            outcome.fit_at_decoy = Some(fit);
        }
        Ok(())
    }

    fn is_done(&self, outcome: &Outcome, idle: &Idle) -> bool {
        let (problem, restarts) = (self.problem, outcome.count(true));
        let is_done = if outcome.is_proven() {
            // Repairs undo the errors of percolation, which an attempt from many seeds goes without if it can.
            let is_settled = problem.seeds.len() >= P.enough_witnesses && self.can_afford(&problem.seeds);
            !self.wants_restart(outcome)
                && (is_settled || idle.attempts >= 2 || idle.work > P.patience_proven / 8)
        } else if outcome.is_confirmed() {
            idle.was_repair
        } else if outcome.is_homogeneous {
            // A better fit of a lattice is no likelier to be right, so no attempt counts as paying.
            self.budget.spent() > P.patience / 2 || idle.attempts >= RESTARTS.len()
        } else if outcome.is_void() && outcome.best.is_strong() {
            // Such graphs fit in many ways, and one restart in a few finds the best.
            restarts > 0 && idle.work > P.patience / 4
        } else {
            let has_tried_all = idle.attempts >= RESTARTS.len()
                && restarts + usize::from(outcome.is_void()) >= RESTARTS.len();
            restarts > 0 && (idle.work > P.patience || has_tried_all)
        };
        is_done || outcome.attempts.len() > P.most_attempts || self.budget.out_of_time()
    }

    /// Only restarts hear all the evidence from the start, so even a proven result gets them if they cost next to nothing.
    fn wants_restart(&self, outcome: &Outcome) -> bool {
        let [sources, targets] = self.problem.sizes().map(|size| size as u64);
        self.problem.has_soft_evidence()
            && 2000 * sources * targets <= P.patience_proven
            && outcome.count(true) < 2
            && sources > 2 * P.enough_witnesses as u64
    }

    /// Repairs go on while they pay, and then a restart follows. `None` if a proven result has nothing to repair.
    fn next_attempt(
        &mut self,
        outcome: &mut Outcome<'a>,
        idle: &Idle,
        reporter: &mut dyn Reporter,
    ) -> Result<Option<(&'static str, Matching)>, Error> {
        let only_repairs =
            if outcome.is_proven() { !self.wants_restart(outcome) } else { outcome.is_confirmed() };
        if only_repairs || !(idle.was_repair || outcome.is_beyond_repair()) {
            reporter.enter("repair");
            let found = self.repair(outcome)?;
            if found.is_some() || only_repairs {
                return Ok(found.map(|found| ("repair", found)));
            }
        }
        reporter.enter("restart");
        let found = self.restart(outcome)?;
        if outcome.count(true) == 1 && !outcome.best.is_significant() {
            self.start_hard(outcome)?;
        }
        Ok(Some(("restart", found)))
    }

    pub(super) fn paying_gain(&self, is_proven: bool) -> f32 {
        self.problem.fewest_nodes() as f32 * if is_proven { P.paying_gain_proven } else { P.paying_gain }
    }

    /// Takes the better patches of `other`, and returns what they gained.
    pub(super) fn fuse(&self, best: &mut Scored<'a>, other: &Matching) -> f32 {
        let before = best.matching.clone();
        let patches = fusion::fuse(&best.model, &mut best.matching, other, self.budget);
        let gain = patches.iter().map(|patch| patch.gain.max(0.0)).sum();
        if gain > 0.0 {
            best.update(&before, true);
        }
        gain
    }
}
