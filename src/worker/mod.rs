//! Claims jobs, runs each on a rayon pool of its own, and commits what the engine reports.

mod attempt;
mod pool;
mod unfit;
mod upkeep;

pub use pool::{Panicked, Pool, Priority};

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::task::{JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::job::ByteSize;
use crate::store::{Capacity, Claim, Lane, Lease, Store, Topic};

#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// How many large jobs run at once, and how many small ones beside them.
    pub workers: usize,
    /// Threads for each job.
    pub threads: usize,
    pub job_memory: ByteSize,
    /// How long a silent worker keeps its job.
    pub lease: Duration,
    /// A job fails when its worker has died this many times.
    pub max_attempts: u32,
    /// How long ended jobs and unused graphs are kept; `None` is for ever.
    pub retention: Option<Duration>,
    /// The longest that any job may run.
    pub time_limit: Option<Duration>,
    /// How long a job that is too large for every worker waits for a larger one.
    pub unfit_timeout: Duration,
}

struct Worker {
    store: Store,
    config: Config,
    drain: CancellationToken,
    stop: CancellationToken,
    /// The jobs that run here, and whether each is a suspect. They are alive, whatever their leases say.
    running: Mutex<HashMap<Lease, bool>>,
    /// The lanes claim in turn, or each could take a suspect at the same moment.
    claiming: tokio::sync::Mutex<()>,
}

/// The two steps in which a process ends.
#[derive(Clone)]
pub struct Shutdown {
    /// Take no more jobs. It follows from `stop` too.
    pub drain: CancellationToken,
    /// Requeue the running jobs, and take no more requests.
    pub stop: CancellationToken,
}

impl Default for Shutdown {
    fn default() -> Self {
        let stop = CancellationToken::new();
        Self { drain: stop.child_token(), stop }
    }
}

/// Retakes the jobs of a predecessor, then starts a task that ends once the process drains and no
/// job runs here. With no workers it only does the upkeep.
pub async fn start(store: Store, config: Config, Shutdown { drain, stop }: Shutdown) -> JoinHandle<()> {
    let worker = Arc::new(Worker {
        store,
        config,
        drain,
        stop,
        running: Mutex::default(),
        claiming: Default::default(),
    });
    if !worker.store.is_shared() {
        worker.retake_all().await;
    }
    tokio::spawn(async move {
        tokio::join!(worker.serve(Lane::Small), worker.serve(Lane::Large), worker.keep_up());
    })
}

impl Worker {
    async fn serve(self: &Arc<Self>, lane: Lane) {
        let mut queued = self.store.subscribe(Topic::Queued(lane));
        let new_pool = || Pool::new(lane.name(), self.config.threads, Priority::of(lane));
        let mut idle: Vec<Pool> = (0..self.config.workers).map(|_| new_pool()).collect();
        let mut attempts = JoinSet::new();
        let mut charges = HashMap::new();
        while !self.drain.is_cancelled() {
            let used = (!charges.is_empty()).then(|| charges.values().map(|(_, bytes)| bytes).sum());
            if !idle.is_empty()
                && let Some(claim) = self.claim(lane, used).await
            {
                let bytes = if claim.suspect { self.memory(lane) } else { claim.memory_bytes };
                let (lease, pool) = (claim.lease.clone(), idle.pop().unwrap_or_else(new_pool));
                let span = tracing::info_span!("job", job_id = lease.job, attempt = lease.attempt);
                let task = attempts.spawn(attempt::run(self.clone(), claim, pool).instrument(span));
                charges.insert(task.id(), (lease, bytes));
                continue;
            }
            tokio::select! {
                Some(ended) = attempts.join_next_with_id() => {
                    let (task, pool) = ended.unwrap_or_else(|panic| (panic.id(), new_pool()));
                    charges.remove(&task).map(|(lease, _)| self.running.lock().remove(&lease));
                    idle.push(pool);
                }
                () = queued.wait() => {}
                () = self.drain.cancelled() => {}
            }
        }
        while attempts.join_next().await.is_some() {}
    }

    /// `used` is the memory of the lane's running jobs, if it has any.
    async fn claim(&self, lane: Lane, used: Option<u64>) -> Option<Claim> {
        let _turn = self.claiming.lock().await;
        let capacity = Capacity {
            // With no other worker to leave it to, a job that is too large is taken, and fails.
            most_bytes: if self.store.is_shared() { self.config.job_memory.0 } else { u64::MAX },
            free_bytes: used.map(|used| self.memory(lane).saturating_sub(used)),
            takes_suspect: !self.running.lock().values().any(|&suspect| suspect),
        };
        let claimed = self.store.claim(lane, capacity, self.config.lease).await;
        let claim = claimed.inspect_err(|error| tracing::warn!(%error, "cannot claim a job")).ok()??;
        self.running.lock().insert(claim.lease.clone(), claim.suspect);
        Some(claim)
    }

    fn memory(&self, lane: Lane) -> u64 {
        match lane {
            Lane::Small => Lane::small_memory(self.config.job_memory),
            Lane::Large => self.config.job_memory.0,
        }
    }
}
