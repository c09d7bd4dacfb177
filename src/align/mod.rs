//! The engine. It does no I/O, and reports each iteration to an [`Observer`], which may stop it.

mod assignment;
mod auto;
mod closure;
mod colours;
mod confidence;
mod finish;
mod hash;
mod kinds;
mod knowledge;
mod lists;
mod model;
mod options;
mod pairing;
mod paper;
mod plan;
mod posterior;
mod result;
mod rings;
mod run;
mod scores;
mod side;

pub use knowledge::Knowledge;
pub use options::{Diffusion, Method, Objective, Options, PaperSettings};
pub use plan::{InvalidJob, Plan, Shape, plan};
pub use result::{
    Alignment, Ambiguity, Candidates, Doubt, EvidenceWorth, Question, Summary, SuspectSeed, TypeMatch,
};
pub use run::{Iteration, Observer, Progress, Unobserved};
pub use scores::{EdgeDifference, Evaluation, differing_edges, evaluate};

use crate::graph::Graph;
use finish::Findings;
use run::Run;
use side::Side;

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
    let clock = std::time::Instant::now();
    let (source, target) = rayon::join(|| Side::new(source, &plan, 0), || Side::new(target, &plan, 1));
    let sides = [&source, &target];
    let mut run = Run::new(sides, &plan, observer, clock);
    let problem = model::Problem::new(sides, knowledge, &run);
    let findings = match plan.paper {
        Some(settings) => {
            let seeds: Vec<_> = problem.seeds.pairs().collect();
            let ranked = paper::align(sides, plan.method, &settings, &seeds, &mut run)?;
            Findings::of_ranked(&problem, ranked, &run)?
        }
        None => auto::align(&problem, &mut run)?,
    };
    finish::finish(findings, run)
}
