//! A dense matrix stored as strips of 16 columns.
//!
//! A strip is small enough to stay in cache while a sparse graph multiplies it.

use rayon::prelude::*;

use crate::align::vectors::{LANES, Lanes, vectorised};

#[derive(Clone)]
pub struct Strips {
    /// Rounded up to a whole number of strips, so that the transpose has the same size.
    pub height: usize,
    pub data: Vec<Lanes>,
}

impl Strips {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let height = rows.next_multiple_of(LANES);
        Self { height, data: bytemuck::zeroed_vec(height * columns.div_ceil(LANES)) }
    }

    #[inline(always)]
    pub fn strip(&self, index: usize) -> &[Lanes] {
        &self.data[index * self.height..][..self.height]
    }

    pub fn strips_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [Lanes])> {
        self.data.par_chunks_mut(self.height).enumerate()
    }

    pub fn count_above(&self, bar: f32) -> usize {
        let count = |strip: &[Lanes]| {
            vectorised(
                #[inline(always)]
                || strip.as_flattened().iter().filter(|&&value| value > bar).count(),
            )
        };
        self.data.par_chunks(self.height).map(count).sum()
    }

    /// Copies out one strip of the transpose.
    #[inline(always)]
    pub fn transposed_strip(&self, index: usize, out: &mut [Lanes]) {
        for (strip, tile) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let rows: &[Lanes; LANES] = &self.strip(strip).as_chunks().0[index];
            *tile = interleave(&interleave(&interleave(&interleave(rows))));
        }
    }
}

/// Four of these transpose a tile.
#[inline(always)]
fn interleave(rows: &[Lanes; LANES]) -> [Lanes; LANES] {
    let mut out = [[0.0; LANES]; LANES];
    let (first, second) = rows.as_flattened().split_at(LANES * LANES / 2);
    for ((pair, &a), &b) in out.as_flattened_mut().as_chunks_mut::<2>().0.iter_mut().zip(first).zip(second) {
        *pair = [a, b];
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::vectors::lanes;

    #[test]
    fn a_transposed_strip_holds_the_rows() {
        let mut matrix = Strips::zeros(32, 48);
        let entry = |row: usize, column: usize| (100 * row + column) as f32;
        matrix.strips_mut().for_each(|(index, strip)| {
            strip
                .iter_mut()
                .enumerate()
                .for_each(|(row, out)| *out = lanes(|lane| entry(row, LANES * index + lane)));
        });
        let mut strip = vec![[0.0; LANES]; 48];
        vectorised(|| matrix.transposed_strip(1, &mut strip));
        assert!((0..48).all(|column| strip[column] == lanes(|lane| entry(LANES + lane, column))));
    }
}
