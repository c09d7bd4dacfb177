//! JSON values as slices of their text, so that a large file costs no memory and a number keeps
//! its spelling. serde_json checks the text first; all else here may rely on its being valid.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::extent::value_length;
use crate::formats::Limits;
use crate::formats::error::{Result, broken, malformed, offset_in, quote};
use crate::formats::numbers::real;

#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a str);

/// Whether text starts as JSON does, and not as a name such as `[0,1]` or `{a}` does.
pub fn starts_document(text: &str) -> bool {
    let mut bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (bytes.next(), bytes.next()),
        (Some(b'{'), Some(b'"' | b'}') | None) | (Some(b'['), Some(b'[' | b'{' | b'"' | b']') | None)
    )
}

/// The documents in the text: one, or as in NDJSON many.
pub fn documents<'a>(text: &'a str, limits: &Limits) -> Result<Values<'a>> {
    let mut rest = text;
    // Depth is checked first, so that a tower of brackets is refused before its end is sought.
    while !rest.is_empty() {
        let length = value_length(rest.as_bytes(), limits.nesting).or_else(|offset| {
            let deep = limits.check_nesting(usize::MAX).map(|()| rest.len());
            deep.map_err(|error| error.at(text, offset_in(text, rest) + offset))
        })?;
        rest = &rest[rest.ceil_char_boundary(length.max(1))..];
    }
    if let Some(error) =
        serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().find_map(Result::err)
    {
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (line + error.column().saturating_sub(1)).min(text.trim_end().len());
        return Err(broken("this is not valid JSON", error).at(text, offset));
    }
    Ok(Values(text))
}

impl<'a> Json<'a> {
    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn items(self) -> Result<Values<'a>> {
        if self.is_array() { Ok(Values(&self.0[1..])) } else { Err(self.unexpected("an array")) }
    }

    /// An object's keys, as they are written, and values, but for those that are null.
    pub fn members(self) -> impl Iterator<Item = (&'a str, Json<'a>)> {
        let mut values = Values(self.0.strip_prefix('{').unwrap_or_default());
        let member = move || Some((values.next()?.0.trim_matches('"'), values.next()?));
        std::iter::from_fn(member).filter(|(_, value)| value.0 != "null")
    }

    /// The value under the earliest of these keys.
    pub fn get(self, keys: &[&str]) -> Option<Json<'a>> {
        let rank = |key: &str| keys.iter().position(|wanted| wanted.eq_ignore_ascii_case(key));
        let found = self.members().filter_map(|(key, value)| Some((rank(key)?, value)));
        found.min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
    }

    /// A string's text or a number's spelling. An array reads as the Python tuple that it was.
    pub fn name(self) -> Result<Cow<'a, str>> {
        match self.0.as_bytes()[0] {
            b'"' if !self.0.contains('\\') => Ok(Cow::Borrowed(&self.0[1..self.0.len() - 1])),
            b'"' => serde_json::from_str(self.0).map(Cow::Owned).map_err(|error| broken("bad string", error)),
            b'[' => {
                let part = |item: Json| match item.is_string() {
                    true => item.name().map(|name| format!("'{name}'")),
                    false => item.name().map(Cow::into_owned),
                };
                let parts = self.items()?.take(4096).map(part).collect::<Result<Vec<_>>>()?;
                Ok(Cow::Owned(format!("({})", parts.join(", "))))
            }
            b'{' | b'n' => Err(self.unexpected("a string or a number")),
            _ => Ok(Cow::Borrowed(self.0)),
        }
    }

    pub fn number(self) -> Result<f32> {
        real(self.0.trim_matches('"'))
    }

    pub fn boolean(self) -> Result<bool> {
        self.0.parse().map_err(|_| self.unexpected("true or false"))
    }

    pub fn unexpected(self, wanted: &str) -> crate::formats::ReadError {
        malformed(format!("expected {wanted}, found {}", quote(self.0)))
    }
}

/// The values that follow one another up to a closing bracket or the end.
#[derive(Clone)]
pub struct Values<'a>(&'a str);

impl<'a> Iterator for Values<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let start = self.0.bytes().position(|byte| !matches!(byte, b',' | b':' | ..=b' '))?;
        let rest = &self.0[start..];
        let value;
        (value, self.0) = rest.split_at(value_length(rest.as_bytes(), usize::MAX).ok()?);
        (!value.is_empty()).then_some(Json(value))
    }
}
