//! One attempt at the nodes that some given pairs leave free: seed, grow, spread, polish.

use super::seeds::{Reach, Seeding, arbitrary, reconciled};
use super::{alike, grow, spread};
use crate::align::Error;
use crate::align::hash::combine;
use crate::align::model::{Model, Problem, Uses};
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::{Beliefs, Guess};
use crate::align::posterior::closed::closed_pairs;
use crate::align::posterior::contest::Contest;
use crate::align::posterior::walkers::Walkers;
use crate::align::posterior::{patches, sampler};
use crate::align::run::Run;

/// The most times that greedy growth is checked and resumed.
const GROWTH_ROUNDS: usize = 4;
/// Growth is over once fewer than one in this many of its pairs are withdrawn, or of the nodes are left.
const NEGLIGIBLE: usize = 100;
/// Greedy growth starts from the guesses above this probability.
const LIKELY: f32 = 0.6;
/// Growth that reaches less than this share of the nodes had too little to start from.
const STUCK: f32 = 0.25;
/// Greedy pairs are the cleanest, so a fit to them is too hopeful until they cover this share of the edges.
const COVER_TO_REFIT: f32 = 0.3;
/// The choices that a chain may weigh in one polish, besides one for each edge.
const ANNEALING_WORK: usize = 600_000;
/// A greedy attempt is meant to be quick, so past this many edges it goes without.
const MOST_POLISHED_EDGES: usize = 150_000;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub seeding: Seeding,
    /// Take clear leaders at once, before the soft rounds.
    pub greedy: bool,
    /// Give each component that nothing has reached an arbitrary start. This is the last resort.
    pub arbitrary: bool,
    /// Fit the rates anew as the anchors grow.
    pub refits: bool,
    /// Report each stage as an iteration. Only an attempt with nothing to beat may.
    pub reported: bool,
}

impl Recipe {
    /// Greedy only where soft rounds over every node would be slow.
    pub fn plain(problem: &Problem, seeding: Seeding) -> Self {
        Self { seeding, greedy: problem.is_large(), arbitrary: false, refits: false, reported: false }
    }

    fn report(self, phase: &'static str, pairing: &Pairing, run: &mut Run) -> Result<(), Error> {
        if self.reported { run.record(phase, pairing.of_side(0)) } else { run.check() }
    }
}

/// What all attempts of a job share.
pub struct Attempts<'a> {
    pub problem: &'a Problem<'a>,
    pub walkers: Walkers,
    salt: u64,
}

/// What the soft rounds start from.
struct Start<'a> {
    model: Model<'a>,
    settled: Pairing,
    guesses: Vec<Guess>,
}

impl<'a> Attempts<'a> {
    pub fn new(problem: &'a Problem<'a>, random_seed: u64) -> Self {
        Self { problem, walkers: Walkers::default(), salt: random_seed }
    }

    /// Extends `given`, whose pairs stay unless another node has a better claim to one.
    pub fn extend(
        &mut self,
        model: &Model<'a>,
        given: &Pairing,
        recipe: Recipe,
        run: &mut Run,
    ) -> Result<Pairing, Error> {
        self.salt = combine(self.salt, 1);
        let mut start = Start { model: model.clone(), settled: given.clone(), guesses: Vec::new() };
        self.seed_and_grow(&mut start, recipe, run)?;
        if recipe.greedy
            && recipe.seeding.reach == Reach::Colours
            && is_stuck(&start.settled)
            && !run.out_of_time()
        {
            let seeding = Seeding { core: 0, reach: Reach::Probes(Some(0)), ..recipe.seeding };
            self.seed_and_grow(&mut start, Recipe { seeding, ..recipe }, run)?;
        }
        if run.out_of_time() {
            return Ok(if recipe.greedy { start.settled } else { self.with_likely_guesses(&start) });
        }
        let Start { model, settled, guesses } = start;
        let beliefs = Beliefs::new(&model, &self.walkers, settled, &guesses, self.salt);
        let mut pairing = spread::spread(beliefs, recipe.reported, run)?;
        if !run.out_of_time() {
            pairing = self.pair_leftovers(&model, pairing, recipe, run)?;
        }
        recipe.report("harden", &pairing, run)?;

        // On a large graph the last sampling has to do for the polish, which would take as long again.
        let is_too_slow =
            self.problem.is_large() || (recipe.greedy && self.problem.most_edges() > MOST_POLISHED_EDGES);
        if !(run.out_of_time() || is_too_slow) {
            self.polish(given, &mut pairing, run)?;
            recipe.report("polish", &pairing, run)?;
        }
        Ok(pairing)
    }

