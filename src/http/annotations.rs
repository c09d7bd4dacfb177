//! A job's `name`, `metadata` and `webhook`.

use super::Problem;
use super::job_request::Parts;
use crate::store::Annotations;
use crate::webhooks::Origins;

const MOST_NAME_BYTES: usize = 1024;
const MOST_BYTES: usize = 16 << 10;

pub fn take(parts: &mut Parts, webhook_origins: &Origins) -> Result<Annotations, Problem> {
    let name: Option<String> = parts.take("name", MOST_BYTES, true)?;
    name.as_deref().map(check_name).transpose().map_err(|detail| Problem::bad_field("name", detail))?;
    let metadata = parts.take("metadata", MOST_BYTES, false)?.unwrap_or_default();
    let webhook: Option<String> = parts.take("webhook", MOST_BYTES, true)?;
    let webhook = webhook.map(|url| webhook_origins.check(&url).map(String::from)).transpose();
    Ok(Annotations {
        name,
        metadata,
        webhook: webhook.map_err(|detail| Problem::bad_field("webhook", detail))?,
    })
}

/// PostgreSQL can neither store a NUL nor index a long text.
pub fn check_name(name: &str) -> Result<(), String> {
    match name.len() <= MOST_NAME_BYTES && !name.contains('\0') {
        true => Ok(()),
        false => Err(format!("must be a text of up to {MOST_NAME_BYTES} bytes with no NUL character")),
    }
}
