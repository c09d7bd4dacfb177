//! Graphs in JSON: inline edges, node-link (networkx, D3, vis.js, graphology), Cytoscape, each node's
//! neighbours, and tables.

mod cytoscape;
mod document;
mod fields;
mod node_link;
pub mod rows;
mod value;

use std::borrow::Cow;

use super::builder::Builder;
use super::delimited;
use super::edge_data::EdgeData;
use super::edges::Way;
use super::error::{Result, malformed, offset_in, quote};
pub use document::{Document, mended, starts_document};
use fields::EdgeFields;
use value::{Json, Values};

/// Returns the format that it found.
pub fn read(text: &str, meaning: Option<&'static str>, builder: &mut Builder) -> Result<&'static str> {
    let text = &*mended(text, builder.limits)?;
    let document = Document::parse(text)?;
    let parts = Parts::of(text, document.members.iter().cloned())?;
    match document.only.filter(|only| only.is_object()) {
        Some(object) if parts.is_graph() => return read_object(text, object, parts, builder),
        Some(object) if !rows::is_table(object) => return read_neighbours(object, builder).map(|()| "json"),
        _ => {}
    }
    let first = document.rows().next().ok_or_else(|| malformed("the file holds no nodes or edges"))?;
    match document.only {
        Some(list) if list.is_array() && first.get(&["data"]).is_some_and(Json::is_object) => {
            cytoscape::read(text, list, false, builder).map(|()| "cytoscape")
        }
        None if Parts::of(text, first.members())?.is_graph() => {
            Err(malformed("the file goes on after its graph")
                .at(text, offset_in(text, first.0) + first.0.len()))
        }
        _ if first.items().is_ok_and(|mut cells| cells.nth(2).is_some_and(Json::is_object)) => {
            read_edges(document.rows(), builder).map(|()| "json")
        }
        _ => delimited::read(&rows::sheet(&document, false, |_| false, builder.limits)?, meaning, builder),
    }
}

/// The members of a graph's object.
#[derive(Default)]
struct Parts<'a> {
    nodes: Option<Json<'a>>,
    edges: Option<Json<'a>>,
    /// networkx's list of each node's edges.
    adjacency: Option<Json<'a>>,
    elements: Option<Json<'a>>,
    directed: Option<Json<'a>>,
    options: Option<Json<'a>>,
    inner: Option<Json<'a>>,
    from_networkx: bool,
    /// The first other key, and the offset of its value.
    unknown: Option<(String, usize)>,
}

impl<'a> Parts<'a> {
    fn of(text: &str, members: impl Iterator<Item = (Cow<'a, str>, Json<'a>)>) -> Result<Self> {
        let mut parts = Self::default();
        for (key, value) in members.filter(|(_, value)| !value.is_null()) {
            let slot = match &*key {
                "nodes" => &mut parts.nodes,
                "edges" | "links" => &mut parts.edges,
                "adjacency" => &mut parts.adjacency,
                "elements" => &mut parts.elements,
                "directed" => &mut parts.directed,
                "options" => &mut parts.options,
                "graph" => &mut parts.inner,
                "name" => continue,
                "multigraph" => {
                    parts.from_networkx = true;
                    continue;
                }
                _ => {
                    parts.unknown.get_or_insert_with(|| (quote(&key), offset_in(text, value.0)));
                    continue;
                }
            };
            if slot.replace(value).is_some() {
                return Err(malformed(format!("{} is given twice", quote(&key))).within(text, value.0));
            }
        }
        Ok(parts)
    }

    fn is_graph(&self) -> bool {
        [self.nodes, self.edges, self.elements, self.inner]
            .into_iter()
            .flatten()
            .any(|part| part.is_array() || part.is_object())
    }
}

