//! What a client says about a job that has no effect on its result.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::any::AnyRow;
use utoipa::ToSchema;

use super::database::Transaction;
use super::jobs::json;
use super::{Result, Store};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Annotations {
    /// A name to know the job by. `GET /jobs?name=` finds it.
    #[schema(example = "nightly")]
    pub name: Option<String>,
    /// Texts of your own, given back with the job: up to 16 KiB of JSON.
    #[serde(default)]
    #[schema(example = json!({"run": "2027-01-02"}))]
    pub metadata: BTreeMap<String, String>,
    /// A URL that gets the job when it ends. Its origin must be among the server's `--webhook-origins`.
    #[schema(example = "https://pipeline.example.org/aligned")]
    pub webhook: Option<String>,
}

impl Annotations {
    pub(super) fn read(row: &AnyRow) -> Result<Self> {
        let metadata = json::<Option<_>>(row, "metadata")?.unwrap_or_default();
        Ok(Self { name: row.try_get("name")?, metadata, webhook: row.try_get("webhook")? })
    }
}

impl Store {
    /// For a new job, in the transaction that inserts it. Returns its row, if that has changed.
    pub(super) async fn annotate(
        &self,
        transaction: &mut Transaction,
        job: &str,
        annotations: &Annotations,
    ) -> Result<Option<AnyRow>> {
        if *annotations == Annotations::default() {
            return Ok(None);
        }
        let update = format!(
            "UPDATE jobs SET name = $2, metadata = $3, webhook = $4, webhook_status = $5 WHERE id = $1 RETURNING {}",
            super::jobs::COLUMNS
        );
        let update = (self.db.query(&update).bind(job))
            .bind(annotations.name.clone())
            .bind(serde_json::to_string(&annotations.metadata)?)
            .bind(annotations.webhook.clone())
            .bind(annotations.webhook.as_ref().map(|_| "pending".to_owned()));
        Ok(update.fetch_all(&mut **transaction).await?.pop())
    }
}
