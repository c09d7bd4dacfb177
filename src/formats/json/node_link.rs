//! Node-link JSON: objects for nodes, and edges that refer to them by id or, in D3, by name or position.

use super::fields::{EdgeFields, describe_node, offer_members};
use super::{Json, Parts};
use crate::formats::builder::Builder;
use crate::formats::declared::Declared;
use crate::formats::edge_data::EdgeData;
use crate::formats::edges::Way;
use crate::formats::error::{Result, offset_in};
use crate::formats::interner::Interner;
use crate::graph::NodeId;

const LABELS: [&str; 2] = ["name", "label"];

/// What the edges call their ends. Only all of them together show what that stands for.
#[derive(Default)]
struct References {
    names: Interner,
    /// Of the first mention of each.
    offsets: Vec<usize>,
    any_text: bool,
}

pub fn read(text: &str, parts: &Parts, builder: &mut Builder) -> Result<()> {
    let (mut declared, mut references, mut has_ids) = (Declared::default(), References::default(), false);
    for (node, position) in parts.nodes.map(Json::items).transpose()?.into_iter().flatten().zip(0u64..) {
        let id = node.get(&["id", "key"]);
        has_ids |= id.is_some();
        let name = id.map_or_else(|| Ok(position.to_string().into()), Json::name);
        let index =
            name.and_then(|id| declared.declare(&id, builder)).map_err(|error| error.within(text, node.0))?;
        describe_node(index, node, &["id"], builder);
    }
    match (parts.edges, parts.adjacency) {
        (None, Some(adjacency)) => read_adjacency(
            adjacency,
            parts.directed.is_some_and(|value| value.0 == "true"),
            &mut references,
            text,
            builder,
        )?,
        (edges, _) => read_edges(edges, &mut references, text, builder)?,
    }
    let nodes = match references.resolve(has_ids, builder) {
        Some(nodes) => nodes,
        None => (references.names.names().iter().zip(references.offsets))
            .map(|(id, offset)| declared.refer(id, offset, builder).map_err(|error| error.at(text, offset)))
            .collect::<Result<_>>()?,
    };
    builder.edges.ends.as_flattened_mut().iter_mut().for_each(|end| *end = nodes[*end as usize]);
    declared.forgive(text, builder)?;
    // In networkx the id is the node, and a name is just an attribute.
    builder.name_nodes(if parts.from_networkx { &[] } else { &LABELS }, "id")
}

fn read_edges(
    edges: Option<Json>,
    references: &mut References,
    text: &str,
    builder: &mut Builder,
) -> Result<()> {
    let edges = edges.map(Json::items).transpose()?.into_iter().flatten();
    let mut fields = EdgeFields::new(edges.clone().next(), builder.hints);
    for edge in edges {
        let mut add = || {
            let [from, to] = fields.read(edge, builder)?;
            let ends = [references.add(from, text, builder)?, references.add(to, text, builder)?];
            builder.edge_with(ends, &fields.data, Way::Unstated)
        };
        add().map_err(|error| error.within(text, edge.0))?;
    }
    Ok(())
}

/// For each node in turn, a list of objects with a neighbour's id and the edge's attributes. An undirected
/// edge is in the lists of both its ends.
fn read_adjacency(
    adjacency: Json,
    directed: bool,
    references: &mut References,
    text: &str,
    builder: &mut Builder,
) -> Result<()> {
    let ids = builder.nodes.names().clone();
    for (list, id) in adjacency.items()?.zip(ids.iter()) {
        let from = references.add_name(id, offset_in(text, list.0), builder)?;
        for edge in list.items().map_err(|error| error.within(text, list.0))? {
            let mut add = || {
                let (to, mut data) = (references.add(edge, text, builder)?, EdgeData::default());
                offer_members(edge, &mut data, builder)?;
                if directed || from <= to {
                    builder.edge_with([from, to], &data, Way::Unstated)
                } else {
                    Ok(())
                }
            };
            add().map_err(|error| error.within(text, edge.0))?;
        }
    }
    Ok(())
}

impl References {
    fn add(&mut self, end: Json, text: &str, builder: &Builder) -> Result<NodeId> {
        // A D3 simulation replaces the ends by the nodes themselves.
        let end = end.get(&["id", "index"]).unwrap_or(end);
        self.any_text |= end.is_string();
        self.add_name(&end.name()?, offset_in(text, end.0), builder)
    }

    fn add_name(&mut self, name: &str, offset: usize, builder: &Builder) -> Result<NodeId> {
        let reference = self.names.intern(name);
        self.offsets.resize(self.names.names().len(), offset);
        builder.limits.check_nodes(self.offsets.len()).map(|()| reference)
    }

    /// The node of each reference, if they are all ids, all names or all positions.
    fn resolve(&self, has_ids: bool, builder: &mut Builder) -> Option<Vec<NodeId>> {
        let count = builder.nodes.names().len();
        let all = |find: &dyn Fn(&str) -> Option<NodeId>| {
            self.names.names().iter().map(find).collect::<Option<Vec<_>>>()
        };
        let by_label = |title: &&str| {
            let labels = builder.attributes.as_names(title, count, builder.limits)?;
            all(&|name| labels.find(name))
        };
        let by_id = all(&|id| builder.nodes.find(id)).filter(|_| has_ids || !self.any_text);
        if let Some(nodes) = by_id.or_else(|| LABELS.iter().find_map(by_label)) {
            return Some(nodes);
        }
        let nodes = all(&|name| name.parse().ok().filter(|&node| (node as usize) < count && !self.any_text))?;
        if self.names.names().iter().any(|id| builder.nodes.find(id).is_some()) {
            builder.warn(
                "Some ends of edges are no ids, so all are taken as positions in the list of nodes, from 0.",
            );
        }
        Some(nodes)
    }
}
