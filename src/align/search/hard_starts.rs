//! Starts for graphs with no hubs under heavy noise, where the cheap ones find nothing.
//!
//! Each passes messages over all pairs of nodes. They share one bound on their work, which decides the graphs
//! that they run on. An attempt follows only if the edges bear out the pairs that a start became sure of.

use super::Search;
use super::attempt::Attempt;
use super::scored::Scored;
use crate::align::Error;
use crate::align::params::P;
use crate::align::problem::Guess;
use crate::align::progress::Silent;
use crate::align::propose::cavity::Cavity;
use crate::align::propose::pair_table::Rounds;
use crate::align::propose::tree_messages::TreeMessages;

impl<'a> Search<'a, '_> {
    /// The best matching that they find, if its total evidence is above `bar`.
    pub(super) fn try_hard_starts(&mut self, mut bar: f32) -> Result<Option<Scored<'a>>, Error> {
        let (problem, mut work_left) = (self.problem, P.hard_start_work);
        // Both take each node to have a partner.
        if problem.edges().contains(&0)
            || problem.sizes().iter().any(|&size| 2 * size > 3 * problem.fewest_nodes())
        {
            return Ok(None);
        }
        let mut best = None;
        for start in [Self::guesses_of::<TreeMessages>, Self::guesses_of::<Cavity>] {
            let guesses = start(self, &mut work_left)?;
            let likely = guesses.iter().filter(|guess| guess.probability > P.likely * P.sure);
            let likely =
                Scored::new(problem, problem.seeds.with(likely.map(|guess| (guess.source, guess.target))));
            let (conserved, among) = (likely.evidence.conserved, likely.evidence.among);
            if guesses.is_empty() || 2.0 * conserved <= among[0].min(among[1]).max(P.enough_witnesses as f64)
            {
                continue;
            }
            let attempt = Attempt { guesses: &guesses, ..Attempt::default() };
            let found = self.attempt(&likely.model, &problem.seeds, attempt, &mut Silent)?;
            let found = Scored::new(problem, problem.seeds.with(found.pairs()));
            if found.evidence.total() > bar {
                bar = found.evidence.total();
                if best.insert(found).is_significant() {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Runs rounds until the sure pairs are many and grow no more. There are no guesses if it cannot afford enough rounds.
    fn guesses_of<R: Rounds<'a>>(&self, work_left: &mut usize) -> Result<Vec<Guess>, Error> {
        let (problem, budget) = (self.problem, self.budget);
        let work = R::work(problem).filter(|work| work * P.least_hard_rounds <= *work_left);
        let Some(work) = work.filter(|_| !budget.must_stop()) else { return Ok(Vec::new()) };
        let (mut rounds, mut sure_before) = (R::new(problem), 0.0);
        for _ in (0..P.most_hard_rounds.min(*work_left / work)).take_while(|_| !budget.must_stop()) {
            rounds.round();
            budget.charge(work);
            *work_left -= work;
            let sure =
                rounds.table().probabilities.count_above(P.likely) as f32 / problem.fewest_nodes() as f32;
            if sure > P.stuck_share && sure < 1.05 * sure_before {
                break;
            }
            sure_before = sure;
        }
        budget.check().map(|()| rounds.table().guesses())
    }
}
