//! JSON values as slices of their text, so that a large file costs no memory and a number keeps
//! its spelling. serde_json checks the text first, and then finds where each value ends.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::formats::error::{Result, broken, malformed, quote};
use crate::formats::{Limits, ReadError};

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

pub fn is_valid(text: &str) -> bool {
    syntax_error(text).is_none()
}

fn syntax_error(text: &str) -> Option<serde_json::Error> {
    Deserializer::from_str(text).into_iter::<IgnoredAny>().find_map(Result::err)
}

/// The text, if it is one document or, as in NDJSON, many. What Python writes for numbers that are not
/// finite is made valid: `NaN` becomes null.
pub fn checked<'a>(text: &'a str, limits: &Limits) -> Result<Cow<'a, str>> {
    let (bytes, mut mended) = (text.as_bytes(), String::new());
    let (mut at, mut depth, mut copied) = (0, 0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => {
                at += 1;
                while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
                    at += 1 + usize::from(byte == b'\\');
                }
            }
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
    let text = if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(mended + &text[copied..]) };
    let Some(error) = syntax_error(&text) else { return Ok(text) };
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = (line + error.column().saturating_sub(1)).min(text.trim_end().len());
    Err(broken("this is not valid JSON", error).at(&*text, offset))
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

    /// The value as a table's cell: empty for null, and as it is written where it makes no name.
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
        let rest = Some(&self.0[start..]).filter(|rest| !rest.starts_with([']', '}']))?;
        let value = <&RawValue>::deserialize(&mut Deserializer::from_str(rest)).ok()?.get();
        self.0 = &rest[value.len()..];
        Some(Json(value))
    }
}
