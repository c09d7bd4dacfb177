//! Lists of varying length, one after another.

use std::ops::Range;

pub struct Lists<T> {
    starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub fn new<L: IntoIterator<Item = T>>(lists: impl IntoIterator<Item = L>) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }

    /// From `(list, item)` pairs in any order. The items of a list keep theirs.
    pub fn grouped(lists: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self
    where
        T: Clone + Default,
    {
        let mut starts = vec![0u32; lists + 2];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        (2..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let mut items = vec![T::default(); starts.pop().unwrap_or(0) as usize];
        pairs.for_each(|(list, item)| {
            let end = &mut starts[list as usize + 1];
            items[*end as usize] = item;
            *end += 1;
        });
        Self { starts, items }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len() as u32).map(|list| self.get(list))
    }

    pub fn append(&mut self, other: Self) {
        self.starts.extend(other.starts[1..].iter().map(|end| end + self.items.len() as u32));
        self.items.extend(other.items);
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    #[inline(always)]
    pub fn range(&self, list: u32) -> Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    #[inline(always)]
    pub fn get(&self, list: u32) -> &[T] {
        &self.items[self.range(list)]
    }
}
