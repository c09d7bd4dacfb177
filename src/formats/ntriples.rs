//! N-Triples and N-Quads. A predicate is the type of an arc or, before a literal, an attribute of its subject.

use oxrdf::{NamedOrBlankNodeRef, TermRef};
use oxttl::NQuadsParser;

use super::builder::Builder;
use super::edge_data::EdgeData;
use super::edges::Way;
use super::error::{Result, broken};
use super::input::lines;

/// Whether the first statement is a subject, a predicate in angle brackets, more, and a full stop.
pub fn starts_document(text: &str) -> bool {
    let first = lines(text).find(|line| !line.starts_with('#')).unwrap_or_default();
    (first.starts_with('<') || first.starts_with("_:"))
        && first.ends_with('.')
        && first
            .split_ascii_whitespace()
            .nth(1)
            .is_some_and(|word| word.starts_with('<') && word.ends_with('>'))
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let (column, mut data) = (builder.edges.types.column(0, "predicate"), EdgeData::default());
    for quad in NQuadsParser::new().lenient().for_slice(text) {
        let quad = quad.map_err(|error| {
            broken("this is not valid N-Triples", error.message())
                .at(text, error.location().start.offset as usize)
        })?;
        let subject = match quad.subject.as_ref() {
            NamedOrBlankNodeRef::NamedNode(node) => builder.node(node.as_str())?,
            blank => builder.node(&blank.to_string())?,
        };
        let object = match quad.object.as_ref() {
            TermRef::Literal(literal) => {
                builder.attributes.set(subject, quad.predicate.as_str(), literal.value());
                continue;
            }
            TermRef::NamedNode(node) => builder.node(node.as_str())?,
            blank => builder.node(&blank.to_string())?,
        };
        data.reset(None);
        data.offer_type(column, quad.predicate.as_str(), &mut builder.edges.types);
        builder.edge_with([subject, object], &data, Way::Directed)?;
    }
    builder.name_nodes(&[], "IRI")
}
