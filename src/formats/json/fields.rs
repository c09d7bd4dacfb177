//! What the object of a node, or the object or array of an edge, holds.

use super::Json;
use crate::formats::Hints;
use crate::formats::builder::Builder;
use crate::formats::columns::find_ends;
use crate::formats::edge_data::EdgeData;
use crate::formats::edges::Way;
use crate::formats::error::Result;
use crate::formats::numbers::real;
use crate::graph::NodeId;

/// The members under which graphology, Neo4j and others keep the user's own.
const HOLDERS: [&str; 4] = ["attributes", "properties", "metadata", "data"];

pub struct EdgeFields {
    /// The keys of the source and the target.
    keys: [String; 2],
    /// Of the edge that was read last.
    pub data: EdgeData,
}

impl EdgeFields {
    /// The ends' keys are those of the hints, or else those that a table's header would have in the first edge.
    pub fn new(first: Option<Json>, hints: &Hints) -> Self {
        let own: Vec<_> =
            first.iter().flat_map(|edge| edge.members()).take(256).map(|(key, _)| key).collect();
        let usual = ["source", "target"];
        let found = find_ends(&own).filter(|_| !usual.iter().all(|key| own.contains(&(*key).into())));
        let key = |end: usize| {
            let hinted =
                hints.columns()[end].and_then(|hint| own.iter().find(|key| key.eq_ignore_ascii_case(hint)));
            hinted.or(found.map(|ends| &own[ends[end]])).map_or(usual[end], |key| key).to_owned()
        };
        Self { keys: [key(0), key(1)], data: EdgeData::default() }
    }

    /// The ends of `["a", "b", 2, "binds"]`, `["a", "b", {…}]` or `{"source": "a", "target": "b", …}`.
    pub fn read<'a>(&mut self, edge: Json<'a>, builder: &mut Builder) -> Result<[Json<'a>; 2]> {
        self.data.reset(None);
        if edge.is_array() {
            let mut items = edge.items()?;
            let [Some(from), Some(to), weight, kind, None] = std::array::from_fn(|_| items.next()) else {
                return Err(edge.unexpected(
                    "[source, target], [source, target, weight] or [source, target, weight, type]",
                ));
            };
            match weight {
                Some(attributes) if attributes.is_object() => {
                    offer_members(attributes, &mut self.data, builder)?
                }
                Some(weight) if !builder.hints.refuses_weights() => self.data.reset(real(&weight.cell())?),
                _ => {}
            }
            if let Some(kind) = kind {
                builder.offer(&mut self.data, builder.hints.kind().unwrap_or("type"), &kind.cell())?;
            }
            return Ok([from, to]);
        }
        let mut ends = [None, None];
        for (key, value) in edge.members() {
            match self.keys.iter().position(|end| *end == key) {
                Some(end) => ends[end] = Some(value),
                None => offer(&key, value, &mut self.data, builder)?,
            }
        }
        let source = ends[0].or_else(|| edge.get(&["source", "from", "src"]));
        let target = ends[1].or_else(|| edge.get(&["target", "to", "dst"]));
        source
            .zip(target)
            .map(Into::into)
            .ok_or_else(|| edge.unexpected("an edge with a source and a target"))
    }
}

pub fn offer_members(object: Json, data: &mut EdgeData, builder: &mut Builder) -> Result<()> {
    object.members().try_for_each(|(key, value)| offer(&key, value, data, builder))
}

fn offer(key: &str, value: Json, data: &mut EdgeData, builder: &mut Builder) -> Result<()> {
    match key {
        "undirected" if value.0 == "true" => data.way = Some(Way::Undirected),
        _ if !value.is_object() => builder.offer(data, key, &value.cell())?,
        _ if HOLDERS.contains(&key) => offer_members(value, data, builder)?,
        _ => {}
    }
    Ok(())
}

/// Keeps the members of a node's object as its attributes, but for the `skipped` ones.
pub fn describe_node(node: NodeId, object: Json, skipped: &[&str], builder: &mut Builder) {
    for (key, value) in object.members().filter(|(key, _)| !skipped.contains(&&**key)) {
        if value.is_array() {
            builder.attributes.set_list(node, &key, value.items().into_iter().flatten().map(Json::cell));
        } else if !value.is_object() {
            builder.attributes.set(node, &key, &value.cell());
        } else if HOLDERS.contains(&&*key) {
            describe_node(node, value, &[], builder);
        }
    }
}
