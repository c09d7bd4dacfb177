//! The stored form of a graph. Databases keep these bytes for good: a new layout takes a new
//! version, and [`decode`] goes on reading the old ones.
//!
//! Version 1, little-endian:
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 4 | `IAGR` |
//! | 4, 4 | The version; the flags (1 directed, 2 weighted) |
//! | 8, 8, 8 | The counts of nodes, of adjacency entries and of bytes in all names |
//! | 4 a node | The length of its name |
//! | 4 a node | Its degree |
//! | 4 an entry | The neighbour |
//! | 4 an entry, if weighted | The weight |
//! | 1 an entry, if directed | The direction |
//! | the rest | The names, in UTF-8 |
//! | 4 | The CRC-32 of all that precedes |
//!
//! Version 2 has two more flags (4 typed, 8 with attributes), whose parts come before the CRC. A
//! graph with neither is still written as version 1. A list of texts is the length of each, in 4
//! bytes, and then their UTF-8.
//!
//! | Bytes | If typed |
//! | --- | --- |
//! | 8, 8, 8 | The counts of types, of typed edges and of their weights: none if all are 1 |
//! | a list of texts | The names of the types |
//! | 4 a node | How many typed edges start at it |
//! | 4 an edge | Where it ends |
//! | 4 an edge | Its type |
//! | 4 a weight | The weight |
//!
//! | Bytes | With attributes |
//! | --- | --- |
//! | 8 | The count of attributes |
//! | a list of texts | Their names |
//! | for each, 4 | What it holds: 0 numbers, 1 texts |
//! | and 8 a node, or a list of texts | Its values |

use super::{Adjacency, Attribute, Attributes, Graph, Names, NodeId, Texts, TypedEdge, TypedEdges, Values};

const MAGIC: &[u8] = b"IAGR";
const DIRECTED: u32 = 1;
const WEIGHTED: u32 = 2;
const TYPED: u32 = 4;
const ATTRIBUTES: u32 = 8;
const NUMBERS: u32 = 0;
const TEXTS: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the stored graph is damaged")]
    Damaged,
    #[error("the stored graph has version {0}, which this release cannot read")]
    UnknownVersion(u32),
}

pub fn encode(graph: &Graph) -> Vec<u8> {
    let (names, adjacency) = (graph.names(), graph.adjacency());
    let neighbours = adjacency.matrix().indices();
    let weights = graph.weights().unwrap_or_default();
    let directions = graph.directions().unwrap_or_default();
    let typed_words = graph.typed_edges().map_or(0, |typed| names.len() + 3 * typed.edges.len());
    let words = 2 * names.len() + neighbours.len() + weights.len() + typed_words;
    let mut out = Vec::with_capacity(40 + 4 * words + directions.len() + names.text().len());

    let flags = graph.directions().map_or(0, |_| DIRECTED)
        | graph.weights().map_or(0, |_| WEIGHTED)
        | graph.typed_edges().map_or(0, |_| TYPED)
        | graph.attributes().columns.first().map_or(0, |_| ATTRIBUTES);
    out.extend(MAGIC);
    put_words(&mut out, [version_for(flags), flags].into_iter());
    put_counts(&mut out, &[names.len(), neighbours.len(), names.text().len()]);
    put_words(&mut out, names.iter().map(|name| name.len() as u32));
    put_words(&mut out, adjacency.nodes().map(|node| adjacency.degree(node) as u32));
    put_words(&mut out, neighbours.iter().copied());
    put_words(&mut out, weights.iter().map(|weight| weight.to_bits()));
    out.extend(directions);
    out.extend(names.text().as_bytes());
    if let Some(typed) = graph.typed_edges() {
        put_typed_edges(&mut out, typed, names.len());
    }
    if flags & ATTRIBUTES != 0 {
        put_attributes(&mut out, graph.attributes());
    }
    out.extend(checksum(&out));
    out
}

pub fn decode(bytes: &[u8]) -> Result<Graph, DecodeError> {
    let (body, sum) = bytes.split_last_chunk::<4>().ok_or(DecodeError::Damaged)?;
    let mut input = Input(body.strip_prefix(MAGIC).ok_or(DecodeError::Damaged)?);
    match input.word() {
        Some(version @ (1 | 2)) if checksum(body) == *sum => input.graph(version).ok_or(DecodeError::Damaged),
        Some(1 | 2) | None => Err(DecodeError::Damaged),
        Some(version) => Err(DecodeError::UnknownVersion(version)),
    }
}

fn version_for(flags: u32) -> u32 {
    if flags & (TYPED | ATTRIBUTES) == 0 { 1 } else { 2 }
}

fn put_typed_edges(out: &mut Vec<u8>, TypedEdges { names, edges }: &TypedEdges, nodes: usize) {
    let weighted = if edges.iter().all(|edge| edge.weight == 1.0) { &[] } else { &edges[..] };
    let mut degrees = vec![0; nodes];
    edges.iter().for_each(|edge| degrees[edge.from as usize] += 1);
    put_counts(out, &[names.len(), edges.len(), weighted.len()]);
    put_texts(out, names);
    put_words(out, degrees.into_iter());
    put_words(out, edges.iter().map(|edge| edge.to));
    put_words(out, edges.iter().map(|edge| edge.kind));
    put_words(out, weighted.iter().map(|edge| edge.weight.to_bits()));
}

