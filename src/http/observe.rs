//! Gives each request a line in the log and a place in the metrics.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;

use crate::metrics::METRICS;

pub async fn record(request: Request, next: Next) -> Response {
    let id = request.headers().get("x-request-id").and_then(|id| id.to_str().ok()).unwrap_or_default();
    let (method, path) = (request.method().clone(), request.uri().path());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let job_id = path.strip_prefix("/jobs/").and_then(|rest| rest.get(..36));
    // At the highest level, so that no filter leaves a line without its request.
    let span = tracing::error_span!("request", request_id = clip(id), job_id, %method, path = clip(path));

    let started = Instant::now();
    let response = next.run(request).instrument(span.clone()).await;
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    // Clients choose methods and paths, and must not be able to add series without end.
    let is_known = [Method::GET, Method::HEAD, Method::POST, Method::DELETE].contains(&method);
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    METRICS.answered(if is_known { method.as_str() } else { "other" }, route, status, seconds);
    // Polls would drown all else.
    span.in_scope(|| match method.is_safe() && status < 400 {
        true => tracing::debug!(status, seconds, "answered"),
        false => tracing::info!(status, seconds, "answered"),
    });
    response
}

/// Clients choose ids and paths, and must not be able to fill the log with them.
fn clip(text: &str) -> &str {
    &text[..text.floor_char_boundary(200)]
}
