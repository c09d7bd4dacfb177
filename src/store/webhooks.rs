//! The webhooks that are owed. Taking one only puts it off, so a sender that dies loses none.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::jobs::{COLUMNS, count};
use super::{JobRecord, Result, Store};

/// `pending` until the receiver has accepted the job, or every try has `failed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(example = "delivered")]
pub enum WebhookStatus {
    Pending,
    Delivered,
    Failed,
}

impl WebhookStatus {
    pub fn name(self) -> &'static str {
        ["pending", "delivered", "failed"][self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Pending, Self::Delivered, Self::Failed].into_iter().find(|status| status.name() == name)
    }
}

const OWED: &str = "webhook_status = 'pending' AND finished_at IS NOT NULL";

impl Store {
    /// The ended job whose webhook has been due for longest, and the number of this try from 1.
    /// It is due again after `lease`.
    pub async fn claim_webhook(&self, lease: Duration) -> Result<Option<(JobRecord, u32)>> {
        let update = format!(
            "UPDATE jobs SET webhook_attempts = webhook_attempts + 1, webhook_due_at = {{now}} + $1
            WHERE id = (SELECT id FROM jobs WHERE {OWED} AND webhook_due_at <= {{now}}
                ORDER BY webhook_due_at LIMIT 1 {{skip_locked}})
            RETURNING {COLUMNS}, webhook_attempts"
        );
        let rows = self.db.query(&update).bind(lease.as_millis() as i64).fetch_all(&self.db.writers).await?;
        rows.first().map(|row| Ok((JobRecord::read(row)?, count(row, "webhook_attempts")?))).transpose()
    }

    /// Records how a try ended. A webhook that stays pending is due after `delay`.
    pub async fn settle_webhook(&self, job: &str, status: WebhookStatus, delay: Duration) -> Result<()> {
        let update = format!(
            "UPDATE jobs SET webhook_status = $2, webhook_due_at = {{now}} + $3 WHERE id = $1 AND {OWED}"
        );
        let update = self.db.query(&update).bind(job).bind(status.name()).bind(delay.as_millis() as i64);
        update.execute(&self.db.writers).await?;
        Ok(())
    }

    /// For a process that starts alone: no try is in flight.
    pub(super) async fn make_webhooks_due(&self) -> Result<()> {
        self.db
            .query(&format!("UPDATE jobs SET webhook_due_at = 0 WHERE {OWED}"))
            .execute(&self.db.writers)
            .await?;
        Ok(())
    }
}
