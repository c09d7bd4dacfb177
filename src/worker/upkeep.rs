//! What every process does now and then: it rescues the jobs of dead workers, and frees space.

use std::time::Duration;

use tokio::time::sleep;

use super::Worker;
use crate::metrics::METRICS;
use crate::store::{self, Failure, RECHECK};

const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

impl Worker {
    pub(super) async fn keep_up(&self) {
        let recover = async {
            loop {
                sleep(RECHECK).await;
                self.recover(false).await;
            }
        };
        let sweep = async {
            loop {
                if let Err(error) = self.store.sweep().await {
                    tracing::warn!(%error, "cannot free deleted data");
                }
                sleep(SWEEP_INTERVAL).await;
            }
        };
        tokio::select! {
            () = recover => {}
            () = sweep => {}
            () = self.stop.cancelled() => {}
        }
    }

    /// Requeues the jobs whose leases have run out. A process that starts alone takes `all`
    /// without waiting, since their worker was its predecessor.
    pub(super) async fn recover(&self, all: bool) {
        if let Err(error) = self.try_recover(all).await {
            tracing::warn!(%error, "cannot recover abandoned jobs");
        }
    }

    async fn try_recover(&self, all: bool) -> store::Result<()> {
        for (lease, earlier_crashes) in self.store.lapsed_leases(all).await? {
            if self.running().contains(&lease.job) {
                continue;
            }
            let crashes = earlier_crashes + 1;
            let failure = (crashes >= self.config.max_attempts).then(|| Failure {
                code: "worker_lost".into(),
                message: format!(
                    "the job's worker died in {crashes} attempts, most likely for lack of memory"
                ),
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
}