fn read_object(text: &str, object: Json, parts: Parts, builder: &mut Builder) -> Result<&'static str> {
    let first = |list: Option<Json<'_>>| {
        list.and_then(|list| list.items().ok()?.next()).map(|item| {
            (item.is_object(), item.get(&["data"]).is_some() && item.get(&["source", "from", "id"]).is_none())
        })
    };
    let (first_node, first_edge) = (first(parts.nodes), first(parts.edges));
    let is_wrapped = first_edge.or(first_node).is_some_and(|(_, wrapped)| wrapped);
    let format = if parts.elements.is_some() || is_wrapped { "cytoscape" } else { "json" };
    match (parts.edges.or(parts.adjacency), parts.inner) {
        _ if format == "cytoscape" => {
            cytoscape::read(text, parts.elements.unwrap_or(object), parts.from_networkx, builder)?
        }
        (None, Some(inner)) if parts.nodes.is_none() => {
            return read_object(text, inner, Parts::of(text, inner.members())?, builder);
        }
        (None, _) => return Err(malformed("the graph has no \"edges\" or \"links\"").within(text, object.0)),
        (Some(edges), _) if !edges.is_array() => {
            return Err(edges.unexpected("an array").within(text, edges.0));
        }
        (Some(_), _) if first_node.is_some_and(|(is_object, _)| is_object) => {
            node_link::read(text, &parts, builder)?
        }
        (Some(edges), _) => {
            if let Some((key, offset)) =
                parts.unknown.filter(|_| first_edge.is_none_or(|(is_object, _)| !is_object))
            {
                let message = format!("unknown field {key}; a graph has edges, nodes and directed");
                return Err(malformed(message).at(text, offset));
            }
            for node in parts.nodes.map(Json::items).transpose()?.into_iter().flatten() {
                node.name()
                    .and_then(|name| builder.node(&name))
                    .map_err(|error| error.within(text, node.0))?;
            }
            read_edges(edges.items()?, builder)?;
        }
    }
    let directed = parts.directed.map(|value| value.boolean().map_err(|error| error.within(text, value.0)));
    // graphology's graph is directed, undirected or mixed. Each edge of a mixed one says which it is.
    let kind = parts.options.and_then(|options| options.get(&["type"])).map(Json::cell);
    match (directed.transpose()?, kind.as_deref()) {
        (Some(directed), _) => builder.edges.set_way(Way::stated(directed)),
        (_, Some("undirected")) => builder.edges.set_way(Way::Undirected),
        (_, Some(kind @ ("directed" | "mixed"))) => {
            (builder.edges.any_directed, builder.undirected_if_symmetric) = (true, kind == "mixed");
        }
        _ => {}
    }
    Ok(format)
}

/// Edges whose ends are the names themselves.
fn read_edges(rows: Values, builder: &mut Builder) -> Result<()> {
    let mut fields = EdgeFields::new(rows.clone().next(), builder.hints);
    let mut add = |row| {
        let [from, to] = fields.read(row, builder)?;
        let ends = [builder.node(&from.name()?)?, builder.node(&to.name()?)?];
        builder.edge_with(ends, &fields.data, Way::Unstated)
    };
    rows.zip(1..).try_for_each(|(row, number)| add(row).map_err(|error| error.on_row(number)))?;
    builder.merge_whole_floats();
    Ok(())
}

/// For each node, a list of its neighbours, or an object with the weight or the attributes of each.
fn read_neighbours(object: Json, builder: &mut Builder) -> Result<()> {
    for ((name, neighbours), number) in object.members().zip(1..) {
        let mut add = || {
            let node = builder.node(&name)?;
            let mut link = |name: &str, value: Option<Json>| {
                let mut data = EdgeData::default();
                match value {
                    Some(value) if value.is_object() => fields::offer_members(value, &mut data, builder)?,
                    Some(value) => builder.offer(&mut data, "weight", &value.cell())?,
                    None => {}
                }
                let neighbour = builder.node(name)?;
                builder.edge_with([node, neighbour], &data, Way::Directed)
            };
            match neighbours.is_object() {
                true => neighbours.members().try_for_each(|(name, value)| link(&name, Some(value))),
                false
                    if !neighbours
                        .items()
                        .is_ok_and(|mut items| items.all(|item| !item.is_array() && !item.is_object())) =>
                {
                    Err(malformed(format!(
                        "the graph has no \"edges\" or \"links\", and {} holds no names of neighbours",
                        quote(&name)
                    )))
                }
                false => neighbours.items()?.try_for_each(|name| link(&name.name()?, None)),
            }
        };
        add().map_err(|error| error.on_row(number))?;
    }
    builder.undirected_if_symmetric = true;
    let mut has_key = vec![false; builder.names().len()];
    object
        .members()
        .filter_map(|(name, _)| builder.nodes.find(&name))
        .for_each(|node| has_key[node as usize] = true);
    match builder.edges.ends.iter().any(|&[_, neighbour]| has_key[neighbour as usize]) {
        true => builder.note("Each key is a node, and its value holds the neighbours."),
        false => {
            builder.warn("Each key is taken as a node with its neighbours, though none of those is a key.")
        }
    }
    Ok(())
}