fn put_attributes(out: &mut Vec<u8>, Attributes { columns }: &Attributes) {
    put_counts(out, &[columns.len()]);
    put_texts(out, &columns.iter().map(|column| &column.name).collect());
    for column in columns {
        match &column.values {
            Values::Numbers(numbers) => {
                out.extend(NUMBERS.to_le_bytes());
                out.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            }
            Values::Texts(texts) => {
                out.extend(TEXTS.to_le_bytes());
                put_texts(out, &texts.0);
            }
        }
    }
}

fn put_texts(out: &mut Vec<u8>, texts: &Names) {
    put_words(out, texts.iter().map(|text| text.len() as u32));
    out.extend(texts.text().as_bytes());
}

fn put_counts(out: &mut Vec<u8>, counts: &[usize]) {
    out.extend(counts.iter().flat_map(|&count| (count as u64).to_le_bytes()));
}

fn put_words(out: &mut Vec<u8>, words: impl ExactSizeIterator<Item = u32>) {
    let start = out.len();
    out.resize(start + 4 * words.len(), 0);
    for (slot, word) in out[start..].as_chunks_mut().0.iter_mut().zip(words) {
        *slot = word.to_le_bytes();
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn graph(mut self, version: u32) -> Option<Graph> {
        let flags = self.word().filter(|&flags| version_for(flags) == version)?;
        let (nodes, entries, text_bytes) = (self.count()?, self.count()?, self.count()?);
        let lengths = self.words(nodes)?;
        let mut starts = vec![0u32];
        for degree in self.words(nodes)? {
            starts.push(starts[starts.len() - 1].checked_add(degree)?);
        }
        let adjacency = Adjacency::try_from_rows(starts, self.words(entries)?.collect())?;
        let weights = match flags & WEIGHTED {
            0 => None,
            _ => Some(self.words(entries)?.map(f32::from_bits).collect()),
        };
        let directions = if flags & DIRECTED == 0 { None } else { Some(self.take(entries)?.to_vec()) };
        let names = self.texts_of(lengths).filter(|names| names.text().len() == text_bytes)?;
        let typed_edges = if flags & TYPED == 0 { None } else { Some(self.typed_edges(nodes)?) };
        let attributes =
            if flags & ATTRIBUTES == 0 { Attributes::default() } else { self.attributes(nodes)? };
        self.0.is_empty().then_some(Graph { names, adjacency, directions, weights, typed_edges, attributes })
    }

    fn typed_edges(&mut self, nodes: usize) -> Option<TypedEdges> {
        let (types, count, weights) = (self.count()?, self.count()?, self.count()?);
        let (names, degrees) = (self.texts(types)?, self.words(nodes)?);
        let (mut ends, mut kinds, mut weights) =
            (self.words(count)?, self.words(count)?, self.words(weights)?);
        let mut edges = Vec::with_capacity(count);
        for (from, degree) in (0..).zip(degrees) {
            for _ in 0..degree {
                let to: NodeId = ends.next().filter(|&to| (to as usize) < nodes)?;
                let kind = kinds.next().filter(|&kind| (kind as usize) < types)?;
                edges.push(TypedEdge { from, to, kind, weight: weights.next().map_or(1.0, f32::from_bits) });
            }
        }
        (edges.len() == count).then_some(TypedEdges { names, edges })
    }

    fn attributes(&mut self, nodes: usize) -> Option<Attributes> {
        let count = self.count()?;
        let names = self.texts(count)?;
        let column = |name| {
            let values = match self.word()? {
                NUMBERS => {
                    let numbers = self.take(nodes.checked_mul(8)?)?.as_chunks().0;
                    Values::Numbers(numbers.iter().map(|number| f64::from_le_bytes(*number)).collect())
                }
                TEXTS => Values::Texts(Texts(self.texts(nodes)?)),
                _ => return None,
            };
            Some(Attribute::new(name, values))
        };
        names.iter().map(column).collect()
    }

    fn texts(&mut self, count: usize) -> Option<Names> {
        let lengths = self.words(count)?;
        self.texts_of(lengths)
    }

    fn texts_of(&mut self, lengths: impl Iterator<Item = u32>) -> Option<Names> {
        let add = |end: &mut usize, length| {
            *end = end.saturating_add(length as usize);
            Some(*end)
        };
        let ends: Vec<_> = lengths.scan(0, add).collect();
        let text = str::from_utf8(self.take(ends.last().copied().unwrap_or(0))?).ok()?;
        Names::from_parts(text, ends)
    }

    fn take(&mut self, bytes: usize) -> Option<&'a [u8]> {
        self.0.split_off(..bytes)
    }

    fn word(&mut self) -> Option<u32> {
        self.words(1)?.next()
    }

    fn count(&mut self) -> Option<usize> {
        u64::from_le_bytes(self.take(8)?.try_into().ok()?).try_into().ok()
    }

    fn words(&mut self, count: usize) -> Option<impl Iterator<Item = u32> + use<'a>> {
        let words = self.take(count.checked_mul(4)?)?.as_chunks().0;
        Some(words.iter().map(|word| u32::from_le_bytes(*word)))
    }
}
