//! Jobs as workers see them. A claim is a lease with an attempt number, and every write checks
//! it, so a job may run twice but publishes once.

use std::sync::Arc;
use std::time::Duration;

use sqlx::Row;

use super::blobs::Staged;
use super::database::{Statement, commit};
use super::iterations::Packed;
use super::jobs::count;
use super::{Error, Failure, Result, Store, Topic, blocking, fault, new_id, packing};
use crate::align::{self, Plan};
use crate::job::{ByteSize, Evidence, Indexed, Report, Settings};

/// True of a job's row while the lease in `$1` and `$2` holds.
const HELD: &str = "id = $1 AND attempts = $2 AND status = 'running'";

/// The version of the jobs that this release queues, and the highest that it runs. Raise it in any
/// release that adds an option or changes a stored form.
pub(super) const JOB_VERSION: u32 = 2;

/// After this many crashes a job is a suspect. A process runs one suspect at a time, alone in its
/// lane, so that the job that kills it takes no neighbour along.
const SUSPECT_CRASHES: u32 = 2;

/// Small jobs have their own queue and workers, so none waits behind a huge one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Small,
    Large,
}

impl Lane {
    /// The memory that small jobs share, beside that of large jobs.
    pub fn small_memory(job_memory: ByteSize) -> u64 {
        job_memory.0 / 8
    }

    pub fn of(plan: &Plan, job_memory: ByteSize) -> Self {
        const SMALL_SECONDS: f64 = 2.0;
        let small = plan.seconds <= SMALL_SECONDS && plan.memory_bytes <= Self::small_memory(job_memory);
        if small { Self::Small } else { Self::Large }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Small => "small",
            Self::Large => "large",
        }
    }

    /// Workers of release 0.1 ask for [`Lane::name`], and must find nothing.
    pub(super) fn stored_name(self) -> String {
        format!("{}_jobs", self.name())
    }
}

/// What a worker can take on.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// Larger jobs are left to other workers.
    pub most_bytes: u64,
    /// What running jobs leave free; `None` when the lane is idle.
    pub free_bytes: Option<u64>,
    /// False while the process runs a suspect.
    pub takes_suspect: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lease {
    pub job: String,
    pub attempt: u32,
}

#[derive(Debug)]
pub struct Claim {
    pub lease: Lease,
    pub graphs: [String; 2],
    /// `None` if they hold anything that this release does not know.
    pub settings: Option<Settings>,
    pub memory_bytes: u64,
    /// Nothing else may join its lane while it runs.
    pub suspect: bool,
    evidence_blob: Option<String>,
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
    Succeeded(StagedResult, Report),
    Failed(Failure),
}

impl Store {
    /// Takes the lane's oldest job. If that one must wait for memory nothing overtakes it, or a
    /// stream of lesser jobs could keep it waiting for ever.
    pub async fn claim(&self, lane: Lane, room: Capacity, lease: Duration) -> Result<Option<Claim>> {
        // Booleans are bound as numbers, which both engines compare alike.
        let (lease_time, lane_name, most_bytes, free_bytes, is_idle, takes_suspect) =
            ("$1", "$2", "$3", "$4", "$5 = 1", "$6 = 1");
        let is_trusted = format!("crashes < {SUSPECT_CRASHES}");
        let waiting = format!(
            "status = 'queued' AND lane = {lane_name} AND version <= {JOB_VERSION}
                AND memory_bytes <= {most_bytes} AND ({takes_suspect} OR {is_trusted})"
        );
        let fits = format!("(memory_bytes <= {free_bytes} AND {is_trusted})");
        let first_fits = format!("(SELECT {fits} FROM jobs WHERE {waiting} ORDER BY id LIMIT 1)");
        // Locks only a row that it takes: an idle worker would skip one that is locked in vain.
        let update = format!(
            "UPDATE jobs SET status = 'running', phase = 'loading', attempts = attempts + 1,
                started_at = {{now}}, lease_until = {{now}} + {lease_time}
            WHERE id = (SELECT id FROM jobs WHERE {waiting} AND ({is_idle} OR {fits} AND {first_fits})
                ORDER BY id LIMIT 1 {{skip_locked}})
            RETURNING id, attempts, crashes, source, target, settings, memory_bytes, evidence_blob"
        );
        let update = (self.db.query(&update))
            .bind(lease.as_millis() as i64)
            .bind(lane.stored_name())
            .bind(i64::try_from(room.most_bytes).unwrap_or(i64::MAX))
            .bind(room.free_bytes.unwrap_or_default() as i64)
            .bind(i64::from(room.free_bytes.is_none()))
            .bind(i64::from(room.takes_suspect));
        let Some(row) = update.fetch_all(&self.db.writers).await?.pop() else { return Ok(None) };
        fault::point(format_args!("after-claim"));
        let lease = Lease { job: row.try_get("id")?, attempt: count(&row, "attempts")? };
        self.signal(&[Topic::Changed(&lease.job)]);
        Ok(Some(Claim {
            lease,
            graphs: [row.try_get("source")?, row.try_get("target")?],
            settings: understood(row.try_get("settings")?),
            memory_bytes: row.try_get::<i64, _>("memory_bytes")? as u64,
            suspect: count(&row, "crashes")? >= SUSPECT_CRASHES,
            evidence_blob: row.try_get("evidence_blob")?,
        }))
    }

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

/// `Settings` alone would pass over an option that it does not know.
fn understood(settings: &str) -> Option<Settings> {
    let given: serde_json::Map<_, _> = serde_json::from_str(settings).ok()?;
    let settings = serde_json::from_str(settings).ok()?;
    let kept = serde_json::to_value(&settings).ok()?;
    given.keys().all(|name| kept.get(name).is_some()).then_some(settings)
}

fn lapsed(all: bool) -> &'static str {
    if all { "" } else { "AND lease_until < {now}" }
}

fn held(write: sqlx::any::AnyQueryResult) -> Result<()> {
    if write.rows_affected() == 1 { Ok(()) } else { Err(Error::LeaseLost) }
}
