//! Starts: guesses among the nodes that some given pairs leave free. None is trusted until the likelihood accepts what grew from it.

pub mod arbitrary;
pub mod cavity;
mod colours;
pub mod copy;
pub mod embedding;
mod matching_sum;
pub mod pair_table;
mod probes;
pub mod softassign;
pub mod subgraph;
pub mod symmetry;
pub mod tables;
pub mod tree_messages;

use super::Error;
use super::budget::Budget;
use super::objective::Likelihood;
use super::params::P;
use super::problem::{Guess, Matching};
use softassign::{Softassign, Style};

#[derive(Clone, Copy)]
pub enum Proposer {
    /// Over about this many of the free nodes of each side, from the highest degree down.
    Softassign(usize, Style),
    Colours,
    /// With the part of each large component to keep to, if the attempt is to be a witness of its own.
    Probes(Option<usize>),
    Tables,
}

impl Proposer {
    pub fn guesses(
        self,
        model: &Likelihood,
        given: &Matching,
        salt: u64,
        budget: &Budget,
    ) -> Result<Vec<Guess>, Error> {
        let problem = model.problem;
        Ok(match self {
            Self::Tables => tables::guesses(problem, given, budget),
            Self::Softassign(size, style) => {
                let nodes = softassign::core(problem, given, size);
                let mut guesses =
                    Softassign { model, settled: given, shunned: &[], nodes: &nodes, style, salt }
                        .guesses(budget)?;
                guesses.iter_mut().for_each(|guess| guess.probability *= P.sure);
                guesses
            }
            Self::Colours => colours::guesses(problem, given, budget),
            Self::Probes(part) => probes::guesses(problem, given, part, salt, budget),
        })
    }
}

/// Where proposers disagree, a guess that is likelier than not has both its nodes to itself.
pub fn reconciled(mut guesses: Vec<Guess>, given: &Matching) -> Vec<Guess> {
    guesses.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let mut taken = given.clone();
    guesses.retain(|guess| match guess.probability > 0.5 {
        true => taken.join_if_free(guess.source, guess.target),
        false => !taken.is_matched(0, guess.source) && !taken.is_matched(1, guess.target),
    });
    guesses
}
