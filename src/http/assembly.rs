//! From a job's request to what the store queues: its graphs read or loaded, and all of it checked.

use std::sync::Arc;

use axum::http::StatusCode;

use super::graphs::read_upload;
use super::intake::Allowance;
use super::{App, Problem};
use crate::graph::Graph;
use crate::job::request::{GivenGraph, Request};
use crate::job::rows::SIDES;
use crate::job::{self, Basis, ByteSize, Draft, File, Prepared};
use crate::store::{self, GraphRecord, JobGraph, JobRecord, Lane, NewJob};

/// A request with the records of the graphs and the job that it names.
pub struct Resolved {
    request: Request,
    graphs: [Origin; 2],
    earlier: Option<JobRecord>,
    /// What is stored must be loaded, and labels cost by the node, however short the request. This
    /// is the length of a file that costs as much.
    pub stored_size: usize,
}

enum Origin {
    Stored(GraphRecord),
    File(File),
}

/// The stored data itself, which is loaded only once there is room for it.
pub struct Loaded {
    graphs: [Option<Arc<Graph>>; 2],
    basis: Option<Basis>,
}

impl Resolved {
    pub async fn new(app: &App, mut request: Request) -> Result<Self, Problem> {
        let earlier = match &request.based_on {
            Some(id) => Some(finished_job(app, id).await.map_err(|problem| problem.in_field("based_on"))?),
            None => None,
        };
        let mut stored_size = earlier.iter().flat_map(|job| job.inputs.tables.values()).sum();
        let mut record = async |id: &str| match app.store.graph_record(id).await {
            Err(store::Error::NotFound(_)) => {
                Err(Problem::unprocessable("unknown_graph", format!("no graph has the id {id}")))
            }
            record => {
                let record = record?;
                stored_size += (record.description.nodes + record.description.edges / 2) as usize;
                // Long names make a graph large however few its nodes are.
                stored_size += app.store.blob_bytes(id).await? / 32;
                Ok(record)
            }
        };
        let mut origin = async |side: usize| {
            let carried = match &earlier {
                Some(job) => Some(record(&job.graphs[side]).await?),
                None => None,
            };
            Ok::<_, Problem>(match request.graphs[side].take() {
                Some(GivenGraph::File(file)) => Origin::File(file),
                Some(GivenGraph::Id(id)) => {
                    Origin::Stored(record(&id).await.map_err(|problem| problem.in_field(SIDES[side]))?)
                }
                None => {
                    Origin::Stored(carried.expect("a request lacks a graph only if it is based on a job"))
                }
            })
        };
        let graphs = [origin(0).await?, origin(1).await?];
        Ok(Self { request, graphs, earlier, stored_size })
    }

    fn stored_id(&self, side: usize) -> Option<&String> {
        if let Origin::Stored(record) = &self.graphs[side] { Some(&record.id) } else { None }
    }

    pub async fn load(&self, app: &App) -> store::Result<Loaded> {
        let graph = |side| async move {
            let Some(id) = self.stored_id(side) else { return Ok(None) };
            app.store.graph(id).await.map(Some)
        };
        let graphs = tokio::try_join!(graph(0), graph(1))?.into();
        let Some(job) = &self.earlier else { return Ok(Loaded { graphs, basis: None }) };
        let own = app.store.graph_pair(&job.graphs).await?;
        let (settings, evidence) = app.store.given(&job.id, &own).await?;
        let replaced =
            [0, 1].map(|side| (self.stored_id(side) != Some(&job.graphs[side])).then(|| own[side].clone()));
        Ok(Loaded { graphs, basis: Some(Basis { id: job.id.clone(), settings, evidence, replaced }) })
    }

    pub fn assemble(
        &self,
        loaded: Loaded,
        mut allowance: Allowance,
        job_memory: ByteSize,
    ) -> Result<NewJob, Problem> {
        let (Request { settings, tables, hints, .. }, basis) = (&self.request, loaded.basis.as_ref());
        let carried_direction =
            basis.and_then(|basis| settings.or(&basis.settings).directed).filter(|&directed| directed);
        let mut read = |side: usize| match &self.graphs[side] {
            Origin::Stored(record) => {
                Ok((JobGraph::Stored(record.id.clone()), record.description.warnings.clone()))
            }
            Origin::File(file) => {
                let mut hints = hints[side].clone();
                hints.directed = hints.directed.or(carried_direction);
                let new = read_upload(&file.bytes, &hints, &allowance.limits(1));
                let new = new.map_err(|problem| problem.in_graph(SIDES[side]))?;
                allowance.spend(new.size_in_memory());
                let warnings = new.description.warnings.clone();
                Ok::<_, Problem>((JobGraph::Inline(new), warnings))
            }
        };
        let given = [read(0)?, read(1)?];
        let graphs = [0, 1].map(|side| match &given[side].0 {
            JobGraph::Inline(new) => &*new.graph,
            JobGraph::Stored(_) => loaded.graphs[side].as_deref().expect("a stored graph was loaded"),
        });
        let draft = Draft { graphs, warnings: [&given[0].1, &given[1].1], settings, tables, basis };
        let Prepared { settings, options, evidence, plan, inputs } =
            job::prepare(draft, &allowance.limits(tables.len()), job_memory)?;
        Ok(NewJob {
            total: graphs[0].node_count().min(graphs[1].node_count()),
            graphs: given.map(|(graph, _)| graph),
            options,
            settings,
            evidence,
            inputs,
            lane: Lane::of(&plan, job_memory),
            memory_bytes: plan.memory_bytes,
        })
    }
}

async fn finished_job(app: &App, id: &str) -> Result<JobRecord, Problem> {
    match app.store.job(id).await {
        Err(store::Error::NotFound(_)) => {
            Err(Problem::unprocessable("unknown_job", format!("no job has the id {id}")))
        }
        Ok(job) if !job.status.is_final() => Err(Problem::new(
            StatusCode::CONFLICT,
            "job_not_finished",
            "that job has not ended; wait for it, or cancel it",
        )),
        job => Ok(job?),
    }
}
