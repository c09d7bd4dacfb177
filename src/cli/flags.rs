//! Flags that several commands share.

use std::num::NonZero;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use super::database::Database;
use crate::job::{ByteSize, default_job_memory};
use crate::{formats, worker};

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// Threads for each job [default: one for each core]
    #[arg(long, env = "ITERALIGN_THREADS", value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Memory for jobs, such as 8GiB. A job that needs more is refused [default: 3/4 of the
    /// container's or machine's; for `serve`, 4/5 of what --upload-memory leaves]
    #[arg(long, env = "ITERALIGN_JOB_MEMORY", value_name = "SIZE")]
    job_memory: Option<ByteSize>,
}

impl Resources {
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    /// `uploads` is the memory that the same process keeps for them.
    pub fn job_memory(&self, uploads: ByteSize) -> ByteSize {
        self.job_memory.unwrap_or_else(|| default_job_memory(uploads))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The largest file, after decompression
    #[arg(long, env = "ITERALIGN_MAX_FILE", value_name = "SIZE", default_value_t = ByteSize(defaults().bytes as u64))]
    max_file: ByteSize,
    /// The most nodes in a graph
    #[arg(long, env = "ITERALIGN_MAX_NODES", value_name = "N", default_value_t = defaults().nodes)]
    max_nodes: usize,
    /// The most edges in a graph
    #[arg(long, env = "ITERALIGN_MAX_EDGES", value_name = "N", default_value_t = defaults().edges)]
    max_edges: usize,
    /// The longest name, in bytes
    #[arg(long, env = "ITERALIGN_MAX_NAME_BYTES", value_name = "N", default_value_t = defaults().name_bytes)]
    max_name_bytes: usize,
    /// The deepest nesting in JSON, XML and GML
    #[arg(long, env = "ITERALIGN_MAX_NESTING", value_name = "N", default_value_t = defaults().nesting)]
    max_nesting: usize,
}

fn defaults() -> formats::Limits {
    formats::Limits::default()
}

impl Limits {
    pub fn to_limits(&self) -> formats::Limits {
        let mut limits = defaults();
        limits.bytes = self.max_file.0 as usize;
        (limits.nodes, limits.edges) = (self.max_nodes, self.max_edges);
        (limits.name_bytes, limits.nesting) = (self.max_name_bytes, self.max_nesting);
        limits
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct Service {
    #[command(flatten)]
    pub database: Database,
    /// How many large jobs run at once; as many small ones run beside them. 0 runs none
    #[arg(long, env = "ITERALIGN_WORKERS", value_name = "N", default_value_t = 2)]
    workers: usize,
    /// How long a silent worker keeps its job
    #[arg(long, env = "ITERALIGN_LEASE_SECONDS", value_name = "SECONDS", default_value_t = 15)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    lease_seconds: u32,
    /// A job fails once its worker has died this many times
    #[arg(long, env = "ITERALIGN_MAX_ATTEMPTS", value_name = "N", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_attempts: u32,
    /// End any job after this long, with its best alignment so far [default: no limit]
    #[arg(long, env = "ITERALIGN_MAX_JOB_SECONDS", value_name = "SECONDS", value_parser = positive_seconds)]
    max_job_seconds: Option<Duration>,
    /// How long a job that is too large for every worker waits for a larger one, before it fails
    #[arg(long, env = "ITERALIGN_UNFIT_TIMEOUT_SECONDS", value_name = "SECONDS", default_value_t = 300)]
    unfit_timeout_seconds: u32,
    /// After SIGTERM, how long running jobs may go on before they are requeued
    #[arg(long, env = "ITERALIGN_DRAIN_SECONDS", value_name = "SECONDS", default_value_t = 0)]
    pub drain_seconds: u32,
    /// Delete jobs this many days after they end, and graphs that no job has used for as long
    /// [default: keep everything]
    #[arg(long, env = "ITERALIGN_RETENTION_DAYS", value_name = "DAYS", value_parser = days)]
    retention_days: Option<Duration>,
    /// What to log, such as `warn` or `info,iteralign::http=debug`
    #[arg(long, env = "ITERALIGN_LOG", value_name = "FILTER", default_value = "info,sqlx=error")]
    pub log: String,
    /// The form of the log, which goes to standard error
    #[arg(long, env = "ITERALIGN_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    #[command(flatten)]
    resources: Resources,
}

/// Refuses 0, which elsewhere often means "for ever" and here would delete everything.
fn days(text: &str) -> Result<Duration, &'static str> {
    let days = text.parse::<f64>().ok().filter(|days| *days > 0.0);
    days.and_then(|days| Duration::try_from_secs_f64(days * 86_400.0).ok())
        .ok_or("expected a number of days above 0; leave it out to keep everything")
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.001..1e9).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds above 0; leave it out for no limit")
}

impl Service {
    pub fn worker_config(&self, uploads: ByteSize) -> worker::Config {
        worker::Config {
            workers: self.workers,
            threads: self.resources.threads(),
            job_memory: self.resources.job_memory(uploads),
            lease: Duration::from_secs(self.lease_seconds.into()),
            max_attempts: self.max_attempts,
            retention: self.retention_days,
            time_limit: self.max_job_seconds,
            unfit_timeout: Duration::from_secs(self.unfit_timeout_seconds.into()),
        }
    }
}
