//! Connections, migrations, and the little that differs between the two engines.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use sqlx::any::{AnyArguments, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::query::Query;
use sqlx::{Any, AnyPool, AssertSqlSafe, Executor};

use super::{Error, Result, fault};

pub(super) type Statement = Query<'static, Any, AnyArguments>;
pub(super) type Transaction = sqlx::Transaction<'static, Any>;

/// Where the database is. It has no `Debug`, since a URL may hold a password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

impl FromStr for Location {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        match url.split_once("://") {
            Some(("sqlite", "" | ":memory:")) => Err("SQLite needs a file, as in sqlite://iteralign.db"),
            Some(("sqlite", path)) => Ok(Self::Sqlite(path.into())),
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.into())),
            _ => Err("expected sqlite://PATH or postgres://USER@HOST/DATABASE"),
        }
    }
}

struct Dialect {
    /// The database's clock, in milliseconds since 1970.
    now: &'static str,
    skip_locked: &'static str,
    /// Makes other writers of the rows wait, but not those who only refer to them.
    locked: &'static str,
    begin: &'static str,
    migrator: Migrator,
}

static SQLITE: Dialect = Dialect {
    now: "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
    skip_locked: "",
    locked: "",
    begin: "BEGIN IMMEDIATE",
    migrator: sqlx::migrate!("migrations/sqlite"),
};

static POSTGRES: Dialect = Dialect {
    now: "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
    skip_locked: "FOR UPDATE SKIP LOCKED",
    locked: "FOR NO KEY UPDATE",
    begin: "BEGIN",
    migrator: sqlx::migrate!("migrations/postgres"),
};

/// The first two take effect only in a new file, and only before the journal mode is set.
const SQLITE_WRITER: &str = "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864";
const SQLITE_READER: &str = "PRAGMA query_only = ON";
/// A process that freezes inside a transaction must not hold its job's row for ever.
const POSTGRES_SESSION: &str = "SET idle_in_transaction_session_timeout = '10s'";

pub(super) struct Database {
    pub readers: AnyPool,
    /// For SQLite a single connection, so that writers queue here and never meet a locked database.
    pub writers: AnyPool,
    dialect: &'static Dialect,
    /// Proves that no other process uses the SQLite file, so a job found running has lost its worker.
    sole_use: Option<File>,
}

