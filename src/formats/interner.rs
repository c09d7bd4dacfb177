//! Names to numbers, in order of first sight.
//!
//! An open-addressed table whose slots hold short names whole, so that most look-ups touch one cache
//! line, and whose batches fetch those lines together. Its hash has a random seed.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::graph::{Names, NodeId};

pub struct Interner {
    names: Names,
    slots: Vec<Slot>,
    hasher: RandomState,
}

/// A name of up to 11 bytes with its length, or the hash of a longer name. All zeros is no name.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
#[repr(C, packed(4))]
struct Key(u64, u32);

const LONG: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Slot {
    key: Key,
    node: NodeId,
}

impl Default for Interner {
    fn default() -> Self {
        Self { names: Names::default(), slots: vec![Slot::default(); 256], hasher: RandomState::default() }
    }
}

impl Interner {
    pub const BATCH: usize = 64;

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn into_names(self) -> Names {
        self.names
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.probe(self.key(name), name).ok()
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> NodeId {
        self.intern_key(self.key(name), name)
    }

    /// Interns up to [`Self::BATCH`] names, and tells `found` the index and node of each.
    pub fn intern_batch(&mut self, names: &[impl AsRef<str>], mut found: impl FnMut(usize, NodeId)) {
        let mut keys = [Key::default(); Self::BATCH];
        keys.iter_mut().zip(names).for_each(|(key, name)| *key = self.key(name.as_ref()));
        let keys = &keys[..names.len()];
        std::hint::black_box(keys.iter().fold(0, |sum, &key| sum ^ self.slots[self.home(key)].node));
        for (index, (&key, name)) in keys.iter().zip(names).enumerate() {
            found(index, self.intern_key(key, name.as_ref()));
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

    #[inline]
    fn intern_key(&mut self, key: Key, name: &str) -> NodeId {
        self.probe(key, name).unwrap_or_else(|free| {
            let node = self.names.push(name);
            self.slots[free] = Slot { key, node };
            if self.names.len() * 2 > self.slots.len() {
                self.grow();
            }
            node
        })
    }

    /// The name's node, or the free slot where it belongs.
    #[inline]
    fn probe(&self, key: Key, name: &str) -> Result<NodeId, usize> {
        let mut place = self.home(key);
        loop {
            let slot = self.slots[place];
            if slot.key == key && (key.1 != LONG || self.names.get(slot.node) == name) {
                return Ok(slot.node);
            }
            if slot.key.1 == 0 {
                return Err(place);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Slot::default(); self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.key.1 != 0) {
            let mut place = self.home(slot.key);
            while self.slots[place].key.1 != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = slot;
        }
    }

    #[inline]
    fn home(&self, key: Key) -> usize {
        // The product's high bits depend on every bit of the hash, which linear probing needs.
        let mixed = self.hasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (64 - self.slots.len().trailing_zeros())) as usize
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
