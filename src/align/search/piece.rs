//! Looks for the smaller graph as an exact piece of the larger one: induced first, then with edges to spare.

use super::{Outcome, Scored, Search};
use crate::align::confidence::piece::Piece;
use crate::align::params::P;
use crate::align::problem::triangles;
use crate::align::progress::Reporter;
use crate::align::propose::subgraph::{Failure, Likeness, Rules, Solver};
use crate::graph::NodeId;

impl<'a> Search<'a, '_> {
    /// If there is such a piece, makes it the best matching and the outcome exact.
    pub(super) fn find_piece(&mut self, outcome: &mut Outcome<'a>, reporter: &mut dyn Reporter) {
        let (problem, salt) = (self.problem, self.salt);
        let small = usize::from(problem.sizes()[1] < problem.sizes()[0]);
        let [pattern, host] = [small, 1 - small].map(|side| problem.sides[side]);
        let could_fit = pattern.len() as f32 <= P.largest_piece * host.len() as f32
            && pattern.adjacency.nodes().all(|node| pattern.degree(node) <= host.degree(node))
            && (pattern.adjacency.edge_count() > 0 && problem.seeds.len() < pattern.len())
            && triangles::steps(&host.adjacency) as u64 <= P.piece_work;
        if !could_fit || self.budget.must_stop() {
            return;
        }
        let mut rules = Rules::new(problem, small);
        let mut work = P.piece_work;
        for (is_relaxed, is_induced) in [(false, true), (false, false), (true, true), (true, false)] {
            if is_relaxed && is_induced {
                if rules.demands == 0 {
                    return;
                }
                rules.relax();
            }
            let mut solver = Solver::new(&rules, is_induced, salt, self.budget);
            // An embedding with edges to spare is rarer, and says less.
            let share = if is_induced { work * 3 / 4 } else { work.min(P.piece_work / 4) };
            let likeness = Likeness::new(&rules);
            let by_likeness = |node, image, placed: &[NodeId]| likeness.of(node, image, placed);
            let hint = outcome.best.matching.of_side(small);
            let by_hint =
                |node: NodeId, image, _: &[NodeId]| if hint[node as usize] == image { 1e3 } else { 0.0 };
            let found = solver.embed(&[], &by_hint, share / 16).or_else(|failure| match failure {
                Failure::GaveUp => solver.embed(&[], &by_likeness, share),
                Failure::Impossible => Err(failure),
            });
            work = work.saturating_sub(solver.steps());
            let Ok(first) = found else { continue };
            let places = solver.places(first, &by_likeness, solver.steps() + P.piece_work / 32);
            let (matching, piece) = Piece::new(&rules, &places, !self.budget.must_stop());
            let found = Scored::new(problem, matching);
            // Where structure leaves the place open, evidence that the search ignored knows better.
            let tables = problem.tables;
            let is_all_used = rules.demands == tables.columns.len() + usize::from(tables.types.is_some())
                && tables.prior.is_none()
                && !pattern.codes.has_weights();
            let is_exact = is_all_used || piece.is_in_one_place();
            if is_exact || found.evidence.total() > outcome.best.evidence.total() {
                reporter.record("piece", &found.matching);
                (outcome.best, outcome.is_exact, outcome.piece) =
                    (found, is_exact, is_exact.then_some(piece));
            }
            return;
        }
    }
}

impl Scored<'_> {
    /// Whether this is a rough fit of a small graph that nothing holds in its place. The large graph offers it
    /// far more places than a decoy has, so only restarts that agree can show it to be no chance fit.
    pub(super) fn is_loose_piece(&self) -> bool {
        let (problem, conserved) = (self.model.problem, self.evidence.conserved);
        let most_nodes = problem.sizes()[0].max(problem.sizes()[1]);
        let all_edges = self.evidence.among[0] + self.evidence.among[1] - conserved;
        problem.fewest_nodes() as f32 <= P.small_piece * most_nodes as f32
            && problem.seeds.is_empty()
            && !(problem.tables.describe_nodes() || problem.has_soft_evidence())
            && conserved < P.convincing_piece * all_edges
    }
}
