//! A job as users state it and read it. The API and the command line share all of this.

mod evidence;
mod indexed;
mod labels;
mod memory;
mod neighbourhood;
mod report;
pub mod rows;
mod settings;

pub use evidence::{Evidence, Table, Tables};
pub use indexed::Indexed;
pub use memory::{ByteSize, default_job_memory, default_upload_memory};
pub use neighbourhood::{Neighbourhoods, neighbourhoods};
pub use report::{Evaluation, Report, Summary};
pub use settings::{ReadOptions, Settings};

use std::sync::Arc;

use crate::align::{self, InvalidJob, Method, Observer, Plan, Shape};
use crate::formats::ReadError;
use crate::graph::Graph;

/// Why a job is not run.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{field}: {error}")]
    Unreadable { field: &'static str, error: ReadError },
    #[error(transparent)]
    Invalid(#[from] InvalidJob),
    #[error("this job needs about {needed} of memory, and jobs may use {allowed}; {remedy}")]
    TooLarge { needed: ByteSize, allowed: ByteSize, remedy: &'static str },
}

/// A finished alignment with the graphs that give its nodes their names.
#[derive(Clone)]
pub struct Aligned {
    /// The source, then the target.
    pub graphs: [Arc<Graph>; 2],
    pub alignment: Arc<Indexed>,
    /// Whether the job used the edges' directions.
    pub directed: bool,
}

/// Checks a job whole, and fills in its defaults.
pub fn plan(
    shapes: [Shape; 2],
    settings: &Settings,
    evidence: &Evidence,
    allowed: ByteSize,
) -> Result<Plan, Refusal> {
    let plan = align::plan(shapes[0], shapes[1], &settings.to_options(), &evidence.knowledge)?;
    if plan.memory_bytes <= allowed.0 {
        return Ok(plan);
    }
    let remedy = match plan.method {
        Method::Auto => "run it with more memory, or raise --job-memory if the machine has it",
        _ => "use the method `auto`, whose memory grows only with the edges, or raise --job-memory",
    };
    Err(Refusal::TooLarge { needed: ByteSize(plan.memory_bytes), allowed, remedy })
}

/// Aligns on the current rayon pool, and scores the result. The engine never sees the truth.
pub fn run(
    [source, target]: [&Graph; 2],
    settings: &Settings,
    evidence: &Evidence,
    observer: &dyn Observer,
) -> Result<(Indexed, Report), align::Error> {
    let alignment = align::align(source, target, &settings.to_options(), &evidence.knowledge, observer)?;
    let report = Report::new(&alignment, &evidence.truth);
    Ok((Indexed::new(alignment), report))
}
