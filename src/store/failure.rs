//! Why a job failed.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Why a job failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Failure {
    // Text, so that a job that a later release has failed can still be read.
    /// Stable: `worker_lost`, `job_too_large`, `time_limit_exceeded`, `invalid_job` or `internal_error`.
    #[schema(example = "worker_lost")]
    pub code: String,
    /// The reason in words.
    #[schema(example = "the job's worker died in 5 attempts")]
    pub message: String,
}

impl Failure {
    pub fn new(code: FailureCode, message: impl ToString) -> Self {
        Self { code: code.name().into(), message: message.to_string() }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum FailureCode {
    WorkerLost,
    JobTooLarge,
    TimeLimitExceeded,
    InvalidJob,
    InternalError,
}

impl FailureCode {
    pub const NAMES: [&str; 5] =
        ["worker_lost", "job_too_large", "time_limit_exceeded", "invalid_job", "internal_error"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}
