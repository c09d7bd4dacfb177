//! Notices the queued jobs that no worker can run, which would otherwise wait for ever in silence.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::Worker;
use crate::job::ByteSize;
use crate::metrics::METRICS;
use crate::store::{self, Failure, FailureCode};

const INTERVAL: Duration = Duration::from_secs(5);
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

impl Worker {
    pub(super) async fn watch_queue(&self) {
        let id = store::new_id();
        // By this process's clock, so that neither its start nor an outage counts against a job.
        let (mut unfit_since, mut warned_at) = (HashMap::new(), None::<Instant>);
        loop {
            let look = async {
                if self.config.workers > 0 && self.store.is_shared() && !self.drain.is_cancelled() {
                    self.store.report_worker(&id, self.config.job_memory.0).await?;
                }
                // Alone on its database, a worker takes every job, and fails one that is too large.
                if let Some(largest) = self.store.largest_worker().await? {
                    return self.fail_unfit(ByteSize(largest), std::mem::take(&mut unfit_since)).await;
                }
                if self.config.workers == 0 && warned_at.is_none_or(|at| at.elapsed() > WARNING_INTERVAL) {
                    let backlog = self.store.backlog().await?;
                    if backlog.oldest.iter().any(|(_, age)| *age >= INTERVAL / 2) {
                        tracing::warn!(backlog.queued, "jobs are queued, and no process runs jobs");
                        warned_at = Some(Instant::now());
                    }
                }
                Ok(HashMap::new())
            };
            let outcome = look.await.inspect_err(|error| tracing::warn!(%error, "cannot check the queue"));
            unfit_since = outcome.unwrap_or_default();
            tokio::time::sleep(INTERVAL).await;
        }
    }

    /// Returns the jobs that are too large and may still wait, each with when it was first seen so.
    async fn fail_unfit(
        &self,
        largest: ByteSize,
        earlier: HashMap<String, Instant>,
    ) -> store::Result<HashMap<String, Instant>> {
        let mut waiting = HashMap::new();
        for (job_id, needed) in self.store.queued_above(largest.0).await? {
            let needed = ByteSize(needed);
            let Some(&since) = earlier.get(&job_id) else {
                tracing::warn!(job_id, %needed, %largest, "no worker has the memory for a job");
                waiting.insert(job_id, Instant::now());
                continue;
            };
            if since.elapsed() < self.config.unfit_timeout {
                waiting.insert(job_id, since);
                continue;
            }
            let message = format!(
                "this job needs about {needed} of memory, and the largest worker has {largest}; \
                start one with a higher --job-memory and submit it again"
            );
            if self.store.fail_queued(&job_id, &Failure::new(FailureCode::JobTooLarge, message)).await? {
                METRICS.job_failed(FailureCode::JobTooLarge.name());
                tracing::warn!(job_id, %needed, %largest, "a job failed, since no worker had the memory for it");
            }
        }
        Ok(waiting)
    }
}
