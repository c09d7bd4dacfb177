//! A job as users state it and read it. The API and the command line share all of this.

mod aligned;
mod carry;
pub mod download;
mod evidence;
pub mod features;
mod hints;
mod indexed;
mod labels;
mod memory;
mod merged;
mod neighbourhood;
mod overview;
mod report;
pub mod request;
pub mod rows;
mod settings;
mod support;
mod tables;
mod warnings;

pub use aligned::Aligned;
pub use carry::Basis;
pub use evidence::Evidence;
pub use hints::ReadOptions;
pub use indexed::Indexed;
pub use memory::{
    ByteSize, default_job_memory, default_upload_memory, limit_kept_memory, return_freed_memory,
};
pub use neighbourhood::{Neighbourhoods, neighbourhoods};
pub use overview::{Overview, overview};
pub use report::{Evaluation, Hits, Report, Summary};
pub use settings::{Method, Objective, Settings};
pub use tables::{File, Table, Tables};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::align::{self, InvalidJob, Observer, Plan, Shape};
use crate::formats::{Limits, ReadError};
use crate::graph::Graph;
use rows::SIDES;

/// Why a job is not run.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{field}: {error}")]
    Unreadable { field: &'static str, error: ReadError },
    #[error("{field}: {message}")]
    Invalid { field: String, message: String },
    #[error("{field}: is missing; it must be {expected}")]
    Missing { field: &'static str, expected: &'static str },
    #[error(
        "{field}: unknown field; a job takes {known}, and each reading hint for one graph, as in source.header"
    )]
    Unknown { field: String, known: String },
    #[error("this job needs about {needed} of memory, and jobs may use {allowed}; {remedy}")]
    TooLarge { needed: ByteSize, allowed: ByteSize, remedy: &'static str },
}

impl Refusal {
    fn field(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Invalid { field: field.into(), message: message.into() }
    }
}

impl From<InvalidJob> for Refusal {
    fn from(invalid: InvalidJob) -> Self {
        Self::field(invalid.field, invalid.message)
    }
}

/// What a job was given, besides its graphs and options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Inputs {
    /// The id of the job whose graphs, tables and options were carried over.
    #[schema(example = "01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c")]
    pub based_on: Option<String>,
    /// The rows in use of each table that the job has. Seeds include those from `seed_equal_names`.
    #[schema(example = json!({"seeds": 12}))]
    pub tables: BTreeMap<String, usize>,
    /// Guesses that were made in reading its graphs and tables, and data that it leaves unused.
    #[schema(example = json!(["The edges' weights are not used, as only the source has them."]))]
    pub warnings: Vec<String>,
}

/// A job as it was asked for, with its graphs read.
pub struct Draft<'a> {
    pub graphs: [&'a Graph; 2],
    /// What reading each graph's file warned of.
    pub warnings: [&'a [String]; 2],
    pub settings: &'a Settings,
    pub tables: &'a Tables,
    pub basis: Option<&'a Basis>,
}

/// A job that has been checked whole.
pub struct Prepared {
    /// As given, here or to the job that this one is based on.
    pub settings: Settings,
    /// With defaults filled in.
    pub options: Settings,
    pub evidence: Evidence,
    pub plan: Plan,
    pub inputs: Inputs,
}

/// `limits` are those of each table, and `allowed` is the memory that a job may use.
pub fn prepare(draft: Draft, limits: &Limits, allowed: ByteSize) -> Result<Prepared, Refusal> {
    let Draft { graphs, warnings, settings, tables, basis } = draft;
    let settings = basis.map_or_else(|| settings.clone(), |basis| settings.or(&basis.settings));
    let of_side =
        |side: usize| warnings[side].iter().map(move |warning| format!("{}: {warning}", SIDES[side]));
    let mut warnings = of_side(0).chain(of_side(1)).collect();
    let evidence = Evidence::read(graphs.map(Graph::names), tables, basis, &settings, limits, &mut warnings)?;

    let [source, target] = graphs.map(Shape::of);
    let mut plan = align::plan(source, target, &settings.to_options(), &evidence.knowledge)?;
    // The engine's estimate leaves out the names, which a worker holds as stored and as decoded.
    let names: usize = graphs.iter().flat_map(|graph| graph.names().iter()).map(str::len).sum();
    plan.memory_bytes += 2 * names as u64;
    if plan.memory_bytes > allowed.0 {
        let remedy = match plan.paper {
            None => "run it with more memory, or raise --job-memory if the machine has it",
            Some(_) => "use the method `auto`, whose memory grows only with the edges, or raise --job-memory",
        };
        return Err(Refusal::TooLarge { needed: ByteSize(plan.memory_bytes), allowed, remedy });
    }

    let options = settings.filled_in(&plan);
    warnings.extend(warnings::about_graphs(graphs, &settings, &options));
    let inputs = Inputs { based_on: basis.map(|basis| basis.id.clone()), tables: evidence.sizes(), warnings };
    Ok(Prepared { settings, options, evidence, plan, inputs })
}

/// Aligns on the current rayon pool, and scores the result. The engine never sees the truth.
pub fn run(
    [source, target]: [&Graph; 2],
    settings: &Settings,
    evidence: &Evidence,
    observer: &dyn Observer,
) -> Result<(Indexed, Report), align::Error> {
    let alignment = align::align(source, target, &settings.to_options(), &evidence.knowledge, observer)?;
    let report = Report::new(&alignment, evidence);
    Ok((Indexed::new(alignment), report))
}
