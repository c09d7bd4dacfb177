//! The engine's core: a pure function from a problem to its best matching and the doubt in it.

use std::time::Instant;

use super::budget::Budget;
use super::confidence::marginals::Marginals;
use super::confidence::{Assessment, assess};
use super::params::P;
use super::problem::colours::Partition;
use super::problem::{Matching, Problem};
use super::progress::Reporter;
use super::search::{Scored, Search};
use super::{Candidates, Error};
use crate::graph::NodeId;

pub struct Solution<'a> {
    pub best: Scored<'a>,
    pub assessment: Assessment,
    marginals: Marginals,
    /// The time limit ended the search.
    pub was_cut_short: bool,
}

/// `start` may be empty, and may be wrong. `began` is when the job did.
pub fn solve<'a>(
    problem: &'a Problem<'a>,
    start: &Matching,
    began: Instant,
    budget: &Budget,
    reporter: &mut dyn Reporter,
) -> Result<Solution<'a>, Error> {
    // Checking a result takes several times as long as setting up did, and is worth a quarter of any time limit.
    let reserve = (4 * began.elapsed()).max(budget.time_left().unwrap_or_default() / 4);
    let [searching, checking] = [reserve, reserve / 2].map(|reserve| budget.reserving(reserve));
    let mut search = Search::new(problem, &searching);
    let mut outcome = search.run(start, reporter)?;
    let was_cut_short = searching.out_of_time() && !outcome.is_exact;
    search.budget = &checking;
    // What is no better than chance claims nothing, so it needs no challenge, and only as much sampling as is cheap.
    let is_large = !search.can_afford(&problem.seeds);
    let claims_nothing = outcome.is_void() && !was_cut_short && (outcome.best.is_lost() || is_large);
    let challenge = if outcome.is_exact || claims_nothing {
        Some((Vec::new(), 0.0))
    } else {
        let challenge = search.challenge(&mut outcome.best, reporter)?;
        if challenge.is_some() {
            search.meet_decoy(&mut outcome)?;
        }
        challenge
    };

    if problem.tables.describe_nodes()
        && !claims_nothing
        && outcome.best.evidence.of_edges_alone() < P.proven_evidence
    {
        outcome.table_overcount = search.table_overcount(&outcome.best);
    }
    reporter.enter("confidence");
    let is_hurried = checking.out_of_time() || (claims_nothing && is_large);
    let work = if outcome.is_proven() { 1 } else { 3 } * search.chain_work(P.sampling_work);
    let (model, matching) = (&outcome.best.model, &outcome.best.matching);
    // Between exact copies, only interchangeable nodes can be otherwise.
    let is_copy = outcome.is_exact && outcome.piece.is_none();
    let marginals = match is_copy || (is_hurried && claims_nothing) {
        true => Marginals::certain(model, matching, budget)?,
        false => {
            Marginals::around(model, &search.finders, matching, if is_hurried { 0 } else { work }, budget)?
        }
    };
    if !(outcome.is_exact || is_hurried) {
        // Where the likeliest pairs come from different ways of fitting, they do not fit together.
        let mut likeliest = Scored { matching: marginals.likeliest(budget), ..outcome.best.clone() };
        likeliest.update(&outcome.best.matching, false);
        if likeliest.evidence.conserved >= f64::from(P.least_coherence) * outcome.best.evidence.conserved {
            outcome.best = likeliest;
        }
    }
    let mut assessment = assess(&outcome, &marginals, challenge, &search.finders, budget);
    outcome.piece.iter().for_each(|piece| piece.assess(&outcome.best, &mut assessment));
    budget.check()?;
    Ok(Solution {
        best: outcome.best,
        assessment,
        marginals,
        was_cut_short: was_cut_short || checking.out_of_time(),
    })
}

impl Solution<'_> {
    pub fn classes(&self) -> &[Partition; 2] {
        self.assessment.classes.as_ref().unwrap_or(&self.best.model.problem.classes)
    }

    /// The probability of any pair.
    pub fn probability(&self, source: NodeId, target: NodeId) -> f32 {
        if self.best.matching.holds_up_to_classes(self.classes(), source, target) {
            return self.assessment.confidence[source as usize];
        }
        self.others(source).find(|entry| entry.0 == target).map_or(0.0, |entry| entry.1)
    }

    /// Fills `row` with a source node's possible partners and their probabilities, in no order.
    pub fn candidates(&self, source: NodeId, row: &mut Vec<(NodeId, f32)>) {
        let ([sources, targets], matching) = (self.classes(), &self.best.matching);
        if let Some(partner) = matching.target(source) {
            let equals = targets.class_of(partner).iter().copied().take(Candidates::WIDTH);
            let of_equals = sources
                .class_of(source)
                .iter()
                .take(Candidates::WIDTH)
                .filter_map(|&equal| matching.target(equal));
            row.extend(
                equals.chain(of_equals).map(|target| (target, self.assessment.confidence[source as usize])),
            );
        }
        row.extend(self.others(source));
        row.sort_by_key(|entry| entry.0);
        row.dedup_by_key(|entry| entry.0);
    }

    /// The targets that large and small changes would give a source node.
    fn others(&self, source: NodeId) -> impl Iterator<Item = (NodeId, f32)> {
        let (partner, own) = (self.best.matching.target(source), self.assessment.confidence[source as usize]);
        let held =
            self.marginals.row(source).find(|entry| Some(entry.0) == partner).map_or(1.0, |entry| entry.1);
        // What lowered the partner's confidence lowers the others' too.
        let scale = if partner.is_some() {
            (own / held.max(f32::MIN_POSITIVE)).min(1.0)
        } else {
            self.assessment.expected_accuracy as f32
        };
        let images = self
            .assessment
            .alternatives
            .of_node
            .get(source)
            .iter()
            .map(move |&(target, odds)| (target, (own * odds).min(1.0 - own)));
        images.chain(
            self.marginals
                .row(source)
                .map(move |(target, probability)| (target, (scale * probability).min(1.0))),
        )
    }
}
