//! Putting a job in the queue: with its graphs and tables, whole or not at all.

use sqlx::Row;

use super::database::commit;
use super::jobs::COLUMNS;
use super::{Error, JobRecord, Lane, NewGraph, Result, Store, Topic, blocking, new_id, packing};
use crate::job::{Evidence, Settings};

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
    pub lane: Lane,
    pub memory_bytes: u64,
    /// The nodes of the smaller graph.
    pub total: usize,
}

impl Store {
    /// Queues a job, or returns the one that its key already has.
    pub async fn submit(&self, job: NewJob, idempotency: Option<&Idempotency>) -> Result<JobRecord> {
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
                idempotency_key, fingerprint, status, created_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'queued', {{now}})
            ON CONFLICT DO NOTHING RETURNING {COLUMNS}"
        );
        let inserted = (self.db.query(&insert))
            .bind(new_id())
            .bind(&graph_ids[0])
            .bind(&graph_ids[1])
            .bind(serde_json::to_string(&job.settings)?)
            .bind(serde_json::to_string(&job.options)?)
            .bind(evidence.as_ref().map(|blob| blob.id.clone()))
            .bind(job.lane.name())
            .bind(job.memory_bytes as i64)
            .bind(job.total as i64)
            .bind(idempotency.map(|given| given.key.clone()))
            .bind(idempotency.map(|given| given.fingerprint.clone()))
            .fetch_all(&mut *transaction)
            .await;
        let Some(row) = inserted.map_err(|error| Error::if_dangling(error, Error::NotFound("graph")))?.pop()
        else {
            // A retry of the same request got there first.
            transaction.rollback().await?;
            return self.job_for_key(idempotency).await?.ok_or(Error::NotFound("job"));
        };
        commit(transaction, "submit").await?;
        inline.into_iter().for_each(|graph| self.cache_graph(graph));
        self.signal(&[Topic::Queued(job.lane)]);
        JobRecord::read(&row)
    }

    /// The job that an earlier request with this key made.
    pub async fn job_for_key(&self, idempotency: Option<&Idempotency>) -> Result<Option<JobRecord>> {
        let Some(Idempotency { key, fingerprint }) = idempotency else { return Ok(None) };
        let select =
            self.db.query(&format!("SELECT {COLUMNS}, fingerprint FROM jobs WHERE idempotency_key = $1"));
        let Some(row) = select.bind(key).fetch_optional(&self.db.readers).await? else { return Ok(None) };
        if row.try_get::<&str, _>("fingerprint")? != fingerprint {
            return Err(Error::KeyReused);
        }
        JobRecord::read(&row).map(Some)
    }
}
