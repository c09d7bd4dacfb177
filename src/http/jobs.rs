//! `/jobs` and `/jobs/{id}`: listing, polling, cancelling and deleting.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::time::{Instant, timeout_at};
use utoipa::IntoParams;

use super::annotations::check_name;
use super::extract::{Id, Prefer, Query};
use super::listing::{Page, Paging};
use super::wire::Job;
use super::{App, Problem};
use crate::job::request::parse_id;
use crate::store::{self, JobRecord, Status, Topic};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct JobFilter {
    /// Only the jobs with this status.
    #[param(example = "running")]
    status: Option<Status>,
    /// Only the jobs with exactly this name.
    #[param(example = "nightly")]
    name: Option<String>,
    /// Only the jobs whose source or target has this id.
    #[param(example = "01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b")]
    graph: Option<String>,
}

/// List the jobs
///
/// Newest first.
#[utoipa::path(get, path = "/jobs", tag = "jobs", params(JobFilter, Paging),
    responses((status = 200, description = "A page of jobs.", body = Page<Job>)))]
pub async fn list_jobs(
    State(app): State<App>,
    Query(filter, paging): Query<JobFilter, Paging>,
) -> Result<Json<Page<Job>>, Problem> {
    let limit = paging.limit()?;
    let JobFilter { status, name, graph } = filter;
    name.as_deref().map(check_name).transpose().map_err(|detail| Problem::bad_parameter("name", detail))?;
    let id =
        |text: String| parse_id(text).ok_or_else(|| Problem::bad_parameter("graph", "must be a graph's id"));
    let filter = store::JobFilter { status, name, graph: graph.map(id).transpose()? };
    let jobs = app.store.list_jobs(filter, paging.id()?.as_deref(), limit + 1).await?;
    Ok(Json(Page::cut(jobs.into_iter().map(Job::from).collect(), limit, |job| job.id.clone())))
}

/// Get a job
///
/// Its status and progress, and once it has succeeded its scores. With `Prefer: wait` the answer
/// comes as soon as the job ends.
#[utoipa::path(get, path = "/jobs/{id}", tag = "jobs", params(Id, Prefer),
    responses((status = 200, description = "The job.", body = Job,
        headers(("Retry-After" = Option<u32>, description = "While the job is unfinished: seconds until the next poll.")))))]
pub async fn get_job(
    State(app): State<App>,
    Id { id }: Id,
    _: Query,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let job = match Prefer::of(&headers).wait() {
        Some(wait) => wait_for_end(&app, &id, wait).await?,
        None => app.store.job(&id).await?,
    };
    Ok(answer(job))
}

/// The job once it has ended, the time is up or the server stops. If too many are waiting it comes
/// at once, since RFC 7240 lets no preference cause an error.
pub async fn wait_for_end(app: &App, id: &str, wait: Duration) -> Result<JobRecord, Problem> {
    let (mut ended, deadline) = (app.store.subscribe(Topic::Ended(id)), Instant::now() + wait);
    let mut place = None;
    loop {
        let job = app.store.job(id).await?;
        if job.status.is_final() || Instant::now() >= deadline || app.stop.is_cancelled() {
            return Ok(job);
        }
        if place.is_none() {
            let Ok(free) = app.place_to_wait() else { return Ok(job) };
            place = Some(free);
        }
        app.stop.run_until_cancelled(timeout_at(deadline, ended.wait())).await;
    }
}

pub fn answer(job: JobRecord) -> Response {
    let retry = (!job.status.is_final()).then_some([(header::RETRY_AFTER, "1")]);
    (retry, [(header::CACHE_CONTROL, "no-store"), (header::VARY, "Prefer")], Json(Job::from(job)))
        .into_response()
}

/// Cancel a job
///
/// A running job stops within a second, and keeps its iterations. Cancelling it again changes
/// nothing. A job that has already succeeded or failed gives 409.
#[utoipa::path(post, path = "/jobs/{id}/cancel", tag = "jobs", params(Id),
    responses((status = 200, description = "The cancelled job.", body = Job)))]
pub async fn cancel_job(State(app): State<App>, Id { id }: Id, _: Query) -> Result<Response, Problem> {
    let job = app.store.cancel(&id).await?;
    if job.status != Status::Cancelled {
        let detail = format!("the job has already {}", job.status.name());
        return Err(Problem::new(StatusCode::CONFLICT, "job_finished", detail));
    }
    Ok(answer(job))
}

/// Delete a job
///
/// Stops it if it runs, and deletes its results. Graphs that came inside a job go too, unless
/// another job uses them; graphs from `POST /graphs` stay.
#[utoipa::path(delete, path = "/jobs/{id}", tag = "jobs", params(Id),
    responses((status = 204, description = "The job is deleted.")))]
pub async fn delete_job(State(app): State<App>, Id { id }: Id, _: Query) -> Result<StatusCode, Problem> {
    app.store.delete_job(&id).await?;
    app.free_space().await;
    Ok(StatusCode::NO_CONTENT)
}
