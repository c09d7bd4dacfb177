//! Gives each request a line in the log and a place in the metrics.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use tracing::{Instrument, Span};

use crate::metrics::METRICS;

/// The status that nginx logs for this.
const CLIENT_LEFT: u16 = 499;

pub async fn record(request: Request, next: Next) -> Response {
    let id = request.headers().get("x-request-id").and_then(|id| id.to_str().ok()).unwrap_or_default();
    let (method, path) = (request.method().clone(), request.uri().path());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let job_id = path.strip_prefix("/jobs/").and_then(|rest| rest.get(..36));
    // At the highest level, so that no filter leaves a line without its request.
    let span = tracing::error_span!("request", request_id = clip(id), job_id, %method, path = clip(path));

    let mut entry = Entry { method, route, span: span.clone(), started: Instant::now(), status: CLIENT_LEFT };
    let response = next.run(request).instrument(span).await;
    entry.status = response.status().as_u16();
    response
}

/// Written when it is dropped, so that a request whose client leaves is not missed.
struct Entry {
    method: Method,
    route: Option<MatchedPath>,
    span: Span,
    started: Instant,
    status: u16,
}

impl Drop for Entry {
    fn drop(&mut self) {
        let (method, status, seconds) = (&self.method, self.status, self.started.elapsed().as_secs_f64());
        // Clients choose methods and paths, and must not be able to add series without end.
        let is_known = [Method::GET, Method::HEAD, Method::POST, Method::DELETE].contains(method);
        let route = self.route.as_ref().map_or("other", MatchedPath::as_str);
        METRICS.answered(if is_known { method.as_str() } else { "other" }, route, status, seconds);
        // Polls would drown all else.
        self.span.in_scope(|| match method.is_safe() && status < 400 {
            true => tracing::debug!(status, seconds, "answered"),
            false => tracing::info!(status, seconds, "answered"),
        });
    }
}

/// Clients choose ids and paths, and must not be able to fill the log with them.
fn clip(text: &str) -> &str {
    &text[..text.floor_char_boundary(200)]
}
