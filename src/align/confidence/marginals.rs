//! The marginal probability of each pair, among the matchings that small changes to a given one lead to.

use crate::align::Error;
use crate::align::assignment::Costs;
use crate::align::budget::Budget;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::refine::finders::Finders;
use crate::align::refine::fixed_pairs::fixed_pairs;
use crate::align::refine::local_qap::LocalQap;
use crate::align::refine::sampler;
use crate::graph::{NO_NODE, NodeId};

/// The other rows that the assignment tries to move for one row. Only vast crowds of equals reach it.
const SEARCH_LIMIT: usize = 200;

pub struct Marginals {
    qap: LocalQap,
    probabilities: Vec<f32>,
    /// Each source node's row of the qap, or [`NO_NODE`].
    row_of: Vec<u32>,
}

impl Marginals {
    /// With no `work`, no other partners are looked for, and a pair that has any rival gets even odds at best.
    pub fn around(
        model: &Likelihood,
        finders: &Finders,
        matching: &Matching,
        work: usize,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (problem, salt) = (model.problem, model.problem.random_seed);
        let suspects = problem.seeds.free(0).filter(|&node| work > 0 || matching.is_matched(0, node));
        let fixed = fixed_pairs(model, finders, matching, suspects, budget);
        let qap = match work {
            0 => LocalQap::unexplored(model, fixed, matching, budget)?,
            _ => LocalQap::explored(model, finders, fixed, matching, salt, budget)?,
        };
        let temperatures: Vec<f32> = qap.nodes[0].iter().map(|&node| model.temperature(node)).collect();
        let mut probabilities = sampler::probabilities(&qap, &temperatures, work, salt, budget);
        probabilities.iter_mut().filter(|_| work == 0).for_each(|probability| *probability /= 2.0);
        budget.check()?;
        Ok(Self { row_of: problem.sides[0].places(&qap.nodes[0]), qap, probabilities })
    }

    /// No other choices at all, for a matching that is not worth sampling.
    pub fn certain(model: &Likelihood, matching: &Matching, budget: &Budget) -> Result<Self, Error> {
        let qap = LocalQap::unexplored(model, matching.clone(), matching, budget)?;
        Ok(Self { row_of: model.problem.sides[0].places(&qap.nodes[0]), qap, probabilities: Vec::new() })
    }

    /// A source node's possible partners and their probabilities.
    pub fn row(&self, source: NodeId) -> impl Iterator<Item = (NodeId, f32)> {
        let row = self.row_of[source as usize];
        let choices = if row == NO_NODE { 0..0 } else { self.qap.choices.range(row) };
        let open = choices.map(|choice| (self.qap.pair(choice as u32).1, self.probabilities[choice]));
        self.qap.fixed.target(source).map(|target| (target, 1.0)).into_iter().chain(open)
    }

    /// The matching with the most right pairs to be expected.
    pub fn likeliest(&self, budget: &Budget) -> Matching {
        let qap = &self.qap;
        let mut costs = Costs::new(qap.nodes[1].len());
        costs.search_limit = SEARCH_LIMIT;
        for row in qap.rows() {
            // Ties fall to the matching that was sampled from, since it conserves edges.
            let cost = |choice: usize| {
                -self.probabilities[choice]
                    - if choice as u32 == qap.start[row as usize] { P.least_change } else { 0.0 }
            };
            costs.push_row(
                qap.choices.range(row).map(|choice| (qap.choices.items[choice].column, cost(choice))),
                -P.least_match,
            );
        }
        let columns = costs.solve(|| budget.cancelled());
        let chosen = |row: u32| {
            qap.choices.range(row).find(|&choice| qap.choices.items[choice].column == columns[row as usize])
        };
        qap.matching(&qap.rows().filter_map(chosen).map(|choice| choice as u32).collect::<Vec<_>>())
    }
}
