//! GML: keys, each with a number, a string or a bracketed list of more keys.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::builder::Builder;
use super::declared::Declared;
use super::edge_data::EdgeData;
use super::edges::Way;
use super::error::{Result, malformed, offset_in, quote};
use super::limits::at_most;
use super::numbers::real;

/// The entities for U+00A0 to U+00FF, which is how GML spells what is not ASCII.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg \
    plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute \
    Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve \
    Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc \
    atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute \
    ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";

/// Whether `graph [` comes after at most a few keys such as `Creator`.
pub fn starts_document(text: &str) -> bool {
    let mut tokens = Tokens { rest: text };
    let mut pairs = std::iter::from_fn(|| tokens.pair().ok().flatten()).take(16);
    pairs.find(|(_, value)| *value == "[").is_some_and(|(key, _)| key.eq_ignore_ascii_case("graph"))
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let mut reader = Reader { text, tokens: Tokens { rest: text }, builder, declared: Declared::default() };
    if let Err(error) = reader.read_document() {
        return Err(error.at(text, offset_in(text, reader.tokens.rest).min(text.trim_end().len())));
    }
    reader.declared.check(text, reader.builder)?;
    reader.builder.name_nodes(&["label", "name"], "id")
}

struct Reader<'a, 'b, 'c> {
    text: &'a str,
    tokens: Tokens<'a>,
    builder: &'b mut Builder<'c>,
    declared: Declared,
}

impl<'a> Reader<'a, '_, '_> {
    fn read_document(&mut self) -> Result<()> {
        let mut seen = false;
        while self.tokens.skip_blanks() {
            match self.tokens.pair()? {
                Some((key, "[")) if key.eq_ignore_ascii_case("graph") => {
                    if std::mem::replace(&mut seen, true) {
                        return Err(malformed("the file holds more than one graph"));
                    }
                    self.read_graph()?;
                }
                Some((_, "[")) => self.skip_list(1)?,
                Some(_) => {}
                None => return Err(malformed("this bracket closes nothing")),
            }
        }
        Ok(())
    }

    fn read_graph(&mut self) -> Result<()> {
        let mut directed = false;
        while let Some((key, value)) = self.tokens.pair()? {
            let read = match (key, value) {
                ("node", "[") => self.read_node(),
                ("edge", "[") => self.read_edge(offset_in(self.text, key)),
                (_, "[") => self.skip_list(2),
                ("directed", _) => real(value).map(|value| directed = value != Some(0.0)),
                _ => Ok(()),
            };
            read?;
        }
        self.builder.edges.set_way(Way::stated(directed));
        Ok(())
    }

    fn read_node(&mut self) -> Result<()> {
        let mut pairs = Vec::new();
        while let Some(pair) = self.scalar()? {
            pairs.push(pair);
            at_most(pairs.len(), 1 << 20, "keys in a node")?;
        }
        let value = |wanted| pairs.iter().find(|pair| pair.0 == wanted).map(|pair| unescaped(pair.1));
        // No edge can end at a node that has no id, but it is a node.
        let unnamed = || format!("node {}", self.builder.names().len() + 1).into();
        let id = value("id").or_else(|| value("label")).unwrap_or_else(unnamed);
        let node = self.declared.declare(&id, self.builder)?;
        // A key that repeats is a list.
        for items in pairs.chunk_by(|left, right| left.0 == right.0) {
            let attributes = &mut self.builder.attributes;
            match *items {
                [("label", label)] => attributes.set(node, "label", &as_python_tuple(unescaped(label))),
                [(key, value)] => attributes.set(node, key, &unescaped(value)),
                _ => attributes.set_list(node, items[0].0, items.iter().map(|item| unescaped(item.1))),
            }
        }
        Ok(())
    }

    fn read_edge(&mut self, offset: usize) -> Result<()> {
        let (mut ends, mut data) = ([None, None], EdgeData::default());
        while let Some((key, value)) = self.scalar()? {
            match ["source", "target"].iter().position(|end| *end == key) {
                Some(end) => {
                    ends[end] = Some(self.declared.refer(&unescaped(value), offset, self.builder)?)
                }
                None => self.builder.offer(&mut data, key, &unescaped(value))?,
            }
        }
        let [Some(from), Some(to)] = ends else {
            return Err(malformed("this edge lacks a source or a target"));
        };
        self.builder.edge_with([from, to], &data, Way::Unstated)
    }

