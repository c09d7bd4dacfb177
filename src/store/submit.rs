//! Putting a job in the queue: with its graphs and tables, whole or not at all.

use sqlx::Row;

use super::claim::JOB_VERSION;
use super::database::commit;
use super::jobs::COLUMNS;
use super::{
    Annotations, Error, JobRecord, Lane, NewGraph, Result, Status, Store, Topic, blocking, new_id, packing,
};
use crate::job::{Evidence, Inputs, Settings};

pub enum JobGraph {
    Stored(String),
    Inline(NewGraph),
}

/// A client's key for a request, and a hash of that request.
#[derive(Clone, Debug)]
pub struct Idempotency {
    pub key: String,
    pub fingerprint: String,
}

pub struct NewJob {
    pub graphs: [JobGraph; 2],
    /// As given.
    pub settings: Settings,
    /// With defaults filled in.
    pub options: Settings,
    pub evidence: Evidence,
    pub inputs: Inputs,
    pub lane: Lane,
    pub memory_bytes: u64,
    /// The nodes of the smaller graph.
    pub total: usize,
}

impl Store {
    /// Queues a job, or returns the one that its key already has.
    pub async fn submit(
        &self,
        job: NewJob,
        annotations: &Annotations,
        idempotency: Option<&Idempotency>,
    ) -> Result<JobRecord> {
        self.db.check_room(0)?;
        let (mut graph_ids, mut inline) = (Vec::new(), Vec::new());
        for graph in job.graphs {
            match graph {
                JobGraph::Stored(id) => graph_ids.push(id),
                JobGraph::Inline(new) => {
                    let staged = self.stage_graph(new).await?;
                    graph_ids.push(staged.blob.id.clone());
                    inline.push(staged);
                }
            }
        }
        let mut evidence = None;
        if job.evidence != Evidence::default() {
            let bytes = blocking(move || packing::pack_evidence(&job.evidence)).await?;
            evidence = Some(self.stage(new_id(), bytes).await?);
        }

        let mut transaction = self.db.begin().await?;
        for graph in &inline {
            self.insert_graph(&mut transaction, graph, true).await?;
        }
        if let Some(blob) = &evidence {
            self.attach(&mut transaction, blob).await?;
        }
        let insert = format!(
            "INSERT INTO jobs (id, source, target, settings, options, evidence_blob, lane, memory_bytes, total,
                idempotency_key, fingerprint, inputs, status, version, created_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, 'queued', {JOB_VERSION}, {{now}})
            ON CONFLICT DO NOTHING RETURNING {COLUMNS}"
        );
        let inserted = (self.db.query(&insert))
            .bind(new_id())
            .bind(&graph_ids[0])
            .bind(&graph_ids[1])
            .bind(serde_json::to_string(&job.settings)?)
            .bind(serde_json::to_string(&job.options)?)
            .bind(evidence.as_ref().map(|blob| blob.id.clone()))
            .bind(job.lane.stored_name())
            .bind(job.memory_bytes as i64)
            .bind(job.total as i64)
            .bind(idempotency.map(|given| given.key.clone()))
            .bind(idempotency.map(|given| given.fingerprint.clone()))
            .bind(serde_json::to_string(&job.inputs)?)
            .fetch_all(&mut *transaction)
            .await;
        let Some(row) = inserted.map_err(|error| Error::if_dangling(error, Error::NotFound("graph")))?.pop()
        else {
            // A retry of the same request got there first.
            transaction.rollback().await?;
            return self
                .keyed_job(idempotency)
                .await?
                .filter(|first| first.1)
                .map(|first| first.0)
                .ok_or(Error::KeyReused);
        };
        let row = self.annotate(&mut transaction, row.try_get("id")?, annotations).await?.unwrap_or(row);
        commit(transaction, "submit").await?;
        inline.into_iter().for_each(|graph| self.cache_graph(graph));
        self.signal(&[Topic::Queued(job.lane)]);
        JobRecord::read(&row)
    }

    /// The job that an earlier request with this key made. One that failed or was cancelled gives
    /// up its key, so that running a pipeline's step again runs the job again.
    pub async fn job_for_key(&self, idempotency: &Idempotency) -> Result<Option<JobRecord>> {
        match self.keyed_job(Some(idempotency)).await? {
            Some((job, _)) if matches!(job.status, Status::Failed | Status::Cancelled) => {
                let release = self.db.query("UPDATE jobs SET idempotency_key = NULL WHERE id = $1");
                release.bind(job.id).execute(&self.db.writers).await?;
                Ok(None)
            }
            Some((_, false)) => Err(Error::KeyReused),
            found => Ok(found.map(|(job, _)| job)),
        }
    }

    /// The job that has the key, and whether it has the fingerprint too.
    async fn keyed_job(&self, idempotency: Option<&Idempotency>) -> Result<Option<(JobRecord, bool)>> {
        let Some(Idempotency { key, fingerprint }) = idempotency else { return Ok(None) };
        let select =
            self.db.query(&format!("SELECT {COLUMNS}, fingerprint FROM jobs WHERE idempotency_key = $1"));
        let Some(row) = select.bind(key).fetch_optional(&self.db.readers).await? else { return Ok(None) };
        Ok(Some((JobRecord::read(&row)?, row.try_get::<&str, _>("fingerprint")? == fingerprint)))
    }
}
