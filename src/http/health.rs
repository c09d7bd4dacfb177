//! `/healthz`, `/readyz` and `/metrics`

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::Problem;
use crate::metrics::METRICS;
use crate::store::Store;

/// What these routes share. They take any query, since monitors add one to get past caches.
#[derive(Clone)]
pub struct Probes {
    pub store: Store,
    pub drain: CancellationToken,
}

/// Shorter than a probe's usual timeout, so that it gets a response.
const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);

/// The answer of a probe that passes.
#[derive(Serialize, ToSchema)]
pub struct Health {
    /// Always `ok`.
    #[schema(example = "ok")]
    status: &'static str,
    /// The release of iteralign.
    #[schema(example = "0.2.0")]
    version: &'static str,
}

const HEALTHY: Json<Health> = Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") });

/// Check that the process is alive
///
/// Does not touch the database.
#[utoipa::path(get, path = "/healthz", tag = "operations",
    responses((status = 200, description = "The process answers.", body = Health)))]
pub async fn check_liveness() -> Json<Health> {
    HEALTHY
}

/// Check that the service can take requests
///
/// 503 while the database does not answer or is read-only, and once the process is stopping.
#[utoipa::path(get, path = "/readyz", tag = "operations",
    responses((status = 200, description = "The database answers.", body = Health)))]
pub async fn check_readiness(State(Probes { store, drain }): State<Probes>) -> Result<Json<Health>, Problem> {
    if drain.is_cancelled() {
        return Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "stopping", "this process is stopping"));
    }
    let silent =
        || Problem::new(StatusCode::SERVICE_UNAVAILABLE, "database_unavailable", "the database is silent");
    tokio::time::timeout(DATABASE_TIMEOUT, store.check()).await.map_err(|_| silent())??;
    Ok(HEALTHY)
}

/// Get the metrics
///
/// For Prometheus: the queue's depth and age, and this process's job times by phase, failures and HTTP latency.
#[utoipa::path(get, path = "/metrics", tag = "operations",
    responses((status = 200, description = "The metrics.", content_type = "application/openmetrics-text",
        body = String, example = "iteralign_queue_depth 3\n")))]
pub async fn get_metrics(State(Probes { store, .. }): State<Probes>) -> impl IntoResponse {
    let backlog = tokio::time::timeout(DATABASE_TIMEOUT, store.backlog()).await.ok().and_then(Result::ok);
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media_type)], METRICS.scrape(backlog))
}
