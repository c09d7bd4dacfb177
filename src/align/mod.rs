//! The engine. It does no I/O, and reports each iteration to an [`Observer`], which may stop it.

mod assignment;
mod budget;
mod confidence;
mod cost;
mod finish;
mod hash;
mod knowledge;
mod lists;
mod objective;
mod options;
mod paper;
mod params;
mod plan;
mod problem;
mod progress;
mod propose;
mod refine;
mod result;
mod scores;
mod search;
mod solve;
mod vectors;

pub use knowledge::Knowledge;
pub use options::{Diffusion, Method, Objective, Options, PaperSettings};
pub use plan::{InvalidJob, Plan, Shape, plan};
pub use progress::{Iteration, Observer, Progress, Unobserved};
pub use result::{
    Alignment, Ambiguity, Candidates, Doubt, EvidenceWorth, Question, Summary, SuspectSeed, TypeMatch,
};
pub use scores::{Evaluation, evaluate};

use std::time::{Duration, Instant};

use crate::graph::{Graph, NodeId};
use budget::Budget;
use objective::overlap::OverlapObjective;
use problem::side::Side;
use problem::{Matching, Problem, Tables, both};
use progress::{Iterations, Reporter, Silent};
use refine::overlap_annealing;
use solve::solve;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] InvalidJob),
    #[error("the alignment was cancelled")]
    Cancelled,
}

/// Aligns two graphs on the current rayon pool.
pub fn align(
    source: &Graph,
    target: &Graph,
    options: &Options,
    knowledge: &Knowledge,
    observer: &dyn Observer,
) -> Result<Alignment, Error> {
    let plan = plan(Shape::of(source), Shape::of(target), options, knowledge)?;
    let (began, budget, graphs) =
        (Instant::now(), Budget::new(observer, plan.time_limit_seconds), [source, target]);
    let (sides, tables) = rayon::join(
        || both(|side| Side::new(graphs[side], &plan, side as u64)),
        || Tables::new(graphs, options, &plan, knowledge),
    );
    let sides = sides.each_ref();
    let renumbered = |pairs: &[(NodeId, NodeId)]| {
        let pairs = pairs.iter().map(|&(u, v)| (sides[0].rank[u as usize], sides[1].rank[v as usize]));
        Matching::new(sides.map(Side::len), pairs)
    };
    let problem = Problem::new(sides, &tables, renumbered(&knowledge.seeds), plan.random_seed, &budget);
    let start = renumbered(&knowledge.start);
    let mut iterations = Iterations::new(sides, observer, began);
    budget.check()?;

    // Whatever gives the matching, the likeliest solution judges it.
    let overlap = (plan.objective != Objective::Accuracy)
        .then(|| OverlapObjective::new(&problem, graphs, &plan, options.prior_weight.unwrap_or(0.0)));
    let (solution, matching, phase) = match (plan.paper, &overlap) {
        _ if plan.method == Method::Given => (
            solve(&problem, &start, began, &budget, &mut Silent)?,
            problem.seeds.with(start.pairs()),
            "given",
        ),
        (None, None) => {
            let solution = solve(&problem, &start, began, &budget, &mut iterations)?;
            let matching = solution.best.matching.clone();
            (solution, matching, "confidence")
        }
        (None, Some(overlap)) => {
            let solution = solve(&problem, &start, began, &budget.reserving(Duration::MAX), &mut iterations)?;
            iterations.enter("anneal");
            let starts = [
                &solution.best.matching,
                &problem.seeds.with(start.pairs().filter(|pair| problem.allows(pair.0, pair.1))),
            ];
            let start = starts[usize::from(overlap.value(starts[1]) > overlap.value(starts[0]))];
            let matching = overlap_annealing::maximise(overlap, start, &budget);
            (solution, matching, "anneal")
        }
        (Some(settings), _) => {
            let matching = paper::align(&problem, plan.method, &settings, &budget, &mut iterations)?;
            iterations.enter("confidence");
            (solve(&problem, &matching, Instant::now(), &budget, &mut Silent)?, matching, "match")
        }
    };
    if !iterations.ends_with(&matching) {
        iterations.record(phase, &matching);
    }
    let mut alignment = finish::finish(&solution, &matching, &iterations.matched_in, &plan, &budget);
    alignment.summary.objective_value = overlap.map(|overlap| overlap.value(&matching));
    budget.check().map(|()| alignment)
}
