//! What a job was given, for the jobs that are based on it and for explaining its matches.

use std::sync::Arc;

use sqlx::Row;

use super::jobs::json;
use super::{Error, Result, Store, blocking, packing};
use crate::graph::Graph;
use crate::job::{Evidence, Settings};

impl Store {
    /// A job's options as they were given, and its tables. `graphs` are its own.
    pub async fn given(&self, id: &str, graphs: &[Arc<Graph>; 2]) -> Result<(Settings, Arc<Evidence>)> {
        let select = self.db.query("SELECT settings, evidence_blob FROM jobs WHERE id = $1").bind(id);
        let row = select.fetch_optional(&self.db.readers).await?.ok_or(Error::NotFound("job"))?;
        let settings = json(&row, "settings")?;
        let Some(blob) = row.try_get::<Option<String>, _>("evidence_blob")? else {
            return Ok((settings, Arc::default()));
        };
        let nodes = graphs.each_ref().map(|graph| graph.node_count());
        let load = async {
            let bytes = self.read_blob(&blob, "job").await?;
            blocking(move || Ok((packing::unpack_evidence(&bytes, nodes)?, bytes.len() as u64))).await?
        };
        Ok((settings, self.cache.get(&blob, load).await?))
    }
}
