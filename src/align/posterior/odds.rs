//! The probability of each pair near a given matching.

use super::closed::closed_pairs;
use super::contest::Contest;
use super::sampler;
use super::walkers::Walkers;
use crate::align::Error;
use crate::align::assignment::Costs;
use crate::align::model::Model;
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::graph::{NO_NODE, NodeId};

/// A pair of the best matching gets this on top, so that ties fall in a way that conserves edges.
const LOYALTY: f32 = 0.02;
/// A node whose pairs are all less likely than this stays unmatched.
const PLAUSIBLE: f32 = 0.03;
/// The other rows that the assignment tries to move for one row. Only vast crowds of equals reach it.
const SEARCH_LIMIT: usize = 200;

pub struct Odds {
    contest: Contest,
    probabilities: Vec<f32>,
    /// Each source node's row of the contest, or [`NO_NODE`].
    row_of: Vec<u32>,
}

impl Odds {
    /// If `hurried`, no other partners are looked for, and a pair that has any rival gets even odds at best.
    pub fn around(
        model: &Model,
        walkers: &Walkers,
        pairing: &Pairing,
        work: usize,
        hurried: bool,
        run: &Run,
    ) -> Result<Self, Error> {
        let suspects = model.problem.seeds.free(0).filter(|&node| !hurried || pairing.target(node).is_some());
        let closed = closed_pairs(model, walkers, pairing, suspects, run);
        let contest = match hurried {
            true => Contest::unexplored(model, closed, pairing, run)?,
            false => Contest::explored(model, walkers, closed, pairing, run.random_seed, run)?,
        };
        let overstatement: Vec<f32> =
            contest.nodes[0].iter().map(|&node| model.overstatement(node)).collect();
        let mut probabilities = sampler::probabilities(
            &contest,
            &overstatement,
            if hurried { 0 } else { work },
            run.random_seed,
            run,
        );
        if hurried {
            probabilities.iter_mut().for_each(|probability| *probability /= 2.0);
        }
        run.check()?;
        let row_of = model.problem.sides[0].places(&contest.nodes[0]);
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
        costs.search_limit = SEARCH_LIMIT;
        for row in contest.rows() {
            let cost = |choice: usize| {
                -self.probabilities[choice]
                    - if choice as u32 == contest.start[row as usize] { LOYALTY } else { 0.0 }
            };
            costs.push_row(
                contest.choices.range(row).map(|choice| (contest.choices.items[choice].column, cost(choice))),
                -PLAUSIBLE,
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