impl Database {
    pub async fn open(location: &Location) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let database = match location {
            Location::Sqlite(path) => Self::open_sqlite(path).await?,
            Location::Postgres(url) => {
                // Connections are tested before use, so that a restart of PostgreSQL fails no request.
                let pool = pool(8, POSTGRES_SESSION).connect(url).await.map_err(|error| match error {
                    sqlx::Error::PoolTimedOut => {
                        cannot_open("PostgreSQL is not running there, or has no connection to spare")
                    }
                    error => cannot_open(error),
                })?;
                Self { readers: pool.clone(), writers: pool, dialect: &POSTGRES, sole_use: None }
            }
        };
        database.dialect.migrator.run(&database.writers).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => {
                cannot_open("a newer release of iteralign wrote it; use that release or a later one")
            }
            error => cannot_open(error),
        })?;
        Ok(database)
    }

    async fn open_sqlite(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).map_err(cannot_open)?;
        let sole_use =
            lock(&path).await.map_err(|error| cannot_open(format!("{}: {error}", path.display())))?;
        let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
        let url = format!("sqlite://{escaped}?mode=rwc");
        let connect = async |connections, setup| {
            let options = pool(connections, setup).test_before_acquire(false).min_connections(1);
            options.idle_timeout(None).max_lifetime(None).connect(&url).await.map_err(cannot_open)
        };
        let writers = connect(1, SQLITE_WRITER).await?;
        let readers = connect(4, SQLITE_READER).await?;
        Ok(Self { readers, writers, dialect: &SQLITE, sole_use: Some(sole_use) })
    }

    pub fn is_postgres(&self) -> bool {
        self.sole_use.is_none()
    }

    /// A statement in which `{now}`, `{locked}` and `{skip_locked}` stand for this engine's words.
    /// Values are always bound, never written into `sql`.
    ///
    /// Read a write's `RETURNING` with `fetch_all`: SQLite yields the first row before it commits.
    pub fn query(&self, sql: &str) -> Statement {
        let sql = sql.replace("{now}", self.dialect.now).replace("{skip_locked}", self.dialect.skip_locked);
        sqlx::query(AssertSqlSafe(sql.replace("{locked}", self.dialect.locked)))
    }

    pub async fn begin(&self) -> Result<Transaction> {
        Ok(self.writers.begin_with(self.dialect.begin).await?)
    }

    /// Refuses new data that would take the last of SQLite's disk, since deleting needs room too.
    pub fn check_room(&self, bytes: usize) -> Result<()> {
        const HEADROOM: u64 = 32 << 20;
        let Some((free, size)) = self.sole_use.as_ref().and_then(disk_space) else { return Ok(()) };
        // The bytes go to the log, and from there to the file.
        if free < 2 * bytes as u64 + HEADROOM.min(size / 4) { Err(Error::Full) } else { Ok(()) }
    }

    /// Gives free pages back to the file system, a few megabytes a transaction. Less than one is
    /// left for reuse. PostgreSQL's autovacuum needs no help.
    pub async fn shrink(&self) -> Result<()> {
        const SPARE_PAGES: i64 = 128;
        const PAGES_PER_STEP: i64 = 1024;
        if self.is_postgres() {
            return Ok(());
        }
        let free: i64 = sqlx::query_scalar("PRAGMA freelist_count").fetch_one(&self.writers).await?;
        if free > SPARE_PAGES {
            for _ in 0..=free / PAGES_PER_STEP {
                self.query(&format!("PRAGMA incremental_vacuum({PAGES_PER_STEP})"))
                    .execute(&self.writers)
                    .await?;
            }
            self.writers.execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        }
        Ok(())
    }
}

/// `name` is that of the fault points on either side.
pub(super) async fn commit(transaction: Transaction, name: &str) -> Result<()> {
    fault::point(format_args!("before-{name}"));
    transaction.commit().await?;
    fault::point(format_args!("after-{name}"));
    Ok(())
}

fn pool(connections: u32, setup: &'static str) -> AnyPoolOptions {
    AnyPoolOptions::new().max_connections(connections).acquire_timeout(Duration::from_secs(10)).after_connect(
        move |connection, _| Box::pin(async move { connection.execute(setup).await.map(drop) }),
    )
}

/// Locks a file beside the database, waiting a little for a predecessor that is on its way out.
async fn lock(database: &Path) -> std::io::Result<File> {
    fs::create_dir_all(database.parent().unwrap_or(database))?;
    let file = File::create(database.with_added_extension("lock"))?;
    for _ in 0..250 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(20)).await,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(std::io::Error::other("another iteralign process is using it; several processes need PostgreSQL"))
}

/// The free and total bytes of the file's disk.
#[cfg(unix)]
#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
fn disk_space(file: &File) -> Option<(u64, u64)> {
    let mut disk = std::mem::MaybeUninit::uninit();
    // SAFETY: the file is open, and a call that succeeds has filled the struct.
    let disk = unsafe {
        (libc::fstatvfs(std::os::fd::AsRawFd::as_raw_fd(file), disk.as_mut_ptr()) == 0)
            .then(|| disk.assume_init())?
    };
    let bytes = |blocks| (blocks as u64).saturating_mul(disk.f_frsize as u64);
    Some((bytes(disk.f_bavail), bytes(disk.f_blocks)))
}

#[cfg(not(unix))]
fn disk_space(_: &File) -> Option<(u64, u64)> {
    None
}

fn cannot_open(reason: impl ToString) -> Error {
    Error::Open(reason.to_string())
}
