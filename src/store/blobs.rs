//! Byte strings of any size, written and deleted in short transactions so that a huge one never
//! holds up other writers. A blob that nothing refers to is listed as loose, so none can leak.

use bytes::Bytes;
use futures_util::TryStreamExt;
use sqlx::Row;

use super::database::{Transaction, commit};
use super::{Error, Result, Store};

const CHUNK_BYTES: usize = 1 << 20;
const CHUNKS_PER_TRANSACTION: usize = 8;
/// How long a half-written blob outlives its last write.
const LOOSE_MILLISECONDS: i64 = 15 * 60 * 1000;

/// A blob that is written but for its tail, which goes with the row that refers to it.
pub(super) struct Staged {
    pub id: String,
    pub size: u64,
    chunks_written: usize,
    tail: Bytes,
    store: Store,
}

impl Drop for Staged {
    /// A failed write must not keep its space until it expires, least of all on a full disk.
    /// Once attached, a blob is no longer loose, and this finds nothing to do.
    fn drop(&mut self) {
        let (store, id) = (self.store.clone(), std::mem::take(&mut self.id));
        if self.chunks_written > 0
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            runtime.spawn(async move {
                let expire = store.db.query("UPDATE loose_blobs SET expires_at = 0 WHERE id = $1").bind(id);
                let was_loose = expire.execute(&store.db.writers).await?.rows_affected() == 1;
                if was_loose { store.sweep().await } else { Ok(()) }
            });
        }
    }
}

impl Store {
    /// A small blob is all tail, and costs no transaction of its own.
    pub(super) async fn stage(&self, id: String, bytes: Vec<u8>) -> Result<Staged> {
        const BATCH: usize = CHUNK_BYTES * CHUNKS_PER_TRANSACTION;
        let size = bytes.len() as u64;
        let mut blob = Staged { id, size, chunks_written: 0, tail: bytes.into(), store: self.clone() };
        while blob.tail.len() > BATCH {
            self.db.check_room(BATCH)?;
            let mut transaction = self.db.begin().await?;
            self.mark_loose(&mut transaction, &blob.id, LOOSE_MILLISECONDS).await?;
            let batch = blob.tail.split_to(BATCH);
            self.insert_chunks(&mut transaction, &blob, &batch).await?;
            commit(transaction, "stage").await?;
            blob.chunks_written += CHUNKS_PER_TRANSACTION;
        }
        self.db.check_room(blob.tail.len())?;
        if blob.chunks_written > 0 {
            // A copy, so that the whole can be freed.
            blob.tail = Bytes::copy_from_slice(&blob.tail);
        }
        Ok(blob)
    }

    /// Completes a blob, in the transaction that writes the row that refers to it.
    pub(super) async fn attach(&self, transaction: &mut Transaction, blob: &Staged) -> Result<()> {
        if blob.chunks_written > 0 {
            let keep = self.db.query("DELETE FROM loose_blobs WHERE id = $1 AND expires_at > {now}");
            let kept = keep.bind(&blob.id).execute(&mut **transaction).await?.rows_affected() == 1;
            let count = self.db.query("SELECT count(*) FROM chunks WHERE blob_id = $1").bind(&blob.id);
            let chunks: i64 = count.fetch_one(&mut **transaction).await?.try_get(0)?;
            if !kept || chunks != blob.chunks_written as i64 {
                return Err(Error::Corrupt("a blob expired before it was complete".into()));
            }
        }
        self.insert_chunks(transaction, blob, &blob.tail).await
    }

    async fn insert_chunks(&self, transaction: &mut Transaction, blob: &Staged, bytes: &[u8]) -> Result<()> {
        for (position, chunk) in (blob.chunks_written as i64..).zip(bytes.chunks(CHUNK_BYTES)) {
            let insert = self.db.query("INSERT INTO chunks (blob_id, position, data) VALUES ($1, $2, $3)");
            insert.bind(&blob.id).bind(position).bind(chunk).execute(&mut **transaction).await?;
        }
        Ok(())
    }

    /// Lets [`Store::sweep`] have a blob, in the transaction that deletes the row that refers to it.
    pub(super) async fn detach(&self, transaction: &mut Transaction, id: &str) -> Result<()> {
        self.cache.remove(id);
        self.mark_loose(transaction, id, 0).await
    }

    async fn mark_loose(&self, transaction: &mut Transaction, id: &str, milliseconds: i64) -> Result<()> {
        let upsert = "INSERT INTO loose_blobs (id, expires_at) VALUES ($1, {now} + $2)
            ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at";
        self.db.query(upsert).bind(id).bind(milliseconds).execute(&mut **transaction).await?;
        Ok(())
    }

    /// For a process that starts alone: whatever is half written will never be finished.
    pub(super) async fn expire_loose_blobs(&self) -> Result<()> {
        self.db.query("UPDATE loose_blobs SET expires_at = 0").execute(&self.db.writers).await?;
        Ok(())
    }

    /// Reads in one statement, and so sees the blob whole or, once it is loose, not at all.
    pub(super) async fn read_blob(&self, id: &str, of: &'static str) -> Result<Vec<u8>> {
        let select = "SELECT data FROM chunks
            WHERE blob_id = $1 AND NOT EXISTS (SELECT 1 FROM loose_blobs WHERE id = $1) ORDER BY position";
        let mut chunks = self.db.query(select).bind(id).fetch(&self.db.readers);
        let mut bytes = Vec::new();
        while let Some(chunk) = chunks.try_next().await? {
            bytes.extend_from_slice(chunk.try_get(0)?);
        }
        if bytes.is_empty() { Err(Error::NotFound(of)) } else { Ok(bytes) }
    }

    pub async fn blob_bytes(&self, id: &str) -> Result<usize> {
        let select = "SELECT CAST(coalesce(sum(length(data)), 0) AS BIGINT) FROM chunks WHERE blob_id = $1";
        Ok(self.db.query(select).bind(id).fetch_one(&self.db.readers).await?.try_get::<i64, _>(0)? as usize)
    }

    /// Deletes the expired loose blobs, and frees their space.
    pub async fn sweep(&self) -> Result<()> {
        let expired = self.db.query("SELECT id FROM loose_blobs WHERE expires_at <= {now}");
        for row in expired.fetch_all(&self.db.readers).await? {
            while self.sweep_some(row.try_get(0)?).await? {}
        }
        self.db.shrink().await
    }

    /// Says whether some of the blob may be left.
    async fn sweep_some(&self, id: &str) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        // Locks the row, against a writer that attaches the blob just as it expires.
        let hold =
            self.db.query("UPDATE loose_blobs SET expires_at = 0 WHERE id = $1 AND expires_at <= {now}");
        if hold.bind(id).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let delete = "DELETE FROM chunks
            WHERE blob_id = $1 AND position IN (SELECT position FROM chunks WHERE blob_id = $1 LIMIT $2)";
        let delete = self.db.query(delete).bind(id).bind(CHUNKS_PER_TRANSACTION as i64);
        let more = delete.execute(&mut *transaction).await?.rows_affected() == CHUNKS_PER_TRANSACTION as u64;
        if !more {
            self.db
                .query("DELETE FROM loose_blobs WHERE id = $1")
                .bind(id)
                .execute(&mut *transaction)
                .await?;
        }
        commit(transaction, "sweep").await?;
        Ok(more)
    }
}
