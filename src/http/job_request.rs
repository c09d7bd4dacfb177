//! The body of `POST /jobs`. JSON and multipart both become named parts, and are one from there.

use std::fmt;

use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use bytes::Bytes;
use futures_util::TryStreamExt;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::Problem;
use super::spool::Spool;
use crate::job::request::{self, Field, Fields, Kind, Request, field_names};
use crate::store::Annotations;

#[derive(Default)]
pub struct Parts(Fields);

impl Parts {
    /// Graphs and tables stay raw text, for the readers.
    pub fn from_json(body: &Bytes) -> Result<Self, Problem> {
        let text = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let Members(members) = serde_json::from_slice(text).map_err(|error| {
            let detail = format!("the body must be a JSON object or a multipart form: {error}");
            Problem::malformed(detail).on_line(error.line() as u64)
        })?;
        let mut parts = Self::default();
        for (name, value) in members {
            parts.check_name(&name)?;
            if value.get() != "null" {
                parts
                    .0
                    .insert(name, Field { bytes: body.slice_ref(value.get().as_bytes()), kind: Kind::Json });
            }
        }
        Ok(parts)
    }

    pub async fn from_form(mut form: Multipart, spool: &mut Spool) -> Result<Self, Problem> {
        let problem = |error: MultipartError| {
            Problem::behind(&error, format!("the form is damaged: {}", error.body_text()))
        };
        let mut parts = Self::default();
        while let Some(field) = form.next_field().await.map_err(problem)? {
            let name = field.name().unwrap_or_default().to_owned();
            parts.check_name(&name)?;
            let file_name = field.file_name().filter(|name| !name.is_empty());
            let kind = file_name.map_or(Kind::Text, |name| Kind::File(name.into()));
            let bytes = spool.store(field.map_err(problem)).await?;
            // A browser sends an input that was left blank as an empty part with no file name.
            if !bytes.is_empty() || kind != Kind::Text {
                parts.0.insert(name, Field { bytes, kind });
            }
        }
        Ok(parts)
    }

    fn check_name(&self, name: &str) -> Result<(), Problem> {
        request::check_name(name, field_names::<Annotations>())?;
        if self.0.contains_key(name) { Err(Problem::bad_field(name, "is given twice")) } else { Ok(()) }
    }

    pub fn size(&self) -> usize {
        self.0.values().map(|part| part.bytes.len()).sum()
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, part)| (name.as_str(), &*part.bytes))
    }

    /// Takes out a value. A form holds it as JSON, unless it `is_text`.
    pub fn take<T: DeserializeOwned>(
        &mut self,
        name: &str,
        most_bytes: usize,
        is_text: bool,
    ) -> Result<Option<T>, Problem> {
        let Some(Field { bytes, kind }) = self.0.remove(name) else { return Ok(None) };
        if bytes.len() > most_bytes {
            return Err(Problem::bad_field(name, format!("is over {most_bytes} bytes long")));
        }
        let text = str::from_utf8(&bytes).map_err(|_| Problem::bad_field(name, "must be UTF-8"))?;
        let value = match is_text && kind != Kind::Json {
            true => serde_json::from_value(text.into()),
            false => serde_json::from_str(text),
        };
        value.map(Some).map_err(|error| Problem::bad_field(name, error))
    }

    pub fn into_request(self) -> Result<Request, Problem> {
        Ok(Request::from_fields(self.0)?)
    }
}

/// The members of a JSON object, repeats included.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        const MOST_MEMBERS: usize = 100;
        while let Some(member) = map.next_entry()? {
            if self.0.len() == MOST_MEMBERS {
                return Err(serde::de::Error::custom("it has too many fields"));
            }
            self.0.push(member);
        }
        Ok(self)
    }
}
