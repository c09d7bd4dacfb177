//! From uploaded bytes to text, with nothing lost or replaced.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{DecoderResult, Encoding, UTF_8, WINDOWS_1252};

use super::Limits;
use super::error::{Result, broken, malformed, too_large};

/// The bytes, gunzipped if need be.
pub fn inflate<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Cow<'a, [u8]>> {
    if bytes.len() > limits.bytes {
        return Err(too_large(limits.bytes));
    }
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(Cow::Borrowed(bytes));
    }
    read_bounded(flate2::bufread::MultiGzDecoder::new(bytes), limits.bytes, "gzip").map(Cow::Owned)
}

/// All that a decompressor yields, if that is at most `limit` bytes.
pub fn read_bounded(reader: impl Read, limit: usize, container: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = reader.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes);
    read.map_err(|error| broken(&format!("the {container} data is cut short or damaged"), error))?;
    if bytes.len() > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

/// The text, in the encoding of its byte-order mark, its XML declaration or its format, or else in UTF-8.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((declared_encoding(bytes).unwrap_or(UTF_8), 0));
    let bytes = &bytes[mark..];
    let not_text = || malformed(format!("this is not {} text; save the file as UTF-8", encoding.name()));
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) else {
        let good = valid_prefix(encoding, bytes);
        return Err(not_text().at(&good, good.len()));
    };
    match memchr::memchr(0, text.as_bytes()) {
        Some(offset) => {
            Err(malformed("the text holds a NUL byte; save the file as UTF-8").at(&*text, offset))
        }
        None => Ok(text),
    }
}

/// The lines that hold anything, trimmed, whatever ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii())
        .filter(|line| !line.is_empty())
}

/// The rest of `text`, if it starts with `prefix` in any letter case.
pub fn after_keyword<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1000)]);
    // GML's encoding is ISO 8859-1, though most tools now write it in UTF-8.
    if super::gml::starts_document(&head) && str::from_utf8(bytes).is_err() {
        return Some(WINDOWS_1252);
    }
    let label = head
        .strip_prefix("<?xml")?
        .split_once("?>")?
        .0
        .split_once("encoding")?
        .1
        .split(['"', '\''])
        .nth(1)?;
    // The declaration was legible as ASCII, so a claim of UTF-16 is stale.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

fn valid_prefix(encoding: &'static Encoding, mut bytes: &[u8]) -> String {
    let (mut decoder, mut good) = (encoding.new_decoder_without_bom_handling(), String::new());
    loop {
        good.reserve(1 << 16);
        match decoder.decode_to_string_without_replacement(bytes, &mut good, true) {
            (DecoderResult::OutputFull, read) => bytes = &bytes[read..],
            _ => return good,
        }
    }
}
