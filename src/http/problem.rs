//! Every error that a client can see, as RFC 9457 problem details.

use std::error::Error;
use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::formats::{Fault, ReadError};
use crate::job::Refusal;
use crate::store;
use crate::worker::Panicked;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// What went wrong, in the form of RFC 9457.
#[derive(Clone, Debug, Serialize, ToSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// The name of the HTTP status.
    #[schema(example = "Unprocessable Entity")]
    title: &'static str,
    /// The HTTP status.
    #[schema(example = 422)]
    status: u16,
    /// A stable name for this kind of error, for programs.
    #[schema(example = "unknown_node")]
    code: &'static str,
    /// The cause and the way out, for people.
    #[schema(example = "seeds: line 3: the source graph has no node \"zed\"")]
    detail: String,
    /// The field, parameter or header that is at fault, or that would settle an ambiguity.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = "seeds")]
    field: Option<String>,
    /// The line of the file, or the row of the inline table, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 3)]
    line: Option<u64>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Display) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { title, status: status.as_u16(), code, detail: detail.to_string(), field: None, line: None }
    }

    /// The request cannot be parsed.
    pub fn malformed(detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed_request", detail)
    }

    /// The request parses, but its content is wrong.
    pub fn unprocessable(code: &'static str, detail: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, code, detail)
    }

    pub fn bad_parameter(name: impl Display, detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_parameter", detail).in_field(name)
    }

    pub fn bad_field(name: impl Display, detail: impl Display) -> Self {
        Self::unprocessable("invalid_field", detail).in_field(name)
    }

    pub fn too_large(limit: usize, flag: &str) -> Self {
        let detail = format!("the body is over the limit of {limit} bytes; gzip the files, or raise {flag}");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", detail)
    }

    pub fn internal(detail: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_error", detail)
    }

    pub fn no_route() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", "there is no such route; see /docs")
    }

    pub fn too_slow() -> Self {
        Self::new(StatusCode::REQUEST_TIMEOUT, "too_slow", "the body stalled or came too slowly")
    }

    /// The same request may pass later.
    pub fn busy(code: &'static str, detail: &str) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, code, detail)
    }

    /// The problem that ended a body's stream, or else `malformed`.
    pub fn behind(error: &(dyn Error + 'static), malformed: impl Display) -> Self {
        let mut causes = std::iter::successors(Some(error), |&error| error.source());
        causes.find_map(<dyn Error>::downcast_ref).cloned().unwrap_or_else(|| Self::malformed(malformed))
    }

    /// For a new job, whose graph may be deleted at any moment after it was found.
    pub fn if_graph_deleted(self) -> Self {
        match self.detail == store::Error::NotFound("graph").to_string() {
            true => Self::unprocessable("unknown_graph", "a graph of the job has just been deleted"),
            false => self,
        }
    }

    pub fn is_over_limit(&self) -> bool {
        matches!(self.code, "too_large" | "over_limit")
    }

    pub fn with_limit_flags(mut self) -> Self {
        if self.is_over_limit() {
            self.detail += "; the server's --max-… flags and --upload-memory set its limits";
        }
        self
    }

    /// Names the field in the detail, and as the one at fault unless a closer one is known.
    pub fn in_field(self, name: impl Display) -> Self {
        let field = self.field.or_else(|| Some(name.to_string()));
        Self { detail: format!("{name}: {}", self.detail), field, ..self }
    }

    /// For a fault in one of a job's two files, where the hint to set is that graph's own.
    pub fn in_graph(self, side: &str) -> Self {
        let hint = self.field.as_ref().filter(|field| *field != "name").map(|hint| format!("{side}.{hint}"));
        Self { field: hint, ..self }.in_field(side)
    }

    pub fn on_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(self)).into_response();
        if matches!(status, StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS) {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(1));
        }
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

impl From<ReadError> for Problem {
    fn from(error: ReadError) -> Self {
        let problem = match error.fault {
            Fault::Ambiguous => Self::unprocessable("ambiguous_file", &error),
            Fault::UnknownNode => Self::unprocessable("unknown_node", &error),
            Fault::Contradiction => Self::unprocessable("contradiction", &error),
            Fault::OverLimit => Self::unprocessable("over_limit", &error),
            Fault::TooLarge => Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", &error),
            _ => Self::unprocessable("malformed_file", &error),
        };
        Self { line: error.line, field: error.field.map(String::from), ..problem }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unreadable { field, error } => Self::from(error).in_field(field),
            Refusal::Invalid { field, message } => Self::bad_field(field, message),
            Refusal::Missing { field, .. } => {
                Self { field: Some(field.into()), ..Self::unprocessable("missing_field", refusal) }
            }
            Refusal::Unknown { ref field, .. } => {
                Self { field: Some(field.clone()), ..Self::unprocessable("unknown_field", refusal) }
            }
            Refusal::TooLarge { .. } => Self::unprocessable("job_too_large", refusal),
        }
    }
}

impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Self {
        use store::Error;
        match error {
            Error::NotFound(_) => Self::new(StatusCode::NOT_FOUND, "not_found", error),
            Error::GraphInUse => Self::new(StatusCode::CONFLICT, "graph_in_use", error),
            Error::KeyReused => Self::unprocessable("idempotency_key_reused", error),
            Error::Full => Self::new(StatusCode::INSUFFICIENT_STORAGE, "storage_full", error),
            // These may hold SQL or paths, so only the log gets them.
            Error::Database(_) | Error::Open(_) => {
                tracing::error!(%error, "the database failed");
                Self::new(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "database_unavailable",
                    "the database failed; try again",
                )
            }
            Error::Corrupt(_) | Error::Rejected(_) | Error::LeaseLost => {
                tracing::error!(%error, "the store failed");
                Self::internal("stored data could not be read or written; the server's log has the details")
            }
        }
    }
}

impl From<Panicked> for Problem {
    fn from(panicked: Panicked) -> Self {
        Self::internal(panicked)
    }
}

impl From<tokio::task::JoinError> for Problem {
    fn from(_: tokio::task::JoinError) -> Self {
        Panicked.into()
    }
}
