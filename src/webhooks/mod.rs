//! Posts each job that has ended to its `webhook`, at least once.

mod origins;
mod signature;

pub use origins::Origins;
pub use signature::Secrets;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::{JoinSet, spawn_blocking};
use tokio_util::sync::CancellationToken;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::metrics::METRICS;
use crate::store::{JobRecord, Store, Topic, WebhookStatus, fault};

const TIMEOUT: Duration = Duration::from_secs(15);
/// After this long, a try whose sender has died is made again.
const LEASE: Duration = Duration::from_secs(20);
const MOST_IN_FLIGHT: usize = 64;
/// The delay doubles from two seconds up to an hour, so these last for about a day.
const MOST_TRIES: u32 = 36;
const LONGEST_DELAY_SECONDS: f64 = 3600.0;

pub struct Sender {
    origins: Origins,
    secrets: Secrets,
    agent: ureq::Agent,
}

impl Sender {
    /// `authorities` replace the public ones.
    pub fn new(origins: Origins, secrets: Secrets, authorities: Option<&[Certificate<'static>]>) -> Self {
        // It fails only if there is one already.
        #[allow(
            deprecated,
            reason = "sqlx uses ring too, and a second TLS backend would need CMake to build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let roots = authorities.map_or(RootCerts::WebPki, RootCerts::new_with_certs);
        let agent = ureq::Agent::config_builder()
            // Either would send the job somewhere that the operator has not listed.
            .max_redirects(0)
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT))
            .user_agent(concat!("iteralign/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(roots).build());
        Self { origins, secrets, agent: agent.build().into() }
    }

    /// Sends what is due until `stop`. `body` writes a job as the API does.
    pub async fn run(self, store: Store, body: fn(JobRecord) -> Vec<u8>, stop: CancellationToken) {
        let (sender, mut ended, mut tries) =
            (Arc::new(self), store.subscribe(Topic::AnyEnded), JoinSet::new());
        while !stop.is_cancelled() {
            while tries.try_join_next().is_some() {}
            if tries.len() < MOST_IN_FLIGHT {
                match store.claim_webhook(LEASE).await {
                    Ok(Some((job, number))) => {
                        tries.spawn(sender.clone().deliver(store.clone(), job, number, body));
                        continue;
                    }
                    Ok(None) => {}
                    Err(error) => tracing::warn!(%error, "cannot look for webhooks to send"),
                }
            }
            tokio::select! {
                Some(_) = tries.join_next() => {}
                () = ended.wait() => {}
                () = stop.cancelled() => {}
            }
        }
        tries.join_all().await;
    }

    async fn deliver(
        self: Arc<Self>,
        store: Store,
        job: JobRecord,
        number: u32,
        body: fn(JobRecord) -> Vec<u8>,
    ) {
        let job_id = job.id.clone();
        let post = move || {
            let (id, url) = (format!("msg_{}", job.id), job.annotations.webhook.clone().unwrap_or_default());
            self.post(&url, &id, &body(job))
        };
        fault::point(format_args!("before-webhook"));
        let response = spawn_blocking(post).await.unwrap_or_else(|panic| Err(panic.to_string()));
        fault::point(format_args!("after-webhook"));
        let status = match response {
            Ok(200..300) => WebhookStatus::Delivered,
            // "Gone" is how a receiver says that it wants no more.
            Ok(410) => WebhookStatus::Failed,
            _ if number >= MOST_TRIES => WebhookStatus::Failed,
            _ => WebhookStatus::Pending,
        };
        METRICS.webhook_tried(status);
        if status != WebhookStatus::Delivered {
            let reason = response.map_or_else(|error| error, |code| format!("the status was {code}"));
            let will_retry = status == WebhookStatus::Pending;
            tracing::warn!(job_id, tries = number, will_retry, reason, "a webhook was not accepted");
        }
        // The spread keeps the retries after an outage from all coming at once.
        let seconds = f64::from(number).exp2().min(LONGEST_DELAY_SECONDS) * (0.8 + 0.2 * fastrand::f64());
        if let Err(error) = store.settle_webhook(&job_id, status, Duration::from_secs_f64(seconds)).await {
            tracing::warn!(job_id, %error, "cannot record a webhook, so it will be sent again");
        }
    }

    /// Returns the response's status.
    fn post(&self, url: &str, id: &str, body: &[u8]) -> Result<u16, String> {
        // The list may have changed since the job was queued.
        let url = self.origins.check(url)?;
        let timestamp = jiff::Timestamp::now().as_second();
        let request = (self.agent.post(url.as_str()))
            .content_type("application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", self.secrets.sign(id, timestamp, body));
        request.send(body).map(|response| response.status().as_u16()).map_err(|error| error.to_string())
    }
}