    /// The next key of a node or an edge whose value is not a list.
    fn scalar(&mut self) -> Result<Option<(&'a str, &'a str)>> {
        self.builder.limits.check_nesting(2)?;
        loop {
            match self.tokens.pair()? {
                Some((_, "[")) => self.skip_list(3)?,
                pair => return Ok(pair),
            }
        }
    }

    /// Skips the rest of the list that opened at this depth.
    fn skip_list(&mut self, start: usize) -> Result<()> {
        let mut depth = start;
        while depth >= start {
            self.builder.limits.check_nesting(depth)?;
            match self.tokens.pair()? {
                Some((_, "[")) => depth += 1,
                Some(_) => {}
                None => depth -= 1,
            }
        }
        Ok(())
    }
}

struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    /// A key and its value, or `None` at the end of a list.
    fn pair(&mut self) -> Result<Option<(&'a str, &'a str)>> {
        let key = self.token()?;
        if key == "]" {
            return Ok(None);
        }
        if !key.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            return Err(malformed(format!("expected a key, found {}", quote(key))));
        }
        match self.token()? {
            "]" => Err(malformed(format!("the key {} has no value", quote(key)))),
            value => Ok(Some((key, value))),
        }
    }

    fn token(&mut self) -> Result<&'a str> {
        self.skip_blanks();
        let bytes = self.rest.as_bytes();
        let length = match bytes.first() {
            None => return Err(malformed("the file ends inside a list")),
            Some(b'[' | b']') => 1,
            Some(b'"') => {
                // Some writers escape a quote, though GML does not. A path may end in a backslash too.
                let goes_on = |at: usize| {
                    !matches!(
                        bytes[at + 1..].iter().find(|&&byte| byte != b' '),
                        None | Some(b'\n' | b'\r' | b']')
                    )
                };
                let close = memchr::memchr_iter(b'"', bytes)
                    .skip(1)
                    .find(|&at| bytes[at - 1] != b'\\' || !goes_on(at));
                1 + close.ok_or_else(|| malformed("a quote opens and never closes"))?
            }
            Some(_) => {
                let end = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'[' | b']' | b'"');
                bytes.iter().position(end).unwrap_or(bytes.len())
            }
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        Ok(token)
    }

    /// Skips spaces and comments, and returns whether anything is left.
    fn skip_blanks(&mut self) -> bool {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with('#') {
            self.rest =
                self.rest[self.rest.find(['\n', '\r']).unwrap_or(self.rest.len())..].trim_ascii_start();
        }
        !self.rest.is_empty()
    }
}

/// networkx writes the node `(0, 1)` as `(0,1)` in GML alone.
fn as_python_tuple(label: Cow<str>) -> Cow<str> {
    let is_item = |item: &str| {
        let item = item.trim_matches(['(', ')']);
        item.parse::<f64>().is_ok() || (item.len() > 1 && item.starts_with('\'') && item.ends_with('\''))
    };
    let is_tuple = label.starts_with('(') && label.ends_with(')') && label.split(',').all(is_item);
    if is_tuple { label.replace(',', ", ").into() } else { label }
}

/// A value without its quotes and with its entities resolved. A stray `&` stands for itself.
fn unescaped(value: &str) -> Cow<'_, str> {
    let value = value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).unwrap_or(value);
    if value.contains("\\\"") {
        return Cow::Owned(unescaped(&value.replace("\\\"", "&quot;")).into_owned());
    }
    let Some((start, rest)) = value.split_once('&') else { return Cow::Borrowed(value) };
    let mut text = start.to_owned();
    for piece in rest.split('&') {
        let (letter, after) = piece
            .split_once(';')
            .and_then(|(name, after)| Some((entity(name)?, after)))
            .unwrap_or(('&', piece));
        text.push(letter);
        text.push_str(after);
    }
    Cow::Owned(text)
}

fn entity(name: &str) -> Option<char> {
    if let Some(number) = name.strip_prefix('#') {
        let code =
            number.strip_prefix('x').map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
        return char::from_u32(code.ok()?);
    }
    static LETTERS: LazyLock<HashMap<&str, char>> =
        LazyLock::new(|| LATIN_1.split(' ').zip('\u{a0}'..).collect());
    let latin = || LETTERS.get(name).copied();
    quick_xml::escape::resolve_xml_entity(name).map_or_else(latin, |text| text.chars().next())
}
