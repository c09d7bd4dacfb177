//! The HTTP API: one file per resource, the wire types, and one error type with public codes.

mod access;
mod events;
mod extract;
mod graphs;
mod health;
mod iterations;
mod job_request;
mod jobs;
mod listing;
mod page;
mod problem;
mod results;
mod server;
mod spec;
mod submit;
mod wire;

pub use access::Access;
pub use server::serve;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::IntoResponse;
use tokio_util::sync::CancellationToken;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::trace::TraceLayer;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::formats::Limits;
use crate::job::ByteSize;
use crate::store::Store;
use crate::worker::{Panicked, Pool, Priority};
use problem::Problem;

#[derive(Clone, Debug)]
pub struct Config {
    /// The largest request body, as sent.
    pub upload_bytes: usize,
    pub limits: Limits,
    /// A job that needs more is refused.
    pub job_memory: ByteSize,
    /// Threads for reading an upload.
    pub threads: usize,
}

/// What every handler shares.
struct Shared {
    store: Store,
    config: Config,
    /// Ends waits and event streams when the server stops.
    stop: CancellationToken,
    small_uploads: Pool,
    large_uploads: Pool,
}

type App = Arc<Shared>;

impl Shared {
    /// Parses off tokio's threads, and never a small upload behind a large one.
    async fn parse<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        const SMALL_BYTES: usize = 1 << 20;
        let pool = if bytes <= SMALL_BYTES { &self.small_uploads } else { &self.large_uploads };
        pool.run(work).await?
    }

    /// Frees what was just deleted. The deletion stands even if this fails; upkeep tries again.
    async fn free_space(&self) {
        if let Err(error) = self.store.sweep().await {
            tracing::warn!(%error, "cannot free deleted data");
        }
    }
}

pub fn router(store: Store, config: Config, access: Access, stop: CancellationToken) -> Router {
    let body_limit = DefaultBodyLimit::max(config.upload_bytes);
    let small_uploads = Pool::new("read-small", config.threads, Priority::High);
    let large_uploads = Pool::new("read-large", config.threads, Priority::Low);
    let span = |request: &Request| {
        let request_id = request.headers().get("x-request-id").and_then(|id| id.to_str().ok());
        tracing::info_span!("request", request_id, method = %request.method(), path = request.uri().path())
    };
    Router::from(api())
        .merge(spec::routes())
        .merge(page::routes())
        .fallback(Problem::new(StatusCode::NOT_FOUND, "not_found", "there is no such route; see /docs"))
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "this route takes other methods",
            )
        })
        .with_state(Arc::new(Shared { store, config, stop, small_uploads, large_uploads }))
        .layer((
            SetRequestIdLayer::x_request_id(MakeRequestUuid),
            PropagateRequestIdLayer::x_request_id(),
            TraceLayer::new_for_http().make_span_with(span),
            SetResponseHeaderLayer::overriding(
                header::X_CONTENT_TYPE_OPTIONS,
                HeaderValue::from_static("nosniff"),
            ),
            CatchPanicLayer::custom(|_| Problem::from(Panicked).into_response()),
            axum::middleware::from_fn_with_state(Arc::new(access), access::check),
            body_limit,
        ))
}

/// The routes that the spec describes.
fn api() -> OpenApiRouter<App> {
    OpenApiRouter::with_openapi(spec::outline())
        .routes(routes!(graphs::upload_graph, graphs::list_graphs))
        .routes(routes!(graphs::get_graph, graphs::delete_graph))
        .routes(routes!(submit::create_job, jobs::list_jobs))
        .routes(routes!(jobs::get_job, jobs::delete_job))
        .routes(routes!(jobs::cancel_job))
        .routes(routes!(events::stream_events))
        .routes(routes!(iterations::list_iterations))
        .routes(routes!(iterations::list_anchors))
        .routes(routes!(results::list_matches))
        .routes(routes!(results::list_unmatched))
        .routes(routes!(results::list_candidates))
        .routes(routes!(results::list_interchangeable))
        .routes(routes!(results::list_diff))
        .routes(routes!(results::get_neighbourhood))
        .routes(routes!(health::check_liveness))
        .routes(routes!(health::check_readiness))
}
