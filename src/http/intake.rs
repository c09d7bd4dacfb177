//! Keeps uploads within their memory, from the first byte until they are stored.
//!
//! A body reserves its length before it is taken in. Reading it then gets a [`Room`], whose size
//! bounds what the readers accept. Small and large uploads have separate memory and threads for both
//! steps, so that no small one waits behind a large one.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use futures_util::{StreamExt, stream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::{Config, Problem};
use crate::formats::Limits;
use crate::worker::{Pool, Priority};

const SMALL_BYTES: usize = 1 << 20;
/// How long a body waits for memory before it is refused.
const PATIENCE: Duration = Duration::from_secs(5);
/// Each byte at this rate earns a sender back the time that it took.
const SLOWEST_BYTES_PER_SECOND: f64 = 16_384.0;

pub struct Intake {
    config: Config,
    places: Arc<Semaphore>,
    small: Lane,
    large: Lane,
}

struct Lane {
    bodies: Share,
    reading: Share,
    pool: Pool,
}

impl Intake {
    pub fn new(config: &Config) -> Arc<Self> {
        let lane = |name, priority, sixteenths: [usize; 2]| {
            let [bodies, reading] = sixteenths.map(|part| Share::new(config.upload_memory / 16 * part));
            Lane { bodies, reading, pool: Pool::new(name, config.threads, priority) }
        };
        Arc::new(Self {
            config: config.clone(),
            places: Arc::new(Semaphore::new(config.uploads)),
            small: lane("read-small", Priority::High, [1, 1]),
            large: lane("read-large", Priority::Low, [4, 10]),
        })
    }

    /// Gives the body back held to the limits. Its errors are [`Problem`]s.
    pub async fn admit(self: &Arc<Self>, body: Body) -> Result<(Upload, Body), Problem> {
        let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
        let busy = |_| Problem::busy("too_many_uploads", "too many uploads are in flight (--max-uploads)");
        let place = self.places.clone().try_acquire_owned().map_err(busy)?;
        let upload = Upload { intake: self.clone(), held: Arc::new(Mutex::new(vec![place])) };
        upload.reserve(0, announced).await?;

        let longest = self.config.client_timeout;
        let start = (body.into_data_stream(), upload.clone(), 0, announced, longest);
        let pieces =
            stream::try_unfold(start, move |(mut pieces, upload, length, mut reserved, credit)| async move {
                let asked = std::time::Instant::now();
                let piece = timeout(credit, pieces.next()).await.map_err(|_| Problem::too_slow())?;
                let Some(piece) = piece else { return Ok::<_, Problem>(None) };
                let piece = piece.map_err(|_| Problem::malformed("the body ended early"))?;
                let earned = Duration::from_secs_f64(piece.len() as f64 / SLOWEST_BYTES_PER_SECOND);
                let credit = (credit.saturating_sub(asked.elapsed()) + earned).min(longest);
                let length = length + piece.len();
                if length > reserved {
                    reserved = upload.reserve(reserved, length).await?;
                }
                Ok(Some((piece, (pieces, upload, length, reserved, credit))))
            });
        Ok((upload, Body::from_stream(pieces)))
    }

    fn lane(&self, bytes: usize) -> &Lane {
        if bytes <= SMALL_BYTES.min(self.small.bodies.bytes) { &self.small } else { &self.large }
    }
}

/// What one request holds. It is given back when the last clone goes, so work that outlives its
/// client keeps one.
#[derive(Clone)]
pub struct Upload {
    intake: Arc<Intake>,
    held: Arc<Mutex<Vec<OwnedSemaphorePermit>>>,
}

impl Upload {
    /// Runs work on `bytes` of the body that needs no more memory.
    pub async fn scan<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.run(self.intake.lane(bytes), work).await
    }

    /// Calls `read` with room in proportion to `bytes`. If that is too little, as for a file that is
    /// tightly compressed, calls it again with all the room there is.
    pub async fn read<T, F>(&self, bytes: usize, read: impl Fn(Room) -> F) -> Result<T, Problem>
    where
        F: Future<Output = Result<T, Problem>>,
    {
        const ROOM_PER_BYTE: usize = 64;
        let Intake { small, large, config, .. } = &*self.intake;
        let room = |bytes, is_small| Room { upload: self.clone(), bytes, is_small, limits: config.limits };
        let likely = (bytes * ROOM_PER_BYTE).max(SMALL_BYTES);
        if bytes <= SMALL_BYTES && likely <= small.reading.bytes {
            self.hold(small.reading.take(likely).await);
            match read(room(likely, true)).await {
                Err(problem) if problem.is_over_limit() => drop(self.release_last()),
                outcome => return outcome,
            }
        }
        self.hold(large.reading.take(large.reading.bytes).await);
        read(room(large.reading.bytes, false)).await.map_err(Problem::with_limit_flags)
    }

    /// Grows the body's reservation to hold `length`, and returns its new size.
    async fn reserve(&self, reserved: usize, length: usize) -> Result<usize, Problem> {
        const STEP: usize = 16 << 10;
        let Intake { config, large, .. } = &*self.intake;
        let most = config.upload_bytes.min(large.bodies.bytes);
        if length > most {
            let flag = if most == config.upload_bytes { "--max-upload" } else { "--upload-memory" };
            return Err(Problem::too_large(most, flag));
        }
        let length = length.next_multiple_of(STEP).min(most);
        let permit = timeout(PATIENCE, self.intake.lane(length).bodies.take(length - reserved)).await;
        let busy = |_| Problem::busy("too_many_uploads", "other uploads fill the memory (--upload-memory)");
        self.hold(permit.map_err(busy)?);
        Ok(length)
    }

    async fn run<T: Send + 'static>(
        &self,
        lane: &Lane,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let held = self.held.clone();
        let is_large = std::ptr::eq(lane, &self.intake.large);
        let run = move || {
            let outcome = work();
            if is_large {
                return_freed_memory();
            }
            drop(held);
            outcome
        };
        lane.pool.run(run).await?
    }

    fn hold(&self, permit: OwnedSemaphorePermit) {
        self.held.lock().unwrap_or_else(PoisonError::into_inner).push(permit);
    }

    fn release_last(&self) -> Option<OwnedSemaphorePermit> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }
}

/// glibc keeps what each thread frees for that thread, so uploads read in turn would add up.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and may be made from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Memory and threads for reading one request's files.
pub struct Room {
    upload: Upload,
    bytes: usize,
    is_small: bool,
    limits: Limits,
}

impl Room {
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(Allowance) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let Intake { small, large, .. } = &*self.upload.intake;
        let allowance = Allowance { bytes: self.bytes, limits: self.limits };
        self.upload.run(if self.is_small { small } else { large }, move || work(allowance)).await
    }
}

/// What is left of a [`Room`].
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

/// Memory that is handed out in order of asking.
struct Share {
    kibibytes: Arc<Semaphore>,
    bytes: usize,
}

impl Share {
    fn new(bytes: usize) -> Self {
        let kibibytes = (bytes / 1024).min(u32::MAX as usize);
        Self { kibibytes: Arc::new(Semaphore::new(kibibytes)), bytes: kibibytes * 1024 }
    }

    async fn take(&self, bytes: usize) -> OwnedSemaphorePermit {
        let taken = self.kibibytes.clone().acquire_many_owned(bytes.div_ceil(1024) as u32).await;
        taken.expect("the semaphore is never closed")
    }
}
