//! The HTTP API: one file per resource, the wire types, and one error type with public codes.

mod access;
mod annotations;
mod assembly;
mod budget;
mod doubts;
mod events;
mod extract;
mod graphs;
mod health;
mod idempotency;
mod intake;
mod iterations;
mod job_request;
mod jobs;
mod listing;
mod observe;
mod page;
mod problem;
mod proxy;
mod request_schemas;
mod result_memory;
mod results;
mod row_schemas;
mod server;
mod spec;
mod spool;
mod submit;
mod views;
mod wire;

pub use access::{Access, Digests};
pub use problem::Problem;
pub use proxy::PathPrefix;
pub use server::{Clients, serve};

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::IntoResponse;
use axum::routing::get;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{DefaultPredicate, NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::formats::Limits;
use crate::job::ByteSize;
use crate::store::{JobRecord, Store};
use crate::webhooks::Origins;
use crate::worker::{Panicked, Shutdown};
use health::Probes;
use intake::Intake;
use result_memory::ResultMemory;

#[derive(Clone, Debug)]
pub struct Config {
    /// The largest request body, as sent.
    pub upload_bytes: usize,
    /// For the temporary files of all uploads in flight.
    pub upload_disk: usize,
    pub memory: RequestMemory,
    /// The most uploads in flight.
    pub uploads: usize,
    /// The most queued jobs.
    pub queue: u64,
    /// The most requests that wait for a job or follow it.
    pub waiting: usize,
    /// How long a body may stall.
    pub client_timeout: Duration,
    pub limits: Limits,
    /// A job that needs more is refused.
    pub job_memory: ByteSize,
    /// Threads for reading an upload.
    pub threads: usize,
    pub webhook_origins: Origins,
    pub cors_origins: Origins,
}

/// The shares of the memory for requests, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct RequestMemory {
    small_uploads: usize,
    large_uploads: usize,
    /// The graphs and results that requests are reading.
    results: usize,
    /// Responses that their clients have not yet read.
    responses: usize,
}

impl RequestMemory {
    pub fn new(ByteSize(bytes): ByteSize) -> Self {
        let sixteenth = bytes as usize / 16;
        Self {
            small_uploads: sixteenth,
            large_uploads: 10 * sixteenth,
            results: 3 * sixteenth,
            responses: 2 * sixteenth,
        }
    }
}

/// A job as `GET /jobs/{id}` gives it.
pub fn job_json(job: JobRecord) -> Vec<u8> {
    serde_json::to_vec(&wire::Job::from(job)).expect("a job is plain data")
}

/// What every handler shares.
struct Shared {
    store: Store,
    config: Config,
    /// Ends waits and event streams when the server stops.
    stop: CancellationToken,
    drain: CancellationToken,
    intake: Arc<Intake>,
    result_memory: ResultMemory,
    waiting: Arc<Semaphore>,
}

type App = Arc<Shared>;

impl axum::extract::FromRef<App> for Probes {
    fn from_ref(app: &App) -> Self {
        Self { store: app.store.clone(), drain: app.drain.clone() }
    }
}

impl Shared {
    fn place_to_wait(&self) -> Result<OwnedSemaphorePermit, Problem> {
        let detail = "too many requests are waiting for jobs (--max-waiting); poll without waiting";
        self.waiting.clone().try_acquire_owned().map_err(|_| Problem::busy("too_many_waiting", detail))
    }

    /// Frees what was just deleted. The deletion stands even if this fails; upkeep tries again.
    async fn free_space(&self) {
        if let Err(error) = self.store.sweep().await {
            tracing::warn!(%error, "cannot free deleted data");
        }
    }
}

pub fn router(
    store: Store,
    config: Config,
    access: Access,
    prefix: PathPrefix,
    Shutdown { drain, stop }: Shutdown,
) -> Router {
    let (intake, waiting) = (Intake::new(&config), Arc::new(Semaphore::new(config.waiting)));
    let result_memory = ResultMemory::new(&config);
    let app = Arc::new(Shared { store, config, stop, drain, intake, result_memory, waiting });
    let routes = Router::from(api()).merge(spec::routes()).merge(page::routes()).layer((
        from_fn(proxy::give_length),
        compression(),
        from_fn_with_state(app.clone(), result_memory::reserve),
    ));
    let mut routes = guarded(routes, access).with_state(app.clone());
    if !app.config.cors_origins.is_empty() {
        routes = routes.layer(cors(&app.config.cors_origins));
    }
    // A router of its own, since the path must change before a route is chosen.
    Router::new().fallback_service(routes).layer(from_fn_with_state(prefix, proxy::apply_prefix))
}

/// Gzip, for the clients that ask. Parquet and Excel files are compressed already.
fn compression() -> CompressionLayer<impl Predicate> {
    let is_worthwhile = SizeAbove::new(1024).and(NotForContentType::const_new("application/vnd."));
    CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(is_worthwhile))
}

fn cors(origins: &Origins) -> CorsLayer {
    let exposed = ["location", "retry-after", "content-disposition", "x-request-id"];
    CorsLayer::new()
        .allow_origin(AllowOrigin::list(origins.texts().into_iter().flat_map(HeaderValue::try_from)))
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(exposed.map(HeaderName::from_static))
        .max_age(Duration::from_secs(600))
}

/// The probes and metrics alone, for a process with no API.
pub fn operations_router(store: Store, access: Access, drain: CancellationToken) -> Router {
    let routes = Router::new()
        .route("/healthz", get(health::check_liveness))
        .route("/readyz", get(health::check_readiness))
        .route("/metrics", get(health::get_metrics));
    guarded(routes, access).with_state(Probes { store, drain })
}

fn guarded<S: Clone + Send + Sync + 'static>(routes: Router<S>, access: Access) -> Router<S> {
    routes
        .fallback(Problem::no_route())
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "this route takes other methods",
            )
        })
        .layer((
            SetRequestIdLayer::x_request_id(MakeRequestUuid),
            PropagateRequestIdLayer::x_request_id(),
            from_fn(observe::record),
            SetResponseHeaderLayer::overriding(
                header::X_CONTENT_TYPE_OPTIONS,
                HeaderValue::from_static("nosniff"),
            ),
            CatchPanicLayer::custom(|_| Problem::from(Panicked).into_response()),
            from_fn_with_state(Arc::new(access), access::check),
            // The intake limits bodies, streamed ones too.
            DefaultBodyLimit::disable(),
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
        .routes(routes!(doubts::list_questions))
        .routes(routes!(doubts::list_ambiguities))
        .routes(routes!(doubts::list_suspect_seeds))
        .routes(routes!(doubts::list_types))
        .routes(routes!(views::get_neighbourhood))
        .routes(routes!(views::get_overview))
        .routes(routes!(views::get_merged_graph))
        .routes(routes!(health::check_liveness))
        .routes(routes!(health::check_readiness))
        .routes(routes!(health::get_metrics))
}
