//! A walk over an XML document, for GraphML and GEXF.
//!
//! Only character references and the five predefined entities are resolved. A DTD is skipped, so
//! nothing is ever expanded or fetched.

use std::borrow::Cow;
use std::error::Error;

use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Limits;
use super::error::{ReadError, Result, broken, malformed, quote};

/// Elements go by their local names: the namespaces differ from version to version and tool to tool.
pub enum Step<'a> {
    Open(&'a str, Element<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub struct Element<'a> {
    tag: &'a BytesStart<'a>,
    pub offset: usize,
}

impl<'a> Element<'a> {
    /// The values of these attributes.
    pub fn attributes<const N: usize>(&self, names: [&str; N]) -> Result<[Option<Cow<'a, str>>; N]> {
        let mut values = [const { None }; N];
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(not_xml)?;
            let Some(index) = names.iter().position(|name| *name == attribute.key.into_inner()) else {
                continue;
            };
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(not_xml)?;
            if values[index].replace(value).is_some() {
                return Err(malformed(format!("the attribute {} is given twice", names[index])));
            }
        }
        Ok(values)
    }
}

pub fn required<'a>(value: &'a Option<Cow<str>>, what: &str) -> Result<&'a str> {
    value.as_deref().ok_or_else(|| malformed(format!("this element has no {what}")))
}

/// The root's name, if the text is XML rather than, say, an edge list with a node called `<init>`.
pub fn root_name(text: &str) -> Result<Option<String>> {
    let start = text.trim_ascii_start();
    if !start.starts_with('<') {
        return Ok(None);
    }
    let surely = start.starts_with("<?xml") || start.starts_with("<!");
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                let name = tag.local_name().into_inner();
                return Ok((surely || ["graphml", "gexf", "html"].contains(&name)).then(|| name.to_owned()));
            }
            Ok(Event::Eof) | Err(_) if !surely => return Ok(None),
            Ok(Event::Eof) => return Err(malformed("the XML ends before its root").at_end(text)),
            Err(error) => return Err(not_xml(error).at(text, reader.error_position() as usize)),
            Ok(_) => {}
        }
    }
}

/// Calls `visit` for each step inside the root, and blames its errors on the step's line.
pub fn walk(
    text: &str,
    root: &str,
    limits: &Limits,
    mut visit: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader::from_str(text);
    let (mut depth, mut rooted) = (0, false);
    loop {
        let offset = reader.buffer_position() as usize;
        let event =
            reader.read_event().map_err(|error| not_xml(error).at(text, reader.error_position() as usize))?;
        let mut step = || match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.local_name().into_inner();
                if depth == 0 && (name != root || std::mem::replace(&mut rooted, true)) {
                    return Err(malformed(format!("expected one {root} element, found {}", quote(name))));
                }
                limits.check_nesting(depth + 1)?;
                visit(Step::Open(name, Element { tag, offset }))?;
                if matches!(event, Event::Empty(_)) {
                    return visit(Step::Close(name));
                }
                depth += 1;
                Ok(())
            }
            Event::End(tag) => {
                depth -= 1;
                visit(Step::Close(tag.local_name().into_inner()))
            }
            Event::Text(content) if depth == 0 && !content.trim_ascii().is_empty() => {
                Err(malformed("there is text outside the root element"))
            }
            Event::Text(content) => visit(Step::Text(&content.xml10_content())),
            Event::CData(content) => visit(Step::Text(&content.xml10_content())),
            Event::GeneralRef(reference) => visit(Step::Text(&resolve(reference)?)),
            Event::Eof if depth > 0 || !rooted => {
                Err(malformed(format!("the file ends before </{root}>")).at_end(text))
            }
            _ => Ok(()),
        };
        step().map_err(|error| error.at(text, offset))?;
        if matches!(event, Event::Eof) {
            return Ok(());
        }
    }
}

fn resolve(reference: &BytesRef) -> Result<Cow<'static, str>> {
    if let Some(letter) = reference.resolve_char_ref().map_err(not_xml)? {
        return Ok(Cow::Owned(letter.into()));
    }
    let text = quick_xml::escape::resolve_xml_entity(reference).map(Cow::Borrowed);
    text.ok_or_else(|| {
        malformed(format!("the entity {} is not one of XML's own, and no other is read", quote(reference)))
    })
}

fn not_xml(error: impl Error + 'static) -> ReadError {
    // The library's outer errors name only the kind of fault.
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    broken("this is not well-formed XML", causes.last().unwrap_or(&error))
}
