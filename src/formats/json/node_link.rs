//! Node-link JSON: objects for nodes, and edges that refer to them by id or, in D3, by position.

use super::{Json, Parts, Values, edge_of};
use crate::formats::builder::{Builder, Way};
use crate::formats::declared::Declared;
use crate::formats::error::{Result, offset_in};
use crate::graph::NodeId;

const LABELS: [&str; 2] = ["name", "label"];

pub fn read(text: &str, parts: &Parts, edges: Values, builder: &mut Builder) -> Result<()> {
    let mut declared = Declared::new(&LABELS);
    let mut numeric_ids = false;
    for (node, position) in parts.nodes.map(Json::items).transpose()?.into_iter().flatten().zip(0u64..) {
        let id = node.get(&["id", "key"]);
        numeric_ids |= id.is_some_and(|id| id.name().is_ok_and(|id| id.parse::<u64>().is_ok()));
        let mut declare = || {
            let id = id.map_or_else(|| Ok(position.to_string().into()), Json::name)?;
            let index = declared.declare(&id, builder)?;
            label(node, index, &LABELS, &mut declared)
        };
        declare().map_err(|error| error.within(text, node.0))?;
    }
    let count = builder.nodes.names().len();
    for edge in edges {
        let mut add = || {
            let ([from, to], weight) = edge_of(edge, builder)?;
            let mut end = |end: Json| {
                // A D3 simulation replaces the ends by the nodes themselves.
                let end = end.get(&["id", "index"]).unwrap_or(end);
                match end.0.parse::<NodeId>() {
                    Ok(position) if !numeric_ids && (position as usize) < count => Ok(position),
                    _ => declared.refer(&end.name()?, offset_in(text, edge.0), builder),
                }
            };
            let ends = [end(from)?, end(to)?];
            builder.edge(ends, weight, Way::Unstated)
        };
        add().map_err(|error| error.within(text, edge.0))?;
    }
    // In networkx the id is the node, and a name is just an attribute.
    if parts.from_networkx {
        declared.forget_labels();
    }
    declared.finish(text, builder)
}

pub fn label(object: Json, node: NodeId, kinds: &[&str], declared: &mut Declared) -> Result<()> {
    for (key, value) in object.members().filter(|(_, value)| !value.is_object()) {
        if let Some(kind) = kinds.iter().position(|kind| *kind == key) {
            declared.label(node, kind, &value.name()?);
        }
    }
    Ok(())
}
