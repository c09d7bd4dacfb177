//! Names to numbers, in order of first sight.
//!
//! An open-addressed table whose buckets are cache lines that hold short names whole, so that most
//! look-ups touch one line, and whose batches fetch those lines together. Its hash has a random seed.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::graph::{Names, NodeId};

pub struct Interner {
    names: Names,
    buckets: Vec<Bucket>,
    hasher: RandomState,
}

/// A name of up to 11 bytes with its length, or the hash of a longer name. All zeros is no name.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
struct Key(u64, u32);

const LONG: u32 = u32::MAX;

/// Four slots, filled in order, each with the two parts of a key and a node.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    heads: [u64; 4],
    tails: [u32; 4],
    nodes: [NodeId; 4],
}

impl Bucket {
    /// A bit for each slot that holds the key. No branch depends on which, as none could be predicted.
    #[inline(always)]
    fn matches(&self, key: Key) -> u32 {
        let holds = |slot: usize| (self.heads[slot] == key.0) & (self.tails[slot] == key.1);
        (0..4).fold(0, |bits, slot| bits | u32::from(holds(slot)) << slot)
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.tails[3] != 0
    }
}

impl Default for Interner {
    fn default() -> Self {
        Self { names: Names::default(), buckets: vec![Bucket::default(); 64], hasher: RandomState::default() }
    }
}

impl Interner {
    pub const BATCH: usize = 256;

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn into_names(self) -> Names {
        self.names
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        let key = self.key(name);
        self.probe(key, self.hash(key), name)
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> NodeId {
        let key = self.key(name);
        self.intern_key(key, self.hash(key), name)
    }

    /// Interns up to [`Self::BATCH`] names, and tells `found` the index and node of each.
    pub fn intern_batch(&mut self, names: &[impl AsRef<str>], mut found: impl FnMut(usize, NodeId)) {
        let mut keys = [(Key::default(), 0); Self::BATCH];
        for (slot, name) in keys.iter_mut().zip(names) {
            let key = self.key(name.as_ref());
            *slot = (key, self.hash(key));
        }
        let keys = &keys[..names.len()];
        std::hint::black_box(keys.iter().fold(0, |sum, key| sum ^ self.buckets[self.home(key.1)].nodes[0]));
        for (index, (&(key, hash), name)) in keys.iter().zip(names).enumerate() {
            found(index, self.intern_key(key, hash, name.as_ref()));
        }
    }

    /// Interns every name of a list, and returns their nodes.
    pub fn intern_all(&mut self, names: &Names) -> Vec<NodeId> {
        let (mut nodes, mut names) = (Vec::with_capacity(names.len()), names.iter());
        while names.len() > 0 {
            let batch: Vec<_> = names.by_ref().take(Self::BATCH).collect();
            self.intern_batch(&batch, |_, node| nodes.push(node));
        }
        nodes
    }

    #[inline(always)]
    fn intern_key(&mut self, key: Key, hash: u64, name: &str) -> NodeId {
        self.probe(key, hash, name).unwrap_or_else(|| self.add(key, name))
    }

    #[inline(always)]
    fn probe(&self, key: Key, hash: u64, name: &str) -> Option<NodeId> {
        let mut place = self.home(hash);
        loop {
            let bucket = &self.buckets[place];
            let mut matches = bucket.matches(key);
            while matches != 0 {
                let node = bucket.nodes[matches.trailing_zeros() as usize % 4];
                if key.1 != LONG || self.names.get(node) == name {
                    return Some(node);
                }
                matches &= matches - 1;
            }
            if !bucket.is_full() {
                return None;
            }
            place = (place + 1) & (self.buckets.len() - 1);
        }
    }

    #[inline(never)]
    fn add(&mut self, key: Key, name: &str) -> NodeId {
        let node = self.names.push(name);
        self.store(key, node);
        if self.names.len() * 2 > self.buckets.len() * 5 {
            let larger = vec![Bucket::default(); self.buckets.len() * 2];
            for old in std::mem::replace(&mut self.buckets, larger) {
                for slot in (0..4).filter(|&slot| old.tails[slot] != 0) {
                    self.store(Key(old.heads[slot], old.tails[slot]), old.nodes[slot]);
                }
            }
        }
        node
    }

    fn store(&mut self, key: Key, node: NodeId) {
        let mut place = self.home(self.hash(key));
        while self.buckets[place].is_full() {
            place = (place + 1) & (self.buckets.len() - 1);
        }
        let bucket = &mut self.buckets[place];
        let slot = bucket.tails.iter().filter(|&&tail| tail != 0).count();
        (bucket.heads[slot], bucket.tails[slot], bucket.nodes[slot]) = (key.0, key.1, node);
    }

    #[inline]
    fn hash(&self, key: Key) -> u64 {
        // The product's high bits depend on every bit of the hash, which linear probing needs.
        self.hasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.buckets.len().trailing_zeros())) as usize
    }

    #[inline]
    fn key(&self, name: &str) -> Key {
        let bytes = name.as_bytes();
        let word = |at: usize| u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        let pair = |first: usize, second: usize| u64::from(word(first)) << 32 | u64::from(word(second));
        let length = (bytes.len() as u32).wrapping_add(1);
        match bytes.len() {
            ..4 => Key(bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)), length),
            4..8 => Key(pair(0, bytes.len() - 4), length),
            8..12 => Key(pair(0, 4), word(bytes.len() - 4) & !0xff | length),
            _ => Key(self.hasher.hash_one(bytes), LONG),
        }
    }
}
