//! `POST /jobs`: everything is read and checked before anything is stored.

use std::sync::Arc;

use axum::extract::{FromRequest, Multipart, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::extract::{Prefer, Query, announced_length, read_body};
use super::graphs::read_upload;
use super::job_request::{GivenGraph, JobRequest, Parts};
use super::jobs::{answer, wait_for_end};
use super::spec::{JobForm, JobJson};
use super::wire::Job;
use super::{App, Config, Problem};
use crate::align::Shape;
use crate::graph::Graph;
use crate::job::rows::SIDES;
use crate::job::{self, Evidence};
use crate::store::{self, Idempotency, JobGraph, JobRecord, Lane, NewJob};

/// Submit a job
///
/// Takes JSON, or a multipart form in which the graphs and tables are files. Everything is checked
/// before the job is queued, and a job that is accepted is never lost.
#[utoipa::path(post, path = "/jobs", tag = "jobs",
    params(Prefer, ("Idempotency-Key" = Option<String>, Header, nullable = false, example = "nightly-2027-01-02",
        description = "Up to 255 characters. A retry with the same key and request gives the first job; \
            the same key with another request is an error.")),
    request_body(description = "The two graphs, the options and any tables.",
        content((JobJson = "application/json"), (JobForm = "multipart/form-data"))),
    responses(
        (status = 202, description = "The job is queued or running.", body = Job,
            headers(("Location" = String, description = "The job's path."))),
        (status = 200, description = "The job has ended: within the wait, or before this retry.", body = Job)))]
pub async fn create_job(State(app): State<App>, _: Query, request: Request) -> Result<Response, Problem> {
    let (wait, key) = (Prefer::of(request.headers()).wait(), idempotency_key(request.headers())?);
    let parts = read_parts(&app, request).await?;
    let mut job = queue(&app, parts, key).await?;
    if let Some(wait) = wait {
        // The job is safe, so whatever goes wrong in waiting, the client must learn its id.
        job = wait_for_end(&app, &job.id, wait).await.unwrap_or(job);
    }
    let status = if job.status.is_final() { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, [(header::LOCATION, format!("/jobs/{}", job.id))], answer(job)).into_response())
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, Problem> {
    let Some(key) = headers.get("idempotency-key") else { return Ok(None) };
    let key = key.to_str().ok().filter(|key| (1..=255).contains(&key.len()));
    let key =
        key.ok_or_else(|| Problem::bad_parameter("Idempotency-Key", "must be 1 to 255 ASCII characters"))?;
    Ok(Some(key.into()))
}

async fn read_parts(app: &App, request: Request) -> Result<Parts, Problem> {
    let limit = app.config.upload_bytes;
    let media_type =
        request.headers().get(header::CONTENT_TYPE).map(|value| value.as_bytes().to_ascii_lowercase());
    if media_type.is_some_and(|media_type| media_type.starts_with(b"multipart/")) {
        announced_length(request.body(), limit)?;
        let form = Multipart::from_request(request, &()).await.map_err(Problem::malformed)?;
        return Parts::from_form(form, limit).await;
    }
    let body = read_body(request.into_body(), limit).await?;
    app.parse(body.len(), move || Parts::from_json(&body)).await
}

async fn queue(app: &App, parts: Parts, key: Option<String>) -> Result<JobRecord, Problem> {
    let size = parts.size();
    let (parts, idempotency) = match key {
        Some(key) => {
            let (fingerprint, parts) = app.parse(size, move || Ok((parts.fingerprint(), parts))).await?;
            (parts, Some(Idempotency { key, fingerprint }))
        }
        None => (parts, None),
    };
    if let Some(first) = app.store.job_for_key(idempotency.as_ref()).await? {
        return Ok(first);
    }
    let request = parts.into_request()?;
    let stored: [_; 2] =
        tokio::try_join!(stored_graph(app, &request, 0), stored_graph(app, &request, 1))?.into();
    let config = app.config.clone();
    // Labels and equal names cost time by the node, however short the request.
    let nodes: usize = stored.iter().flatten().map(|graph| graph.node_count()).sum();
    let job = app.parse(size + nodes, move || assemble(request, stored, &config)).await?;
    let job = app.store.submit(job, idempotency.as_ref()).await?;
    tracing::info!(job_id = job.id, "job queued");
    Ok(job)
}

async fn stored_graph(app: &App, request: &JobRequest, side: usize) -> Result<Option<Arc<Graph>>, Problem> {
    let GivenGraph::Id(id) = &request.graphs[side] else { return Ok(None) };
    match app.store.graph(id).await {
        Err(store::Error::NotFound(_)) => {
            Err(Problem::unprocessable("unknown_graph", format!("no graph has the id {id}"))
                .in_field(SIDES[side]))
        }
        graph => Ok(Some(graph?)),
    }
}

fn assemble(
    request: JobRequest,
    stored: [Option<Arc<Graph>>; 2],
    config: &Config,
) -> Result<NewJob, Problem> {
    let JobRequest { graphs: [source, target], settings, read_options, tables } = request;
    let hints = read_options.to_hints(settings.directed.filter(|&directed| directed));
    let read = |given, side: usize| match given {
        GivenGraph::Id(id) => Ok(JobGraph::Stored(id)),
        GivenGraph::File { name, bytes } => read_upload(name, &bytes, &hints, &config.limits)
            .map(JobGraph::Inline)
            .map_err(|problem| problem.in_field(SIDES[side])),
    };
    let given = [read(source, 0)?, read(target, 1)?];
    let graphs = [0, 1].map(|side| match &given[side] {
        JobGraph::Inline(new) => &*new.graph,
        JobGraph::Stored(_) => stored[side].as_deref().expect("a graph given by id was loaded"),
    });
    let evidence = Evidence::read(graphs, &tables, &settings, &config.limits)?;
    let plan = job::plan(graphs.map(Shape::of), &settings, &evidence, config.job_memory)?;
    Ok(NewJob {
        total: graphs[0].node_count().min(graphs[1].node_count()),
        graphs: given,
        options: settings.filled_in(&plan),
        settings,
        evidence,
        lane: Lane::of(&plan, config.job_memory),
        memory_bytes: plan.memory_bytes,
    })
}
