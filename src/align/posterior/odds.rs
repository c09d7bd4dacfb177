//! The probability of each pair near a given matching.

use super::contest::Contest;
use super::sampler;
use super::walk::Walkers;
use crate::align::Error;
use crate::align::assignment::Costs;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};

pub struct Odds {
    contest: Contest,
    probabilities: Vec<f32>,
    /// Each source node's row of the contest, or [`NO_NODE`].
    row_of: Vec<u32>,
}

impl Odds {
    pub fn around(
        model: &Model,
        walkers: &Walkers,
        pairing: &Pairing,
        work: f32,
        hurried: bool,
        run: &Run,
    ) -> Result<Self, Error> {
        let contest =
            Contest::new(model, walkers, &model.problem.seeds, pairing, run.random_seed, hurried, run)?;
        let mut probabilities =
            sampler::probabilities(&contest, if hurried { 0.0 } else { work }, run.random_seed, run);
        if hurried {
            // These pairs have rivals, and there was no time to weigh them.
            probabilities.iter_mut().for_each(|probability| *probability /= 2.0);
        }
        run.check()?;
        let mut row_of = vec![NO_NODE; model.problem.sizes()[0]];
        contest.rows().for_each(|row| row_of[contest.nodes[0][row as usize] as usize] = row);
        Ok(Self { contest, probabilities, row_of })
    }

    /// A source node's possible partners and their probabilities.
    pub fn row(&self, source: NodeId) -> impl Iterator<Item = (NodeId, f32)> {
        let row = self.row_of[source as usize];
        let choices = if row == NO_NODE { 0..0 } else { self.contest.choices.range(row) };
        let open = choices.map(|choice| (self.contest.pair(choice as u32).1, self.probabilities[choice]));
        self.contest.closed.target(source).map(|target| (target, 1.0)).into_iter().chain(open)
    }

    /// The matching with the most right pairs to be expected.
    pub fn likeliest(&self, run: &Run) -> Pairing {
        let contest = &self.contest;
        let mut costs = Costs::new(contest.nodes[1].len());
        costs.search_limit = 200;
        for row in contest.rows() {
            let cost = |choice: usize| {
                -self.probabilities[choice]
                    - if choice as u32 == contest.start[row as usize] { 0.05_f32 } else { 0.0 }
            };
            costs.push_row(
                contest.choices.range(row).map(|choice| (contest.choices.items[choice].column, cost(choice))),
                -0.03_f32,
            );
        }
        let columns = costs.solve(|| run.cancelled());
        let chosen = |row: u32| {
            contest
                .choices
                .range(row)
                .find(|&choice| contest.choices.items[choice].column == columns[row as usize])
        };
        contest.pairing(&contest.rows().filter_map(chosen).map(|choice| choice as u32).collect::<Vec<_>>())
    }
}
