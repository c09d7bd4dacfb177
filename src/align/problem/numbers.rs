//! Columns of numbers, as ranks over both graphs, so that units and outliers drop out.

use rayon::prelude::*;

use crate::graph::NodeId;

/// A row for each node of the source, then of the target. NaN is a missing value.
pub struct NumberTable {
    pub width: usize,
    sources: usize,
    ranks: Vec<f32>,
}

impl NumberTable {
    /// Each column has the source's values and the target's. There must be one.
    pub fn new(columns: &[[&[f64]; 2]]) -> Self {
        let (width, [sources, targets]) = (columns.len(), columns[0].map(<[f64]>::len));
        let mut ranks = vec![f32::NAN; width * (sources + targets)];
        for (column, [source, target]) in columns.iter().enumerate() {
            let values = source.iter().chain(*target).copied().zip(0u32..);
            let mut sorted: Vec<_> = values.filter(|value| !value.0.is_nan()).collect();
            sorted.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let mut below = 0;
            for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
                let rank = (below as f32 + equal.len() as f32 / 2.0) / sorted.len() as f32;
                equal.iter().for_each(|&(_, row)| ranks[row as usize * width + column] = rank);
                below += equal.len();
            }
        }
        Self { width, sources, ranks }
    }

    #[inline]
    pub fn row(&self, side: usize, node: NodeId) -> &[f32] {
        &self.ranks[(side * self.sources + node as usize) * self.width..][..self.width]
    }
}
