//! Connections, migrations, and the little that differs between the two engines.

use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::{Any, AnyPool, Executor, Row};

use super::sqlite::{self, SoleUse};
pub(super) use super::statement::Statement;
use super::statement::{TIMEOUT, within};
use super::{Error, Location, Result, fault, postgres};

pub(super) type Transaction = sqlx::Transaction<'static, Any>;

struct Dialect {
    /// The database's clock, in milliseconds since 1970.
    now: &'static str,
    skip_locked: &'static str,
    /// Makes other writers of the rows wait, but not those who only refer to them.
    locked: &'static str,
    begin: &'static str,
    /// A condition that is false on a standby server.
    writable: &'static str,
    /// A file cannot fall silent as a connection can.
    timeout: Option<Duration>,
    migrator: Migrator,
}

static SQLITE: Dialect = Dialect {
    now: "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
    skip_locked: "",
    locked: "",
    begin: "BEGIN IMMEDIATE",
    writable: "true",
    timeout: None,
    migrator: sqlx::migrate!("migrations/sqlite"),
};

static POSTGRES: Dialect = Dialect {
    now: "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
    skip_locked: "FOR UPDATE SKIP LOCKED",
    locked: "FOR NO KEY UPDATE",
    begin: "BEGIN",
    writable: "current_setting('transaction_read_only') = 'off'",
    timeout: Some(TIMEOUT),
    migrator: sqlx::migrate!("migrations/postgres"),
};

pub(super) struct Database {
    pub readers: AnyPool,
    /// For SQLite a single connection, so that writers queue here and never meet a locked database.
    pub writers: AnyPool,
    dialect: &'static Dialect,
    sole_use: Option<SoleUse>,
}

impl Database {
    pub async fn open(location: &Location) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let database = match location {
            Location::Sqlite(path) => {
                let (readers, writers, sole_use) = sqlite::open(path).await?;
                Self { readers, writers, dialect: &SQLITE, sole_use: Some(sole_use) }
            }
            Location::Postgres(url) => {
                let pool = postgres::connect(url).await?;
                Self { readers: pool.clone(), writers: pool, dialect: &POSTGRES, sole_use: None }
            }
        };
        // Even with nothing to do, migrating needs the right to create tables.
        if !database.is_migrated().await.unwrap_or(false) {
            database.dialect.migrator.run(&database.writers).await.map_err(|error| match error {
                MigrateError::VersionMissing(_) => {
                    cannot_open("a newer release of iteralign wrote it; use that release or a later one")
                }
                error => cannot_open(error),
            })?;
        }
        Ok(database)
    }

    async fn is_migrated(&self) -> Result<bool> {
        let select = self.query("SELECT checksum FROM _sqlx_migrations WHERE success ORDER BY version");
        let rows = select.fetch_all(&self.writers).await?;
        let applied = rows.iter().map(|row| row.try_get::<&[u8], _>(0).ok());
        Ok(applied.eq(self.dialect.migrator.iter().map(|migration| Some(&*migration.checksum))))
    }

    /// Succeeds if the database answers and takes writes.
    pub async fn check(&self) -> Result<()> {
        let select = format!("SELECT (SELECT 1 FROM jobs LIMIT 1) WHERE {}", self.dialect.writable);
        let row = self.query(&select).fetch_optional(&self.readers).await?;
        row.map(drop).ok_or_else(|| cannot_open("it is read-only"))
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
        Statement::new(sql.replace("{locked}", self.dialect.locked), self.dialect.timeout)
    }

    pub async fn begin(&self) -> Result<Transaction> {
        Ok(within(self.dialect.timeout, self.writers.begin_with(self.dialect.begin)).await?)
    }

    /// Refuses new data that would take the last of SQLite's disk.
    pub fn check_room(&self, bytes: usize) -> Result<()> {
        self.sole_use.as_ref().map_or(Ok(()), |file| file.check_room(bytes))
    }

    /// Gives free space back to the file system. PostgreSQL's autovacuum needs no help.
    pub async fn shrink(&self) -> Result<()> {
        if self.is_postgres() { Ok(()) } else { sqlite::shrink(&self.writers).await }
    }
}

/// `name` is that of the fault points on either side.
pub(super) async fn commit(transaction: Transaction, name: &str) -> Result<()> {
    fault::point(format_args!("before-{name}"));
    let timeout = (transaction.backend_name() != "SQLite").then_some(TIMEOUT);
    within(timeout, transaction.commit()).await?;
    fault::point(format_args!("after-{name}"));
    Ok(())
}

pub(super) fn pool(connections: u32, setup: &'static str) -> AnyPoolOptions {
    AnyPoolOptions::new().max_connections(connections).acquire_timeout(Duration::from_secs(10)).after_connect(
        move |connection, _| Box::pin(async move { connection.execute(setup).await.map(drop) }),
    )
}

pub(super) fn cannot_open(reason: impl ToString) -> Error {
    Error::Open(reason.to_string())
}
