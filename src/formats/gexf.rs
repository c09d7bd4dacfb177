//! GEXF, in any version. A hierarchy is flattened, and a dynamic graph is the union of its times.

use std::collections::HashMap;

use super::builder::Builder;
use super::declared::Declared;
use super::edge_data::EdgeData;
use super::edges::Way;
use super::error::{Result, malformed};
use super::xml::{self, Element, Step, required};
use crate::graph::NodeId;

#[derive(Default)]
struct Reader {
    declared: Declared,
    default_way: Option<Way>,
    /// The titles of the nodes' attributes and of the edges', by id.
    titles: [HashMap<String, String>; 2],
    for_edges: bool,
    /// The attribute that was declared last.
    title: String,
    edge_defaults: EdgeData,
    open_nodes: Vec<NodeId>,
    edge: Option<([NodeId; 2], Way, EdgeData)>,
    /// The text of an open `default` or `creator`.
    text: Option<String>,
    /// networkx writes the user's own names as ids.
    from_networkx: bool,
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let mut reader = Reader::default();
    xml::walk(text, "gexf", builder.limits, |step| match step {
        Step::Open(name, element) => reader.open(name, &element, builder),
        Step::Close(name) => reader.close(name, builder),
        Step::Text(text) => {
            reader.text.iter_mut().for_each(|open| open.push_str(text));
            Ok(())
        }
    })?;
    reader.declared.forgive(text, builder)?;
    builder.name_nodes(if reader.from_networkx { &[] } else { &["label"] }, "id")
}

impl Reader {
    fn open(&mut self, name: &str, element: &Element, builder: &mut Builder) -> Result<()> {
        match name {
            "graph" => {
                let [way] = element.attributes(["defaultedgetype"])?;
                if self.default_way.replace(Way::named(way.as_deref().unwrap_or("undirected"))?).is_some() {
                    return Err(malformed("the file holds more than one graph"));
                }
            }
            "attributes" => self.for_edges = element.attributes(["class"])?[0].as_deref() == Some("edge"),
            "attribute" => {
                let [id, title] = element.attributes(["id", "title"])?;
                // Each value looks its title up, and no long one is of any use.
                self.title =
                    title.or(id.clone()).filter(|title| title.len() < 256).unwrap_or_default().into();
                self.titles[usize::from(self.for_edges)]
                    .insert(id.unwrap_or_default().into(), self.title.clone());
            }
            "default" | "creator" => self.text = Some(String::new()),
            "node" => {
                let [id, label] = element.attributes(["id", "label"])?;
                let (id, label) = (required(&id, "id")?, label.unwrap_or_default());
                let node = self.declared.declare(id, builder)?;
                // networkx gives a node without a label its id for one.
                if !self.from_networkx || label != id {
                    builder.attributes.set(node, "label", &label);
                }
                self.open_nodes.push(node);
            }
            "edge" => self.open_edge(element, builder)?,
            "attvalue" => {
                // Version 1.0 says `id` where later ones say `for`.
                let [key, old_key, value] = element.attributes(["for", "id", "value"])?;
                let (key, value) = (key.or(old_key).unwrap_or_default(), value.unwrap_or_default());
                let title =
                    self.titles[usize::from(self.edge.is_some())].get(&*key).map_or(&*key, String::as_str);
                match (&mut self.edge, self.open_nodes.last()) {
                    (Some((_, _, data)), _) => builder.offer(data, title, &value)?,
                    (None, Some(&node)) => builder.attributes.set(node, title, &value),
                    (None, None) => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open_edge(&mut self, element: &Element, builder: &mut Builder) -> Result<()> {
        const NAMES: [&str; 6] = ["source", "target", "weight", "type", "kind", "label"];
        let [source, target, others @ ..] = element.attributes(NAMES)?;
        let mut end = |id, what| self.declared.refer(required(id, what)?, element.offset, builder);
        let (ends, mut data) = ([end(&source, "source")?, end(&target, "target")?], EdgeData::default());
        // `type` is the direction, but networkx puts the user's own type there.
        let way =
            others[1].as_deref().and_then(Way::from_word).or(self.default_way).unwrap_or(Way::Undirected);
        for (name, value) in NAMES[2..].iter().zip(others) {
            builder.offer(&mut data, name, &value.unwrap_or_default())?;
        }
        match self.edge.replace((ends, way, data)) {
            Some(_) => Err(malformed("this edge lies inside another")),
            None => Ok(()),
        }
    }

    fn close(&mut self, name: &str, builder: &mut Builder) -> Result<()> {
        match (name, self.text.take().unwrap_or_default()) {
            ("creator", text) => self.from_networkx = text.starts_with("NetworkX"),
            ("default", text) if self.for_edges => {
                builder.offer(&mut self.edge_defaults, &self.title, &text)?
            }
            ("default", text) => builder.attributes.set_default(&self.title, text.trim_ascii()),
            ("node", _) => _ = self.open_nodes.pop(),
            ("edge", _) => {
                if let Some((ends, way, data)) = self.edge.take() {
                    builder.edge_with(ends, &data.or(&self.edge_defaults), way)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
