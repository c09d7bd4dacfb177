//! Which attempts to make, and when to stop.
//!
//! A quick attempt does most pairs of graphs. Repairs then match anew the regions that it explains badly.
//! While the whole is in doubt, restarts begin afresh. Each result is fused into the best so far, and the
//! search ends when the attempts that did not pay have used up its patience.

use super::Search;
use super::attempt::Attempt;
use super::scored::Scored;
use crate::align::Error;
use crate::align::confidence::piece::Piece;
use crate::align::hash::combine;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::{Distinctions, Guess, Matching};
use crate::align::progress::{Reporter, Silent};
use crate::align::propose::softassign::Style;
use crate::align::propose::{Proposer, copy, tables};
use crate::align::refine::fusion;
use crate::graph::NodeId;

/// The share of the largest softassign that each restart takes, and its style. They differ, so that they fail on different graphs.
const RESTARTS: [(f32, Style); 3] = [(0.37, Style::THOROUGH), (1.0, Style::STRICT), (0.67, Style::THOROUGH)];

/// What one attempt found.
pub struct Attempted {
    /// Each source node that it was free to choose for, and its choice or [`crate::graph::NO_NODE`].
    pub choices: Vec<(NodeId, NodeId)>,
    /// It started from the seeds alone.
    pub is_fresh: bool,
    /// For each seed that was withheld from it, whether it found that pair.
    pub recovered: Vec<bool>,
}

impl Attempted {
    fn new(found: &Matching, given: &Matching, is_fresh: bool) -> Self {
        let choices = given.free(0).map(|node| (node, found.of_side(0)[node as usize])).collect();
        Self { choices, is_fresh, recovered: Vec::new() }
    }
}

pub struct Outcome<'a> {
    pub best: Scored<'a>,
    pub attempts: Vec<Attempted>,
    /// See [`Search::beats_decoy`]. If not, graphs of this kind fit in wrong ways too.
    pub beats_decoy: bool,
    /// See [`Search::is_homogeneous`].
    pub is_homogeneous: bool,
    has_met_decoy: bool,
    /// The graphs are copies of each other in all that is known of them, or one is a piece of the other.
    pub is_exact: bool,
    pub piece: Option<Piece>,
    /// See [`Search::table_overcount`].
    pub table_overcount: f32,
    /// The largest share of the nodes for which a restart found the same partner, beyond what chance gives on a small graph.
    agreement: f32,
    /// A hard start found it where restarts are lost.
    is_beyond_restarts: bool,
}

