//! Rayon pools that async code can wait on. Work in one pool can starve other work in it, so
//! each running job has its own, and so have small and large uploads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::job::return_freed_memory;
use crate::store::Lane;

/// How readily a pool's threads yield to others. Requests come before all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Priority {
    High,
    Low,
}

impl Priority {
    pub fn of(lane: Lane) -> Self {
        match lane {
            Lane::Small => Self::High,
            Lane::Large => Self::Low,
        }
    }

    #[cfg(target_os = "linux")]
    fn apply_to_thread(self) {
        let niceness = match self {
            Self::High => 1,
            Self::Low => 5,
        };
        // On Linux this affects only the calling thread.
        let _ = rustix::process::nice(niceness);
    }

    #[cfg(not(target_os = "linux"))]
    fn apply_to_thread(self) {}
}

/// The work panicked. The message and its place are in the log.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("iteralign hit a bug; the server's log has the details")]
pub struct Panicked;

pub struct Pool(rayon::ThreadPool, Priority);

impl Pool {
    pub fn new(name: &'static str, threads: usize, priority: Priority) -> Self {
        let builder = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(move |index| format!("{name}-{index}"))
            .start_handler(move |_| priority.apply_to_thread())
            // Without a handler, a panic in a task that the work spawns would abort the process.
            .panic_handler(drop);
        Self(builder.build().expect("the system lets the process start threads"), priority)
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Panicked> {
        let (sender, receiver) = tokio::sync::oneshot::channel();
        let (span, is_large) = (tracing::Span::current(), self.1 == Priority::Low);
        self.0.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| span.in_scope(work)));
            if is_large {
                return_freed_memory();
            }
            drop(sender.send(outcome));
        });
        receiver.await.ok().and_then(Result::ok).ok_or(Panicked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_fails_only_its_own_work() {
        let pool = Pool::new("test", 2, Priority::High);
        assert_eq!(pool.run(|| rayon::join(|| 1, || -> u8 { panic!("a bug") })).await, Err(Panicked));
        assert_eq!(pool.run(|| 7).await, Ok(7));
    }
}
