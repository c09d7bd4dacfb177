//! Wakes whoever waits for a change, in this process and, through PostgreSQL, in all others.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::Executor;
use sqlx::postgres::PgListener;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::database::Database;
use super::statement::within;
use super::{Lane, Store, new_id};

/// How long a lost signal can delay anything.
pub const RECHECK: Duration = Duration::from_secs(1);

const CHANNEL: &str = "iteralign";
/// A notification holds 8,000 bytes.
const KEYS_PER_NOTIFICATION: usize = 128;
const MOST_UNSENT: usize = 4096;
/// How long a connection may be quiet before it is doubted.
const SILENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug)]
pub enum Topic<'a> {
    /// A job joined this lane.
    Queued(Lane),
    /// This job changed in any way.
    Changed(&'a str),
    /// This job finished or was deleted.
    Ended(&'a str),
    /// Some job did.
    AnyEnded,
}

impl Topic<'_> {
    fn key(self) -> String {
        match self {
            Self::Queued(lane) => format!("queued:{}", lane.name()),
            Self::Changed(job) => format!("changed:{job}"),
            Self::Ended(job) => format!("ended:{job}"),
            Self::AnyEnded => "ended".into(),
        }
    }
}

#[derive(Default)]
pub(super) struct Signals {
    topics: Mutex<HashMap<String, watch::Sender<()>>>,
    /// Keys on their way to other processes.
    outbox: OnceLock<mpsc::Sender<String>>,
}

impl Signals {
    fn wake(&self, keys: &str) {
        let topics = self.topics.lock();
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
        let _ = timeout(RECHECK, self.signalled()).await;
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut topics = self.signals.topics.lock();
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
        let receiver = self.signals.topics.lock().entry(key.clone()).or_default().subscribe();
        Subscription { signals: self.signals.clone(), key, receiver }
    }

    /// Call after the commit.
    pub(super) fn signal(&self, topics: &[Topic]) {
        for key in topics.iter().map(|topic| topic.key()) {
            self.signals.wake(&key);
            if let Some(outbox) = self.signals.outbox.get() {
                // It is full only while the database is away.
                let _ = outbox.try_send(key);
            }
        }
    }

    pub(super) fn signal_end(&self, job: &str) {
        self.signal(&[Topic::Changed(job), Topic::Ended(job), Topic::AnyEnded]);
    }

    /// Exchanges signals with other processes from now on.
    pub(super) async fn relay_signals(&self, url: &str) {
        let (outbox, unsent) = mpsc::channel(MOST_UNSENT);
        let _ = self.signals.outbox.set(outbox);
        // A process has already heard its own signals.
        let sender = new_id();
        tokio::spawn(send(self.db.clone(), sender.clone(), unsent));
        let (url, signals) = (url.to_owned(), self.signals.clone());
        let mut listener = listen(&url).await;
        tokio::spawn(async move {
            loop {
                let Err(error) = async { hear(listener?, &sender, &signals).await }.await;
                tracing::warn!(%error, "cannot hear other processes");
                tokio::time::sleep(RECHECK).await;
                listener = listen(&url).await;
            }
        });
    }
}

/// Sends whatever has gathered as one notification, since PostgreSQL commits those one at a time.
async fn send(db: Arc<Database>, sender: String, mut unsent: mpsc::Receiver<String>) {
    let mut keys = Vec::new();
    while unsent.recv_many(&mut keys, KEYS_PER_NOTIFICATION).await > 0 {
        let notify = db.query("SELECT pg_notify($1, $2)").bind(CHANNEL);
        let notify = notify.bind(format!("{sender} {}", keys.join(" ")));
        if notify.execute(&db.writers).await.is_err() {
            tracing::debug!("could not signal other processes");
        }
        keys.clear();
    }
}

async fn listen(url: &str) -> sqlx::Result<PgListener> {
    let connect = async {
        let mut listener = PgListener::connect(url).await?;
        listener.listen(CHANNEL).await?;
        Ok(listener)
    };
    within(Some(SILENCE), connect).await
}

async fn hear(mut listener: PgListener, own: &str, signals: &Signals) -> sqlx::Result<Infallible> {
    loop {
        let Ok(notification) = timeout(SILENCE, listener.recv()).await else {
            // A connection that a firewall or a failover has cut is just as quiet.
            within(Some(SILENCE), listener.execute("SELECT 1")).await?;
            continue;
        };
        match notification?.payload().split_once(' ') {
            Some((sender, keys)) if sender != own => signals.wake(keys),
            _ => {}
        }
    }
}
