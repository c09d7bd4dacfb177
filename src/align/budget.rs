//! What may end a search: cancellation, the time limit, and counted work.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{Error, Observer};

/// Work is counted in steps of about a nanosecond. Unlike the clock, the count is the same on every machine.
pub struct Budget<'a> {
    observer: &'a dyn Observer,
    deadline: Option<Instant>,
    spent: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn new(observer: &'a dyn Observer, time_limit_seconds: Option<f64>) -> Self {
        let limit = time_limit_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { observer, deadline, spent: AtomicU64::new(0) }
    }

    /// A budget with its own count, which ends sooner by `reserve`, or by two thirds of the time left.
    pub fn reserving(&self, reserve: Duration) -> Self {
        let earlier = |(deadline, left): (Instant, Duration)| deadline - reserve.min(left * 2 / 3);
        Self { deadline: self.deadline.zip(self.time_left()).map(earlier), spent: AtomicU64::new(0), ..*self }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// For long loops: skip the remaining work when this holds, then call [`Budget::check`].
    pub fn cancelled(&self) -> bool {
        self.observer.cancelled()
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn out_of_time(&self) -> bool {
        self.time_left().is_some_and(|left| left.is_zero())
    }

    pub fn must_stop(&self) -> bool {
        self.cancelled() || self.out_of_time()
    }

    pub fn charge(&self, steps: usize) {
        self.spent.fetch_add(steps as u64, Ordering::Relaxed);
    }

    /// Read it only between parallel stages, or the result would depend on the threads.
    pub fn spent(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }
}
