//! The shapes of answers.

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::job::{Evaluation, Inputs, Settings, Summary};
use crate::store::{
    Annotations, Description, Failure, GraphRecord, JobRecord, Progress, Status, WebhookStatus,
};

/// A stored graph.
#[derive(Serialize, ToSchema)]
pub struct Graph {
    /// What a job gives as its `source` or `target`.
    #[schema(example = "01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b")]
    pub id: String,
    #[serde(flatten)]
    #[schema(inline)]
    description: Description,
    /// When it was uploaded.
    #[schema(format = DateTime, example = "2027-01-02T08:30:00.125Z")]
    created_at: String,
}

impl From<GraphRecord> for Graph {
    fn from(GraphRecord { id, description, created_at }: GraphRecord) -> Self {
        Self { id, description, created_at: time(created_at) }
    }
}

/// One alignment of two graphs.
#[derive(Serialize, ToSchema)]
pub struct Job {
    /// The job's id.
    #[schema(example = "01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c")]
    pub id: String,
    /// Where the job is in its life.
    status: Status,
    #[serde(flatten)]
    #[schema(inline)]
    annotations: Annotations,
    /// Set if it has a `webhook`.
    webhook_status: Option<WebhookStatus>,
    /// The source graph's id.
    #[schema(example = "01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b")]
    source: String,
    /// The target graph's id.
    #[schema(example = "01a2f3c4-5b70-7a11-b2c3-d4e5f6a7b8c9")]
    target: String,
    /// The values that the job uses, defaults included.
    options: Settings,
    #[serde(flatten)]
    #[schema(inline)]
    inputs: Inputs,
    /// When it was queued.
    #[schema(format = DateTime, example = "2027-01-02T08:30:00.125Z")]
    created_at: String,
    /// When its current attempt began.
    #[schema(format = DateTime, example = "2027-01-02T08:30:00.127Z")]
    started_at: Option<String>,
    /// When it ended.
    #[schema(format = DateTime, example = "2027-01-02T08:30:00.160Z")]
    finished_at: Option<String>,
    /// How often a worker has taken it: more than once only if a worker stopped or died.
    #[schema(example = 1)]
    attempts: u32,
    /// How far it has come.
    progress: Progress,
    /// Set once it has succeeded.
    summary: Option<Summary>,
    /// Set once it has succeeded, if it was given a `truth`.
    evaluation: Option<Evaluation>,
    /// Set if it has failed.
    error: Option<Failure>,
}

impl From<JobRecord> for Job {
    fn from(job: JobRecord) -> Self {
        let [source, target] = job.graphs;
        Self {
            id: job.id,
            status: job.status,
            annotations: job.annotations,
            webhook_status: job.webhook_status,
            source,
            target,
            options: job.options,
            inputs: job.inputs,
            created_at: time(job.created_at),
            started_at: job.started_at.map(time),
            finished_at: job.finished_at.map(time),
            attempts: job.attempts,
            progress: job.progress,
            evaluation: job.report.as_ref().and_then(|report| report.evaluation),
            summary: job.report.map(|report| report.summary),
            error: job.failure,
        }
    }
}

/// Always with three decimals, so that times sort as text.
fn time(milliseconds: i64) -> String {
    format!("{:.3}", Timestamp::from_millisecond(milliseconds).unwrap_or_default())
}

/// One event of a job's stream.
#[derive(Serialize, ToSchema)]
pub struct ServerEvent {
    /// `iteration`, `progress` or `done`.
    #[schema(example = "iteration")]
    event: String,
    /// An iteration's number, and for `done` one more than the last.
    #[schema(example = "1")]
    id: Option<String>,
    /// The iteration or the job, as JSON.
    #[schema(example = r#"{"number":1,"phase":"seed","added":20,"removed":0,"matched":20,"seconds":0.002}"#)]
    data: String,
}
