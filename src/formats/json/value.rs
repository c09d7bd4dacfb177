//! JSON values as slices of their text, so that a large file costs no memory and a number keeps
//! its spelling. serde_json has checked the text, and finds where each array and object ends.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::formats::ReadError;
use crate::formats::error::{Result, broken, malformed, quote};

#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a str);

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

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn items(self) -> Result<Values<'a>> {
        if self.is_array() { Ok(Values(&self.0[1..])) } else { Err(self.unexpected("an array")) }
    }

    /// An object's keys and values. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> + Clone {
        let mut values = Values(self.0.strip_prefix('{').unwrap_or_default());
        std::iter::from_fn(move || Some((values.next()?.name().unwrap_or_default(), values.next()?)))
    }

    /// The value under the earliest of these keys, unless it is null.
    pub fn get(self, keys: &[&str]) -> Option<Json<'a>> {
        let rank = |key: &str| keys.iter().position(|wanted| wanted.eq_ignore_ascii_case(key));
        let found = self.members().filter_map(|(key, value)| Some((rank(&key)?, value)));
        found.filter(|(_, value)| !value.is_null()).min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
    }

    /// A string's text or a number's spelling. An array reads as the Python tuple that it was.
    #[inline]
    pub fn name(self) -> Result<Cow<'a, str>> {
        match self.0.as_bytes()[0] {
            b'"' if !self.0.bytes().any(|byte| byte == b'\\') => {
                Ok(Cow::Borrowed(&self.0[1..self.0.len() - 1]))
            }
            b'"' | b'[' | b'{' | b'n' => self.unusual_name(),
            _ => Ok(Cow::Borrowed(self.0)),
        }
    }

    fn unusual_name(self) -> Result<Cow<'a, str>> {
        match self.0.as_bytes()[0] {
            b'"' => serde_json::from_str(self.0).map(Cow::Owned).map_err(|error| broken("bad string", error)),
            b'[' => {
                let part = |item: Json| match item.is_string() {
                    true => item.name().map(|name| format!("'{name}'")),
                    false => item.name().map(Cow::into_owned),
                };
                let parts = self.items()?.take(4096).map(part).collect::<Result<Vec<_>>>()?;
                Ok(Cow::Owned(format!("({})", parts.join(", "))))
            }
            _ => Err(self.unexpected("a string or a number")),
        }
    }

    /// The value as a table's cell: empty for null, and as it is written where it makes no name.
    #[inline]
    pub fn cell(self) -> Cow<'a, str> {
        if self.is_null() { "".into() } else { self.name().unwrap_or(self.0.into()) }
    }

    pub fn boolean(self) -> Result<bool> {
        self.0.parse().map_err(|_| self.unexpected("true or false"))
    }

    pub fn unexpected(self, wanted: &str) -> ReadError {
        malformed(format!("expected {wanted}, found {}", quote(self.0)))
    }
}

/// The values that follow one another in checked text, up to a closing bracket or the end.
#[derive(Clone)]
pub struct Values<'a>(pub &'a str);

impl<'a> Iterator for Values<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let start = self.0.bytes().position(|byte| !matches!(byte, b',' | b':' | ..=b' '))?;
        let rest = &self.0[start..];
        let length = match rest.as_bytes()[0] {
            b']' | b'}' => return None,
            b'[' | b'{' => <&RawValue>::deserialize(&mut Deserializer::from_str(rest)).ok()?.get().len(),
            b'"' => string_length(rest.as_bytes()),
            _ => rest
                .bytes()
                .position(|byte| matches!(byte, b',' | b']' | b'}' | ..=b' '))
                .unwrap_or(rest.len()),
        };
        let value;
        (value, self.0) = rest.split_at_checked(length)?;
        Some(Json(value))
    }
}

/// The length, with both its quotes, of the string that the bytes start with.
#[inline]
pub fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
        at += 1 + usize::from(byte == b'\\');
    }
    at + 1
}
