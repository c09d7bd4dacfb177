//! `/jobs/{id}/events`. Events are read from the database, so any process can serve any job's.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::sync::OwnedSemaphorePermit;

use super::extract::{Id, Query};
use super::wire::{Job, ServerEvent};
use super::{App, Problem};
use crate::store::{self, JobRecord, Subscription, Topic};

const ITERATIONS_PER_READ: usize = 500;

/// Follow a job
///
/// Server-sent events. `iteration` carries an iteration, and has its number as its id. `progress`
/// carries the job whenever it changes. `done` carries the job when it has ended, has the next id,
/// and closes the stream. A job that starts again numbers its iterations from 1 again.
#[utoipa::path(get, path = "/jobs/{id}/events", tag = "jobs",
    params(Id, ("Last-Event-ID" = Option<String>, Header, nullable = false, pattern = r"^\+?[0-9]*$", example = "3",
        description = "Resume after the iteration with this number.")),
    responses((status = 200, description = "The stream.", content_type = "text/event-stream", body = ServerEvent),
        (status = 204, description = "The client has already had `done`.")))]
pub async fn stream_events(
    State(app): State<App>,
    Id { id }: Id,
    _: Query,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let last = headers.get("last-event-id").filter(|last| !last.is_empty());
    let last = last.map_or(Some(0), |last| last.to_str().ok()?.parse().ok());
    let last =
        last.ok_or_else(|| Problem::bad_parameter("Last-Event-ID", "must be an iteration's number"))?;
    let job = app.store.job(&id).await?;
    // `EventSource` connects again until it gets a status other than 200.
    if job.status.is_final() && last == id_of_done(&job) {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let (_place, changed) = (app.place_to_wait()?, app.store.subscribe(Topic::Changed(&id)));
    let follower = Follower { _place, changed, app, id, last, attempt: None, sent: None };
    let batches = stream::unfold(follower, async |mut follower| {
        // On an error the stream just closes, and a client that reconnects is told why.
        Some((follower.next().await.ok()??, follower))
    });
    let events = Sse::new(batches.flat_map(stream::iter)).keep_alive(KeepAlive::default());
    Ok(([("x-accel-buffering", "no")], events).into_response())
}

fn id_of_done(job: &JobRecord) -> u32 {
    job.progress.iteration + 1
}

struct Follower {
    _place: OwnedSemaphorePermit,
    app: App,
    id: String,
    changed: Subscription,
    /// The last iteration that the client has.
    last: u32,
    /// The attempt that `last` belongs to.
    attempt: Option<u32>,
    sent: Option<JobRecord>,
}

impl Follower {
    /// Waits for news; `None` ends the stream.
    async fn next(&mut self) -> store::Result<Option<Vec<Result<Event, axum::Error>>>> {
        while !self.app.stop.is_cancelled() && self.sent.as_ref().is_none_or(|job| !job.status.is_final()) {
            // The job first: if it has ended, the iterations read after it are all there are.
            let job = self.app.store.job(&self.id).await?;
            if self.attempt.replace(job.attempts).is_some_and(|earlier| earlier != job.attempts) {
                self.last = 0;
            }
            let iterations = self.app.store.iterations(&self.id, self.last, ITERATIONS_PER_READ).await?;
            let mut events = Vec::new();
            for iteration in &iterations {
                self.last = iteration.number;
                events
                    .push(Event::default().event("iteration").id(self.last.to_string()).json_data(iteration));
            }
            if iterations.len() < ITERATIONS_PER_READ && self.sent.as_ref() != Some(&job) {
                let event = match job.status.is_final() {
                    true => Event::default().event("done").id(id_of_done(&job).to_string()),
                    false => Event::default().event("progress"),
                };
                events.push(event.json_data(Job::from(job.clone())));
                self.sent = Some(job);
            }
            if !events.is_empty() {
                return Ok(Some(events));
            }
            self.app.stop.run_until_cancelled(self.changed.wait()).await;
        }
        Ok(None)
    }
}
