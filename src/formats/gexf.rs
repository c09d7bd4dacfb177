//! GEXF, in any version. A hierarchy is flattened, and a dynamic graph is the union of its times.

use std::collections::HashMap;

use super::builder::{Builder, Way};
use super::declared::Declared;
use super::error::{Result, malformed};
use super::xml::{self, Step, required};

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let mut declared = Declared::new(&["label"]);
    let (mut default_way, mut edge) = (None, None);
    // The titles of the edge attributes, by id.
    let (mut titles, mut for_edges) = (HashMap::new(), false);
    xml::walk(text, "gexf", builder.limits, |step| {
        match step {
            Step::Open("graph", element) => {
                let [way] = element.attributes(["defaultedgetype"])?;
                if default_way.replace(Way::named(way.as_deref().unwrap_or("undirected"))?).is_some() {
                    return Err(malformed("the file holds more than one graph"));
                }
            }
            Step::Open("attributes", element) => {
                for_edges = element.attributes(["class"])?[0].as_deref() == Some("edge");
            }
            Step::Open("attribute", element) if for_edges => {
                if let [Some(id), Some(title)] = element.attributes(["id", "title"])? {
                    titles.insert(id.into_owned(), title.into_owned());
                }
            }
            Step::Open("node", element) => {
                let [id, label] = element.attributes(["id", "label"])?;
                let node = declared.declare(required(&id, "id")?, builder)?;
                declared.label(node, 0, &label.unwrap_or_default());
            }
            Step::Open("edge", element) => {
                let [source, target, way, number] =
                    element.attributes(["source", "target", "type", "weight"])?;
                let mut end = |id, what| declared.refer(required(id, what)?, element.offset, builder);
                let ends = [end(&source, "source")?, end(&target, "target")?];
                let way = way.map_or(Ok(default_way.unwrap_or(Way::Undirected)), |word| Way::named(&word))?;
                let mut weight = builder.edge_weight();
                weight.offer("weight", &number.unwrap_or_default())?;
                if edge.replace((ends, way, weight)).is_some() {
                    return Err(malformed("this edge lies inside another"));
                }
            }
            Step::Open("attvalue", element) => {
                if let Some((_, _, weight)) = &mut edge {
                    // Version 1.0 says `id` where later ones say `for`.
                    let [key, old_key, value] = element.attributes(["for", "id", "value"])?;
                    let key = key.or(old_key).unwrap_or_default();
                    weight
                        .offer(titles.get(&*key).map_or(&*key, String::as_str), &value.unwrap_or_default())?;
                }
            }
            Step::Close("edge") => {
                if let Some((ends, way, weight)) = edge.take() {
                    builder.edge(ends, weight.value(), way)?;
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    declared.finish(text, builder)
}
