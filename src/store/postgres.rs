//! Connecting to PostgreSQL.

use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use sqlx::pool::PoolConnectionMetadata;
use sqlx::{AnyConnection, AnyPool, Connection};

use super::Result;
use super::database::{cannot_open, pool};
use super::statement::within;

const CONNECTIONS: u32 = 8;
/// How long a process that starts waits for the server.
const START_TIMEOUT: Duration = Duration::from_secs(10);
const PING_TIMEOUT: Duration = Duration::from_secs(2);

/// A process that freezes inside a transaction must not hold its job's row for ever. The rest is
/// what the queue relies on, whatever the server's defaults.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '10s';
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

pub(super) async fn connect(url: &str) -> Result<AnyPool> {
    let options =
        pool(CONNECTIONS, SESSION).test_before_acquire(false).before_acquire(ping).after_release(ping);
    let started = Instant::now();
    let pool = loop {
        match options.clone().connect(url).await {
            Ok(pool) => break pool,
            // A socket or a DNS name may appear only once the server is up. A certificate is refused for good.
            Err(sqlx::Error::Io(error))
                if error.kind() != std::io::ErrorKind::InvalidData && started.elapsed() < START_TIMEOUT =>
            {
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
            Err(error) => return Err(cannot_open(explain(&error))),
        }
    };
    let encoding = sqlx::query_scalar("SELECT current_setting('server_encoding')").fetch_one(&pool);
    let encoding: String = within(Some(START_TIMEOUT), encoding).await?;
    // SQL_ASCII stores any bytes as they are.
    if !["UTF8", "SQL_ASCII"].contains(&encoding.as_str()) {
        return Err(cannot_open(format!(
            "its encoding is {encoding}, which cannot hold every name; use a database made with ENCODING 'UTF8'"
        )));
    }
    Ok(pool)
}

/// Before use, so that a restart of PostgreSQL fails no request. After use, since the pool's own ping
/// has no timeout, and a silent connection would keep its place for good. An error closes it at once.
fn ping(connection: &mut AnyConnection, _: PoolConnectionMetadata) -> BoxFuture<'_, sqlx::Result<bool>> {
    Box::pin(async move { within(Some(PING_TIMEOUT), connection.ping()).await.map(|()| true) })
}

fn explain(error: &sqlx::Error) -> String {
    match (error, error.to_string()) {
        (sqlx::Error::PoolTimedOut, _) => {
            "PostgreSQL is not running there, or has no connection to spare".into()
        }
        // The driver always sends this parameter.
        (_, text) if text.contains("startup parameter: extra_float_digits") => {
            format!("{text}; give PgBouncer the setting `ignore_startup_parameters = extra_float_digits`")
        }
        (_, text) => text,
    }
}
