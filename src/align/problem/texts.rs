//! A column of categories or free text, compared by character trigrams.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::align::hash::{combine, mix, of_text};
use crate::align::params::P;
use crate::graph::NodeId;

/// A small set of hashes, as a Bloom filter with one hash function.
#[derive(Clone, Copy, Default)]
pub struct Signature([u64; 4]);

impl Signature {
    pub fn new(hashes: impl Iterator<Item = u64>) -> Self {
        let mut words = [0; 4];
        hashes.for_each(|hash| words[hash as usize / 64 % 4] |= 1 << (hash % 64));
        Self(words)
    }

    /// One less the Jaccard index of the two sets, unless either is empty.
    #[inline]
    pub fn distance(&self, other: &Self) -> Option<f32> {
        let count = |combine: fn(u64, u64) -> u64| {
            self.0.iter().zip(other.0).map(|(&a, b)| combine(a, b).count_ones()).sum::<u32>() as f32
        };
        (self.0 != [0; 4] && other.0 != [0; 4]).then(|| count(|a, b| a ^ b) / count(|a, b| a | b))
    }

    /// The first four members in a random order of all possible ones (bottom-k MinHash: Broder, 1997).
    pub fn min_hash(&self, order: &[u8; 256]) -> Option<u32> {
        let mut places = [0u64; 4];
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                let place = order[64 * word + bits.trailing_zeros() as usize];
                places[usize::from(place / 64)] |= 1 << (place % 64);
                bits &= bits - 1;
            }
        }
        let mut next = || {
            let word = places.iter().position(|&bits| bits != 0)?;
            let place = 64 * word as u32 + places[word].trailing_zeros();
            places[word] &= places[word] - 1;
            Some(place)
        };
        let first = next()?;
        Some((0..3).fold(first, |key, _| key << 8 | next().unwrap_or(255)))
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    signature: Signature,
    /// A hash of the whole text.
    key: u64,
    /// The share of both graphs' nodes that have this text.
    share: f32,
}

pub struct TextColumn([Vec<Cell>; 2]);

impl TextColumn {
    pub fn new(texts: [Vec<&str>; 2]) -> Self {
        // Trigrams are counted in buckets, which is close enough to tell the rare from the common.
        const BUCKETS: usize = 1 << 18;
        let (mut equal, mut frequency) = (HashMap::<&str, u32>::default(), vec![0u32; BUCKETS]);
        texts.iter().flatten().for_each(|text| *equal.entry(text).or_default() += 1);
        equal.keys().flat_map(|text| trigrams(text)).for_each(|hash| frequency[hash as usize % BUCKETS] += 1);
        let nodes = (texts[0].len() + texts[1].len()) as f32;
        let cell = |text: &&str| {
            let mut hashes = trigrams(text);
            hashes.sort_unstable_by_key(|&hash| (frequency[hash as usize % BUCKETS], hash));
            hashes.dedup();
            let signature = Signature::new(hashes.into_iter().take(P.text_trigrams).map(mix));
            Cell { signature, key: of_text(text), share: equal[text] as f32 / nodes }
        };
        Self(texts.each_ref().map(|texts| texts.par_iter().map(cell).collect()))
    }

    pub fn key(&self, side: usize, node: NodeId) -> u64 {
        self.0[side][node as usize].key
    }

    pub fn signature(&self, side: usize, node: NodeId) -> &Signature {
        &self.0[side][node as usize].signature
    }

    /// Below 0 for equal texts, the more so the rarer they are. `None` if either is missing.
    #[inline]
    pub fn distance(&self, source: NodeId, target: NodeId) -> Option<f32> {
        let (source, target) = (&self.0[0][source as usize], &self.0[1][target as usize]);
        let distance = source.signature.distance(&target.signature)?;
        Some(if source.key == target.key { source.share - 1.0 } else { distance })
    }
}

/// Letter case does not count, and all that is no letter or digit is one kind of gap.
fn trigrams(text: &str) -> Vec<u64> {
    let folded = text.chars().flat_map(char::to_lowercase).map(|c| if c.is_alphanumeric() { c } else { ' ' });
    let padded: Vec<u64> = [' '].into_iter().chain(folded).chain([' ']).map(u64::from).collect();
    padded.windows(3).map(|three| combine(three[0] << 32 | three[1], three[2])).collect()
}
