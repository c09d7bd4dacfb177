//! A job as named fields, which is what JSON and a multipart form both become.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use uuid::Uuid;

use super::rows::SIDES;
use super::{File, ReadOptions, Refusal, Settings, Table, Tables};
use crate::formats::Hints;

/// No option's value is anywhere near this long.
const LONGEST_OPTION: usize = 4096;

pub struct Field {
    pub bytes: Bytes,
    pub kind: Kind,
}

#[derive(PartialEq)]
pub enum Kind {
    Json,
    Text,
    /// With its name.
    File(String),
}

pub type Fields = BTreeMap<String, Field>;

pub struct Request {
    /// `None` only in a job that is based on another.
    pub graphs: [Option<GivenGraph>; 2],
    pub based_on: Option<String>,
    pub settings: Settings,
    pub hints: [Hints; 2],
    pub tables: Tables,
}

#[derive(Clone)]
pub enum GivenGraph {
    Id(String),
    File(File),
}

/// The hint that is also an option of the job.
#[derive(Deserialize)]
struct Direction {
    directed: Option<bool>,
}

impl Request {
    pub fn from_fields(mut fields: Fields) -> Result<Self, Refusal> {
        fields.keys().try_for_each(|name| check_name(name, &[]))?;
        let settings: Settings = options(&fields, "", true)?;
        let id_of = |field: Field| field.id().ok_or_else(|| Refusal::field("based_on", "must be a job's id"));
        let based_on = fields.remove("based_on").map(id_of).transpose()?;
        let mut graphs = [None, None];
        let mut hints = [Hints::default(), Hints::default()];
        for (side, name) in SIDES.into_iter().enumerate() {
            graphs[side] = fields.remove(name).map(|field| graph(name, field)).transpose()?;
            hints[side] = hints_of(side, options(&fields, "", false)?, &settings, &fields)?;
            let own_hint =
                fields.keys().find(|field| field.split_once('.').is_some_and(|parts| parts.0 == name));
            match (&graphs[side], own_hint) {
                (None, _) if based_on.is_none() => {
                    return Err(Refusal::Missing { field: name, expected: A_GRAPH });
                }
                (Some(GivenGraph::File(file)), _) => hints[side].name.clone_from(&file.name),
                (_, Some(hint)) => {
                    return Err(Refusal::field(
                        hint,
                        format!("the {name} is a stored graph; send its file to read it anew"),
                    ));
                }
                _ => {}
            }
        }
        let mut tables = Tables::new();
        for table in Table::ALL {
            let Some(field) = fields.remove(table.name()) else { continue };
            if field.kind == Kind::Json && !matches!(field.bytes.first(), Some(b'[' | b'{')) {
                return Err(Refusal::field(
                    table.name(),
                    "must be an array of rows, or an object with a member for each node",
                ));
            }
            tables.insert(table, field.into_file());
        }
        Ok(Self { graphs, based_on, settings, hints, tables })
    }
}

impl Field {
    fn id(&self) -> Option<String> {
        let bytes = self.bytes.trim_ascii();
        parse_id(bytes.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(bytes))
    }

    fn into_file(self) -> File {
        File { name: if let Kind::File(name) = self.kind { Some(name) } else { None }, bytes: self.bytes }
    }
}

/// Refuses a name that is neither a job's field nor one of the caller's `own`.
pub fn check_name(name: &str, own: &[&'static str]) -> Result<(), Refusal> {
    let (tables, hints) = (Table::ALL.map(Table::name), field_names::<ReadOptions>());
    let known = [&SIDES[..], &["based_on"], &tables, field_names::<Settings>(), hints, own].concat();
    let is_known = match name.split_once('.') {
        Some((side, hint)) => SIDES.contains(&side) && own_hint_names().any(|known| known == hint),
        None => known.contains(&name),
    };
    if is_known {
        Ok(())
    } else {
        Err(Refusal::Unknown { field: format!("{name:.100}"), known: known.join(", ") })
    }
}

/// The hints that each of a job's two files can have for itself.
pub fn own_hint_names() -> impl Iterator<Item = &'static str> {
    field_names::<ReadOptions>().iter().chain(field_names::<Direction>()).copied()
}

/// One graph's hints: its own among `fields`, such as `source.header`, and otherwise those for `both`.
pub fn hints_of(
    side: usize,
    both: ReadOptions,
    settings: &Settings,
    fields: &Fields,
) -> Result<Hints, Refusal> {
    let prefix = format!("{}.", SIDES[side]);
    let mut hints = options::<ReadOptions>(fields, &prefix, false)?.over(both.over(Hints::default()));
    let own = options::<Direction>(fields, &prefix, false)?.directed;
    hints.directed = own.or(settings.directed.filter(|&directed| directed));
    Ok(hints)
}

/// A form has only text. With `numbers`, text that looks like a number is one.
fn options<T: DeserializeOwned>(fields: &Fields, prefix: &str, numbers: bool) -> Result<T, Refusal> {
    let mut object = serde_json::Map::new();
    for &name in field_names::<T>() {
        let Some((full_name, Field { bytes, kind })) = fields.get_key_value(&format!("{prefix}{name}"))
        else {
            continue;
        };
        if bytes.len() > LONGEST_OPTION {
            return Err(Refusal::field(full_name, "is too long"));
        }
        let text = String::from_utf8_lossy(bytes);
        let json = if *kind == Kind::Json { text.to_string() } else { text.to_ascii_lowercase() };
        let value = serde_json::from_str(&json).ok().filter(|value: &Value| numbers || !value.is_number());
        object.insert(name.into(), value.unwrap_or_else(|| text.trim().into()));
    }
    serde_path_to_error::deserialize(Value::Object(object))
        .map_err(|error| Refusal::field(format!("{prefix}{}", error.path()), in_plain_words(error.inner())))
}

/// serde speaks of Rust's types.
fn in_plain_words(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let expected = match message.rsplit_once(", expected ").map(|parts| parts.1) {
        Some("f64") => "a number",
        Some("u32" | "u64") => "a whole number from 0, and not a huge one",
        Some("a boolean") => "true or false",
        Some("a string") => "text",
        _ => return message,
    };
    format!("must be {expected}")
}

const A_GRAPH: &str = r#"a graph's id, {"edges": [["a", "b"], …]}, or in a form a file (curl -F name=@FILE)"#;

fn graph(name: &str, field: Field) -> Result<GivenGraph, Refusal> {
    if let Some(id) = field.id() {
        return Ok(GivenGraph::Id(id));
    }
    let is_content = match field.kind {
        Kind::File(_) => true,
        Kind::Json => field.bytes.starts_with(b"{"),
        // One line of text is far more likely a file's name than its content.
        Kind::Text => field.bytes.starts_with(b"{") || field.bytes.contains(&b'\n'),
    };
    if is_content {
        Ok(GivenGraph::File(field.into_file()))
    } else {
        Err(Refusal::field(name, format!("must be {A_GRAPH}")))
    }
}

/// An id in its stored spelling.
pub fn parse_id(text: impl AsRef<[u8]>) -> Option<String> {
    Uuid::try_parse_ascii(text.as_ref()).ok().map(|id| id.to_string())
}

/// The fields of a struct, as its derived `Deserialize` announces them.
pub fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Probe<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Probe<'_> {
        type Error = serde::de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(serde::de::Error::custom(""))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    let _ = T::deserialize(Probe(&mut fields));
    fields
}
