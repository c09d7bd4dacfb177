//! The `Idempotency-Key` header, and the fingerprint that tells a retry from another request.

use std::io::{BufRead, BufReader, Read};

use axum::http::HeaderMap;
use flate2::bufread::MultiGzDecoder;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use utoipa::IntoParams;

use super::Problem;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Header)]
pub struct IdempotencyKey {
    /// Up to 255 characters. A retry with the same key and request gives what the first request
    /// made; the same key with another request is an error.
    #[serde(rename = "Idempotency-Key")]
    #[param(nullable = false, example = "nightly-2027-01-02")]
    pub key: Option<String>,
}

impl IdempotencyKey {
    /// The standard puts the key in quotes, and most clients do not.
    pub fn of(headers: &HeaderMap) -> Result<Self, Problem> {
        let Some(key) = headers.get("idempotency-key") else { return Ok(Self { key: None }) };
        let unquoted = |key: &str| {
            key.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(key).to_owned()
        };
        let key = key.to_str().ok().map(unquoted).filter(|key| (1..=255).contains(&key.len()));
        let invalid = || Problem::bad_parameter("Idempotency-Key", "must be 1 to 255 ASCII characters");
        Ok(Self { key: Some(key.ok_or_else(invalid)?) })
    }
}

/// Equal for named parts of equal content, however each is gzipped or its JSON is spaced. Nothing
/// is decompressed past `most_bytes`, where the readers refuse it.
pub fn fingerprint<'a>(parts: impl Iterator<Item = (&'a str, &'a [u8])>, most_bytes: usize) -> String {
    let mut hash = Sha256::new();
    for (name, bytes) in parts {
        let content = match bytes {
            [0x1f, 0x8b, ..] => {
                digest(BufReader::with_capacity(64 << 10, MultiGzDecoder::new(bytes).take(most_bytes as u64)))
            }
            _ => digest(bytes),
        };
        hash.update(Sha256::digest(name));
        // Damaged gzip data is refused later, with its own message.
        hash.update(content.unwrap_or_default());
    }
    hex(hash)
}

/// The fingerprint under which release 0.1 stored its jobs.
pub fn byte_fingerprint<'a>(parts: impl Iterator<Item = (&'a str, &'a [u8])>) -> String {
    let mut hash = Sha256::new();
    for (name, bytes) in parts {
        hash.update(format!("{name}:{}:", bytes.len()));
        hash.update(bytes);
    }
    hex(hash)
}

fn digest(mut content: impl BufRead) -> std::io::Result<[u8; 32]> {
    let is_json = matches!(content.fill_buf()?.trim_ascii_start().first(), Some(b'{' | b'['));
    let (mut hash, mut kept) = (Sha256::new(), Vec::new());
    let (mut in_string, mut escaped) = (false, false);
    while let bytes @ [_, ..] = content.fill_buf()? {
        let piece = &bytes[..bytes.len().min(64 << 10)];
        if is_json {
            kept.clear();
            for &byte in piece {
                if in_string || !byte.is_ascii_whitespace() {
                    kept.push(byte);
                }
                in_string ^= byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
            }
        }
        hash.update(if is_json { &kept } else { piece });
        let length = piece.len();
        content.consume(length);
    }
    Ok(hash.finalize().into())
}

fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
