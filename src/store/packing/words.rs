//! Arrays of little-endian 32-bit words, each after its length.

use super::Pairs;
use crate::graph::NodeId;
use crate::store::{Error, Result};

pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn new(version: u32) -> Self {
        Self(version.to_le_bytes().into())
    }

    pub fn word(&mut self, word: u32) {
        self.0.extend(word.to_le_bytes());
    }

    pub fn rows<const WIDTH: usize>(&mut self, rows: impl ExactSizeIterator<Item = [u32; WIDTH]>) {
        self.word(rows.len() as u32);
        self.0.extend(rows.flatten().flat_map(u32::to_le_bytes));
    }

    pub fn integers(&mut self, values: &[u32]) {
        self.rows(values.iter().map(|&value| [value]));
    }

    pub fn floats(&mut self, values: &[f32]) {
        self.integers(bytemuck::cast_slice(values));
    }

    pub fn pairs(&mut self, pairs: &[(NodeId, NodeId)]) {
        self.rows(pairs.iter().map(|&pair| pair.into()));
    }

    /// Their lengths, then their UTF-8, padded to a whole word.
    pub fn texts<'a>(&mut self, texts: impl ExactSizeIterator<Item = &'a str>) {
        let mut bytes = Vec::new();
        self.rows(
            texts.inspect(|text| bytes.extend_from_slice(text.as_bytes())).map(|text| [text.len() as u32]),
        );
        self.0.append(&mut bytes);
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }
}

pub struct Reader<'a>(&'a [[u8; 4]]);

impl<'a> Reader<'a> {
    /// With the block's version, which is at most `latest`.
    pub fn new(bytes: &'a [u8], latest: u32) -> Result<(Self, u32)> {
        let mut reader = Self(bytes.as_chunks().0);
        match reader.word()? {
            version if (1..=latest).contains(&version) => Ok((reader, version)),
            version => Err(Error::Corrupt(format!("a block has the unknown version {version}"))),
        }
    }

    fn take(&mut self, words: usize) -> Result<&'a [[u8; 4]]> {
        self.0.split_off(..words).ok_or_else(|| Error::Corrupt("a block is cut short".into()))
    }

    pub fn word(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(self.take(1)?[0]))
    }

    pub fn rows<const WIDTH: usize, T>(&mut self, make: impl Fn([u32; WIDTH]) -> T) -> Result<Vec<T>> {
        let count = self.word()? as usize;
        let rows = self.take(count * WIDTH)?.as_chunks::<WIDTH>().0;
        Ok(rows.iter().map(|row| make(row.map(u32::from_le_bytes))).collect())
    }

    pub fn integers(&mut self) -> Result<Vec<u32>> {
        self.rows(|[value]| value)
    }

    pub fn floats(&mut self) -> Result<Vec<f32>> {
        self.rows(|[bits]| f32::from_bits(bits))
    }

    pub fn pairs(&mut self) -> Result<Pairs> {
        self.rows(|[source, target]| (source, target))
    }

    pub fn texts<T: FromIterator<Item>, Item: From<&'a str>>(&mut self) -> Result<T> {
        let lengths = self.rows(|[length]| length as usize)?;
        let mut bytes = self.take(lengths.iter().sum::<usize>().div_ceil(4))?.as_flattened();
        let text = |length| str::from_utf8(bytes.split_off(..length)?).ok().map(Item::from);
        let texts: Option<T> = lengths.into_iter().map(text).collect();
        texts.ok_or_else(|| Error::Corrupt("a text is not UTF-8".into()))
    }

    pub fn both_if_present<T>(
        &mut self,
        read: impl Fn(&mut Self, usize) -> Result<T>,
    ) -> Result<Option<[T; 2]>> {
        Ok(if self.word()? == 0 { None } else { Some([read(self, 0)?, read(self, 1)?]) })
    }
}
