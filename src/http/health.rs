//! `/healthz` and `/readyz`

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use super::extract::Query;
use super::{App, Problem};

/// Shorter than a probe's usual patience, so that it gets an answer and not a timeout.
const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);

/// The answer of a probe that passes.
#[derive(Serialize, ToSchema)]
pub struct Health {
    /// Always `ok`.
    #[schema(example = "ok")]
    status: &'static str,
    /// The release of iteralign.
    #[schema(example = "0.1.0")]
    version: &'static str,
}

const HEALTHY: Json<Health> = Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") });

/// Check that the process is alive
///
/// Does not touch the database.
#[utoipa::path(get, path = "/healthz", tag = "operations",
    responses((status = 200, description = "The process answers.", body = Health)))]
pub async fn check_liveness(_: Query) -> Json<Health> {
    HEALTHY
}

/// Check that the service can take requests
///
/// 503 while the database does not answer.
#[utoipa::path(get, path = "/readyz", tag = "operations",
    responses((status = 200, description = "The database answers.", body = Health)))]
pub async fn check_readiness(State(app): State<App>, _: Query) -> Result<Json<Health>, Problem> {
    let silent =
        || Problem::new(StatusCode::SERVICE_UNAVAILABLE, "database_unavailable", "the database is silent");
    tokio::time::timeout(DATABASE_TIMEOUT, app.store.check()).await.map_err(|_| silent())??;
    Ok(HEALTHY)
}
