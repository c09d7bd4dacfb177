//! The queue as an operator sees it, and the jobs in it that no worker can run.

use std::time::Duration;

use sqlx::Row;

use super::{Failure, Lane, Result, Store};

/// A worker that has not reported for this long is gone.
const ABSENCE_MILLISECONDS: i64 = 30_000;

pub struct Backlog {
    pub queued: u64,
    pub running: u64,
    /// How long the oldest queued job of each lane has waited; zero if there is none.
    pub oldest: [(Lane, Duration); 2],
}

impl Store {
    pub async fn backlog(&self) -> Result<Backlog> {
        let count = |status| format!("(SELECT count(*) FROM jobs WHERE status = '{status}')");
        let age = |lane| {
            format!(
                "(SELECT {{now}} - created_at FROM jobs WHERE status = 'queued' AND lane = {lane} ORDER BY id LIMIT 1)"
            )
        };
        let select =
            format!("SELECT {}, {}, {}, {}", count("queued"), count("running"), age("$1"), age("$2"));
        let select = self.db.query(&select).bind(Lane::Small.stored_name()).bind(Lane::Large.stored_name());
        let row = select.fetch_one(&self.db.readers).await?;
        let number = |column: usize| {
            row.try_get::<Option<i64>, _>(column).map(|value| value.unwrap_or(0).max(0) as u64)
        };
        let [small, large] = [number(2)?, number(3)?].map(Duration::from_millis);
        Ok(Backlog {
            queued: number(0)?,
            running: number(1)?,
            oldest: [(Lane::Small, small), (Lane::Large, large)],
        })
    }

    /// Says that a process takes jobs of up to `memory_bytes`, and forgets those that are gone.
    pub async fn report_worker(&self, id: &str, memory_bytes: u64) -> Result<()> {
        let upsert = "INSERT INTO workers (id, memory_bytes, seen_at) VALUES ($1, $2, {now})
            ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at";
        self.db.query(upsert).bind(id).bind(memory_bytes as i64).execute(&self.db.writers).await?;
        let forget =
            self.db.query("DELETE FROM workers WHERE seen_at < {now} - $1").bind(ABSENCE_MILLISECONDS);
        forget.execute(&self.db.writers).await?;
        Ok(())
    }

    /// The memory of the largest worker, if there is any worker.
    pub async fn largest_worker(&self) -> Result<Option<u64>> {
        let select = self.db.query("SELECT max(memory_bytes) FROM workers WHERE seen_at >= {now} - $1");
        let row = select.bind(ABSENCE_MILLISECONDS).fetch_one(&self.db.readers).await?;
        Ok(row.try_get::<Option<i64>, _>(0)?.map(|bytes| bytes as u64))
    }

    /// The queued jobs that need more than `memory_bytes`, each with what it needs.
    pub async fn queued_above(&self, memory_bytes: u64) -> Result<Vec<(String, u64)>> {
        let select =
            self.db.query("SELECT id, memory_bytes FROM jobs WHERE status = 'queued' AND memory_bytes > $1");
        let rows = select.bind(memory_bytes as i64).fetch_all(&self.db.readers).await?;
        rows.iter().map(|row| Ok((row.try_get(0)?, row.try_get::<i64, _>(1)? as u64))).collect()
    }

    /// Says whether the job was still queued.
    pub async fn fail_queued(&self, id: &str, failure: &Failure) -> Result<bool> {
        let fail = "UPDATE jobs SET status = 'failed', failure = $2, finished_at = {now} WHERE id = $1 AND status = 'queued'";
        let fail = self.db.query(fail).bind(id).bind(serde_json::to_string(failure)?);
        let was_queued = fail.execute(&self.db.writers).await?.rows_affected() == 1;
        self.signal_end(id);
        Ok(was_queued)
    }
}
