//! Jobs as their owners see them: reading, cancelling and deleting.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::any::AnyRow;
use utoipa::ToSchema;

use super::database::commit;
use super::{Annotations, Error, Failure, LAST_ID, Result, Store, WebhookStatus, blocking, fault, packing};
use crate::job::{Aligned, Indexed, Inputs, Report, Settings};

/// Where a job is in its life. The last three are final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(example = "succeeded")]
pub enum Status {
    Queued,
    Running,
    Succeeded,
    Failed,
    Cancelled,
}

impl Status {
    pub const ALL: [Self; 5] = [Self::Queued, Self::Running, Self::Succeeded, Self::Failed, Self::Cancelled];

    pub fn name(self) -> &'static str {
        ["queued", "running", "succeeded", "failed", "cancelled"][self as usize]
    }

    pub fn is_final(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

/// How far a job has come.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Progress {
    /// `queued`, `loading`, one of the method's own phases, or `done`.
    #[schema(example = "done")]
    pub phase: String,
    /// Iterations finished.
    #[schema(example = 14)]
    pub iteration: u32,
    /// The anchors so far.
    #[schema(example = 1000)]
    pub matched: u32,
    /// The most that can be matched: the nodes of the smaller graph.
    #[schema(example = 1000)]
    pub total: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JobRecord {
    pub id: String,
    pub status: Status,
    pub annotations: Annotations,
    pub webhook_status: Option<WebhookStatus>,
    /// The ids of the source and the target.
    pub graphs: [String; 2],
    /// With defaults filled in.
    pub options: Settings,
    pub inputs: Inputs,
    pub attempts: u32,
    pub progress: Progress,
    pub report: Option<Report>,
    pub failure: Option<Failure>,
    /// Milliseconds since 1970.
    pub created_at: i64,
    pub started_at: Option<i64>,
    pub finished_at: Option<i64>,
    result_blob: Option<String>,
}

pub(super) const COLUMNS: &str = "id, status, name, metadata, webhook, webhook_status,
    source, target, options, inputs, attempts, phase, iteration, matched, total,
    report, failure, created_at, started_at, finished_at, result_blob";

impl JobRecord {
    pub(super) fn read(row: &AnyRow) -> Result<Self> {
        let status: &str = row.try_get("status")?;
        let status = Status::ALL.into_iter().find(|known| known.name() == status);
        Ok(Self {
            id: row.try_get("id")?,
            status: status.ok_or_else(|| Error::Corrupt("a job has an unknown status".into()))?,
            annotations: Annotations::read(row)?,
            webhook_status: row.try_get::<Option<&str>, _>("webhook_status")?.and_then(WebhookStatus::named),
            graphs: [row.try_get("source")?, row.try_get("target")?],
            options: json(row, "options")?,
            inputs: json::<Option<Inputs>>(row, "inputs")?.unwrap_or_default(),
            attempts: count(row, "attempts")?,
            progress: Progress {
                phase: row.try_get("phase")?,
                iteration: count(row, "iteration")?,
                matched: count(row, "matched")?,
                total: count(row, "total")?,
            },
            report: json(row, "report")?,
            failure: json(row, "failure")?,
            created_at: row.try_get("created_at")?,
            started_at: row.try_get("started_at")?,
            finished_at: row.try_get("finished_at")?,
            result_blob: row.try_get("result_blob")?,
        })
    }
}

/// Which jobs to list.
pub struct JobFilter {
    pub status: Option<Status>,
    pub name: Option<String>,
    /// The id of its source or its target.
    pub graph: Option<String>,
}

pub(super) fn count(row: &AnyRow, column: &str) -> Result<u32> {
    Ok(row.try_get::<i64, _>(column)? as u32)
}

pub(super) fn json<T: DeserializeOwned>(row: &AnyRow, column: &str) -> Result<T> {
    Ok(serde_json::from_str(row.try_get::<Option<&str>, _>(column)?.unwrap_or("null"))?)
}

impl Store {
    pub async fn job(&self, id: &str) -> Result<JobRecord> {
        let select = self.db.query(&format!("SELECT {COLUMNS} FROM jobs WHERE id = $1")).bind(id);
        JobRecord::read(&select.fetch_optional(&self.db.readers).await?.ok_or(Error::NotFound("job"))?)
    }

    pub async fn count_jobs(&self, status: Status) -> Result<u64> {
        let select = self.db.query("SELECT count(*) FROM jobs WHERE status = $1").bind(status.name());
        Ok(select.fetch_one(&self.db.readers).await?.try_get::<i64, _>(0)? as u64)
    }

    /// Newest first.
    pub async fn list_jobs(
        &self,
        JobFilter { status, name, graph }: JobFilter,
        before: Option<&str>,
        limit: usize,
    ) -> Result<Vec<JobRecord>> {
        let given = [
            ("status = ?", status.map(|status| status.name().to_owned())),
            ("name = ?", name),
            ("(source = ? OR target = ?)", graph),
        ];
        let (mut filter, mut values) = (String::new(), Vec::new());
        for (condition, value) in given {
            let Some(value) = value else { continue };
            filter += &format!(" AND {}", condition.replace('?', &format!("${}", 3 + values.len())));
            values.push(value);
        }
        let select = format!("SELECT {COLUMNS} FROM jobs WHERE id < $1 {filter} ORDER BY id DESC LIMIT $2");
        let select = self.db.query(&select).bind(before.unwrap_or(LAST_ID)).bind(limit as i64);
        let select = values.into_iter().fold(select, |select, value| select.bind(value));
        select.fetch_all(&self.db.readers).await?.iter().map(JobRecord::read).collect()
    }

    /// The size of a job's graphs, tables and result as they are stored, without reading them.
    pub async fn stored_bytes(&self, job: &str) -> Result<usize> {
        let select = "SELECT CAST(coalesce(sum(length(data)), 0) AS BIGINT) FROM jobs
            JOIN chunks ON blob_id IN (source, target, evidence_blob, result_blob) WHERE id = $1";
        Ok(self.db.query(select).bind(job).fetch_one(&self.db.readers).await?.try_get::<i64, _>(0)? as usize)
    }

    /// The result of a job that has succeeded.
    pub async fn result(&self, job: &JobRecord) -> Result<Option<Aligned>> {
        let Some(blob) = &job.result_blob else { return Ok(None) };
        let load = async {
            let bytes = self.read_blob(blob, "job").await?;
            let unpack = move || {
                let alignment = Indexed::new(packing::unpack_alignment(&bytes)?);
                let size = bytes.len() as u64 + alignment.table_bytes();
                Ok((alignment, size))
            };
            blocking(unpack).await?
        };
        let (graphs, alignment) = tokio::try_join!(self.graph_pair(&job.graphs), self.cache.get(blob, load))?;
        Ok(Some(Aligned::new(graphs, alignment, &job.options)))
    }

    /// Ends a job that has not ended, which voids its lease. Returns the job as it now is.
    pub async fn cancel(&self, id: &str) -> Result<JobRecord> {
        let update = "UPDATE jobs SET status = 'cancelled', finished_at = {now}, lease_until = NULL
            WHERE id = $1 AND status IN ('queued', 'running')";
        self.db.query(update).bind(id).execute(&self.db.writers).await?;
        fault::point(format_args!("after-cancel"));
        self.signal_end(id);
        self.job(id).await
    }

    /// Deletes a job in any state, and those of its graphs that came with a job and that no other
    /// job uses. [`Store::sweep`] frees the space.
    pub async fn delete_job(&self, id: &str) -> Result<()> {
        self.remove_job(id, true).await
    }

    /// If a user `asked`, the job's graphs count as used until now.
    pub(super) async fn remove_job(&self, id: &str, asked: bool) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let delete = "DELETE FROM jobs WHERE id = $1 RETURNING source, target, evidence_blob, result_blob";
        let job = self.db.query(delete).bulk().bind(id).fetch_all(&mut *transaction).await?.pop();
        let job = job.ok_or(Error::NotFound("job"))?;
        let mut blobs: Vec<Option<String>> = vec![job.try_get("evidence_blob")?, job.try_get("result_blob")?];

        // Two jobs that share a graph must go in turn, or each would leave it to the other.
        let (source, target): (&str, &str) = (job.try_get("source")?, job.try_get("target")?);
        let lock = self.db.query("SELECT id FROM graphs WHERE id IN ($1, $2) ORDER BY id {locked}");
        lock.bind(source).bind(target).execute(&mut *transaction).await?;
        if asked {
            let touch = self.db.query("UPDATE graphs SET used_at = {now} WHERE id IN ($1, $2)");
            touch.bind(source).bind(target).execute(&mut *transaction).await?;
        }
        let delete = "DELETE FROM graphs WHERE id IN ($1, $2) AND inline = 1
            AND NOT EXISTS (SELECT 1 FROM jobs WHERE source = graphs.id)
            AND NOT EXISTS (SELECT 1 FROM jobs WHERE target = graphs.id) RETURNING id";
        for graph in self.db.query(delete).bind(source).bind(target).fetch_all(&mut *transaction).await? {
            blobs.push(graph.try_get("id")?);
        }
        for blob in blobs.into_iter().flatten() {
            self.detach(&mut transaction, &blob).await?;
        }
        commit(transaction, "delete-job").await?;
        self.signal_end(id);
        Ok(())
    }
}
