//! Memory and threads for reading uploads, once they have arrived whole. Small uploads have their
//! own, so that none waits behind a large one.

use std::sync::Arc;

use axum::body::Body;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::budget::{Budget, Reserved};
use super::spool::Spool;
use super::{Config, Problem};
use crate::formats::Limits;
use crate::worker::{Pool, Priority};

const SMALL_BYTES: usize = 1 << 20;
const MEMORY_PER_SMALL_BYTE: usize = 64;

pub struct Intake {
    config: Config,
    places: Arc<Semaphore>,
    disk: Arc<Budget>,
    small: Arc<Reader>,
    large: Arc<Reader>,
}

struct Reader {
    memory: Budget,
    pool: Pool,
}

impl Intake {
    pub fn new(config: &Config) -> Arc<Self> {
        let reader = |name, priority, memory| {
            Arc::new(Reader { memory: Budget::new(memory), pool: Pool::new(name, config.threads, priority) })
        };
        Arc::new(Self {
            config: config.clone(),
            places: Arc::new(Semaphore::new(config.uploads)),
            disk: Arc::new(Budget::new(config.upload_disk)),
            small: reader("read-small", Priority::High, config.memory.small_uploads),
            large: reader("read-large", Priority::Low, config.memory.large_uploads),
        })
    }

    /// The body that is given back is for [`Upload::spool`].
    pub fn admit(self: &Arc<Self>, body: Body) -> Result<(Upload, Body), Problem> {
        let busy = |_| Problem::busy("too_many_uploads", "too many uploads are in flight (--max-uploads)");
        let _place = self.places.clone().try_acquire_owned().map_err(busy)?;
        let (spool, body) = Spool::new(body, &self.config, self.disk.clone())?;
        Ok((Upload { spool, intake: self.clone(), _place, memory: None }, body))
    }
}

/// One request with a body. Keep it until what was read has been stored.
pub struct Upload {
    pub spool: Spool,
    intake: Arc<Intake>,
    _place: OwnedSemaphorePermit,
    memory: Option<Arc<Reserved>>,
}

impl Upload {
    /// Runs work on `bytes` of the body that needs no more memory.
    pub async fn scan<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let Intake { small, large, .. } = &*self.intake;
        if bytes <= SMALL_BYTES { small } else { large }.pool.run(work).await?
    }

    /// Calls `read` with memory in proportion to `bytes`. If that is too little, as for a file that
    /// is tightly compressed, calls it again with all the memory for large uploads.
    pub async fn read<T, F>(&mut self, bytes: usize, read: impl Fn(Room) -> F) -> Result<T, Problem>
    where
        F: Future<Output = Result<T, Problem>>,
    {
        let (small, large) = (self.intake.small.clone(), self.intake.large.clone());
        let likely = bytes.saturating_mul(MEMORY_PER_SMALL_BYTE).max(SMALL_BYTES);
        if bytes <= SMALL_BYTES && likely <= small.memory.bytes {
            match read(self.room(likely, small).await).await {
                Err(problem) if problem.is_over_limit() => self.memory = None,
                outcome => return outcome,
            }
        }
        read(self.room(large.memory.bytes, large).await).await.map_err(Problem::with_limit_flags)
    }

    async fn room(&mut self, bytes: usize, reader: Arc<Reader>) -> Room {
        let memory = self.memory.insert(Arc::new(reader.memory.reserve(bytes).await)).clone();
        Room { reader, memory, allowance: Allowance { bytes, limits: self.intake.config.limits } }
    }
}

/// Memory and threads for reading one request's files.
pub struct Room {
    reader: Arc<Reader>,
    memory: Arc<Reserved>,
    allowance: Allowance,
}

impl Room {
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(Allowance) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let Self { reader, memory, allowance } = self;
        // The work goes on if its client leaves, and so it holds the memory too.
        reader.pool.run(move || (work(allowance), memory).0).await?
    }
}

/// What is left of a [`Room`]'s memory.
pub struct Allowance {
    bytes: usize,
    limits: Limits,
}

impl Allowance {
    /// The limits under which each of so many files fits.
    pub fn limits(&self, files: usize) -> Limits {
        self.limits.within_memory(self.bytes / files.max(1))
    }

    pub fn spend(&mut self, bytes: u64) {
        self.bytes = self.bytes.saturating_sub(bytes as usize);
    }
}
