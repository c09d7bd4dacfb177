//! A job's iterations: a row each, with its anchors as one packed block.

use std::sync::Arc;

use serde::Serialize;
use sqlx::Row;
use sqlx::any::AnyRow;
use utoipa::ToSchema;

use super::database::Transaction;
use super::jobs::count;
use super::{Error, JobRecord, Result, Store, blocking, packing};
use crate::align::Iteration;
use crate::job::rows::Anchors;

const ROWS_PER_INSERT: usize = 32;

/// One pass of the method's loop.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Iteration)]
pub struct IterationRecord {
    /// From 1.
    #[schema(example = 3)]
    pub number: u32,
    /// The stage of the method that it belongs to.
    #[schema(example = "grow")]
    pub phase: String,
    /// How many anchors it added.
    #[schema(example = 120)]
    pub added: u32,
    /// How many anchors it withdrew.
    #[schema(example = 4)]
    pub removed: u32,
    /// The anchors after it.
    #[schema(example = 870)]
    pub matched: u32,
    /// The time that it took.
    #[schema(example = 0.002)]
    pub seconds: f64,
}

impl IterationRecord {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            number: count(row, "number")?,
            phase: row.try_get("phase")?,
            added: count(row, "added")?,
            removed: count(row, "removed")?,
            matched: count(row, "matched")?,
            seconds: row.try_get("seconds")?,
        })
    }
}

/// An iteration ready to be written.
pub(super) struct Packed(pub IterationRecord, Vec<u8>);

impl Packed {
    pub fn new(Iteration { number, phase, added, removed, matched, seconds }: Iteration) -> Self {
        let anchors = packing::pack_anchors(&removed, &added);
        let (added, removed) = (added.len() as u32, removed.len() as u32);
        Self(IterationRecord { number, phase: phase.into(), added, removed, matched, seconds }, anchors)
    }
}

impl Store {
    /// Harmless to repeat, as a worker does when it cannot tell whether a commit arrived.
    pub(super) async fn insert_iterations(
        &self,
        transaction: &mut Transaction,
        job: &str,
        all: &[Packed],
    ) -> Result<()> {
        const VALUES: usize = 7;
        for batch in all.chunks(ROWS_PER_INSERT) {
            let row =
                |row| (0..VALUES).map(|value| format!(", ${}", 2 + row * VALUES + value)).collect::<String>();
            let rows: Vec<_> = (0..batch.len()).map(|index| format!("($1{})", row(index))).collect();
            let insert = format!(
                "INSERT INTO iterations (job, number, added, removed, matched, phase, seconds, anchors)
                VALUES {} ON CONFLICT DO NOTHING",
                rows.join(", ")
            );
            let mut insert = self.db.query(&insert).bulk().bind(job);
            for Packed(record, anchors) in batch {
                for value in [record.number, record.added, record.removed, record.matched] {
                    insert = insert.bind(i64::from(value));
                }
                insert = insert.bind(&record.phase).bind(record.seconds).bind(anchors);
            }
            insert.execute(&mut **transaction).await?;
        }
        Ok(())
    }

    /// The iterations after number `after`, in order.
    pub async fn iterations(&self, job: &str, after: u32, limit: usize) -> Result<Vec<IterationRecord>> {
        let select = "SELECT number, phase, added, removed, matched, seconds FROM iterations
            WHERE job = $1 AND number > $2 ORDER BY number LIMIT $3";
        let select = self.db.query(select).bind(job).bind(i64::from(after)).bind(limit as i64);
        select.fetch_all(&self.db.readers).await?.iter().map(IterationRecord::read).collect()
    }

    pub async fn anchors(&self, job: &JobRecord, number: u32) -> Result<Anchors> {
        let load = async {
            let select = self.db.query("SELECT anchors FROM iterations WHERE job = $1 AND number = $2");
            let row =
                select.bulk().bind(&job.id).bind(i64::from(number)).fetch_optional(&self.db.readers).await?;
            let row = row.ok_or(Error::NotFound("iteration"))?;
            let unpack = move || {
                let bytes: &[u8] = row.try_get(0)?;
                Ok((packing::unpack_anchors(bytes)?, bytes.len() as u64))
            };
            blocking(unpack).await?
        };
        let changes: Arc<_> = self.cache.get(&format!("{}/{}/{number}", job.id, job.attempts), load).await?;
        Ok(Anchors { graphs: self.graph_pair(&job.graphs).await?, changes })
    }
}
