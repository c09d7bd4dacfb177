//! Cytoscape JSON: elements with their fields under `data`, in one array or as `nodes` and `edges`.

use super::node_link::label;
use super::{Json, edge_of};
use crate::formats::builder::{Builder, Way};
use crate::formats::declared::Declared;
use crate::formats::error::{Result, offset_in};

const LABELS: [&str; 3] = ["name", "shared_name", "label"];

pub fn read(text: &str, elements: Json, builder: &mut Builder) -> Result<()> {
    let mut declared = Declared::new(&LABELS);
    let mut add = |group: &str, element: Json| {
        let data = element.get(&["data"]).ok_or_else(|| element.unexpected("an element with data"))?;
        let has_ends = || data.get(&["source"]).is_some() && data.get(&["target"]).is_some();
        if group == "edges" || (group.is_empty() && has_ends()) {
            let ([from, to], weight) = edge_of(data, builder)?;
            let mut end = |end: Json| declared.refer(&end.name()?, offset_in(text, element.0), builder);
            let ends = [end(from)?, end(to)?];
            return builder.edge(ends, weight, Way::Unstated);
        }
        let id = data.get(&["id"]).ok_or_else(|| data.unexpected("a node with an id"))?;
        let node = declared.declare(&id.name()?, builder)?;
        label(data, node, &LABELS, &mut declared)
    };
    let groups = elements.members().filter(|(key, _)| ["nodes", "edges"].contains(key));
    for (group, list) in groups.chain(elements.is_array().then_some(("", elements))) {
        for element in list.items().map_err(|error| error.within(text, list.0))? {
            add(group, element).map_err(|error| error.within(text, element.0))?;
        }
    }
    // Cytoscape itself states no direction, but networkx does beside the elements.
    if let Some(directed) = Json(text.trim_ascii()).get(&["directed"]).and_then(|value| value.boolean().ok())
    {
        builder.edges.set_way(Way::stated(directed));
    }
    declared.finish(text, builder)
}
