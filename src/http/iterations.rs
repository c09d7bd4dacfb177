//! `/jobs/{id}/iterations`, readable while the job runs.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::Response;

use super::extract::{Id, Query};
use super::listing::{Page, Paging, RowPaging};
use super::row_schemas::Anchor;
use super::{App, Problem};
use crate::store::{self, IterationRecord};

/// List the iterations
///
/// In order, and readable while the job runs. A job that starts again after losing its worker
/// starts its list again.
#[utoipa::path(get, path = "/jobs/{id}/iterations", tag = "jobs", params(Id, Paging),
    responses((status = 200, description = "A page of iterations.", body = Page<IterationRecord>)))]
pub async fn list_iterations(
    State(app): State<App>,
    Id { id }: Id,
    Query(paging, _): Query<Paging>,
) -> Result<Json<Page<IterationRecord>>, Problem> {
    let (after, limit) = (paging.number()?, paging.limit()?);
    app.store.job(&id).await?;
    let iterations = app.store.iterations(&id, after, limit + 1).await?;
    Ok(Json(Page::cut(iterations, limit, |iteration| iteration.number.to_string())))
}

/// List an iteration's anchors
///
/// The pairs that it withdrew, then those that it added. Replaying every iteration in order gives
/// the matches.
#[utoipa::path(get, path = "/jobs/{id}/iterations/{number}/anchors", tag = "jobs",
    params(Id, ("number" = u32, Path, description = "The iteration's number, from 1.", example = 1), RowPaging),
    responses((status = 200, description = "The changes.", body = Page<Anchor>)))]
pub async fn list_anchors(
    State(app): State<App>,
    Id { id }: Id,
    path: Result<Path<(String, u32)>, PathRejection>,
    Query(paging, _): Query<RowPaging>,
) -> Result<Response, Problem> {
    let Path((_, number)) = path.map_err(|_| store::Error::NotFound("iteration"))?;
    let anchors = app.store.anchors(&app.store.job(&id).await?, number).await?;
    paging.respond(|| anchors).await
}
