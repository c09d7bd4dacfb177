//! A query with a timeout. On a connection that was cut without a word, one with none would never end.

use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use sqlx::any::{AnyArguments, AnyQueryResult, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AssertSqlSafe, Encode, Executor, Result, Type};

/// For a query that moves at most a few megabytes.
pub(super) const TIMEOUT: Duration = Duration::from_secs(20);
const BULK_TIMEOUT: Duration = Duration::from_secs(5 * 60);

/// Its methods are those of `sqlx`'s `Query`.
pub(super) struct Statement {
    query: Query<'static, Any, AnyArguments>,
    timeout: Option<Duration>,
}

impl Statement {
    pub fn new(sql: String, timeout: Option<Duration>) -> Self {
        Self { query: sqlx::query(AssertSqlSafe(sql)), timeout }
    }

    /// Allows for work that grows with a job.
    pub fn bulk(self) -> Self {
        Self { timeout: self.timeout.map(|_| BULK_TIMEOUT), ..self }
    }

    pub fn bind<'v>(self, value: impl Encode<'v, Any> + Type<Any>) -> Self {
        Self { query: self.query.bind(value), ..self }
    }

    pub fn execute<'c>(
        self,
        on: impl Executor<'c, Database = Any> + 'c,
    ) -> BoxFuture<'c, Result<AnyQueryResult>> {
        Box::pin(within(self.timeout, on.execute(self.query)))
    }

    pub fn fetch_all<'c>(
        self,
        on: impl Executor<'c, Database = Any> + 'c,
    ) -> BoxFuture<'c, Result<Vec<AnyRow>>> {
        Box::pin(within(self.timeout, on.fetch_all(self.query)))
    }

    pub fn fetch_one<'c>(self, on: impl Executor<'c, Database = Any> + 'c) -> BoxFuture<'c, Result<AnyRow>> {
        Box::pin(within(self.timeout, on.fetch_one(self.query)))
    }

    pub fn fetch_optional<'c>(
        self,
        on: impl Executor<'c, Database = Any> + 'c,
    ) -> BoxFuture<'c, Result<Option<AnyRow>>> {
        Box::pin(within(self.timeout, on.fetch_optional(self.query)))
    }

    /// The timeout is for each row.
    pub fn fetch<'c>(self, on: impl Executor<'c, Database = Any> + 'c) -> BoxStream<'c, Result<AnyRow>> {
        let Self { query, timeout } = self;
        let next = move |mut rows: BoxStream<'c, Result<AnyRow>>| async move {
            Ok(within(timeout, rows.try_next()).await?.map(|row| (row, rows)))
        };
        stream::try_unfold(on.fetch(query), next).boxed()
    }
}

pub(super) async fn within<T>(timeout: Option<Duration>, call: impl Future<Output = Result<T>>) -> Result<T> {
    let Some(timeout) = timeout else { return call.await };
    tokio::time::timeout(timeout, call).await.map_err(|elapsed| sqlx::Error::Io(elapsed.into()))?
}
