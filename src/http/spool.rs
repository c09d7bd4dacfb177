//! Takes in request bodies. All but the shortest go to temporary files, so a slow sender holds no
//! memory that another request needs.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use memmap2::Mmap;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::budget::{Budget, Reserved};
use super::{Config, Problem};

/// The most of one request that is kept in memory.
const MEMORY_BYTES: usize = 128 << 10;
/// A form's parser holds what it cannot place, and searches all of it again as more arrives.
const MOST_UNPLACED_BYTES: usize = 1 << 20;
/// Each byte at this rate earns a sender back the time that it took.
const SLOWEST_BYTES_PER_SECOND: f64 = 16_384.0;

/// Stores the body of one request, or the parts of its form.
pub struct Spool {
    disk: Arc<Budget>,
    in_memory: usize,
    /// Bytes that have arrived since any were last stored.
    unplaced: Arc<AtomicUsize>,
}

impl Spool {
    /// Gives the body back, held to the limits on size and speed. Its errors are [`Problem`]s.
    pub fn new(body: Body, config: &Config, disk: Arc<Budget>) -> Result<(Self, Body), Problem> {
        let (most, longest) = (config.upload_bytes.min(disk.bytes), config.client_timeout);
        let flag = if most == config.upload_bytes { "--max-upload" } else { "--upload-disk" };
        if body.size_hint().lower() > most as u64 {
            return Err(Problem::too_large(most, flag));
        }
        let spool = Self { disk, in_memory: 0, unplaced: Arc::default() };
        let start = (body.into_data_stream(), spool.unplaced.clone(), 0, longest);
        let pieces = stream::try_unfold(start, move |(mut pieces, unplaced, length, credit)| async move {
            let asked = Instant::now();
            let piece = timeout(credit, pieces.next()).await.map_err(|_| Problem::too_slow())?;
            let Some(piece) = piece else { return Ok(None) };
            let piece = piece.map_err(|_| Problem::malformed("the body ended early"))?;
            let length = length + piece.len();
            if length > most {
                return Err(Problem::too_large(most, flag));
            }
            if unplaced.fetch_add(piece.len(), Relaxed) > MOST_UNPLACED_BYTES {
                return Err(Problem::malformed("the form does not use the boundary in its Content-Type"));
            }
            let earned = Duration::from_secs_f64(piece.len() as f64 / SLOWEST_BYTES_PER_SECOND);
            let credit = (credit.saturating_sub(asked.elapsed()) + earned).min(longest);
            Ok(Some((piece, (pieces, unplaced, length, credit))))
        });
        Ok((spool, Body::from_stream(pieces)))
    }

    pub async fn store_body(&mut self, body: Body) -> Result<Bytes, Problem> {
        let pieces = body.into_data_stream();
        self.store(pieces.map_err(|error| Problem::behind(&error, "the body ended early"))).await
    }

    pub async fn store(
        &mut self,
        pieces: impl Stream<Item = Result<Bytes, Problem>>,
    ) -> Result<Bytes, Problem> {
        let (mut pieces, mut buffer, mut file) = (pin!(pieces), Vec::new(), None);
        while let Some(piece) = pieces.try_next().await? {
            self.unplaced.store(0, Relaxed);
            buffer.extend_from_slice(&piece);
            if buffer.len() > MEMORY_BYTES {
                file = Some(self.append(file, &mut buffer).await?);
            }
        }
        if file.is_none() && self.in_memory + buffer.len() <= MEMORY_BYTES {
            self.in_memory += buffer.len();
            return Ok(buffer.into_boxed_slice().into());
        }
        let (file, _disk) = self.append(file, &mut buffer).await?;
        // SAFETY: the file has no name, and this is its only handle, so nothing can change it.
        let map = unsafe { Mmap::map(&file) }.map_err(cannot_write)?;
        Ok(Bytes::from_owner(Mapped { map, _disk }))
    }

    /// Empties `buffer` into the file, which is made if there is none.
    async fn append(
        &self,
        file: Option<(File, Reserved)>,
        buffer: &mut Vec<u8>,
    ) -> Result<(File, Reserved), Problem> {
        let busy = || Problem::busy("too_many_uploads", "other uploads fill the space (--upload-disk)");
        let mut disk = self.disk.try_reserve(buffer.len()).ok_or_else(busy)?;
        let mut bytes = std::mem::take(buffer);
        let write = move || {
            let mut file = match file {
                None => tempfile::tempfile()?,
                Some((file, earlier)) => {
                    disk.merge(earlier);
                    file
                }
            };
            file.write_all(&bytes)?;
            bytes.clear();
            Ok(((file, disk), bytes))
        };
        let file;
        (file, *buffer) = spawn_blocking(write).await?.map_err(cannot_write)?;
        Ok(file)
    }
}

struct Mapped {
    map: Mmap,
    _disk: Reserved,
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.map
    }
}

fn cannot_write(error: io::Error) -> Problem {
    tracing::error!(%error, "cannot keep an upload in a temporary file");
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            let detail = "the upload cannot be kept: the temporary folder's disk is full or over its quota";
            Problem::new(StatusCode::INSUFFICIENT_STORAGE, "storage_full", detail)
        }
        _ => Problem::internal("the upload cannot be kept; the server's log has the details"),
    }
}
