//! The limits that only a server has.

use std::num::NonZero;
use std::time::Duration;

use clap::Args;

use super::flags::Limits;
use crate::job::{ByteSize, default_upload_memory};
use crate::webhooks::Origins;
use crate::{http, worker};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct ServeLimits {
    /// The largest request body, as sent
    #[arg(long, env = "ITERALIGN_MAX_UPLOAD", value_name = "SIZE", default_value = "1GiB")]
    max_upload: ByteSize,
    /// Space in the temporary folder (TMPDIR) for all uploads in flight
    #[arg(long, env = "ITERALIGN_UPLOAD_DISK", value_name = "SIZE", default_value = "8GiB")]
    upload_disk: ByteSize,
    /// Memory for reading uploads and serving results. It can lower the limits on size [default:
    /// 1/4 of the container's or machine's, and more of a small one]
    #[arg(long, env = "ITERALIGN_UPLOAD_MEMORY", value_name = "SIZE")]
    upload_memory: Option<ByteSize>,
    /// The most uploads in flight
    #[arg(long, env = "ITERALIGN_MAX_UPLOADS", value_name = "N", default_value = "512")]
    max_uploads: NonZero<u32>,
    /// The most queued jobs
    #[arg(long, env = "ITERALIGN_MAX_QUEUE", value_name = "N", default_value = "10000")]
    max_queue: NonZero<u32>,
    /// The most requests that wait for a job or follow its events
    #[arg(long, env = "ITERALIGN_MAX_WAITING", value_name = "N", default_value_t = 2048)]
    max_waiting: u32,
    /// The most open connections
    #[arg(long, env = "ITERALIGN_MAX_CONNECTIONS", value_name = "N", default_value = "4096")]
    max_connections: NonZero<u32>,
    /// How long a client may take over its headers, stay idle, stall a body or leave an answer unread
    #[arg(long, env = "ITERALIGN_CLIENT_TIMEOUT_SECONDS", value_name = "SECONDS", default_value = "75")]
    client_timeout_seconds: NonZero<u32>,
    #[command(flatten)]
    files: Limits,
}

impl ServeLimits {
    pub fn upload_memory(&self) -> ByteSize {
        self.upload_memory.unwrap_or_else(default_upload_memory)
    }

    pub fn clients(&self) -> http::Clients {
        http::Clients {
            connections: self.max_connections.get() as usize,
            timeout: Duration::from_secs(self.client_timeout_seconds.get().into()),
        }
    }

    pub fn http_config(
        &self,
        workers: &worker::Config,
        webhook_origins: Origins,
        cors_origins: Origins,
    ) -> http::Config {
        http::Config {
            upload_bytes: self.max_upload.0 as usize,
            upload_disk: self.upload_disk.0 as usize,
            memory: http::RequestMemory::new(self.upload_memory()),
            uploads: self.max_uploads.get() as usize,
            queue: self.max_queue.get().into(),
            waiting: self.max_waiting as usize,
            client_timeout: self.clients().timeout,
            limits: self.files.to_limits(),
            job_memory: workers.job_memory,
            threads: workers.threads,
            webhook_origins,
            cors_origins,
        }
    }
}
