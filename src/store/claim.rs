//! Which job a worker takes next.

use std::time::Duration;

use sqlx::Row;

use super::jobs::count;
use super::{Lease, Result, Store, Topic, fault};
use crate::align::Plan;
use crate::job::{ByteSize, Settings};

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

#[derive(Debug)]
pub struct Claim {
    pub lease: Lease,
    pub graphs: [String; 2],
    /// `None` if they hold anything that this release does not know.
    pub settings: Option<Settings>,
    pub memory_bytes: u64,
    /// Nothing else may join its lane while it runs.
    pub suspect: bool,
    pub(super) evidence_blob: Option<String>,
}

impl Store {
    /// Takes the lane's oldest job. If that one must wait for memory nothing overtakes it, or a
    /// stream of lesser jobs could keep it waiting for ever.
    pub async fn claim(&self, lane: Lane, capacity: Capacity, lease: Duration) -> Result<Option<Claim>> {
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
            .bind(i64::try_from(capacity.most_bytes).unwrap_or(i64::MAX))
            .bind(capacity.free_bytes.unwrap_or_default() as i64)
            .bind(i64::from(capacity.free_bytes.is_none()))
            .bind(i64::from(capacity.takes_suspect));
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
}

/// `Settings` alone would pass over an option that it does not know.
fn understood(settings: &str) -> Option<Settings> {
    let given: serde_json::Map<_, _> = serde_json::from_str(settings).ok()?;
    let settings = serde_json::from_str(settings).ok()?;
    let kept = serde_json::to_value(&settings).ok()?;
    given.keys().all(|name| kept.get(name).is_some()).then_some(settings)
}
