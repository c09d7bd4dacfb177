//! Node names, packed into one string.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::NodeId;

/// A list of names. In a [`super::Graph`] they are unique and in the order of [`Names::compare`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Appends a name and returns its position.
    pub fn push(&mut self, name: &str) -> NodeId {
        self.text.push_str(name);
        self.ends.push(self.text.len());
        (self.ends.len() - 1) as NodeId
    }

    /// Empty if there is no such node, as for [`super::NO_NODE`].
    #[inline]
    pub fn get(&self, node: NodeId) -> &str {
        let node = node as usize;
        let Some(&end) = self.ends.get(node) else { return "" };
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..end]
    }

    /// `ends` must ascend. `None` if one of them cuts a character.
    pub(super) fn from_parts(text: &str, ends: Vec<usize>) -> Option<Self> {
        ends.iter().all(|&end| text.is_char_boundary(end)).then(|| Self { text: text.into(), ends })
    }

    /// All the names, one after another.
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as NodeId).map(|node| self.get(node))
    }

    /// The node with this name, by binary search: only for the sorted names of a graph.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        let (mut low, mut high) = (0, self.len() as NodeId);
        while low < high {
            let middle = low + (high - low) / 2;
            match Self::compare(self.get(middle), name) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Whole numbers first, shorter before longer so that 9 precedes 10; then other text by bytes.
    pub fn compare(left: &str, right: &str) -> Ordering {
        let digits = |name: &str| match name.bytes().all(|byte| byte.is_ascii_digit()) {
            true => name.len(),
            false => usize::MAX,
        };
        (digits(left), left).cmp(&(digits(right), right))
    }

    /// The names in the order of [`Names::compare`] and, if any moved, the new position of each.
    pub(super) fn sorted(self) -> (Self, Option<Vec<NodeId>>) {
        if self.iter().is_sorted_by(|left, right| Self::compare(left, right).is_le()) {
            return (self, None);
        }
        let shared = self.shared_prefix();
        let mut order: Vec<_> = self.iter().map(|name| sort_key(name, shared)).zip(0..).collect();
        let compare = |left: &([u64; 2], NodeId), right: &([u64; 2], NodeId)| {
            left.0.cmp(&right.0).then_with(|| Self::compare(self.get(left.1), self.get(right.1)))
        };
        match order.len() {
            ..20_000 => order.sort_unstable_by(compare),
            _ => order.par_sort_unstable_by(compare),
        }
        let mut sorted =
            Self { text: String::with_capacity(self.text.len()), ends: Vec::with_capacity(self.len()) };
        let mut new_ids = vec![0; self.len()];
        for (_, old) in order {
            new_ids[old as usize] = sorted.push(self.get(old));
        }
        (sorted, Some(new_ids))
    }

    /// How many bytes all names start with, such as those of `9606.ENSP`.
    fn shared_prefix(&self) -> usize {
        let first = self.get(0);
        self.iter().fold(first.len(), |shared, name| {
            first.bytes().zip(name.bytes()).take(shared).take_while(|(left, right)| left == right).count()
        })
    }
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut names = Self::default();
        items.into_iter().for_each(|name| _ = names.push(name.as_ref()));
        names
    }
}

/// Orders names as [`Names::compare`] does, but for ties, without a visit to their text.
fn sort_key(name: &str, shared: usize) -> [u64; 2] {
    let mut key = [0; 16];
    let number = name.bytes().all(|byte| byte.is_ascii_digit());
    key[0] = if number { name.len().min(254) as u8 } else { 255 };
    if key[0] != 254 {
        key[1..].iter_mut().zip(&name.as_bytes()[shared..]).for_each(|(slot, &byte)| *slot = byte);
    }
    let key = u128::from_be_bytes(key);
    [(key >> 64) as u64, key as u64]
}
