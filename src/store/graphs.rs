//! Stored graphs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::any::AnyRow;
use utoipa::ToSchema;

use super::blobs::Staged;
use super::database::{Statement, Transaction, commit};
use super::{Error, Idempotency, LAST_ID, Result, Store, blocking, new_id};
use crate::formats::Reading;
use crate::graph::{Graph, Values, codec};

/// A graph's size, and how its file was read.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = GraphDescription)]
pub struct Description {
    /// The name given at upload, or the file's name in a multipart job.
    #[schema(example = "a.csv")]
    pub name: Option<String>,
    /// The format that the file was read as.
    #[schema(example = "edgelist")]
    pub format: String,
    /// The number of nodes.
    #[schema(example = 187)]
    pub nodes: u64,
    /// Connected pairs of nodes, whatever their direction.
    #[schema(example = 684)]
    pub edges: u64,
    /// Whether the edges have directions.
    #[schema(example = false)]
    pub directed: bool,
    /// Whether the edges have weights.
    #[schema(example = true)]
    pub weighted: bool,
    /// The number of edge types; 0 if the edges have none.
    #[serde(default)]
    #[schema(required, example = 3)]
    pub types: u64,
    /// The names of the node attributes that the file holds.
    #[serde(default)]
    #[schema(required, example = json!(["element"]))]
    pub attributes: Vec<String>,
    /// What the file listed that a simple graph cannot hold. Where edges have types, it still counts as evidence.
    pub dropped: DroppedEdges,
    /// What was decided in reading the file: the separator, the columns, the origin of the names.
    #[schema(example = json!(["The first row names the columns."]))]
    pub notes: Vec<String>,
    /// Guesses that are worth checking, and data that was left unused.
    #[serde(default)]
    #[schema(required, example = json!(["The first row is taken as an edge, though it could be a header."]))]
    pub warnings: Vec<String>,
}

/// Edges of a file that were left out.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DroppedEdges {
    /// Edges from a node to itself.
    #[schema(example = 0)]
    pub self_loops: u64,
    /// Repeats of an edge.
    #[schema(example = 2)]
    pub duplicate_edges: u64,
}

#[derive(Clone, Debug)]
pub struct GraphRecord {
    pub id: String,
    pub description: Description,
    pub created_at: i64,
}

impl GraphRecord {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            description: serde_json::from_str(row.try_get("description")?)?,
            created_at: row.try_get("created_at")?,
        })
    }
}

pub struct NewGraph {
    pub graph: Arc<Graph>,
    pub description: Description,
}

impl NewGraph {
    pub fn new(
        name: Option<String>,
        Reading { graph, format, dropped, notes, warnings, .. }: Reading,
    ) -> Self {
        let description = Description {
            name,
            format: format.into(),
            nodes: graph.node_count() as u64,
            edges: graph.edge_count() as u64,
            directed: graph.directions().is_some(),
            weighted: graph.weights().is_some(),
            types: graph.typed_edges().map_or(0, |typed| typed.names().len() as u64),
            attributes: graph.attributes().columns.iter().map(|column| column.name.clone()).collect(),
            dropped: DroppedEdges {
                self_loops: dropped.self_loops,
                duplicate_edges: dropped.duplicate_edges,
            },
            notes,
            warnings,
        };
        Self { graph: Arc::new(graph), description }
    }

    pub fn size_in_memory(&self) -> u64 {
        size_in_memory(&self.graph)
    }
}

pub(super) struct StagedGraph {
    new: NewGraph,
    pub blob: Staged,
}

impl Store {
    /// Stores a graph, or returns the one that its key already has.
    pub async fn add_graph(&self, new: NewGraph, idempotency: Option<&Idempotency>) -> Result<GraphRecord> {
        let staged = self.stage_graph(new).await?;
        let mut transaction = self.db.begin().await?;
        let record = self.insert_graph(&mut transaction, &staged, false).await?;
        if let Some(given @ Idempotency { key, fingerprint }) = idempotency {
            let claim =
                self.db.query("UPDATE graphs SET idempotency_key = $2, fingerprint = $3 WHERE id = $1");
            match claim.bind(&record.id).bind(key).bind(fingerprint).execute(&mut *transaction).await {
                // A retry of the same request got there first.
                Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {
                    transaction.rollback().await?;
                    return self.graph_for_key(given).await?.ok_or(Error::NotFound("graph"));
                }
                outcome => outcome?,
            };
        }
        commit(transaction, "upload").await?;
        self.cache_graph(staged);
        Ok(record)
    }

