//! All the SQL: graphs, the job queue, iterations and results, on SQLite or PostgreSQL.
//!
//! The database is the only state. The cache holds only what never changes, and signals only
//! save a wait: whoever listens for one also looks again after [`RECHECK`].

mod annotations;
mod backlog;
mod basis;
mod blobs;
mod cache;
mod claim;
mod database;
mod failure;
pub(crate) mod fault;
mod graphs;
mod iterations;
mod jobs;
mod location;
mod packing;
mod postgres;
mod queue;
mod retention;
mod signals;
mod sqlite;
mod statement;
mod submit;
mod webhooks;

pub use annotations::Annotations;
pub use backlog::Backlog;
pub use claim::{Capacity, Claim, Lane};
pub use failure::{Failure, FailureCode};
pub use graphs::{Description, GraphRecord, NewGraph};
pub use iterations::IterationRecord;
pub use jobs::{JobFilter, JobRecord, Progress, Status};
pub use location::Location;
pub use queue::{Ending, Lease, Update};
pub use signals::{RECHECK, Subscription, Topic};
pub use sqlite::back_up;
pub use submit::{Idempotency, JobGraph, NewJob};
pub use webhooks::WebhookStatus;

use std::sync::Arc;

use sqlx::error::ErrorKind;

use cache::Cache;
use database::Database;
use signals::Signals;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("a job needs this graph; delete its jobs first, which GET /jobs?graph=ID lists")]
    GraphInUse,
    #[error("this Idempotency-Key was used for a different request")]
    KeyReused,
    #[error("the job was cancelled, deleted or given to another worker")]
    LeaseLost,
    #[error("the database cannot be written: its disk is full, over its quota or failing")]
    Full,
    #[error("stored data is damaged: {0}")]
    Corrupt(String),
    #[error("cannot open the database: {0}")]
    Open(String),
    /// The statement or its values are at fault, so trying again would never end.
    #[error(transparent)]
    Rejected(sqlx::Error),
    #[error(transparent)]
    Database(sqlx::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whether the same call may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Full | Self::Database(_))
    }

    /// `instead` if a row refers to one that is missing, and otherwise the error as it is.
    fn if_dangling(error: sqlx::Error, instead: Self) -> Self {
        match error.as_database_error().map(|error| error.kind()) {
            Some(ErrorKind::ForeignKeyViolation) => instead,
            _ => error.into(),
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        // SQLite reports a quota, or a limit on a file's size, as a failed write.
        const SQLITE_FULL: [&str; 3] = ["13", "778", "4874"];
        const POSTGRES_FULL: &str = "53100";
        // Trying again would never end.
        const DAMAGED: [&str; 4] = ["11", "779", "XX001", "XX002"];
        match error.as_database_error().and_then(|error| error.code()).as_deref() {
            Some(code) if code == POSTGRES_FULL || SQLITE_FULL.contains(&code) => Self::Full,
            Some(code) if DAMAGED.contains(&code) => Self::Corrupt(error.to_string()),
            // PostgreSQL's classes for bad data, broken constraints and bad statements.
            Some(code) if code.len() == 5 && ["22", "23", "42"].contains(&&code[..2]) => {
                Self::Rejected(error)
            }
            _ => Self::Database(error),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}

/// A handle on the database; clones share it.
#[derive(Clone)]
pub struct Store {
    db: Arc<Database>,
    cache: Arc<Cache>,
    signals: Arc<Signals>,
}

impl Store {
    /// Opens the database, creating and migrating it as needed.
    pub async fn open(location: &Location, cache_bytes: u64) -> Result<Self> {
        let db = Arc::new(Database::open(location).await?);
        let store = Self { db, cache: Arc::new(Cache::new(cache_bytes)), signals: Arc::default() };
        match location {
            Location::Postgres(url) => store.relay_signals(url).await,
            Location::Sqlite(_) => {
                store.expire_loose_blobs().await?;
                store.make_webhooks_due().await?;
            }
        }
        Ok(store)
    }

    /// Whether other processes may be using the database too.
    pub fn is_shared(&self) -> bool {
        self.db.is_postgres()
    }

    /// Succeeds if the database answers and takes writes.
    pub async fn check(&self) -> Result<()> {
        self.db.check().await
    }

    pub async fn close(&self) {
        self.db.readers.close().await;
        self.db.writers.close().await;
    }
}

/// A new id. Ids sort by age.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

/// Sorts after every id.
const LAST_ID: &str = "g";

/// Runs work that is too slow for tokio's threads, such as packing a graph.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::Corrupt(error.to_string()))
}
