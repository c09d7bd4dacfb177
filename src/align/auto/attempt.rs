//! One attempt at the nodes that some given pairs leave free: seed, grow, spread, polish.

use super::dense::{Pass, Style, Surroundings};
use super::{alike, blocks, colour_seeds, grow, is_large, spread};
use crate::align::Error;
use crate::align::hash::combine;
use crate::align::model::{Model, Overlap, Problem};
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::Guess;
use crate::align::posterior::contest::Contest;
use crate::align::posterior::walk::Walkers;
use crate::align::posterior::{patches, sampler};
use crate::align::run::Run;

/// The most times that greedy growth is checked and resumed.
const GROWTH_ROUNDS: usize = 4;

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
        let report = |run: &mut Run, phase, pairing: &Pairing| {
            if recipe.reported { run.record(phase, pairing.of_side(0)) } else { run.check() }
        };
        let guesses = self.seed(model, given, recipe, run)?;
        let mut seeded = given.clone();
        for guess in guesses.iter().filter(|guess| guess.probability > 0.6_f32) {
            seeded.join_if_free(guess.source, guess.target);
        }
        report(run, "seed", &seeded)?;

        let mut model = model.clone();
        let mut settled = if recipe.greedy { seeded } else { given.clone() };
        for round in (0..GROWTH_ROUNDS).filter(|_| recipe.greedy) {
            let added = grow::grow(&model, &self.walkers, &mut settled, run)?;
            let overlaps = model.overlaps(&settled);
            let withdrawn = withdraw_weak(&model, given, &mut settled, &overlaps);
            report(run, "grow", &settled)?;
            // Greedy pairs are the cleanest, so a fit to few of them would be too hopeful.
            let conserved: usize = overlaps.iter().map(|overlap| overlap.conserved as usize).sum();
            if conserved as f32 > 0.6_f32 * self.problem.edges()[0].min(self.problem.edges()[1]) as f32
                && given.pairs().next().is_none()
            {
                model = Model::fitted(self.problem, &settled);
            }
            let (matched, free) = (settled.pairs().count(), settled.free(0).count());
            if 100 * free < matched || (round > 0 && (100 * withdrawn < matched || added <= withdrawn)) {
                break;
            }
        }

        let mut pairing =
            spread::spread(&model, &self.walkers, settled, &guesses, self.salt, recipe.reported, run)?;
        if !run.out_of_time() {
            alike::pair_alike(self.problem, &mut pairing, alike::Likeness::Structure, 1, run);
        }
        report(run, "harden", &pairing)?;
        let model = Model::fitted(self.problem, &pairing);
        let is_hopeless =
            || is_large(self.problem) && model.evidence(&pairing, &model.overlaps(&pairing)) < -2.0;
        let is_complete = 2 * pairing.pairs().count() > self.problem.sizes()[0].min(self.problem.sizes()[1]);
        if !run.out_of_time() && (is_complete || !is_hopeless()) {
            self.polish(&model, given, &mut pairing, run)?;
            report(run, "polish", &pairing)?;
        }
        Ok(pairing)
    }

    fn seed(&self, model: &Model, given: &Pairing, recipe: Recipe, run: &Run) -> Result<Vec<Guess>, Error> {
        let blocks = match recipe.islands {
            true => blocks::core_and_islands(self.problem, given, recipe.core, self.salt),
            false => vec![blocks::core(given, recipe.core)],
        };
        let mut guesses = Vec::new();
        for block in blocks.iter().take_while(|_| !run.out_of_time()) {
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
        }
        if recipe.colours {
            // Where the two disagree, the likelier guess has the node.
            guesses.iter_mut().for_each(|guess| guess.probability *= 0.9_f32);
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

    /// Anneals the contested pairs, and keeps each patch that got better.
    fn polish(&self, model: &Model, given: &Pairing, pairing: &mut Pairing, run: &Run) -> Result<(), Error> {
        let contest = Contest::new(model, &self.walkers, given, pairing, self.salt, false, run)?;
        let work = 1.0_f32 * (6e5 + self.problem.edges()[0] as f32);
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
        overlap.conserved < 2 || (overlap.conserved as f32) < 0.7_f32 * expected
    };
    given.free(0).filter(|&node| is_weak(&overlaps[node as usize]) && pairing.release(node).is_some()).count()
}
