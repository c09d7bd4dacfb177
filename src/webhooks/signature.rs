//! Signatures as Standard Webhooks specifies them.

use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const FEWEST_BYTES: usize = 16;

/// Several while one replaces another. It has no `Debug`, so that no log can hold it.
pub struct Secrets(Vec<Hmac<Sha256>>);

impl FromStr for Secrets {
    type Err = &'static str;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let key = |text: &str| {
            let bytes = BASE64_STANDARD.decode(text.strip_prefix("whsec_").unwrap_or(text)).ok()?;
            Hmac::new_from_slice(&bytes).ok().filter(|_| bytes.len() >= FEWEST_BYTES)
        };
        let expected =
            "expected at least 16 random bytes in Base64, as from: echo whsec_$(openssl rand -base64 32)";
        list.split(',').map(str::trim).map(key).collect::<Option<_>>().map(Self).ok_or(expected)
    }
}

impl Secrets {
    /// The value of `webhook-signature`.
    pub fn sign(&self, id: &str, timestamp: i64, body: &[u8]) -> String {
        let sign = |key: &Hmac<Sha256>| {
            let mac = key.clone().chain_update(format!("{id}.{timestamp}.")).chain_update(body).finalize();
            format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes()))
        };
        self.0.iter().map(sign).collect::<Vec<_>>().join(" ")
    }
}
