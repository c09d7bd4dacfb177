//! Node names, packed into one string.

use std::cmp::Ordering;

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

    pub fn get(&self, node: NodeId) -> &str {
        let node = node as usize;
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[node]]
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
}