impl Outcome<'_> {
    /// Whether a fresh start would be pointless.
    pub fn is_proven(&self) -> bool {
        let is_confirmed = !self.is_homogeneous
            && self.agreement > P.likely
            && self.best.evidence.per_match() > P.proven_evidence;
        self.is_exact
            || is_confirmed
            || ((self.best.is_strong() || self.is_beyond_restarts) && self.beats_decoy)
    }

    /// Whether nothing speaks for the best.
    pub fn is_void(&self) -> bool {
        let is_unconfirmed = self.agreement < P.least_message || self.is_homogeneous;
        !self.is_exact
            && is_unconfirmed
            && (self.best.is_lost() || self.is_homogeneous || (!self.beats_decoy && self.count(true) > 0))
    }

    fn count(&self, is_fresh: bool) -> usize {
        self.attempts.iter().skip(1).filter(|attempt| attempt.is_fresh == is_fresh).count()
    }
}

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
            has_met_decoy: false,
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

    pub fn run(&mut self, start: &Matching, reporter: &mut dyn Reporter) -> Result<Outcome<'a>, Error> {
        let mut outcome = self.begin(start, reporter)?;
        self.find_piece(&mut outcome, reporter);
        if !outcome.is_exact && !outcome.best.is_strong() && !self.budget.out_of_time() {
            self.try_plain_starts(&mut outcome.best, reporter)?;
        }
        // The attempts in a row that did not pay, the work when one last did, and the repairs since a restart that did not.
        let (mut idle, mut paid_at, mut idle_repairs) = (0, self.budget.spent(), 0);
        // Repairs undo the errors of percolation, which an attempt from many seeds goes without if it can.
        let is_settled =
            self.problem.seeds.len() >= P.enough_witnesses && self.can_afford(&self.problem.seeds);
        while !outcome.is_exact {
            if !outcome.has_met_decoy && !outcome.best.is_lost() {
                outcome.is_homogeneous = self.is_homogeneous(&outcome.best);
                outcome.beats_decoy = !outcome.is_homogeneous
                    && !outcome.best.is_loose_piece()
                    && self.beats_decoy(&outcome.best)?;
                outcome.has_met_decoy = true;
            }
            let (is_proven, restarts, waste) =
                (outcome.is_proven(), outcome.count(true), self.budget.spent() - paid_at);
            let is_done = match is_proven {
                true => idle >= 2 || is_settled || (idle > 0 && waste > P.patience_proven),
                false if outcome.is_homogeneous => waste > P.patience / 4 || idle >= 3,
                // A fit that only needs finding again is worth further restarts while they are cheap.
                false if outcome.is_void() && outcome.best.is_strong() => {
                    restarts > 0 && waste > P.patience / 4
                }
                false => {
                    restarts > 0
                        && (waste > P.patience
                            || (idle >= 3 && restarts + usize::from(outcome.is_void()) >= RESTARTS.len()))
                }
            };
            if is_done || outcome.attempts.len() > P.most_attempts || self.budget.out_of_time() {
                break;
            }
            // Repairs go on while they pay. A restart follows, and is all that can help a matching far below chance.
            let is_beyond_repair = outcome.best.evidence.given_seeds() < 3.0 * P.lost_evidence
                || (restarts > 0 && !outcome.beats_decoy);
            let (before, began_at) = (outcome.best.evidence, self.budget.spent());
            reporter.enter("repair");
            let repaired = if is_proven || (idle_repairs == 0 && !is_beyond_repair) {
                self.repair(&mut outcome)?
            } else {
                None
            };
            let (phase, found) = match repaired {
                Some(found) => ("repair", found),
                None if is_proven => break,
                None => {
                    reporter.enter("restart");
                    ("restart", self.restart(&mut outcome)?)
                }
            };
            if phase == "restart" && restarts == 0 && !outcome.best.is_significant() {
                self.start_hard(&mut outcome)?;
            }
            let gain = self.fuse(&mut outcome.best, &found);
            reporter.record(phase, &outcome.best.matching);
            // Any matching can be polished, so one that is no better than chance must come nearer to that.
            let progress = outcome.best.evidence.total() - before.total();
            let gain = if outcome.is_void() {
                if outcome.beats_decoy && !is_beyond_repair { progress / 2.0 } else { 0.0 }
            } else {
                gain.max(progress)
            };
            idle += 1;
            idle_repairs = usize::from(phase == "repair");
            // An attempt that takes much of the patience must pay in proportion.
            let patience = if is_proven { P.patience_proven } else { P.patience / 4 };
            if gain
                > self.paying_gain(is_proven)
                    * ((self.budget.spent() - began_at) as f32 / patience as f32).max(1.0)
            {
                (idle, paid_at, idle_repairs) = (0, self.budget.spent(), 0);
            }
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
            && (!best.is_lost() || problem.fewest_nodes() < P.small_group);
        let grown = is_worth_trying.then(|| {
            self.attempt(&Likelihood::initial(problem), &problem.seeds, Attempt::default(), &mut Silent)
        });
        let grown = grown
            .transpose()?
            .map(|found| Scored::new(problem, found))
            .filter(|grown| grown.evidence.conserved > best.evidence.conserved);
        // What the tables alone say, if edges bear it out.
        let listed = tables::guesses(problem, &problem.seeds, self.budget);
        let listed = (!listed.is_empty()).then(|| {
            Scored::new(problem, problem.seeds.with(listed.iter().map(|guess| (guess.source, guess.target))))
        });
        for other in grown.into_iter().chain(listed) {
            if other.evidence.total() > best.evidence.total() {
                *best = other;
                reporter.record("restart", &best.matching);
            }
        }
        Ok(())
    }

    fn start_hard(&mut self, outcome: &mut Outcome<'a>) -> Result<(), Error> {
        let Some(found) = self.try_hard_starts(outcome.best.evidence.total())? else { return Ok(()) };
        if outcome.best.is_lost() && found.is_significant() {
            // Attempts that found nothing at all are no witnesses against it, and more of them would be pointless.
            outcome.attempts = vec![Attempted::new(&found.matching, &self.problem.seeds, true)];
            outcome.is_beyond_restarts = true;
        }
        (outcome.best, outcome.has_met_decoy) = (found, false);
        Ok(())
    }

    fn paying_gain(&self, is_proven: bool) -> f32 {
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
            outcome.has_met_decoy &= 2 * agreed > open;
        }
        Ok(other.matching)
    }

    /// Matches the doubtful nodes anew, with the rest as evidence. `None` if too few are in doubt for that to pay.
    fn repair(&mut self, outcome: &mut Outcome<'a>) -> Result<Option<Matching>, Error> {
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
fn proposers(core: usize, style: Style, free: usize, probes: Option<Option<usize>>) -> Vec<Proposer> {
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
