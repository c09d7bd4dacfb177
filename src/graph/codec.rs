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

use super::{Adjacency, Graph, Names};

const MAGIC: &[u8] = b"IAGR";
const VERSION: u32 = 1;
const DIRECTED: u32 = 1;
const WEIGHTED: u32 = 2;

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
    let words = 2 * names.len() + neighbours.len() + weights.len();
    let mut out = Vec::with_capacity(40 + 4 * words + directions.len() + names.text().len());

    let flags = graph.directions().map_or(0, |_| DIRECTED) | graph.weights().map_or(0, |_| WEIGHTED);
    out.extend(MAGIC);
    put_words(&mut out, [VERSION, flags].into_iter());
    for count in [names.len(), neighbours.len(), names.text().len()] {
        out.extend((count as u64).to_le_bytes());
    }
    put_words(&mut out, names.iter().map(|name| name.len() as u32));
    put_words(&mut out, adjacency.nodes().map(|node| adjacency.degree(node) as u32));
    put_words(&mut out, neighbours.iter().copied());
    put_words(&mut out, weights.iter().map(|weight| weight.to_bits()));
    out.extend(directions);
    out.extend(names.text().as_bytes());
    out.extend(checksum(&out));
    out
}

pub fn decode(bytes: &[u8]) -> Result<Graph, DecodeError> {
    let (body, sum) = bytes.split_last_chunk::<4>().ok_or(DecodeError::Damaged)?;
    let mut input = Input(body.strip_prefix(MAGIC).ok_or(DecodeError::Damaged)?);
    match input.word() {
        Some(VERSION) if checksum(body) == *sum => version_1(input).ok_or(DecodeError::Damaged),
        Some(VERSION) | None => Err(DecodeError::Damaged),
        Some(version) => Err(DecodeError::UnknownVersion(version)),
    }
}

fn version_1(mut input: Input) -> Option<Graph> {
    let flags = input.word()?;
    let (nodes, entries, text_bytes) = (input.count()?, input.count()?, input.count()?);
    let lengths = input.words(nodes)?;
    let mut starts = vec![0u32];
    for degree in input.words(nodes)? {
        starts.push(starts[starts.len() - 1].checked_add(degree)?);
    }
    let neighbours = input.words(entries)?.collect();
    let weights = match flags & WEIGHTED {
        0 => None,
        _ => Some(input.words(entries)?.map(f32::from_bits).collect()),
    };
    let directions = match flags & DIRECTED {
        0 => None,
        _ => Some(input.take(entries)?.to_vec()),
    };
    let mut text = str::from_utf8(input.take(text_bytes)?).ok()?;
    let mut names = Names::default();
    for length in lengths {
        let name;
        (name, text) = text.split_at_checked(length as usize)?;
        names.push(name);
    }
    let adjacency = Adjacency::try_from_rows(starts, neighbours)?;
    (text.is_empty() && input.0.is_empty()).then_some(Graph { names, adjacency, directions, weights })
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
