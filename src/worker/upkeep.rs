//! What every process does now and then: it rescues the jobs of dead workers, and frees space.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::Worker;
use crate::metrics::METRICS;
use crate::store::{self, Failure, FailureCode, Lease, RECHECK};

const SWEEP_INTERVAL: Duration = Duration::from_secs(60);
/// So long without an answer means that the database was away, for the workers too.
const OUTAGE: Duration = Duration::from_secs(3);
/// The time that workers get after an outage to reconnect and renew their leases.
const AMNESTY: Duration = Duration::from_secs(5);

impl Worker {
    pub(super) async fn keep_up(&self) {
        self.drain
            .run_until_cancelled(async { tokio::join!(self.watch_leases(), self.watch_queue(), self.tidy()) })
            .await;
    }

    /// For a process that starts alone: the worker of any running job was its predecessor.
    pub(super) async fn retake_all(&self) {
        let retake = async { self.revoke(self.store.lapsed_leases(true).await?, true).await };
        retake.await.unwrap_or_else(cannot_recover);
    }

    async fn watch_leases(&self) {
        // A process that starts cannot know that there was no outage.
        let (mut answered_at, mut amnesty_until) = (Instant::now(), Instant::now() + AMNESTY);
        loop {
            let look = async {
                let lapsed = self.store.lapsed_leases(false).await?;
                if std::mem::replace(&mut answered_at, Instant::now()).elapsed() > OUTAGE {
                    amnesty_until = answered_at + AMNESTY;
                }
                if answered_at < amnesty_until { Ok(()) } else { self.revoke(lapsed, false).await }
            };
            look.await.unwrap_or_else(cannot_recover);
            sleep(RECHECK).await;
        }
    }

    /// Requeues the jobs of these leases, or fails those that have lost too many workers.
    async fn revoke(&self, leases: Vec<(Lease, u32)>, all: bool) -> store::Result<()> {
        for (lease, earlier_crashes) in leases {
            if self.running.lock().contains_key(&lease) {
                continue;
            }
            let crashes = earlier_crashes + 1;
            let failure = (crashes >= self.config.max_attempts).then(|| {
                let message =
                    format!("the job's worker died in {crashes} attempts, most likely for lack of memory");
                Failure::new(FailureCode::WorkerLost, message)
            });
            match self.store.revoke(&lease, all, failure.as_ref()).await {
                Ok(()) => {
                    let failed = failure.inspect(|failure| METRICS.job_failed(&failure.code)).is_some();
                    tracing::warn!(job_id = lease.job, crashes, failed, "a job lost its worker");
                }
                Err(store::Error::LeaseLost) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    async fn tidy(&self) {
        let retention = self.config.retention;
        loop {
            if let Some(period) = retention {
                match self.store.expire(period).await {
                    Ok([0, 0]) => {}
                    Ok([jobs, graphs]) => tracing::info!(jobs, graphs, "deleted what was past its retention"),
                    Err(error) => tracing::warn!(%error, "cannot delete old data"),
                }
            }
            if let Err(error) = self.store.sweep().await {
                tracing::warn!(%error, "cannot free deleted data");
            }
            sleep(retention.unwrap_or(SWEEP_INTERVAL).clamp(RECHECK, SWEEP_INTERVAL)).await;
        }
    }
}

fn cannot_recover(error: store::Error) {
    tracing::warn!(%error, "cannot recover abandoned jobs");
}
