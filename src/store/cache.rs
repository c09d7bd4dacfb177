//! Decoded graphs and results, kept while there is room. Nothing here ever changes.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::OnceCell;

use super::{Result, blocking};
use crate::job::return_freed_memory;

/// Keeps memory flat under a stream of small jobs.
const MOST_ENTRIES: usize = 256;
/// One job's graphs and result stay whatever their size, or each page of it would load them anew.
const FEWEST_ENTRIES: usize = 3;
const WORTH_RETURNING_BYTES: u64 = 4 << 20;

/// A value and its size, once loaded.
type Slot = OnceCell<(Arc<dyn Any + Send + Sync>, u64)>;

struct Entry {
    slot: Arc<Slot>,
    used: Instant,
}

pub(super) struct Cache {
    entries: Mutex<HashMap<String, Entry>>,
    most_bytes: u64,
}

impl Cache {
    pub fn new(most_bytes: u64) -> Self {
        Self { entries: Mutex::default(), most_bytes }
    }

    /// `load` gives the value and its size. Callers who ask at the same time share one load.
    pub async fn get<T: Any + Send + Sync>(
        &self,
        key: &str,
        load: impl Future<Output = Result<(T, u64)>>,
    ) -> Result<Arc<T>> {
        let slot = self.slot(key);
        if !slot.initialized() {
            // Before too, or the last job's graphs would still be here while the next one's load.
            if self.evict(0) > WORTH_RETURNING_BYTES {
                blocking(return_freed_memory).await?;
            }
            let load = async { load.await.map(|(value, size)| (Arc::new(value) as _, size)) };
            slot.get_or_try_init(|| load).await.inspect_err(|_| self.remove(key))?;
            self.evict(FEWEST_ENTRIES);
        }
        let value = slot.get().and_then(|(value, _)| value.clone().downcast().ok());
        Ok(value.expect("a loaded key has a value of its one type"))
    }

    pub fn put<T: Any + Send + Sync>(&self, key: &str, value: Arc<T>, size: u64) {
        // The fewest entries stay whatever their size, and what nobody has asked for must not.
        if size > self.most_bytes / FEWEST_ENTRIES as u64 {
            return;
        }
        // If a reader was quicker, its copy is equal.
        let _ = self.slot(key).set((value, size));
        self.evict(FEWEST_ENTRIES);
    }

    pub fn remove(&self, key: &str) {
        self.entries.lock().remove(key);
    }

    fn slot(&self, key: &str) -> Arc<Slot> {
        let (mut entries, used) = (self.entries.lock(), Instant::now());
        let entry = entries.entry(key.into()).or_insert_with(|| Entry { slot: Arc::default(), used });
        entry.used = used;
        entry.slot.clone()
    }

    /// Drops the least recently used, but not what is in use: that would free nothing.
    /// Returns the bytes that it has freed.
    fn evict(&self, fewest_entries: usize) -> u64 {
        let size = |entry: &Entry| entry.slot.get().map_or(0, |loaded| loaded.1);
        let is_idle = |entry: &Entry| {
            Arc::strong_count(&entry.slot) == 1
                && entry.slot.get().is_none_or(|held| Arc::strong_count(&held.0) == 1)
        };
        let (mut entries, mut freed) = (self.entries.lock(), 0);
        while entries.len() > MOST_ENTRIES
            || entries.len() > fewest_entries && entries.values().map(size).sum::<u64>() > self.most_bytes
        {
            let oldest =
                entries.iter().filter(|(_, entry)| is_idle(entry)).min_by_key(|(_, entry)| entry.used);
            let Some(key) = oldest.map(|(key, _)| key.clone()) else { break };
            freed += entries.remove(&key).as_ref().map_or(0, size);
        }
        freed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn evicts_the_oldest_value_that_is_not_in_use() {
        let (cache, held) = (Cache::new(40), Arc::new(1));
        cache.put("held", held.clone(), 10);
        for key in ["oldest", "b", "c", "d"] {
            cache.put(key, Arc::new(1), 10);
        }
        for (key, value) in [("held", 1), ("b", 1), ("oldest", 2)] {
            assert_eq!(*cache.get(key, async { Ok((2, 10)) }).await.unwrap(), value, "{key}");
        }
    }
}
