//! Keeps the routes that read a job's result within their memory, however many ask and however
//! slowly they read.
//!
//! A request first reserves the job's graphs and result, which all requests for that job share, and
//! then the most that building its response can take. It keeps what the response holds until that is sent.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use bytes::Bytes;
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::sync::{OnceCell, Semaphore};
use tokio::time::timeout;

use super::budget::{Budget, Reserved};
use super::listing::MOST_PAGE_BYTES;
use super::{App, Config, Problem};
use crate::job::request::parse_id;

/// How long a request waits for others to finish with their results, and with their responses.
const RESULT_TIMEOUT: Duration = Duration::from_secs(30);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(5);
/// The stored bytes and what they are decoded into are both held for a moment.
const MEMORY_PER_STORED_BYTE: usize = 2;
const COMPRESSION_BYTES: usize = 512 << 10;
/// With the pieces that are on their way out.
const STREAM_BYTES: usize = COMPRESSION_BYTES + (256 << 10);
/// Parquet is written in row groups, which are far larger than other pieces.
const PARQUET_STREAM_BYTES: usize = 12 << 20;
/// A page of up to this many rows reserves nothing until it is built, so that no download delays it.
const SHORT_PAGE_ROWS: usize = 100;
/// Any connection may hold this much.
const FREE_BYTES: usize = 64 << 10;
/// A result up to this size counts as part of its response, and so waits behind no large one.
const SMALL_RESULT_BYTES: usize = 1 << 20;

type Shared = OnceCell<Reserved>;

pub struct ResultMemory {
    results: Budget,
    by_job: Mutex<HashMap<String, Weak<Shared>>>,
    builders: Arc<Semaphore>,
    responses: Budget,
}

impl ResultMemory {
    pub fn new(Config { memory, threads, .. }: &Config) -> Self {
        Self {
            results: Budget::new(memory.results),
            by_job: Mutex::default(),
            builders: Arc::new(Semaphore::new((2 * threads).clamp(4, 16))),
            responses: Budget::new(memory.responses),
        }
    }

    async fn reserve_result(&self, job: &str, bytes: usize) -> Result<Arc<Shared>, Problem> {
        let shared = {
            let mut by_job = self.by_job.lock();
            by_job.retain(|_, shared| shared.strong_count() > 0);
            let shared = by_job.get(job).and_then(Weak::upgrade).unwrap_or_default();
            by_job.insert(job.into(), Arc::downgrade(&shared));
            shared
        };
        timeout(RESULT_TIMEOUT, shared.get_or_init(|| self.results.reserve(bytes)))
            .await
            .map_err(|_| busy())?;
        Ok(shared)
    }
}

/// The job whose graphs the request's route loads, if it does.
pub fn job_of(request: &Request) -> Option<String> {
    let rest = request.extensions().get::<MatchedPath>()?.as_str().strip_prefix("/jobs/{id}/")?;
    if !request.method().is_safe() || ["events", "iterations"].contains(&rest) {
        return None;
    }
    let id = request.uri().path().split('/').nth(2)?;
    parse_id(&*form_urlencoded::parse(id.as_bytes()).next()?.0)
}

pub async fn reserve(State(app): State<App>, request: Request, next: Next) -> Result<Response, Problem> {
    let Some(job) = job_of(&request) else { return Ok(next.run(request).await) };
    let memory = &app.result_memory;
    let result_bytes = app.store.stored_bytes(&job).await? * MEMORY_PER_STORED_BYTE;
    let result = match result_bytes > SMALL_RESULT_BYTES {
        true => Some(memory.reserve_result(&job, result_bytes).await?),
        false => None,
    };
    // A stream keeps its result, and a small result has no reservation of its own.
    let small_result = if result.is_some() { 0 } else { result_bytes };
    let building = building_bytes(&request).map_or(0, |bytes| bytes + small_result);
    let reserved = timeout(RESPONSE_TIMEOUT, memory.responses.reserve(building)).await.map_err(|_| busy())?;
    let builder = memory.builders.clone().acquire_owned().await;
    // Building goes on if the client leaves, and so it holds the memory too.
    let build =
        tracing::Instrument::in_current_span(
            async move { (next.run(request).await, result, reserved, builder) },
        );
    let (response, result, mut reserved, _builder) = tokio::spawn(build).await?;

    let (head, body) = response.into_parts();
    let length = body.size_hint().exact().map(|length| length as usize);
    let held = match length {
        Some(..=FREE_BYTES) => return Ok(Response::from_parts(head, body)),
        Some(length) => length + COMPRESSION_BYTES,
        None => building.max(STREAM_BYTES + small_result),
    };
    if !memory.responses.try_resize(&mut reserved, held) {
        return Err(busy());
    }
    let body = match length {
        // The server takes the bytes out of the body long before it has sent them.
        Some(length) => {
            let bytes = axum::body::to_bytes(body, length).await.map_err(Problem::internal)?;
            Bytes::from_owner(Unsent { bytes, _reserved: reserved }).into()
        }
        None => Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _held = (&result, &reserved);
        })),
    };
    Ok(Response::from_parts(head, body))
}

/// The most that a download or a long page takes while it is built.
fn building_bytes(request: &Request) -> Option<usize> {
    let query = request.uri().query().unwrap_or_default();
    form_urlencoded::parse(query.as_bytes()).find_map(|(name, value)| match (&*name, &*value) {
        ("format", "json") => None,
        ("format", "parquet") => Some(PARQUET_STREAM_BYTES),
        ("format", _) => Some(STREAM_BYTES),
        // A growing buffer may be copied.
        ("limit", rows) => {
            rows.parse().is_ok_and(|rows: usize| rows > SHORT_PAGE_ROWS).then_some(2 * MOST_PAGE_BYTES)
        }
        _ => None,
    })
}

struct Unsent {
    bytes: Bytes,
    _reserved: Reserved,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

fn busy() -> Problem {
    Problem::busy("too_many_downloads", "other requests for results fill the memory (--upload-memory)")
}
