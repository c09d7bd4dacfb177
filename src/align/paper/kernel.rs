//! The rank-K update of squared distances, fused with the row minima.
//!
//! It sums `(a - b)²`. The matrix product `|a|² + |b|² - 2ab` needs one instruction less, but in f32 it
//! cancels to noise exactly where the choice is made: between the nearest pairs.

use pulp::{Simd, WithSimd};

use super::features::Features;
use super::lanes::{LANES, Line, prefetch};

/// With AVX-512, a tile of these rows by these columns fills 24 of the 32 registers.
pub const TILE_ROWS: usize = 6;
pub const TILE_COLUMNS: usize = 4 * LANES;

/// The columns' features are read in slabs that stay in the second-level cache.
const SLAB_BYTES: usize = 256 << 10;

/// Adds to a block of whole tiles of rows, and finds each row's minimum.
pub struct Update<'a> {
    pub rows: &'a Features<TILE_ROWS>,
    pub columns: &'a Features<TILE_COLUMNS>,
    pub first_tile: usize,
    pub column_tiles: usize,
    /// Lines from one row of `cells` to the next.
    pub stride: usize,
    pub cells: &'a mut [Line],
    /// A row's minimum is the least number of its line.
    pub minima: &'a mut [Line],
}

impl WithSimd for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if S::REGISTER_COUNT >= 32 { self.run::<S, 4>(simd) } else { self.run::<S, 2>(simd) }
    }
}

impl Update<'_> {
    /// Works on `VECTORS` vectors of each row at a time.
    #[inline(always)]
    fn run<S: Simd, const VECTORS: usize>(self, simd: S) {
        let slab = (SLAB_BYTES / (size_of::<[f32; TILE_COLUMNS]>() * self.rows.width)).max(1);
        let (tile_vectors, stride) = (TILE_COLUMNS / S::F32_LANES, self.stride * LANES / S::F32_LANES);
        let cells: &mut [S::f32s] = bytemuck::cast_slice_mut(self.cells);
        for first in (0..self.column_tiles).step_by(slab) {
            let row_tiles = cells.chunks_mut(TILE_ROWS * stride).zip(self.minima.chunks_mut(TILE_ROWS));
            for (index, (cells, minima)) in row_tiles.enumerate() {
                let rows = self.rows.tile(self.first_tile + index);
                for tile in first..self.column_tiles.min(first + slab) {
                    let columns: &[S::f32s] = bytemuck::cast_slice(self.columns.tile(tile).as_flattened());
                    for row in 0..TILE_ROWS {
                        prefetch(bytemuck::cast_slice(
                            &cells[row * stride + tile * tile_vectors..][..tile_vectors],
                        ));
                    }
                    for part in (0..tile_vectors).step_by(VECTORS) {
                        let sums = squared_distances::<S, VECTORS>(simd, rows, columns, part);
                        for row in 0..TILE_ROWS {
                            let cells = &mut cells[row * stride + tile * tile_vectors + part..][..VECTORS];
                            let least = &mut bytemuck::cast_slice_mut(&mut minima[row..=row])[0];
                            for vector in 0..VECTORS {
                                cells[vector] = simd.add_f32s(cells[vector], sums[row][vector]);
                                *least = simd.min_f32s(*least, cells[vector]);
                            }
                        }
                    }
                }
            }
        }
    }
}

/// From a tile's rows to `VECTORS` vectors of a tile's columns, starting at vector `part`.
#[inline(always)]
fn squared_distances<S: Simd, const VECTORS: usize>(
    simd: S,
    rows: &[[f32; TILE_ROWS]],
    columns: &[S::f32s],
    part: usize,
) -> [[S::f32s; VECTORS]; TILE_ROWS] {
    let mut sums = [[simd.splat_f32s(0.0); VECTORS]; TILE_ROWS];
    for (rows, columns) in rows.iter().zip(columns.chunks_exact(TILE_COLUMNS / S::F32_LANES)) {
        let columns = &columns[part..][..VECTORS];
        for row in 0..TILE_ROWS {
            let value = simd.splat_f32s(rows[row]);
            for vector in 0..VECTORS {
                let gap = simd.sub_f32s(value, columns[vector]);
                sums[row][vector] = simd.mul_add_e_f32s(gap, gap, sums[row][vector]);
            }
        }
    }
    sums
}
