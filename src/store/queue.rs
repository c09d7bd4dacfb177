//! Jobs as workers see them. A claim is a lease with an attempt number, and every write checks
//! it, so a job may run twice but publishes once.

use std::sync::Arc;
use std::time::Duration;

use sqlx::Row;

use super::blobs::Staged;
use super::database::{Statement, commit};
use super::iterations::Packed;
use super::jobs::count;
use super::{Claim, Error, Failure, Lane, Result, Store, Topic, blocking, fault, new_id, packing};
use crate::align;
use crate::job::{Evidence, Indexed, Report};

/// True of a job's row while the lease in `$1` and `$2` holds.
const HELD: &str = "id = $1 AND attempts = $2 AND status = 'running'";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lease {
    pub job: String,
    pub attempt: u32,
}

/// What the engine has reported since the last commit.
#[derive(Default)]
pub struct Update {
    phase: Option<&'static str>,
    iterations: Vec<Packed>,
}

impl Update {
    pub fn enter(&mut self, phase: &'static str) {
        self.phase = Some(phase);
    }

    pub fn push(&mut self, iteration: align::Iteration) {
        self.iterations.push(Packed::new(iteration));
    }

    pub fn append(&mut self, mut later: Self) {
        self.phase = later.phase.or(self.phase);
        self.iterations.append(&mut later.iterations);
    }

    pub fn is_empty(&self) -> bool {
        self.phase.is_none() && self.iterations.is_empty()
    }
}

pub struct StagedResult {
    alignment: Arc<Indexed>,
    blob: Staged,
}

pub enum Ending {
    Succeeded(StagedResult, Box<Report>),
    Failed(Failure),
}

impl Store {
    /// `nodes` are the sizes of the job's graphs.
    pub async fn evidence(&self, claim: &Claim, nodes: [usize; 2]) -> Result<Evidence> {
        let Some(blob) = &claim.evidence_blob else { return Ok(Evidence::default()) };
        let bytes = self.read_blob(blob, "job").await?;
        blocking(move || packing::unpack_evidence(&bytes, nodes)).await?
    }