    fn seed_and_grow(&self, start: &mut Start<'a>, recipe: Recipe, run: &mut Run) -> Result<(), Error> {
        let earlier = std::mem::replace(
            &mut start.guesses,
            recipe.seeding.guesses(&start.model, &start.settled, self.salt, run)?,
        );
        if !earlier.is_empty() {
            start.guesses = reconciled([&start.guesses[..], &earlier].concat(), &start.settled);
        }
        let mut pairing = self.with_likely_guesses(start);
        recipe.report("seed", &pairing, run)?;
        if !recipe.greedy {
            return Ok(());
        }
        for round in 0..GROWTH_ROUNDS {
            if run.out_of_time() {
                break;
            }
            let added = grow::grow(&start.model, &self.walkers, &mut pairing, run)?;
            let overlaps = start.model.overlaps(&pairing);
            let withdrawn = grow::withdraw_weak(&start.model, &start.settled, &mut pairing, &overlaps);
            recipe.report("grow", &pairing, run)?;
            if recipe.refits && start.model.cover(&overlaps) > COVER_TO_REFIT {
                start.model = Model::fitted(self.problem, &pairing);
            }
            let (matched, free) = (pairing.len(), pairing.free(0).count());
            let has_stalled = round > 0 && (NEGLIGIBLE * withdrawn < matched || added <= withdrawn);
            if NEGLIGIBLE * free < matched || has_stalled {
                break;
            }
        }
        start.settled = pairing;
        Ok(())
    }

    fn with_likely_guesses(&self, start: &Start) -> Pairing {
        let likely = start.guesses.iter().filter(|guess| guess.probability > LIKELY);
        Pairing::new(
            self.problem.sizes(),
            start.settled.pairs().chain(likely.map(|guess| (guess.source, guess.target))),
        )
    }

    /// Matches what no anchor has reached.
    fn pair_leftovers(
        &self,
        model: &Model,
        mut pairing: Pairing,
        recipe: Recipe,
        run: &mut Run,
    ) -> Result<Pairing, Error> {
        alike::pair_alike(self.problem, &mut pairing, Uses::NONE, 1, run);
        if !recipe.arbitrary && !pairing.is_empty() {
            return Ok(pairing);
        }
        let starts = arbitrary::starts(self.problem, &pairing);
        if starts.is_empty() {
            return Ok(pairing);
        }
        let started = Pairing::new(self.problem.sizes(), pairing.pairs().chain(starts));
        spread::spread(Beliefs::new(model, &self.walkers, started, &[], self.salt), false, run)
    }

    /// Anneals the contested pairs, and keeps each patch that got better.
    fn polish(&self, given: &Pairing, pairing: &mut Pairing, run: &Run) -> Result<(), Error> {
        let model = &Model::fitted(self.problem, pairing);
        let closed = closed_pairs(model, &self.walkers, pairing, given.free(0), run);
        let contest = Contest::explored(model, &self.walkers, closed, pairing, self.salt, run)?;
        let work = ANNEALING_WORK + self.problem.edges()[0];
        for chosen in sampler::anneal(&contest, work, self.salt, run) {
            patches::fuse(model, pairing, &contest.pairing(&chosen), run);
        }
        Ok(())
    }
}

pub fn is_stuck(grown: &Pairing) -> bool {
    (grown.len() as f32) < STUCK * grown.of_side(0).len().min(grown.of_side(1).len()) as f32
}
