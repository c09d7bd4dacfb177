//! Wakes whoever waits for a change, in this process and, through PostgreSQL, in all others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sqlx::postgres::PgListener;
use tokio::sync::watch;

use super::{Lane, Result, Store};

/// How long a lost signal can delay anything.
pub const RECHECK: Duration = Duration::from_secs(1);

const CHANNEL: &str = "iteralign";

#[derive(Clone, Copy, Debug)]
pub enum Topic<'a> {
    /// A job joined this lane.
    Queued(Lane),
    /// This job changed in any way.
    Changed(&'a str),
    /// This job finished or was deleted.
    Ended(&'a str),
}

impl Topic<'_> {
    fn key(self) -> String {
        match self {
            Self::Queued(lane) => format!("queued:{}", lane.name()),
            Self::Changed(job) => format!("changed:{job}"),
            Self::Ended(job) => format!("ended:{job}"),
        }
    }
}

#[derive(Default)]
pub(super) struct Signals(Mutex<HashMap<String, watch::Sender<()>>>);

impl Signals {
    fn topics(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self, keys: &str) {
        let topics = self.topics();
        keys.split(' ').filter_map(|key| topics.get(key)).for_each(|topic| topic.send_replace(()));
    }
}

/// Remembers any signal since it was made, so subscribe first and read the database second.
pub struct Subscription {
    signals: Arc<Signals>,
    key: String,
    receiver: watch::Receiver<()>,
}

impl Subscription {
    pub async fn signalled(&mut self) {
        // The sender lives as long as any of its subscriptions.
        let _ = self.receiver.changed().await;
    }

    /// Returns when it is worth reading the database again.
    pub async fn wait(&mut self) {
        let _ = tokio::time::timeout(RECHECK, self.signalled()).await;
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut topics = self.signals.topics();
        // Let go under the lock, or two that leave together could each count the other.
        self.receiver = watch::channel(()).1;
        if topics.get(&self.key).is_some_and(|topic| topic.is_closed()) {
            topics.remove(&self.key);
        }
    }
}

impl Store {
    pub fn subscribe(&self, topic: Topic) -> Subscription {
        let key = topic.key();
        let receiver = self.signals.topics().entry(key.clone()).or_default().subscribe();
        Subscription { signals: self.signals.clone(), key, receiver }
    }

    /// Call after the commit.
    pub(super) fn signal(&self, topics: &[Topic]) {
        let keys = topics.iter().map(|topic| topic.key()).collect::<Vec<_>>().join(" ");
        self.signals.wake(&keys);
        if self.is_shared() {
            let db = self.db.clone();
            tokio::spawn(async move {
                let notify = db.query("SELECT pg_notify($1, $2)").bind(CHANNEL).bind(keys);
                if let Err(error) = notify.execute(&db.writers).await {
                    tracing::debug!(%error, "could not signal other processes");
                }
            });
        }
    }

    pub(super) fn signal_end(&self, job: &str) {
        self.signal(&[Topic::Changed(job), Topic::Ended(job)]);
    }

    /// Passes on the signals of other processes. The listener reconnects by itself.
    pub(super) async fn relay_signals(&self, url: &str) -> Result<()> {
        let mut listener = PgListener::connect(url).await?;
        listener.listen(CHANNEL).await?;
        let signals = self.signals.clone();
        tokio::spawn(async move {
            loop {
                match listener.recv().await {
                    Ok(notification) => signals.wake(notification.payload()),
                    Err(error) => {
                        tracing::warn!(%error, "cannot hear other processes");
                        tokio::time::sleep(RECHECK).await;
                    }
                }
            }
        });
        Ok(())
    }
}
