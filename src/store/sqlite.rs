//! The SQLite file: opening it for one process, its disk, and copying it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyPool, ConnectOptions, Executor};

use super::database::{cannot_open, pool};
use super::{Error, Result};

/// The first two take effect only in a new file, and only before the journal mode is set.
const WRITER: &str = "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864";
const READER: &str = "PRAGMA query_only = ON";

/// Proves that no other process uses the file, so a job found running has lost its worker.
pub(super) struct SoleUse(File);

/// The readers, and the one writer.
pub(super) async fn open(path: &Path) -> Result<(AnyPool, AnyPool, SoleUse)> {
    let failed = |error| cannot_open(format!("{}: {error}", path.display()));
    let path = create(path).map_err(failed)?;
    let sole_use = lock(&path).await.map_err(failed)?;
    let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    let url = format!("sqlite://{escaped}");
    let connect = async |connections, setup| {
        let options = pool(connections, setup).test_before_acquire(false).min_connections(1);
        options.idle_timeout(None).max_lifetime(None).connect(&url).await.map_err(cannot_open)
    };
    let writers = connect(1, WRITER).await?;
    Ok((connect(4, READER).await?, writers, sole_use))
}

/// Makes the file if there is none, for this user alone; SQLite gives its other files the same mode.
/// Returns its path without symbolic links, so that every name of it has the same lock.
fn create(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(&path)?;
    path.canonicalize()
}

/// Locks a file beside the database, waiting a little for a predecessor that is on its way out.
async fn lock(database: &Path) -> io::Result<SoleUse> {
    let file = File::create(database.with_added_extension("lock"))?;
    for _ in 0..250 {
        match file.try_lock() {
            Ok(()) => return Ok(SoleUse(file)),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(20)).await,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::Error::other("another iteralign process is using it; several processes need PostgreSQL"))
}

impl SoleUse {
    /// Refuses new data that would take the last of the disk, since deleting needs room too.
    pub fn check_room(&self, bytes: usize) -> Result<()> {
        const HEADROOM: u64 = 32 << 20;
        let Some((free, size)) = self.disk_space() else { return Ok(()) };
        // The bytes go to the log, and from there to the file.
        if free < 2 * bytes as u64 + HEADROOM.min(size / 4) { Err(Error::Full) } else { Ok(()) }
    }

    /// The free and total bytes of the file's disk.
    #[cfg(unix)]
    fn disk_space(&self) -> Option<(u64, u64)> {
        let disk = rustix::fs::fstatvfs(&self.0).ok()?;
        Some((disk.f_bavail.saturating_mul(disk.f_frsize), disk.f_blocks.saturating_mul(disk.f_frsize)))
    }

    #[cfg(not(unix))]
    fn disk_space(&self) -> Option<(u64, u64)> {
        None
    }
}

/// Gives free pages back to the file system, a few megabytes a transaction. Less than one is left for reuse.
pub(super) async fn shrink(writers: &AnyPool) -> Result<()> {
    const SPARE_PAGES: i64 = 128;
    const STEP: (i64, &str) = (1024, "PRAGMA incremental_vacuum(1024)");
    // Every writer would wait with a checkpoint that waited for a long reader, such as a backup.
    const CHECKPOINT: &str =
        "PRAGMA busy_timeout = 50; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 5000";
    let free: i64 = sqlx::query_scalar("PRAGMA freelist_count").fetch_one(writers).await?;
    if free > SPARE_PAGES {
        for _ in 0..=free / STEP.0 {
            writers.execute(STEP.1).await?;
        }
        writers.execute(CHECKPOINT).await?;
    }
    Ok(())
}

/// Writes a consistent copy of a database that may be in use. The copy appears whole or not at all.
pub async fn back_up(database: &Path, copy: &Path) -> io::Result<()> {
    let named = |path: &Path, error| io::Error::other(format!("{}: {error}", path.display()));
    let database = database.canonicalize().map_err(|error| named(database, error.to_string()))?;
    let copy = std::path::absolute(copy)?;
    // SQLite would apply such a log to the copy.
    let has_log =
        copy.file_name().is_some_and(|name| copy.with_file_name(format!("{}-wal", name.display())).exists());
    if has_log || copy.canonicalize().is_ok_and(|copy| copy == database) {
        return Err(named(
            &copy,
            "this is a database in use, or has the -wal file of one; choose another name".into(),
        ));
    }
    let folder = copy.parent().unwrap_or(&copy);
    let partial =
        tempfile::NamedTempFile::new_in(folder).map_err(|error| named(folder, error.to_string()))?;
    let write = async {
        let mut connection =
            SqliteConnectOptions::new().filename(&database).read_only(true).connect().await?;
        // Fails on a file that is not iteralign's.
        connection.execute("SELECT 1 FROM jobs, chunks LIMIT 1").await?;
        sqlx::query("VACUUM INTO $1").bind(partial.path().to_string_lossy()).execute(&mut connection).await
    };
    write.await.map_err(|error| named(&database, error.to_string()))?;
    partial.as_file().sync_all()?;
    partial.persist(&copy).map_err(|error| named(&copy, error.to_string()))?;
    Ok(())
}
