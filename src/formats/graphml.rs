//! GraphML. Nested graphs are flattened, and ports count as their nodes.

use std::collections::HashMap;

use super::builder::Builder;
use super::declared::Declared;
use super::edge_data::EdgeData;
use super::edges::Way;
use super::error::{Result, malformed, quote};
use super::xml::{self, Element, Step, required};
use crate::graph::NodeId;

/// yEd's label, which lies inside a node's graphics.
const DRAWN_LABEL: &str = "drawn label";

/// An open element that can hold data.
enum Owner {
    Graph(Way),
    /// With its attribute's name, and what can have it.
    Key(String, String),
    Node(NodeId),
    Port,
    Edge([NodeId; 2], Way, EdgeData),
}

/// An open `data` or `default` element. Nothing inside it is part of the graph's structure.
struct Data {
    attribute: String,
    text: String,
    /// How many elements are open inside it.
    depth: usize,
    /// The depth whose text is wanted.
    text_depth: usize,
}

struct Reader<'b, 'h> {
    builder: &'b mut Builder<'h>,
    declared: Declared,
    /// For each key's id, its attribute's name.
    keys: HashMap<String, String>,
    edge_defaults: EdgeData,
    open: Vec<Owner>,
    data: Option<Data>,
    has_graph: bool,
    /// Whether some id is not a serial number such as `n12`.
    telling_ids: bool,
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let limits = builder.limits;
    let (declared, keys, edge_defaults, open, data, has_graph, telling_ids) = Default::default();
    let mut reader = Reader { builder, declared, keys, edge_defaults, open, data, has_graph, telling_ids };
    xml::walk(text, "graphml", limits, |step| reader.step(step))?;
    reader.declared.forgive(text, reader.builder)?;
    // networkx writes the user's own names as ids. It has its own XML declaration, and keys d0, d1 and so on.
    let from_networkx = text.starts_with("<?xml version='1.0'") && text.contains("xsi:schemaLocation")
        || reader.telling_ids
            && reader.keys.keys().all(|id| is_serial(id, 'd'))
            && !text.contains("yfiles.type");
    reader.builder.name_nodes(if from_networkx { &[] } else { &["name", "label", DRAWN_LABEL] }, "id")
}

impl Reader<'_, '_> {
    fn step(&mut self, step: Step) -> Result<()> {
        match (step, &mut self.data) {
            (Step::Open(name, element), None) => return self.open(name, &element),
            (Step::Close("graph" | "key" | "node" | "port" | "edge"), None) => {
                if let Some(Owner::Edge(ends, way, data)) = self.open.pop() {
                    self.builder.edge_with(ends, &data.or(&self.edge_defaults), way)?;
                }
            }
            (Step::Open(name, _), Some(data)) => {
                data.depth += 1;
                if name == "NodeLabel" && (data.text_depth == 0 || data.text.trim().is_empty()) {
                    (data.attribute, data.text, data.text_depth) =
                        (DRAWN_LABEL.into(), String::new(), data.depth);
                }
            }
            (Step::Text(text), Some(data)) if data.depth == data.text_depth => data.text.push_str(text),
            (Step::Close(_), Some(data)) if data.depth > 0 => {
                if data.depth == data.text_depth {
                    data.text_depth = usize::MAX;
                }
                data.depth -= 1;
            }
            (Step::Close(_), Some(_)) => return self.close_data(),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, name: &str, element: &Element) -> Result<()> {
        let owner = match name {
            "graph" => self.open_graph(element)?,
            "edge" => self.open_edge(element)?,
            "node" => {
                let [id] = element.attributes(["id"])?;
                let id = required(&id, "id")?;
                self.telling_ids |= !is_serial(id, 'n');
                Owner::Node(self.declared.declare(id, self.builder)?)
            }
            "port" => Owner::Port,
            "key" => {
                let [id, name, domain, drawing] =
                    element.attributes(["id", "attr.name", "for", "yfiles.type"])?;
                let id = required(&id, "id")?;
                // Each datum copies its key's name, and no long name is of any use.
                let name = Some(name.as_deref().unwrap_or(id))
                    .filter(|name| name.len() < 256 && drawing.is_none())
                    .unwrap_or_default();
                self.keys.insert(id.to_owned(), name.to_owned());
                Owner::Key(name.into(), domain.as_deref().unwrap_or("all").into())
            }
            "data" | "default" => {
                let [key] = element.attributes(["key"])?;
                let key = key.unwrap_or_default();
                let attribute = self.keys.get(&*key).map_or(&*key, String::as_str).to_owned();
                self.data = Some(Data { attribute, text: String::new(), depth: 0, text_depth: 0 });
                return Ok(());
            }
            "hyperedge" => return Err(malformed("hyperedges are not supported")),
            "locator" => return Err(malformed("the graph is kept in another file")),
            _ => return Ok(()),
        };
        self.open.push(owner);
        Ok(())
    }

    fn open_graph(&mut self, element: &Element) -> Result<Owner> {
        if std::mem::replace(&mut self.has_graph, true) && self.open.is_empty() {
            return Err(malformed("the file holds more than one graph"));
        }
        let [default] = element.attributes(["edgedefault"])?;
        Ok(Owner::Graph(default.map_or(Ok(self.default_way()), |word| Way::named(&word))?))
    }

    fn default_way(&self) -> Way {
        let way = |owner: &Owner| if let Owner::Graph(way) = owner { Some(*way) } else { None };
        self.open.iter().rev().find_map(way).unwrap_or(Way::Unstated)
    }

    fn close_data(&mut self) -> Result<()> {
        let Some(Data { attribute, text, .. }) = self.data.take() else { return Ok(()) };
        match self.open.last_mut() {
            Some(Owner::Edge(_, _, data)) => self.builder.offer(data, &attribute, &text)?,
            Some(Owner::Node(node)) => self.builder.attributes.set(*node, &attribute, text.trim_ascii()),
            Some(Owner::Key(attribute, domain)) => {
                if ["edge", "all"].contains(&domain.as_str()) {
                    self.builder.offer(&mut self.edge_defaults, attribute, &text)?;
                }
                if ["node", "all"].contains(&domain.as_str()) {
                    self.builder.attributes.set_default(attribute, text.trim_ascii());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open_edge(&mut self, element: &Element) -> Result<Owner> {
        let [source, target, directed] = element.attributes(["source", "target", "directed"])?;
        let mut end = |id, what| self.declared.refer(required(id, what)?, element.offset, self.builder);
        let ends = [end(&source, "source")?, end(&target, "target")?];
        let way = match directed.as_deref() {
            None => self.default_way(),
            Some("true" | "1") => Way::Directed,
            Some("false" | "0") => Way::Undirected,
            Some(other) => return Err(malformed(format!("expected true or false, found {}", quote(other)))),
        };
        Ok(Owner::Edge(ends, way, EdgeData::default()))
    }
}

fn is_serial(id: &str, letter: char) -> bool {
    id.strip_prefix(letter).is_some_and(super::numbers::is_digits)
}
