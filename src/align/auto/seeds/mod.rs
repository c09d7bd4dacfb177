//! The guesses that an attempt starts from, among the nodes that its given pairs leave free.

pub mod arbitrary;
mod colours;
mod probes;

pub use probes::PARTS;

use super::dense::{Pass, Style};
use crate::align::Error;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::posterior::beliefs::Guess;
use crate::align::run::Run;
use crate::graph::NodeId;

/// A dense pass is surer of itself than it should be. This puts it on a par with the other sources.
const DENSE_TRUST: f32 = 0.9;

/// Where guesses come from. Each source includes those before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// A dense pass over the nodes of highest degree.
    Core,
    Colours,
    /// With the part of each large component to keep to, if the attempt is to be a witness of its own.
    Probes(Option<usize>),
}

#[derive(Clone, Copy)]
pub struct Seeding {
    /// The dense pass takes about this many of the free nodes of each side, from the highest degree down.
    pub core: usize,
    pub style: Style,
    pub reach: Reach,
}

impl Seeding {
    pub const NONE: Self = Self { core: 0, style: Style::QUICK, reach: Reach::Core };

    pub fn guesses(self, model: &Model, given: &Pairing, salt: u64, run: &Run) -> Result<Vec<Guess>, Error> {
        let core = core(given, self.core);
        let nodes = core.each_ref().map(Vec::as_slice);
        let mut guesses =
            Pass { model, settled: given, shunned: None, nodes, style: self.style, salt }.guesses(run)?;
        if self.reach == Reach::Core {
            return Ok(guesses);
        }
        guesses.iter_mut().for_each(|guess| guess.probability *= DENSE_TRUST);
        guesses.extend(colours::guesses(model.problem, given, run));
        if let Reach::Probes(part) = self.reach {
            guesses.extend(probes::guesses(model.problem, given, part, salt, run));
        }
        Ok(reconciled(guesses, given))
    }
}

/// The free nodes of highest degree: an equal share of each side, and about `size` squared pairs.
fn core(given: &Pairing, size: usize) -> [Vec<NodeId>; 2] {
    let free = [0, 1].map(|side| given.free(side).count() as f32);
    let share = size as f32 / (free[0] * free[1]).sqrt();
    [0, 1].map(|side| given.free(side).take((share * free[side]).ceil() as usize).collect())
}

/// Where sources disagree, a guess that is likelier than not has both its nodes to itself.
pub fn reconciled(mut guesses: Vec<Guess>, given: &Pairing) -> Vec<Guess> {
    guesses.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let mut taken = given.clone();
    guesses.retain(|guess| match guess.probability > 0.5 {
        true => taken.join_if_free(guess.source, guess.target),
        false => taken.target(guess.source).is_none() && taken.source(guess.target).is_none(),
    });
    guesses
}