    /// The graph that an earlier upload with this key made. It counts as uploaded now, for retention.
    pub async fn graph_for_key(
        &self,
        Idempotency { key, fingerprint }: &Idempotency,
    ) -> Result<Option<GraphRecord>> {
        let touch = "UPDATE graphs SET used_at = {now} WHERE idempotency_key = $1
            RETURNING id, description, created_at, fingerprint";
        let Some(row) = self.db.query(touch).bind(key).fetch_all(&self.db.writers).await?.pop() else {
            return Ok(None);
        };
        let is_retry = row.try_get::<&str, _>("fingerprint")? == fingerprint;
        if is_retry { GraphRecord::read(&row).map(Some) } else { Err(Error::KeyReused) }
    }

    pub(super) async fn stage_graph(&self, new: NewGraph) -> Result<StagedGraph> {
        let graph = new.graph.clone();
        let bytes = blocking(move || codec::encode(&graph)).await?;
        Ok(StagedGraph { new, blob: self.stage(new_id(), bytes).await? })
    }

    pub(super) async fn insert_graph(
        &self,
        transaction: &mut Transaction,
        StagedGraph { new, blob }: &StagedGraph,
        inline: bool,
    ) -> Result<GraphRecord> {
        self.attach(transaction, blob).await?;
        let insert = "INSERT INTO graphs (id, description, inline, created_at, used_at)
            VALUES ($1, $2, $3, {now}, {now}) RETURNING id, description, created_at";
        let insert = self.db.query(insert).bind(&blob.id).bind(serde_json::to_string(&new.description)?);
        GraphRecord::read(&insert.bind(i64::from(inline)).fetch_one(&mut **transaction).await?)
    }

    pub(super) fn cache_graph(&self, StagedGraph { new, blob }: StagedGraph) {
        let size = size_in_memory(&new.graph);
        self.cache.put(&blob.id, new.graph, size);
    }

    pub async fn graph_record(&self, id: &str) -> Result<GraphRecord> {
        let select = self.db.query("SELECT id, description, created_at FROM graphs WHERE id = $1").bind(id);
        GraphRecord::read(&select.fetch_optional(&self.db.readers).await?.ok_or(Error::NotFound("graph"))?)
    }

    /// Newest first.
    pub async fn list_graphs(&self, before: Option<&str>, limit: usize) -> Result<Vec<GraphRecord>> {
        let select = "SELECT id, description, created_at FROM graphs WHERE id < $1 ORDER BY id DESC LIMIT $2";
        let select = self.db.query(select).bind(before.unwrap_or(LAST_ID)).bind(limit as i64);
        select.fetch_all(&self.db.readers).await?.iter().map(GraphRecord::read).collect()
    }

    /// The graph itself. The cache may still hold one that another process has deleted.
    pub async fn graph(&self, id: &str) -> Result<Arc<Graph>> {
        let load = async {
            let bytes = self.read_blob(id, "graph").await?;
            let graph = blocking(move || codec::decode(&bytes)).await?;
            let graph = graph.map_err(|error| Error::Corrupt(error.to_string()))?;
            let size = size_in_memory(&graph);
            Ok((graph, size))
        };
        self.cache.get(id, load).await
    }

    pub async fn graph_pair(&self, [source, target]: &[String; 2]) -> Result<[Arc<Graph>; 2]> {
        Ok(tokio::try_join!(self.graph(source), self.graph(target))?.into())
    }

    /// [`Store::sweep`] frees the space.
    pub async fn delete_graph(&self, id: &str) -> Result<()> {
        self.remove_graph(id, self.db.query("DELETE FROM graphs WHERE id = $1").bind(id)).await
    }

    /// `delete` deletes the graph's row, or none.
    pub(super) async fn remove_graph(&self, id: &str, delete: Statement) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let deleted = delete.execute(&mut *transaction).await;
        if deleted.map_err(|error| Error::if_dangling(error, Error::GraphInUse))?.rows_affected() == 0 {
            return Err(Error::NotFound("graph"));
        }
        self.detach(&mut transaction, id).await?;
        commit(transaction, "delete-graph").await
    }
}

fn size_in_memory(graph: &Graph) -> u64 {
    let names: usize = graph.names().iter().map(str::len).sum();
    let per_entry = 4 + graph.weights().map_or(0, |_| 4) + graph.directions().map_or(0, |_| 1);
    let typed = graph.typed_edges().map_or(0, |typed| size_of_val(typed.edges()));
    let column = |values: &Values| {
        8 * values.len()
            + if let Values::Texts(texts) = values { texts.iter().map(str::len).sum() } else { 0 }
    };
    let attributes: usize =
        graph.attributes().columns.iter().map(|attribute| column(&attribute.values)).sum();
    (names + typed + attributes + 12 * graph.node_count() + 2 * graph.edge_count() * per_entry) as u64
}
