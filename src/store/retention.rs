//! Deleting what is older than the operator wants kept.

use std::time::Duration;

use sqlx::Row;

use super::{Error, Result, Store};

const BATCH: usize = 500;

impl Store {
    /// Deletes the jobs that ended more than `period` ago and owe no webhook, then the graphs that no
    /// job has used for as long. Returns how many of each. [`Store::sweep`] frees the space.
    pub async fn expire(&self, period: Duration) -> Result<[usize; 2]> {
        const IDLE: &str = "used_at < {now} - $1 AND NOT EXISTS (SELECT 1 FROM jobs WHERE source = graphs.id)
            AND NOT EXISTS (SELECT 1 FROM jobs WHERE target = graphs.id)";
        const OLD: &str = "jobs WHERE finished_at < {now} - $1 AND coalesce(webhook_status, '') <> 'pending'";
        let (period, mut deleted) = (i64::try_from(period.as_millis()).unwrap_or(i64::MAX), [0, 0]);
        while let Some(jobs) = self.expired(OLD, period).await? {
            for id in jobs {
                deleted[0] += counted(self.remove_job(&id, false).await)?;
            }
        }
        while let Some(graphs) = self.expired(&format!("graphs WHERE {IDLE}"), period).await? {
            for id in graphs {
                // Checked again, since a job may have come and gone meanwhile.
                let delete = self.db.query(&format!("DELETE FROM graphs WHERE {IDLE} AND id = $2"));
                deleted[1] += counted(self.remove_graph(&id, delete.bind(period).bind(&id)).await)?;
            }
        }
        Ok(deleted)
    }

    /// The ids of some such rows, if there are any.
    async fn expired(&self, rows: &str, period: i64) -> Result<Option<Vec<String>>> {
        let select = self.db.query(&format!("SELECT id FROM {rows} LIMIT {BATCH}")).bind(period);
        let rows = select.fetch_all(&self.db.readers).await?;
        let ids = rows.iter().map(|row| row.try_get(0)).collect::<Result<Vec<_>, _>>()?;
        Ok((!ids.is_empty()).then_some(ids))
    }
}

/// Another process may get there first, or give a graph a job.
fn counted(deletion: Result<()>) -> Result<usize> {
    match deletion {
        Ok(()) => Ok(1),
        Err(Error::NotFound(_) | Error::GraphInUse) => Ok(0),
        Err(error) => Err(error),
    }
}
