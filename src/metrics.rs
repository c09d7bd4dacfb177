//! What this process counts and times, for Prometheus.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::store::{Backlog, FailureCode, WebhookStatus};

type Labels<const N: usize> = [(&'static str, String); N];
type Histograms<const N: usize> = Family<Labels<N>, Histogram>;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

pub struct Metrics {
    registry: Registry,
    queue_depth: Gauge,
    running: Gauge,
    oldest_queued: Family<Labels<1>, Gauge<f64, AtomicU64>>,
    database_up: Gauge,
    memory: Gauge,
    jobs: Histograms<1>,
    phases: Histograms<1>,
    failures: Family<Labels<1>, Counter>,
    webhooks: Family<Labels<1>, Counter>,
    requests: Histograms<3>,
}

impl Metrics {
    fn new() -> Self {
        let of_jobs = || Histogram::new(exponential_buckets(0.001, 4.0, 13));
        let of_requests = || Histogram::new([0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 60.0]);
        let mut all = Self {
            registry: Registry::with_prefix("iteralign"),
            queue_depth: Gauge::default(),
            running: Gauge::default(),
            oldest_queued: Family::default(),
            database_up: Gauge::default(),
            memory: Gauge::default(),
            jobs: Histograms::new_with_constructor(of_jobs),
            phases: Histograms::new_with_constructor(of_jobs),
            failures: Family::default(),
            webhooks: Family::default(),
            requests: Histograms::new_with_constructor(of_requests),
        };
        let registry = &mut all.registry;
        registry.register("queue_depth", "Queued jobs in the database", all.queue_depth.clone());
        registry.register("jobs_running", "Running jobs in the database", all.running.clone());
        registry.register(
            "oldest_queued_seconds",
            "How long the first job of each lane has waited",
            all.oldest_queued.clone(),
        );
        registry.register("resident_memory_bytes", "This process's memory", all.memory.clone());
        registry.register("database_up", "1 if the database answered this scrape", all.database_up.clone());
        registry.register("job_seconds", "Attempts at jobs, by how they ended", all.jobs.clone());
        registry.register("job_phase_seconds", "An attempt's time in each phase", all.phases.clone());
        registry.register("job_failures", "Failed jobs, by error code", all.failures.clone());
        registry.register(
            "webhook_tries",
            "Tries to send a webhook, by its status after",
            all.webhooks.clone(),
        );
        registry.register("http_request_seconds", "Time until a response's headers", all.requests.clone());
        // A rate over a series that starts at 1 would miss the first failure.
        for code in FailureCode::NAMES {
            drop(all.failures.get_or_create(&[("code", code.into())]));
        }
        for status in [WebhookStatus::Pending, WebhookStatus::Delivered, WebhookStatus::Failed] {
            drop(all.webhooks.get_or_create(&[("status", status.name().into())]));
        }
        all
    }

    pub fn webhook_tried(&self, status: WebhookStatus) {
        self.webhooks.get_or_create(&[("status", status.name().into())]).inc();
    }

    pub fn attempt_ended(&self, outcome: &str, seconds: f64) {
        self.jobs.get_or_create(&[("outcome", outcome.into())]).observe(seconds);
    }

    pub fn job_failed(&self, code: &str) {
        self.failures.get_or_create(&[("code", code.into())]).inc();
    }

    pub fn answered(&self, method: &str, route: &str, status: u16, seconds: f64) {
        let labels = [("method", method.into()), ("route", route.into()), ("status", status.to_string())];
        self.requests.get_or_create(&labels).observe(seconds);
    }

    /// OpenMetrics text. There is a `backlog` if the database answered.
    pub fn scrape(&self, backlog: Option<Backlog>) -> String {
        self.database_up.set(backlog.is_some().into());
        self.memory.set(resident_bytes().unwrap_or_default());
        if let Some(Backlog { queued, running, oldest }) = backlog {
            self.queue_depth.set(queued as i64);
            self.running.set(running as i64);
            for (lane, age) in oldest {
                self.oldest_queued.get_or_create(&[("lane", lane.name().into())]).set(age.as_secs_f64());
            }
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}

/// Only Linux says.
fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<i64>().ok()? * 1024)
}

/// Adds up one attempt's time in each phase, and records the sums when it is dropped.
pub struct PhaseClock {
    totals: Vec<(&'static str, f64)>,
    current: usize,
    since: Instant,
}

impl Default for PhaseClock {
    fn default() -> Self {
        Self { totals: vec![("loading", 0.0)], current: 0, since: Instant::now() }
    }
}

impl PhaseClock {
    pub fn enter(&mut self, phase: &'static str) {
        self.totals[self.current].1 +=
            std::mem::replace(&mut self.since, Instant::now()).elapsed().as_secs_f64();
        self.current = self.totals.iter().position(|total| total.0 == phase).unwrap_or_else(|| {
            self.totals.push((phase, 0.0));
            self.totals.len() - 1
        });
    }
}

impl Drop for PhaseClock {
    fn drop(&mut self) {
        self.totals[self.current].1 += self.since.elapsed().as_secs_f64();
        for &(phase, seconds) in &self.totals {
            METRICS.phases.get_or_create(&[("phase", phase.into())]).observe(seconds);
        }
    }
}
