//! One attempt at the nodes that some given pairs leave free: seed, grow, spread, polish.

use super::dense::{Pass, Style, Surroundings};
use super::{alike, blocks, colour_seeds, grow, spread};
use crate::align::Error;
use crate::align::hash::combine;
use crate::align::model::{Model, Overlap, Problem, Uses};
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::{Beliefs, Guess};
use crate::align::posterior::closed::closed_pairs;
use crate::align::posterior::contest::Contest;
use crate::align::posterior::walkers::Walkers;
use crate::align::posterior::{patches, sampler};
use crate::align::run::Run;

/// The most times that greedy growth is checked and resumed.
const GROWTH_ROUNDS: usize = 4;
/// Greedy growth starts from the guesses above this probability.
const LIKELY: f32 = 0.6;
/// A dense pass is surer of itself than it should be. This puts it on a par with the colours.
const DENSE_TRUST: f32 = 0.9;
/// Greedy pairs are the cleanest, so a fit to them is too hopeful until they cover this share of the edges.
const COVER_TO_REFIT: f32 = 0.3;
/// A greedy pair stays if it conserves this share of the edges to be expected.
const BORNE_OUT: f32 = 0.7;
/// The choices that a chain may weigh in one polish, besides one for each edge.
const ANNEALING_WORK: usize = 600_000;

#[derive(Clone, Copy)]
pub struct Recipe {
    /// The dense pass takes about this many of the free nodes of each side, from the highest degree down.
    pub core: usize,
    pub style: Style,
    /// Also give dense passes to small components that no anchor touches.
    pub islands: bool,
    /// Also seed from unique colours.
    pub colours: bool,
    /// Take clear leaders at once, before the soft rounds.
    pub greedy: bool,
    /// Report each stage as an iteration. Only an attempt with nothing to beat may.
    pub reported: bool,
}

impl Recipe {
    fn report(self, phase: &'static str, pairing: &Pairing, run: &mut Run) -> Result<(), Error> {
        if self.reported { run.record(phase, pairing.of_side(0)) } else { run.check() }
    }
}

/// What all attempts of a job share.
pub struct Attempts<'a> {
    problem: &'a Problem<'a>,
    pub walkers: Walkers,
    surroundings: [Surroundings; 2],
    salt: u64,
}

impl<'a> Attempts<'a> {
    pub fn new(problem: &'a Problem<'a>, random_seed: u64) -> Self {
        let surroundings =
            [0, 1].map(|side| Surroundings::new(problem.sides[side], &problem.log_degree[side]));
        Self { problem, walkers: Walkers::default(), surroundings, salt: random_seed }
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
        let guesses = self.seed(model, given, recipe, run)?;
        let likely = guesses
            .iter()
            .filter(|guess| guess.probability > LIKELY)
            .map(|guess| (guess.source, guess.target));
        let seeded = Pairing::new(self.problem.sizes(), given.pairs().chain(likely));
        recipe.report("seed", &seeded, run)?;

        if run.out_of_time() {
            return Ok(seeded);
        }
        let (model, settled) = match recipe.greedy {
            true => self.grow(model.clone(), given, seeded, recipe, run)?,
            false => (model.clone(), given.clone()),
        };
        if run.out_of_time() {
            return Ok(settled);
        }
        let beliefs = Beliefs::new(&model, &self.walkers, settled, &guesses, self.salt);
        let mut pairing = spread::spread(beliefs, recipe.reported, run)?;
        if !run.out_of_time() {
            pairing = self.pair_leftovers(&model, pairing, recipe, run)?;
        }
        recipe.report("harden", &pairing, run)?;

        // On a large graph the last sampling has to do for the polish, which would take as long again.
        if !(run.out_of_time() || self.problem.is_large()) {
            self.polish(given, &mut pairing, run)?;
            recipe.report("polish", &pairing, run)?;
        }
        Ok(pairing)
    }

    fn seed(&self, model: &Model, given: &Pairing, recipe: Recipe, run: &Run) -> Result<Vec<Guess>, Error> {
        let blocks = match recipe.islands {
            true => blocks::core_and_islands(self.problem, given, recipe.core, self.salt),
            false => vec![blocks::core(given, recipe.core)],
        };
        let mut guesses = Vec::new();
        for block in &blocks {
            let nodes = block.each_ref().map(Vec::as_slice);
            let pass = Pass {
                model,
                surroundings: &self.surroundings,
                settled: given,
                nodes,
                style: recipe.style,
                salt: self.salt,
            };
            guesses.extend(pass.guesses(run)?);
            if run.out_of_time() {
                break;
            }
        }
        if recipe.colours {
            // Where the two disagree, the likelier guess has the node.
            guesses.iter_mut().for_each(|guess| guess.probability *= DENSE_TRUST);
            guesses.extend(colour_seeds::guesses(self.problem, given, run));
            guesses.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            let mut taken = given.clone();
            guesses.retain(|guess| match guess.probability > 0.5 {
                true => taken.join_if_free(guess.source, guess.target),
                false => taken.target(guess.source).is_none() && taken.source(guess.target).is_none(),
            });
        }
        Ok(guesses)
    }

    /// Grows greedily, withdraws what was not borne out, and goes on with a better fit.
    fn grow(
        &self,
        mut model: Model<'a>,
        given: &Pairing,
        mut pairing: Pairing,
        recipe: Recipe,
        run: &mut Run,
    ) -> Result<(Model<'a>, Pairing), Error> {
        for round in 0..GROWTH_ROUNDS {
            let added = grow::grow(&model, &self.walkers, &mut pairing, run)?;
            let overlaps = model.overlaps(&pairing);
            let withdrawn = withdraw_weak(&model, given, &mut pairing, &overlaps);
            recipe.report("grow", &pairing, run)?;
            if model.cover(&overlaps) > COVER_TO_REFIT && given.pairs().next().is_none() {
                model = Model::fitted(self.problem, &pairing);
            }
            let (matched, free) = (pairing.pairs().count(), pairing.free(0).count());
            let has_stalled = round > 0 && (100 * withdrawn < matched || added <= withdrawn);
            if 100 * free < matched || has_stalled || run.out_of_time() {
                break;
            }
        }
        Ok((model, pairing))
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
        // An arbitrary start is the last resort, once dense passes have had their chance.
        if !recipe.islands && pairing.pairs().next().is_some() {
            return Ok(pairing);
        }
        let starts = blocks::arbitrary_starts(self.problem, &pairing);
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

/// Releases the pairs that their neighbours do not bear out, and returns their number.
fn withdraw_weak(model: &Model, given: &Pairing, pairing: &mut Pairing, overlaps: &[Overlap]) -> usize {
    let is_weak = |overlap: &Overlap| {
        let expected = 0.5
            * (model.survival[0] * overlap.anchored[0] as f32
                + model.survival[1] * overlap.anchored[1] as f32);
        overlap.conserved < 2 || (overlap.conserved as f32) < BORNE_OUT * expected
    };
    given.free(0).filter(|&node| is_weak(&overlaps[node as usize]) && pairing.release(node).is_some()).count()
}
