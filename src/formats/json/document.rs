//! From text to JSON that serde_json has checked.

use std::borrow::Cow;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::value::{Json, Values, string_length};
use crate::formats::Limits;
use crate::formats::error::{Result, broken};

pub struct Document<'a> {
    pub text: &'a str,
    /// The value, unless as in NDJSON there are several.
    pub only: Option<Json<'a>>,
    /// The members of that value. They are noted while it is checked, as each may be most of the file.
    pub members: Vec<(Cow<'a, str>, Json<'a>)>,
}

/// Whether text starts as JSON does, and not as a name such as `[0,1]` or `{a}` does.
pub fn starts_document(text: &str) -> bool {
    let mut bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (bytes.next(), bytes.next()),
        (Some(b'{'), Some(b'"' | b'}') | None) | (Some(b'['), Some(b'[' | b'{' | b'"' | b']') | None)
    )
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let only = Json(text.trim_ascii());
        let mut input = serde_json::Deserializer::from_str(text);
        if only.is_object()
            && let Ok(members) = serde::Deserializer::deserialize_map(&mut input, Members)
            && input.end().is_ok()
        {
            return Ok(Self { text, only: Some(only), members });
        }
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let count = values.try_fold(0, |count, value| value.map(|_| count + 1)).map_err(|error| {
            let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            broken("this is not valid JSON", error).at(text, offset.min(text.trim_end().len()))
        })?;
        Ok(Self { text, only: (count == 1).then_some(only), members: Vec::new() })
    }

    /// The items of the only array, or else the values.
    pub fn rows(&self) -> Values<'a> {
        self.only.and_then(|only| only.items().ok()).unwrap_or(Values(self.text))
    }
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(Cow<'a, str>, Json<'a>)>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut object: M) -> Result<Self::Value, M::Error> {
        /// More than a graph's object has.
        const MOST: usize = 1000;
        let mut members = Vec::new();
        while let Some((key, value)) = object.next_entry::<&RawValue, &RawValue>()? {
            members.extend((members.len() < MOST).then(|| (Json(key.get()).cell(), Json(value.get()))));
        }
        Ok(members)
    }
}

/// The text, if it keeps to the limit on nesting, with what Python writes for numbers that are not finite
/// made valid: `NaN` becomes null.
pub fn mended<'a>(text: &'a str, limits: &Limits) -> Result<Cow<'a, str>> {
    let (bytes, mut mended) = (text.as_bytes(), String::new());
    let (mut at, mut depth, mut copied) = (0, 0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at += string_length(&bytes[at..]) - 1,
            b'[' | b'{' => {
                depth += 1;
                limits.check_nesting(depth).map_err(|error| error.at(text, at))?;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'N' | b'I' => {
                let (word, valid) = if byte == b'N' { ("NaN", "null") } else { ("Infinity", "1e999") };
                if text[at..].starts_with(word) {
                    mended.extend([&text[copied..at], valid]);
                    copied = at + word.len();
                    at = copied - 1;
                }
            }
            _ => {}
        }
        at += 1;
    }
    Ok(if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(mended + &text[copied..]) })
}
