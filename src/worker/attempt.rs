//! One attempt at one job. The engine leaves its reports in a mailbox and never waits for the
//! database; a second task commits them in batches and keeps the lease alive.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::{Panicked, Pool, Worker};
use crate::align::{self, Iteration, Observer, Progress};
use crate::job::{self, ByteSize, Objective};
use crate::metrics::{METRICS, PhaseClock};
use crate::store::{self, Claim, Ending, Failure, FailureCode, Lease, RECHECK, Topic, Update, fault};

/// How stale a running job's progress may be. A shorter job commits it all with its result.
const COMMIT_INTERVAL: Duration = Duration::from_millis(100);
/// What a job gets past its time limit, with a quarter of that, to score the best alignment so far.
const TIME_TO_FINISH: Duration = Duration::from_secs(30);
const HEARTBEATS_PER_LEASE: u32 = 5;

/// Gives the pool back when it is free again.
pub(super) async fn run(worker: Arc<Worker>, claim: Claim, pool: Pool) -> Pool {
    let attempt = Attempt { worker: &worker, claim: &claim, mailbox: Arc::default() };
    let started = Instant::now();
    let outcome = match worker.stop.run_until_cancelled(attempt.run(&pool)).await {
        Some(outcome) => outcome,
        None => {
            attempt.mailbox.cancel();
            worker.store.hand_back(&claim.lease).await.map(|()| "handed_back")
        }
    };
    let seconds = started.elapsed().as_secs_f64();
    METRICS.attempt_ended(outcome.as_ref().unwrap_or(&"interrupted"), seconds);
    match outcome {
        Ok(outcome) => tracing::info!(seconds, "job {}", outcome.replace('_', " ")),
        Err(error @ store::Error::LeaseLost) => tracing::info!(seconds, "{error}"),
        Err(error) => tracing::error!(seconds, %error, "job left until its lease runs out"),
    }
    pool
}

struct Attempt<'a> {
    worker: &'a Worker,
    claim: &'a Claim,
    mailbox: Arc<Mailbox>,
}

