//! Edges as a file lists them, with their directions, weights and types.

use super::Hints;
use super::edge_data::{EdgeData, TypeColumns};
use super::error::{Result, malformed, quote};
use crate::graph::{EdgeList, NodeId};

/// What a file says of an edge's direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Directed,
    Undirected,
    /// An arc only if the user says that the graph is directed.
    Unstated,
}

impl Way {
    /// From the word that GraphML, GEXF and Gephi's tables use.
    pub fn from_word(word: &str) -> Option<Self> {
        let is = |known: &str| known.eq_ignore_ascii_case(word);
        (is("directed") || is("undirected") || is("mutual")).then(|| Self::stated(is("directed")))
    }

    pub fn named(word: &str) -> Result<Self> {
        Self::from_word(word)
            .ok_or_else(|| malformed(format!("expected directed or undirected, found {}", quote(word))))
    }

    pub fn stated(directed: bool) -> Self {
        if directed { Self::Directed } else { Self::Undirected }
    }
}

/// Edges as they are listed. The per-edge arrays stop where the rest would hold the default.
#[derive(Default)]
pub struct Edges {
    pub ends: Vec<[NodeId; 2]>,
    pub weights: Vec<f32>,
    pub types: TypeColumns,
    pub weights_given: usize,
    undirected: Vec<bool>,
    pub any_directed: bool,
}

impl Edges {
    #[inline]
    pub fn push(&mut self, ends: [NodeId; 2], weight: Option<f32>, way: Way) {
        if let Some(weight) = weight {
            self.weights.resize(self.ends.len(), 1.0);
            self.weights.push(weight);
            self.weights_given += 1;
        }
        match way {
            Way::Directed => self.any_directed = true,
            Way::Undirected => {
                self.undirected.resize(self.ends.len(), false);
                self.undirected.push(true);
            }
            Way::Unstated => {}
        }
        self.ends.push(ends);
    }

    pub fn push_with(&mut self, ends: [NodeId; 2], data: &EdgeData, way: Way) {
        for &(column, kind) in &data.kinds {
            self.types.set(column, self.ends.len(), kind);
        }
        self.push(ends, data.weight(), data.way.filter(|_| way == Way::Unstated).unwrap_or(way));
    }

    pub fn append(&mut self, other: Self) {
        if self.ends.is_empty() {
            *self = other;
            return;
        }
        append_at(&mut self.weights, self.ends.len(), 1.0, &other.weights);
        append_at(&mut self.undirected, self.ends.len(), false, &other.undirected);
        self.types.append(self.ends.len(), other.types);
        self.weights_given += other.weights_given;
        self.any_directed |= other.any_directed;
        self.ends.extend(other.ends);
    }

    /// Gives the same direction to all edges, for files that state it once, perhaps last.
    pub fn set_way(&mut self, way: Way) {
        self.any_directed = way == Way::Directed;
        self.undirected = if way == Way::Undirected { vec![true; self.ends.len()] } else { Vec::new() };
    }

    /// A sparse matrix may list an entry in parts, which SciPy adds up.
    pub fn sum_repeats(&mut self) {
        let ascend = |key: fn(&[NodeId; 2]) -> [NodeId; 2]| {
            self.ends.is_sorted_by(|left, right| key(left) < key(right))
        };
        if self.weights_given < self.ends.len()
            || ascend(|&ends| ends)
            || ascend(|&[row, column]| [column, row])
        {
            return;
        }
        let mut entries: Vec<_> = self.ends.drain(..).zip(self.weights.drain(..)).collect();
        entries.sort_unstable_by_key(|&(ends, weight)| (ends, weight.to_bits()));
        for parts in entries.chunk_by(|left, right| left.0 == right.0) {
            let sum = parts.iter().map(|part| part.1).sum::<f32>().clamp(f32::MIN, f32::MAX);
            if sum != 0.0 {
                self.ends.push(parts[0].0);
                self.weights.push(sum);
            }
        }
        self.weights_given = self.ends.len();
        self.undirected.truncate(self.ends.len());
    }

    /// The list, still without its nodes.
    pub fn finish(
        self,
        hints: &Hints,
        notes: &mut Vec<String>,
        warnings: &mut Vec<String>,
    ) -> Result<EdgeList> {
        let (count, directed) = (self.ends.len(), hints.directed.unwrap_or(self.any_directed));
        let weighted = self.keeps_weights(hints, notes, warnings)?;
        let mut weights = weighted.then_some(self.weights);
        weights.iter_mut().for_each(|weights| weights.resize(count, 1.0));
        let (mut edges, mut types) = (self.ends, self.types.choose(count, hints, notes, warnings)?);
        // In a directed graph, an undirected edge is an arc each way.
        for (edge, undirected) in self.undirected.into_iter().enumerate().filter(|_| directed) {
            let [from, to] = edges[edge];
            if undirected && from != to {
                edges.push([to, from]);
                weights.iter_mut().for_each(|weights| weights.push(weights[edge]));
                types.iter_mut().for_each(|types| types.kinds.push(types.kinds[edge]));
            }
        }
        Ok(EdgeList { edges, weights, directed, types, ..EdgeList::default() })
    }

    /// Weights that are all 1 are no weights, so a 0/1 matrix equals its edge list.
    fn keeps_weights(
        &self,
        hints: &Hints,
        notes: &mut Vec<String>,
        warnings: &mut Vec<String>,
    ) -> Result<bool> {
        let (given, edges) = (self.weights_given, self.ends.len());
        if hints.refuses_weights() {
            return Ok(false);
        }
        if let Some(name) = hints.weight_column.as_deref().filter(|_| given == 0) {
            return Err(
                malformed(format!("no edge has a number under {}", quote(name))).about("weight_column")
            );
        }
        let weighted = self.weights.iter().any(|&weight| weight != 1.0);
        if weighted && given < edges {
            warnings.push(format!("Edges without a weight ({} of {edges}) count as 1.", edges - given));
        } else if !weighted && given > 0 {
            notes.push("Every weight is 1, so the graph is unweighted.".into());
        }
        if self.weights.iter().fold(false, |tiny, weight| tiny | (weight.abs() == f32::MIN_POSITIVE)) {
            warnings.push("Weights below 1e-38 all count as that. Logarithms would keep them apart.".into());
        }
        let zeros = self.weights.iter().filter(|&&weight| weight == 0.0).count();
        if 2 * zeros > edges {
            warnings.push(format!(
                "Most edges ({zeros} of {edges}) have the weight 0. If that means no edge, remove their rows."
            ));
        }
        Ok(weighted)
    }
}

pub fn append_at<T: Copy>(items: &mut Vec<T>, start: usize, default: T, more: &[T]) {
    if !more.is_empty() {
        items.resize(start, default);
        items.extend(more);
    }
}
