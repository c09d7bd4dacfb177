//! Graphs in JSON: inline edges, node-link (networkx, D3, vis.js) and Cytoscape.

mod cytoscape;
mod extent;
mod node_link;
mod value;

use super::builder::{Builder, Way};
use super::error::{Result, malformed, quote};
pub use value::{Json, Values, documents, starts_document};

/// Returns the format that it found.
pub fn read(text: &str, builder: &mut Builder) -> Result<&'static str> {
    let documents = documents(text, builder.limits)?;
    let mut rest = documents.clone();
    let first = rest.next().ok_or_else(|| malformed("the file is empty"))?;
    let is_graph = |(key, _): (&str, Json)| ["edges", "links", "nodes", "elements", "graph"].contains(&key);
    if !first.members().any(is_graph) {
        let rows = rows(documents)?;
        if rows.clone().next().is_some_and(|row| row.get(&["data"]).is_some()) {
            return cytoscape::read(text, first, builder).map(|()| "cytoscape");
        }
        return read_rows(rows, builder).map(|()| "json");
    }
    if let Some(second) = rest.next() {
        return Err(malformed("the file goes on after its graph").within(text, second.0));
    }
    read_object(text, first, builder)
}

/// The rows of a table: the items of the only document, or else the documents.
pub fn rows(documents: Values) -> Result<Values> {
    let mut rest = documents.clone();
    let (Some(only), None) = (rest.next(), rest.next()) else { return Ok(documents) };
    // pandas's default is an object for each column, and its `split` has the rows under `data`.
    let is_column = |(key, value): (&str, Json)| value.is_object() && key != "data";
    if only.members().nth(1).is_some() && only.members().all(is_column) || only.get(&["columns"]).is_some() {
        let message = "this JSON is not a list of rows; from pandas, write it with orient=\"records\"";
        return Err(malformed(message));
    }
    let table = only.get(&["items"]).unwrap_or(only);
    let holds_rows =
        |items: &Values| items.clone().next().is_none_or(|row| row.is_array() || row.is_object());
    Ok(table.items().ok().filter(holds_rows).unwrap_or(documents))
}

/// The members of a graph's object. They are found in one pass, as each may be most of the file.
#[derive(Default)]
struct Parts<'a> {
    nodes: Option<Json<'a>>,
    edges: Option<Json<'a>>,
    directed: Option<Json<'a>>,
    from_networkx: bool,
}

fn read_object(text: &str, object: Json, builder: &mut Builder) -> Result<&'static str> {
    let (mut parts, mut inner, mut unknown) = (Parts::default(), None, None);
    for (key, value) in object.members() {
        let slot = match key {
            "elements" => return cytoscape::read(text, value, builder).map(|()| "cytoscape"),
            "nodes" => &mut parts.nodes,
            "edges" | "links" => &mut parts.edges,
            "directed" => &mut parts.directed,
            "graph" => &mut inner,
            _ => {
                parts.from_networkx |= key == "multigraph";
                unknown = unknown.or(Some(key).filter(|key| !["name", "multigraph"].contains(key)));
                continue;
            }
        };
        if slot.replace(value).is_some() {
            return Err(malformed(format!("{} is given twice", quote(key))).within(text, key));
        }
    }
    let edges = match (parts.edges, inner) {
        (Some(edges), _) => edges.items().map_err(|error| error.within(text, edges.0))?,
        (None, Some(inner)) if parts.nodes.is_none() => return read_object(text, inner, builder),
        _ => return Err(malformed("the graph has no \"edges\" or \"links\"").within(text, object.0)),
    };
    let first_node = parts.nodes.and_then(|nodes| nodes.items().ok()?.next());
    if first_node.or(edges.clone().next()).is_some_and(|first| first.get(&["data"]).is_some())
        && edges.clone().next().is_none_or(|edge| edge.get(&["source", "from"]).is_none())
    {
        return cytoscape::read(text, object, builder).map(|()| "cytoscape");
    }
    if first_node.is_some_and(Json::is_object) {
        node_link::read(text, &parts, edges, builder)?;
    } else if let Some(key) = unknown.filter(|_| edges.clone().next().is_none_or(Json::is_array)) {
        let message = format!("unknown field {}; a graph has edges, nodes and directed", quote(key));
        return Err(malformed(message).within(text, key));
    } else {
        for node in parts.nodes.map(Json::items).transpose()?.into_iter().flatten() {
            node.name().and_then(|name| builder.node(&name)).map_err(|error| error.within(text, node.0))?;
        }
        read_rows(edges, builder)?;
    }
    if let Some(directed) = parts.directed {
        builder
            .edges
            .set_way(Way::stated(directed.boolean().map_err(|error| error.within(text, directed.0))?));
    }
    Ok("json")
}

/// Edges whose ends are the names themselves.
fn read_rows(rows: Values, builder: &mut Builder) -> Result<()> {
    let mut add = |row| {
        let ([from, to], weight) = edge_of(row, builder)?;
        let ends = [builder.node(&from.name()?)?, builder.node(&to.name()?)?];
        builder.edge(ends, weight, Way::Unstated)
    };
    rows.zip(1..).try_for_each(|(row, number)| add(row).map_err(|error| error.on_row(number)))?;
    builder.merge_whole_floats();
    Ok(())
}

/// The ends and weight of `["a", "b", 2]` or `{"source": "a", "target": "b", "weight": 2}`.
fn edge_of<'a>(edge: Json<'a>, builder: &Builder) -> Result<([Json<'a>; 2], Option<f32>)> {
    let mut attributes = edge;
    let mut ends = [None, None];
    if edge.is_array() {
        let mut items = edge.items()?;
        match std::array::from_fn(|_| items.next()) {
            [Some(from), Some(to), Some(third), None] if third.is_object() => {
                (ends, attributes) = ([Some(from), Some(to)], third);
            }
            [Some(from), Some(to), weight, None] => {
                let weight = weight.filter(|weight| weight.0 != "null" && !builder.hints.refuses_weights());
                return Ok(([from, to], weight.map(Json::number).transpose()?));
            }
            _ => return Err(edge.unexpected("[source, target] or [source, target, weight]")),
        }
    }
    let mut weight = builder.edge_weight();
    for (key, value) in attributes.members() {
        match key {
            "source" => ends[0] = Some(value),
            "target" => ends[1] = Some(value),
            "from" | "src" => ends[0] = ends[0].or(Some(value)),
            "to" | "dst" => ends[1] = ends[1].or(Some(value)),
            _ => weight.offer(key, value.0.trim_matches('"'))?,
        }
    }
    let [Some(from), Some(to)] = ends else {
        return Err(edge.unexpected("an edge with a source and a target"));
    };
    Ok(([from, to], weight.value()))
}
