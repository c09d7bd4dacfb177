//! `POST /jobs`: everything is read and checked before anything is stored.

use std::sync::Arc;

use axum::extract::{FromRequest, Multipart, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::assembly::Resolved;
use super::extract::{Prefer, Query};
use super::idempotency::{IdempotencyKey, byte_fingerprint, fingerprint};
use super::intake::Upload;
use super::job_request::Parts;
use super::jobs::{answer, wait_for_end};
use super::request_schemas::{JobForm, JobJson};
use super::wire::Job;
use super::{App, Problem, annotations};
use crate::store::{self, Idempotency, JobRecord, Status};

/// Submit a job
///
/// Takes JSON, or a multipart form in which the graphs and tables are files. Everything is checked
/// before the job is queued, and a job that is accepted is never lost.
#[utoipa::path(post, path = "/jobs", tag = "jobs",
    params(Prefer, IdempotencyKey),
    request_body(description = "The two graphs, the options and any tables.",
        content((JobJson = "application/json", example = json!({
            "source": {"edges": [["ada", "bea"], ["bea", "cyd"], ["cyd", "ada"], ["bea", "dan"], ["cyd", "eve"], ["eve", "fay"]]},
            "target": {"edges": [["n17", "n4"], ["n4", "n9"], ["n9", "n17"], ["n4", "n2"], ["n9", "n5"], ["n5", "n8"]]},
            "seeds": [["ada", "n17"]]
        })), (JobForm = "multipart/form-data"))),
    responses(
        (status = 202, description = "The job is queued or running.", body = Job,
            headers(("Location" = String, description = "The job's path."))),
        (status = 200, description = "The job has ended: within the wait, or before this retry.", body = Job)))]
pub async fn create_job(State(app): State<App>, _: Query, request: Request) -> Result<Response, Problem> {
    let (wait, key) = (Prefer::of(request.headers()).wait(), IdempotencyKey::of(request.headers())?.key);
    let mut job = queue(&app, request, key).await.map_err(Problem::if_graph_deleted)?;
    if let Some(wait) = wait {
        // The job is safe, so whatever goes wrong in waiting, the client must learn its id.
        job = wait_for_end(&app, &job.id, wait).await.unwrap_or(job);
    }
    let status = if job.status.is_final() { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, [(header::LOCATION, format!("/jobs/{}", job.id))], answer(job)).into_response())
}

async fn queue(app: &App, request: Request, key: Option<String>) -> Result<JobRecord, Problem> {
    // A retry must find its job even when the queue is full, and only its body proves it one.
    if key.is_none() {
        check_queue(app).await?;
    }
    let (mut upload, mut parts) = read_parts(app, request).await?;
    let (size, mut idempotency) = (parts.size(), None);
    if let Some(key) = key {
        let hash;
        let most_bytes = app.config.limits.bytes;
        (hash, parts) = upload.scan(size, move || Ok((fingerprint(parts.iter(), most_bytes), parts))).await?;
        let given = idempotency.insert(Idempotency { key: key.clone(), fingerprint: hash });
        match app.store.job_for_key(given).await {
            Ok(None) => check_queue(app).await?,
            Ok(Some(first)) => return Ok(first),
            Err(store::Error::KeyReused) => {
                let fingerprint = upload.scan(size, move || Ok(byte_fingerprint(parts.iter()))).await?;
                let first = app.store.job_for_key(&Idempotency { key, fingerprint }).await?;
                return Ok(first.ok_or(store::Error::KeyReused)?);
            }
            Err(error) => return Err(error.into()),
        }
    }
    let annotations = annotations::take(&mut parts, &app.config.webhook_origins)?;
    let resolved = Arc::new(Resolved::new(app, parts.into_request()?).await?);
    let job = upload.read(size + resolved.stored_size, move |room| {
        let (resolved, job_memory) = (resolved.clone(), app.config.job_memory);
        async move {
            let loaded = resolved.load(app).await?;
            room.run(move |allowance| resolved.assemble(loaded, allowance, job_memory)).await
        }
    });
    let job = app.store.submit(job.await?, &annotations, idempotency.as_ref()).await?;
    tracing::info!(job_id = job.id, "job queued");
    Ok(job)
}

async fn check_queue(app: &App) -> Result<(), Problem> {
    if app.store.count_jobs(Status::Queued).await? < app.config.queue {
        return Ok(());
    }
    Err(Problem::busy("queue_full", "too many jobs are queued (--max-queue)"))
}

async fn read_parts(app: &App, request: Request) -> Result<(Upload, Parts), Problem> {
    let (head, body) = request.into_parts();
    if head.headers.get(header::CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
        let detail = "a job's body cannot be compressed; gzip the files in a form, or upload them to /graphs";
        let problem = Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "unsupported_encoding", detail);
        return Err(problem.in_field("Content-Encoding"));
    }
    let (mut upload, body) = app.intake.admit(body)?;
    let media_type =
        head.headers.get(header::CONTENT_TYPE).map(|value| value.as_bytes().to_ascii_lowercase());
    let parts = if media_type.is_some_and(|media_type| media_type.starts_with(b"multipart/")) {
        let form = Multipart::from_request(Request::from_parts(head, body), &()).await;
        Parts::from_form(form.map_err(Problem::malformed)?, &mut upload.spool).await?
    } else {
        let body = upload.spool.store_body(body).await?;
        upload.scan(body.len(), move || Parts::from_json(&body)).await?
    };
    Ok((upload, parts))
}
