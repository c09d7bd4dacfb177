//! The flags for webhooks.

use std::path::{Path, PathBuf};

use clap::Args;
use ureq::tls::{Certificate, PemItem, parse_pem};

use super::{Exit, Failure};
use crate::webhooks::{Origins, Sender};

#[derive(Args)]
#[command(next_help_heading = "Webhooks")]
pub struct Webhooks {
    /// The origins that a job's `webhook` may have, such as https://app.example.org, separated by
    /// commas [default: none]
    #[arg(long, env = "ITERALIGN_WEBHOOK_ORIGINS", value_name = "ORIGINS")]
    webhook_origins: Option<Origins>,
    /// The secret that signs webhooks: whsec_ and then Base64. To replace it, list two
    #[arg(long, env = "ITERALIGN_WEBHOOK_SECRET", hide_env_values = true, value_name = "SECRET")]
    webhook_secret: Option<String>,
    /// A PEM file of the authorities that receivers' certificates come from [default: the public ones]
    #[arg(long, env = "ITERALIGN_WEBHOOK_CA", value_name = "FILE")]
    webhook_ca: Option<PathBuf>,
}

impl Webhooks {
    pub fn origins(&self) -> Origins {
        self.webhook_origins.clone().unwrap_or_default()
    }

    /// `None` if no origin is allowed.
    pub fn sender(&self) -> Result<Option<Sender>, Failure> {
        if self.origins().is_empty() {
            return Ok(None);
        }
        // Parsed here because clap would repeat a mistyped secret.
        let secrets = self.webhook_secret.as_deref().unwrap_or_default().parse();
        let secrets = secrets.map_err(|reason| Exit::Usage.because(format!("--webhook-secret: {reason}")))?;
        let authorities = self.webhook_ca.as_deref().map(certificates).transpose()?;
        Ok(Some(Sender::new(self.origins(), secrets, authorities.as_deref())))
    }
}

fn certificates(path: &Path) -> Result<Vec<Certificate<'static>>, Failure> {
    let refused = |reason: &str| Exit::Usage.because(format!("--webhook-ca: {}: {reason}", path.display()));
    let pem = std::fs::read(path).map_err(|error| refused(&error.to_string()))?;
    let mut certificates = Vec::new();
    for item in parse_pem(&pem) {
        if let PemItem::Certificate(certificate) = item.map_err(|error| refused(&error.to_string()))? {
            certificates.push(certificate);
        }
    }
    if certificates.is_empty() { Err(refused("it holds no certificate")) } else { Ok(certificates) }
}
