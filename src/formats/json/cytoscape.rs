//! Cytoscape JSON: elements with their fields under `data`, in one array or as `nodes` and `edges`.

use super::Json;
use super::fields::{EdgeFields, describe_node};
use crate::formats::builder::Builder;
use crate::formats::declared::Declared;
use crate::formats::edges::Way;
use crate::formats::error::{Result, offset_in};

pub fn read(text: &str, elements: Json, from_networkx: bool, builder: &mut Builder) -> Result<()> {
    let (mut declared, mut fields) = (Declared::default(), EdgeFields::new(None, builder.hints));
    // networkx's id is the node, which it repeats as the value.
    let (skipped, labels): (&[_], &[_]) = match from_networkx {
        true => (&["id", "value"], &[]),
        false => (&["id"], &["name", "shared_name", "label"]),
    };
    let mut add = |group: &str, element: Json| {
        let data = element.get(&["data"]).ok_or_else(|| element.unexpected("an element with data"))?;
        let group = if group.is_empty() {
            element.get(&["group"]).map(Json::cell).unwrap_or_default()
        } else {
            group.into()
        };
        let has_ends = || data.get(&["source"]).is_some() && data.get(&["target"]).is_some();
        if group == "edges" || (group != "nodes" && has_ends()) {
            let [from, to] = fields.read(data, builder)?;
            let mut end = |end: Json| declared.refer(&end.name()?, offset_in(text, element.0), builder);
            let ends = [end(from)?, end(to)?];
            return builder.edge_with(ends, &fields.data, Way::Unstated);
        }
        let id = data.get(&["id"]).ok_or_else(|| data.unexpected("a node with an id"))?.name()?;
        let node = declared.declare(&id, builder)?;
        let repeats_id = from_networkx && data.get(&["name"]).is_some_and(|name| name.cell() == id);
        describe_node(node, data, if repeats_id { &["id", "value", "name"] } else { skipped }, builder);
        Ok(())
    };
    let groups =
        elements.members().filter(|(key, list)| ["nodes", "edges"].contains(&&**key) && !list.is_null());
    for (group, list) in groups.chain(elements.is_array().then_some(("".into(), elements))) {
        for element in list.items().map_err(|error| error.within(text, list.0))? {
            add(&group, element).map_err(|error| error.within(text, element.0))?;
        }
    }
    declared.forgive(text, builder)?;
    builder.name_nodes(labels, "id")
}
