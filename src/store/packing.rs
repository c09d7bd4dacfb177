//! The stored form of tables, anchors and results: a version, then arrays of little-endian
//! 32-bit words, each after its length.

use super::{Error, Result};
use crate::align::{Alignment, Candidates, Knowledge};
use crate::graph::{Features, NodeId};
use crate::job::Evidence;

const VERSION: u32 = 1;

type Pairs = Vec<(NodeId, NodeId)>;

pub fn pack_anchors(removed: &[(NodeId, NodeId)], added: &[(NodeId, NodeId)]) -> Vec<u8> {
    let mut out = Writer::new();
    out.pairs(removed);
    out.pairs(added);
    out.0
}

/// The removed pairs, then the added.
pub fn unpack_anchors(bytes: &[u8]) -> Result<[Pairs; 2]> {
    let mut input = Reader::new(bytes)?;
    Ok([input.pairs()?, input.pairs()?])
}

pub fn pack_evidence(evidence: &Evidence) -> Vec<u8> {
    let Evidence { knowledge: Knowledge { seeds, prior, labels, features, .. }, truth } = evidence;
    let mut out = Writer::new();
    out.pairs(truth);
    out.pairs(seeds);
    out.rows(prior.iter().map(|&(source, target, score)| [source, target, score.to_bits()]));
    out.word(labels.is_some().into());
    labels.iter().flatten().for_each(|labels| out.integers(labels));
    out.word(features.is_some().into());
    for Features { width, nodes, values } in features.iter().flatten() {
        out.word(*width as u32);
        out.integers(nodes);
        out.floats(values);
    }
    out.0
}

pub fn unpack_evidence(bytes: &[u8]) -> Result<Evidence> {
    let mut input = Reader::new(bytes)?;
    let (truth, seeds) = (input.pairs()?, input.pairs()?);
    let prior = input.rows(|[source, target, score]| (source, target, f32::from_bits(score)))?;
    let labels = input.both_if_present(Reader::integers)?;
    let features = input.both_if_present(|input| {
        Ok(Features { width: input.word()? as usize, nodes: input.integers()?, values: input.floats()? })
    })?;
    Ok(Evidence { knowledge: Knowledge { seeds, prior, labels, features, start: Vec::new() }, truth })
}

/// Leaves out the summary, which is in the job's row.
pub fn pack_alignment(alignment: &Alignment) -> Vec<u8> {
    let Alignment { partner, confidence, iteration, candidates, classes, .. } = alignment;
    let mut out = Writer::new();
    out.integers(partner);
    out.floats(confidence);
    out.integers(iteration);
    out.integers(&candidates.starts);
    out.integers(&candidates.targets);
    out.floats(&candidates.scores);
    classes.iter().for_each(|classes| out.integers(classes));
    out.0
}

pub fn unpack_alignment(bytes: &[u8]) -> Result<Alignment> {
    let mut input = Reader::new(bytes)?;
    let mut alignment = Alignment::default();
    alignment.partner = input.integers()?;
    alignment.confidence = input.floats()?;
    alignment.iteration = input.integers()?;
    alignment.candidates =
        Candidates { starts: input.integers()?, targets: input.integers()?, scores: input.floats()? };
    alignment.classes = [input.integers()?, input.integers()?];
    Ok(alignment)
}

struct Writer(Vec<u8>);

impl Writer {
    fn new() -> Self {
        Self(VERSION.to_le_bytes().into())
    }

    fn word(&mut self, word: u32) {
        self.0.extend(word.to_le_bytes());
    }

    fn rows<const WIDTH: usize>(&mut self, rows: impl ExactSizeIterator<Item = [u32; WIDTH]>) {
        self.word(rows.len() as u32);
        self.0.extend(rows.flatten().flat_map(u32::to_le_bytes));
    }

    fn integers(&mut self, values: &[u32]) {
        self.rows(values.iter().map(|&value| [value]));
    }

    fn floats(&mut self, values: &[f32]) {
        self.integers(bytemuck::cast_slice(values));
    }

    fn pairs(&mut self, pairs: &[(NodeId, NodeId)]) {
        self.rows(pairs.iter().map(|&pair| pair.into()));
    }
}

struct Reader<'a>(&'a [[u8; 4]]);

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Self(bytes.as_chunks().0);
        match reader.word()? {
            VERSION => Ok(reader),
            version => Err(Error::Corrupt(format!("a block has the unknown version {version}"))),
        }
    }

    fn take(&mut self, words: usize) -> Result<&'a [[u8; 4]]> {
        self.0.split_off(..words).ok_or_else(|| Error::Corrupt("a block is cut short".into()))
    }

    fn word(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(self.take(1)?[0]))
    }

    fn rows<const WIDTH: usize, T>(&mut self, make: impl Fn([u32; WIDTH]) -> T) -> Result<Vec<T>> {
        let count = self.word()? as usize;
        let rows = self.take(count * WIDTH)?.as_chunks::<WIDTH>().0;
        Ok(rows.iter().map(|row| make(row.map(u32::from_le_bytes))).collect())
    }

    fn integers(&mut self) -> Result<Vec<u32>> {
        self.rows(|[value]| value)
    }

    fn floats(&mut self) -> Result<Vec<f32>> {
        self.rows(|[bits]| f32::from_bits(bits))
    }

    fn pairs(&mut self) -> Result<Pairs> {
        self.rows(|[source, target]| (source, target))
    }

    fn both_if_present<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Option<[T; 2]>> {
        Ok(if self.word()? == 0 { None } else { Some([read(self)?, read(self)?]) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_survives_packing_and_any_cut_is_noticed() {
        let features = |node| Features { width: 2, nodes: vec![node], values: vec![0.5, -1.0] };
        let knowledge = Knowledge {
            seeds: vec![(1, 2)],
            prior: vec![(3, 4, 0.25)],
            labels: Some([vec![0, 1], vec![1]]),
            features: Some([features(5), features(6)]),
            start: Vec::new(),
        };
        let evidence = Evidence { knowledge, truth: vec![(7, 8), (9, 10)] };
        let bytes = pack_evidence(&evidence);
        assert_eq!(unpack_evidence(&bytes).unwrap(), evidence);
        assert!((0..bytes.len()).all(|cut| unpack_evidence(&bytes[..cut]).is_err()));
    }
}