impl Attempt<'_> {
    async fn run(&self, pool: &Pool) -> store::Result<&'static str> {
        let done = CancellationToken::new();
        let work = async {
            let _done = done.drop_guard_ref();
            self.work(pool).await
        };
        // Both run to their end, so that no commit is dropped halfway and the pool is truly free.
        let (ending, update) = tokio::join!(work, self.report(&self.claim.lease, &done));
        let mut update = update?;
        let ending = match ending {
            Err(store::Error::LeaseLost) => return Err(store::Error::LeaseLost),
            Err(error) => {
                tracing::error!(%error, "cannot load or save the job");
                failed(FailureCode::InternalError, "the job's stored data could not be read or written")
            }
            Ok(ending) => ending,
        };
        update.append(self.mailbox.take());
        let succeeded = matches!(ending, Ending::Succeeded(..));
        if succeeded {
            update.enter("done");
        }
        self.persist(|| self.worker.store.finish(&self.claim.lease, &update, &ending)).await?;
        if let Ending::Failed(failure) = &ending {
            METRICS.job_failed(&failure.code);
        }
        Ok(if succeeded { "succeeded" } else { "failed" })
    }

    async fn work(&self, pool: &Pool) -> store::Result<Ending> {
        let Worker { store, config, .. } = self.worker;
        let (needed, allowed) = (ByteSize(self.claim.memory_bytes), config.job_memory);
        if needed > allowed {
            let remedy = "raise --job-memory and submit it again";
            return Ok(failed(FailureCode::JobTooLarge, job::Refusal::TooLarge { needed, allowed, remedy }));
        }
        let Some(mut settings) = self.claim.settings.clone() else {
            return Ok(failed(
                FailureCode::InvalidJob,
                "the job has an option that this release does not know",
            ));
        };
        let [source, target] = self.persist(|| store.graph_pair(&self.claim.graphs)).await?;
        let evidence =
            self.persist(|| store.evidence(self.claim, [source.node_count(), target.node_count()])).await?;
        // The other objectives use all of any time limit, so they get none that was not asked for.
        let ends_early = settings.objective.is_none_or(|objective| objective == Objective::Accuracy);
        if let Some(limit) = config.time_limit.map(|limit| limit.as_secs_f64()) {
            settings.time_limit_seconds =
                settings.time_limit_seconds.map(|own| own.min(limit)).or(ends_early.then_some(limit));
        }
        let mailbox = self.mailbox.clone();
        let align = move || {
            let seed = settings.random_seed.unwrap_or_default();
            fault::point(format_args!("seed-{seed}"));
            fault::hold(format_args!("start-{seed}"), || mailbox.cancelled());
            let outcome = job::run([&source, &target], &settings, &evidence, &*mailbox);
            fault::hold(format_args!("seed-{seed}"), || mailbox.cancelled());
            outcome
        };
        let (outcome, is_overdue) = self.within_time_limit(pool.run(align)).await;
        match outcome {
            Ok(Err(align::Error::Cancelled)) if is_overdue => Ok(failed(
                FailureCode::TimeLimitExceeded,
                "the job had no result within the server's --max-job-seconds",
            )),
            Ok(Ok((alignment, report))) => {
                self.mailbox.time("saving");
                let alignment = Arc::new(alignment);
                Ok(Ending::Succeeded(
                    self.persist(|| store.stage_result(alignment.clone())).await?,
                    report.into(),
                ))
            }
            Ok(Err(align::Error::Cancelled)) => Err(store::Error::LeaseLost),
            Ok(Err(align::Error::Invalid(invalid))) => Ok(failed(FailureCode::InvalidJob, invalid)),
            Err(Panicked) => Ok(failed(FailureCode::InternalError, Panicked)),
        }
    }

    /// The engine ends by itself at its time limit. This stops one that has overrun it, and says so.
    async fn within_time_limit<T>(&self, run: impl Future<Output = T>) -> (T, bool) {
        let Some(limit) = self.worker.config.time_limit else { return (run.await, false) };
        let mut run = std::pin::pin!(run);
        if let Ok(outcome) = tokio::time::timeout(limit.mul_f64(1.25) + TIME_TO_FINISH, &mut run).await {
            return (outcome, false);
        }
        self.mailbox.overdue.store(true, Ordering::Relaxed);
        (run.await, true)
    }

    /// Commits the engine's reports until `done`, and returns those that are left. Stops the
    /// engine if the job is no longer this worker's.
    async fn report(&self, lease: &Lease, done: &CancellationToken) -> store::Result<Update> {
        let Worker { store, config, .. } = self.worker;
        let mut ended = store.subscribe(Topic::Ended(&lease.job));
        let (mut update, mut renew_at) = (Update::default(), Instant::now());
        loop {
            tokio::select! {
                () = done.cancelled() => return Ok(update),
                () = ended.signalled() => renew_at = Instant::now(),
                () = tokio::time::sleep(COMMIT_INTERVAL) => {}
            }
            update.append(self.mailbox.take());
            if update.is_empty() && Instant::now() < renew_at {
                continue;
            }
            match store.advance(lease, &update, config.lease).await {
                Ok(()) => {
                    (update, renew_at) =
                        (Update::default(), Instant::now() + config.lease / HEARTBEATS_PER_LEASE)
                }
                Err(error) if error.is_transient() => {
                    tracing::warn!(%error, "cannot commit progress; will try again");
                    done.run_until_cancelled(tokio::time::sleep(RECHECK)).await;
                }
                Err(error) => {
                    self.mailbox.cancel();
                    return Err(error);
                }
            }
        }
    }

    /// Outlasts a full disk or a database that is down, so that neither costs a job.
    async fn persist<T, F>(&self, call: impl Fn() -> F) -> store::Result<T>
    where
        F: Future<Output = store::Result<T>>,
    {
        while !self.mailbox.cancelled.load(Ordering::Relaxed) {
            match call().await {
                Err(error) if error.is_transient() => {
                    tracing::warn!(%error, "the database failed; will try again")
                }
                outcome => return outcome,
            }
            tokio::time::sleep(RECHECK).await;
        }
        Err(store::Error::LeaseLost)
    }
}

fn failed(code: FailureCode, reason: impl ToString) -> Ending {
    Ending::Failed(Failure::new(code, reason))
}

#[derive(Default)]
struct Mailbox {
    update: Mutex<Update>,
    /// The job is no longer this worker's.
    cancelled: AtomicBool,
    overdue: AtomicBool,
    clock: Mutex<PhaseClock>,
}

impl Mailbox {
    fn take(&self) -> Update {
        std::mem::take(&mut self.update.lock())
    }

    fn time(&self, phase: &'static str) {
        self.clock.lock().enter(phase);
    }

    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Observer for Mailbox {
    fn progress(&self, progress: Progress) {
        self.time(progress.phase);
        self.update.lock().enter(progress.phase);
    }

    fn iteration(&self, iteration: Iteration) {
        // Packed before the lock is taken, since tokio's threads take it too.
        let mut packed = Update::default();
        packed.push(iteration);
        self.update.lock().append(packed);
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed) || self.overdue.load(Ordering::Relaxed)
    }
}
