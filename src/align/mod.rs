//! The engine. It does no I/O, and reports each iteration to an [`Observer`], which may stop it.

mod assignment;
mod auto;
mod colours;
mod finish;
mod hash;
mod knowledge;
mod options;
mod paper;
mod plan;
mod result;
mod run;
mod scores;
mod side;

pub use knowledge::Knowledge;
pub use options::{Diffusion, Method, Options, PaperSettings};
pub use plan::{InvalidJob, Plan, Shape, plan};
pub use result::{Alignment, Candidates, Summary};
pub use run::{Iteration, Observer, Progress, Unobserved};
pub use scores::{EdgeDifference, Evaluation, differing_edges, evaluate};

use crate::graph::Graph;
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
    let knowledge = knowledge.renumbered(sides);
    let mut run = Run::new(sides, &plan, observer, clock);
    let candidates = match plan.paper {
        Some(settings) => paper::align(sides, plan.method, &settings, &knowledge.seeds, &mut run)?,
        None => auto::align(sides, &knowledge, &mut run)?,
    };
    finish::finish(sides, candidates, run)
}