    /// Commits progress and renews the lease. With an empty update it is the heartbeat.
    pub async fn advance(&self, lease: &Lease, update: &Update, renewal: Duration) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let renew =
            self.progress_query(lease, update, "lease_until = {now} + $6").bind(renewal.as_millis() as i64);
        held(renew.execute(&mut *transaction).await?)?;
        self.insert_iterations(&mut transaction, &lease.job, &update.iterations).await?;
        commit(transaction, "advance").await?;
        if !update.is_empty() {
            self.signal(&[Topic::Changed(&lease.job)]);
        }
        Ok(())
    }

    /// Writes most of a large result, which stays invisible until [`Store::finish`].
    pub async fn stage_result(&self, alignment: Arc<Indexed>) -> Result<StagedResult> {
        let shared = alignment.clone();
        let bytes = blocking(move || packing::pack_alignment(&shared)).await?;
        Ok(StagedResult { alignment, blob: self.stage(new_id(), bytes).await? })
    }

    /// Publishes the last iterations and the outcome together.
    pub async fn finish(&self, lease: &Lease, update: &Update, ending: &Ending) -> Result<()> {
        let (status, result, report, failure) = match ending {
            Ending::Succeeded(result, report) => ("succeeded", Some(result), Some(report), None),
            Ending::Failed(failure) => ("failed", None, None, Some(failure)),
        };
        let end = "status = $6, result_blob = $7, report = $8, failure = $9, finished_at = {now}, lease_until = NULL";
        let end = (self.progress_query(lease, update, end))
            .bind(status)
            .bind(result.map(|result| result.blob.id.clone()))
            .bind(report.map(serde_json::to_string).transpose()?)
            .bind(failure.map(serde_json::to_string).transpose()?);
        let mut transaction = self.db.begin().await?;
        held(end.execute(&mut *transaction).await?)?;
        self.insert_iterations(&mut transaction, &lease.job, &update.iterations).await?;
        if let Some(result) = result {
            self.attach(&mut transaction, &result.blob).await?;
        }
        commit(transaction, "finish").await?;
        if let Some(StagedResult { alignment, blob }) = result {
            self.cache.put(&blob.id, alignment.clone(), blob.size + alignment.table_bytes());
        }
        self.signal_end(&lease.job);
        Ok(())
    }

    /// Sets the progress and `also`, whose values start at `$6`, if the lease holds.
    fn progress_query(&self, lease: &Lease, update: &Update, also: &str) -> Statement {
        let last = update.iterations.last().map(|packed| &packed.0);
        let sql = format!(
            "UPDATE jobs SET phase = coalesce($3, phase), iteration = coalesce($4, iteration),
                matched = coalesce($5, matched), {also} WHERE {HELD}"
        );
        (self.db.query(&sql))
            .bind(&lease.job)
            .bind(i64::from(lease.attempt))
            .bind(update.phase.map(String::from))
            .bind(last.map(|last| i64::from(last.number)))
            .bind(last.map(|last| i64::from(last.matched)))
    }

    /// Returns a job to the queue from a worker that is stopping. This is not held against the job.
    pub async fn hand_back(&self, lease: &Lease) -> Result<()> {
        self.requeue(lease, "", "").await
    }

    /// The leases that have run out, or with `all` every lease, each with its job's earlier crashes.
    pub async fn lapsed_leases(&self, all: bool) -> Result<Vec<(Lease, u32)>> {
        let select =
            format!("SELECT id, attempts, crashes FROM jobs WHERE status = 'running' {}", lapsed(all));
        let rows = self.db.query(&select).fetch_all(&self.db.readers).await?;
        let lease = |row| {
            Ok((
                Lease { job: Row::try_get(row, "id")?, attempt: count(row, "attempts")? },
                count(row, "crashes")?,
            ))
        };
        rows.iter().map(lease).collect()
    }

    /// Takes a job from a worker that has vanished, unless the lease has been renewed since it was
    /// listed. The job runs again, or ends with `failure`.
    pub async fn revoke(&self, lease: &Lease, all: bool, failure: Option<&Failure>) -> Result<()> {
        let Some(failure) = failure else {
            return self.requeue(lease, ", crashes = crashes + 1", lapsed(all)).await;
        };
        let fail = format!(
            "UPDATE jobs SET status = 'failed', failure = $3, crashes = crashes + 1, finished_at = {{now}},
                lease_until = NULL WHERE {HELD} {}",
            lapsed(all)
        );
        let fail = self.db.query(&fail).bind(&lease.job).bind(i64::from(lease.attempt));
        held(fail.bind(serde_json::to_string(failure)?).execute(&self.db.writers).await?)?;
        fault::point(format_args!("after-give-up"));
        self.signal_end(&lease.job);
        Ok(())
    }

    /// The next attempt starts afresh, so this one's iterations go.
    async fn requeue(&self, lease: &Lease, also: &str, condition: &str) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let update = format!(
            "UPDATE jobs SET status = 'queued', phase = 'queued', iteration = 0, matched = 0, started_at = NULL,
                lease_until = NULL {also} WHERE {HELD} {condition}"
        );
        let update = self.db.query(&update).bind(&lease.job).bind(i64::from(lease.attempt));
        held(update.execute(&mut *transaction).await?)?;
        self.db
            .query("DELETE FROM iterations WHERE job = $1")
            .bulk()
            .bind(&lease.job)
            .execute(&mut *transaction)
            .await?;
        commit(transaction, "requeue").await?;
        self.signal(&[Topic::Changed(&lease.job), Topic::Queued(Lane::Small), Topic::Queued(Lane::Large)]);
        Ok(())
    }
}

fn lapsed(all: bool) -> &'static str {
    if all { "" } else { "AND lease_until < {now}" }
}

fn held(write: sqlx::any::AnyQueryResult) -> Result<()> {
    if write.rows_affected() == 1 { Ok(()) } else { Err(Error::LeaseLost) }
}
