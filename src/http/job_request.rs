//! The body of `POST /jobs`. JSON and multipart both become named parts, and are one from there.

use std::collections::BTreeMap;
use std::fmt;

use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use bytes::Bytes;
use futures_util::TryStreamExt;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Problem;
use super::extract::{field_names, parse_id};
use super::spool::Spool;
use crate::job::rows::SIDES;
use crate::job::{ReadOptions, Settings, Table, Tables};
use crate::store::Annotations;

/// No option's value is anywhere near this long.
const LONGEST_OPTION: usize = 4096;

pub struct JobRequest {
    pub graphs: [GivenGraph; 2],
    pub settings: Settings,
    pub read_options: ReadOptions,
    pub tables: Tables,
}

pub enum GivenGraph {
    Id(String),
    File { name: Option<String>, bytes: Bytes },
}

struct Part {
    bytes: Bytes,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    Json,
    Text,
    File(String),
}

#[derive(Default)]
pub struct Parts(BTreeMap<String, Part>);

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
                    .insert(name, Part { bytes: body.slice_ref(value.get().as_bytes()), kind: Kind::Json });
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
                parts.0.insert(name, Part { bytes, kind });
            }
        }
        Ok(parts)
    }

    fn check_name(&self, name: &str) -> Result<(), Problem> {
        let tables = Table::ALL.map(Table::name);
        let known = [&SIDES[..], &tables, field_names::<Settings>(), field_names::<ReadOptions>()].concat();
        let known = [&known, field_names::<Annotations>()].concat();
        if !known.contains(&name) {
            let detail = format!("unknown field; a job takes {}", known.join(", "));
            return Err(Problem::unprocessable("unknown_field", detail).in_field(format!("{name:.100}")));
        }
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
        let Some(Part { bytes, kind }) = self.0.remove(name) else { return Ok(None) };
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

    pub fn into_request(mut self) -> Result<JobRequest, Problem> {
        let (settings, read_options) = (self.options(true)?, self.options(false)?);
        let graphs = [self.graph(SIDES[0])?, self.graph(SIDES[1])?];
        let mut tables = Tables::new();
        for table in Table::ALL {
            let Some(part) = self.0.remove(table.name()) else { continue };
            if part.kind == Kind::Json && !part.bytes.starts_with(b"[") {
                return Err(Problem::bad_field(table.name(), "must be an array of rows"));
            }
            tables.insert(table, part.bytes);
        }
        Ok(JobRequest { graphs, settings, read_options, tables })
    }

    /// A form has only text. With `numbers`, text that looks like a number is one.
    fn options<T: DeserializeOwned>(&self, numbers: bool) -> Result<T, Problem> {
        let mut object = serde_json::Map::new();
        for &name in field_names::<T>() {
            let Some(Part { bytes, kind }) = self.0.get(name) else { continue };
            if bytes.len() > LONGEST_OPTION {
                return Err(Problem::bad_field(name, "is too long"));
            }
            let text = String::from_utf8_lossy(bytes);
            let json = if *kind == Kind::Json { text.to_string() } else { text.to_ascii_lowercase() };
            let value =
                serde_json::from_str(&json).ok().filter(|value: &Value| numbers || !value.is_number());
            object.insert(name.into(), value.unwrap_or_else(|| text.trim().into()));
        }
        serde_path_to_error::deserialize(Value::Object(object))
            .map_err(|error| Problem::bad_field(error.path(), error.inner()))
    }

    fn graph(&mut self, field: &str) -> Result<GivenGraph, Problem> {
        const EXPECTED: &str =
            r#"must be a graph's id, {"edges": [["a", "b"], …]}, or in a form a file (curl -F name=@FILE)"#;
        let missing =
            || Problem::unprocessable("missing_field", format!("is missing; it {EXPECTED}")).in_field(field);
        let Part { bytes, kind } = self.0.remove(field).ok_or_else(missing)?;
        if let Some(id) =
            str::from_utf8(bytes.trim_ascii()).ok().and_then(|text| parse_id(text.trim_matches('"')))
        {
            return Ok(GivenGraph::Id(id));
        }
        match kind {
            Kind::File(name) => Ok(GivenGraph::File { name: Some(name), bytes }),
            Kind::Json if bytes.starts_with(b"{") => Ok(GivenGraph::File { name: None, bytes }),
            // One line of text is far more likely a file's name than its content.
            Kind::Text if bytes.starts_with(b"{") || bytes.contains(&b'\n') => {
                Ok(GivenGraph::File { name: None, bytes })
            }
            _ => Err(Problem::bad_field(field, EXPECTED)),
        }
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
